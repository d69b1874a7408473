from __future__ import annotations

import os
import sys
from itertools import groupby
from typing import TYPE_CHECKING

import click

import gridpath
from gridpath.cli import options
from gridpath.cli.output import count_text, say
from gridpath.errors import GridError, quote

if TYPE_CHECKING:
    from gridpath.formats.text.movingai import Query
    from gridpath.grid import Grid
    from gridpath.model.options import SolverName
    from gridpath.model.result import Result

TOLERANCE = 0.01  # some published lengths have only this many digits
GROUP = 256  # queries solved together, and then printed


@click.command("scen")
@click.argument("scenario", metavar="FILE.scen", type=click.Path(readable=False))
@click.option(
    "--map",
    "map_name",
    type=click.Path(readable=False),
    metavar="MAP",
    help="[default: the one named]",
)
@click.option("-k", "--k", type=int, default=0, metavar="K", help="Walls that may be broken.")
@options.solver_option
@options.setup_options
def command(
    scenario: str, map_name: str | None, k: int, solver: SolverName, setup: options.Setup
) -> int:
    """Run a Moving AI scenario, and check the published lengths.

    Prints a CSV row for each query. The status is 1 if any differs. With K above 0, only a greater
    cost does.

    \b
    Example:
      gridpath scen arena.map.scen
    """
    from gridpath.batching import results_table
    from gridpath.formats.source import within
    from gridpath.jit.loader import clock

    if setup.start or setup.goal:
        raise click.UsageError("A scenario has its own starts and goals.")
    setup.moves = setup.moves or "octile"
    queries = _read(scenario)
    paths = {name: map_name or _find(scenario, name) for name in {q.map_name for q in queries}}
    grids = {path: setup.load(path) for path in sorted(set(paths.values()))}
    with within(scenario):
        runs = _runs(queries, paths, grids)

    table = results_table.Table((*results_table.COLUMNS, "expected"), False, sys.stdout.isatty())
    mismatches, header = [], table.header
    for path, grid, group in runs:
        began, pairs = clock(), [(query.start, query.goal) for query in group]
        results = gridpath.solve_many(grid, pairs, k, solver=solver, **setup.rules)
        seconds = (clock() - began) / len(group)
        for query, result in zip(group, results, strict=True):
            row = results_table.answer(path, result, seconds) | {"expected": query.expected}
            sys.stdout.buffer.write(header + table.encode([row]))
            header = b""
            if not _matches(result, query):
                mismatches.append(query.line)
    sys.stdout.flush()
    first = f", the first on line {mismatches[0]}" if mismatches else ""
    say(f"checked {count_text(len(queries), 'length')}: {len(mismatches)} differ{first}")
    return 1 if mismatches else 0


def _runs(
    queries: list[Query], paths: dict[str, str], grids: dict[str, Grid]
) -> list[tuple[str, Grid, list[Query]]]:
    """Return the queries in order, in groups that share a map, its scale, and land or water."""
    from gridpath.formats.text.scenario_maps import ScenarioMap

    maps = {path: ScenarioMap(path, grid, say) for path, grid in grids.items()}

    def setting(query: Query) -> tuple[str, Grid]:
        path = paths[query.map_name]
        return path, maps[path].grid_for(query)

    runs = [(*key, list(run)) for key, run in groupby(queries, setting)]
    return [
        (path, grid, run[first : first + GROUP])
        for path, grid, run in runs
        for first in range(0, len(run), GROUP)
    ]


def _read(scenario: str) -> list[Query]:
    from gridpath.formats.source import Source, read_file
    from gridpath.formats.text.movingai import read_scenario

    try:
        queries = read_scenario(Source(read_file(scenario), scenario))
    except GridError as error:
        raise GridError(f"{scenario}: {error}") from None
    if not queries:
        raise GridError(f"{scenario}: it has no queries")
    return queries


def _find(scenario: str, name: str) -> str:
    """Find a scenario's map. The folders named in published scenarios are mostly out of date."""
    from gridpath.formats import companions
    from gridpath.formats.source import Source

    named = companions.paths(Source(b"", scenario), name)
    for path in (*named, *(f"{path}.gz" for path in named)):
        if os.path.isfile(path):
            return path
    raise GridError(f"{scenario}: its map {quote(name, 200)} is not beside it; give --map")


def _matches(result: Result, query: Query) -> bool:
    if query.start != query.goal and query.expected <= 0:  # how "no path" is published
        return result.k > 0 or not result
    excess = result.cost - query.expected
    return result.found and (excess if result.k else abs(excess)) <= TOLERANCE
