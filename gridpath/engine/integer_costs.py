"""The costs of steps as integers, so that equal costs tie exactly.

Floating-point sums depend on their order, and an epsilon makes "equal" intransitive. So a cell's
cost becomes a whole weight, and a diagonal's √2 a ratio of two large integers.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.padded import PaddedGrid

if TYPE_CHECKING:
    from fractions import Fraction

    from gridpath.engine.weights import Weights

MOST_PRICE = 1 << 59  # of one step


class Prices:
    """A step's price is the weight of the cell entered times a factor. Without costs it is 1."""

    def __init__(self, padded: PaddedGrid, weights: "Weights | None", octile: bool) -> None:
        self.is_unit, self.octile = weights is None and not octile, octile
        self.weights: NDArray[Any] | None = None  # laid out like the padded map
        self.factors = 1, 1  # for a straight step and a diagonal one
        self.diagonal_offset = 0  # where in `weights` the diagonal steps have their own
        self.least, self.most = (1, 1), 1  # the cheapest step of each kind, and the dearest of all
        self.weight_range = 1, 1, 1  # the least weight, a typical one that is not 0, and the most
        self._unit: Fraction | int = 1  # the cost of one unit of weight
        self._copies: list[NDArray[Any]] = []  # the planes of `weights`, unless it is the map's own
        self._scale = 1  # of the copies
        if weights:
            self._weigh(padded, weights)
        if octile and not self.diagonal_offset:
            self.factors = straight, diagonal = roots_of_two(MOST_PRICE // max(self.most, 1))[-1]
            self.least = self.least[0] * straight, self.least[1] * diagonal
            self.most *= diagonal
        self._numerator, denominator = self._unit.as_integer_ratio()
        self._denominator = denominator * self.factors[0]

    def _weigh(self, padded: PaddedGrid, weights: "Weights") -> None:
        self._unit, self.weight_range = weights.unit, weights.range
        least, usual, most = weights.range
        self.least, self.most, self._values = (least, least), most, weights.values
        room = MOST_PRICE // 2 // max(most, 1)
        # A ratio with terms up to `room` is good to 1 / room². Large weights leave it little room,
        # and are better multiplied by √2 and rounded one by one.
        if self.octile and room < 1 << 27:
            weights.require_digits(room * (usual if usual > room else room // 64))
            if usual > room:
                self._diagonal = 0
                if room > 1 << 20:  # then whole multiples keep ties exact
                    room, self._diagonal = roots_of_two(3 * room // 2)[-1]
                self._unit, self.diagonal_offset = weights.unit / room, padded.size
                self._scale = room
                self.least = least * room, int(self._diagonals(np.array(least)))
                self.most = int(self._diagonals(np.array(most)))
        if self.diagonal_offset:
            planes = np.zeros((2, padded.size), np.int64)
        elif (padded.size, padded.strides) != weights.layout:
            planes = np.zeros((1, padded.size), weights.plane.dtype)
        else:
            self.weights = weights.plane
            return
        self.weights, self._copies = planes.ravel(), [*map(padded.inner, planes)]
        self._copies[0][...] = np.multiply(self._values, self._scale, dtype=np.int64)
        if self.diagonal_offset:
            self._copies[1][...] = self._diagonals(self._values)

    def _diagonals(self, weights: NDArray[Any]) -> Any:
        if self._diagonal:
            return np.multiply(weights, self._diagonal, dtype=np.int64)
        return np.rint(weights * (self._scale * math.sqrt(2))).astype(np.int64)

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
        try:
            return price if self.is_unit else price * self._numerator / self._denominator
        except OverflowError:
            return math.inf

    def within(self, cost: float, factor: int | None = None) -> int:
        """The highest price that costs no more, where a straight step has that factor."""
        (above, below), (numerator, denominator) = (
            x.as_integer_ratio() for x in (cost, self._unit)
        )
        return above * denominator * (factor or self.factors[0]) // (below * numerator)

    def cost_of(self, straight: int, diagonal: int) -> float:
        """The cost of a path whose straight and diagonal steps have these weights in all."""
        return self.cost(straight * self.factors[0] + diagonal * self.factors[1])

    def costs(self, prices: NDArray[np.float64]) -> NDArray[np.float64]:
        """Likewise for many, good to the last digit or so."""
        numerator, denominator = self._unit.as_integer_ratio()
        twos = max(0, denominator.bit_length() - 64)  # taken apart, or a float could not hold it
        with np.errstate(over="ignore"):
            scaled = prices / self.factors[0] / (denominator / (1 << twos))
            return np.ldexp(scaled * float(numerator), -twos)


def roots_of_two(limit: int) -> list[tuple[int, int]]:
    """Each q and p, up to `limit`, whose ratio p / q is nearer √2 than any of smaller terms."""
    q, p, ratios = 1, 1, [(1, 1)]
    while p + 2 * q <= limit:
        q, p = p + q, p + 2 * q
        ratios.append((q, p))
    return ratios
