"""The driver of the searches that keep one counter a cell, and trace their path from a tape.

A *label* is one way to reach a cell, and its `remaining` is its unspent budget plus one. A cell's
*counter* is the most `remaining` of any label there. The *tape* records each label's parent.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine import memory
from gridpath.engine.problem import Problem
from gridpath.kernels.labels import LabelState
from gridpath.kernels.protocol import PAUSED, TAPE_FULL
from gridpath.solvers.kernel_search import SLICE, KernelSearch
from gridpath.solvers.search import Outcome
from gridpath.solvers.tape import Chunk, Tape

NOWHERE = (0,)  # these kernels need a goal, so a field gets one on the border, which is not reached


class LabelSearch(KernelSearch):
    state: LabelState

    def __init__(self, problem: Problem, floor: tuple[NDArray[Any], int] | None = None) -> None:
        """`floor` gives the least `remaining` that a label may have: by cell, and at a goal."""
        self._floor, self._tape = floor, Tape()
        super().__init__(problem if len(problem.goals) else problem._replace(goals=NOWHERE))

    def _buffer_key(self) -> object:
        problem = self.problem
        # The queue has room for the starts from the first, so their number matters too.
        room = (len(problem.starts) >> 4).bit_length()
        return (
            type(self),
            counter_type(problem.budget),
            problem.wants_path,
            room,
            self._floor is None,
            not problem.turn_cost,
        )

    def _counters(self, headings: int = 1) -> NDArray[Any]:
        """Return fresh counters. With a cost for turns, each cell has one for each heading."""
        problem = self.problem
        size, dtype = problem.graph.padded.size * headings, counter_type(problem.budget)
        counters = memory.zeros(size, dtype, is_sparse=problem.limit is not None)
        if self._floor:
            counters.reshape(-1, headings).T[...] = self._floor[0] - (self._floor[0] > 0)
        return counters

    def _room_for_starts(self) -> int:
        return 2 * len(self.problem.starts) + 16

    def _begin(self) -> None:
        super()._begin()
        if self._floor:
            self.state.best = self._floor[1] - 1

    def _handle_status(self, status: int) -> bool:
        if status == TAPE_FULL:
            self._tape.turn(self.state, keep=self.problem.wants_path)
        return status == TAPE_FULL

    def _outcome(self) -> Outcome | None:
        state, graph = self.state, self.problem.graph
        measures = self.name, state.budget + 1 - state.best, state.length, state.length - 1
        if not self.problem.wants_path:
            return Outcome(*measures)
        return Outcome(*measures, *graph.path_of(self._trace()))

    def _trace(self) -> NDArray[np.int64]:
        """Return the path's cells, in a buffer that the next trace reuses. It uses up the tape."""
        state, chunks = self.state, self._tape.full
        if state.length > len(state.path):
            state.path = memory.empty(state.length, np.int64)
        cells = np.asarray(state.path)[: state.length]
        state.untraced = len(cells)
        while self._bound.call(type(self).trace_kernel) == PAUSED:
            if chunks[-1] is None:
                chunks = self._replica()._replay(len(chunks))
            chunk = chunks.pop()
            assert chunk is not None
            state.update(tape=chunk, written=len(chunk))
        return cells

    def _replay(self, chunks: int) -> list[Chunk | None]:
        """Search until the tape has so many full chunks, of which it holds the latest."""
        while len(self._tape.full) < chunks:
            self.state.stop = self.state.work + SLICE // self.ns_per_work + 1
            self._handle_status(self._bound.run())
        return self._tape.full

    def _replica(self) -> "LabelSearch":
        """Return the same search from its beginning, to make again the chunks that were let go."""
        return type(self)(self.problem, self._floor)


def counter_type(budget: int) -> type[np.unsignedinteger[Any]]:
    """Return the narrowest counter that holds `budget + 1`."""
    return np.uint8 if budget < 0xFF else np.uint16 if budget < 0xFFFF else np.uint32
