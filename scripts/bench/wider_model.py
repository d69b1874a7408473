"""Suites for eight moves, terrain costs, fields, trade-offs and threads.

The C++ programs know only the plain problem. Beyond it, a path is replayed and the peers must agree
with its measure: one that never does ends the run.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridpath
from bench import peers
from bench.against_peers import add_fastest
from bench.answers import check_path, corners
from bench.lab import Case, Lab
from bench.measure import expect, rival_calls, warm_best_of
from bench.peers import Task
from bench.table import Table

PATCH = 25  # cells a side
PAIRS = 300


def eight(lab: Lab) -> Table:
    tasks = {case.family: Task(case.walls, 0, [corners(case)], moves=8) for case in lab.cases(0)}
    return _paths(lab, Table(f"A path with eight moves, {lab.caption(0)} (ms)"), tasks)


def costs(lab: Lab) -> Table:
    tasks = {
        f"{case.family}, {name}": Task(case.walls, 0, [corners(case)], costs=terrain)
        for case in (lab.case("open", 0), _crossable(lab, "random20"))
        for name, terrain in _terrains(case).items()
    }
    return _paths(lab, Table(f"A path over terrain costs, {lab.caption(0)} (ms)", "Map"), tasks)


def _crossable(lab: Lab, family: str) -> Case:
    """A corner may be walled in by chance, which would leave nothing to time."""
    case = lab.case(family, 0)
    while lab.length(case) < 0:
        case = Case(family, case.shape, 0, case.seed + 1)
    return case


def _terrains(case: Case) -> dict[str, NDArray[Any]]:
    chance = np.random.default_rng(case.seed)
    whole = chance.integers(1, 10, case.shape, np.uint8)
    rows, columns = np.indices(case.shape) // PATCH
    return {
        "whole 1 to 9": whole,
        "float32 1 to 10": chance.uniform(1, 10, case.shape).astype(np.float32),
        "patches": whole[rows, columns],
    }


def _paths(lab: Lab, table: Table, tasks: dict[str, Task]) -> Table:
    answered = {}
    for row, task in tasks.items():
        grid = gridpath.Grid(task.walls, costs=task.costs)
        result, ms = warm_best_of(partial(gridpath.solve, grid, moves=task.moves), lab.repeats)
        check_path(row, result, task.walls, 0, task.ends[0], task.moves)
        measure = task.measure(result.path)
        if task.costs is not None:
            expect(f"{row}: the cost is the path's", np.isclose(result.cost, measure, 1e-9), True)
        table.rows[row], answered[row] = {"gridpath": ms}, (task, [measure])
    return add_fastest(lab, table, peers.PATH_FINDERS, answered)


def field(lab: Lab) -> Table:
    table, tasks = Table(f"A whole distance field, {lab.caption(0)} (ms)"), {}
    for case in lab.cases(0):
        grid = gridpath.Grid(case.walls)
        made, ms = warm_best_of(partial(gridpath.distance_field, grid), lab.repeats)
        expect(f"{case}: the field's far corner", made.lengths[0, 0], lab.length(case))
        table.rows[case.family] = {"gridpath": ms}
        tasks[case.family] = Task(case.walls, 0, [corners(case)]), [made.lengths]
    table.notes.append("pyastar2d makes no fields.")
    return add_fastest(lab, table, peers.FIELD_MAKERS, tasks)


def tradeoff(lab: Lab, k: int) -> Table:
    table = Table(f"`tradeoff` and one `bfs` search, {lab.caption(k)} (ms)")
    for case in lab.cases(k):
        grid, lengths = gridpath.Grid(case.walls), [lab.length(case, i) for i in range(k + 1)]
        search = partial(gridpath.shortest_length, grid, k, solver="bfs")
        calls = search, partial(gridpath.tradeoff, grid, k)
        (length, bfs_ms), (points, ms) = rival_calls(calls, lab.repeats)
        expect(f"{case}: bfs", length, lengths[k])
        falls = [(i, each) for i, each in enumerate(lengths) if each not in (-1, *lengths[:i])]
        expect(f"{case}: tradeoff", points, falls)
        table.rows[case.family] = {"points": str(len(points)), "bfs": bfs_ms, "tradeoff": ms}
    table.compare("bfs", "tradeoff")
    return table


def threads(lab: Lab, k: int) -> Table:
    table = Table(f"`solve_many` on {PAIRS} random pairs, {lab.caption(k)} (ms)")
    for case in (lab.case(family, k) for family in ("random35", "maze", "caves")):
        pairs = np.random.default_rng(lab.seed).integers(case.shape, size=(PAIRS, 2, 2)).tolist()
        many = partial(gridpath.solve_many, gridpath.Grid(case.walls), pairs, k)
        calls = partial(many, jobs=1), partial(many, jobs=2)
        (alone, alone_ms), (shared, shared_ms) = rival_calls(calls, lab.repeats)
        expect(f"{case}: two jobs agree with one", shared == alone, True)
        for (start, goal), result in zip(pairs, shared, strict=True):
            check_path(str(case), result, case.walls, k, (tuple(start), tuple(goal)))
        table.rows[case.family] = {"one job": alone_ms, "two jobs": shared_ms}
    table.compare("one job", "two jobs")
    return table
