"""Suites that set `auto` beside gridpath's named solvers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import gridpath
from bench.lab import Lab, sides
from bench.measure import alternate, expect, warm_best_of
from bench.table import Cell, Ratio, Table
from bench.task import Ends, Task
from gridpath.solvers import SOLVERS

RANDOM_PAIRS = 4
UNIT_MODELS = "4:0", "4:3", "4:10", "8:3"  # bfs takes no others
NOTE = (
    "Each cell is the allowance, 1.5 times the time of `bfs` plus 1 ms, over the time of `auto`, "
    f"on the worst of {RANDOM_PAIRS} random pairs of open cells: at 1 or more it is kept. "
    "The last column is the time of `min_walls` with `zero-one` over that with `auto`, {}."
)


def real_auto(lab: Lab) -> Table:
    note = NOTE.format("summed over the same pairs")
    table = Table("Real maps: `auto` against `bfs` and `zero-one`", "Map", note)
    for model in UNIT_MODELS:
        for real_map, task in lab.real_tasks(model):
            pairs = task.random_ends(RANDOM_PAIRS, lab.seed)
            table.put(real_map.name, model, _headroom(lab, task, pairs))
    for real_map, task in lab.real_tasks("4:0"):
        pairs = task.random_ends(RANDOM_PAIRS, lab.seed)
        table.put(real_map.name, "`min_walls`", _min_walls(task, pairs))
    return table.summarise()


def generated_auto(lab: Lab) -> Table:
    note = NOTE.format("corner to corner") + " The long maps are crossed corner to corner too."
    title = f"Generated maps, {sides(lab.shape())}: `auto` against `bfs` and `zero-one`"
    table = Table(title, "Family", note)
    for k in 0, 10:
        for family, task in lab.tasks(k):
            pairs = task.random_ends(RANDOM_PAIRS, lab.seed)
            table.put(family, f"K={k}", _headroom(lab, task, pairs))
    for shape in lab.shape(0.1, 10), lab.shape(10, 0.1):
        for family, task in lab.tasks(10, shape):
            table.put(family, f"K=10, {sides(shape)}", _headroom(lab, task, [task.corners]))
    for family, task in lab.tasks(10):
        table.put(family, "`min_walls`", _min_walls(task, [task.corners]))
    return table.summarise()


def _headroom(lab: Lab, task: Task, pairs: Sequence[Ends]) -> Ratio:
    ratios = []
    for ends in pairs:
        cost = lab.cpp.search(task, ends)()
        (auto, auto_ms), (bfs, bfs_ms) = alternate([task.solve(ends), task.solve(ends, "bfs")])
        task.check(auto, ends, cost)
        task.check(bfs, ends, cost)
        ratios.append((1.5 * bfs_ms + 1) / auto_ms)
    return Ratio(min(ratios))


def _min_walls(task: Task, pairs: Sequence[Ends]) -> Ratio:
    theirs = ours = 0.0
    for ends in pairs:
        query = partial(gridpath.min_walls, task.grid, start=ends[0], goal=ends[1])
        (auto, auto_ms), (classic, ms) = alternate([query, partial(query, solver="zero-one")])
        what = f"{task.name}, ends {ends}: min_walls against zero-one"
        expect(what, (auto.walls, auto.length), (classic.walls, classic.length))
        replace(task, k=auto.walls).replay(auto, ends)
        theirs, ours = theirs + ms, ours + auto_ms
    return Ratio(theirs / ours)


def solvers(lab: Lab, k: int) -> Table:
    table = Table(f"`shortest_length` by each solver, {sides(lab.shape())}, K={k} (ms)", "Family")
    for family, task in lab.tasks(k):
        length = lab.cpp.length(task)
        table.rows[family] = {name: _ms(lab, task, length, name) for name in ("auto", *SOLVERS)}
    return table


def _ms(lab: Lab, task: Task, expected: int, solver: Any) -> Cell:
    call = partial(gridpath.shortest_length, task.walls, task.k, solver=solver)
    try:
        length, ms = warm_best_of(call, lab.repeats)
    except gridpath.GridError:
        if solver == "auto":
            raise
        return "refused"
    expect(f"{task.name}: {solver}", length, expected)
    return ms
