"""The suite that asks many short queries of one Grid, as a game does."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import gridpath
from bench import peers
from bench.against_peers import fastest, installed
from bench.lab import Lab, sides
from bench.measure import alternate
from bench.table import Cell, Table
from bench.task import Ends, Task

QUERIES = 1000
STEPS = 20
TURNS = 7  # more than usual, since each turn is brief


def short(lab: Lab, k: int) -> Table:
    title = f"{QUERIES} paths of about {STEPS} steps on one `Grid`, 20% walls (µs a query)"
    table = Table(title, "Map", "pyastar2d breaks no walls, so every pair is joined at K=0.")
    small, large = max(lab.size // 5, 2 * STEPS), lab.size * 4
    # pyastar2d clears the whole map for each query, so it runs only on the small one.
    for side, with_peer in (small, True), (large, False):
        table.rows[sides((side, side))] = _row(
            lab, lab.task("random20", 0, (side, side)), k, with_peer
        )
    return table


def _row(lab: Lab, task: Task, k: int, with_peer: bool) -> dict[str, Cell]:
    pairs, breaking = _nearby_ends(lab, task), replace(task, k=k)
    costs = {t: [_steps_nearby(lab, t, ends) for ends in pairs] for t in (task, breaking)}
    many = partial(gridpath.solve_many, task.grid, pairs, k)
    calls: dict[str, Callable[[], Any]] = {
        "`solve`, K=0": partial(_each, task, pairs),
        f"`solve`, K={k}": partial(_each, breaking, pairs),
        f"`solve_many`, K={k}": partial(many, jobs=1),
        "with two jobs": partial(many, jobs=2),
    }
    if with_peer and (variants := installed(peers.PATH_FINDERS).get("pyastar2d")):
        run = fastest("pyastar2d", variants, task, dict(zip(pairs, costs[task], strict=True))).run
        calls["pyastar2d"] = lambda: [run(start, goal) for start, goal in pairs]
    runs = alternate(list(calls.values()), TURNS)
    for asked, (results, _) in zip((task, breaking, breaking, breaking), runs, strict=False):
        for result, ends, cost in zip(results, pairs, costs[asked], strict=True):
            asked.check(result, ends, cost)
    return {name: ms * 1e3 / len(pairs) for name, (_, ms) in zip(calls, runs, strict=True)}


def _each(task: Task, pairs: Sequence[Ends]) -> list[gridpath.Result]:
    grid, k = task.grid, task.k
    return [gridpath.solve(grid, k, start=start, goal=goal) for start, goal in pairs]


def _nearby_ends(lab: Lab, task: Task) -> list[Ends]:
    """Pairs of open cells that a short path joins."""
    chance, walls = np.random.default_rng(lab.seed), task.walls
    pairs: list[Ends] = []
    while len(pairs) < QUERIES:
        row, column = chance.integers(walls.shape).tolist()
        down = int(chance.integers(-STEPS, STEPS + 1))
        across = (STEPS - abs(down)) * int(chance.choice((-1, 1)))
        ends = start, goal = (row, column), (row + down, column + across)
        inside = all(0 <= place < side for place, side in zip(goal, walls.shape, strict=True))
        is_open = inside and not walls[start] and not walls[goal]
        if is_open and 0 <= _steps_nearby(lab, task, ends) <= 2 * STEPS:
            pairs.append(ends)
    return pairs


def _steps_nearby(lab: Lab, task: Task, ends: Ends) -> float:
    """Ask C++ about a window of the map. That is exact for paths of up to twice `STEPS`."""
    (row, column), (goal_row, goal_column), reach = *ends, 2 * STEPS
    top, left = max(row - reach, 0), max(column - reach, 0)
    window = replace(task, walls=task.walls[top : row + reach + 1, left : column + reach + 1])
    moved = (row - top, column - left), (goal_row - top, goal_column - left)
    return lab.cpp.search(window, moved)()
