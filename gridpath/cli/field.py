import click

import gridpath
from gridpath.cli import options
from gridpath.cli.output import check_target
from gridpath.errors import GridError, quote


@click.command("field")
@options.map_argument
@options.k_option
@click.option("--out", type=click.Path(), metavar="FILE", help="A .npy or .csv file to write.")
@options.setup_options
def command(name: str | None, k: int | None, out: str | None, setup: options.Setup) -> None:
    """Write every cell's length to the goal.

    A cell with no path gets -1. With costs or octile moves, cells get the cost.

    \b
    Example:
      gridpath field map.txt --k 3 --goal 9,9 --out lengths.npy
    """
    import numpy as np

    if out is None:
        raise click.UsageError("Give --out FILE.")
    is_csv = out.lower().endswith(".csv")
    if not (is_csv or out.lower().endswith(".npy")):
        raise GridError(f"--out {quote(out)} must end in .npy or .csv")
    check_target(out, name, setup.costs)
    grid = setup.load(name)
    if is_csv and len(grid.shape) > 2:
        raise GridError("a 3-D field does not fit a table; write .npy")
    field = gridpath.distance_field(grid, options.budget(grid, k), **setup.query)
    with open(out, "wb") as file:
        if is_csv:
            np.savetxt(file, field.lengths, "%s", ",")
        else:
            np.save(file, field.lengths)
