"""The driver of a search that is one compiled kernel.

A search object is the progress of one query. Its buffers are in the kernel's state, which `release`
leaves with the graph. A later query takes them from there, and sets all progress back to zero.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from gridpath.engine.problem import Problem
from gridpath.jit import bind
from gridpath.kernels.graph import GraphState
from gridpath.kernels.protocol import IMPROVED, PAUSED
from gridpath.solvers.search import FOREVER, Outcome, Search, watcher

SLICE = 20_000_000  # nanoseconds of work between returns to Python, where Ctrl-C is seen


class BoundKernel:
    """A kernel with the state that it runs on. This is what one query leaves for the next."""

    def __init__(self, kernel: Callable[[Any], int], state: Any) -> None:
        self.state, self.run = state, bind(kernel, state)
        self._others: dict[object, Callable[[], int]] = {}
        self.prepared_for: object = None  # what the state's `Kept` fields were last set from
        self.path_buffers: Any = None  # arrays that view the state's buffers

    def call(self, kernel: Callable[[Any], int]) -> int:
        """Run another kernel on the same state."""
        run = self._others.get(kernel) or self._others.setdefault(kernel, bind(kernel, self.state))
        if status := run():
            return status
        raise RuntimeError(f"the kernel {kernel.__name__} failed")


class KernelSearch(Search):
    """Drives one kernel. A subclass allocates its buffers, and declares what it supports."""

    kernel: ClassVar[Callable[[Any], int]]
    trace_kernel: ClassVar[Callable[[Any], int]]  # writes the path that `kernel` found
    costs_as: str | None = None  # see `Graph.kernel_fields`
    state: GraphState

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._take_buffers()
        self._begin()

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

    def release(self) -> None:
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
        return self.state.labels
