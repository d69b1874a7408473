"""Give a kernel its prices, which are costs as whole numbers, and turn its answer into a cost."""

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.graph import NOTHING
from gridpath.engine.pricing import NUDGE, Pricing
from gridpath.engine.problem import Problem
from gridpath.kernels.graph import MOST_PRICE, GraphState
from gridpath.solvers.search import Outcome


def set_pricing(
    state: GraphState, problem: Problem, pricing: Pricing, most: int = MOST_PRICE
) -> None:
    """Tell a kernel how to price steps. No part of a price will be more than `most`."""
    costs = problem.graph.costs
    scales = [pricing.straight, pricing.diagonal, pricing.straight]  # as in `rates`
    # A float cannot hold the largest exact prices, so those get their ratio for √2 as a factor.
    factors = [1, 1, 1]
    if pricing.denominator and most == MOST_PRICE:
        factors = [scale // pricing.denominator for scale in scales]
    if problem.graph.is_mean:  # each of a step's two cells pays half
        scales[:2] = (scale // 2 if pricing.denominator else scale / 2 for scale in scales[:2])
    np.asarray(state.rates)[:] = [
        scale / factor * NUDGE for scale, factor in zip(scales, factors, strict=True)
    ]
    if state.costs is None:
        if costs:  # the kernel reads whole costs, which are already times their denominator
            prices = [scale // costs.range.denominator for scale in scales[:2]]
        else:
            prices = list(pricing.step_prices(1))
        factors[:2] = (min(price, most) for price in prices)
    state.straight, state.diagonal, state.extra = factors


def set_links(state: GraphState, problem: Problem, pricing: Pricing) -> None:
    if problem.graph.links:
        state.links = problem.graph.link_rows(pricing).ravel()


def set_end_prices(state: GraphState, problem: Problem, pricing: Pricing, shift: int = 0) -> None:
    """Tell a kernel what a path pays for using each start and goal, shifted up by some bits."""
    for name, costs in ("start_prices", problem.start_costs), ("goal_prices", problem.goal_costs):
        if costs is not None or len(getattr(state, name)):
            setattr(state, name, NOTHING if costs is None else pricing.prices(costs) << shift)


def least_prices(problem: Problem, pricing: Pricing, most: int) -> tuple[int, int]:
    """Return lower bounds on a straight and a diagonal step, whose estimates stay under `most`."""
    most //= sum(problem.graph.padded.shape) + 64
    parts = 1 + problem.graph.is_mean  # each is rounded on its own
    prices = pricing.step_prices(problem.cost_range.least / parts)
    straight, diagonal = (min(parts * price, most) for price in prices)
    return straight, min(diagonal, 2 * straight)


def priced_outcome(
    name: str,
    problem: Problem,
    walls: int,
    length: int,
    price: int,
    places: NDArray[np.int64] | None,
) -> Outcome:
    """Describe a path of this price. `places` are the cells that it went through, if known."""
    cost = price if problem.has_unit_steps else problem.pricing.cost(price)
    if places is None:
        return Outcome(name, walls, length, cost, price=price)
    if not problem.pricing.determines_cost(price):
        cost = problem.cost_of(places)
    return Outcome(name, walls, len(places), cost, *problem.graph.path_of(places), price)
