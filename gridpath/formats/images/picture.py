"""A picture: one pixel is a cell, dark is a wall, and two gaps in the border are the ends."""

import re
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError
from gridpath.formats.gaps import Gap, two_gaps
from gridpath.formats.images import shades
from gridpath.formats.images.pixels import Pixels, decode
from gridpath.formats.legend import Legend, Mask
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source

_LUMA = 299, 587, 114  # ITU-R BT.601 weighs red, green and blue by these thousandths.


def read(source: Source, options: Options) -> Sheet:
    options.refuse("an image", "frame")
    notes: list[str] = []
    pixels = decode(_content(source), options, notes, upright=True)
    grey, white = _grey(pixels), pixels.white
    sheet = shades.sheet_of(pixels, grey, lambda: (np.float64(white) - grey) / white, options)
    sheet.notes += notes
    walls = grey < white / 2
    sheet.walls = shades.per_symbol(sheet, walls)
    if not options.takes_any_number and options.cell != "auto" and walls.all() == walls.any():
        _refuse_faint(sheet, grey, white, options)
    sheet.inks = partial(_inks, pixels, grey, options.invert)
    sheet.find_ends = partial(_ends, doubts=sheet.doubtful_ends, options=options)
    return sheet


def _refuse_faint(sheet: Sheet, grey: NDArray[Any], white: float, options: Options) -> None:
    """Refuse a drawing whose shades are all light or all dark, since its walls would be lost."""
    legend = Legend(sheet)
    levels = grey[~legend.spread(legend.among(options.symbols))]
    # Beside a marker or a solid that an option names, a slight spread is the noise of a JPEG.
    if levels.size and np.ptp(levels) > (white / 4 if sheet.symbols else 0):
        raise GridError(
            f"every pixel is {'dark' if levels.min() < white / 2 else 'light'}, from "
            f"{levels.min():g} to {levels.max():g} of {white:g}; "
            "name the walls with --threshold or --wall"
        )


def _content(source: Source) -> bytes:
    """Return the bytes for Pillow. A text format such as XPM may have a BOM, or be UTF-16."""
    if re.match(rb"P[^\0]|\x89PNG", source.data) or not source.is_text:
        return source.data
    if not (text := source.text.lstrip()).startswith(("P1", "P2", "P3", "/* XPM", "#define")):
        raise GridError("this is text, not an image")
    return text.encode(errors="replace")


def _grey(pixels: Pixels) -> NDArray[Any]:
    """Return each pixel's grey level, with transparent pixels laid over white."""
    channels, grey = pixels.channels, pixels.channels[..., 0]
    if channels.shape[2] == 3:
        total = np.full(grey.shape, 500, np.uint32)
        for index, weight in enumerate(_LUMA):
            total += np.multiply(channels[..., index], weight, dtype=np.uint32)
        total //= 1000
        grey = total.astype(channels.dtype)
    if pixels.alpha is not None:
        ink = np.multiply(int(pixels.white) - grey, pixels.alpha, dtype=np.uint32, casting="unsafe")
        grey = (int(pixels.white) - (ink + 127) // 255).astype(channels.dtype)
    return grey


def _inks(pixels: Pixels, grey: NDArray[Any], invert: bool) -> tuple[Mask, Mask]:
    """Return the dark pixels of the walls' hue, and the pixels that have even a trace of it."""
    white = pixels.white
    dark, faint = (grey < white / 2) ^ invert, grey > white / 4 if invert else grey < white * 0.75
    outline = np.nonzero(dark[:, 1:] & ~dark[:, :-1])  # Most outline pixels belong to walls.
    if pixels.channels.shape[2] == 3 and outline[0].size:
        paper = np.float32(0 if invert else white)
        colour = np.median(pixels.channels[:, 1:][outline], 0) - paper
        colour = (colour / max(np.linalg.norm(colour), 1)).astype(np.float32)
        inks = pixels.channels[faint] - paper
        # Smoothing blends walls with the background, so only another hue shows that it is a mark.
        faint[faint] = np.einsum("ij,ij->i", inks, inks) - (inks @ colour) ** 2 < (white / 5) ** 2
    return dark & faint, faint


def _ends(blocked: Mask, doubts: dict[str, str], options: Options) -> list[Gap]:
    """Return the two gaps in the border. If a margin hides them, rule out the corners as ends."""
    if (gaps := two_gaps(blocked)) or options.cell or not blocked.any():
        return gaps
    rows, columns = (np.flatnonzero(blocked.any(axis)) for axis in (1, 0))
    if two_gaps(blocked[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]):
        doubts["start"] = doubts["goal"] = (
            "the maze has an open margin, by which a path from a corner would go round it; "
            "--cell auto leaves that out, and --cell 1 keeps it"
        )
    return []
