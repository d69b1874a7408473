"""The costs of steps as integers, so that equal costs tie exactly.

Floating-point sums depend on their order, and an epsilon makes "equal" intransitive. Instead each
cost becomes a whole number of one small unit. A cost that is a short decimal or a simple fraction
but for rounding becomes exactly that, so 0.1 + 0.2 ties with 0.3. A diagonal's √2 is a ratio of two
large integers, closer to it than a float can tell.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.board import Board
from gridpath.errors import GridError

MOST_PRICE = 1 << 59  # of one step
_MOST_WITH_RATIO = 1 << 31  # of a weight that will be multiplied by the ratio's terms
_LEAST_TYPICAL = 1 << 24  # of rounded weights, or the largest cost has crowded out their digits
# Each divides the next. 63 brings in thirds, sevenths and ninths.
_DENOMINATORS = (1, 10, 100, 1000, 63 * 10**3, 63 * 10**6, 63 * 10**9)


class Prices:
    """A step's price is the weight of the cell entered times a factor. Without costs it is 1."""

    def __init__(self, board: Board, costs: NDArray[Any] | None, octile: bool) -> None:
        self.is_unit = costs is None and not octile
        self.octile = octile
        self.weights: NDArray[Any] | None = None  # laid out like the board
        self.factors = 1, 1  # for a straight step and a diagonal one
        self.diagonal_offset = 0  # where in `weights` the diagonal steps have their own
        self._scale = 1, 1  # the price of a cost of 1, as a ratio
        least = most = 1
        is_exact = True
        if costs is not None:
            enterable = np.isfinite(costs)
            weights, self._scale, is_exact = _whole_numbers(np.where(enterable, costs, 0))
            most = int(weights.max())
            least = int(weights.min(where=enterable, initial=most))
            self.weights = np.zeros(board.size, np.uint8 if most < 256 else np.int64)
            board.inner(self.weights)[...] = weights

        self.least, self.most = (least, least), most
        if octile and is_exact and most <= _MOST_WITH_RATIO:
            self.factors = straight, diagonal = _root_two(MOST_PRICE // max(most, 1))
            self._scale = self._scale[0] * straight, self._scale[1]
            self.least, self.most = (least * straight, least * diagonal), most * diagonal
        elif octile and self.weights is not None:
            self._weigh_diagonals(self.weights, least, most)

    def _weigh_diagonals(self, weights: NDArray[Any], least: int, most: int) -> None:
        """Where the weights leave no room for a ratio, round each one's diagonal apart."""
        spare_bits = max(0, 57 - most.bit_length())
        weights = weights.astype(np.int64) << spare_bits
        self.weights = np.concatenate([weights, (weights * math.sqrt(2)).astype(np.int64)])
        self.diagonal_offset = len(weights)
        self._scale = self._scale[0] << spare_bits, self._scale[1]
        least, most = least << spare_bits, most << spare_bits
        self.least, self.most = (least, int(least * math.sqrt(2))), int(most * math.sqrt(2))

    def total(self, cells: NDArray[np.int64], path: NDArray[np.int64]) -> int:
        """The price of a path, given as cells and as positions."""
        is_diagonal = np.diff(path, axis=0).all(axis=1) & self.octile
        total = 0
        for diagonal, factor in enumerate(self.factors):
            entered = cells[1:][is_diagonal == diagonal] + diagonal * self.diagonal_offset
            count = len(entered) if self.weights is None else sum(self.weights[entered].tolist())
            total += factor * count
        return total

    def cost(self, price: int) -> float:
        """Turn a price back into the caller's units."""
        if self.is_unit:
            return price
        try:
            return price * self._scale[1] / self._scale[0]
        except OverflowError:
            return math.inf

    def costs(self, prices: NDArray[np.float64]) -> NDArray[np.float64]:
        """Likewise for many, good to the last digit or so."""
        numerator, denominator = self._scale
        twos = max(0, numerator.bit_length() - 64)  # taken apart, or a float could not hold it
        with np.errstate(over="ignore"):
            return np.ldexp(prices / (numerator / (1 << twos)), denominator.bit_length() - 1 - twos)


def _root_two(limit: int) -> tuple[int, int]:
    """The q and p, up to `limit`, whose ratio p / q is nearest √2."""
    q, p = 1, 1
    while p + 2 * q <= limit:
        q, p = p + q, p + 2 * q
    return q, p


def _whole_numbers(costs: NDArray[Any]) -> tuple[NDArray[np.int64], tuple[int, int], bool]:
    """Return the weights, the weight of a cost of 1 as a ratio, and whether none was rounded."""
    # A narrow float often fits a unit by mere chance, so there only a unit that fits all counts.
    is_narrow = costs.dtype == np.float32
    rounding = 2.0**-23 if is_narrow else 2.0**-50
    values, largest = costs.astype(np.float64), float(costs.max())
    power = 10 ** min(300, -math.floor(math.log10(largest))) if 0 < largest < 1e-3 else 1
    values, largest = values * float(power), largest * power

    weights, snapped, scale = np.zeros(values.shape, np.int64), np.zeros(values.shape, bool), 1
    for denominator in (d for d in _DENOMINATORS if largest * d <= MOST_PRICE // 2):
        scaled = values * denominator
        nearest = np.rint(scaled)
        # Where the float is too coarse to tell one multiple from the next, only equality counts.
        fits = np.abs(scaled - nearest) <= np.where(scaled * rounding < 0.05, scaled * rounding, 0)
        weights = np.where(snapped, weights * (denominator // scale), nearest.astype(np.int64))
        snapped, scale = snapped | fits, denominator
        if snapped.all():
            return weights, (scale * power, 1), True
        snapped &= not is_narrow

    shift = 58 - math.frexp(largest * scale)[1]
    rounded = np.rint(np.ldexp(values * scale, shift)).astype(np.int64)
    if shift >= 0:
        rounded = np.where(snapped, weights << min(shift, 62), rounded)
    if np.median(rounded[values > 0]) < _LEAST_TYPICAL:
        raise GridError(
            f"the cost {float(costs.max()):g} is too large beside the others to add them exactly; "
            "use inf for a cell that can never be entered"
        )
    return rounded, (scale * power << max(shift, 0), 1 << max(-shift, 0)), False
