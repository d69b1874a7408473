"""A map's costs as the kernels read them, and a summary that decides how they become integers.

If every cost is a short decimal or a simple fraction, but for the rounding of floats, then some
*denominator* makes them all whole numbers, and searches add them exactly. So 0.1 + 0.2 ties with
0.3.

A *plane* is an array of costs laid out like the flat, padded map. A *band* is a slice of the map
along its first axis. Each band is summarised alone, so that an edit redoes only its own bands.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.engine import memory
from gridpath.engine.padded import PaddedGrid
from gridpath.kernels.protocol import SOLID
from gridpath.model.positions import Index

# These are tried in order, and each divides the next.
# The factor 63 brings in thirds, sevenths and ninths.
DENOMINATORS = (1, 10, 100, 1000, 63 * 10**3, 63 * 10**6, 63 * 10**9)
MOST_WHOLE_COST = 0xFFFF  # the most that a cost times the denominator can be in a uint16 plane
BAND = 1 << 16  # about how many cells a band has
SAMPLE = 1000  # about how many cells the typical cost is estimated from


class CostRange(NamedTuple):
    """A summary of what steps can cost, from which `pricing.py` chooses a scale."""

    denominator: int = 1  # every cost times this is a whole number; 0 if there is no such number
    least: float = 1  # no step of length 1 costs less
    least_positive: float = 1
    typical: float = 1  # a guess at what a step of a cheap path costs
    most: float = 1  # no step of length 1 costs more
    least_link: float = math.inf  # a link with a cost of its own may cost less than `least`

    def plus(self, extra: "CostRange") -> "CostRange":
        """Return the range of steps that may also pay a cost from the range `extra`."""
        denominators = self.denominator, extra.denominator
        return self._replace(
            denominator=math.lcm(*denominators),
            least_positive=min(self.least_positive, extra.least_positive),
            most=self.most + extra.most,
        )


def range_of(costs: NDArray[Any]) -> CostRange:
    """Summarise some finite costs. `typical` is left at 1."""
    least, most = float(costs.min(initial=math.inf)), float(costs.max(initial=0))
    least_positive = least or float(costs.min(where=costs > 0, initial=math.inf))
    return CostRange(_denominator(costs.ravel(), most), least, least_positive, 1, most)


def _denominator(costs: NDArray[Any], most: float) -> int:
    """Return the first of DENOMINATORS that makes every cost whole, or 0 if none does."""
    rounding = 2.0**-23 if costs.dtype == np.float32 else 2.0**-50

    def is_whole(scaled: NDArray[np.float64]) -> NDArray[np.bool_]:
        # Where a float is too coarse to tell one multiple from the next, only equality counts.
        slack, miss = scaled * rounding, np.abs(scaled - np.rint(scaled))
        whole: NDArray[np.bool_] = (miss == 0) | ((miss <= slack) & (slack < 0.05))
        return whole

    if most > 2**53:
        return 0
    sample = costs[:: 1 + len(costs) // 32]  # this rules out most denominators cheaply
    fits_sample: Any = is_whole(np.multiply.outer(np.array(DENOMINATORS, float), sample)).all(1)
    if fits_sample[0] and (np.rint(costs) == costs).all():  # the usual case, and a quicker test
        return 1
    for denominator, may_fit in zip(DENOMINATORS, fits_sample.tolist(), strict=True):
        if may_fit and is_whole(np.multiply(costs, denominator, dtype=float)).all():
            return denominator
    return 0


def snapped(costs: NDArray[Any], denominator: int) -> NDArray[Any]:
    """Return the nearest float64 to the fraction that each cost stands for, if there is one."""
    if not denominator or (denominator == 1 and costs.dtype == np.float32):
        return costs
    exact: NDArray[Any] = np.rint(np.multiply(costs, denominator, dtype=float)) / denominator
    return exact


class CostMap:
    """The summary and the planes of the costs of the cells that are not solid."""

    def __init__(self, costs: NDArray[Any], tolls: NDArray[np.uint8]) -> None:
        self._costs, self._tolls = costs, tolls
        self._height = max(1, BAND * len(costs) // costs.size)  # of a band, along the first axis
        self._bands = [self._summarise(band) for band in range(-(-len(costs) // self._height))]
        self.range = self._combined_range()
        # Each plane is kept both flat and as a view in the map's shape.
        self._planes: dict[object, tuple[NDArray[Any], NDArray[Any]]] = {}

    def _band(self, band: int) -> tuple[slice, NDArray[Any], Any]:
        """Return a band's slice, its costs, and a mask of its solid cells or else None."""
        part = slice(band * self._height, (band + 1) * self._height)
        tolls = self._tolls[part]
        return part, self._costs[part], tolls == SOLID if tolls.max() == SOLID else None

    def _summarise(self, band: int) -> CostRange:
        _, costs, is_solid = self._band(band)
        return range_of(costs if is_solid is None else costs[~is_solid])

    def _combined_range(self) -> CostRange:
        denominators, leasts, positives, _, mosts, _ = zip(*self._bands, strict=True)
        every = 1 + self._costs.size // SAMPLE | 1
        sample = self._costs.ravel()[::every][self._tolls.flat[::every] != SOLID]
        sample = np.sort(sample[sample > 0])
        # Paths keep to cheap cells, so the lower quartile is typical of them. It is rounded to a
        # power of two so that an edit seldom changes it.
        typical = sample[len(sample) // 4] if len(sample) else max(mosts) or 1
        typical = math.ldexp(1, math.frexp(typical)[1] - 1)
        denominator = 0 if 0 in denominators else max(denominators)
        return CostRange(denominator, min(*leasts, max(mosts)), min(positives), typical, max(mosts))

    @property
    def has_whole_plane(self) -> bool:
        """Whether every cost times the denominator is a whole number that fits a uint16."""
        return 0 < self.range.denominator * max(self.range.most, 1) <= MOST_WHOLE_COST

    def plane(self, padded: PaddedGrid, is_whole: bool = False) -> NDArray[Any]:
        """Return the costs laid out like a padded map: as floats, or as small whole numbers."""
        key = padded.border, is_whole
        if key not in self._planes:
            flat = memory.zeros(padded.size, np.uint16 if is_whole else np.float64)
            for band in range(len(self._bands)):
                self._fill(padded.inner(flat), band)
            # Threads may race to make it. `setdefault` gives them all the copy that is edited.
            self._planes.setdefault(key, (flat, padded.inner(flat)))
        return self._planes[key][0]

    def _fill(self, plane: NDArray[Any], band: int) -> None:
        part, costs, is_solid = self._band(band)
        if is_solid is not None:
            costs = np.where(is_solid, 0, costs)
        costs = snapped(costs, self.range.denominator and self._bands[band].denominator)
        plane[part] = costs if plane.itemsize == 8 else np.rint(costs * self.range.denominator)

    def refresh(self, edited: Index) -> None:
        """Update everything after an edit of these cells' costs, or of whether they are solid."""
        before = self.range.denominator, self.has_whole_plane
        bands = set((edited[0] // self._height).tolist())
        for band in bands:
            self._bands[band] = self._summarise(band)
        self.range = self._combined_range()
        if (self.range.denominator, self.has_whole_plane) != before:
            self._planes = {}
        for _, plane in self._planes.values():
            for band in bands:
                self._fill(plane, band)
