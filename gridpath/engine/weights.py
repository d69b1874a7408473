"""Turn costs into whole numbers of one small unit.

A cost that is a short decimal or a simple fraction but for rounding becomes exactly that, so
0.1 + 0.2 ties with 0.3. Other costs keep 57 bits, counted from the largest.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.padded import PaddedGrid
from gridpath.errors import GridError

WEIGHT_BITS = 57
LEAST_DIGITS = 1 << 24  # that a typical cost must keep, or the largest has crowded it out
_DENOMINATORS = (1, 10, 100, 1000, 63 * 10**3, 63 * 10**6, 63 * 10**9)  # 63 brings in 1/3 and 1/7
_SAMPLE = 1000
_HUGE = 10**6  # from here up, a cost may be meant as "keep out"

Floats = NDArray[np.float64]


class Weights:
    """A map's costs as multiples of `unit`, in a `plane` that is laid out like its tolls."""

    def __init__(self, padded: PaddedGrid, costs: NDArray[Any]) -> None:
        enterable = np.isfinite(costs)
        costs = np.where(enterable, costs, 0)
        weights, self.unit = whole_numbers(costs)
        most = int(weights.max())
        least = int(weights.min(where=enterable, initial=most))
        self.range = least, max(1, typical(weights, costs) if most else 1), most
        self.layout = padded.size, padded.strides
        self.plane: NDArray[Any] = np.zeros(padded.size, np.uint32 if most < 1 << 32 else np.int64)
        self.values = padded.inner(self.plane)
        self.values[...] = weights

    def require_digits(self, kept: int) -> None:
        if kept < LEAST_DIGITS:
            raise too_wide(float(self.range[2] * self.unit))


def whole_numbers(costs: NDArray[Any]) -> tuple[NDArray[np.int64], Fraction]:
    """Return the weights of some finite costs, and the cost of one unit of weight."""
    rounding = 2.0**-23 if costs.dtype == np.float32 else 2.0**-50
    largest = float(costs.max())
    power = 10 ** min(300, -math.floor(math.log10(largest))) if 0 < largest < 1e-3 else 1
    values, largest = np.multiply(costs, float(power), dtype=np.float64), largest * power
    sample = values.ravel()[:: 1 + values.size // _SAMPLE]
    usable = [each for each in _DENOMINATORS if largest * each <= 1 << WEIGHT_BITS]

    def is_whole(scaled: Floats) -> NDArray[np.bool_]:
        # Where a float is too coarse to tell one multiple from the next, only equality counts.
        slack, miss = scaled * rounding, np.abs(scaled - np.rint(scaled))
        whole: NDArray[np.bool_] = (miss == 0) | ((miss <= slack) & (slack < 0.05))
        return whole

    for denominator in usable:
        if is_whole(sample * denominator).all() and is_whole(values * denominator).all():
            return np.rint(values * denominator).astype(np.int64), Fraction(1, denominator * power)

    # No unit fits them all. Some may still share one, which a narrow float would do by mere chance.
    sharp = [each for each in usable if largest * each * rounding < 0.05]
    denominator = sharp[-1] if sharp and costs.dtype != np.float32 else 1
    if denominator > 1:
        values *= denominator
        np.rint(values, out=values, where=is_whole(values))
    shift = WEIGHT_BITS - math.frexp(largest * denominator)[1]
    weights = np.rint(np.ldexp(values, shift)).astype(np.int64)
    if typical(weights, costs) < LEAST_DIGITS:
        raise too_wide(float(costs.max()))
    bits = int(np.bitwise_or.reduce(weights, axis=None))
    unused = (bits & -bits).bit_length() - 1  # narrow floats leave the low bits empty
    return weights >> unused, Fraction(2) ** (unused - shift) / (denominator * power)


def typical(weights: NDArray[np.int64], costs: NDArray[Any]) -> int:
    """The median weight. Paths avoid huge costs, so the rest count even where they are few."""
    groups = [weights[costs > 0]]
    if costs.max() >= _HUGE:
        groups.append(weights[(costs > 0) & (costs < _HUGE)])
    return min(int(np.median(each[:: 1 + each.size // _SAMPLE])) for each in groups if each.size)


def too_wide(cost: float) -> GridError:
    return GridError(
        f"the cost {cost:g} is too large beside the others to add them exactly; "
        "use inf for a cell that can never be entered"
    )
