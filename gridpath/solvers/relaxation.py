"""One search of a Lagrangian relaxation: the budget is dropped, and walls have a cost instead.

The *rate* is what each unit of budget costs. The search runs back from the goals, and gives each
cell the least `cost + rate * walls` of any path from there. It holds these as *prices*, which are
costs scaled to whole numbers. They are rounded down, so that they are lower bounds.
`priced_walls.py` chooses the rates and uses the bounds.
"""

import numpy as np

from gridpath.engine.pricing import ROOT_TWO, Pricing
from gridpath.engine.problem import Problem
from gridpath.kernels.protocol import SOLID
from gridpath.solvers.lanes import WIDTHS, Lanes
from gridpath.solvers.search import Outcome
from gridpath.solvers.tiles import Tiles

WIDTH = WIDTHS[1]  # prices of 31 bits
MOST_PRICE = (1 << WIDTH.bits - 1) - 2
LEAST_FACTOR = 1000  # a scale is rounded to a whole number only if that loses under a thousandth


class Relaxation(Tiles):
    prices_walls = True

    def __init__(self, problem: Problem, rate: float, expected: float) -> None:
        """`expected` is the most that a path should cost, with its walls."""
        pricing = _pricing(problem, rate, expected)
        self.scale = pricing.straight  # the price of a cost of 1
        self.wall_price = int(rate * self.scale)
        relaxed = problem.backward()._replace(budget=0, limit=None)
        super().__init__(relaxed, [Lanes(WIDTH, pricing, 0)])
        self.state.update(wall_price=self.wall_price, is_near_limit=0)
        if problem.graph.links:
            self._set_links(self.wall_price)

    def _outcome(self) -> Outcome:
        """Return the walls and the cost of the best path at this rate."""
        state, graph = self.state, self.problem.graph
        self._trace(sum(graph.padded.shape))  # which adds up `spent`, but for the start's own cell
        standing = graph.table.planes[0] if graph.table else graph.padded.tolls
        cost = (state.price - state.spent * self.wall_price) / self.scale
        return Outcome(self.name, state.spent + int(standing[state.goal]), 0, cost)

    def extend(self, highest: float) -> bool:
        """Let `advance` go on to every cell through which a path may cost so much.

        Return False if such a price is too high to hold.
        """
        state, price = self.state, highest * self.scale + self.slack
        if price >= state.most_price:
            return False
        state.most_price = int(price) + 1
        # With these prices no arrival counts, and so none ends the search.
        state.goal_prices = np.full(len(state.goals), self.lanes.far, np.int64)
        self._resume()
        return True

    @property
    def slack(self) -> int:
        """The most by which a price is too high. If some steps are free, every step has 1 added."""
        return self.state.step_count * self.problem.graph.padded.size


def _pricing(problem: Problem, rate: float, expected: float) -> Pricing:
    """Return the finest pricing that holds twice the expected cost, and also the hardest wall."""
    costs, cost_range = problem.graph.costs, problem.cost_range
    scale = min(MOST_PRICE / 2 / expected, MOST_PRICE / SOLID / (rate or 1e-300), 1e300)
    diagonal = ROOT_TWO if problem.graph.moves.is_octile else 1
    denominator = cost_range.denominator
    is_whole = costs and costs.has_whole_plane and denominator  # such costs are quicker to load
    if is_whole and 4 * cost_range.most * scale < MOST_PRICE:
        factor = int(scale / denominator)
        if factor > LEAST_FACTOR:
            scales = factor * denominator, int(factor * diagonal) * denominator
            return Pricing(*scales, denominator, MOST_PRICE)
    return Pricing(scale, scale * diagonal, 0, MOST_PRICE)
