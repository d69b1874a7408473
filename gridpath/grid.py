"""The map that every query takes."""

import threading
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridpath import arrays
from gridpath.board import Board, Position
from gridpath.moves import Moves, Stencil


class Desk:
    """What one running query holds: buffers left by earlier ones, and a lock while it lasts."""

    __slots__ = ("busy", "kept")

    def __init__(self) -> None:
        self.busy = threading.Lock()
        self.kept: dict[object, Any] = {}


class Grid:
    """A map of open cells and walls. It keeps its own copy, and is safe to share among threads.

    Ask many queries of one Grid rather than of an array: then a short one costs nothing for the
    rest of the map.

    >>> Grid([[0, 1, 0], [0, 1, 0]])
    Grid(2x3)
    """

    def __init__(self, walls: ArrayLike) -> None:
        tolls = arrays.flags(walls, "the map")
        self._board = Board(tolls, (1,) * tolls.ndim)
        self._hardest = 1
        self._has_solid = False
        self._walls: NDArray[np.bool_] | None = None
        self._k: int | None = None
        self._k_is_implied = False
        self._starts: tuple[Position, ...] = ()
        self._goals: tuple[Position, ...] = ()
        self._notes: tuple[str, ...] = ()
        self._stencils: dict[Moves, Stencil] = {}
        self._lock = threading.Lock()
        self._idle: list[Desk] = []

    @property
    def shape(self) -> tuple[int, ...]:
        return self._board.shape

    @property
    def walls(self) -> NDArray[np.bool_]:
        """Which cells are walls, read-only."""
        if self._walls is None:
            self._walls = self._board.inner(self._board.tolls) != 0
        return _read_only(self._walls)

    @property
    def k(self) -> int | None:
        """The budget that the file gave, if it gave one."""
        return self._k

    @property
    def starts(self) -> tuple[Position, ...]:
        """The starts that the file marked."""
        return self._starts

    @property
    def goals(self) -> tuple[Position, ...]:
        """The goals that the file marked."""
        return self._goals

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader skipped or assumed."""
        return self._notes

    def __repr__(self) -> str:
        k = "" if self._k is None else f", k={self._k}"
        return f"Grid({arrays.size_text(self.shape)}{k})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, ((self.walls,), (self._k, self._starts, self._goals, self._notes))

    def _stencil(self, moves: Moves) -> Stencil:
        stencil = self._stencils.get(moves)
        if stencil is None:
            stencil = self._stencils[moves] = Stencil(moves, self._board)
        return stencil

    def _take_desk(self) -> Desk:
        with self._lock:
            desk = self._idle.pop() if self._idle else Desk()
            desk.busy.acquire()
        return desk

    def _leave_desk(self, desk: Desk) -> None:
        desk.busy.release()
        self._idle.append(desk)


def annotate(
    grid: Grid,
    k: int | None = None,
    starts: tuple[Position, ...] = (),
    goals: tuple[Position, ...] = (),
    notes: tuple[str, ...] = (),
) -> Grid:
    """Give a new grid what its file said besides the cells."""
    grid._k, grid._starts, grid._goals, grid._notes = k, starts, goals, notes
    return grid


def _rebuild(cells: tuple[Any, ...], facts: tuple[Any, ...]) -> Grid:
    return annotate(Grid(*cells), *facts)


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    # Through a read-only buffer, so that setting `flags.writeable` cannot undo it.
    return np.frombuffer(array.data.toreadonly(), array.dtype).reshape(array.shape)
