"""The key under a picture. It names only what the picture has."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, features

from gridpath.model.world import Placement
from gridpath.pictures import colours, terrain
from gridpath.pictures.colours import Colour
from gridpath.pictures.masks import Mask
from gridpath.pictures.scales import Ticks
from gridpath.pictures.scene import Scene
from gridpath.pictures.shapes import Layout

LINE_HEIGHT = 24
SWATCH = 14
GAP = 6
SPACE = 18  # between entries
LONGEST_BAR = 200

Entry = tuple[Image.Image | str, ...]


def under(picture: Image.Image, key: list[Entry], margin: int) -> Image.Image:
    """Return the picture with its legend below, in as many lines as its width needs."""
    entries = [_render(entry) for entry in key]
    if not entries:
        return picture
    width = max(picture.width, max(entry.width for entry in entries) + 2 * margin)
    places, x, y = [], margin, picture.height
    for entry in entries:
        if x + entry.width > width - margin:
            x, y = margin, y + LINE_HEIGHT
        places.append((x, y))
        x += entry.width + SPACE
    page = Image.new("RGB", (width, y + LINE_HEIGHT + GAP), colours.PAPER)
    page.paste(picture)
    for entry, place in zip(entries, places, strict=True):
        page.paste(entry, place, entry)
    return page


def of_terrain(scene: Scene) -> Iterator[Entry]:
    if scene.heat is not None:
        yield from _heat(scene, scene.heat)
    else:
        if scene.reached is not None:
            yield from _reached(scene, scene.reached)
        yield from _plain(scene)
    if scene.solid[scene.box].any():
        stripes = Image.fromarray(terrain.hatching(SWATCH, SWATCH))
        hatch = Image.new("RGB", stripes.size, colours.HATCH)
        yield Image.composite(hatch, swatch(colours.SOLID), stripes), "solid"
    if scene.unknown[scene.box].any():
        yield swatch(colours.UNKNOWN), "unknown" if scene.grid.info.format == "ros" else "no data"
    if scene.ground[scene.box].shape != scene.grid.shape:
        rows, columns = (f"{part.start} to {part.stop - 1}" for part in scene.box)
        yield (f"cropped to rows {rows}, columns {columns}",)


def scale_bar(placement: Placement, layout: Layout) -> Entry:
    """Return a bar as long as a round distance is across the map."""
    per_pixel, columns = placement.resolution / layout.cell_width, layout.box[1]
    most = min(LONGEST_BAR * per_pixel, (columns.stop - columns.start) * placement.resolution)
    power = 10.0 ** math.floor(math.log10(most))
    length = power * next((digit for digit in (5, 2) if digit * power <= most), 1)
    bar = Image.new("RGB", (max(1, round(length / per_pixel)), 9), colours.INK)
    bar.paste(colours.PAPER, (1, 0, max(1, bar.width - 1), 6))
    is_far = placement.unit == "m" and length >= 1000
    return bar, f"{length / 1000:g} km" if is_far else f"{length:g} {placement.unit}".rstrip()


def _heat(scene: Scene, heat: NDArray[Any]) -> Iterator[Entry]:
    if (has_path := heat >= 0).any():
        noun = scene.measure + (", at the body's top left" if scene.middle else "")
        yield _scale(noun, colours.HEAT, scene.ticks)
    if (scene.ground & ~has_path).any():
        yield swatch(colours.UNREACHABLE), no_path(scene)
    if scene.walls.any():
        yield swatch(colours.HEAT_WALL), "wall"


def _reached(scene: Scene, reached: Mask) -> Iterator[Entry]:
    if (reached & scene.ground).any():
        yield swatch(colours.tinted(colours.OPEN)), "reached"
    if (reached & scene.walls).any():
        yield swatch(colours.tinted(terrain.wall_colour(scene))), "reached wall"


def no_path(scene: Scene) -> str:
    return (
        "no path"
        if not scene.query or scene.query.options.limit is None
        else "no path within the limit"
    )


def _plain(scene: Scene) -> Iterator[Entry]:
    grid, walls = scene.grid, scene.walls
    if scene.reached is not None and grid.hardness is None:
        walls = walls & ~scene.reached
    if walls.any():
        if grid.hardness is not None and (hardest := int(grid.hardness.max())) > 1:
            yield _scale("hardness", (colours.WALL, colours.HARDEST), (1, hardest))
        else:
            yield swatch(terrain.wall_colour(scene)), "wall"
    if len(scene.ticks) > 1:
        yield _scale("cost", colours.COSTS, scene.ticks)


def swatch(*stops: Colour, width: int = SWATCH, outline: Colour = colours.FRAME) -> Image.Image:
    image = Image.fromarray(np.tile(colours.ramp(stops, width), (SWATCH, 1, 1)))
    ImageDraw.Draw(image).rectangle((0, 0, width - 1, SWATCH - 1), outline=outline)
    return image


def _scale(noun: str, stops: tuple[Colour, ...], ticks: Ticks) -> Entry:
    """Return a ramp of colours, cut where each tick's number stands."""
    least, *others = (f"{tick:.0f}" if 1e4 <= tick < 1e10 else f"{tick:.4g}" for tick in ticks)
    others = others or [least]
    width = (120 if len(stops) > 2 else 48) // min(4, len(others))
    pieces = np.split(colours.ramp(stops, width * len(others)), len(others))
    parts: list[Image.Image | str] = [f"{noun}  {least}"]
    for piece, number in zip(pieces, others, strict=True):
        parts += swatch(*map(tuple, piece.tolist()), width=width), number
    return tuple(parts)


def _render(entry: Entry) -> Image.Image:
    font = ImageFont.load_default(14 if features.check("freetype2") else None)
    image, x = Image.new("RGBA", (1000, LINE_HEIGHT), colours.PAPER), 0
    for part in entry:
        if isinstance(part, str):
            ImageDraw.Draw(image).text((x, 3), part, colours.INK, font)
            x += round(font.getlength(part)) + GAP
        else:
            image.alpha_composite(part.convert("RGBA"), (x, (LINE_HEIGHT - part.height) // 2))
            x += part.width + GAP
    return image.crop((0, 0, x - GAP + 1, LINE_HEIGHT))
