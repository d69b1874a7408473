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
from gridpath.engine.pricing import LEAST_ROOT, MOST_EXACT_STEP, ROOTS_OF_TWO, Pricing
from gridpath.engine.problem import Problem

CROSSINGS = 2  # a width is not worth trying unless it holds a path so many times across the map


class Width(NamedTuple):
    dtype: type[np.integer[Any]]
    side: int  # of a tile, and so the number of lanes
    bits: int  # that a price may have. The rest leave room for sums.


WIDTHS = Width(np.uint16, 16, 15), Width(np.uint32, 16, 31), Width(np.int64, 8, 62)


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
        return (Lanes(WIDTHS[2], pricing, step_bits),) * (step_bits >= 8)
    is_uniform = not problem.has_varied_costs
    has_floats = bool(graph.costs and not graph.costs.has_whole_plane)
    first = 0 if problem.has_unit_steps else 2 if has_floats else 1
    widths = WIDTHS[:2] if problem.has_unit_steps else WIDTHS[first:]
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
    # Costs are counted here in multiples of one over the denominator.
    least, typical, most = (
        cost * pricing.denominator
        for cost in (min(costs.least, costs.least_link), costs.typical, costs.most)
    )
    is_octile, cells = pricing.straight != pricing.diagonal, rows * columns

    def lanes(
        width: Width, q: int, p: int, step_bits: int, is_ratio_exact: bool
    ) -> tuple[float, Lanes]:
        """Return the dearest path that some lanes hold, with those lanes."""
        reach: float = (1 << width.bits >> step_bits) // q
        if width.dtype == np.int64:  # too high a step is cut off, so it need not fit
            reach = min(reach // 2 - 4, MOST_EXACT_STEP // q)
        else:
            reach = reach - 2 * most - 1 if 8 * most < reach else 0
        if is_octile and is_ratio_exact:
            reach = min(reach, p - 2)
        if not is_uniform and 1 << step_bits <= cells:  # the steps must not carry into the price
            reach = min(reach, least * (1 << step_bits) - 1)
        scaled = pricing._replace(
            straight=q * pricing.denominator, diagonal=p * pricing.denominator
        )
        return reach, Lanes(width, scaled._replace(most=int(reach) * q), step_bits)

    def longest(width: Width, ratios: Any, is_ratio_exact: bool) -> tuple[float, Lanes]:
        choices = [0] if is_uniform else range(1, cells.bit_length() + 1)
        every = (lanes(width, q, p, bits, is_ratio_exact) for q, p in ratios for bits in choices)
        return max(every, key=lambda each: each[0])

    candidates = [longest(width, ROOTS_OF_TWO if is_octile else [(1, 1)], True) for width in widths]
    needed = CROSSINGS * (rows + columns) * max(typical, least, 1)
    if is_octile and not is_uniform and candidates[-1][0] < 4 * needed:
        # A ratio that is too small to be exact is still right to 1e-9, and leaves room for more.
        smaller = (
            longest(widths[-1], [ratio], False)
            for ratio in ROOTS_OF_TWO[::-1]
            if ratio >= LEAST_ROOT
        )
        candidates += [each for each in smaller if each[0] > 4 * needed][:1]
    return tuple(each for reach, each in candidates if reach > needed)
