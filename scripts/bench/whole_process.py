"""Measures that run the `gridpath` command from start to exit."""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bench.lab import Lab
from bench.measure import Run, expect, run_process
from bench.table import Ratio, Table, show
from bench.task import Task

RUNS = 2

FIELD = """import gridpath, sys
print(gridpath.distance_field(gridpath.load(sys.argv[1])).lengths[0, 0])"""


def against_textbook(lab: Lab, task: Task) -> Ratio:
    path, expected, repeats = lab.save(task), lab.cpp.length(task), min(lab.repeats, RUNS)
    theirs = _warm(task, [lab.cpp.baseline, "textbook"], path, expected, repeats)
    return Ratio(theirs.ms / _warm(task, solve_command(path), path, expected, repeats).ms)


def memory(lab: Lab) -> Table:
    table = Table("Peak memory of `gridpath solve`, warm", "Work")

    def add(task: Task, flags: Sequence[str], run: Run, remark: str = "") -> None:
        name = ", ".join([task.name, *(f"`{flag}`" for flag in flags)]) + remark
        table.rows[name] = {"MB": run.peak_mb, "ms": run.ms}

    for k, flags in (10, []), (10, ["--path"]), (100, ["--path"]):
        runs = {t: _once_warm(lab, t, flags, lab.cpp.length(t)) for _, t in lab.tasks(k)}
        worst = max(runs, key=lambda task: runs[task].peak_mb)
        add(worst, flags, runs[worst], f" (the most of {len(runs)} families)")

    side, line = 4 * lab.size, 10 * lab.size**2
    for shape, k in ((side, side), 10**6), ((1, line), line), ((line, 1), line):
        task = lab.task("random20", k, shape)
        for flags in [], ["--path"]:
            # The budget is enough for any direct path, so the length is known without a search.
            add(task, flags, _once_warm(lab, task, flags, sum(shape) - 1))

    task = lab.task("random35", 100)
    path = lab.save(task)
    run = _warm(task, [sys.executable, "-c", FIELD, path], path, lab.cpp.length(task), 1)
    add(task, ["Field.lengths"], run, " (from Python)")
    table.note = _first_run(lab)
    return table


def _first_run(lab: Lab) -> str:
    """Which kernels are compiled depends on the map, so try an easy one and two hard ones."""
    runs = {}
    for family in ("open", "random40", "serpentine"):
        task = lab.task(family, 10)
        path = lab.save(task)
        with tempfile.TemporaryDirectory() as cache:
            runs[family] = run_process(
                solve_command(path), path, os.environ | {"GRIDPATH_CACHE_DIR": cache}
            )
        expect(f"{task.name}: first run", runs[family].answer, lab.cpp.length(task))
    each = (f"{show(r.ms / 1e3)} s and {show(r.peak_mb)} MB on {name}" for name, r in runs.items())
    return f"The first run, which compiles, takes {', '.join(each)}."


def solve_command(path: Path) -> list[str | Path]:
    script = Path(sys.executable).with_name("gridpath")
    if script.exists():
        return [script, "solve", path]
    return [sys.executable, "-m", "gridpath", "solve", path]


def _once_warm(lab: Lab, task: Task, flags: Sequence[str], expected: int) -> Run:
    path = lab.save(task)
    return _warm(task, [*solve_command(path), *flags], path, expected, 1)


def _warm(
    task: Task, command: Sequence[str | Path], stdin: Path, expected: int, repeats: int
) -> Run:
    """The least time and the most memory of `repeats` runs, after one that fills the caches."""
    _, *runs = (run_process(command, stdin) for _ in range(1 + repeats))
    for run in runs:
        expect(f"{task.name}: {Path(command[0]).name}", run.answer, expected)
    return Run(expected, min(run.ms for run in runs), max(run.peak_mb for run in runs))
