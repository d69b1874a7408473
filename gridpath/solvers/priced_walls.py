"""A large budget with costs: put a price on walls, to bound what the rest of a path must cost.

With costs and a budget in the hundreds, each cell has hundreds of ways to reach it that no other
beats in both cost and walls, which is too many to list. Lagrangian relaxation rules nearly all out.

Let each unit of budget cost a *toll rate*, and drop the budget. One search with a single layer then
gives each cell the least `cost + rate * walls` of any path to the goal. A path from there that may
still spend r must cost at least that, less `rate * r`. A few such searches find the rate whose bound
at the start is highest. `dijkstra` then looks for a path that costs little more than that bound,
and drops every label that the bounds put higher. If it finds none, it tries again with more room.
The bounds only drop labels, so the answer is exact however good they are.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gridpath.engine import memory
from gridpath.engine.pricing import ROOT_TWO, Pricing
from gridpath.engine.problem import Problem
from gridpath.kernels.protocol import SOLID
from gridpath.kernels.tiles.pages import FIRST_PAGE
from gridpath.solvers.dijkstra import Dijkstra
from gridpath.solvers.lanes import WIDTHS, Lanes
from gridpath.solvers.search import FOREVER, Outcome, Search
from gridpath.solvers.tiles import Tiles
from gridpath.solvers.zero_one import WallsOnly

MOST_RATES = 12
RATE_GROWTH = 4  # until some rate is high enough that its path fits the budget
BOUNDS = 3  # how many rates' bounds are kept, since each costs every label a look-up
ROOM_GROWTH = 1.6  # the labels grow as about the cube of the room, so this wastes little
MARGIN = 1e-8  # covers the rounding of floats and of √2 when prices are compared across searches


class Relaxation(Tiles):
    """The search back from the goals with no budget, at one toll rate. Its prices round down."""

    prices_walls = True

    def __init__(self, problem: Problem, rate: float, expected: float) -> None:
        """`expected` is the most that a path should cost, with its walls."""
        width, costs = WIDTHS[1], problem.graph.costs
        most = (1 << width.bits - 1) - 2
        scale = min(most / 2 / expected, most / SOLID / (rate or 1e-300), 1e300)
        denominator, factor = 0, 0
        if (
            costs
            and costs.has_whole_plane
            and 4 * problem.cost_range.most * scale < most
            and problem.cost_range.denominator
        ):
            denominator = problem.cost_range.denominator
            factor = int(scale / denominator)
        diagonal = ROOT_TWO if problem.graph.moves.is_octile else 1
        pricing = Pricing(scale, scale * diagonal, 0, most)
        if factor > 1000:  # whole costs are quicker to load
            pricing = Pricing(
                factor * denominator, int(factor * diagonal) * denominator, denominator, most
            )
        self.scale, self.wall_price = pricing.straight, int(rate * pricing.straight)
        super().__init__(
            problem.backward()._replace(budget=0, limit=None), [Lanes(width, pricing, 0)]
        )
        self.state.update(wall_price=self.wall_price, is_near_limit=0)
        if problem.graph.links:
            self._set_links(self.wall_price)

    def _outcome(self) -> Outcome:
        """Return the walls and the cost of the best path at this rate."""
        state, graph = self.state, self.problem.graph
        self._trace(sum(graph.padded.shape))
        standing = graph.table.planes[0] if graph.table else graph.padded.tolls
        cost = (state.price - state.spent * self.wall_price) / self.scale
        return Outcome(self.name, state.spent + int(standing[state.goal]), 0, cost)

    def extend(self, highest: float) -> bool:
        """Go on to every cell through which a path may cost so much, if the lanes can hold it."""
        state = self.state
        if highest * self.scale + self.slack >= state.most_price:
            return False
        state.most_price = int(highest * self.scale + self.slack) + 1
        state.goal_prices = np.full(len(state.goals), self.lanes.far, np.int64)  # so none arrives
        state.begun, state.unreviewed = 0, state.page_count - FIRST_PAGE
        return True

    @property
    def slack(self) -> int:
        """Where some steps are free, each has had 1 added to its price, which a bound must not count."""
        return self.state.step_count * self.problem.graph.padded.size


class _Trial(NamedTuple):
    search: Relaxation
    rate: float
    cost: float  # of its best path
    walls: int

    def total(self, rate: float, budget: int) -> float:
        return self.cost + rate * (self.walls - budget)


class _Band(Dijkstra):
    """`dijkstra` with bounds, and a highest price."""

    def __init__(self, problem: Problem, bounds: dict[str, Any]) -> None:
        self._bounds = bounds
        super().__init__(problem)
        self.state.update(**bounds)

    def _replica(self) -> Dijkstra:
        return _Band(self.problem, self._bounds)


class PricedWalls(Search):
    name, ns_per_work = Dijkstra.name, 1
    supports = Tiles.supports

    def __init__(self, problem: Problem) -> None:
        self.problem, self._nanoseconds = problem, 0
        self._steps = self._solve()

    @property
    def work(self) -> int:
        return self._nanoseconds

    def advance(self, until: int = FOREVER) -> Outcome | None:
        while not self.has_given_up and self._nanoseconds < until:
            outcome = next(self._steps, None)
            self.has_given_up = outcome is not False  # it finds only the first path
            if outcome:
                return outcome
        return None

    def _run(self, search: Search) -> Any:
        """Run a search in short turns, and return its outcome."""
        while not search.has_given_up:
            work = search.work
            outcome = search.advance(work + 1 + 5_000_000 // search.ns_per_work)
            self._nanoseconds += (search.work - work) * search.ns_per_work
            if outcome:
                return outcome
            yield False
        return None

    def _solve(self) -> Iterator[Any]:
        """Yield False after each turn, and then the outcome if there is one."""
        problem, budget = self.problem, self.problem.budget
        trials = yield from self._try_rates()
        fitting = [trial.cost for trial in trials if trial.walls <= budget]
        if not fitting:
            if trials and not WallsOnly.refusal(
                unlimited := problem._replace(options=problem.options - {"limit"})
            ):
                outcome = yield from self._run(WallsOnly(unlimited._replace(wants_path=False)))
                if outcome.walls < 0:
                    yield Outcome(self.name)
            return
        trials.sort(key=lambda trial: -trial.total(trial.rate, budget))
        least = trials[0].total(trials[0].rate, budget)
        # A rounded price is a little low, and so the path that fits may cost a little more.
        most = min(fitting) * 1.002 + problem.cost_range.least_positive / 2
        bounds = yield from self._bounds(trials, most)
        room = max((min(fitting) - least) / 16, least * 1e-5, problem.cost_range.least_positive / 2)
        while True:
            highest = min(least + room, most)
            price = int(min(highest * problem.pricing.straight, FOREVER))
            band = _Band(problem, bounds)
            is_last = price >= band.state.most_price
            band.state.most_price = bounds["most_price"] = min(price, band.state.most_price)
            outcome = yield from self._run(band)
            del bounds["most_price"]
            if is_last or (outcome.walls >= 0 and outcome.price <= price * (1 - 100 * MARGIN)):
                yield outcome
            band.release()
            if highest == most:
                return
            room *= ROOM_GROWTH

    def _try_rates(self) -> Any:
        """Look for the rate whose bound is highest. Return a trial of each rate that was tried."""
        problem, budget, costs = self.problem, self.problem.budget, self.problem.cost_range
        expected = 16 * (costs.typical * sum(problem.graph.padded.shape) + costs.most)
        trials: list[_Trial] = []
        rate, over, fitting = 0.0, None, None
        while len(trials) < MOST_RATES and 0 < expected < math.inf:
            search = Relaxation(problem, rate, expected)
            outcome = yield from self._run(search)
            if not outcome or outcome.walls < 0:
                break
            trials.append(
                trial := _Trial(
                    search, search.wall_price / search.scale, outcome.cost, outcome.walls
                )
            )
            over, fitting = (over, trial) if trial.walls <= budget else (trial, fitting)
            if not over:
                break
            if fitting:  # try the rate at which the two paths tie, unless that can gain little
                rate = (fitting.cost - over.cost) / (over.walls - fitting.walls)
                least = max(each.total(each.rate, budget) for each in trials)
                if over.total(rate, budget) - least <= max(
                    (fitting.cost - least) / 16, least * 1e-5
                ):
                    break
            else:
                rate = RATE_GROWTH * rate or (over.cost + costs.typical) / budget / RATE_GROWTH
            expected = 2 * (over.cost + rate * over.walls) + costs.typical
        return trials

    def _bounds(self, trials: list[_Trial], most: float) -> Any:
        """Return the fields of `dijkstra`'s state that hold the best trials' bounds."""
        padded, straight = self.problem.graph.padded, self.problem.pricing.straight
        stride = padded.size + WIDTHS[1].side * padded.strides[0]  # tiles overhang the map
        planes, rates = memory.empty(BOUNDS * stride, np.uint32), list[float]()
        for search, rate, _, _ in trials:
            if len(rates) < 2 * BOUNDS and search.extend(most + rate * self.problem.budget):
                yield from self._run(search)
                if search.has_given_up:
                    continue
                plane = planes[len(rates) // 2 * stride :][:stride]
                plane.fill(search.lanes.far)
                search.collect(plane[padded.origin :], 0, 0, padded.strides[0])
                if search.slack:
                    plane -= np.minimum(plane, search.slack)
                rates += [straight / search.scale * (1 - MARGIN), rate * straight * (1 + MARGIN)]
            search.release()
        return {"bound_planes": planes, "bound_stride": stride, "bound_rates": np.array(rates)}
