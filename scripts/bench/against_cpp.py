"""Suites that set one call of gridpath beside the search in the tuned C++ program."""

from bench.answers import length_ms, path_ms
from bench.lab import Lab
from bench.table import Table


def race(lab: Lab, k: int, path: bool = False, scale: float = 1) -> Table:
    query, timer = ("`solve`", path_ms) if path else ("`shortest_length`", length_ms)
    table = Table(f"{query}, {lab.caption(k, (scale, scale))} (ms)")
    for case in lab.cases(k, (scale, scale)):
        expected, tuned = lab.cpp("tuned", case)
        table.rows[case.family] = {
            "length": str(expected),
            "tuned C++": tuned,
            "gridpath": timer(lab, case, expected),
        }
    table.compare("tuned C++", "gridpath")
    return table
