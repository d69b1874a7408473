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

from gridpath.engine.graph import Positions
from gridpath.engine.problem import Problem
from gridpath.jit import bind
from gridpath.kernels.protocol import EXHAUSTED, IMPROVED, PAUSED, State
from gridpath.model.query import Query
from gridpath.model.result import Result

FOREVER = 1 << 62
SLICE = 20_000_000  # nanoseconds of work between returns to Python, where Ctrl-C is seen

# What every solver supports. Without a budget, a large agent is a point on the inflated map, and
# `closest` is a second search.
BASICS = frozenset({"size", "radius", "closest", "hard walls"})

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

    def result(self, query: Query) -> Result:
        solver, walls, length, cost, path, broken = self
        if path is None or broken is None:
            path = broken = np.empty((0, len(query.shape)), np.int64)
        k = walls if query.k is None else query.k
        return Result(length, cost, walls, path, broken, k, solver, query)


class Search(ABC):
    """Drives one kernel. A subclass allocates its buffers, and declares what it supports."""

    name: str
    kernel: ClassVar[Callable[[Any], int]]
    ns_per_work: int  # roughly. It is a constant, so that `auto` never depends on the clock.
    supports: ClassVar[frozenset[str]]  # see `Problem.features`; any other feature is refused
    has_given_up = False  # for want of memory or of digits
    state: State

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._spares = problem.graph.spare_buffers[self._buffer_key()]
        try:
            self.state, self._run = self._spares.pop()
        except IndexError:
            self._attach(self._allocate())
        self._begin()

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        """Name something in this problem that the solver cannot take, or return None."""
        return min(problem.features() - cls.supports, default=None)

    def _buffer_key(self) -> object:
        """Searches of one graph with the same key can use each other's buffers."""
        return type(self)

    @abstractmethod
    def _allocate(self) -> State:
        """Return a state for the kernel, with its buffers and all that follows from the graph."""

    def _attach(self, state: State) -> None:
        nothing = np.empty(0, np.int64)
        self.state = state.update(starts=nothing, goals=nothing, **self.problem.graph.kernel_fields)
        self._run = bind(type(self).kernel, state)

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
            status = self._run()
            if status == IMPROVED:
                return self._outcome()
            if status == PAUSED:
                if tell := watcher.get():
                    tell(self.name, state.work)
                if state.work >= until:
                    break
            elif not status:
                raise RuntimeError(f"the {self.name} kernel failed")
            elif not self._handle_status(status) and status == EXHAUSTED:
                return Outcome(self.name)
        return None

    @abstractmethod
    def _handle_status(self, status: int) -> bool:
        """Do what the kernel stopped for, or give up. Return whether anything was done."""

    @abstractmethod
    def _outcome(self) -> Outcome:
        """Describe the path that the kernel has just found."""

    def reached(self) -> Window | None:
        """After a search that found no path, return a mask of all that the starts can reach.

        Return None if this search does not know.
        """
        return None

    def release(self) -> None:
        """End the search. Its buffers are kept, unless they have grown too large to be worth it."""
        if not self.has_given_up and self._prepare_reuse():
            self._spares.append((self.state, self._run))

    def free(self) -> None:
        """Let go of the buffers of a search that has given up, before another takes its own."""
        work, self._run = self.work, int
        self.state = State(work=work)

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
