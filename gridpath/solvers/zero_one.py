"""`zero-one`: 0-1 BFS by detours for the shortest path, or by walls alone for the fewest.

A *detour* is a step away from the goal. This file drives the kernel in `kernels/zero_one.py`.
"""

from typing import ClassVar

import numpy as np

from gridpath.engine import memory
from gridpath.engine.graph import NOTHING
from gridpath.kernels import parents, zero_one
from gridpath.kernels.protocol import QUEUE_FULL
from gridpath.solvers.dijkstra import Dijkstra
from gridpath.solvers.labels import LabelSearch
from gridpath.solvers.prices import set_links
from gridpath.solvers.search import BASICS
from gridpath.solvers.tape import first_chunk

NODES = 1 << 14


class ZeroOne(LabelSearch):
    name, ns_per_work = "zero-one", 45
    kernel, trace_kernel = zero_one.advance, parents.trace
    supports = BASICS | {"a budget"}
    counts_detours: ClassVar[bool] = True
    state: zero_one.ZeroOneState

    def _allocate(self) -> zero_one.ZeroOneState:
        nodes = NODES + self._room_for_starts()
        return zero_one.ZeroOneState(
            path=NOTHING,
            best_remaining=self._counters(),
            stride=self.problem.graph.padded.strides[0] * self.counts_detours,
            ring=np.empty(zero_one.RING, np.int64),
            nodes=memory.empty(nodes * zero_one.NODE_SIZE, np.int64),
            tape=first_chunk(np.int64),
        )

    def _begin(self) -> None:
        super()._begin()
        set_links(self.state, self.problem, self.problem.pricing)

    def _handle_status(self, status: int) -> bool:
        if status == QUEUE_FULL:
            self.state.nodes = memory.grown(self.state.nodes)
        return status == QUEUE_FULL or super()._handle_status(status)

    def _prepare_reuse(self) -> bool:
        """The next search clears the counters of the labels on the tape, so it must have all."""
        return not self._tape.has_turned


class WallsOnly(ZeroOne):
    """The classic 0-1 BFS. Its outcome has the fewest walls, and a length that means nothing."""

    counts_detours = False
    supports = Dijkstra.supports - {"limit", "a move that spends over 254"}
