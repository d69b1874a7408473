"""The driver of the searches that keep one counter a cell, and read their path from a tape."""

from array import array
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.problem import Problem
from gridpath.engine.workspace import Workspace
from gridpath.jit import bind
from gridpath.kernels.protocol import EXHAUSTED, IMPROVED, PAUSED, TAPE_FULL, LabelState
from gridpath.model.query import Query
from gridpath.model.result import Result, no_path
from gridpath.solvers import progress
from gridpath.solvers.search import FOREVER, Search, zeros
from gridpath.solvers.tape import Chunk, Tape

FEW_ENDS = 16  # starts that any search has room for, so that it can be used again
SLICE = 1 << 20  # work between returns to Python, where Ctrl-C is seen: some 5 to 100 ms
NO_PATH = np.empty(0, np.int64)
NOWHERE = (0,)  # a goal on the border, which is never reached


class LabelSearch(Search):
    state: LabelState
    kernels: ClassVar[tuple[Callable[[Any], int], Callable[[Any], int]]]  # to advance and to trace

    _confines: tuple[NDArray[Any], int] | None = None
    _trace: Callable[[], int] | None = None

    def __init__(self, problem: Problem, record: bool) -> None:
        self.problem, self.record = problem, record

    def _bind(self, state: LabelState, tape: Tape | None) -> None:
        """Give the kernel's state what every such search has."""
        problem, spends = self.problem, self.problem.stencil.spends
        self._tape = tape
        self.state = state.update(
            tolls=problem.stencil.padded.tolls,
            spends=spends and spends.table,
            spend_columns=len(problem.stencil.steps) + 1,
            budget=problem.budget,
            starts=array("q", problem.starts),
            goals=array("q", problem.goals),
            tape=tape and tape.chunk,
            path=NO_PATH,
        )
        self._step, self._trace = bind(self.kernels[0], state), None

    def _counters(self) -> NDArray[Any]:
        problem = self.problem
        return zeros(problem, problem.stencil.padded.size, counter_type(problem.budget))

    @classmethod
    def open(cls, problem: Problem, record: bool, workspace: Workspace) -> Search:
        if len(problem.starts) > FEW_ENDS:
            return cls(problem, record)
        key = cls, problem.stencil, counter_type(problem.budget), record
        search = workspace.recall(key)
        if isinstance(search, LabelSearch) and search.is_reusable():
            search._restart(problem)
        else:
            search = workspace.searches[key] = cls(problem, record)
        return search

    def _restart(self, problem: Problem) -> None:
        self.problem, state, self.found = problem, self.state, False
        starts, goals = problem.starts, problem.goals
        if len(starts) == len(goals) == len(state.starts) == len(state.goals) == 1:  # made quick
            state.starts[0], state.goals[0] = starts[0], goals[0]
        else:
            state.starts, state.goals = array("q", starts), array("q", goals)
        state.begun = state.work = state.gain = state.best = 0
        state.budget = problem.budget

    def confine(self, most: NDArray[Any], best: int) -> None:
        """Let in only labels that reach `most` at their cell and `best` at the goal."""
        np.subtract(most, most > 0, out=np.asarray(self.state.best_remaining))
        self.state.best, self._confines = best - 1, (most, best)

    def advance(self, until: int = FOREVER) -> bool:
        while True:
            state = self.state  # which a sweep replaces when it widens its window
            state.stop = min(until, state.work + SLICE)
            status = self._step()
            if status == PAUSED:
                progress.report(self.name, state.work)
                if state.work >= until:
                    return False
            elif status == IMPROVED:
                self.found, self.length, self.cost = True, state.length, self._cost()
                self.walls = state.budget + 1 - state.best
                return True
            elif not self._attend(status):
                self.found = False
                return True

    def _cost(self) -> float:
        return self.state.length - 1

    def _attend(self, status: int) -> bool:
        """Do what the kernel stopped for. Return whether it has more to do."""
        if not status:
            raise RuntimeError(f"the {self.name} kernel failed")
        if status == TAPE_FULL:
            assert self._tape is not None
            if self.record:
                self.state.update(tape=self._tape.turn(self.state.written))
            self.state.written = 0
        return status != EXHAUSTED

    def result(self, query: Query) -> Result:
        if not self.found:
            return no_path(query, self.name)
        assert self.record
        assert self._tape is not None
        state, chunks = self.state, self._tape.full
        state.path = path = np.empty(self.length, np.int64)
        state.untraced = len(path)
        self._trace = self._trace or bind(self.kernels[1], state)
        while self._trace() == PAUSED:
            if chunks[-1] is None:
                chunks = self._replay(len(chunks))
            chunk = chunks.pop()
            assert chunk is not None
            state.update(tape=chunk, written=len(chunk))
        return self.problem.stencil.measure(path, query, self.name)

    def _replay(self, chunks: int) -> list[Chunk | None]:
        """Search again until the tape has that many full chunks."""
        again = self._replica()
        assert again._tape is not None
        while len(again._tape.full) < chunks:
            again.state.stop = again.state.work + SLICE
            again._attend(again._step())
            progress.report(f"{self.name}, tracing", again.state.work)
        return again._tape.full

    def _replica(self) -> "LabelSearch":
        again = type(self)(self.problem, record=True)
        if self._confines:
            again.confine(*self._confines)
        return again


def counter_type(budget: int) -> type[np.unsignedinteger[Any]]:
    """The narrowest counter that holds `budget + 1`."""
    return np.uint8 if budget < 0xFF else np.uint16 if budget < 0xFFFF else np.uint32
