"""The driver of the searches whose kernels write a path as rows and columns: `tiles` and `jump`."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from gridpath.engine import memory
from gridpath.engine.graph import NOTHING, Positions
from gridpath.engine.problem import Problem
from gridpath.jit import bind
from gridpath.kernels.protocol import QUEUE_FULL
from gridpath.kernels.routes import RouteState
from gridpath.solvers.kernel_search import KernelSearch

PATH_CELLS = 1 << 12
MOST_KEPT_PATH_CELLS = 1 << 17


class RouteSearch(KernelSearch):
    state: RouteState

    def _route_fields(self) -> dict[str, Any]:
        padded = self.problem.graph.padded
        sizes = {"rows": padded.shape[0], "columns": padded.shape[1], "stride": padded.strides[0]}
        return sizes | {"path": NOTHING, "broken": NOTHING}

    def _make_room(self, cells: int) -> None:
        """Give the state empty buffers for a path and its broken walls."""
        state, bound = self.state, self._bound
        if bound.path_buffers is None or 2 * cells > len(state.path):
            bound.path_buffers = None  # until the state has the new ones, in case of Ctrl-C
            path, broken = memory.empty(4 * max(cells, PATH_CELLS), np.int64).reshape(2, -1, 2)
            state.update(path=path.ravel(), broken=broken.ravel())
            bound.path_buffers = path, broken
        state.path_at = state.broken_at = len(state.path)

    def prepare_short_run(self, work: int) -> tuple[Callable[[], int], Callable[[], int], Any]:
        """Return the kernel, set to stop after so much work, with its tracer and their buffers."""
        self._make_room(1)
        self.state.stop = work
        return self._bound.run, bind(type(self).trace_kernel, self.state), self._bound.path_buffers

    def copy_for(self, problem: Problem) -> Self:
        """Return a search that goes on with this one's buffers, but may change its own plans."""
        search = object.__new__(type(self))  # `copy.copy` takes as long as a short query
        vars(search).update(vars(self), problem=problem)
        return search

    def is_as_planned(self, state: RouteState, path_buffers: Any) -> bool:
        """Return whether the search still has the buffers that `prepare_short_run` gave out."""
        return (
            self.state is state
            and self._bound.path_buffers is path_buffers
            and self._prepare_reuse()
        )

    def grow(self) -> bool:
        """Enlarge the buffer that the kernel found full. Return False if the search gave up."""
        return self._handle_status(QUEUE_FULL) and not self.has_given_up

    def has_no_path(self) -> bool:
        """Once the kernel is exhausted, return whether it is sure that there is no path."""
        return True

    @abstractmethod
    def exact_cost(self, length: int) -> float | None:
        """Return the cost of the path that has just been traced, if its price tells it."""

    def _trace(self, cells: int) -> tuple[Positions, Positions]:
        """Return the path that was found, and its broken walls. It should have so many cells."""
        state, bound = self.state, self._bound
        self._make_room(cells)
        path, broken = bound.path_buffers
        if bound.call(type(self).trace_kernel) == QUEUE_FULL:
            return self._trace(len(state.path))
        if cells > MOST_KEPT_PATH_CELLS:
            bound.path_buffers = None
            state.update(path=NOTHING, broken=NOTHING)
        return path[state.path_at >> 1 :].copy(), broken[state.broken_at >> 1 :].copy()
