"""The first search of `auto`, kept ready for the next query that differs only in start and goal.

`auto` gives several searches turns. Each `Row` of its table names a search and how long it may run,
and a `Course` is one query's progress through that table. The first search is the *opening*.

A game asks thousands of short queries with the same options. Python takes several times as long to
plan one as the kernel takes to search it. So the plan is kept: the problem, the kernel's buffers,
and a snapshot of its state before it began. A query that turns out to be long goes on in the usual
way, from where this search has come to.
"""

from collections.abc import Sequence

import numpy as np

from gridpath.engine.engine import Engine
from gridpath.kernels.protocol import EXHAUSTED, IMPROVED, PAUSED, QUEUE_FULL, SOLID
from gridpath.model.body import POINT
from gridpath.model.query import Query
from gridpath.model.result import Result
from gridpath.solvers import auto, shortest
from gridpath.solvers.course import Course, Row
from gridpath.solvers.rescaling import is_sure
from gridpath.solvers.routes import RouteSearch
from gridpath.solvers.search import Outcome
from gridpath.solvers.ties import needs_straightening, ties_kernel


def solve(engine: Engine, query: Query, wants_path: bool = True) -> Result:
    """Answer a query as `shortest` would. `wants_path` may be False if all steps cost 1."""
    _, k, starts, goals, options, goal_costs, _, _ = query  # quicker than reading each by name
    if len(starts) == 1 == len(goals) and goal_costs is None:
        # Popping gives this thread sole use. If the engine replaces the list meanwhile, because it
        # has dropped what the plans rely on, this one goes back into the old list and is lost.
        openings = engine.openings
        try:
            opening = kept = openings.pop()
        except IndexError:
            opening = _plan(engine, query, wants_path)
        else:  # checked options are cached, so equal ones are usually the same object
            if kept.options is not options or kept.k != k or kept.wants_path != wants_path:
                kept.release()
                opening = _plan(engine, query, wants_path)
        if opening:
            result: Result = opening.answer(query)
            if opening.is_intact:
                openings.append(opening)
            return result
    return shortest(engine.pose(query, wants_path), query.options.solver).result(query)


def _plan(engine: Engine, query: Query, wants_path: bool) -> "_Opening | None":
    """Return None if the plan would depend on the ends, or the kernel's answer needs more work."""
    # A budget of 255 or more is cut down to what a path between these ends could use.
    if query.options.solver != "auto" or query.k is None or query.k >= SOLID:
        return None
    problem = engine.pose(query, wants_path)
    # A path through a link must be decoded. Costs with no common denominator are rounded, and so
    # may need a second search.
    if problem.graph.links or not problem.pricing.denominator:
        return None
    rows = auto.rows_for(problem)
    row = next((row for row in rows if row.begins_if is None), None)
    if not row or not issubclass(row.solver, RouteSearch):  # those take only 2-D maps
        return None
    search = row.solver(problem)
    return _Opening(query, search, row, rows) if not search.has_given_up else None


class _Opening:
    def __init__(self, query: Query, search: RouteSearch, row: Row, rows: Sequence[Row]) -> None:
        """`row` is the search's own, among `rows`. The top row may be one that begins later."""
        problem, self._rows, self._other_begins_if = search.problem, rows, rows[0].begins_if
        # The least number of steps is these factors times the larger gap, and times both gaps.
        self._of_largest, self._of_total = problem.graph.moves.estimate(1, 1)
        self._allowance, self._course = row.allowance, Course(problem, [row])
        self._course.adopt(search)
        self.options, self.k, self.wants_path = query.options, problem.budget, problem.wants_path
        self.is_intact = True  # False once a long query has replaced some of the buffers
        self._problem, self._search, self._state = problem, search, search.state
        self._run, self._trace, self._path_buffers = search.prepare_short_run(auto.FIRST_TURN)
        self._snapshot = search.state.snapshot()
        self._origin, self._stride = search.state.origin, search.state.stride
        self._nothing_broken = np.empty((0, 2), np.int64)
        # This kernel replaces a path by the straightest that ties with it.
        self._ties = ties_kernel(problem) if needs_straightening(problem) else None
        if self._ties:
            self._ties.state.update(
                path=self._path_buffers[0].ravel(), last=len(self._path_buffers[0]) - 1
            )

    def answer(self, query: Query) -> Result:
        state, ((row, column),), ((goal_row, goal_column),) = self._state, query.starts, query.goals
        state.restart(self._snapshot)
        state.starts[0] = self._origin + row * self._stride + column
        state.goals[0] = self._origin + goal_row * self._stride + goal_column
        search, status = self._search, self._run()
        while status != IMPROVED:  # which means that it has found the path
            if not self._may_go_on(status, abs(row - goal_row), abs(column - goal_column)):
                break
            status = self._run()
        if status == IMPROVED:
            if not self.wants_path:  # a length counts cells, which are one more than the steps
                return Outcome(search.name, state.walls, state.price + 1, state.price).result(query)
            # The tracer fills its buffers from the end, with two numbers for each cell.
            if self._trace() == EXHAUSTED:  # it has no cells left to write, so all of them fitted
                (path, broken), first, walls = self._path_buffers, state.path_at >> 1, state.walls
                if self._ties:
                    self._ties.state.first = first
                    self._ties.run()
                path = path[first:].copy()
                if not walls:
                    broken = self._nothing_broken
                elif self.options.body == POINT:
                    broken = broken[state.broken_at >> 1 :].copy()
                else:
                    broken = self._problem.graph.covered_walls(path)
                # A very high octile price does not tell its cost, which must then be added up.
                if (cost := search.exact_cost(len(path))) is not None:
                    return Result(len(path), cost, walls, path, broken, self.k, search.name, query)
        elif status == EXHAUSTED and search.has_no_path():
            return Outcome(search.name).result(query)
        return self._finish(status == IMPROVED).result(query)

    def _may_go_on(self, status: int, down: int, across: int) -> bool:
        """Give the search its next turn if `auto` would, until another search is due to begin."""
        state, course = self._state, self._course
        largest = max(down, across)
        course.least_length = 1 + self._of_largest * largest + self._of_total * (down + across)
        if status != PAUSED:
            # Grow a full buffer and go on, so that the path does not depend on earlier queries.
            return status == QUEUE_FULL and self._search.grow()
        course.nanoseconds = state.work * self._search.ns_per_work
        if self._other_begins_if and self._other_begins_if(course):
            return False
        state.stop = course.turn_of(self._search, self._allowance)
        return state.stop > 0

    def _finish(self, has_arrived: bool) -> Outcome:
        """Let the rest of `auto` carry on from where the first turn stopped."""
        state = self._state
        problem = self._problem._replace(starts=(state.starts[0],), goals=(state.goals[0],))
        search, course = self._search.copy_for(problem), Course(problem, self._rows)
        if not has_arrived:  # then `_may_go_on` has just worked this out
            course.least_length = self._course.least_length
        course.adopt(search)
        # If it has arrived, `advance` only builds the outcome that `answer` could not.
        outcome = (has_arrived and search.advance()) or course.next_outcome()
        self.is_intact = search.is_as_planned(state, self._path_buffers)
        if self.is_intact:
            del course.searches[type(search)]  # so that its buffers stay here
        course.release()
        # If prices overflowed, `shortest` starts again with another scale.
        return outcome if is_sure(problem, outcome) else shortest(problem, "auto")

    def release(self) -> None:
        self._search.release()
