"""The key under a picture. It names only what the picture has."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, features

from gridpath.pictures import colours, terrain
from gridpath.pictures.colours import Colour
from gridpath.pictures.masks import Mask
from gridpath.pictures.scene import Scene

LINE_HEIGHT = 24
SWATCH = 14
GAP = 6
SPACE = 18  # between entries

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
    grid = scene.grid
    ground = np.ones(grid.shape, bool) if grid.solid is None else ~grid.solid
    walls = ground & grid.walls
    ground &= ~walls
    if scene.heat is not None:
        yield from _heat(scene, scene.heat, ground, walls)
    else:
        if scene.reached is not None:
            yield from _reached(scene.reached, ground, walls)
        yield from _plain(scene, ground, walls)
    if grid.solid is not None and grid.solid.any():
        stripes = Image.fromarray(terrain.hatching(SWATCH, SWATCH))
        hatch = Image.new("RGB", stripes.size, colours.HATCH)
        yield Image.composite(hatch, swatch(colours.SOLID), stripes), "solid"


def _heat(scene: Scene, heat: NDArray[Any], ground: Mask, walls: Mask) -> Iterator[Entry]:
    if (has_path := heat >= 0).any():
        noun = scene.measure + (", at the body's top left" if scene.middle else "")
        yield _scale(noun, colours.HEAT, *terrain.span(heat, has_path))
    if (ground & ~has_path).any():
        yield swatch(colours.UNREACHABLE), no_path(scene)
    if walls.any():
        yield swatch(colours.HEAT_WALL), "wall"


def _reached(reached: Mask, ground: Mask, walls: Mask) -> Iterator[Entry]:
    if (reached & ground).any():
        yield swatch(colours.tinted(colours.OPEN)), "reached"
    if (reached & walls).any():
        yield swatch(colours.tinted(colours.WALL)), "reached wall"


def no_path(scene: Scene) -> str:
    return (
        "no path"
        if not scene.query or scene.query.options.limit is None
        else "no path within the limit"
    )


def _plain(scene: Scene, ground: Mask, walls: Mask) -> Iterator[Entry]:
    grid = scene.grid
    if scene.reached is not None and grid.hardness is None:
        walls = walls & ~scene.reached
    if walls.any():
        if grid.hardness is not None and (hardest := int(grid.hardness.max())) > 1:
            yield _scale("hardness", (colours.WALL, colours.HARDEST), 1, hardest)
        else:
            yield swatch(colours.WALL), "wall"
    if grid.costs is not None:
        low, high = terrain.span(grid.costs, ground)
        if high > low:
            yield _scale("cost", (colours.OPEN, colours.DEAREST), low, high)


def swatch(*stops: Colour, width: int = SWATCH, outline: Colour = colours.FRAME) -> Image.Image:
    image = Image.fromarray(np.tile(colours.ramp(stops, width), (SWATCH, 1, 1)))
    ImageDraw.Draw(image).rectangle((0, 0, width - 1, SWATCH - 1), outline=outline)
    return image


def _scale(noun: str, stops: tuple[Colour, ...], low: float, high: float) -> Entry:
    least, most = (f"{end:.0f}" if 1e4 <= end < 1e10 else f"{end:.4g}" for end in (low, high))
    return f"{noun}  {least}", swatch(*stops, width=120 if len(stops) > 2 else 48), most


def _render(entry: Entry) -> Image.Image:
    font = ImageFont.load_default(14 if features.check("freetype2") else None)
    image, x = Image.new("RGBA", (600, LINE_HEIGHT), colours.PAPER), 0
    for part in entry:
        if isinstance(part, str):
            ImageDraw.Draw(image).text((x, 3), part, colours.INK, font)
            x += round(font.getlength(part)) + GAP
        else:
            image.alpha_composite(part.convert("RGBA"), (x, (LINE_HEIGHT - part.height) // 2))
            x += part.width + GAP
    return image.crop((0, 0, x - GAP + 1, LINE_HEIGHT))
