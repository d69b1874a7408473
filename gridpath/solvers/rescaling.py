"""Repeat a search with other prices until its answer is sure to be within 1e-9 of the best.

A *price* is a cost times a *scale*, rounded to a whole number (see `engine/pricing.py`). Too fine a
scale overflows, and too coarse a one loses digits. Each decision here rests only on the lowest
price and its count of steps, which are the same for every solver. So all end at one scale.
"""

import math
from collections.abc import Callable

from gridpath.engine.pricing import (
    MOST_PATH_PRICE,
    MOST_ROUNDED_PRICE,
    TYPICAL_STEP,
    Pricing,
    rounded,
)
from gridpath.engine.problem import Problem
from gridpath.solvers.search import FOREVER, OVERFLOWED, Outcome


def settled(problem: Problem, search: Callable[[Problem], Outcome]) -> Outcome:
    """Return what `search` finds with the first pricing that can be relied on."""
    overflows = 0
    while True:
        outcome = search(problem)
        if outcome.price == OVERFLOWED:
            pricing, overflows = coarser(problem, overflows), overflows + 1
        elif is_sure(problem, outcome):
            return outcome
        else:
            pricing = finer(problem.pricing, outcome.price, outcome.length)
        problem = problem._replace(pricing=pricing)


def final(outcome: Outcome) -> Outcome:
    """Mark an outcome that `settled` has already returned, so that an outer call takes it."""
    return outcome._replace(price=FOREVER)


def is_sure(problem: Problem, outcome: Outcome) -> bool:
    """Return whether neither rounding nor overflow can have changed an outcome."""
    pricing = problem.pricing
    if outcome.walls < 0:
        return outcome.price != OVERFLOWED
    has_enough_digits = outcome.price >> pricing.doubt_bits >= outcome.length
    return has_enough_digits or pricing.is_fine_enough(problem.cost_range)


def coarser(problem: Problem, overflows: int) -> Pricing:
    """Return the pricing to try after an overflow. It falls faster after each earlier one."""
    pricing = problem.pricing
    if pricing.denominator:
        scale = TYPICAL_STEP / problem.cost_range.most
        return rounded(scale, pricing.straight != pricing.diagonal, pricing.terms)
    return pricing.rescaled(math.ldexp(1, -min(3 << overflows, 64)))


def finer(pricing: Pricing, price: int, length: int) -> Pricing:
    """Return a pricing under which a path of this price and length is sure, and just fits."""
    wanted = length << pricing.doubt_bits + 3
    most = MOST_ROUNDED_PRICE if wanted <= MOST_ROUNDED_PRICE else MOST_PATH_PRICE
    # Rounding took less than one from each term, so the true cost is under this price.
    highest = price + pricing.terms * length
    return pricing.rescaled(max(wanted, MOST_ROUNDED_PRICE) / highest, most)


def for_ends(problem: Problem) -> Problem:
    """Start with a coarser scale if an end lies on ground so dear that the first would overflow."""
    graph, pricing = problem.graph, problem.pricing
    if pricing.denominator or not graph.costs or not len(problem.starts) == 1 == len(problem.goals):
        return problem
    costs = graph.costs.plane(graph.padded)
    ends = 32 * (float(costs[problem.starts[0]]) + float(costs[problem.goals[0]]))
    expected = (ends + 2 * problem.cost_range.typical * problem.least_length()) * pricing.straight
    if not pricing.most < expected < math.inf:
        return problem
    return problem._replace(pricing=pricing.rescaled(pricing.most / expected))
