"""Pose a problem as a query would, for tests that drive one search directly."""

from gridpath.grid import with_engine
from gridpath.model.options import checked_options
from gridpath.model.query import make_query


def query(grid, k, start=None, goal=None, **keywords):
    return make_query(
        grid.shape, grid.info, k, start, goal, checked_options(grid.surface, keywords)
    )


def pose(grid, *arguments, **keywords):
    return with_engine(grid, lambda engine, _: engine.pose(query(grid, *arguments, **keywords)))
