"""The driver of the searches whose kernels write a path as rows and columns: `tiles` and `jump`."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from gridpath.engine import memory
from gridpath.engine.graph import Positions
from gridpath.jit import bind
from gridpath.kernels.protocol import State
from gridpath.kernels.routes import RouteState
from gridpath.solvers.search import Search

PATH_CELLS = 1 << 12  # the room that is kept for a path between queries


class RouteSearch(Search):
    state: RouteState
    trace_kernel: ClassVar[Callable[[Any], int]]

    def _attach(self, state: State) -> None:
        padded = self.problem.graph.padded
        state.update(rows=padded.shape[0], columns=padded.shape[1], stride=padded.strides[0])
        _give_room(state, PATH_CELLS)
        super()._attach(state)

    def _trace(self, most_cells: int) -> tuple[Positions, Positions]:
        """Return the path that was found, which has at most so many cells, and its broken walls."""
        state, notes = self.state, vars(self.state)
        if most_cells > PATH_CELLS:
            _give_room(state, most_cells)
        state.path_at = state.broken_at = len(state.path)
        trace = notes.get("trace") or bind(type(self).trace_kernel, state)
        if not trace():
            raise RuntimeError(f"the {self.name} kernel failed")
        path, broken = notes["rooms"]
        path, broken = path[state.path_at >> 1 :].copy(), broken[state.broken_at >> 1 :].copy()
        if most_cells > PATH_CELLS:
            _give_room(state, PATH_CELLS)
        return path, broken


def _give_room(state: State, cells: int) -> None:
    path, broken = memory.empty(4 * cells, np.int64).reshape(2, cells, 2)
    vars(state.update(path=path.ravel(), broken=broken.ravel()))["rooms"] = path, broken
