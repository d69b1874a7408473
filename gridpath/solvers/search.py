"""The protocol of every search: resumable, counting its work, and yielding each improvement."""

from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.jit import Call
from gridpath.kernels.protocol import (
    BEGUN,
    BEST,
    BUDGET,
    EXHAUSTED,
    GAIN,
    IMPROVED,
    LENGTH,
    PAUSED,
    STATE_SIZE,
    STOP,
    TAPE_FULL,
    UNTRACED,
    WORK,
    WRITTEN,
)
from gridpath.problem import Problem
from gridpath.solvers.tape import Reel, Tape

FOREVER = 1 << 62
FEW_ENDS = 16  # starts that any search has room for, so that it can be used again
SLICE = 1 << 20  # work between returns to Python, where Ctrl-C is seen: some 5 to 100 ms

Kept = dict[object, "Search"]  # searches whose buffers the next query may use again


class Search:
    """Drives one kernel. A subclass allocates its buffers and says what it supports."""

    name: str
    found = False  # whether the last `advance` ended at a goal

    spare: NDArray[Any]  # each cell's counter

    _confines: tuple[NDArray[Any], int] | None = None
    _step: Call
    _tape: Tape | None = None
    _trace: Call | None = None

    def __init__(self, problem: Problem, record: bool) -> None:
        """With `record`, the search keeps what `trace` needs."""
        self.problem, self.record = problem, record
        self.state = array("q", bytes(8 * STATE_SIZE))
        self.state[BUDGET] = problem.budget
        self._starts, self._goals = array("q", problem.starts), array("q", problem.goals)

    @classmethod
    def refusal(cls, problem: Problem) -> str | None:
        """Say what in this problem the solver cannot do, if anything."""
        return None

    @classmethod
    def open(cls, problem: Problem, record: bool, kept: Kept) -> "Search":
        """Start a search, on the buffers of an earlier one where that is possible."""
        if len(problem.starts) > FEW_ENDS:
            return cls(problem, record)
        key = cls, problem.stencil, counter_type(problem.budget), record
        search = kept.get(key)
        if search is None or not search.is_reusable():
            search = kept[key] = cls(problem, record)
        else:
            search._restart(problem)
        return search

    def _restart(self, problem: Problem) -> None:
        self.problem, state = problem, self.state
        starts, goals = problem.starts, problem.goals
        if len(starts) == len(goals) == len(self._starts) == len(self._goals) == 1:  # made quick
            self._starts[0], self._goals[0] = starts[0], goals[0]
        else:
            self._starts, self._goals = array("q", starts), array("q", goals)
            self._step.replace("starts", self._starts)
            self._step.replace("goals", self._goals)
        state[BEGUN] = state[WORK] = state[GAIN] = state[BEST] = 0
        state[BUDGET] = problem.budget
        self._aim()

    def _aim(self) -> None:
        """Take in the ends of a new problem."""

    def confine(self, most: NDArray[Any], best: int) -> None:
        """Let in only labels that reach `most` at their cell and `best` at the goal."""
        np.subtract(most, most > 0, out=self.spare)
        self.state[BEST], self._confines = best - 1, (most, best)

    def is_reusable(self) -> bool:
        """Whether the search stayed so small that the kernel can wipe its marks one by one."""
        return False

    @property
    def work(self) -> int:
        return self.state[WORK]

    @property
    def gain(self) -> int:
        return self.state[GAIN]

    @property
    def length(self) -> int:
        return self.state[LENGTH]

    @property
    def cost(self) -> float:
        return self.length - 1

    @property
    def walls(self) -> int:
        return self.state[BUDGET] + 1 - self.state[BEST]

    def advance(self, until: int = FOREVER) -> bool:
        """Run to the next improvement or the end. Return False if `work` reached `until` first."""
        state = self.state
        while True:
            state[STOP] = min(until, state[WORK] + SLICE)
            status = self._step.run()
            if status == PAUSED:
                if state[WORK] >= until:
                    return False
            elif status == IMPROVED or not self._attend(status):
                self.found = status == IMPROVED
                return True

    def outcomes(self) -> Iterator["Search"]:
        """Yield the search at each improvement, and at its end if a wall might yet be saved.

        Walls fall and lengths rise: the first is the shortest path, the last the thriftiest.
        """
        while self.advance():
            yield self
            if not (self.found and self.walls):
                return

    def _attend(self, status: int) -> bool:
        """Do what the kernel stopped for. Return whether it has more to do."""
        if not status:
            raise RuntimeError(f"the {self.name} kernel failed")
        if status == TAPE_FULL:
            assert self._tape is not None
            if self.record:
                self._step.replace("tape", self._tape.turn(self.state[WRITTEN]))
            self.state[WRITTEN] = 0
        return status != EXHAUSTED

    def trace(self) -> NDArray[np.int64]:
        """Return the cells of the last improvement's path, start first. This ends the search."""
        assert self.record
        assert self._tape is not None
        state, reels = self.state, self._tape.full
        path = np.empty(state[LENGTH], np.int64)
        state[UNTRACED] = len(path)
        if self._trace is None:
            self._trace = self._tracer(self._tape.reel, path)
        else:
            self._trace.replace("path", path)
            if self._tape.has_turned:
                self._trace.replace("tape", self._tape.reel)
        while self._trace.run() == PAUSED:
            if reels[-1] is None:
                reels = self._replay(len(reels))
            reel = reels.pop()
            assert reel is not None
            self._trace.replace("tape", reel)
            state[WRITTEN] = len(reel)
        return path

    def _tracer(self, reel: Reel, path: NDArray[np.int64]) -> Call:
        raise TypeError(f"{self.name} leaves no tape")

    def _replay(self, reels: int) -> list[Reel | None]:
        """Search again until the tape has turned `reels` times."""
        again = self._replica()
        assert again._tape is not None
        while len(again._tape.full) < reels:
            again.state[STOP] = again.state[WORK] + SLICE
            again._attend(again._step.run())
        return again._tape.full

    def _replica(self) -> "Search":
        again = type(self)(self.problem, record=True)
        if self._confines:
            again.confine(*self._confines)
        return again


def needs_unit_steps(problem: Problem) -> str | None:
    """The refusal of a search that only counts steps."""
    prices = problem.stencil.prices
    return None if prices.is_unit else "moves octile" if prices.octile else "costs"


def counter_type(budget: int) -> type[np.unsignedinteger[Any]]:
    """The narrowest counter that holds `budget + 1`."""
    return np.uint8 if budget < 0xFF else np.uint16 if budget < 0xFFFF else np.uint32


def doubled(buffer: NDArray[Any]) -> NDArray[Any]:
    larger = np.empty(2 * len(buffer), buffer.dtype)
    larger[: len(buffer)] = buffer
    return larger
