"""How `tiles` writes a price in a lane of a vector, and how far that is exact.

A price is `cost << step_bits | steps`, so one comparison orders by cost and then steps. With no
weights equal costs have equal steps, which then take no bits. For `octile`, a straight step and a
diagonal cost q and p, where p / q is a best approximation to √2. Two costs then compare as they
truly do while each holds fewer than q diagonals' worth of weight.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.graph import Graph
from gridpath.engine.integer_costs import Prices, roots_of_two

# The type of a lane, how many make a tile's side, and the bits of a price: narrowest first.
# Unit steps take the first two, and all others the last two.
WIDTHS = ((np.uint16, 16, 15), (np.uint32, 16, 31), (np.int64, 8, 62))
CROSSINGS = 2  # a width is not worth trying unless it holds a path so many times across the map


class Lanes(NamedTuple):
    dtype: type[np.integer[Any]]
    side: int
    far: int
    factors: tuple[int, int]  # q and p
    step_bits: int
    limit: int  # prices under this are exact, and stay under `far` for one more step

    @property
    def page_size(self) -> int:
        return self.side * (self.side + 2)

    def steps_and_cost(self, prices: Prices, price: int) -> tuple[int, float]:
        if prices.is_unit:
            return price, price
        (q, p), total = self.factors, price >> self.step_bits
        diagonal = total % q * pow(p, -1, q) % q
        straight = (total - diagonal * p) // q
        steps = straight + diagonal if prices.weights is None else price % (1 << self.step_bits)
        return steps, prices.cost_of(straight, diagonal)

    def weights_of(self, prices: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64] | int]:
        """Take prices apart into the weights of their straight steps and of their diagonal ones."""
        (q, p), costs = self.factors, prices.astype(np.int64) >> self.step_bits
        if q == p:
            return costs, 0
        diagonal = costs % q * pow(p, -1, q) % q
        return (costs - diagonal * p) // q, diagonal

    def most_price(self, prices: Prices, cost: float) -> int:
        """The highest that costs no more.

        A price is within a half of its cost times q, so only the nearest one is in doubt.
        """
        nearest = min(prices.within(cost, 2 * self.factors[0]) + 1 >> 1, self.far >> self.step_bits)
        straight, diagonal = self.weights_of(np.array(nearest << self.step_bits, np.int64))
        is_within = prices.cost_of(int(straight), int(diagonal)) <= cost
        return (nearest + is_within << self.step_bits) - 1


def lanes_for(graph: Graph) -> tuple[Lanes, ...]:
    """The widths that are worth trying, narrowest first."""
    prices, (rows, columns) = graph.prices, graph.padded.shape
    weights = None if prices.weights is None else prices.weight_range
    return _lanes_for(weights, prices.octile, rows, columns)


@lru_cache(64)
def _lanes_for(
    weights: tuple[int, int, int] | None, octile: bool, rows: int, columns: int
) -> tuple[Lanes, ...]:
    least, typical, most = weights or (1, 1, 1)
    fitting = []
    for dtype, side, bits in WIDTHS[1:] if weights or octile else WIDTHS[:2]:
        far, choices = (1 << bits) - 1, []
        for q, p in roots_of_two(1 << bits // 2) if octile else [(1, 1)]:
            for step_bits in range(1, 32) if weights else [0]:
                reach = (far >> step_bits) // q  # the most weight that a path may have
                if octile:
                    reach = min(reach, p - 2)
                if weights and 1 << step_bits <= rows * columns:
                    reach = min(reach, (least << step_bits) - 1)
                choices.append((reach - 2 * most - 1, (q, p), step_bits))
        reach, factors, step_bits = max(choices)
        holds_estimates = (rows + columns + 2 * side) * (
            (least * factors[1] << step_bits) + 1
        ) <= far
        if holds_estimates and reach >= max(CROSSINGS * (rows + columns) * typical, most):
            limit = reach * factors[0] << step_bits
            fitting.append(Lanes(dtype, side, far, factors, step_bits, limit))
    return tuple(fitting)
