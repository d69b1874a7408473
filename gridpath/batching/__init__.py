"""Solve many map files: `finding` lists them, `workers` solve them and `output` keeps the rows."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from typing import Any, Unpack

from numpy.typing import ArrayLike

from gridpath.batching.results_table import read_rows
from gridpath.batching.run import Run, make_task
from gridpath.errors import GridError, quote
from gridpath.formats.costs import load_costs
from gridpath.formats.options import Reading
from gridpath.model.options import SolveKeywords, shows_keywords
from gridpath.queries.many import job_count

Path = str | os.PathLike[str]


class BatchKeywords(SolveKeywords, Reading, total=False):
    """Those of `solve` and those of `load`."""


@shows_keywords
def batch(
    paths: Path | Iterable[Path],
    k: int | Iterable[int] | None = None,
    *,
    out: Path | None = None,
    images: Path | None = None,
    resume: bool = False,
    force: bool = False,
    jobs: int | None = None,
    executor: Executor | None = None,
    costs: Path | ArrayLike | None = None,
    world: bool = False,
    **keywords: Unpack[BatchKeywords],
) -> Iterator[dict[str, Any]]:
    """Solve the maps in some files, folders and globs. Return a row for each map and each `k`.

    A bad map gives a row with its `error`. Without `out`, maps are solved as the rows are taken.
    With it, all are solved and written before this returns, and the rows are read from that file.
    `images` is a folder in which to draw a picture for each row.

    With `closest`, each row also has `partial`. With `world`, the ends are points (x, y). Those
    points, `limit`, `radius`, `turn_cost` and each row's cost are then in that map's own units.

    Maps are solved in this process, on `jobs` new ones, or on `executor`, which is then given
    enough work for `jobs` workers: by default, as many as this machine has cores.
    """
    several = isinstance(paths, Iterable) and not isinstance(paths, str | bytes)
    names = list(map(_name, paths if several else [paths]))  # type: ignore[arg-type]
    jobs = 1 if jobs is None and executor is None else job_count(jobs)
    costs_file = _name(costs) if isinstance(costs, str | os.PathLike) else None
    given_costs = costs if costs_file is None else load_costs(costs_file)[0]
    reading: Any = dict(keywords)
    query = {"solver": "auto", "moves": None, "corners": None}
    query |= {name: reading.pop(name) for name in SolveKeywords.__annotations__ if name in reading}
    task = make_task(k, reading, query, given_costs, world)
    folder = None if images is None else _name(images)
    if out is None:
        if resume:
            raise GridError("there is nothing to resume without out")
        outcomes = Run(task, names, None, folder, costs_file).outcomes(jobs, executor)
        return (row for outcome in outcomes for row in outcome.rows)

    target = _name(out)
    run, is_json = Run(task, names, target, folder, costs_file), target.lower().endswith(".jsonl")
    with run.writing(is_json, resume, force):
        for _ in run.outcomes(jobs, executor):
            pass
    return read_rows(target, is_json)


def _name(path: object) -> str:
    if not isinstance(path, str | bytes | os.PathLike) or "\0" in os.fsdecode(path):
        raise GridError(f"{quote(path)} is not a path")
    return os.fsdecode(path)
