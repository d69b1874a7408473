"""Runs several searches of one problem in turns, as a table says, until one of them answers."""

from collections.abc import Callable, Sequence, Set
from typing import Any, NamedTuple

from gridpath.engine.problem import Problem
from gridpath.model.lazy import lazy
from gridpath.solvers.search import Outcome, Search


class Row(NamedTuple):
    """A row of such a table. Each turn goes to the first row whose search has work to do."""

    solver: type[Search]
    allowance: Callable[[Any, "Course"], float]  # the work that this search may have done by now
    when: Set[str] = frozenset()  # facts about the problem, all of which must hold
    unless: Set[str] = frozenset()  # and none of which may
    begins_if: Callable[["Course"], bool] | None = None  # if given, the search waits for this


class Course:
    """The searches that have been begun for one problem. Times are estimated from counted work."""

    def __init__(self, problem: Problem, rows: Sequence[Row]) -> None:
        """Each row must support the problem, and the last must never run out or give up."""
        self.problem, self._rows = problem, rows
        self.searches: dict[type[Search], Search] = {}
        self.nanoseconds = 0
        self.last_turns: dict[Search, tuple[int, int]] = {}  # the work and the labels of each
        self.latest: Search | None = None  # the search that had the last turn

    @lazy
    def least_length(self) -> int:
        return self.problem.least_length()

    def adopt(self, search: Search) -> None:
        """Take over a search that has had the first turn."""
        self.searches[type(search)] = self.latest = search
        self.nanoseconds = search.work * search.ns_per_work

    def next_outcome(self) -> Outcome:
        """Return the shortest path within the budget, or an outcome with no path."""
        while True:
            search, until = self._next_turn()
            work, labels = search.work, search.labels
            outcome = search.advance(until)
            self.latest = search
            self.nanoseconds += (search.work - work) * search.ns_per_work
            self.last_turns[search] = search.work - work, search.labels - labels
            # A search that began before the budget was lowered may find a path that is now over it.
            if outcome and outcome.walls <= self.problem.budget:
                return outcome

    def _next_turn(self) -> tuple[Search, int]:
        for solver, allowance, _, _, begins_if in self._rows:
            if not begins_if or begins_if(self):
                search = self.searches.get(solver)
                if search is None:
                    search = self.searches[solver] = solver(self.problem)
                if not search.has_given_up and (until := self.turn_of(search, allowance)):
                    return search, until
        raise AssertionError("the last row must always have work to do")

    def turn_of(self, search: Search, allowance: Callable[[Any, "Course"], float]) -> int:
        """Return the work up to which a search may go, or 0 if that would hardly be a turn."""
        until, work = int(allowance(search, self)) + 1, search.work
        return until if until > work + 1 + work // 8 else 0

    def release(self) -> None:
        for search in self.searches.values():
            search.release()
