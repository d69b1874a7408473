"""Suites that set `auto` beside gridpath's named solvers."""

from functools import partial

import numpy as np

import gridpath
from bench.answers import Ends, check_path, corners, length_ms
from bench.lab import Case, Lab
from bench.measure import expect, rival_calls, warm_best_of
from bench.table import Cell, Ratio, Table, show
from gridpath.solvers import SOLVERS

RANDOM_PAIRS = 3


def solvers(lab: Lab, k: int) -> Table:
    table = Table(f"Each solver, {lab.caption(k)} (ms)")
    for case in lab.cases(k):
        expected = lab.length(case)
        row = {name: _solver_ms(lab, case, expected, name) for name in ("auto", *SOLVERS)}
        table.rows[case.family] = row | _min_walls_ms(lab, case)
    table.notes.append("The columns named after a solver time `shortest_length`.")
    return table


def _solver_ms(lab: Lab, case: Case, expected: int, solver: str) -> Cell:
    try:
        return length_ms(lab, case, expected, solver)
    except gridpath.GridError:
        if solver == "auto":
            raise
        return "refused"


def _min_walls_ms(lab: Lab, case: Case) -> dict[str, Cell]:
    times: dict[str, Cell] = {}
    answers = []
    for solver in ("auto", "zero-one"):
        call = partial(gridpath.min_walls, case.walls, solver=solver)
        result, times[f"`min_walls` {solver}"] = warm_best_of(call, lab.repeats)
        check_path(f"{case}: min_walls", result, case.walls, result.walls, corners(case))
        answers.append((result.walls, result.length))
    expect(f"{case}: min_walls by auto and by zero-one", *answers)
    walls, length = answers[0]
    expect(f"{case}: min_walls", length, lab.length(case, walls))
    if walls:
        expect(f"{case}: tuned C++ with a wall fewer", lab.length(case, walls - 1), -1)
    return times


def shapes(lab: Lab, k: int) -> Table:
    table = Table(f"`auto` against `bfs` on other ends and shapes, K={k} (ms)", "Map")
    chance, worst = np.random.default_rng(lab.seed), (0.0, "")
    for scale in (1, 1), (0.1, 10), (10, 0.1):
        for case in lab.cases(k, scale):
            if scale == (1, 1):
                places = chance.integers(case.shape, size=(RANDOM_PAIRS, 2, 2)).tolist()
                pairs = [(tuple(start), tuple(goal)) for start, goal in places]
            else:
                pairs = [corners(case)]
            races = (_auto_against_bfs(lab, case, ends) for ends in pairs)
            share, auto, bfs = max(races)
            name = f"{case.family} {case.size}" + ", random ends" * (scale == (1, 1))
            table.rows[name] = {"auto": auto, "bfs": bfs, "share of allowance": Ratio(share)}
            worst = max(worst, (share, name))
    table.notes.append(
        "The allowance is 1.5 times the time of `bfs`, plus 1 ms. "
        f"Random ends show the worst of {RANDOM_PAIRS} pairs. "
        f"The worst share is {show(Ratio(worst[0]))}, on {worst[1]}."
    )
    return table


def _auto_against_bfs(lab: Lab, case: Case, ends: Ends) -> tuple[float, float, float]:
    query = partial(gridpath.shortest_length, case.walls, case.k, start=ends[0], goal=ends[1])
    calls = query, partial(query, solver="bfs")
    (length, auto), (expected, bfs) = rival_calls(calls, lab.repeats)
    expect(f"{case}, ends {ends}: auto against bfs", length, expected)
    if ends == corners(case):  # the C++ programs take no other ends
        expect(str(case), length, lab.length(case))
    return auto / (1.5 * bfs + 1), auto, bfs
