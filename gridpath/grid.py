"""The map that every query takes."""

import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridpath import arrays
from gridpath.board import Board, Position
from gridpath.errors import quote
from gridpath.kernels.protocol import SOLID
from gridpath.moves import Moves, Stencil


class Desk:
    """What one running query holds: buffers left by earlier ones, and a lock while it lasts."""

    __slots__ = ("busy", "kept")

    def __init__(self) -> None:
        self.busy = threading.Lock()
        self.kept: dict[object, Any] = {}


class Facts(NamedTuple):
    """What a file said besides its cells."""

    k: int | None = None
    starts: tuple[Position, ...] = ()
    goals: tuple[Position, ...] = ()
    notes: tuple[str, ...] = ()
    k_is_implied: bool = False  # by a header that does not spell it out
    format: str = "array"
    symbols: tuple[tuple[str, ...], ...] = ((), (), ())  # some of those read as wall, open, solid


class Grid:
    """A map of open cells and walls. It keeps its own copy, and is safe to share among threads.

    The other arrays have the shape of `walls`. `hardness` is how much of the budget each wall
    takes, `solid` cells can never be entered, and `costs` are paid on entering a cell.

    Ask many queries of one Grid rather than of an array: then a short one costs nothing for the
    rest of the map.

    >>> Grid([[0, 1, 0], [0, 1, 0]])
    Grid(2x3)
    """

    def __init__(
        self,
        walls: ArrayLike,
        hardness: ArrayLike | None = None,
        solid: ArrayLike | None = None,
        costs: ArrayLike | None = None,
    ) -> None:
        tolls = arrays.flags(walls, "the map")
        self._walls: NDArray[np.bool_] | None = None  # made when asked for, if the tolls tell
        self._hardness = self._solid = self._costs = None
        self._hardest = 1
        if solid is not None:
            self._solid = arrays.flags(arrays.like(tolls, solid, "solid"), "solid").astype(
                bool, "C"
            )
        if costs is not None:
            self._costs = arrays.costs(arrays.like(tolls, costs, "costs"))
            if (endless := np.isinf(self._costs)).any():
                self._solid = endless if self._solid is None else endless | self._solid
        if hardness is not None or self._solid is not None:
            tolls = self._walls = tolls.astype(bool, "C")
        if hardness is not None:
            breakable = tolls if self._solid is None else tolls & ~self._solid
            self._hardness = arrays.hardness(arrays.like(tolls, hardness, "hardness"), breakable)
            self._hardest = max(1, int(self._hardness.max()))
            tolls = tolls * self._hardness
        if self._solid is not None:
            tolls = np.where(self._solid, np.uint8(SOLID), tolls)
        self._board = Board(tolls, (1,) * tolls.ndim)
        self._facts = Facts()
        self._stencils: dict[Moves, Stencil] = {}
        self._lock = threading.Lock()
        self._idle: list[Desk] = []

    @property
    def shape(self) -> tuple[int, ...]:
        return self._board.shape

    @property
    def walls(self) -> NDArray[np.bool_]:
        """Which cells are walls. Like the next three, it is read-only."""
        if self._walls is None:
            self._walls = self._board.inner(self._board.tolls) != 0
        return _read_only(self._walls)

    @property
    def hardness(self) -> NDArray[np.uint8] | None:
        return None if self._hardness is None else _read_only(self._hardness)

    @property
    def solid(self) -> NDArray[np.bool_] | None:
        """Which cells are solid, those of infinite cost among them."""
        return None if self._solid is None else _read_only(self._solid)

    @property
    def costs(self) -> NDArray[np.floating[Any]] | None:
        return None if self._costs is None else _read_only(self._costs)

    @property
    def k(self) -> int | None:
        """The budget that the file gave, if it gave one."""
        return self._facts.k

    @property
    def starts(self) -> tuple[Position, ...]:
        """The starts that the file marked."""
        return self._facts.starts

    @property
    def goals(self) -> tuple[Position, ...]:
        """The goals that the file marked."""
        return self._facts.goals

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader skipped or assumed."""
        return self._facts.notes

    def __repr__(self) -> str:
        k = "" if self.k is None else f", k={quote(self.k)}"
        return f"Grid({arrays.size_text(self.shape)}{k})"

    def __reduce__(self) -> tuple[Any, ...]:
        layers = self.walls, self._hardness, self._solid, self._costs
        return Grid, layers, {"_facts": self._facts}

    def _refill(self, walls: NDArray[Any]) -> None:
        """Take other cells. Only for a plain grid that no caller holds."""
        self._board.inner(self._board.tolls)[...] = walls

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


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    # Through a read-only buffer, so that setting `flags.writeable` cannot undo it.
    return np.frombuffer(array.data.toreadonly(), array.dtype).reshape(array.shape)
