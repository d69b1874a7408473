"""Turn a `Sheet` into a `Grid`, with its layers, its ends and its place in the world."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.formats.kinds import kinds_in
from gridpath.formats.legend import OPEN, Legend, Mask
from gridpath.formats.markers import markers_in
from gridpath.formats.options import Ends, Options
from gridpath.formats.sheet import Sheet
from gridpath.grid import Grid
from gridpath.model.info import MapInfo, packed
from gridpath.model.positions import Position, position_of
from gridpath.model.world import Placement


@np.errstate(over="ignore")  # A threshold such as 1e300 may be compared with float32 cells.
def to_grid(sheet: Sheet, options: Options, format_name: str) -> Grid:
    legend, placement = Legend(sheet), _placement(sheet, options)
    markers = markers_in(legend, options)
    walls, solid, ends = kinds_in(legend, options, markers)
    found_ends = None
    if sheet.find_ends and not (options.start and options.goal):
        found_ends = sheet.find_ends(legend.spread(walls | solid))
    own_starts, own_goals = found_ends or ((), ())
    for symbol in options.wall + options.solid:
        if not legend.among([symbol]).any():
            sheet.notes.append(f"no cell is {quote(symbol)}")
    unknown = legend.none if sheet.unknown is None else sheet.unknown & (walls | solid)
    _note_if_uniform(legend, options, walls, solid)

    layers: dict[str, NDArray[Any]] = {}
    numbers = legend.numbers
    if options.values == "hardness":
        layers["hardness"] = np.where(walls, np.nan_to_num(numbers, nan=1), 0)
    elif options.values == "cost":
        legend.refuse((numbers < 0) & ~(walls | solid | ends), "is a negative cost")
        layers["costs"] = np.where((numbers >= 0) & ~unknown, numbers, 1)  # No number costs 1.
    if solid.any():
        layers["solid"] = solid
    spread: dict[str, Any] = {name: legend.spread(layer) for name, layer in layers.items()}
    grid = Grid(legend.spread(walls), **spread, hex=options.hex or sheet.hex, wrap=options.wrap)
    world = placement if options.world else None
    starts = _positions(grid, legend, options.start or Ends(markers[0]), "start", world)
    goals = _positions(grid, legend, options.goal or Ends(markers[1]), "goal", world)
    transform = sheet.transform or (placement.transform(grid.shape[0]) if placement else ())
    info = MapInfo(
        sheet.k,
        starts or own_starts,
        goals or own_goals,
        tuple(sheet.notes),
        sheet.k_is_implied,
        format_name,
        legend.summary(walls, solid, options),
        placement,
        *sheet.choice,
        sheet.lattice,
        tuple(sheet.doubtful_ends.items()),
        () if grid.hex else transform,
        "" if grid.hex else sheet.crs,
        packed(legend.spread(unknown)) if unknown.any() else b"",
    )
    grid.info = info
    return grid


def _placement(sheet: Sheet, options: Options) -> Placement | None:
    why = sheet.why_unplaced
    if options.hex and not sheet.hex:
        why = "its file does not place hexagons"
    elif sheet.placement and sheet.placement.is_usable:
        return sheet.placement
    elif sheet.placement:
        why = "its cell size or origin is not a usable number"
        sheet.notes.append(f"the map has no resolution: {why}")
    if options.world:
        raise GridError(f"--world needs a resolution, and this map has none: {why}")
    return None


def _note_if_uniform(legend: Legend, options: Options, walls: Mask, solid: Mask) -> None:
    """Add a note if an option leaves no walls or no open cells, since that is seldom meant."""
    rules = options.wall_rules | {"--invert": options.invert}
    takes_floor = {"0", *OPEN}.intersection(options.solid) or (options.solid and not walls.any())
    others = {"--solid": bool(takes_floor), "--layer": bool(options.layer)}
    if any(rules.values()) and not legend.count(walls):
        left = "no walls"
    elif any((rules := rules | others).values()) and not legend.count(~(walls | solid)):
        left = "no open cell, only walls"
    else:
        return
    numbers = legend.numbers[np.isfinite(legend.numbers) & ~solid]
    if rules["--threshold"] and numbers.size and legend.sheet.walls is None:
        left += f"; the numbers run from {numbers.min():g} to {numbers.max():g}"
    legend.sheet.notes.append(f"{' with '.join(filter(rules.get, rules))} leaves {left}")


def _positions(
    grid: Grid, legend: Legend, ends: Ends, name: str, world: Placement | None
) -> tuple[Position, ...]:
    for symbol in ends.symbols:
        if not legend.among([symbol]).any():
            raise GridError(f"the {name} {quote(symbol)} is neither a position nor in the map")
    cells = world.to_cell(grid.shape, ends.positions, name) if world else ends.positions
    given = tuple(position_of(grid.shape, position, name) for position in cells)
    return given + legend.where(legend.among(ends.symbols))
