"""`zero-one` with jumps, which `auto` tries when there is no budget."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.jit import Call
from gridpath.kernels import calendar, jump
from gridpath.kernels.lanes import SPAN
from gridpath.problem import Problem
from gridpath.solvers.tape import Reel, Tape
from gridpath.solvers.zero_one import ZeroOne


class Jump(ZeroOne):
    node_size = calendar.NODE_SIZE

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        if problem.budget:
            return "a budget"
        if problem.stencil.board.size < SPAN:
            return "so small a map"
        return super().refusal(problem)

    def _bind(self) -> None:
        board = self.problem.stencil.board
        self._tape = Tape(np.int64, least=jump.RECORDS)
        self._step = Call(
            jump.advance,
            board.tolls,
            self.spare,
            board.strides[0],
            self._starts,
            self._goals,
            np.empty(calendar.RING_SIZE, np.int64),
            self._nodes,
            self._tape.reel,
            self.state,
        )

    def _tracer(self, reel: Reel, path: NDArray[Any]) -> Call:
        return Call(jump.trace, self.problem.stencil.board.strides[0], reel, path, self.state)
