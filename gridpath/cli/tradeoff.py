from __future__ import annotations

from typing import TYPE_CHECKING

import click

import gridpath
from gridpath.cli import hints, options, progress
from gridpath.cli.output import number_text

if TYPE_CHECKING:
    from gridpath.model.options import SolverName


@click.command("tradeoff")
@options.map_argument
@click.option("-k", "--k", type=int, metavar="K", help="Stop here.  [default: when no wall helps]")
@options.solver_option
@click.option("--json", "as_json", is_flag=True, help='Print a list of {"walls", "length"}.')
@options.turn_options
@options.search_options
@options.setup_options
def command(
    name: str | None, k: int | None, solver: SolverName, as_json: bool, setup: options.Setup
) -> None:
    """Show what each extra wall buys.

    Lists every budget that shortens the path. With costs, a turn cost, octile moves or --world,
    the second column is the cost. The file's own K is ignored.

    \b
    Example:
      gridpath tradeoff map.txt --k 10
    """
    import numpy  # noqa: F401 - It loads faster from here than from deep within other imports.

    grid = setup.load(name)
    with progress.shown():
        points = gridpath.tradeoff(grid, k, solver=solver, **setup.query(grid))
    if setup.world:
        units, start_cell = setup.units(grid), int(setup.has_unit_steps(grid))
        points = [(walls, units.cost(length - start_cell)) for walls, length in points]
    if as_json:
        import json

        print(json.dumps([{"walls": walls, "length": length} for walls, length in points]))
    else:
        print("walls length")
        for walls, length in points:
            print(f"{walls:<5} {number_text(length)}")
    if not points:
        hints.offer(grid, setup, k)
    else:
        hints.name_gaps(grid, setup)
