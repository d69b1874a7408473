from __future__ import annotations

from typing import TYPE_CHECKING

import click

import gridpath
from gridpath.cli import hints, options, progress
from gridpath.cli.report import Report, report_options

if TYPE_CHECKING:
    from gridpath.model.options import SolverName


@click.command("min-walls")
@options.map_argument
@options.solver_option
@report_options
@options.turn_options
@options.search_options
@options.setup_options
def command(name: str | None, solver: SolverName, report: Report, setup: options.Setup) -> None:
    """Print the fewest walls that any path breaks, or -1.

    This is Baekjoon 1261. Of the paths with that many walls, --path gives a shortest.

    \b
    Example:
      gridpath min-walls map.txt --path
    """
    import numpy  # noqa: F401 - It loads faster from here than from deep within other imports.

    grid = report.load(name, setup)
    with progress.shown():
        result = gridpath.min_walls(grid, solver=solver, **setup.query(grid))
    report.write(result.walls, grid, result, setup)
    if not result:
        hints.offer(grid, setup, None)
    else:
        hints.name_gaps(grid, setup)
