"""The suite that asks many short queries of one Grid, as a game does."""

import numpy as np

import gridpath
from bench import peers
from bench.against_peers import add_peer
from bench.answers import Ends, check_path
from bench.lab import Case, Lab
from bench.measure import expect, warm_best_of
from bench.peers import Task
from bench.table import Ratio, Table, show
from gridpath.generate import Walls

QUERIES = 1000
STEPS = 20


def short(lab: Lab, k: int) -> Table:
    table = Table(f"{QUERIES} paths of about {STEPS} steps on one `Grid`, 20% walls (ms)", "Map")
    small, large = (
        Case("random20", (side, side), k, lab.seed)
        for side in (max(lab.size // 5, 2 * STEPS), lab.size * 4)
    )
    ends, lengths = _nearby_ends(small)
    small_ms, large_ms = _time(lab, small, ends), _time(lab, large, _nearby_ends(large)[0])
    for case, ms in (small, small_ms), (large, large_ms):
        table.rows[case.size] = {f"gridpath, K={k}": ms}
    add_peer(lab, table, peers.PYASTAR2D, {small.size: (Task(small.walls, 0, ends), lengths)})
    table.notes.append(
        f"The large map takes {show(Ratio(large_ms / small_ms))} the time of the small one. "
        "pyastar2d breaks no walls, so every pair of ends is joined at K=0."
    )
    return table


def _nearby_ends(case: Case) -> tuple[list[Ends], list[int]]:
    """Pairs of open cells that a short path joins at K=0, and the length of each such path."""
    chance = np.random.default_rng(case.seed)
    pairs: list[Ends] = []
    lengths = []
    while len(pairs) < QUERIES:
        row, column = chance.integers(case.shape).tolist()
        down = int(chance.integers(-STEPS, STEPS + 1))
        across = (STEPS - abs(down)) * int(chance.choice((-1, 1)))
        start, goal = (row, column), (row + down, column + across)
        inside = all(0 <= place < side for place, side in zip(goal, case.shape, strict=True))
        if inside and not case.walls[start] and not case.walls[goal]:
            length = _length_nearby(case.walls, 0, (start, goal), 2 * STEPS)
            if length > 0:
                pairs.append((start, goal))
                lengths.append(length)
    return pairs, lengths


def _length_nearby(walls: Walls, k: int, ends: Ends, steps: int) -> int:
    """By plain Python, the shortest length if it takes at most `steps`; else -1."""
    (row, column), (goal_row, goal_column) = ends
    top, left = max(row - steps, 0), max(column - steps, 0)
    window = walls[top : row + steps + 1, left : column + steps + 1]
    moved = (row - top, column - left), (goal_row - top, goal_column - left)
    length: int = peers.python_bfs(Task(window, k, [moved])).run(*moved)
    return length if length <= steps + 1 else -1


def _time(lab: Lab, case: Case, pairs: list[Ends]) -> float:
    grid, k = gridpath.Grid(case.walls), case.k
    results, ms = warm_best_of(
        lambda: [gridpath.solve(grid, k, start=start, goal=goal) for start, goal in pairs],
        lab.repeats,
    )
    for ends, result in zip(pairs, results, strict=True):
        what = f"{case}, ends {ends}"
        expect(what, result.length, _length_nearby(case.walls, k, ends, 2 * STEPS))
        check_path(what, result, case.walls, k, ends)
    return ms
