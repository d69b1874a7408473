"""The path with the fewest walls and, of those, the shortest."""

import numpy as np

from gridpath.engine.problem import Problem
from gridpath.solvers import auto, improvements, shortest
from gridpath.solvers.bfs import Bfs
from gridpath.solvers.dijkstra import Dijkstra
from gridpath.solvers.search import FOREVER, Outcome
from gridpath.solvers.tiles import Tiles, TilesByWalls
from gridpath.solvers.zero_one import WallsOnly, ZeroOne

BUDGETS = (0, 3, 254, 4000)  # a search costs more the larger its budget, so small ones go first


def fewest_walls(problem: Problem, name: str) -> Outcome:
    if name in ("auto", Tiles.name) and not Tiles.refusal(problem):
        tiles = TilesByWalls(problem)
        while not tiles.has_given_up:
            until = int(auto.by_walls(tiles)) if name == "auto" else FOREVER
            if until <= tiles.work:
                break
            if outcome := tiles.advance(until):
                tiles.release()
                return outcome
        name = "auto"
    if name in ("auto", ZeroOne.name, Dijkstra.name) and not WallsOnly.refusal(problem):
        return _classic(problem, name)
    # The last improvement that any solver finds has the fewest walls.
    for budget in [budget for budget in BUDGETS if budget < problem.budget] + [problem.budget]:
        if outcomes := improvements(problem._replace(budget=budget), name):
            return shortest(problem._replace(budget=outcomes[-1].walls), name)
    return Outcome(name)


def _classic(problem: Problem, name: str) -> Outcome:
    """0-1 BFS finds each cell's fewest walls. The path uses only steps that keep them."""
    walls_only = WallsOnly(problem._replace(wants_path=False))
    outcome = walls_only.advance()
    assert outcome
    if outcome.walls >= 0:
        floor = np.asarray(walls_only.state.best_remaining), walls_only.state.best
        finisher = Dijkstra if name == Dijkstra.name or Bfs.refusal(problem) else Bfs
        outcome = finisher(problem, floor).advance()
        assert outcome
    return outcome._replace(solver=ZeroOne.name) if outcome.solver == Bfs.name else outcome
