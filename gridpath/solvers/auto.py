"""`auto`: tries the searches that can be much quicker than `bfs`, while each earns its keep.

Every choice rests on counted work, so the same call takes the same course on any machine.

1. `zero-one` goes on while it keeps getting nearer the goal. It ends short and easy queries.
2. `sweep` goes on while it makes labels for a fraction of what `bfs` would pay for the same ones.
   So if it is dropped, no more than that fraction was lost.
3. `bfs` finishes anything.

Beside the last two, a scout searches from the goal with a small share of the work. If it runs out
of labels the goal is walled in, which a search from the start learns only from the whole map.
"""

from collections.abc import Iterator

from gridpath.problem import Problem
from gridpath.solvers.bfs import Bfs
from gridpath.solvers.search import FOREVER, Kept, Search
from gridpath.solvers.sweep import Sweep
from gridpath.solvers.zero_one import ZeroOne

PROBE_ALLOWANCE = 600
PROBE_REWARD = 3  # labels more for each step gained toward the goal
SWEEP_ALLOWANCE = 25_000
SWEEP_REWARD = 0.6  # work more for each label made; a label costs `bfs` about this much
MOST_EARNED = 2  # for each unit of work, so that one rich pass cannot pay for many poor ones
FIRST_STINT = 8_000  # work between the scout's turns; it then doubles
SCOUT_ALLOWANCE = 500
SCOUT_SHARE = 32


def outcomes(problem: Problem, record: bool, kept: Kept) -> Iterator[Search]:
    """Like `Search.outcomes`, but from whichever search gets there."""
    scout = None
    ladder: list[tuple[type[Search], int, float]] = [
        (ZeroOne, PROBE_ALLOWANCE, PROBE_REWARD),
        (Sweep, SWEEP_ALLOWANCE, SWEEP_REWARD),
        (Bfs, FOREVER, 0),
    ]
    for solver, allowance, reward in ladder:
        if solver.refusal(problem):
            continue
        if scout is None and solver is not ZeroOne:
            scout = _Scout(problem, record, kept)
            if scout.finds_no_way(0):
                yield scout.search
                return
        search = solver.open(problem, record, kept)
        while (work := search.work) < allowance:
            gain = search.gain
            if search.advance(min(allowance, FIRST_STINT + 2 * work)):
                yield search
                if not (search.found and search.walls):
                    return
                problem = problem.with_budget(search.walls - 1)
            elif scout and scout.finds_no_way(search.work):
                yield scout.search
                return
            allowance += min(int(reward * (search.gain - gain)), MOST_EARNED * (search.work - work))
        if not search.is_reusable():
            release(kept)


def release(kept: Kept) -> None:
    """Let go of the searches that grew too large to use again."""
    for key in [key for key, search in kept.items() if not search.is_reusable()]:
        del kept[key]


class _Scout:
    def __init__(self, problem: Problem, record: bool, kept: Kept) -> None:
        # Its path is never wanted, but this way it needs no kernel of its own.
        self.search = Bfs.open(problem.backward(), record, kept)
        self._retired = False

    def finds_no_way(self, work_beside: int) -> bool:
        if not self._retired and self.search.advance(SCOUT_ALLOWANCE + work_beside // SCOUT_SHARE):
            self._retired = True
            return not self.search.found
        return False
