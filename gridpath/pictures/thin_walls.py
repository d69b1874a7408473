"""Draw each thin wall as a bar between two cells, with an arrow if one direction is easier."""

import numpy as np
from PIL import Image, ImageDraw

from gridpath.model.positions import Position
from gridpath.pictures import colours
from gridpath.pictures.edges import BREAKABLE, CLOSED, FREE, NAMES, ThinWalls
from gridpath.pictures.legend import Entry
from gridpath.pictures.scene import Scene
from gridpath.pictures.shapes import FINE, Layout, stamp

SMALLEST_DRAWN = 10  # pixels a cell; below this a wall is a hairline, told only by its colour
CELLS_AT_ONCE = 1 << 18
KEY_CELL = 22
# The bar's colour, and the arrow's.
LOOKS = {
    (BREAKABLE, BREAKABLE): (colours.THIN_WALL, None),
    (FREE, BREAKABLE): (colours.THIN_WALL, colours.PAPER),
    (BREAKABLE, CLOSED): (colours.THIN_WALL, colours.ONE_WAY),
    (FREE, CLOSED): (colours.ONE_WAY, colours.ONE_WAY),
    (CLOSED, CLOSED): (colours.SOLID, None),
}


def add(image: Image.Image, scene: Scene, layout: Layout) -> list[Entry]:
    """Draw the thin walls, and return the legend's entries for them."""
    kinds, is_large = set(), layout.cell >= SMALLEST_DRAWN
    for walls in scene.thin_walls():
        if is_large:
            middles = layout.centres(np.argwhere(walls.origins) + np.divide(walls.move, 2))
            stamp(image, _sprite(walls.kind, walls.move, layout.cell), middles)
        else:
            _add_hairlines(image, walls, layout)
        is_plain = not is_large and BREAKABLE in walls.kind
        kinds.add((BREAKABLE, BREAKABLE) if is_plain else walls.kind)
    return [
        (_sprite(kind, (0, 1), KEY_CELL) if is_large else _hairline(kind), name)
        for kind, name in NAMES.items()
        if kind in kinds
    ]


def _sprite(kind: tuple[int, int], move: Position, cell: float) -> Image.Image:
    (bar, arrow), side = LOOKS[kind], 2 * (int(cell) // 2 + 1) * FINE
    image = Image.new("RGBA", (side, side))
    pen, forward = ImageDraw.Draw(image), complex(move[1], move[0])

    def corners(*points: complex) -> list[tuple[float, float]]:
        """Convert points to pixels. Real parts count cells along the move, and imaginary across."""
        turned = (point * forward / abs(forward) * cell * FINE for point in points)
        return [((side - 1) / 2 + point.real, (side - 1) / 2 + point.imag) for point in turned]

    across = 0.55j if abs(forward) == 1 else 0.2j  # only neighbours share a side
    half = max(1 / cell, 0.055)
    pen.polygon(corners(-half - across, half - across, half + across, -half + across), bar)
    if arrow:
        size = 1 if abs(forward) == 1 else 0.7
        head = corners(*(size * point for point in (-0.14 - 0.24j, 0.28, -0.14 + 0.24j)))
        pen.polygon(head, arrow, colours.INK, FINE)
    return image.reduce(FINE)


def _hairline(kind: tuple[int, int]) -> Image.Image:
    return Image.new("RGB", (KEY_CELL, 2), LOOKS[kind][0])


def _add_hairlines(image: Image.Image, walls: ThinWalls, layout: Layout) -> None:
    pixels = np.zeros((image.height, image.width), bool)
    down, right = walls.move
    # A wall between neighbours is as long as their side. Any other is a dot.
    spread = {(0, 1): (0, layout.cell_height), (1, 0): (layout.cell_width, 0)}
    length = np.array(spread.get((abs(down), abs(right)), (0, 0)))
    count = int(length.max()) + 1
    band = max(1, CELLS_AT_ONCE // walls.origins.shape[1])
    for top in range(0, len(walls.origins), band):
        cells = np.argwhere(walls.origins[top : top + band]) + np.array([top + down / 2, right / 2])
        middles = layout.centres(cells)
        for part in (np.arange(count) + 0.5) / count - 0.5:
            x, y = (middles + part * length).astype(np.int64).T
            pixels[y, x] = True
    image.paste(LOOKS[walls.kind][0], mask=Image.fromarray(pixels))
