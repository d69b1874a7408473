"""Where no goal can be reached, find the way to the reachable cell that is nearest one."""

import numpy as np

from gridpath.engine.problem import Problem
from gridpath.model.nearest import nearest, outline
from gridpath.solvers import course_for, shortest
from gridpath.solvers.field_search import FieldSearch
from gridpath.solvers.search import Outcome
from gridpath.solvers.tiles import Tiles


def shortest_or_closest(problem: Problem, name: str) -> Outcome:
    course = course_for(problem, name)
    outcome, search = course.next_outcome(), course.latest
    assert search
    if outcome.walls < 0:
        # A search that found no path has usually visited all that the starts can reach.
        visited = search.reached()
        mask, corner = visited or FieldSearch(problem).reached()
        if mask.any():
            padded = problem.graph.padded
            goals = padded.positions(np.array(problem.goals))
            cells = padded.cells(nearest(outline(mask) + corner, goals))
            found = None
            if visited and isinstance(search, Tiles):  # its pages already hold the way to each cell
                search.aim_at(cells)
                found = search.advance()
            outcome = found or shortest(problem._replace(goals=cells), "auto")
    course.release()
    return outcome
