"""The path with the fewest walls and, of those, the shortest."""

import numpy as np

from gridpath.engine.problem import Problem
from gridpath.solvers import auto, shortest
from gridpath.solvers.bfs import Bfs
from gridpath.solvers.dijkstra import Dijkstra
from gridpath.solvers.rescaling import final, for_ends, settled
from gridpath.solvers.search import FOREVER, Outcome
from gridpath.solvers.tiles import Tiles, TilesByWalls
from gridpath.solvers.zero_one import WallsOnly, ZeroOne


def fewest_walls(problem: Problem, name: str) -> Outcome:
    return settled(for_ends(problem), lambda each: _fewest_walls(each, name))


def _fewest_walls(problem: Problem, name: str) -> Outcome:
    if name in ("auto", Tiles.name) and not Tiles.refusal(problem):
        tiles = TilesByWalls(problem)
        while not tiles.has_given_up:
            until = int(auto.min_walls_allowance(tiles)) if name == "auto" else FOREVER
            if until <= tiles.work:
                break
            if outcome := tiles.advance(until):
                tiles.release()
                return outcome
        name = "auto"
    if name in ("auto", ZeroOne.name, Dijkstra.name) and not WallsOnly.refusal(problem):
        return _classic(problem, name)
    if problem.limit is not None and name == "auto":
        # The path with the fewest walls of all may be within the limit.
        unlimited = problem._replace(limit=None, options=problem.options - {"limit"})
        outcome = fewest_walls(unlimited, name)
        if outcome.cost <= problem.limit:
            return final(outcome)
    return final(_by_bisection(problem, name))


def _by_bisection(problem: Problem, name: str) -> Outcome:
    """Find the least budget that has a path, trying small ones first since they are quicker."""
    too_few, budget = -1, 0
    while (best := shortest(problem._replace(budget=budget), name)).walls < 0:
        if budget == problem.budget:
            return best
        too_few, budget = budget, min(4 * budget + 3, problem.budget)
    while too_few + 1 < best.walls:
        budget = (too_few + best.walls) // 2
        outcome = shortest(problem._replace(budget=budget), name)
        if outcome.walls < 0:
            too_few = budget
        else:
            best = outcome
    return best


def _classic(problem: Problem, name: str) -> Outcome:
    """Find each cell's fewest walls by 0-1 BFS, then the shortest path that keeps to them."""
    walls_only = WallsOnly(problem._replace(wants_path=False))
    outcome = walls_only.advance()
    assert outcome
    if outcome.walls >= 0:
        floor = np.asarray(walls_only.state.best_remaining), walls_only.state.best
        finisher = Dijkstra if name == Dijkstra.name or Bfs.refusal(problem) else Bfs
        outcome = finisher(problem, floor).advance()
        assert outcome
    return outcome._replace(solver=ZeroOne.name) if outcome.solver == Bfs.name else outcome
