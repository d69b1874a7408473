"""Spread a picture's colours over its values, so that a few huge ones do not hide the rest."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.pictures.masks import Mask

# Values at equal distances along a ramp of colours, from the least to the greatest.
Ticks = tuple[float, ...]

SAMPLE = 1 << 16
UNEVEN_PARTS = 6
CROWDED = 0.5  # The scale is uneven if all parts but the last lie in this fraction of the range.
CELLS_AT_ONCE = 1 << 20


def ticks_of(values: NDArray[Any], counted: Mask) -> Ticks:
    """Return the ends of the counted values, and quantiles between them if most are small."""
    values = values[counted]
    if not values.size:
        return ()
    low, high = float(values.min()), float(values.max())
    # Each distinct value counts once, so that a rare class of ground gets a shade of its own.
    distinct = np.unique(np.append(values[:: 1 + values.size // SAMPLE], (low, high)))
    quantiles = np.quantile(distinct, np.arange(1, UNEVEN_PARTS) / UNEVEN_PARTS, method="lower")
    if quantiles[-1] - low >= (high - low) * CROWDED:
        return tuple(sorted({low, high}))
    rounded = {float(f"{quantile:.2g}") for quantile in quantiles}
    return low, *sorted(tick for tick in rounded if low < tick < high), high


def levels(values: NDArray[Any], ticks: Ticks, count: int) -> NDArray[np.uint8]:
    """Return which of `count` shades each value takes."""
    shades = np.zeros(values.shape, np.uint8)
    if len(ticks) < 2:
        return shades
    # Between the ticks of an uneven scale, equal ratios get equal steps of colour.
    parts = [
        (np.geomspace if low > 0 and len(ticks) > 2 else np.linspace)(low, high, count, False)
        for low, high in itertools.pairwise(ticks)
    ]
    fine = np.append(parts, ticks[-1])
    places = (np.arange(count - 1) + 0.5) / (count - 1) * (len(fine) - 1)
    borders = np.interp(places, np.arange(len(fine)), fine)
    band = max(1, CELLS_AT_ONCE // values.shape[1])
    for top in range(0, len(values), band):
        shades[top : top + band] = borders.searchsorted(values[top : top + band])
    return shades
