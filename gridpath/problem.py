"""Turn a query's arguments into the one form that every solver takes.

Kernels check no bounds, so whatever a caller can get wrong is caught here.
"""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from gridpath.arrays import size_text
from gridpath.board import Board, Position
from gridpath.errors import GridError, quote
from gridpath.grid import Grid
from gridpath.kernels.protocol import SOLID
from gridpath.moves import FOUR, Stencil

MAX_BUDGET = (1 << 31) - 2  # so that a label fits in 64 bits


class Problem(NamedTuple):
    stencil: Stencil
    starts: Sequence[int]  # flat cells, ascending, each once
    goals: Sequence[int]
    budget: int

    def with_budget(self, budget: int) -> "Problem":
        return Problem(self.stencil, self.starts, self.goals, budget)

    def backward(self) -> "Problem":
        """From the goals to the starts. Every cell's toll counts, so the walls are the same."""
        return Problem(self.stencil.backward, self.goals, self.starts, self.budget)


def budget_of(grid: Grid, k: Any) -> int:
    """The caller's K; else the file's; else 0."""
    if k is None:
        return grid._facts.k or 0
    if type(k) is not int:
        k = _whole(k, "k")
    if k < 0:
        raise GridError(f"k is {quote(k)}; it must be 0 or more")
    return int(k)


def usual_starts(grid: Grid) -> tuple[Position, ...]:
    """The file's markers, or else the first corner."""
    return grid.starts or ((0,) * len(grid.shape),)


def usual_goals(grid: Grid) -> tuple[Position, ...]:
    return grid.goals or (tuple(side - 1 for side in grid.shape),)


def pose(grid: Grid, k: int | None, start: Any, goal: Any) -> Problem:
    """`k` has been checked; None means no limit."""
    if len(grid.shape) != 2:
        raise GridError("the map must have 2 dimensions")
    if grid._costs is not None:
        raise GridError("no solver takes costs")
    stencil = grid._stencil(FOUR)
    board = stencil.board
    if start is None:
        start = usual_starts(grid)
    if goal is None:
        goal = usual_goals(grid)
    starts, goals = cells_of(board, start, "start"), cells_of(board, goal, "goal")
    if k is None or k >= SOLID:
        k = _useful_budget(grid, board, starts[0], goals[0], k)
    return Problem(stencil, starts, goals, k)


def _useful_budget(grid: Grid, board: Board, start: int, goal: int, k: int | None) -> int:
    """Cut K down to what a best path could spend, which keeps the counters narrow."""
    if grid._solid is not None:
        cells = board.inner(board.tolls).size
    else:  # no shortest path is longer than the straight one
        ends = zip(board.position(start), board.position(goal), strict=True)
        cells = 1 + sum(abs(a - b) for a, b in ends)
    useful = cells * grid._hardest
    if useful > MAX_BUDGET:
        useful = int(board.tolls.sum(dtype=int, where=board.tolls != SOLID))
    budget = useful if k is None else min(k, useful)
    if budget > MAX_BUDGET:
        raise GridError(f"this map's walls could take more than the largest k, {MAX_BUDGET}")
    return budget


def cells_of(board: Board, ends: Any, name: str) -> Sequence[int]:
    """Return the flat cells of one position or of a list of them."""
    if type(ends) is tuple and len(ends) == 1 and type(ends[0]) is tuple:
        ends = ends[0]
    if type(ends) is tuple and len(ends) == 2 == len(board.shape):  # the usual case, made quick
        (row, column), (rows, columns) = ends, board.shape
        if type(row) is int is type(column) and 0 <= row < rows and 0 <= column < columns:
            return (board.origin + row * board.strides[0] + column,)
    items = _items(ends, name)
    if not items:
        raise GridError(f"{name} is empty; give at least one position")
    positions = items if hasattr(items[0], "__len__") else [items]
    return sorted({cell_of(board, position, name) for position in positions})


def cell_of(board: Board, position: Any, name: str) -> int:
    indices = tuple(_whole(index, f"each part of {name}") for index in _items(position, name))
    if len(indices) != len(board.shape):
        raise GridError(f"{name} {quote(indices)} must have {len(board.shape)} parts on this map")
    if not all(0 <= index < side for index, side in zip(indices, board.shape, strict=True)):
        size = size_text(board.shape)
        raise GridError(f"{name} {quote(indices)} is outside the {size} map (counted from 0)")
    return board.cell(indices)


def _items(value: Any, name: str) -> list[Any]:
    try:
        if not isinstance(value, str | bytes | dict):
            items = list(value.tolist() if hasattr(value, "tolist") else value)
            if not isinstance(value, set | frozenset) or all(type(i) is tuple for i in items):
                return items
    except TypeError:
        pass
    raise GridError(f"{name} is {quote(value)}; it must be a position such as (0, 0)")


def _whole(value: Any, name: str) -> int:
    try:
        if not isinstance(value, bool):
            return operator.index(value)
    except TypeError:
        pass
    raise GridError(f"{name} must be a whole number, not {quote(value)}")
