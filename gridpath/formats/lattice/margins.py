"""Find a drawing on its page, without its margin or caption. "Ink" is the mask of wall pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.formats.legend import Mask

Box = tuple[slice, ...]

_STROKE = 8  # On average, a letter's outline runs straight for fewer pixels than this.


def trimmed(ink: Mask, box: Box, captions: bool, alone: bool = False) -> Box:
    """Shrink `box` to its ink, leaving out any caption if `captions` is true.

    With `alone`, a thin band of ink beside the drawing is left out even if it is unlike letters.
    """
    spans = list(box)
    for axis in (0, 1, 0):
        part = ink[tuple(spans)].swapaxes(0, axis)
        bands = np.flatnonzero(np.diff(part.any(1), prepend=False, append=False)).reshape(-1, 2)
        if not len(bands):
            break
        if captions and len(bands) > 1:
            bands = _without_captions([part[start:stop] for start, stop in bands], bands, alone)
        offset = spans[axis].start
        spans[axis] = slice(offset + int(bands[0, 0]), offset + int(bands[-1, 1]))
    return tuple(spans)


def _without_captions(parts: list[Mask], bands: NDArray[Any], alone: bool) -> NDArray[Any]:
    """Of the bands of ink between blank lines, drop outer ones that are crooked like letters."""
    largest = sorted(parts, key=np.count_nonzero)[-3:]
    main = max(largest, key=lambda part: np.count_nonzero(part) * _straightness(part))
    least = _straightness(main) / 1.2 if alone else min(_STROKE, _straightness(main) / 1.4)

    def is_caption(part: Mask) -> bool:
        if abs(_extent(part) - _extent(main)).max() <= 2:  # It lines up, so it is part of the maze.
            return False
        return (alone and 2 * len(part) < len(main)) or _straightness(part) < least

    first = next(n for n in range(len(parts)) if not is_caption(parts[n]))
    last = next(n for n in reversed(range(len(parts))) if not is_caption(parts[n]))
    return bands[first : last + 1]


def _extent(ink: Mask) -> NDArray[Any]:
    return np.flatnonzero(ink.any(0))[[0, -1]]


def _straightness(ink: Mask) -> float:
    """Return the mean length of the ink's outline between two corners."""
    ink = np.pad(ink, 1)
    down, across = ink[1:] != ink[:-1], ink[:, 1:] != ink[:, :-1]
    corners = np.count_nonzero(down[:, 1:] != down[:, :-1])
    return float(np.count_nonzero(down) + np.count_nonzero(across)) / max(int(corners), 1)
