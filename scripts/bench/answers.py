"""Time gridpath's queries, and check the paths they return."""

from functools import partial

import numpy as np

import gridpath
from bench.lab import Case, Lab
from bench.measure import BenchmarkError, expect, warm_best_of
from gridpath.generate import Walls

Position = tuple[int, int]
Ends = tuple[Position, Position]


def corners(case: Case) -> Ends:
    return (0, 0), (case.shape[0] - 1, case.shape[1] - 1)


def length_ms(lab: Lab, case: Case, expected: int, solver: str = "auto") -> float:
    """Time `shortest_length` on a plain array, so that nothing is kept between the calls."""
    call = partial(gridpath.shortest_length, case.walls, case.k, solver=solver)
    length, ms = warm_best_of(call, lab.repeats)
    expect(f"{case}: {solver}", length, expected)
    return ms


def path_ms(lab: Lab, case: Case, expected: int, on_grid: bool = False) -> float:
    """Time `solve` in the same way, or on a `Grid` made beforehand."""
    grid = gridpath.Grid(case.walls) if on_grid else case.walls
    result, ms = warm_best_of(partial(gridpath.solve, grid, case.k), lab.repeats)
    expect(f"{case}: solve", result.length, expected)
    check_path(str(case), result, case.walls, case.k, corners(case))
    return ms


def check_path(
    what: str, result: gridpath.Result, walls: Walls, k: int, ends: Ends, moves: int = 4
) -> None:
    path = result.path
    expect(f"{what}: cells on the path", len(path), max(result.length, 0))
    if not result.found:
        return
    expect(f"{what}: the path's ends", (tuple(path[0].tolist()), tuple(path[-1].tolist())), ends)
    if (path < 0).any() or (path >= walls.shape).any():
        raise BenchmarkError(f"{what}: the path leaves the map")
    strides = np.abs(np.diff(path, axis=0))
    if ((strides.sum(axis=1) if moves == 4 else strides.max(axis=1)) != 1).any():
        raise BenchmarkError(f"{what}: the path jumps")
    expect(f"{what}: walls", result.walls, int(walls[path[:, 0], path[:, 1]].sum()))
    if result.walls > k:
        raise BenchmarkError(f"{what}: the path breaks {result.walls} walls")
