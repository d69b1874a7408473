"""`sweep` with a few starts or goals: one sweep for each pair, merged in order of length."""

import heapq
import itertools

from gridpath.engine.problem import Problem
from gridpath.solvers.search import FOREVER, Outcome, Search
from gridpath.solvers.sweep import Sweep

LEAST_TURN = 4096  # of one pair's work
SEARCHING = -1  # in place of a count of walls, so that it sorts before any path of the same length


class Sweeps(Search):
    """Always advances the pair that could still be shortest, so a far pair may never be begun."""

    name, ns_per_work = Sweep.name, Sweep.ns_per_work
    supports = Sweep.supports | {"several starts or goals"}

    def __new__(cls, problem: Problem) -> Search:  # type: ignore[misc]
        """A single pair needs no merging, which would take as long as a short sweep."""
        is_single = len(problem.starts) == 1 == len(problem.goals)
        return Sweep(problem) if is_single else super().__new__(cls)

    def __init__(self, problem: Problem) -> None:
        ends = itertools.product(problem.starts, problem.goals)
        self.problem = problem
        self._pairs = [problem._replace(starts=(start,), goals=(goal,)) for start, goal in ends]
        self._sweeps: dict[int, Sweep] = {}
        self._found: dict[int, Outcome] = {}
        self._fewest_walls = problem.budget + 1
        # A heap of (least length, walls, the pair's number).
        self._queue = sorted((p.least_length(), SEARCHING, n) for n, p in enumerate(self._pairs))

    def advance(self, until: int = FOREVER) -> Outcome | None:
        while self._queue and self.work < until:
            length, walls, number = heapq.heappop(self._queue)
            if walls == SEARCHING:
                self._advance_pair(number, length, until)
                continue
            heapq.heappush(self._queue, (length + 1, SEARCHING, number))
            if walls < self._fewest_walls:
                self._fewest_walls = walls
                return self._found[number]
        return None if self._queue else Outcome(self.name)

    def _advance_pair(self, number: int, least_length: int, until: int) -> None:
        if number not in self._sweeps:
            self._sweeps[number] = Sweep(self._pairs[number])
        sweep = self._sweeps[number]
        turn = LEAST_TURN + sweep.work // 8 if self._queue else until - self.work
        outcome = sweep.advance(sweep.work + turn)
        if outcome is None:
            heapq.heappush(self._queue, (max(least_length, sweep.bound()), SEARCHING, number))
        elif outcome.walls >= 0:
            self._found[number] = outcome
            heapq.heappush(self._queue, (outcome.length, outcome.walls, number))

    @property
    def work(self) -> int:
        return sum(sweep.work for sweep in self._sweeps.values())

    @property
    def labels(self) -> int:
        return max((sweep.labels for sweep in self._sweeps.values()), default=0)

    def bound(self) -> int:
        return self._queue[0][0] if self._queue else FOREVER

    def release(self) -> None:
        for sweep in self._sweeps.values():
            sweep.release()
