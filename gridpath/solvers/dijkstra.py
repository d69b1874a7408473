"""`dijkstra`: A* over (cell, walls) with exact prices. It takes every model."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.jit import Call
from gridpath.kernels import dijkstra, zero_one
from gridpath.kernels.protocol import QUEUE_FULL, WORK, WRITTEN
from gridpath.moves import OFFSETS
from gridpath.problem import MAX_BUDGET, Problem
from gridpath.solvers.search import FEW_ENDS, Search, counter_type, doubled
from gridpath.solvers.tape import Reel, Tape

NODES = 1 << 14


class Dijkstra(Search):
    name = "dijkstra"

    def __init__(
        self,
        problem: Problem,
        record: bool,
        labels: int = 1,
        arrivals: NDArray[np.int64] | None = None,
    ) -> None:
        """The tape's first reel holds `labels`. With `arrivals`, every cell's price is noted."""
        super().__init__(problem, record)
        stencil, prices = problem.stencil, problem.stencil.prices
        self.spare = np.zeros(stencil.board.size, counter_type(problem.budget))
        nodes = NODES + FEW_ENDS + len(problem.starts)
        self._nodes = np.empty(nodes * dijkstra.NODE_SIZE, np.int64)
        self._heap = np.empty(nodes + 1, np.int64)
        self._tape = Tape(np.int64, labels)  # even with no path wanted: it lists the marks to wipe
        self._guide = array("q", bytes(8 * (dijkstra.BOX + 2 * len(stencil.board.shape))))
        # A step raises price plus estimate by at most twice the most, which is half the ring.
        self.state[dijkstra.SHIFT] = (4 * prices.most // dijkstra.RING).bit_length()
        moves = array("q")
        for step, offset in zip(stencil.steps, stencil.moves.offsets, strict=True):
            diagonal = prices.octile and all(offset)
            entered = 0 if stencil.is_backward else step
            moves.extend(
                [step, entered + diagonal * prices.diagonal_offset, prices.factors[diagonal]]
            )
        self._aim()
        self._step = Call(
            dijkstra.advance,
            stencil.board.tolls,
            self.spare,
            prices.weights,
            moves,
            stencil.sides,
            stencil.board.strides,
            self._guide,
            self._starts,
            self._goals,
            np.empty(dijkstra.RING_SIZE, np.int64),
            self._nodes,
            self._heap,
            self._tape.reel,
            arrivals,
            self.state,
        )

    @staticmethod
    def has_estimate(problem: Problem) -> bool:
        """Starts with different estimates would not fit the ring together."""
        stencil = problem.stencil
        return (
            len(problem.starts) == 1 and stencil.moves.name != OFFSETS and not stencil.is_backward
        )

    def _aim(self) -> None:
        """Estimate what remains as the cheapest steps across an empty map to the goals' box."""
        problem, self._first_estimate = self.problem, 0
        guide = [0] * len(self._guide)
        if self.has_estimate(problem):
            board, moves = problem.stencil.board, problem.stencil.moves
            straight, diagonal = problem.stencil.prices.least
            if len(moves.offsets) == 2 * len(board.shape):
                guide = [0, straight, 0, 1, board.origin]
            else:
                guide = [2 * straight - diagonal, diagonal - straight, 1, 0, board.origin]
            gaps, axes = [], zip(*map(board.position, problem.goals), strict=True)
            for index, goals in zip(board.position(problem.starts[0]), axes, strict=True):
                guide += min(goals), max(goals)
                gaps.append(max(guide[-2] - index, index - guide[-1], 0))
            self._first_estimate = guide[0] * max(gaps) + guide[1] * sum(gaps)
        self._guide[:] = array("q", guide)

    @property
    def lap(self) -> int:
        """The span of prices in one turn of the ring."""
        return dijkstra.RING << self.state[dijkstra.SHIFT]

    @property
    def cost(self) -> float:
        rise = self.state[dijkstra.LAPS] * self.lap + self.state[dijkstra.GOAL_PRICE]
        return self.problem.stencil.prices.cost(self._first_estimate + rise)

    @property
    def labels(self) -> Reel:
        """The whole tape, if it fitted the first reel."""
        assert self._tape is not None
        assert not self._tape.has_turned
        return self._tape.reel[: self.work]

    def is_reusable(self) -> bool:
        assert self._tape is not None
        return self.state[WRITTEN] == self.state[WORK] and not self._tape.has_turned

    def _attend(self, status: int) -> bool:
        if status == QUEUE_FULL:
            self._nodes, self._heap = doubled(self._nodes), doubled(self._heap)
            self._step.replace("nodes", self._nodes)
            self._step.replace("heap", self._heap)
        return super()._attend(status)

    def _tracer(self, reel: Reel, path: NDArray[Any]) -> Call:
        return Call(zero_one.trace, reel, path, self.state)


class Unlimited(Dijkstra):
    """Ignores the budget, so that each cell needs only its first label. Good for one outcome."""

    def __init__(self, problem: Problem, record: bool) -> None:
        super().__init__(problem.with_budget(MAX_BUDGET), record)
        self.state[dijkstra.SEAL] = MAX_BUDGET + 1
