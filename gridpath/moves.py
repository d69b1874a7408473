"""Moves are data: the offsets that a step may take, and what a diagonal needs beside it."""

from array import array
from functools import cached_property
from typing import NamedTuple

from gridpath.board import Board, Position


class Moves(NamedTuple):
    name: str
    offsets: tuple[Position, ...]
    free_sides: int = 0  # how many of the two cells beside a diagonal must be free


FOUR = Moves("4", ((1, 0), (0, 1), (-1, 0), (0, -1)))


class Stencil:
    """Moves on one board: `steps` are differences of flat indices."""

    def __init__(self, moves: Moves, board: Board, sign: int = 1) -> None:
        self.moves, self.board, self._sign = moves, board, sign
        offsets = [[sign * delta for delta in offset] for offset in moves.offsets]
        self.steps = tuple(map(board.step, offsets))
        self.sides = None
        if moves.free_sides:
            self.sides = array("q")
            for down, right in offsets:
                needed = moves.free_sides if down and right else 0
                self.sides.extend([board.step((down, 0)), right, needed])

    @cached_property
    def backward(self) -> "Stencil":
        """The same moves, each taken the other way."""
        return Stencil(self.moves, self.board, -self._sign)
