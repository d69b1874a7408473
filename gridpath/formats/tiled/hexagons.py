"""Which rows or columns of a hexagonal Tiled map are shifted, and where its hexagons lie."""

from typing import Any

from gridpath.errors import GridError, quote
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.tiled.layers import Box
from gridpath.formats.tiled.syntax import Node, real
from gridpath.model.world import Placement


def describe(sheet: Sheet, root: Node, area: Box, options: Options) -> None:
    """Set the sheet's layout and its placement in pixels."""
    options.refuse("a hexagonal map", "cell")
    has_rows = _one_of(root, "staggeraxis", "y", "x") == "y"
    is_odd = _one_of(root, "staggerindex", "odd", "even") == "odd"
    if (area.top if has_rows else area.left) % 2:  # An infinite map may begin at an odd line.
        is_odd = not is_odd
    layout: Any = f"{'odd' if is_odd else 'even'}-{'r' if has_rows else 'q'}"
    if options.hex not in (None, layout):
        raise GridError(f"--hex is {options.hex}, but the map says that it is {layout}")
    sheet.hex, sheet.placement = layout, None
    sheet.why_unplaced = "its tilewidth, tileheight and hexsidelength make no hexagon"

    width, height, side = (real(root, key) for key in ("tilewidth", "tileheight", "hexsidelength"))
    along, across = (width, height) if has_rows else (height, width)
    # Tiled rounds both of these halves down to whole pixels.
    spacing, tip = along // 2 * 2, (across - side) // 2
    pitch = tip + side
    if min(spacing, pitch) > 0 and min(side, tip) >= 0:
        right, down = (spacing, pitch) if has_rows else (pitch, spacing)
        sheet.placement = Placement(
            spacing,
            area.left * right,
            area.top * down,
            y_is_up=False,
            unit="px",
            hex=(layout, pitch / spacing, tip / spacing),
        )


def _one_of(root: Node, key: str, default: str, other: str) -> str:
    if (value := root.get(key, default)) not in (default, other):
        raise GridError(f"{key} is {quote(value)}; it may be {default} or {other}")
    return str(value)
