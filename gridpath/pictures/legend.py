"""The key under a picture. It names only what the picture has."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont, features

from gridpath.pictures import colours, marks, terrain
from gridpath.pictures.colours import Colour
from gridpath.pictures.scene import Scene

LINE_HEIGHT = 24
SWATCH = 14
GAP = 6
SPACE = 18  # between entries

Entry = tuple[Image.Image | str, ...]


def under(picture: Image.Image, scene: Scene, margin: int) -> Image.Image:
    """Return the picture with its legend below, in as many lines as its width needs."""
    entries = [_render(entry) for entry in _entries(scene)]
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


def _entries(scene: Scene) -> Iterator[Entry]:
    grid, lengths = scene.grid, scene.lengths
    if len(scene.starts):
        yield marks.symbol("start", SWATCH // 2), "start"
    if len(scene.goals):
        yield marks.symbol(marks.goal_symbol(scene), SWATCH // 2 - 1), "goal"
    if len(scene.path):
        yield Image.new("RGB", (22, 4), colours.PATH), "path"
    if len(scene.broken):
        yield marks.symbol("broken", SWATCH // 2 + 1), "broken wall"
    if scene.reached is not None:
        yield _swatch(colours.tinted(colours.OPEN)), "reached; no path"
    if lengths is not None:
        if (lengths >= 0).any():
            noun = "length" if lengths.dtype.kind == "i" else "cost"
            yield _scale(noun, colours.HEAT, *terrain.span(lengths, lengths >= 0))
        yield _swatch(colours.UNREACHABLE), "no path"
        yield _swatch(colours.HEAT_WALL), "wall"
    else:
        yield from _ground(scene)
    if grid.solid is not None and grid.solid.any():
        stripes = Image.fromarray(terrain.hatching(SWATCH, SWATCH))
        hatch = Image.new("RGB", stripes.size, colours.HATCH)
        yield Image.composite(hatch, _swatch(colours.SOLID), stripes), "solid"


def _ground(scene: Scene) -> Iterator[Entry]:
    grid = scene.grid
    if grid.hardness is not None and (hardest := int(grid.hardness.max())) > 1:
        yield _scale("hardness", (colours.WALL, colours.HARDEST), 1, hardest)
    elif grid.walls.any():
        yield _swatch(colours.WALL), "wall"
    if grid.costs is not None:
        low, high = terrain.span(grid.costs, np.isfinite(grid.costs) & ~grid.walls)
        if high > low:
            yield _scale("cost", (colours.OPEN, colours.DEAREST), low, high)


def _swatch(*stops: Colour, width: int = SWATCH) -> Image.Image:
    image = Image.fromarray(np.tile(colours.ramp(stops, width), (SWATCH, 1, 1)))
    ImageDraw.Draw(image).rectangle((0, 0, width - 1, SWATCH - 1), outline=colours.FRAME)
    return image


def _scale(noun: str, stops: tuple[Colour, ...], low: float, high: float) -> Entry:
    least, most = (f"{end:.0f}" if 1e4 <= end < 1e10 else f"{end:.4g}" for end in (low, high))
    return f"{noun}  {least}", _swatch(*stops, width=120 if len(stops) > 2 else 48), most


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
