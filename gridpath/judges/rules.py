"""Answer a judge's problem, by posing its rule as a map and moves for the usual searches."""

from typing import Any, NamedTuple

import numpy as np

import gridpath
from gridpath.grid import Grid
from gridpath.judges import Judge
from gridpath.judges.cases import Case
from gridpath.model.moves import FOUR
from gridpath.model.options import SolverName
from gridpath.model.result import Result

KNIGHT = tuple((r, c) for r in (-2, -1, 1, 2) for c in (-2, -1, 1, 2) if abs(r) != abs(c))
_MOST_BYTE_K = 250  # Up to this budget, K + 1 is a hardness that fits the engine's bytes.


class Posed(NamedTuple):
    grid: Grid
    options: dict[str, Any]
    layers: int = 1  # How many columns of `grid` stand for one column of the case.


def _walls(case: Case) -> Posed:
    return Posed(Grid(case.walls), {})


def _knight(case: Case) -> Posed:
    """Walls cannot be entered, and each knight's move spends 1 of the budget."""
    rows, columns = case.walls.shape
    # A solid margin lets every move fit, so a small map uses the same compiled loop as a large one.
    solid = np.pad(case.walls, (0, 2), constant_values=1)
    grid = Grid(solid=solid, edges=dict.fromkeys(KNIGHT, np.ones_like(solid)))
    return Posed(grid, {"moves": FOUR.offsets + KNIGHT, "goal": (rows - 1, columns - 1)})


def _daylight(case: Case) -> Posed:
    """A wall may be entered only by day, and staying put is a move.

    A step changes both the time and the cell's colour on a chessboard. So each cell comes twice,
    side by side: after an even and after an odd number of stays. Steps keep to one layer, a stay
    changes it, and in either layer a cell's colour tells the time. Walls are paid for on the
    edges that enter them, so that a stay on one is free.
    """
    rows, columns = case.walls.shape
    never = np.uint8(case.k + 1) if case.k < _MOST_BYTE_K else np.float32(np.inf)
    tolls = np.full((rows + 1, columns + 1, 2), never)  # It has a margin, as in `_knight`.
    for layer in 0, 1:
        inner = tolls[:rows, :columns, layer]
        inner[...] = case.walls
        for row in 0, 1:
            by_night = inner[row::2, (row + layer) % 2 :: 2]
            by_night[...] = np.where(by_night, never, np.uint8(0))
    tolls = tolls.reshape(rows + 1, -1)
    edges = {(r, 2 * c): np.roll(tolls, (-r, -2 * c), (0, 1)) for r, c in FOUR.offsets}
    stays = np.zeros_like(tolls)
    stays[:, 1::2] = never
    edges |= {(0, 1): stays, (0, -1): stays[:, ::-1]}
    walls = np.zeros(tolls.shape, np.uint8)
    walls[0, 0] = case.walls[0, 0]  # No edge enters the start, so its wall is paid here.
    goals = [(rows - 1, 2 * columns - 2), (rows - 1, 2 * columns - 1)]
    return Posed(Grid(walls, edges=edges), {"moves": list(edges), "goal": goals}, layers=2)


_RULES = {"walls": _walls, "knight": _knight, "daylight": _daylight}


def solve(judge: Judge, case: Case, solver: SolverName = "auto") -> Result:
    """Return the best path, in the case's own cells. Staying put lists a cell twice."""
    if case.k < 0:
        nowhere = np.empty((0, 2), np.int64)
        return Result(-1, -1, -1, nowhere, nowhere, case.k, solver)
    grid, options, layers = _RULES[judge.rule](case)
    if judge.k_range:
        best = gridpath.solve(grid, case.k, solver=solver, **options)
    else:
        best = gridpath.min_walls(grid, solver=solver, **options)
    if judge.rule == "walls":
        return best
    path = best.path // (1, layers)
    entered = path[np.diff(path, axis=0, prepend=-1).any(1)]
    broken = entered[case.walls[tuple(entered.T)] != 0]
    return Result(best.length, best.cost, best.walls, path, broken, best.k, best.solver)


def answer(judge: Judge, case: Case, solver: SolverName = "auto") -> str:
    """Return what the judge wants printed, without building a path unless one is needed."""
    if case.k < 0 or not judge.k_range:
        return answer_of(judge, solve(judge, case, solver))
    grid, options, _ = _RULES[judge.rule](case)
    length = gridpath.shortest_length(grid, case.k, solver=solver, **options)
    measures = {"length": length, "steps": length - (length > 0), "found": length > 0}
    return str(measures[judge.measure]).lower()


def answer_of(judge: Judge, best: Result) -> str:
    return str(getattr(best, judge.measure)).lower()


def least_k(judge: Judge, case: Case) -> int:
    """Return the least budget that gives a path, or -1. Daylight is ignored: one can wait."""
    grid, options, _ = (_knight if judge.rule == "knight" else _walls)(case)
    return gridpath.min_walls(grid, **options).walls
