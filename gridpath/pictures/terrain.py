"""Paint the cells of a map, at any scale."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gridpath.pictures import colours
from gridpath.pictures.scene import Scene

SHADES = 32  # of cost, and of hardness
HEAT_SHADES = 253
CELLS_AT_ONCE = 1 << 20
SMALLEST_HATCHED = 6  # pixels a cell
SMALLEST_RULED = 12
LEAST_HEAT_ALPHA = 64  # a pixel shows heat if a quarter of its cells have some

Shading = tuple[
    NDArray[np.uint8], NDArray[np.uint8]
]  # a code for each cell; a colour for each code


def paint(scene: Scene, size: tuple[int, int]) -> Image.Image:
    codes, palette = _plain(scene) if scene.heat is None else _heat(scene, scene.heat)
    image = _scaled(codes, palette, size)
    rows, columns = codes.shape
    if scene.heat is not None and (columns > size[0] or rows > size[1]):
        # Mixed with the walls among them, the colours would no longer match the legend's.
        alpha = (np.arange(len(palette)) < HEAT_SHADES) * np.uint8(255)
        heat = _scaled(codes, np.column_stack([palette, alpha]), size)
        mask = heat.getchannel("A").point(lambda share: 255 * (share >= LEAST_HEAT_ALPHA))
        image.paste(heat.convert("RGB"), mask=mask)
    cell = min(size[0] // columns, size[1] // rows)
    return image if cell < SMALLEST_HATCHED else _textured(image, scene.grid.solid, cell)


def span(values: NDArray[Any], counted: NDArray[np.bool_]) -> tuple[float, float]:
    """Return the least and the greatest of the counted values, or zeros if there are none."""
    most = values.max(where=counted, initial=0)
    return float(values.min(where=counted, initial=most)), float(most)


def _levels(values: NDArray[Any], low: float, high: float, count: int) -> NDArray[np.uint8]:
    levels = np.zeros(values.shape, np.uint8)
    band = max(1, CELLS_AT_ONCE // values.shape[1])
    for top in range(0, len(values) if high > low else 0, band):
        part = values[top : top + band].astype(float).clip(low, high)
        levels[top : top + band] = ((part - low) / (high - low) * (count - 1)).round()
    return levels


def _plain(scene: Scene) -> Shading:
    grid = scene.grid
    palette = np.vstack(
        [
            colours.ramp((colours.OPEN, colours.DEAREST), SHADES),
            colours.ramp((colours.WALL, colours.HARDEST), SHADES),
            np.array([colours.SOLID], np.uint8),
        ]
    )
    codes = grid.walls * np.uint8(SHADES)
    if grid.costs is not None:
        low, high = span(
            grid.costs, ~(grid.walls if grid.solid is None else grid.walls | grid.solid)
        )
        np.copyto(codes, _levels(grid.costs, low, high, SHADES), where=~grid.walls)
    if grid.hardness is not None:
        codes += _levels(grid.hardness, 1, float(grid.hardness.max()), SHADES) * grid.walls
    if grid.solid is not None:
        codes[grid.solid] = 2 * SHADES
    if (tinted := scene.swept if scene.reached is None else scene.reached) is not None:
        codes += tinted * np.uint8(len(palette))
        tints = [colours.tinted(colour) for colour in palette.tolist()]
        palette = np.vstack([palette, np.array(tints, np.uint8)])
    return codes, palette


def _heat(scene: Scene, lengths: NDArray[Any]) -> Shading:
    others = np.array([colours.UNREACHABLE, colours.HEAT_WALL, colours.SOLID], np.uint8)
    codes = _levels(lengths, *span(lengths, lengths >= 0), HEAT_SHADES)
    for code, cells in enumerate((lengths < 0, scene.grid.walls, scene.grid.solid), HEAT_SHADES):
        if cells is not None:
            np.putmask(codes, cells, code)
    return codes, np.vstack([colours.ramp(colours.HEAT, HEAT_SHADES), others])


def _scaled(
    codes: NDArray[np.uint8], palette: NDArray[np.uint8], size: tuple[int, int]
) -> Image.Image:
    """Average the cells of each pixel, a band at a time, since colours take four bytes a cell."""
    rows, columns = codes.shape
    across, down = max(1, columns // size[0]), max(1, rows // size[1])
    mode = "RGBA"[: palette.shape[1]]
    reduced = Image.new(mode, (-(-columns // across), -(-rows // down)))
    band = down * max(1, CELLS_AT_ONCE // (columns * down))
    for top in range(0, rows, band):
        part = Image.fromarray(codes[top : top + band])
        part.putpalette(palette.tobytes(), mode)
        reduced.paste(part.convert(mode).reduce((across, down)), (0, top // down))
    # Resize one axis at a time, since a thin map shrinks along one and grows along the other.
    for axis in (0, 1):
        wanted = (size[0], reduced.height) if axis == 0 else size
        is_shrinking = wanted[axis] < reduced.size[axis]
        method = Image.Resampling.BILINEAR if is_shrinking else Image.Resampling.NEAREST
        reduced = reduced.resize(wanted, method)
    return reduced


def _textured(image: Image.Image, solid: NDArray[np.bool_] | None, cell: int) -> Image.Image:
    """Hatch the solid cells, and rule lines between cells that are large enough to count."""
    pixels = np.array(image)
    if cell >= SMALLEST_RULED:
        for lines in (pixels[cell::cell], pixels[:, cell::cell]):
            lines -= lines // 12
    if solid is not None:
        under = np.array(Image.fromarray(solid).resize(image.size, Image.Resampling.NEAREST))
        pixels[under & hatching(image.height, image.width)] = colours.HATCH
    return Image.fromarray(pixels)


def hatching(height: int, width: int) -> NDArray[np.bool_]:
    stripes: NDArray[np.bool_] = np.equal.outer(np.arange(height) % 6, -np.arange(width) % 6)
    return stripes
