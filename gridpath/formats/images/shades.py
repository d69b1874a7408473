"""Make a sheet of an image, in which options can name pixels by grey level or by colour."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from gridpath.errors import GridError, quote
from gridpath.formats.images.pixels import Pixels
from gridpath.formats.legend import Mask, number_of
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet

# For each common name: its first and last hue in degrees, and its least brightness out of 255.
_HUES = {
    "red": (340, 16, 130),
    "orange": (18, 45, 190),
    "yellow": (46, 70, 190),
    "green": (80, 160, 80),
    "cyan": (165, 194, 160),
    "blue": (195, 260, 150),
    "purple": (265, 310, 90),
    "magenta": (285, 330, 180),
}
_NEAR = 40  # A pixel matches any other name if no channel is further from it than this.
_RIM = 2  # A JPEG blurs a colour over this many pixels.


def sheet_of(
    pixels: Pixels, grey: NDArray[Any], darkness: Callable[[], NDArray[Any]], options: Options
) -> Sheet:
    """Make a sheet of grey levels or, for `--threshold`, of darkness from 0 to 1."""
    colours = [symbol for symbol in dict.fromkeys(options.symbols) if _is_colour(symbol)]
    if options.threshold is not None:
        if not 0 <= options.threshold <= 1:
            raise GridError(f"--threshold is {quote(options.threshold)}; an image takes 0 to 1")
        if options.values or not all(map(_is_colour, options.symbols)):
            raise GridError(
                "--threshold is a darkness, so it cannot go with --values or with grey levels; "
                "name pixels by colour, such as '#808080'"
            )
    numbers = grey if options.threshold is None else darkness()
    sheet = _with_colours(numbers, pixels, colours, options) if colours else Sheet(numbers)
    sheet.choice = pixels.choice
    if options.values:
        white = f"{pixels.white:g}"
        sheet.notes.append(f"took grey levels as {options.values}: black is 0, white {white}")
    return sheet


def per_symbol(sheet: Sheet, mask: Mask) -> Mask:
    """Turn a mask of cells into a mask of symbols if the sheet has any, as `Sheet.walls` needs."""
    if not sheet.symbols:
        return mask
    found = np.zeros(len(sheet.symbols), bool)
    found[sheet.cells[mask]] = True
    return found


def _is_colour(symbol: str) -> bool:
    return math.isnan(number_of(symbol))


def _with_colours(
    numbers: NDArray[Any], pixels: Pixels, colours: list[str], options: Options
) -> Sheet:
    """Make a sheet with a symbol for each named colour, and for each level of the other pixels."""
    channels = pixels.channels
    if pixels.white != 255:
        channels = np.rint(channels * (255 / pixels.white)).astype(np.uint8)
    rgb = np.broadcast_to(channels, (*numbers.shape, 3))
    # Exact matches come first, so that two similar names each keep their own pixels.
    matches = [(colour, (rgb == _channels_of(colour)).all(axis=2)) for colour in colours]
    ends = options.start.symbols + options.goal.symbols
    matches += [(name, _plainly(rgb, name, name in ends)) for name in colours if name.isalpha()]

    cells, rest = np.empty(numbers.shape, np.int32), np.ones(numbers.shape, bool)
    codes: dict[str, int] = {}
    for colour, found in matches:
        found &= rest if pixels.alpha is None else rest & (pixels.alpha == 255)
        if found.any():
            cells[found] = codes.setdefault(colour, len(codes))
            rest &= ~found
    symbols = list(codes)
    levels = np.unique(others := numbers[rest])
    cells[rest] = len(symbols) + np.searchsorted(levels, others)
    return Sheet(cells, symbols + list(map(str, levels.tolist())))


def _plainly(rgb: NDArray[Any], name: str, is_marker: bool) -> Mask:
    """Return the pixels that a person would call by this colour's name."""
    if name.lower() not in _HUES:
        distances = [
            abs(rgb - np.array(colour, np.int16)).max(axis=2)
            for colour in (_channels_of(name), 0, 255)
        ]
        near: Mask = distances[0] <= np.minimum(_NEAR, np.minimum(*distances[1:]))
        return near  # A pale name such as ivory thus leaves out white paper.
    first, last, least = _HUES[name.lower()]
    image = Image.fromarray(np.ascontiguousarray(rgb))
    hue, saturation, brightness = np.asarray(image.convert("HSV")).transpose(2, 0, 1)
    has_hue = ((np.arange(256) * 360 / 255 - first) % 360 <= (last - first) % 360)[hue]
    found: Mask = has_hue & (saturation >= 110) & (brightness >= least)
    if is_marker and found.any():
        # A JPEG keeps each pixel's lightness and smears its colour. So a wall beside the marker is
        # tinted but stays darker, and the marker's own rim is dull but must not wall it in.
        grey = np.asarray(image.convert("L"))
        is_light = grey >= 0.6 * np.median(grey[found])
        is_rim = has_hue & (saturation >= 50) & is_light & (grey < 128)
        found &= is_light
        for _ in range(_RIM):
            around = np.pad(found, 1)
            beside = around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
            found |= is_rim & beside
    return found


def _channels_of(colour: str) -> tuple[int, ...]:
    try:
        return ImageColor.getrgb(colour)[:3]
    except ValueError:
        raise GridError(
            f"{quote(colour)} names no pixel; give a grey level, or a colour such as '#ff0000'"
        ) from None
