"""A large budget with costs: put a cost on walls, to bound what the rest of a path must cost.

A *label* is one way to reach a cell. With costs and a budget in the hundreds, each cell has
hundreds of labels that no other beats in both cost and walls, which is too many to list. Lagrangian
relaxation rules nearly all of them out.

Let each unit of budget cost some *rate*, and drop the budget. One plain search then gives each cell
the least `cost + rate * walls` of any path to the goal. A path from there that may still spend r
must cost at least that, less `rate * r`. A few such searches find the rate whose bound at the start
is highest. `dijkstra` then looks for a path that costs little more than that bound, and drops every
label that the bounds put higher. If it finds none, it tries again with more room. The bounds only
drop labels, so the answer is exact however good they are.
"""

import math
from collections.abc import Generator
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gridpath.engine import memory
from gridpath.engine.problem import Problem
from gridpath.solvers.dijkstra import Dijkstra
from gridpath.solvers.relaxation import WIDTH, Relaxation
from gridpath.solvers.search import FOREVER, Outcome, Search
from gridpath.solvers.tiles import Tiles
from gridpath.solvers.zero_one import WallsOnly

Value = TypeVar("Value")
Pausable = Generator[None, None, Value]  # yields wherever it can be paused, and returns a value

TURN = 5_000_000  # nanoseconds of work between pauses
MOST_RATES = 12
RATE_GROWTH = 4  # until some rate is high enough that its path fits the budget
BOUNDS = 3  # how many rates' bounds are kept, since each costs every label a look-up
ROOM_GROWTH = 1.6  # the labels grow as about the cube of the room, so this wastes little
MARGIN = 1e-8  # covers the rounding of floats and of √2 when prices are compared across searches


class _Trial(NamedTuple):
    """The best path at one rate."""

    search: Relaxation
    rate: float
    cost: float
    walls: int

    def total(self, rate: float, budget: int) -> float:
        """Return the path's cost, plus a rate for each wall over the budget."""
        return self.cost + rate * (self.walls - budget)

    def bound(self, budget: int) -> float:
        """No path within the budget costs less than this."""
        return self.total(self.rate, budget)


class _Bounded(Dijkstra):
    """`dijkstra` that drops each label which the bounds put over a highest price."""

    def __init__(self, problem: Problem, bounds: dict[str, Any], highest: int) -> None:
        super().__init__(problem)
        self._bounds, self._highest = bounds, highest
        self.is_complete = highest >= self.state.most_price  # no higher price would count anyway
        self.state.update(**bounds, most_price=min(highest, self.state.most_price))

    def _replica(self) -> Dijkstra:
        return _Bounded(self.problem, self._bounds, self._highest)


class PricedWalls(Search):
    """Finds only the first path. It gives up after that, or if the relaxation is of no use."""

    name, ns_per_work = Dijkstra.name, 1
    supports = Tiles.supports

    def __init__(self, problem: Problem) -> None:
        self.problem, self._nanoseconds = problem, 0
        self._turns = self._solve()

    @property
    def work(self) -> int:
        return self._nanoseconds

    def advance(self, until: int = FOREVER) -> Outcome | None:
        while not self.has_given_up and self._nanoseconds < until:
            try:
                next(self._turns)
            except StopIteration as end:
                self.has_given_up = True
                outcome: Outcome | None = end.value
                return outcome
        return None

    def _run(self, search: Search) -> Pausable[Outcome | None]:
        """Run a search in short turns. Return its outcome, or None if it gives up."""
        while not search.has_given_up:
            work = search.work
            outcome = search.advance(work + 1 + TURN // search.ns_per_work)
            self._nanoseconds += (search.work - work) * search.ns_per_work
            if outcome:
                return outcome
            yield
        return None

    def _solve(self) -> Pausable[Outcome | None]:
        problem, budget = self.problem, self.problem.budget
        trials = yield from self._try_rates()
        fitting = [trial.cost for trial in trials if trial.walls <= budget]
        if not fitting:
            return (yield from self._rule_out()) if trials else None
        trials.sort(key=lambda trial: -trial.bound(budget))
        # The answer costs from `least` to `most`. Prices were rounded down, so the path that fits
        # may cost a little more than it seemed to.
        half_step = problem.cost_range.least_positive / 2
        least, most = trials[0].bound(budget), min(fitting) * 1.002 + 2 * half_step
        bounds = yield from self._bounds(trials, most)
        room = max(_small_part(least, min(fitting)), half_step)
        while True:
            highest = min(least + room, most)
            price = int(min(highest * problem.pricing.straight, FOREVER))
            search = _Bounded(problem, bounds, price)
            outcome = yield from self._run(search)
            if not outcome or search.is_complete:
                return outcome
            # Very near the highest price, rounding may have dropped a better path.
            if outcome.walls >= 0 and outcome.price <= price * (1 - 100 * MARGIN):
                return outcome
            search.release()
            if highest == most:
                return None
            room *= ROOM_GROWTH

    def _rule_out(self) -> Pausable[Outcome | None]:
        """Return the outcome of no path, if even the fewest walls are over the budget."""
        options = self.problem.options - {"limit"}
        unlimited = self.problem._replace(options=options, wants_path=False)
        if WallsOnly.refusal(unlimited):
            return None
        outcome = yield from self._run(WallsOnly(unlimited))
        return Outcome(self.name) if outcome and outcome.walls < 0 else None

    def _try_rates(self) -> Pausable[list[_Trial]]:
        """Look for the rate whose bound is highest. Return a trial of each rate that was tried."""
        problem, budget, costs = self.problem, self.problem.budget, self.problem.cost_range
        expected = 16 * (costs.typical * sum(problem.graph.padded.shape) + costs.most)
        trials: list[_Trial] = []
        rate = 0.0
        over = fitting = None  # the latest trials whose paths were over the budget, and within it
        while len(trials) < MOST_RATES and 0 < expected < math.inf:
            search = Relaxation(problem, rate, expected)
            outcome = yield from self._run(search)
            if not outcome or outcome.walls < 0:
                break
            trial = _Trial(search, search.wall_price / search.scale, outcome.cost, outcome.walls)
            trials.append(trial)
            if trial.walls <= budget:
                fitting = trial
            else:
                over = trial
            if not over:  # the budget does not bind
                break
            if fitting:  # try the rate at which the two paths tie, unless that can gain little
                rate = (fitting.cost - over.cost) / (over.walls - fitting.walls)
                least = max(each.bound(budget) for each in trials)
                if over.total(rate, budget) - least <= _small_part(least, fitting.cost):
                    break
            elif rate:
                rate *= RATE_GROWTH
            else:  # at first, the whole budget is worth a fraction of the path's cost
                rate = (over.cost + costs.typical) / budget / RATE_GROWTH
            expected = 2 * (over.cost + rate * over.walls) + costs.typical
        return trials

    def _bounds(self, trials: list[_Trial], most: float) -> Pausable[dict[str, Any]]:
        """Return the fields of `dijkstra`'s state that hold the first few trials' bounds.

        Each bound is a plane of prices, with two rates that convert to `dijkstra`'s prices: one for
        a price in the plane, and one for a unit of budget.
        """
        padded, straight = self.problem.graph.padded, self.problem.pricing.straight
        stride = padded.size + WIDTH.side * padded.strides[0]  # tiles overhang the map
        planes = memory.empty(BOUNDS * stride, np.uint32)
        rates: list[tuple[float, float]] = []
        for search, rate, _, _ in trials:
            if len(rates) < BOUNDS and search.extend(most + rate * self.problem.budget):
                yield from self._run(search)
                if search.has_given_up:
                    continue
                plane = planes.reshape(BOUNDS, stride)[len(rates)]
                plane.fill(search.lanes.far)
                search.collect(plane[padded.origin :], 0, 0, padded.strides[0])
                if search.slack:
                    plane -= np.minimum(plane, search.slack)
                for_price = straight / search.scale * (1 - MARGIN)
                rates.append((for_price, rate * straight * (1 + MARGIN)))
            search.release()
        return {"bound_planes": planes, "bound_stride": stride, "bound_rates": np.ravel(rates)}


def _small_part(least: float, most: float) -> float:
    """Return a difference that is small beside the gap between two bounds on a cost."""
    return max((most - least) / 16, least * 1e-5)
