import click

import gridpath
from gridpath.cli import hints, options, output, progress
from gridpath.errors import GridError, naming, quote

_FLAT = {"csv": "a table", "tif": "a GeoTIFF"}


@click.command("field")
@options.map_argument
@options.k_option
@click.option(
    "--out", type=click.Path(), metavar="FILE", help="A .npy, .csv or .tif file to write."
)
@click.option("--image", type=click.Path(), metavar="FILE", help="A .png file for a heat map.")
@click.option("--outward", is_flag=True, help="Spread from the map's own start.")
@options.search_options
@options.setup_options
def command(
    name: str | None,
    k: int | None,
    out: str | None,
    image: str | None,
    outward: bool,
    setup: options.Setup,
) -> None:
    """Write every cell's length to the goal, or from the start.

    With --start R,C or --outward, the field spreads from the start. A cell with no path gets -1.
    With costs, octile moves or --world, cells get the cost.

    \b
    Examples:
      gridpath field map.txt --k 3 --goal 9,9 --out lengths.npy
      gridpath field map.txt --k 3 --image heat.png
      gridpath field map.txt --start 4,4 --limit 6 --out range.csv
    """
    import numpy as np

    from gridpath.formats import geotiff

    if out is None and image is None:
        raise click.UsageError("Give --out FILE, --image FILE or both.")
    outward = outward or any(isinstance(start, tuple) for start in setup.reading["start"])
    if outward and any(isinstance(goal, tuple) for goal in setup.reading["goal"]):
        raise click.UsageError("A field that spreads from a start takes no --goal.")
    kind = None if out is None else _kind_of(out)
    if image is not None:
        output.check_png(image)
    grid = setup.load_for([out, image], name)
    if kind in _FLAT and len(grid.shape) > 2:
        raise GridError(f"a 3-D field does not fit {_FLAT[kind]}; write .npy")
    if kind == "tif":  # This refuses now a CRS that could not be written after the search.
        geotiff.encode(np.zeros((1, 1)), grid.info)
    if image is not None:
        output.check_drawable(grid)
    k, start = options.budget(grid, k), setup.checked(grid).starts if outward else None
    with progress.shown():
        field = gridpath.distance_field(grid, k, start=start, **setup.query(grid))
    hints.name_blocked_source(grid, setup, "start" if outward else "goal", field.k)
    if out is not None and kind == "tif":
        output.write_file(out, geotiff.encode(setup.units(grid).cost(field.costs), grid.info))
    elif out is not None:
        values = setup.units(grid).cost(field.costs) if setup.world else field.lengths
        with naming(out), open(out, "wb") as file:
            if kind == "csv":
                np.savetxt(file, values, "%s", ",")
            else:
                np.save(file, values)
    if image is not None:
        output.write_image(image, grid, field, None, setup.world)


def _kind_of(out: str) -> str:
    _, dot, suffix = out.lower().rpartition(".")
    if not dot or suffix not in ("npy", "csv", "tif", "tiff"):
        raise GridError(f"--out {quote(out)} must end in .tif, .npy or .csv")
    return suffix[:3]
