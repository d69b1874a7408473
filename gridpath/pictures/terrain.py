"""Paint the cells of a map, at any scale."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gridpath.model.world import Hexagons
from gridpath.pictures import colours, scales
from gridpath.pictures.scene import Scene

SHADES = 60  # of cost, and of hardness
HEAT_SHADES = 252
CELLS_AT_ONCE = 1 << 20
SMALLEST_HATCHED = 6  # pixels a cell
SMALLEST_RULED = 12
SMALLEST_HEXAGON = 3  # Below this many pixels, a cell's shape cannot be seen.
DARK = 110  # A hexagon with no channel this bright gets an outline lighter than itself.
LEAST_HEAT_ALPHA = 64  # a pixel shows heat if a quarter of its cells have some

Shading = tuple[
    NDArray[np.uint8], NDArray[np.uint8]
]  # a code for each cell; a colour for each code


def paint(scene: Scene, size: tuple[int, int]) -> Image.Image:
    codes, palette = _plain(scene) if scene.heat is None else _heat(scene, scene.heat)
    if (hexagons := scene.hexagons) and size[0] >= SMALLEST_HEXAGON * codes.shape[1]:
        return _honeycomb(hexagons, palette[codes], scene.solid, size)
    image = _scaled(codes, palette, size)
    rows, columns = codes.shape
    if scene.heat is not None and (columns > size[0] or rows > size[1]):
        # Mixed with the walls among them, the colours would no longer match the legend's.
        alpha = (np.arange(len(palette)) < HEAT_SHADES) * np.uint8(255)
        heat = _scaled(codes, np.column_stack([palette, alpha]), size)
        mask = heat.getchannel("A").point(lambda share: 255 * (share >= LEAST_HEAT_ALPHA))
        image.paste(heat.convert("RGB"), mask=mask)
    cell = min(size[0] // columns, size[1] // rows)
    return image if cell < SMALLEST_HATCHED else _textured(image, scene.solid[scene.box], cell)


def wall_colour(scene: Scene) -> colours.Colour:
    """Among shaded costs a pale wall is hard to see, unless it must be pale to show hardness."""
    is_dark = len(scene.ticks) > 1 and scene.grid.hardness is None
    return colours.HARDEST if is_dark else colours.WALL


def _plain(scene: Scene) -> Shading:
    grid, box = scene.grid, scene.box
    palette = np.vstack(
        [
            colours.ramp(colours.COSTS, SHADES),
            colours.ramp((wall_colour(scene), colours.HARDEST), SHADES),
            np.array([colours.SOLID, colours.UNKNOWN], np.uint8),
        ]
    )
    walls = scene.walls[box]
    codes = walls * np.uint8(SHADES)
    if grid.costs is not None:
        np.copyto(codes, scales.levels(grid.costs[box], scene.ticks, SHADES), where=~walls)
    if grid.hardness is not None and (hardest := int(grid.hardness.max())) > 1:
        codes += scales.levels(grid.hardness[box], (1, hardest), SHADES) * walls
    for code, cells in enumerate((scene.solid, scene.unknown), 2 * SHADES):
        np.putmask(codes, cells[box], code)
    if (tinted := scene.swept if scene.reached is None else scene.reached) is not None:
        codes += tinted[box] * np.uint8(len(palette))
        tints = [colours.tinted(colour) for colour in palette.tolist()]
        palette = np.vstack([palette, np.array(tints, np.uint8)])
    return codes, palette


def _heat(scene: Scene, heat: NDArray[Any]) -> Shading:
    others = colours.UNREACHABLE, colours.HEAT_WALL, colours.SOLID, colours.UNKNOWN
    codes = scales.levels(heat[scene.box], scene.ticks, HEAT_SHADES)
    for code, cells in enumerate((heat < 0, scene.walls, scene.solid, scene.unknown), HEAT_SHADES):
        np.putmask(codes, cells[scene.box], code)
    return codes, np.vstack([colours.ramp(colours.HEAT, HEAT_SHADES), np.array(others, np.uint8)])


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


def _honeycomb(
    hexagons: Hexagons, fills: NDArray[np.uint8], solid: NDArray[np.bool_], size: tuple[int, int]
) -> Image.Image:
    """Give each pixel its hexagon's colour. Four samples a pixel make the slanted sides smooth."""
    (width, height), image = size, Image.new("RGB", size)
    down, across = hexagons.extent(solid.shape) / (height, width)
    # A border of paper takes every sample that falls outside the map.
    numbers = np.pad(np.arange(1, solid.size + 1).reshape(solid.shape), 1)
    palette, is_solid = np.vstack([colours.PAPER, fills.reshape(-1, 3)]), np.append(False, solid)
    palette, stripes = palette.astype(np.uint8), hatching(height, width)
    is_dark = palette.max(1, keepdims=True) < DARK
    outlines = np.where(is_dark, palette + 28, palette - palette // 6)
    band = max(1, CELLS_AT_ONCE // (16 * width))
    for top in range(0, height, band):
        hatch = stripes[top : top + band].repeat(2, 0).repeat(2, 1)
        # One more sample on every side shows where the outlines are.
        ys = (top + np.arange(-0.25, len(hatch) / 2 + 0.5, 0.5)) * down
        xs = np.arange(-0.25, width + 0.5, 0.5) * across
        places = np.stack(np.meshgrid(ys, xs, indexing="ij"), -1, dtype=np.float32)
        cells = hexagons.cells(places).astype(np.int32) + 1
        wide = numbers[
            cells[..., 0].clip(0, len(numbers) - 1), cells[..., 1].clip(0, solid.shape[1] + 1)
        ]
        inner = wide[1:-1, 1:-1]
        pixels = palette.take(inner, 0)
        if SMALLEST_HATCHED * across <= 1:
            pixels[is_solid[inner] & hatch] = colours.HATCH
        if SMALLEST_RULED * across <= 1:
            is_outline = (wide[2:, 1:-1] != wide[:-2, 1:-1]) | (wide[1:-1, 2:] != wide[1:-1, :-2])
            pixels[is_outline] = outlines[inner[is_outline]]
        image.paste(Image.fromarray(pixels).reduce(2), (0, top))
    return image


def _textured(image: Image.Image, solid: NDArray[np.bool_], cell: int) -> Image.Image:
    """Hatch the solid cells, and rule lines between cells that are large enough to count."""
    pixels = np.array(image)
    if cell >= SMALLEST_RULED:
        for lines in (pixels[cell::cell], pixels[:, cell::cell]):
            lines -= lines // 12
    if solid.any():
        under = np.array(Image.fromarray(solid).resize(image.size, Image.Resampling.NEAREST))
        pixels[under & hatching(image.height, image.width)] = colours.HATCH
    return Image.fromarray(pixels)


def hatching(height: int, width: int) -> NDArray[np.bool_]:
    stripes: NDArray[np.bool_] = np.equal.outer(np.arange(height) % 6, -np.arange(width) % 6)
    return stripes
