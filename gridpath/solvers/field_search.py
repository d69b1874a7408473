"""A *field*: a search from some cells that goes on until every cell has its best path.

It serves every *budget*, or number of walls that a path may break, up to its own. If it has a
*limit*, it leaves out the paths that cost more.

Searches add up *prices*, which are costs times a *scale*, as whole numbers. One scale usually
serves. But where costs must be rounded (see `engine/pricing.py`) and span many orders of magnitude,
no one scale suits both the near cells and the far ones. A price is *doubtful* if it is so low that
rounding may matter. The field is then searched again at finer scales, each up to a lower limit, and
a question goes to the finest search that reaches its cell.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.graph import Positions
from gridpath.engine.lock import MapLock
from gridpath.engine.pricing import MOST_PATH_PRICE, MOST_ROUNDED_PRICE
from gridpath.engine.problem import Problem
from gridpath.errors import GridError
from gridpath.model.positions import Position
from gridpath.solvers import auto
from gridpath.solvers.bfs import Bfs
from gridpath.solvers.label_field import BfsField, DijkstraField, LabelField
from gridpath.solvers.rescaling import coarser
from gridpath.solvers.search import FOREVER, OVERFLOWED, Outcome, Window
from gridpath.solvers.tiled_field import TiledField

Integers = NDArray[np.int64]
Paths = TiledField | LabelField  # a finished search from which paths can be read
Question = Callable[[Paths, Integers], NDArray[Any]]  # takes budgets, and gives -1 for no answer


class FieldSearch:
    def __init__(self, problem: Problem, may_ignore_budget: bool = True) -> None:
        self.problem = problem = _for_whole_map(problem._replace(goals=(), goal_costs=None))
        if refusal := DijkstraField.refusal(problem):  # if this refuses, so do all the others
            raise GridError(f"a field cannot take {refusal}")
        self._lock = MapLock()  # reading a path uses the search's buffers, so threads take turns
        self._scales: list[_OneScale] = []  # the finest first
        self._smaller: dict[int, FieldSearch] = {}  # the same field with less budget
        overflows = 0
        while True:  # a scale that is coarse enough never overflows, and a fine one has no doubt
            scale = _OneScale(problem, may_ignore_budget)
            if scale.has_overflowed:
                problem = problem._replace(pricing=coarser(problem, overflows))
                overflows += 1
                continue
            self._scales.insert(0, scale)
            if not (doubtful := scale.doubtful_price()):
                break
            finer = _for_prices_under(problem, doubtful)
            if finer.limit == problem.limit:  # the finer search will cover all that this one did
                del self._scales[0]
            problem = finer

    def lengths(self) -> NDArray[Any]:
        """Return a new array of each cell's path length, or its cost if steps differ, or -1."""
        values, *coarser_values = (self._lock.alone(scale.lengths) for scale in self._scales)
        for others in coarser_values:
            np.copyto(values, others, where=values < 0)
        return values

    def reached(self) -> Window:
        """Return a mask of the cells that have a path, and the position of the mask's corner."""
        tiled = self._scales[-1].length_search
        window = tiled.reached() if isinstance(tiled, TiledField) else None
        return window or (self.lengths() >= 0, (0,) * len(self.problem.graph.padded.shape))

    def path(self, position: Position, budget: int) -> Outcome:
        """Return the best path within a budget between a position and the search's starts."""
        budget = min(budget, self.problem.budget)
        outcome = Outcome("field")
        allowed = self.problem.graph.budgets_for_moves([position], np.array([budget], np.int64))

        def trace(paths: Paths, allowed: Integers) -> Integers:
            nonlocal outcome
            if outcome.walls < 0:
                outcome = paths.path(position, int(allowed[0]))
            return np.array([outcome.walls])

        if self._ask(trace, allowed)[0] < 0:
            return outcome
        # If the position is itself a wall, it may use budget that the search did not count.
        standing = budget - int(allowed[0])
        return outcome._replace(walls=outcome.walls + standing)

    def step(self, positions: Positions, budgets: Integers) -> None:
        """Move each position one step along its best path within its budget, if it has one."""
        allowed = self.problem.graph.budgets_for_moves(positions, budgets)
        # `look_up` returns the prices, and also moves `positions` one step in place.
        self._ask(lambda paths, allowed: paths.look_up(positions, allowed), allowed)

    def costs_at(self, positions: Positions, budgets: Integers) -> NDArray[Any]:
        """Return each position's cost within its budget, or -1. This overwrites `positions`."""

        def costs(paths: Paths, allowed: Integers) -> NDArray[Any]:
            prices = paths.look_up(positions, allowed)
            if self.problem.has_unit_steps:
                return prices
            pricing = paths.problem.pricing
            if isinstance(paths, TiledField):  # which uses a coarser ratio for √2 if it can
                pricing = paths.lanes.pricing
            return np.where(prices < 0, -1, pricing.cost(prices))

        return self._ask(costs, self.problem.graph.budgets_for_moves(positions, budgets))

    def sources(self) -> Integers:
        """Return the number of the start that each cell's path leads to, or -1."""
        shape = self.problem.graph.padded.shape
        positions = np.indices(shape).reshape(len(shape), -1).T.copy()
        budgets = np.full(len(positions), self.problem.budget)
        allowed = self.problem.graph.budgets_for_moves(positions, budgets)
        sources: Integers = self._ask(lambda paths, each: paths.sources(positions, each), allowed)
        return sources.reshape(shape)

    def _ask(self, question: Question, budgets: Integers) -> NDArray[Any]:
        """Put a question about some cells to each search in turn. A cell keeps its first answer."""

        def ask() -> NDArray[Any]:
            answers: Any = -1
            waiting = budgets  # an answered cell gets a budget of -1, so later searches skip it
            for scale in self._scales:
                answers = np.maximum(answers, question(scale.paths(), waiting))
                if scale.least_budget or scale is not self._scales[-1]:
                    waiting = np.where(answers < 0, waiting, -1)
                    # A search that ignored the budget leaves lower ones to a field that heeds it.
                    too_small = np.where(waiting < scale.least_budget, waiting, -1)
                    if (needed := int(too_small.max(initial=-1))) >= 0:
                        more = self._field_for(needed)._ask(question, too_small)
                        answers = np.maximum(answers, more)
                        waiting = np.where(too_small < 0, waiting, -1)
            return np.asarray(answers)

        return self._lock.alone(ask)

    def _field_for(self, budget: int) -> "FieldSearch":
        """Return a field with at least this budget. Its paths may need other scales."""
        # Budgets are rounded up to one less than a power of two, so there are few such fields.
        budget = min((1 << budget.bit_length()) - 1, self.problem.budget)
        if budget not in self._smaller:
            problem = self.problem._replace(budget=budget)
            self._smaller[budget] = FieldSearch(problem, may_ignore_budget=False)
        return self._smaller[budget]


def _for_whole_map(problem: Problem) -> Problem:
    """Start with a scale that should hold the costliest path of the field."""
    pricing, costs = problem.pricing, problem.cost_range
    # The guess is a path four times across the map, and a few steps on its worst ground.
    highest = 4 * costs.typical * sum(problem.graph.padded.shape) + 32 * costs.most
    highest = min(highest, 2 * (problem.limit or highest), 1e308) * pricing.straight
    if pricing.denominator or not pricing.most < highest < np.inf:
        return problem
    return problem._replace(pricing=pricing.rescaled(pricing.most / highest))


def _for_prices_under(problem: Problem, doubtful: int) -> Problem:
    """Return the problem with a limit that takes in the doubtful cells, and a scale to suit it."""
    pricing, limit = problem.pricing, problem.limit
    # Rounding took less than one from each term of each step, so their true prices are under this.
    highest = doubtful + pricing.terms * problem.graph.padded.size
    if limit is None or highest / pricing.straight < limit:
        limit = highest / pricing.straight
    # `tiles` needs the lower ceiling, so keep to that if the scale can still grow fourfold.
    most = MOST_ROUNDED_PRICE if 8 * highest <= MOST_ROUNDED_PRICE else MOST_PATH_PRICE
    factor = min(most / 2, MOST_PATH_PRICE >> 4) / highest  # both leave room against overflow
    return problem._replace(limit=limit, pricing=pricing.rescaled(factor, most))


class _OneScale:
    """The searches of a field at one scale. `auto.py` says how long `tiles` may run, and why.

    `tiles` goes first. If a large budget slows it, the next try ignores the budget, which is right
    if no best path exceeds it. After that come `bfs`, the rest of `tiles`, and `dijkstra`.
    """

    length_search: TiledField | DijkstraField | BfsField | None = None  # the first to finish
    _paths: Paths | None = None
    least_budget = 0  # if the budget was ignored, a smaller one than this may need other paths
    has_overflowed = False

    def __init__(self, problem: Problem, may_ignore_budget: bool) -> None:
        self._problem = problem
        has_bfs = not Bfs.refusal(problem)
        tiles = None if TiledField.refusal(problem) else TiledField(problem)
        is_large = may_ignore_budget and auto.has_many_layers(problem, tiles)
        allowance: Callable[[Any], float] | None = auto.field_allowance if has_bfs else None
        if is_large:
            allowance = auto.few_layers_allowance
        if tiles and self._finish(tiles, allowance):
            self._paths = tiles
        elif is_large and self._finish(labels := LabelField(problem, ignores_budget=True)):
            self._paths, self.least_budget = labels.index(), labels.most_spent
        elif has_bfs:
            pass  # it keeps no paths, so it is run only if the lengths are asked for
        elif tiles and self._finish(tiles):
            self._paths = tiles
        else:
            self._finish(DijkstraField(problem))

    def _finish(self, search: Any, allowance: Callable[[Any], float] | None = None) -> bool:
        """Run a search to its end. Return False if it gave up or did more than its allowed work."""
        outcome = search.finish() if isinstance(search, DijkstraField) else None
        while not (outcome or search.has_given_up):
            if (until := int(allowance(search)) if allowance else FOREVER) <= search.work:
                break
            outcome = search.advance(until)
        if outcome and isinstance(search, TiledField):
            search.lend_buffers()  # to the next field, once this one is freed
        if outcome and not self.length_search:
            self.length_search, self.has_overflowed = search, outcome.price == OVERFLOWED
        return outcome is not None

    def doubtful_price(self) -> int:
        """Return a number above every doubtful price, or 0 if there is none."""
        pricing, costs = self._problem.pricing, self._problem.cost_range
        if pricing.is_fine_enough(costs) or not isinstance(
            self.length_search, TiledField | DijkstraField
        ):
            return 0
        doubtful = self.length_search.doubtful_price()
        # If only a price of 0 is doubtful, it is right unless some cost above 0 was rounded to it.
        return 0 if doubtful == 1 and costs.least_positive * pricing.straight >= 2 else doubtful

    def lengths(self) -> NDArray[Any]:
        if not self.length_search:
            self._finish(BfsField(self._problem))
        assert self.length_search
        return self.length_search.lengths()

    def paths(self) -> Paths:
        """Return a search from which paths can be read, and make one if there is none yet."""
        if not self._paths:
            tiles = None if TiledField.refusal(self._problem) else TiledField(self._problem)
            if tiles and self._finish(tiles):
                self._paths = tiles
            else:
                # This is a `DijkstraField` that keeps its labels, so it finds the same prices.
                self._finish(labels := LabelField(self._problem))
                self._paths = labels.index()
        return self._paths
