"""A map and an answer as a Pillow image."""

from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from gridpath.errors import GridError, quote
from gridpath.grid import Map
from gridpath.model.body import POINT
from gridpath.model.result import Result
from gridpath.model.values import flag, whole_number
from gridpath.pictures import colours, legend, marks, terrain
from gridpath.pictures.scene import scene_of
from gridpath.pictures.shapes import Layout
from gridpath.queries.field import Field

USUAL_SIZE = 1200
USUAL_LARGEST_CELL = 64
SMALLEST_SIZE, LARGEST_SIZE = 32, 8192
THINNEST = 24  # a map of one row is stretched to this
MARGIN = 12  # room for a mark on a cell at the edge


def draw(
    grid: Map,
    result: Result | Field | None = None,
    waypoints: ArrayLike | None = None,
    *,
    size: int | None = None,
    world: bool = False,
) -> Image.Image:
    """Draw a 2-D map with a Result's path, or a Field as a heat map. A notebook shows the image.

    If the Result has no path, the region that its start reaches is drawn instead. `waypoints` are
    positions to join with straight legs. `size` is the most pixels for the map's longer side; a
    margin and a legend come on top. Without it, that side takes up to 1200 and a cell up to 64.
    `world` adds a scale bar, and gives a heat map's scale in the units of the map's file.

    >>> from gridpath import solve
    >>> draw([[0, 1, 0]], solve([[0, 1, 0]], k=1), size=600).width
    624
    """
    if size is not None:
        size = whole_number(size, "size")
        if not SMALLEST_SIZE <= size <= LARGEST_SIZE:
            limits = f"{SMALLEST_SIZE} to {LARGEST_SIZE}"
            raise GridError(f"size is {quote(size)}; it must be from {limits} pixels")
    scene = scene_of(grid, result, waypoints, flag(world, "world"))
    shape, hexagons = scene.ground[scene.box].shape, scene.hexagons
    rows, columns = hexagons.extent(shape) if hexagons else shape
    is_detailed = scene.body != POINT or scene.grid.resolution is not None
    width, height = _pixels(rows, columns, size, is_detailed)
    image = Image.new("RGB", (width + 2 * MARGIN, height + 2 * MARGIN), colours.PAPER)
    image.paste(terrain.paint(scene, (width, height)), (MARGIN, MARGIN))
    frame = MARGIN - 1, MARGIN - 1, MARGIN + width, MARGIN + height
    if not hexagons:
        ImageDraw.Draw(image).rectangle(frame, outline=colours.FRAME)
    layout = Layout(MARGIN, width / columns, height / rows, scene.box, hexagons)
    key = [*marks.add(image, scene, layout), *legend.of_terrain(scene)]
    if world and (placement := scene.grid.info.placement):
        key.append(legend.scale_bar(placement, layout))
    return legend.under(image, key, MARGIN)


def _pixels(rows: float, columns: float, size: int | None, is_detailed: bool) -> tuple[int, int]:
    """Return the map's width and height in pixels. If they fit, cells all have one whole size."""
    longer = max(rows, columns)
    size = size or min(USUAL_SIZE, round(USUAL_LARGEST_CELL * longer))
    # At one pixel a cell, a body or a real place is too small, which is worse than uneven cells.
    cell = size // longer if size >= longer * (1 + is_detailed) else size / longer
    thinnest = THINNEST if cell < terrain.SMALLEST_RULED else 1
    return max(thinnest, round(columns * cell)), max(thinnest, round(rows * cell))
