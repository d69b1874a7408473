"""`dijkstra`: A* over (cell, walls) with exact prices. It takes every model."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.jit import Call
from gridpath.kernels import calendar, dijkstra, zero_one
from gridpath.kernels.protocol import BEST, QUEUE_FULL, WORK, WRITTEN
from gridpath.moves import OFFSETS
from gridpath.problem import MAX_BUDGET, Problem
from gridpath.solvers.search import FEW_ENDS, FOREVER, Search, counter_type, doubled
from gridpath.solvers.tape import Reel, Tape
from gridpath.stencil import Stencil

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
        self.spare, self._promised = np.zeros((2, stencil.board.size), counter_type(problem.budget))
        nodes = NODES + FEW_ENDS + len(problem.starts)
        self._nodes = np.empty(nodes * calendar.NODE_SIZE, np.int64)
        self._heap = np.empty(nodes + 1, np.int64)
        self._tape = Tape(np.int64, labels)  # even with no path wanted: it lists the marks to wipe
        self._guide = array("q", bytes(8 * (dijkstra.BOX + 2 * len(stencil.board.shape))))
        # A step raises price plus estimate by at most twice the most, which is half the ring.
        self.state[calendar.SHIFT] = (4 * prices.most // calendar.RING).bit_length()
        self._aim()
        self._step = Call(
            dijkstra.advance,
            stencil.board.tolls,
            self.spare,
            self._promised,
            prices.weights,
            _move_table(stencil),
            stencil.sides,
            stencil.board.strides,
            self._guide,
            self._starts,
            self._goals,
            np.empty(calendar.RING_SIZE, np.int64),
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
        problem, stencil = self.problem, self.problem.stencil
        board, prices = stencil.board, stencil.prices
        straight, diagonal = prices.least
        if not self.has_estimate(problem):
            # Going backward a step's weight is that of the cell left, so nothing can be promised.
            never = stencil.is_backward and prices.weights is not None
            multiples = [0, 0, 0, 0, FOREVER * never, 0]
        elif len(stencil.steps) == 2 * len(board.shape):
            multiples = [0, straight, 0, 1, straight, 1]
        else:
            multiples = [2 * straight - diagonal, diagonal - straight, 1, 0, straight, 1]
        box: list[int] = []
        gaps = []
        goals = zip(*map(board.position, problem.goals), strict=True)
        for index, indices in zip(board.position(problem.starts[0]), goals, strict=True):
            box[:0] = low, high = min(indices), max(indices)
            gaps.append(max(low - index, index - high, 0))
        self._guide[:] = array("q", [*multiples, prices.factors[0], board.origin, *box])
        self._first_estimate = multiples[0] * max(gaps) + multiples[1] * sum(gaps)
        self.state[dijkstra.FIRST_ESTIMATE] = multiples[2] * max(gaps) + multiples[3] * sum(gaps)
        self._went_on = False

    def confine(self, most: NDArray[Any], best: int) -> None:
        super().confine(most, best)
        self._promised[:] = self.spare

    @property
    def lap(self) -> int:
        """The span of prices in one turn of the ring."""
        return calendar.RING << self.state[calendar.SHIFT]

    @property
    def cost(self) -> float:
        rise = self.state[calendar.LAPS] * self.lap + self.state[dijkstra.GOAL_PRICE]
        return self.problem.stencil.prices.cost(self._first_estimate + rise)

    @property
    def labels(self) -> Reel:
        """The whole tape, if it fitted the first reel."""
        assert self._tape is not None
        assert not self._tape.has_turned
        return self._tape.reel[: self.work]

    def is_reusable(self) -> bool:
        assert self._tape is not None
        # Past an improvement, labels are dropped without a trace of what they promised.
        holds_every_label = self.state[WRITTEN] == self.state[WORK] and not self._went_on
        return holds_every_label and not self._tape.has_turned

    def advance(self, until: int = FOREVER) -> bool:
        self._went_on = self.state[BEST] > 0
        return super().advance(until)

    def _attend(self, status: int) -> bool:
        if status == QUEUE_FULL:
            self._nodes, self._heap = doubled(self._nodes), doubled(self._heap)
            self._step.replace("nodes", self._nodes)
            self._step.replace("heap", self._heap)
        return super()._attend(status)

    def _tracer(self, reel: Reel, path: NDArray[Any]) -> Call:
        return Call(zero_one.trace, reel, path, self.state)


def _move_table(stencil: Stencil) -> "array[int]":
    table, prices = array("q"), stencil.prices
    for step, offset in zip(stencil.steps, stencil.moves.offsets, strict=True):
        diagonal = prices.octile and all(offset)
        weight = (0 if stencil.is_backward else step) + diagonal * prices.diagonal_offset
        table.extend([step, weight, prices.factors[diagonal], *(*reversed(offset), 0)[:3]])
    return table + array("q", [0] * dijkstra.MOVE_SIZE)


class Unlimited(Dijkstra):
    """Ignores the budget, so that each cell needs only its first label. Good for one outcome."""

    def __init__(self, problem: Problem, record: bool) -> None:
        super().__init__(problem.with_budget(MAX_BUDGET), record)
        self.state[dijkstra.SEAL] = MAX_BUDGET + 1

    def _restart(self, problem: Problem) -> None:
        super()._restart(problem.with_budget(MAX_BUDGET))
