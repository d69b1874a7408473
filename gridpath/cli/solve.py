from __future__ import annotations

from typing import TYPE_CHECKING

import click

import gridpath
from gridpath.cli import hints, judge, options, progress
from gridpath.cli.report import Report, report_options

if TYPE_CHECKING:
    from gridpath.model.options import SolverName


@click.command("solve", epilog=judge.listing())
@options.map_argument
@options.k_option
@options.solver_option
@click.option("--steps", is_flag=True, help="Count moves, as LeetCode does, instead of cells.")
@click.option(
    "--problem", type=judge.PROBLEMS, metavar="P", help="Read and answer as this judge does."
)
@report_options
@options.closest_option
@options.turn_options
@options.search_options
@options.setup_options
def command(
    name: str | None,
    k: int | None,
    solver: SolverName,
    steps: bool,
    problem: str | None,
    report: Report,
    setup: options.Setup,
) -> None:
    """Print the length of the shortest path, or -1.

    The length counts cells, both ends included. With costs, a turn cost, octile moves or --world,
    the cost is printed instead. MAP is a file, or - for stdin.

    \b
    Examples:
      gridpath solve map.txt --k 10
      gridpath solve map.txt --k 10 --show --image path.png
      gridpath solve --start 0,5 --goal 9,2 --path < map.txt
      gridpath solve ros.yaml --world --start -1.5,2 --goal 4,0.5 --waypoints
      gridpath solve --problem 16933 input.txt
    """
    import numpy  # noqa: F401 - It loads faster from here than from deep within other imports.

    if problem is not None:
        judge.solve(problem, name, solver, report, setup)
        return
    grid = report.load(name, setup)
    k, query = options.budget(grid, k), setup.query(grid)
    counts_cells = setup.has_unit_steps(grid) and not setup.world
    if report.needs_path or setup.closest or not counts_cells:
        with progress.shown():
            result = gridpath.solve(grid, k, solver=solver, **query)
        length = result.length
        answer = length if counts_cells else setup.units(grid).cost(result.cost)
        report.write(result.steps if steps else answer, grid, result, setup)
    else:
        with progress.shown():
            length = gridpath.shortest_length(grid, k, solver=solver, **query)
        print(length - (steps and length > 0))
    if length < 0:
        hints.offer(grid, setup, (grid.k or 0) if k is None else k)
    else:
        hints.name_gaps(grid, setup)
