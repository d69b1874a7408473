"""`zero-one`: 0-1 BFS by detours for the shortest path, or by walls alone for the fewest."""

from array import array
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gridpath.jit import Call
from gridpath.kernels import zero_one
from gridpath.kernels.protocol import QUEUE_FULL, WORK, WRITTEN
from gridpath.moves import FOUR
from gridpath.problem import Problem
from gridpath.solvers.search import Search, counter_type, doubled, needs_unit_steps
from gridpath.solvers.tape import Reel, Tape

NODES = 1 << 14


class ZeroOne(Search):
    name = "zero-one"
    counts_detours: ClassVar[bool] = True
    node_size: ClassVar[int] = zero_one.NODE_SIZE

    def __init__(self, problem: Problem, record: bool) -> None:
        super().__init__(problem, record)
        stencil = problem.stencil
        self.spare = np.zeros(stencil.board.size, counter_type(problem.budget))
        nodes = NODES + len(problem.starts) + len(stencil.steps)
        self._nodes = np.empty(nodes * self.node_size, np.int64)
        self._bind()

    def _bind(self) -> None:
        stencil = self.problem.stencil
        self._tape = Tape(np.int64)  # even with no path wanted: it lists the marks to wipe
        self.state[zero_one.STRIDE] = stencil.board.strides[0] * self.counts_detours
        self._step = Call(
            zero_one.advance,
            stencil.board.tolls,
            self.spare,
            array("q", stencil.steps),
            stencil.sides,
            self._starts,
            self._goals,
            np.empty(zero_one.RING, np.int64),
            self._nodes,
            self._tape.reel,
            self.state,
        )

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        return four_moves_and_one_pair(problem)

    def is_reusable(self) -> bool:
        assert self._tape is not None
        return self.state[WRITTEN] == self.state[WORK] and not self._tape.has_turned

    def _attend(self, status: int) -> bool:
        if status == QUEUE_FULL:
            self._nodes = doubled(self._nodes)
            self._step.replace("nodes", self._nodes)
        return super()._attend(status)

    def _tracer(self, reel: Reel, path: NDArray[Any]) -> Call:
        return Call(zero_one.trace, reel, path, self.state)


class WallsOnly(ZeroOne):
    """The classic 0-1 BFS. Its `walls` are the fewest, and its `length` means nothing."""

    counts_detours = False

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        return None


def four_moves_and_one_pair(problem: Problem) -> str | None:
    """What counting detours needs, as a refusal."""
    if problem.stencil.moves is not FOUR:
        return f"moves {problem.stencil.moves.name}"
    if len(problem.starts) + len(problem.goals) > 2:
        return "several starts or goals"
    return needs_unit_steps(problem)
