"""The `info` command, which shows how a map was read."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from gridpath.cli import hints, options
from gridpath.cli.output import count_text, position_text
from gridpath.errors import quote

if TYPE_CHECKING:
    from gridpath.grid import Grid

_MOST_ENDS = 6


@click.command("info")
@options.map_argument
@options.shape_options
@options.world_option
@options.setup_options
def command(name: str | None, setup: options.Setup) -> None:
    """Show how a map was read.

    \b
    Example:
      gridpath info level.csv --wall 7
    """
    import numpy  # noqa: F401 - It loads faster from here than from deep within other imports.

    grid = setup.load(name)
    for label, value in _facts(grid, setup):
        print(f"{label:9}{value}")
    hints.name_gaps(grid, setup)


def _facts(grid: Grid, setup: options.Setup) -> Iterator[tuple[str, str]]:
    import numpy as np

    from gridpath.formats.choice import offered
    from gridpath.formats.gis import crs_name
    from gridpath.model.options import checked_options
    from gridpath.model.query import make_query

    info = grid.info
    options = checked_options(grid.surface, {})
    query = make_query(grid.shape, info._replace(doubtful_ends=()), None, None, None, options)
    units = setup.units(grid)
    yield "format", info.format
    if len(info.maps) > 1:
        read = f"; read number {info.chosen + 1}" * (info.chosen >= 0)
        yield "maps", f"{len(info.maps)} ({offered(info.maps)}){read}"
    axes = ("layers", "rows", "columns")[-len(grid.shape) :]
    yield "size", f"{'x'.join(map(str, grid.shape))} ({' x '.join(axes)})"
    if grid.hex:
        yield "hex", grid.hex
    if any(grid.wrap):
        yield "wrap", "opposite sides are joined"
    if info.lattice:
        yield "lattice", info.lattice
    if info.placement:
        yield "world", str(info.placement)
    if info.crs:
        yield "crs", quote(crs_name(info.crs), 80)
    solid = np.zeros(grid.shape, bool) if grid.solid is None else grid.solid
    kinds = {"walls": grid.walls & ~solid, "open": ~grid.walls & ~solid, "solid": solid}
    for (kind, cells), symbols in zip(kinds.items(), info.symbols, strict=True):
        if cells.any() or kind != "solid":
            written = f", written {' '.join(map(quote, symbols))}" if symbols else ""
            yield kind, count_text(int(np.count_nonzero(cells)), "cell") + written
    for kind, values, cells in (
        ("hardness", grid.hardness, kinds["walls"]),
        ("costs", grid.costs, ~solid),
    ):
        if values is not None and cells.any():
            yield kind, f"{values[cells].min():g} to {values[cells].max():g}"
    for kind, own, usual in ("start", grid.starts, query.starts), ("goal", grid.goals, query.goals):
        if not own and (doubt := dict(info.doubtful_ends).get(kind)):
            yield kind, f"not known: {doubt}"
            continue
        ends = own or usual
        shown = [
            position_text(units.points(end))
            + (" (solid)" if solid[end] else " (a wall)" * bool(grid.walls[end]))
            for end in ends[:_MOST_ENDS]
        ]
        more = f" and {len(ends) - _MOST_ENDS} more" * (len(ends) > _MOST_ENDS)
        yield kind, "  ".join(shown) + more
    implied = " (implied by the header 'N M')" * info.k_is_implied
    yield "k", "0 (the file gives none)" if grid.k is None else f"{grid.k}{implied}"
