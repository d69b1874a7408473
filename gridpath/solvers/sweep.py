"""`sweep`: chooses the window of the map that the kernel sweeps, and which way up.

A path with p detours stays within p cells of the box around its ends. So a window with a margin
of p is exact for p passes, and a query pays only for its own part of a large map. When the passes
run out, the search starts again with a wider margin.
"""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.jit import Call
from gridpath.kernels import sweep
from gridpath.kernels.lanes import LANES
from gridpath.kernels.protocol import BEGUN, EXHAUSTED, GAIN, OWN, STATE_SIZE, WRITTEN
from gridpath.problem import Problem
from gridpath.solvers.search import Search, counter_type
from gridpath.solvers.tape import Reel, Tape
from gridpath.solvers.zero_one import four_moves_and_one_pair

FIRST_MARGIN = 64
MARGIN_GROWTH = 6


class Sweep(Search):
    name = "sweep"

    def __init__(self, problem: Problem, record: bool, margin: int | None = None) -> None:
        super().__init__(problem, record)
        self._earlier_gain = 0
        self._lay_window(FIRST_MARGIN if margin is None else margin)

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        return four_moves_and_one_pair(problem)

    @property
    def gain(self) -> int:
        """Labels made that `bfs` would also have to make."""
        return max(self._earlier_gain, self.state[GAIN])

    @property
    def least_length(self) -> int:
        """No improvement still to come is shorter."""
        distance = self.problem.stencil.board.distance(*self.problem.starts, *self.problem.goals)
        return distance + 1 + 2 * self.state[sweep.PASS]

    def _lay_window(self, margin: int) -> None:
        problem, state = self.problem, self.state
        board = problem.stencil.board
        ends = board.position(problem.starts[0]), board.position(problem.goals[0])
        down, right = (
            _Axis(start, goal, side, step, margin)
            for start, goal, side, step in zip(*ends, board.shape, board.strides, strict=True)
        )
        whole = (down.size, right.size) == board.shape
        if not whole and 2 * down.size * right.size > board.shape[0] * board.shape[1]:
            self._lay_window(max(board.shape))  # too little saved to risk starting again
            return
        # A diagonal takes a lane for every row, so a tall window is turned on its side.
        if down.size > 3 * right.size:
            down, right = right, down
        stride = _stride(down.size)
        diagonals = down.size + right.size - 1 + 2 * sweep.MARGIN
        blocks = -(-stride // LANES)

        self._margin, self._whole, self._earlier_gain = margin, whole, self.gain
        state[OWN:] = array("q", bytes(8 * (STATE_SIZE - OWN)))
        state[BEGUN] = state[GAIN] = state[WRITTEN] = 0
        state[sweep.ORIGIN] = board.origin + down.origin + right.origin
        state[sweep.ROW_STEP], state[sweep.COLUMN_STEP] = down.step, right.step
        state[sweep.ROWS], state[sweep.COLUMNS], state[sweep.STRIDE] = down.size, right.size, stride
        state[sweep.START] = (down.start + right.start + sweep.MARGIN) * stride + down.start
        state[sweep.GOAL] = (down.goal + right.goal + sweep.MARGIN) * stride + down.goal
        state[sweep.LAST_PASS] = -1 if whole else margin

        self._size = (diagonals * stride // LANES + 3) * LANES  # a block may run past the end
        tolls, spare = _aligned_pair(self._size, counter_type(problem.budget))
        dirty = np.zeros(diagonals * (blocks // sweep.WORD_BLOCKS + 1), np.uint32)
        agenda = np.empty(1 << (2 * diagonals).bit_length(), np.uint32)
        if self.record:
            self._tape = Tape(np.int64, least=sweep.RECORD * blocks)
        reel = self._tape.reel if self._tape else None
        self._step = Call(sweep.advance, board.tolls, tolls, spare, dirty, agenda, reel, state)

    def _attend(self, status: int) -> bool:
        if status in (sweep.OUTGROWN, EXHAUSTED) and not self._whole:
            self._lay_window(self._margin * MARGIN_GROWTH)
            return True
        return super()._attend(status)

    def _tracer(self, reel: Reel, path: NDArray[Any]) -> Call:
        return Call(sweep.trace, self._size, reel, path, self.state)

    def _replica(self) -> Search:
        return Sweep(self.problem, record=True, margin=self._margin)


class _Axis:
    """The window along one axis, flipped if need be so that the goal is not before the start."""

    def __init__(self, start: int, goal: int, side: int, step: int, margin: int) -> None:
        low, high = max(0, min(start, goal) - margin), min(side - 1, max(start, goal) + margin)
        first, sign = (low, 1) if start <= goal else (high, -1)
        self.size = high - low + 1
        self.origin, self.step = first * step, sign * step
        self.start, self.goal = abs(start - first), abs(goal - first)


def _stride(rows: int) -> int:
    """Lanes a diagonal: the rows and a solid one, in whole blocks unless that wastes too much."""
    return rows + 1 if rows < LANES // 2 else (rows // LANES + 1) * LANES


def _aligned_pair(size: int, counter: type[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Tolls and counters on cache lines. As one block, malloc keeps it for the next query."""
    width = np.dtype(counter).itemsize
    block = np.empty(size * (1 + width) + LANES, np.uint8)
    block = block[-block.__array_interface__["data"][0] % LANES :]
    return block[:size], block[size : size * (1 + width)].view(counter)
