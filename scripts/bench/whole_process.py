"""Suites that run the `gridpath` command from start to exit."""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bench.lab import Case, Lab
from bench.measure import Run, expect, run_process
from bench.table import Table, show

FIELD = """import gridpath, sys
print(gridpath.distance_field(gridpath.load(sys.argv[1])).lengths[0, 0])"""


def process(lab: Lab, k: int) -> Table:
    table = Table(f"The whole process, warm, {lab.caption(k)}")
    for case in lab.cases(k):
        path, expected = lab.save(case), lab.length(case)
        theirs = _warm(case, [lab.baseline, "textbook"], path, expected, lab.repeats)
        ours = _warm(case, _solve(path), path, expected, lab.repeats)
        table.rows[case.family] = {
            "textbook C++ MB": theirs.peak_mb,
            "gridpath MB": ours.peak_mb,
            "textbook C++ ms": theirs.ms,
            "gridpath ms": ours.ms,
        }
    table.compare("textbook C++ ms", "gridpath ms")
    return table


def memory(lab: Lab) -> Table:
    table = Table("Peak memory of `gridpath solve`, warm", "Work")

    def add(case: Case, flags: Sequence[str], run: Run, remark: str = "") -> None:
        name = ", ".join([str(case), *(f"`{flag}`" for flag in flags)]) + remark
        table.rows[name] = {"MB": run.peak_mb, "ms": run.ms}

    for k, flags in (10, []), (10, ["--path"]), (100, ["--path"]):
        runs = {case: _once_warm(lab, case, flags, lab.length(case)) for case in lab.cases(k)}
        worst = max(runs, key=lambda case: runs[case].peak_mb)
        add(worst, flags, runs[worst], f" (the most of {len(runs)} families)")

    side, line = 4 * lab.size, 10 * lab.size**2
    for shape, k in ((side, side), 10**6), ((1, line), line), ((line, 1), line):
        case = Case("random20", shape, k, lab.seed)
        for flags in [], ["--path"]:
            # The budget outlasts a straight path, so the length is known without a search.
            add(case, flags, _once_warm(lab, case, flags, sum(shape) - 1))

    case = lab.case("random35", 100)
    path = lab.save(case)
    run = _warm(case, [sys.executable, "-c", FIELD, path], path, lab.length(case), 1)
    add(case, ["Field.lengths"], run, " (from Python)")
    table.notes.append(_first_run(lab))
    return table


def _first_run(lab: Lab) -> str:
    """Which kernels are compiled depends on the map, so try an easy one and two hard ones."""
    runs = {}
    for family in ("open", "random40", "serpentine"):
        case = lab.case(family, 10)
        path = lab.save(case)
        with tempfile.TemporaryDirectory() as cache:
            runs[family] = run_process(
                _solve(path), path, os.environ | {"GRIDPATH_CACHE_DIR": cache}
            )
        expect(f"{case}: first run", runs[family].answer, lab.length(case))
    each = (f"{show(r.ms / 1e3)} s and {show(r.peak_mb)} MB on {name}" for name, r in runs.items())
    return f"The first run, which compiles, takes {', '.join(each)}."


def _solve(path: Path) -> list[str | Path]:
    script = Path(sys.executable).with_name("gridpath")
    if script.exists():
        return [script, "solve", path]
    return [sys.executable, "-m", "gridpath", "solve", path]


def _once_warm(lab: Lab, case: Case, flags: Sequence[str], expected: int) -> Run:
    path = lab.save(case)
    return _warm(case, [*_solve(path), *flags], path, expected, 1)


def _warm(
    case: Case, command: Sequence[str | Path], stdin: Path, expected: int, repeats: int
) -> Run:
    """The least time and the most memory of `repeats` runs, after one that fills the caches."""
    _, *runs = (run_process(command, stdin) for _ in range(1 + repeats))
    for run in runs:
        expect(f"{case}: {Path(command[0]).name}", run.answer, expected)
    return Run(expected, min(run.ms for run in runs), max(run.peak_mb for run in runs))
