"""Solve a few maps. This is all that runs on a worker, which may have no shared disk."""

import errno
import hashlib
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import gridpath
from gridpath import formats
from gridpath.batching import gallery, results_table
from gridpath.errors import GridError, explain
from gridpath.formats.companions import Sent
from gridpath.formats.costs import Costs, with_costs
from gridpath.formats.gaps import unused_gaps
from gridpath.formats.guard import named_files
from gridpath.formats.options import Options
from gridpath.formats.source import read_file
from gridpath.grid import Grid
from gridpath.jit.loader import clock
from gridpath.model.world import Units
from gridpath.queries.paths import solve

# No map has this fingerprint, so --resume tries again. It marks failures of the machine.
RETRY = ""


class Task(NamedTuple):
    """The options of a batch, which are the same for every map."""

    budgets: tuple[int | None, ...]
    reading: Options
    query: dict[str, Any]
    costs: Costs | None
    routes: tuple[str, ...]  # This holds "path" and "waypoints" if those columns are wanted.
    stamp: str | None = None  # This is a digest of the options, or None if no pictures are wanted.

    @property
    def columns(self) -> tuple[str, ...]:
        return *results_table.COLUMNS, *["partial"] * ("closest" in self.query), *self.routes


class Outcome(NamedTuple):
    name: str
    fingerprint: str
    rows: list[results_table.Row]
    pictures: list[bytes | None]  # There is one for each row.
    has_notes: bool = False

    @property
    def failed(self) -> bool:
        return any(row["error"] for row in self.rows)


def gather(name: str) -> Sent:
    """Read a map and the files that it names."""
    content = _read(name)
    others = named_files(name, content) if isinstance(content, bytes) else []
    return Sent({name: content} | {other: _read(other) for other in others})


def _read(name: str) -> bytes | OSError:
    try:
        return read_file(name)
    except MemoryError:
        return OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))
    except OSError as error:
        return OSError(error.errno, error.strerror)


def fingerprint(files: Sent) -> str:
    digest = hashlib.sha256()
    for content in files.values():
        data = content if isinstance(content, bytes) else b"error %d" % (content.errno or 0)
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.hexdigest()[:20]


def solve_maps(task: Task, maps: Sequence[tuple[str, Sent | None]]) -> list[Outcome]:
    """Solve each named map from the files sent with it, or from the disk if those are None."""
    return [_solve_map(task, name, files or gather(name)) for name, files in maps]


def failed(task: Task, name: str, error: str, mark: str = RETRY) -> Outcome:
    rows = [results_table.failure(task.columns, name, k, error) for k in task.budgets]
    return Outcome(name, mark, rows, [None] * len(rows))


def read_map(task: Task, name: str, files: Sent) -> Grid:
    grid = formats.read(files(name), name, task.reading, files)
    return grid if task.costs is None else with_costs(grid, task.costs)


def _solve_map(task: Task, name: str, files: Sent) -> Outcome:
    mark = fingerprint(files)
    try:
        grid = read_map(task, name, files)
    except (GridError, OSError, MemoryError) as error:
        mark = RETRY if isinstance(error, MemoryError) else mark
        return failed(task, name, explain(error).removeprefix(f"{name}: "), mark)

    rows, pictures, stamp = [], [], task.stamp and task.stamp + mark
    for k in task.budgets:
        try:
            row, picture = _answer(task, name, grid, k, stamp)
        except (GridError, MemoryError) as error:
            mark = RETRY if isinstance(error, MemoryError) else mark
            row, picture = results_table.failure(task.columns, name, k, explain(error)), None
        rows.append(row)
        pictures.append(picture)
    relies_on_header = grid.info.k_is_implied and None in task.budgets
    has_notes = bool(grid.notes or relies_on_header or unused_gaps(grid))
    return Outcome(name, mark, rows, pictures, has_notes)


def _answer(
    task: Task, name: str, grid: Grid, k: int | None, stamp: str | None
) -> tuple[results_table.Row, bytes | None]:
    units = Units(grid.shape, grid.info.placement if task.reading.world else None, grid.resolution)
    began = clock()
    result = solve(grid, k, **units.in_cells(task.query))
    row = results_table.answer(name, result, clock() - began)
    row["cost"] = units.cost(result.cost)
    if "partial" in task.columns:
        row["partial"] = result.partial
    waypoints = gridpath.waypoints(grid, result) if "waypoints" in task.routes else None
    for route, cells in ("path", result.path), ("waypoints", waypoints):
        if route in task.routes and cells is not None:
            row[route] = units.points(cells).tolist()
    return row, gallery.png(grid, result, waypoints, task.reading.world, stamp) if stamp else None
