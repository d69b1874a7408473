"""The protocol of every search: resumable, counting its work, and stopping at each improvement."""

import mmap
from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.problem import Problem
from gridpath.engine.workspace import Workspace
from gridpath.kernels.protocol import State
from gridpath.model.query import Query
from gridpath.model.result import Result

FOREVER = 1 << 62
LEAST_SPARSE = 1 << 20  # bytes


class Search(ABC):
    """Drives one kernel. A subclass allocates its buffers and says what it supports."""

    name: str
    pace: ClassVar[int]  # about the nanoseconds that a unit of its work takes: a constant, no clock
    problem: Problem
    state: State
    has_given_up = False  # for want of memory or of digits
    found = False  # whether the last `advance` ended at a goal
    length: int  # of the last improvement, like the next two
    cost: float
    walls: int

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        """Say what in this problem the solver cannot do, if anything."""
        return None

    @classmethod
    @abstractmethod
    def open(cls, problem: Problem, record: bool, workspace: Workspace) -> "Search":
        """Start a search, on the buffers of an earlier one where that is possible.

        With `record`, it keeps what `result` needs.
        """

    @abstractmethod
    def advance(self, until: int = FOREVER) -> bool:
        """Run to the next improvement, which has fewer walls than the last, or to the end.

        Return False if `work` reached `until` first, or if the search gave up.
        """

    @abstractmethod
    def result(self, query: Query) -> Result:
        """The last improvement with its path, or no path. This ends the search."""

    def is_reusable(self) -> bool:
        """Whether the search stayed so small that its buffers are worth keeping."""
        return False

    @property
    def work(self) -> int:
        return self.state.work

    @property
    def effort(self) -> int:
        """The work so far, in a unit that all solvers share."""
        return self.work * self.pace


class Racer(Search):
    """A search with unit steps that can say how it is getting on."""

    setup = 0  # effort that it may spend before it has labels to show

    @abstractmethod
    def least_length(self) -> int:
        """No improvement still to come is shorter."""

    @abstractmethod
    def lengths_covered(self) -> float:
        """How many lengths its effort would have ruled out, at the pace that it now has."""

    @abstractmethod
    def labels(self) -> int:
        """About how many `bfs` would have made, at the least, to come as far."""


def needs_unit_steps(problem: Problem) -> str | None:
    """The refusal of a search that only counts steps."""
    prices = problem.stencil.prices
    return None if prices.is_unit else "moves octile" if prices.octile else "costs"


def needs_tolls(problem: Problem) -> str | None:
    """The refusal of a search in which a move spends the toll of the cell entered, and no more."""
    return "edges, or a large agent with a budget" if problem.stencil.has_spends else None


def needs_no_limit(problem: Problem) -> str | None:
    return None if problem.limit is None else "a limit"


def zeros(problem: Problem, size: int, dtype: type[Any]) -> NDArray[Any]:
    """With a limit few items are used, so ask the system for pages that it clears only then."""
    length = size * np.dtype(dtype).itemsize
    if problem.limit is None or length < LEAST_SPARSE:
        return np.zeros(size, dtype)
    try:
        return np.frombuffer(mmap.mmap(-1, length, access=mmap.ACCESS_COPY), dtype)
    except OSError:
        raise MemoryError from None


def doubled(buffer: Any) -> NDArray[Any]:
    smaller = np.asarray(buffer)
    larger = np.empty(2 * len(smaller), smaller.dtype)
    larger[: len(smaller)] = smaller
    return larger
