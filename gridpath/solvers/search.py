"""The protocol of every search: it can be paused, counts its work, and stops at each improvement.

An *improvement* is a path with fewer walls than the last one found, and so a longer one. *Work* is
a count of a search's own steps. It stands in for time, so that no choice depends on a clock.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.graph import Positions
from gridpath.engine.problem import Problem
from gridpath.model.query import Query
from gridpath.model.result import Result

FOREVER = 1 << 62
OVERFLOWED = -1

# What every solver supports. Without a budget, a large agent is a point on the inflated map, and
# `closest` is a second search.
BASICS = frozenset({"size", "radius", "closest", "hard walls", "step_cost"})
# What the general searches, `bfs`, `dijkstra` and `tiles`, all support.
GENERAL = BASICS | {
    "a budget",
    "limit",
    "several starts or goals",
    "more than 8 pairs of start and goal",
    "diagonal moves",
    "cut corners",
}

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


class Search(ABC):
    """One way to solve a problem."""

    name: str
    ns_per_work: int  # roughly. It is a constant, so that `auto` never depends on the clock.
    supports: ClassVar[frozenset[str]]  # see `Problem.features`; any other feature is refused
    has_given_up = False  # for want of memory or of digits

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        """Name something in this problem that the solver cannot take, or return None."""
        return min(problem.features() - cls.supports, default=None)

    @abstractmethod
    def advance(self, until: int = FOREVER) -> Outcome | None:
        """Run to the next path, which has fewer walls than the last, or to the search's end.

        Return None if `work` reached `until` first, or if the search gave up.
        """

    @property
    @abstractmethod
    def work(self) -> int:
        """A count of the search's own steps so far."""

    @property
    def labels(self) -> int:
        """Roughly how many labels `bfs` would have needed to come as far."""
        return 0

    def bound(self) -> int:
        """With unit steps, return the length below which this search has ruled out any path."""
        return 0

    def reached(self) -> Window | None:
        """After a search that found no path, return a mask of all that the starts can reach.

        Return None if this search does not know.
        """
        return None

    def release(self) -> None:  # noqa: B027
        """End the search, and leave its buffers for a later query if they are worth keeping."""
