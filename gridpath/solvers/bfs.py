"""`bfs` and `layered`: breadth-first search with one counter a cell, or with the whole table."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine import memory
from gridpath.engine.graph import NOTHING
from gridpath.engine.problem import Problem
from gridpath.kernels import bfs
from gridpath.kernels.protocol import QUEUE_FULL, SOLID
from gridpath.solvers.labels import LabelSearch, counter_type
from gridpath.solvers.search import FOREVER, GENERAL, Window
from gridpath.solvers.tape import first_chunk

QUEUE_SIZE = 1 << 15
MOST_TABLE_BYTES = 1 << 30


class Bfs(LabelSearch):
    name, ns_per_work = "bfs", 6
    kernel, trace_kernel = bfs.advance, bfs.trace
    supports = GENERAL | {
        "a 3-D map",
        "moves as offsets",  # but not more than 32, since each has a bit in a mask on the tape
        "edges",
        "hex",
        "crossings",
        "a large agent with a budget",
        "a move that spends over 254",
    }
    state: bfs.BfsState
    _has_grown = False

    def _allocate(self) -> bfs.BfsState:
        graph, steps = self.problem.graph, self.problem.graph.steps
        labels = QUEUE_SIZE + 2 * (self._room_for_starts() + len(steps))
        tape_type = np.uint8 if len(steps) <= 8 else np.uint32
        return bfs.BfsState(
            path=NOTHING,
            best_remaining=memory.empty(graph.padded.size, counter_type(self.problem.budget)),
            # A tuple's length is a constant of the kernel, which unrolls the loop over a few moves.
            steps=steps if len(steps) in (4, 6, 8) else array("q", steps),
            step_of_bit=array("q", steps[::-1]),
            reach=2 * max(map(abs, steps)),
            has_corner_rule=graph.free_sides > 0,
            drops_beaten="hard walls" in graph.features or graph.table is not None,
            queue=memory.empty(labels, np.int64),
            tape=first_chunk(tape_type) if self.problem.wants_path else None,
            **{"seen": None, "lengths": None} | self._extra_buffers(),
        )

    def _extra_buffers(self) -> dict[str, NDArray[Any]]:
        return {}

    def _begin(self) -> None:
        super()._begin()
        if self._bound.prepared_for != self.problem.graph.padded.edits:
            self._reset_counters()
        if self.problem.limit is not None:
            self.state.most_length = min(int(self.problem.limit) + 1, FOREVER)

    def _reset_counters(self) -> None:
        """Give each counter the `remaining` that a label must beat in order to enter its cell."""
        graph, counters = self.problem.graph, np.asarray(self.state.best_remaining)
        counters[:] = 0 if graph.table else graph.padded.tolls
        if self._floor:
            counters += self._floor[0] - (self._floor[0] > 0)
        if counters.itemsize > 1:  # such a budget could pay a toll of SOLID
            np.putmask(counters, graph.padded.tolls == SOLID, np.iinfo(counters.dtype).max)
        self.state.end, self._bound.prepared_for = 0, graph.padded.edits

    def _handle_status(self, status: int) -> bool:
        if status == QUEUE_FULL:
            self.state.queue, self._has_grown = memory.grown(self.state.queue), True
        return status == QUEUE_FULL or super()._handle_status(status)

    def reached(self) -> Window | None:
        graph, counters = self.problem.graph, np.asarray(self.state.best_remaining)
        if self.problem.limit is not None:  # it may have marked cells that are past the limit
            return None
        tolls = graph.padded.tolls
        marks = (counters > (0 if graph.table else tolls)) & (tolls != SOLID)
        return graph.padded.inner(marks), (0,) * len(graph.padded.shape)

    def _prepare_reuse(self) -> bool:
        """The next search resets the counters of the labels in the queue, if all are there."""
        if self.state.head != self.state.work:
            self._bound.prepared_for = None
        return not (self._has_grown or self._tape.has_turned or self._floor)


class Layered(Bfs):
    name = "layered"

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        size = problem.graph.padded.size * (problem.budget + 1)
        if size > MOST_TABLE_BYTES:
            return f"a table of {size >> 20} MB (its limit is {MOST_TABLE_BYTES >> 20} MB)"
        return super().refusal(problem)

    def _extra_buffers(self) -> dict[str, NDArray[Any]]:
        size = (self.problem.budget + 1) * self.problem.graph.padded.size
        return {"seen": np.zeros(size, np.uint8)}

    def _prepare_reuse(self) -> bool:
        return False


class Scout(Bfs):
    """A search back from the goals, whose only use is to show that they are walled in."""

    # It ignores costs, since they do not affect what can be reached when there is no limit.
    supports = Bfs.supports - {"limit"}
    supports |= {"costs", "octile moves", "edge_costs", "goal_costs", "turn_cost", "facing"}

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.backward())

    def _outcome(self) -> None:
        self.give_up()

    def reached(self) -> None:
        return None
