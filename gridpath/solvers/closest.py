"""Where no goal can be reached, find the way to the reachable cell that is nearest one."""

import numpy as np

from gridpath.engine.problem import Problem
from gridpath.model.nearest import cropped, nearest, outline
from gridpath.solvers import SOLVERS, course_for, shortest
from gridpath.solvers.field_search import FieldSearch
from gridpath.solvers.rescaling import final, for_ends, settled
from gridpath.solvers.search import OVERFLOWED, Outcome, Search
from gridpath.solvers.tiles import Tiles


def shortest_or_closest(problem: Problem, name: str) -> tuple[Outcome, bool]:
    """Return the outcome, and whether it had to settle for less than a goal."""
    fell_short = False

    def search(problem: Problem) -> Outcome:
        nonlocal fell_short
        course = course_for(problem, name)
        outcome = course.next_outcome()
        fell_short = outcome.walls < 0 and outcome.price != OVERFLOWED
        if fell_short and course.latest:
            outcome = _closest(problem, course.latest, name) or outcome
        course.release()
        return outcome

    return settled(for_ends(problem), search), fell_short


def _closest(problem: Problem, failed: Search, name: str) -> Outcome | None:
    # A search that found no path has usually visited all that the starts can reach.
    visited, padded = failed.reached(), problem.graph.padded
    mask, corner = visited or FieldSearch(problem).reached()
    if not mask.any():
        return None
    goals, surface = padded.positions(np.asarray(problem.goals)), problem.graph.surface
    if not surface.wrap:
        mask, offset = cropped(mask, goals - corner, bool(surface.hex))
        corner = tuple(offset + corner)
    # With costs of its own, a goal may be within reach and yet over the limit.
    is_outside = problem.goal_costs is None
    candidates = (outline(mask, bool(surface.hex)) if is_outside else np.argwhere(mask)) + corner
    cells = padded.cells(nearest(surface, candidates, goals))
    is_exact = problem.goal_costs is None and problem.pricing.denominator
    if visited and is_exact and isinstance(failed, Tiles):
        failed.aim_at(cells)  # its pages already hold the way to each cell
        if outcome := failed.advance():
            return outcome
    nearer = problem._replace(goals=cells, goal_costs=None)
    is_named = name != "auto" and not SOLVERS[name].refusal(nearer)
    return final(shortest(nearer, name if is_named else "auto"))
