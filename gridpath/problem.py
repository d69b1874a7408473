"""Turn a query's arguments into the one form that every solver takes.

Kernels check no bounds, so whatever a caller can get wrong is caught here.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from gridpath.board import Position
from gridpath.errors import GridError, quote
from gridpath.grid import Grid
from gridpath.kernels.protocol import SOLID
from gridpath.moves import OFFSETS, choose
from gridpath.positions import cells_of, whole_number
from gridpath.stencil import Stencil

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
        k = whole_number(k, "k")
    if k < 0:
        raise GridError(f"k is {quote(k)}; it must be 0 or more")
    return int(k)


def usual_starts(grid: Grid) -> tuple[Position, ...]:
    """The file's markers, or else the first corner."""
    return grid.starts or ((0,) * len(grid.shape),)


def usual_goals(grid: Grid) -> tuple[Position, ...]:
    return grid.goals or (tuple(side - 1 for side in grid.shape),)


def pose(grid: Grid, k: int | None, start: Any, goal: Any, moves: Any, corners: Any) -> Problem:
    """`k` has been checked; None means no limit."""
    stencil = grid._stencil(choose(moves, corners, grid.shape))
    board = stencil.board
    starts = cells_of(board, usual_starts(grid) if start is None else start, "start")
    goals = cells_of(board, usual_goals(grid) if goal is None else goal, "goal")
    if k is None or k >= SOLID:
        k = _useful_budget(grid, stencil, board.distance(starts[0], goals[0]), k)
    return Problem(stencil, starts, goals, k)


def pose_field(grid: Grid, k: int, goal: Any, moves: Any, corners: Any) -> Problem:
    """The search outward from the goals, which are its starts."""
    stencil = grid._stencil(choose(moves, corners, grid.shape))
    goals = cells_of(stencil.board, usual_goals(grid) if goal is None else goal, "goal")
    return Problem(stencil.backward, goals, (), _useful_budget(grid, stencil, sum(grid.shape), k))


def _useful_budget(grid: Grid, stencil: Stencil, distance: int, k: int | None) -> int:
    """Cut K down to what a best path could spend, which keeps the counters narrow."""
    is_plain = grid._solid is None and grid._costs is None and stencil.moves.name != OFFSETS
    # On a plain map, no best path has more cells than the one along the axes.
    useful = (distance + 1 if is_plain else math.prod(grid.shape)) * grid._hardest
    budget = useful if k is None else min(k, useful)
    if budget > MAX_BUDGET:
        tolls = stencil.board.tolls
        budget = min(budget, int(tolls.sum(dtype=int, where=tolls != SOLID)))
    if budget > MAX_BUDGET:
        raise GridError(f"this map's walls could take more than the largest k, {MAX_BUDGET}")
    return budget
