"""Suites that set one call of gridpath beside the search in the tuned C++ program."""

from functools import partial

from bench.answers import length_ms, path_ms
from bench.lab import Case, Lab
from bench.measure import in_turns
from bench.table import Table


def race(lab: Lab, k: int, path: bool = False, scale: float = 1) -> Table:
    query, timer = ("`solve`", path_ms) if path else ("`shortest_length`", length_ms)
    table = Table(f"{query}, {lab.caption(k, (scale, scale))} (ms)")

    def ours(case: Case, expected: int) -> tuple[int, float]:
        return expected, timer(lab, case, expected)

    for case in lab.cases(k, (scale, scale)):
        timers = partial(lab.cpp, "tuned", case), partial(ours, case, lab.length(case))
        (length, tuned), (_, ms) = in_turns(timers, lab.repeats)
        table.rows[case.family] = {"length": str(length), "tuned C++": tuned, "gridpath": ms}
    table.compare("tuned C++", "gridpath")
    return table
