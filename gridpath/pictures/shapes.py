"""Smooth lines and symbols, and where a cell is in the picture."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gridpath.model.world import Hexagons
from gridpath.pictures import colours
from gridpath.pictures.colours import Colour
from gridpath.pictures.masks import Box

Points = NDArray[np.float64]  # one (x, y) a row

FINE = 3  # Pillow draws hard edges, so shapes are drawn this much larger and then reduced
MOST_FINE_PIXELS = 1 << 25
MOST_ROUNDED_TURNS = 5000
BARB_ANGLE = 0.5  # radians between an arrow's shaft and each side of its head
# Each symbol's sides (0 for a disc), their turn in degrees, its fill and its rim.
SYMBOLS = {
    "start": (0, 0, colours.START, colours.INK),
    "goal": (4, 0, colours.GOAL, colours.INK),
    "white goal": (4, 0, colours.PAPER, colours.INK),
    "stop": (8, 0, colours.STOP, colours.INK),
    "waypoint": (0, 0, colours.PAPER, colours.PATH),
    "broken": (4, 45, colours.BROKEN, colours.PAPER),
    "crossed": (6, 0, colours.PAPER, colours.BROKEN),
}


class Layout(NamedTuple):
    """Where the cells are in the picture, in pixels."""

    margin: int
    cell_width: float
    cell_height: float
    box: Box  # These are the cells that are shown.
    hexagons: Hexagons | None = (
        None  # With these, a cell's width and height are those of their unit.
    )

    @property
    def cell(self) -> float:
        return min(self.cell_width, self.cell_height)

    def centres(self, cells: NDArray[Any]) -> Points:
        centres = self.hexagons.centres(cells) if self.hexagons else cells + 0.5
        places = centres[:, ::-1] - (self.box[1].start, self.box[0].start)
        points: Points = places * (self.cell_width, self.cell_height) + self.margin
        return points


def symbol(name: str, radius: int) -> Image.Image:
    sides, turn, fill, rim = SYMBOLS[name]
    side = 2 * (radius + 1) * FINE
    image = Image.new("RGBA", (side, side))
    pen, middle = ImageDraw.Draw(image), (side - 1) / 2
    inner = radius * 0.6 if name in ("waypoint", "crossed") else radius - radius // 12 - 0.5
    for colour, reach in ((rim, radius + 1), (fill, inner)):
        low, high = middle - reach * FINE + 0.5, middle + reach * FINE - 0.5
        if not sides:
            pen.ellipse((low, low, high, high), colour)
        elif (sides, turn) == (4, 0):
            pen.rectangle((low, low, high, high), colour)
        else:
            pen.regular_polygon((middle, middle, high - middle), sides, turn, colour)
    if name == "stop":
        bar = middle - side / 4, middle, middle + side / 4, middle
        pen.line(bar, colours.INK, side // 8)
    return image.reduce(FINE)


def stamp(image: Image.Image, sprite: Image.Image, centres: Points) -> None:
    """Paste a sprite at each centre, but only once where several would almost coincide."""
    bins = (centres // max(1, (sprite.width - 2) // 4)).astype(np.int64)
    _, firsts = np.unique(bins[:, 1] << 32 | bins[:, 0], return_index=True)
    for x, y in (centres[firsts] - sprite.width / 2).round().astype(np.int64).tolist():
        image.paste(sprite, (x, y), sprite)


def stroke(image: Image.Image, lines: Sequence[Points], width: float, colour: Colour) -> None:
    fine = FINE if image.width * image.height * FINE**2 <= MOST_FINE_PIXELS else 1
    mask = Image.new("L", (image.width * fine, image.height * fine))
    # The thickness must be odd, or Pillow shifts the line to one side.
    pen, radius = ImageDraw.Draw(mask), int(width * fine / 2)
    for points in lines:
        corners = (points * fine).astype(np.int64)
        corners = corners[np.diff(corners, axis=0, prepend=-1).any(1)]
        pen.line(corners.ravel().tolist(), 255, 2 * radius + 1)
        for x, y in corners.tolist() if len(corners) <= MOST_ROUNDED_TURNS else ():
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
    image.paste(colour, mask=mask.reduce(fine))


def arrowhead(before: Points, tip: Points, length: float) -> Points:
    """Return a V whose point is at `tip`, and which points away from `before`."""
    back = complex(*(before - tip))
    barbs = length * np.exp(1j * (np.angle(back) + np.array([BARB_ANGLE, -BARB_ANGLE])))
    left, right = tip + np.column_stack([barbs.real, barbs.imag])
    return np.array([left, tip, right])
