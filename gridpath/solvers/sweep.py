"""`sweep`: chooses the window of the map that the kernel sweeps, and which way up it lies.

A detour is a step away from the goal. A path with p detours stays within p cells of the box around
its ends. So a window with a margin of p is exact for p passes, and a query pays only for its own
part of a large map. When the passes run out, the search starts again with a wider margin.
"""

import numpy as np

from gridpath.engine import memory
from gridpath.engine.graph import NOTHING
from gridpath.engine.problem import Problem
from gridpath.kernels import sweep
from gridpath.kernels.protocol import EXHAUSTED, OUTGROWN
from gridpath.kernels.sweep import LANES
from gridpath.solvers.labels import LabelSearch, counter_type
from gridpath.solvers.search import BASICS
from gridpath.solvers.tape import Tape, first_chunk_items

FIRST_MARGIN = 64
MARGIN_GROWTH = 6
MOST_KEPT_CELLS = 1 << 25  # of a window whose buffers are left for the next query


class Sweep(LabelSearch):
    name, ns_per_work = "sweep", 9
    kernel, trace_kernel = sweep.advance, sweep.trace
    supports = BASICS | {"a budget"}
    state: sweep.SweepState

    def __init__(self, problem: Problem, margin: int = 0) -> None:
        self._margin, self._earlier_passes = margin or FIRST_MARGIN, 0
        self._least_length = problem.least_length()
        super().__init__(problem)

    def bound(self) -> int:
        return self._least_length + 2 * max(self.state.this_pass, self._earlier_passes)

    def _window(self) -> tuple["_Axis", "_Axis"]:
        padded = self.problem.graph.padded
        start, goal = map(padded.position, (self.problem.starts[0], self.problem.goals[0]))
        down = _Axis(start[0], goal[0], padded.shape[0], padded.strides[0], self._margin)
        right = _Axis(start[1], goal[1], padded.shape[1], 1, self._margin)
        self._is_whole = (down.size, right.size) == padded.shape
        if not self._is_whole and 2 * down.size * right.size > padded.shape[0] * padded.shape[1]:
            self._margin = max(padded.shape)  # too little would be saved to risk starting again
            return self._window()
        # A diagonal takes a lane for every row, so a tall window is turned on its side.
        return (right, down) if down.size > 3 * right.size else (down, right)

    def _allocate(self) -> sweep.SweepState:
        counter = counter_type(self.problem.budget)
        return sweep.SweepState(
            path=NOTHING,
            best_remaining=np.empty(0, counter),
            floor=np.zeros(LANES, counter),
            square_row=np.zeros(sweep.SQUARE, np.uint8),
            laid_tolls=np.empty(0, np.uint8),
            dirty=np.empty(0, np.uint32),
            agenda=np.empty(0, np.uint32),
            tape=NOTHING if self.problem.wants_path else None,
        )

    def _begin(self) -> None:
        super()._begin()
        state, (down, right) = self.state, self._window()
        # A diagonal has a lane for each row and a solid one, in whole blocks unless it is short.
        stride = down.size + 1 if down.size < LANES // 2 else (down.size // LANES + 1) * LANES
        blocks = -(-stride // LANES)
        state.corner = self.problem.graph.padded.origin + down.origin + right.origin
        state.row_step, state.column_step = down.step, right.step
        state.rows, state.columns = down.size, right.size
        state.diagonals = down.size + right.size - 1 + 2 * sweep.MARGIN
        state.stride, state.words = stride, blocks // sweep.WORD_BLOCKS + 1
        state.current = down.start + right.start + sweep.MARGIN
        state.start = state.current * stride + down.start
        state.goal = (down.goal + right.goal + sweep.MARGIN) * stride + down.goal
        state.last_pass = -1 if self._is_whole else self._margin
        state.floor[:stride], state.floor[stride:] = 0, (1 << 8 * state.floor.itemsize) - 1

        size = (state.diagonals * stride // LANES + 3) * LANES  # a block may run past the end
        if size > len(state.best_remaining):
            state.best_remaining = memory.empty(size, state.floor.dtype)
            state.laid_tolls = memory.empty(size, np.uint8)
        if (marks := state.diagonals * state.words) > len(state.dirty):
            state.dirty = np.empty(marks, np.uint32)
        np.asarray(state.dirty)[:marks] = 0
        if 2 * state.diagonals >= len(state.agenda):
            state.agenda = np.empty(1 << (2 * state.diagonals).bit_length(), np.uint32)
        items = first_chunk_items(np.int64, sweep.RECORD * blocks)
        # A replica must cut its tape into the same chunks, so a longer spare would not do.
        if state.tape is not None and len(state.tape) != items:
            state.tape = memory.empty(items, np.int64)
        state.written = 0

    def _prepare_reuse(self) -> bool:
        return len(self.state.best_remaining) <= MOST_KEPT_CELLS

    def _handle_status(self, status: int) -> bool:
        if status not in (OUTGROWN, EXHAUSTED) or self._is_whole:
            return super()._handle_status(status)
        state, self._earlier_passes = self.state, self.state.this_pass
        progress = {"work": state.work, "labels": state.labels, "best": state.best}
        self._margin, self._tape = self._margin * MARGIN_GROWTH, Tape()
        self._begin()
        state.update(**progress)
        return True

    def _replica(self) -> LabelSearch:
        return Sweep(self.problem, self._margin)


class _Axis:
    """The window along one axis, flipped if need be so that the goal is not before the start."""

    def __init__(self, start: int, goal: int, side: int, step: int, margin: int) -> None:
        low, high = max(0, min(start, goal) - margin), min(side - 1, max(start, goal) + margin)
        first, sign = (low, 1) if start <= goal else (high, -1)
        self.size = high - low + 1
        self.origin, self.step = first * step, sign * step
        self.start, self.goal = abs(start - first), abs(goal - first)
