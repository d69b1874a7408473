"""Turn costs into *prices*: whole numbers, which add up exactly and so tie exactly.

A tie should go to the path that breaks fewer walls. But sums of floats depend on their order, so
rounding would decide it. A *pricing* is the rule that converts costs, and there are two kinds.

- An *exact* pricing serves costs that are all multiples of one *unit*, 1 / `denominator`. For
  octile moves, √2 becomes a ratio p / q, which orders paths as √2 does if they cost under q units.
- A *rounded* pricing multiplies each cost by a large scale and rounds it down. That takes less than
  1 from each term of a path's sum. (A step has several terms if, say, it pays for two cells and an
  edge.) So the path of lowest price is within a relative 1e-9 of the best if its price is about 1e9
  times its number of terms. If it is not, or if prices overflow, the search is repeated with
  another scale.
"""

import math
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.costs import CostRange

# A float product can fall just short of the whole number that it stands for. This lifts it past,
# and changes no whole number under MOST_EXACT_STEP.
NUDGE = 1 + 2.0**-50
MOST_EXACT_STEP = 1 << 48  # an exact pricing needs each cost times the denominator to be below this
MOST_PATH_PRICE = 1 << 60  # the highest price of a path in any pricing
# The usual highest in a rounded one. The solver `tiles` packs such a price into 64 bits, with 14
# that count steps and three to spare, so that adding a step cannot overflow.
MOST_ROUNDED_PRICE = (1 << 47) - 1024
TYPICAL_STEP = 2.0**33  # the price that a rounded pricing first gives a typical step
CERTAIN_BITS = 30  # a price is right to 1e-9 if it is 2^30 times its number of terms


def root_two_ratios() -> Iterator[tuple[int, int]]:
    """Yield (q, p) for each continued-fraction convergent p / q of √2, with p below 2^32."""
    q = p = 1
    while p < 1 << 32:
        yield q, p
        q, p = p + q, p + 2 * q


ROOT_TWO = math.sqrt(2)
ROOT_TWO_RATIOS = tuple(root_two_ratios())
COARSEST_RATIO = 33461, 47321  # (q, p) with the smallest q that gives √2 to 1e-9
ROUNDED_RATIO = 195025, 275807  # a little under √2, so that rounded prices stay lower bounds


class Pricing(NamedTuple):
    straight: Any  # the price of a straight step that costs 1: an int if exact, or else a float
    diagonal: Any  # the same for a diagonal step
    denominator: int  # of the costs, or 0 if the pricing is rounded
    most: int  # a higher price has overflowed
    terms: int = 1  # how many rounded numbers make up one step's price

    @property
    def doubt_bits(self) -> int:
        """A price may be off by over 1e-9 if `price >> doubt_bits` is at most its path's steps."""
        return CERTAIN_BITS + (self.terms - 1).bit_length()

    def step_prices(self, cost: float) -> tuple[int, int]:
        """Price a straight and a diagonal step into a cell of this cost, as a kernel would."""
        if self.denominator:
            whole = round(cost * self.denominator)
            q, p = self.straight // self.denominator, self.diagonal // self.denominator
            return whole * q, whole * p
        scales = self.straight, self.diagonal
        straight, diagonal = (min(cost * (scale * NUDGE), MOST_PATH_PRICE) for scale in scales)
        return int(straight), int(diagonal)

    def prices(self, costs: Any, is_diagonal: Any = False) -> NDArray[np.int64]:
        """Price an array of costs. A price that would overflow is capped just above `most`."""
        scales = np.where(is_diagonal, self.diagonal, self.straight)
        scale = self.denominator or scales
        factor = scales // self.denominator if self.denominator else 1
        half = 0.5 if self.denominator else 0  # an exact pricing rounds to the nearest
        with np.errstate(over="ignore"):
            scaled = np.multiply(costs, scale * NUDGE, dtype=float) + half
        # NUDGE keeps the ceiling above `most` where a float is too coarse to add 2.
        ceiling = self.most // factor * NUDGE + 2
        whole: NDArray[np.int64] = np.minimum(scaled, ceiling).astype(np.int64)
        return whole * factor

    def parts(self, price: Any) -> tuple[Any, Any]:
        """Split an exact price, or an array of them, into its straight and diagonal parts.

        These are the total costs of each kind of step, in units. The price is q times the first
        plus p times the second.
        """
        q, p = self.straight // self.denominator, self.diagonal // self.denominator
        if q == p:
            return price, 0
        # Since p² is 2q² ± 1, the inverse of p modulo q is ±p.
        diagonal = price % q * (p * (p * p - 2 * q * q) % q) % q
        return (price - diagonal * p) // q, diagonal

    def determines_cost(self, price: int) -> bool:
        """Return whether every path with this price has exactly the cost that `cost` gives."""
        q = self.denominator and self.straight // self.denominator
        return q > 0 and (self.straight == self.diagonal or price < q * q)

    def cost(self, price: Any) -> Any:
        """Turn a price, or an array of them, back into a cost."""
        # With q this large, p / q is so near √2 that an array of prices need not be split.
        is_fine = type(price) is not int and self.straight > self.denominator << 24
        if not self.denominator or self.straight == self.diagonal or is_fine:
            return price / self.straight
        straight, diagonal = self.parts(price)
        return (straight + diagonal * ROOT_TWO) / self.denominator

    def highest_within(self, limit: float) -> int:
        """Return the highest price whose cost is within a limit. It may be more than `most`.

        The caller has already widened the limit enough to cover the rounding of floats.
        """
        scaled = min(limit * self.straight, 2 * MOST_PATH_PRICE)
        if not self.determines_cost(int(scaled) + 1):
            return int(scaled * (1 + 2.0**-31))  # the factor allows for the error of p / q
        if self.straight == self.diagonal:
            return int(scaled)
        # A price is within a half of its cost times `straight`, so only the nearest is in doubt.
        nearest: int = round(scaled)
        return nearest - bool(self.cost(nearest) > limit)

    def rescaled(self, factor: float, most: int = MOST_ROUNDED_PRICE) -> "Pricing":
        """Return a rounded pricing whose scale is at most `factor` times this one's."""
        return rounded(self.straight * factor, self.straight != self.diagonal, self.terms, most)

    def is_fine_enough(self, costs: CostRange) -> bool:
        """Return whether every price is sure to be right to 1e-9, whatever the path."""
        is_finest = self.straight > sys.float_info.max / 16
        has_enough_digits = costs.least_positive * self.straight >= 2 << self.doubt_bits
        return bool(self.denominator or is_finest or has_enough_digits)


def rounded(scale: float, is_octile: bool, terms: int, most: int = MOST_ROUNDED_PRICE) -> Pricing:
    """Return a rounded pricing with a scale from half of `scale` up to it.

    Where it can, it picks a multiple of 7, of 9 and of a power of ten, so that short decimals and
    simple fractions still get whole prices.
    """
    scale = min(max(scale, sys.float_info.min), sys.float_info.max / 4)
    q, p = ROUNDED_RATIO if is_octile else (1, 1)
    room = scale / q
    base = 63.0 if room >= 63_000 else 1.0
    base *= 10.0 ** max(0, math.floor(math.log10(room / base)))
    multiple = math.ldexp(base, math.frexp(room / base)[1] - 1)
    return Pricing(multiple * q, multiple * p, 0, most, terms)


def first_pricing(costs: CostRange, is_octile: bool, terms: int, span: int) -> Pricing:
    """Return an exact pricing if the costs allow one, and else a rounded one.

    `span` is the sum of the map's sides, which stands for the length of a long path.
    """
    dearest = max(1, costs.most * costs.denominator)
    # Take the best ratio for √2 with which a path of four spans fits. `parts` needs p under 2^31.
    room = min(MOST_PATH_PRICE / (4 * span * dearest), 1 << 31)
    q, p = max((each for each in ROOT_TWO_RATIOS if each[1] <= room), default=(0, 0))
    if not is_octile:
        q = p = 1
    if dearest >= MOST_EXACT_STEP:
        q = 0
    if costs.denominator and q >= (COARSEST_RATIO[0] if is_octile else 1):
        unit = costs.denominator
        return Pricing(q * unit, p * unit, unit, MOST_PATH_PRICE, terms)
    # The 2 allows for `rounded`, which may halve the scale. A path of eight spans should still fit.
    step = max(
        2 * TYPICAL_STEP * terms, MOST_ROUNDED_PRICE / 8 / span
    )  # a small map has digits to spare
    return rounded(step / costs.typical, is_octile, terms)
