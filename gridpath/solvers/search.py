"""The protocol of every search: it can be paused, counts its work, and stops at each improvement.

A `Search` object is the progress of one query, and is never used for another. Its buffers are in
the kernel's state, which `release` leaves with the graph for a later query.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.graph import NOTHING, Positions
from gridpath.engine.pricing import NUDGE, Pricing
from gridpath.engine.problem import Problem
from gridpath.jit import bind
from gridpath.kernels.graph import MOST_PRICE, GraphState
from gridpath.kernels.protocol import IMPROVED, PAUSED
from gridpath.model.query import Query
from gridpath.model.result import Result

FOREVER = 1 << 62
OVERFLOWED = -1
SLICE = 20_000_000  # nanoseconds of work between returns to Python, where Ctrl-C is seen

# What every solver supports. Without a budget, a large agent is a point on the inflated map, and
# `closest` is a second search.
BASICS = frozenset({"size", "radius", "closest", "hard walls", "step_cost"})

# A command sets this to watch a long search. It is called with the solver's name and its work.
watcher: ContextVar[Callable[[str, int], None] | None] = ContextVar("watcher", default=None)

Window = tuple[NDArray[Any], tuple[int, ...]]  # a part of the map, and its first position


class Outcome(NamedTuple):
    """A path that a search found. Its measures are -1 if the search ended without one."""

    solver: str
    walls: int = -1
    length: int = -1
    cost: float = -1
    path: Positions | None = None  # these two are None unless the problem wanted the path
    broken: Positions | None = None
    price: int = 0  # or OVERFLOWED, if there may be a path whose price is too high to hold

    def result(self, query: Query) -> Result:
        solver, walls, length, cost, path, broken, _ = self
        if path is None or broken is None:
            path = broken = np.empty((0, len(query.shape)), np.int64)
        k = walls if query.k is None else query.k
        return Result(length, cost, walls, path, broken, k, solver, query)


def priced_outcome(
    name: str,
    problem: Problem,
    walls: int,
    length: int,
    price: int,
    places: NDArray[np.int64] | None,
) -> Outcome:
    """Describe a path of this price. `places` are the cells that the search went through, if known."""
    cost = price if problem.has_unit_steps else problem.pricing.cost(price)
    if places is None:
        return Outcome(name, walls, length, cost, price=price)
    if not problem.pricing.tells_cost(price):
        cost = problem.cost_of(places)
    return Outcome(name, walls, len(places), cost, *problem.graph.path_of(places), price)


class BoundKernel:
    """A kernel with the state that it runs on. This is what one query leaves for the next."""

    def __init__(self, kernel: Callable[[Any], int], state: Any) -> None:
        self.state, self.run = state, bind(kernel, state)
        self._others: dict[object, Callable[[], int]] = {}
        self.prepared_for: object = None  # what the state's `Kept` fields were last set from
        self.rooms: Any = None  # arrays that view the state's buffers

    def call(self, kernel: Callable[[Any], int]) -> int:
        """Run another kernel on the same state."""
        run = self._others.get(kernel) or self._others.setdefault(kernel, bind(kernel, self.state))
        if status := run():
            return status
        raise RuntimeError(f"the kernel {kernel.__name__} failed")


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
        prices = (
            [scale // costs.range.denominator for scale in scales[:2]]
            if costs
            else pricing.step_prices(1)
        )
        factors[:2] = (min(price, most) for price in prices)
    state.straight, state.diagonal, state.extra = factors


def set_links(state: GraphState, problem: Problem, pricing: Pricing) -> None:
    if problem.graph.links:
        state.links = problem.graph.link_rows(pricing).ravel()


def set_end_prices(state: GraphState, problem: Problem, pricing: Pricing, shift: int = 0) -> None:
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


class Search(ABC):
    """Drives one kernel. A subclass allocates its buffers, and declares what it supports."""

    name: str
    kernel: ClassVar[Callable[[Any], int]]
    trace_kernel: ClassVar[Callable[[Any], int]]  # writes the path that `kernel` found
    ns_per_work: int  # roughly. It is a constant, so that `auto` never depends on the clock.
    supports: ClassVar[frozenset[str]]  # see `Problem.features`; any other feature is refused
    costs_as: str | None = None  # see `Graph.kernel_fields`
    has_given_up = False  # for want of memory or of digits
    state: GraphState

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._take_buffers()
        self._begin()

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        """Name something in this problem that the solver cannot take, or return None."""
        return min(problem.features() - cls.supports, default=None)

    def _take_buffers(self) -> None:
        graph = self.problem.graph
        self._spares: list[BoundKernel] = graph.spare_buffers[self._buffer_key()]
        try:
            self._bound = self._spares.pop()
        except IndexError:
            state = self._allocate().update(**graph.kernel_fields(self.costs_as))
            self._bound = BoundKernel(type(self).kernel, state)
        self.state = self._bound.state

    def load_kernels(self, *others: Callable[[Any], int]) -> None:
        """Compile, or load from the cache, the kernels that may later be run on this state."""
        for kernel in () if self.has_given_up else (type(self).trace_kernel, *others):
            bind(kernel, self.state)

    def _buffer_key(self) -> object:
        """Searches of one graph with the same key can use each other's buffers."""
        return type(self)

    @abstractmethod
    def _allocate(self) -> GraphState:
        """Return a state for the kernel, with the buffers that are its own."""

    def _begin(self) -> None:
        """Give the state what belongs to this query."""
        state, starts, goals = self.state, self.problem.starts, self.problem.goals
        state.restart()
        state.budget = self.problem.budget
        if len(starts) == len(goals) == len(state.starts) == len(state.goals) == 1:
            state.starts[0], state.goals[0] = starts[0], goals[0]  # quicker than new buffers
        else:
            state.update(starts=np.array(starts, np.int64), goals=np.array(goals, np.int64))

    def advance(self, until: int = FOREVER) -> Outcome | None:
        """Run to the next path, which has fewer walls than the last, or to the search's end.

        Return None if `work` reached `until` first, or if the search gave up.
        """
        while not self.has_given_up:
            state = self.state  # `_handle_status` may have replaced it
            state.stop = min(until, state.work + SLICE // self.ns_per_work + 1)
            status = self._bound.run()
            if status == PAUSED:
                if tell := watcher.get():
                    tell(self.name, state.work)
                if state.work >= until:
                    break
            elif not status:
                raise RuntimeError(f"the {self.name} kernel failed")
            elif not self._handle_status(status):
                return self._outcome() if status == IMPROVED else self._no_path()
        return None

    @abstractmethod
    def _handle_status(self, status: int) -> bool:
        """Do what the kernel stopped for, or give up. Return False if it has an outcome instead."""

    @abstractmethod
    def _outcome(self) -> Outcome | None:
        """Describe the path that the kernel has just found."""

    def _no_path(self) -> Outcome:
        return Outcome(self.name)

    def reached(self) -> Window | None:
        """After a search that found no path, return a mask of all that the starts can reach.

        Return None if this search does not know.
        """
        return None

    def release(self) -> None:
        """End the search. Its buffers are kept, unless they have grown too large to be worth it."""
        if not self.has_given_up and self._prepare_reuse():
            self._spares.append(self._bound)

    def give_up(self) -> None:
        """End the search, and let go of its buffers before another search takes its own."""
        self.has_given_up, self.state = True, GraphState(work=self.work)
        del self._bound

    def _prepare_reuse(self) -> bool:
        """Make the buffers fit for another search, or return False."""
        return False

    @property
    def work(self) -> int:
        return self.state.work

    @property
    def labels(self) -> int:
        """Roughly how many labels `bfs` would have needed to come as far."""
        return self.state.labels

    def bound(self) -> int:
        """With unit steps, return the length below which this search has ruled out any path."""
        return 0
