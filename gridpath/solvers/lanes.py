"""How `tiles` writes a price in a lane of a vector, and how far that is exact.

A price is a cost as a whole number. A lane holds `price << step_bits | steps`, so one comparison
orders by cost and then by steps. Where all cells cost the same, equal prices have equal steps,
which then take no bits. Narrow lanes are quicker, so a search takes the narrowest that a typical
path fits, and begins again with wider ones if its prices outgrow them.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gridpath.engine.costs import CostRange
from gridpath.engine.pricing import COARSEST_RATIO, MOST_EXACT_STEP, ROOT_TWO_RATIOS, Pricing
from gridpath.engine.problem import Problem

CROSSINGS = 2  # a width is not worth trying unless it holds a path so many times across the map
LEAST_STEP_BITS = 8  # with fewer, a lane could count the steps of only the shortest paths


class Width(NamedTuple):
    dtype: np.dtype[Any]
    side: int  # of a tile, and so the number of lanes
    bits: int  # that a price may have. The rest leave room for sums.


WIDTHS = (
    Width(np.dtype(np.uint16), 16, 15),
    Width(np.dtype(np.uint32), 16, 31),
    Width(np.dtype(np.int64), 8, 62),
)


class Lanes(NamedTuple):
    width: Width
    pricing: Pricing  # its `most` is the highest price that is sure to be exact in these lanes
    step_bits: int

    @property
    def far(self) -> int:
        """The value that stands for a cell that has not been reached."""
        return (1 << self.width.bits) - 1

    @property
    def most_part(self) -> int:
        """Where each part of a step's price is cut off, so that a sum of them fits in a lane."""
        return min((self.far >> 1 >> self.step_bits) - 1, 2 * MOST_EXACT_STEP)

    @property
    def page_size(self) -> int:
        return self.width.side * (self.width.side + 2)


def lanes_for(problem: Problem) -> tuple[Lanes, ...]:
    """Return the lanes that are worth trying, narrowest first."""
    pricing, graph = problem.pricing, problem.graph
    if not pricing.denominator:
        step_bits = WIDTHS[2].bits - 1 - pricing.most.bit_length()
        return (Lanes(WIDTHS[2], pricing, step_bits),) if step_bits >= LEAST_STEP_BITS else ()
    is_uniform = not problem.has_varied_costs
    if problem.has_unit_steps:
        widths: tuple[Width, ...] = WIDTHS[:2]
    elif graph.costs and not graph.costs.has_whole_plane:  # such costs are loaded as floats
        widths = WIDTHS[2:]
    else:
        widths = WIDTHS[1:]
    return exact_lanes(widths, pricing, problem.cost_range, is_uniform, *graph.padded.shape)


@lru_cache(64)
def exact_lanes(
    widths: tuple[Width, ...],
    pricing: Pricing,
    costs: CostRange,
    is_uniform: bool,
    rows: int,
    columns: int,
) -> tuple[Lanes, ...]:
    """Return the lanes of each width that hold the dearest paths exactly, if those are enough.

    A straight step of cost 1 has the price q and a diagonal p, so p / q stands for √2. Larger terms
    are exact for longer, but leave fewer bits for the price and the steps.
    """
    # Costs are counted here in multiples of one over the denominator.
    least = min(costs.least, costs.least_link) * pricing.denominator
    typical, most = costs.typical * pricing.denominator, costs.most * pricing.denominator
    is_octile, cells = pricing.straight != pricing.diagonal, rows * columns

    def lanes(
        width: Width, q: int, p: int, step_bits: int, is_ratio_exact: bool
    ) -> tuple[float, Lanes]:
        """Return the dearest path that some lanes hold, with those lanes."""
        reach: float = (1 << width.bits >> step_bits) // q
        if width.dtype == np.int64:  # too high a step is cut off, so it need not fit
            reach = min(reach // 2 - 4, MOST_EXACT_STEP // q)
        else:
            reach = reach - 2 * max(most, 1) - 1 if 8 * most < reach else 0
        if is_octile and is_ratio_exact:
            reach = min(reach, p - 2)
        if not is_uniform and 1 << step_bits <= cells:  # the steps must not carry into the price
            reach = min(reach, least * (1 << step_bits) - 1)
        unit = pricing.denominator
        scaled = pricing._replace(straight=q * unit, diagonal=p * unit, most=int(reach) * q)
        return reach, Lanes(width, scaled, step_bits)

    def longest(width: Width, ratios: Any, is_ratio_exact: bool) -> tuple[float, Lanes]:
        choices = [0] if is_uniform else range(1, cells.bit_length() + 1)
        every = (lanes(width, q, p, bits, is_ratio_exact) for q, p in ratios for bits in choices)
        return max(every, key=lambda each: each[0])

    candidates = [
        longest(width, ROOT_TWO_RATIOS if is_octile else [(1, 1)], True) for width in widths
    ]
    needed = CROSSINGS * (rows + columns) * max(typical, least, 1)
    if is_octile and not is_uniform and candidates[-1][0] < 4 * needed:
        # A ratio that is too small to be exact is still right to 1e-9, and leaves room for more.
        ratios = (ratio for ratio in reversed(ROOT_TWO_RATIOS) if ratio >= COARSEST_RATIO)
        smaller = (longest(widths[-1], [ratio], False) for ratio in ratios)
        candidates += [each for each in smaller if each[0] > 4 * needed][:1]
    return tuple(each for reach, each in candidates if reach > needed)
