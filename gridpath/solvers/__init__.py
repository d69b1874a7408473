"""The table of solvers, and the questions that they answer about a problem."""

import math

from gridpath.engine.problem import Problem
from gridpath.errors import GridError
from gridpath.solvers import auto
from gridpath.solvers.bfs import Bfs, Layered
from gridpath.solvers.course import Course, Row
from gridpath.solvers.dijkstra import Dijkstra
from gridpath.solvers.pairs import Sweeps
from gridpath.solvers.rescaling import for_ends, settled
from gridpath.solvers.search import FOREVER, Outcome, Search
from gridpath.solvers.tiles import Tiles
from gridpath.solvers.zero_one import ZeroOne

MOST_TRADEOFF_LABELS = 1 << 32  # which would take several minutes

SOLVERS: dict[str, type[Search]] = {
    solver.name: solver for solver in (Bfs, Layered, ZeroOne, Sweeps, Dijkstra, Tiles)
}


def _unbounded(search: Search, course: Course) -> float:
    return FOREVER - 1


def course_for(problem: Problem, name: str) -> Course:
    """Plan the searches for a problem, or refuse it if the named solver cannot take it."""
    if name == "auto":
        if rows := auto.rows_for(problem):
            return Course(problem, rows)
    elif not SOLVERS[name].refusal(problem):
        # If it gives up for want of memory or of digits, one that cannot will finish.
        last = Bfs if problem.features() <= Bfs.supports else Dijkstra
        return Course(problem, [Row(SOLVERS[name], _unbounded), Row(last, _unbounded)])
    refusal = SOLVERS.get(name, Dijkstra).refusal(problem)
    others = [other.name for other in SOLVERS.values() if not other.refusal(problem)]
    advice = f"; use auto or {others[0]}" if others else ""
    raise GridError(f"solver {name} cannot take {refusal}{advice}")


def shortest(problem: Problem, name: str) -> Outcome:
    """Return the shortest path within the budget and, of those, one with the fewest walls."""

    def search(problem: Problem) -> Outcome:
        course = course_for(problem, name)
        outcome = course.next_outcome()
        course.release()
        return outcome

    return settled(for_ends(problem), search)


def improvements(problem: Problem, name: str) -> list[Outcome]:
    """Return the shortest path for each budget that shortens it, the fewest walls last."""
    problem = for_ends(problem._replace(wants_path=False))
    if problem.budget >= auto.LARGE_BUDGET and not problem.has_unit_steps:
        if (best := shortest(problem._replace(wants_path=True), name)).walls < 0:
            return []
        _refuse_huge_tradeoff(problem, best)
        problem = problem._replace(budget=best.walls)
    course, outcomes = course_for(problem, name), list[Outcome]()

    def search(problem: Problem) -> Outcome:
        """One course goes on from each path to the next, for as long as the prices stay."""
        nonlocal course
        if problem.pricing != course.problem.pricing:
            course = course_for(problem, name)
        course.problem = problem
        return course.next_outcome()

    while problem.budget >= 0 and (outcome := settled(problem, search)).walls >= 0:
        while outcomes and outcome.cost <= outcomes[-1].cost:  # a coarser scale may see a tie
            outcomes.pop()
        outcomes.append(outcome)
        problem = course.problem._replace(budget=outcome.walls - 1)
    course.release()
    return outcomes


def _refuse_huge_tradeoff(problem: Problem, best: Outcome) -> None:
    """Each cell near the path may need a label for each budget up to the best path's walls."""
    shape = problem.graph.padded.shape
    cells = math.prod(min(side, best.length) for side in shape)
    if cells * best.walls > MOST_TRADEOFF_LABELS:
        raise GridError(
            f"a trade-off for every budget up to {best.walls} would take very long on this map; "
            f"give a k of {MOST_TRADEOFF_LABELS // cells} or less, or solve for single budgets"
        )
