"""Find the cells that a query's starts can reach, for the picture of a query with no path."""

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.engine import Engine
from gridpath.grid import Grid, with_engine
from gridpath.model.info import MapInfo
from gridpath.model.query import Query
from gridpath.solvers.field_search import FieldSearch
from gridpath.solvers.zero_one import WallsOnly


def region_reached(grid: Grid, query: Query) -> NDArray[np.bool_]:
    """Return a mask of the positions within the query's budget and limit."""

    def search(engine: Engine, info: MapInfo) -> NDArray[np.bool_]:
        problem = engine.pose(query._replace(goals=(), goal_costs=None), wants_path=False)
        if WallsOnly.refusal(problem):
            return FieldSearch(problem).lengths() >= 0
        walls_only = WallsOnly(problem)  # it visits each cell just once, whatever the budget
        walls_only.advance()
        # A cell that the search never reached still has a counter of 0.
        return problem.graph.padded.inner(np.asarray(walls_only.state.best_remaining)) > 0

    return with_engine(grid, search)
