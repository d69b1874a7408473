"""The table of solvers, and the three questions that they answer about a problem."""

from gridpath.engine.problem import Problem
from gridpath.errors import GridError
from gridpath.solvers import auto
from gridpath.solvers.bfs import Bfs, Layered
from gridpath.solvers.course import Course, Row
from gridpath.solvers.dijkstra import Dijkstra
from gridpath.solvers.pairs import Sweeps
from gridpath.solvers.search import FOREVER, Outcome, Search
from gridpath.solvers.tiles import Tiles
from gridpath.solvers.zero_one import ZeroOne

SOLVERS: dict[str, type[Search]] = {
    solver.name: solver for solver in (Bfs, Layered, ZeroOne, Sweeps, Dijkstra, Tiles)
}


def course_for(problem: Problem, name: str) -> Course:
    """Plan the searches for a problem, or refuse it if the named solver cannot take it."""
    if name == "auto":
        if rows := auto.rows_for(problem.features(), problem.budget >= auto.LARGE_BUDGET):
            return Course(problem, rows)
    elif not SOLVERS[name].refusal(problem):
        # If it gives up for want of memory or of digits, one that cannot will finish.
        able = (each for each in (SOLVERS[name], Bfs, Dijkstra) if not each.refusal(problem))
        return Course(problem, [Row(solver, lambda *_: FOREVER - 1) for solver in able])
    refusal = SOLVERS.get(name, Dijkstra).refusal(problem)
    others = [other.name for other in SOLVERS.values() if not other.refusal(problem)]
    advice = f"; use auto or {others[0]}" if others else ""
    raise GridError(f"solver {name} cannot take {refusal}{advice}")


def shortest(problem: Problem, name: str) -> Outcome:
    """Return the shortest path within the budget and, of those, one with the fewest walls."""
    course = course_for(problem, name)
    outcome = course.next_outcome()
    course.release()
    return outcome


def improvements(problem: Problem, name: str) -> list[Outcome]:
    """Return the shortest path for each budget that shortens it, the fewest walls last."""
    course = course_for(problem._replace(wants_path=False), name)
    outcomes = [*course.improvements()]
    course.release()
    return outcomes
