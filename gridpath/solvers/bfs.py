"""`bfs` and `layered`: breadth-first search with one counter a cell, or with the whole table."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.jit import Call
from gridpath.kernels import bfs
from gridpath.kernels.protocol import QUEUE_FULL, WORK
from gridpath.problem import Problem
from gridpath.solvers.search import FEW_ENDS, Search, counter_type, doubled, needs_unit_steps
from gridpath.solvers.tape import Reel, Tape

QUEUE_SIZE = 1 << 15
MAX_MOVES = 32  # one bit each in a mask on the tape
MAX_TABLE_BYTES = 1 << 30


class Bfs(Search):
    name = "bfs"

    def __init__(
        self, problem: Problem, record: bool, lengths: NDArray[np.uint32] | None = None
    ) -> None:
        super().__init__(problem, record)
        stencil = problem.stencil
        self.spare = np.zeros(stencil.board.size, counter_type(problem.budget))
        size = QUEUE_SIZE + 2 * (FEW_ENDS + len(problem.starts) + len(stencil.steps))
        self._queue = np.empty(size, np.int64)
        self._has_grown = False
        if record:
            self._tape = Tape(np.uint8 if len(stencil.steps) <= 8 else np.uint32)
        self._step = Call(
            bfs.advance,
            stencil.board.tolls,
            self.spare,
            self._table(),
            # A tuple's length is a constant of the kernel, which unrolls the loop over a few moves.
            stencil.steps if len(stencil.steps) in (4, 6, 8) else array("q", stencil.steps),
            stencil.sides,
            self._starts,
            self._goals,
            self._queue,
            self._tape.reel if self._tape else None,
            lengths,
            self.state,
        )

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        if len(problem.stencil.steps) > MAX_MOVES:
            return f"more than {MAX_MOVES} moves"
        return needs_unit_steps(problem)

    def is_reusable(self) -> bool:
        holds_every_label = self.state[bfs.HEAD] == self.state[WORK]
        return holds_every_label and not (self._has_grown or (self._tape and self._tape.has_turned))

    def _table(self) -> NDArray[np.uint8] | None:
        return None

    def _attend(self, status: int) -> bool:
        if status == QUEUE_FULL:
            self._queue, self._has_grown = doubled(self._queue), True
            self._step.replace("queue", self._queue)
        return super()._attend(status)

    def _tracer(self, reel: Reel, path: NDArray[Any]) -> Call:
        return Call(bfs.trace, array("q", self.problem.stencil.steps), reel, path, self.state)


class Layered(Bfs):
    name = "layered"

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        size = _table_bytes(problem)
        if size > MAX_TABLE_BYTES:
            return f"a table of {size >> 20} MB (its limit is {MAX_TABLE_BYTES >> 20} MB)"
        return super().refusal(problem)

    def is_reusable(self) -> bool:
        return False

    def _table(self) -> NDArray[np.uint8]:
        return np.zeros(_table_bytes(self.problem), np.uint8)


def _table_bytes(problem: Problem) -> int:
    return problem.stencil.board.size * (problem.budget + 1)
