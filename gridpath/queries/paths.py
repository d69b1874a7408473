"""The public queries about one path: `solve`, `shortest_length`, `min_walls` and `tradeoff`.

Each checks its arguments into a `Query`, has the map's `Engine` pose that as a `Problem`, and runs
a solver on it. `with_engine` keeps the map from being edited meanwhile.
"""

from typing import Any, Unpack

from numpy.typing import ArrayLike

from gridpath import solvers
from gridpath.engine.engine import Engine
from gridpath.errors import GridError
from gridpath.grid import Map, with_engine
from gridpath.model.info import MapInfo
from gridpath.model.options import PathKeywords, SolveKeywords, checked_options, shows_keywords
from gridpath.model.query import Ends, Query, budget_of, make_query
from gridpath.model.result import Result
from gridpath.solvers import opening
from gridpath.solvers.search import Outcome


@shows_keywords
def solve(
    grid: Map,
    k: float | None = None,
    *,
    start: Ends = None,
    goal: Ends = None,
    goal_costs: ArrayLike | None = None,
    **keywords: Unpack[SolveKeywords],
) -> Result:
    """Find the shortest path through at most `k` walls; of those, one that breaks the fewest.

    `k`, `start` and `goal` default to the file's, or else to 0 and the first and last corner.
    With costs or octile moves, "shortest" means the least cost. A path that costs more than
    `limit` counts as none. The agent is a square of `size` cells, or a disc of that `radius`. With
    `closest`, where no goal can be reached the path ends at the reachable cell nearest one. A path
    also pays `turn_cost` for each right angle that it turns, and the `goal_costs` of its goal.

    >>> result = solve([[0, 1, 0],
    ...                 [1, 1, 0]], k=1)
    >>> result.length, result.broken.tolist()
    (4, [[0, 1]])
    """
    return with_engine(grid, _solve, k, start, goal, goal_costs, keywords)


def _solve(
    engine: Engine, info: MapInfo, k: Any, start: Any, goal: Any, goal_costs: Any, keywords: Any
) -> Result:
    options = checked_options(engine.surface, keywords, SolveKeywords)
    query = make_query(engine.shape, info, budget_of(info, k), start, goal, options, goal_costs)
    return answer(engine, query)


def answer(engine: Engine, query: Query) -> Result:
    """Solve a query that has been checked."""
    if not query.goals:  # every goal's cost is infinite
        return Outcome(query.options.solver).result(query)
    if not query.options.closest:
        return opening.solve(engine, query)
    from gridpath.solvers.closest import shortest_or_closest

    outcome, fell_short = shortest_or_closest(engine.pose(query), query.options.solver)
    return outcome.result(query._replace(fell_short=fell_short))


@shows_keywords
def shortest_length(
    grid: Map,
    k: float | None = None,
    *,
    start: Ends = None,
    goal: Ends = None,
    **keywords: Unpack[PathKeywords],
) -> int:
    """Count the cells of the path that `solve` would find, or return -1 if there is none.

    It does not build the path. Every step must cost 1.

    >>> [shortest_length([[0, 1, 0]], k) for k in (0, 1)]
    [-1, 3]
    """

    def search(engine: Engine, info: MapInfo) -> int:
        query = _query(engine, info, budget_of(info, k), start, goal, keywords)
        if not engine.has_unit_steps(query.options):
            raise GridError(
                "shortest_length needs unit steps; "
                "with costs of any kind or octile moves, use solve"
            )
        return opening.solve(engine, query, wants_path=False).length

    return with_engine(grid, search)


@shows_keywords
def min_walls(
    grid: Map, *, start: Ends = None, goal: Ends = None, **keywords: Unpack[PathKeywords]
) -> Result:
    """Find the path through the fewest walls; of those, the shortest. Its `k` is that count.

    >>> min_walls([[0, 1, 1],
    ...            [1, 1, 0]]).walls
    2
    """
    from gridpath.solvers.min_walls import fewest_walls

    def search(engine: Engine, info: MapInfo) -> Result:
        query = _query(engine, info, None, start, goal, keywords)
        return fewest_walls(engine.pose(query), query.options.solver).result(query)

    return with_engine(grid, search)


@shows_keywords
def tradeoff(
    grid: Map,
    k: float | None = None,
    *,
    start: Ends = None,
    goal: Ends = None,
    **keywords: Unpack[PathKeywords],
) -> list[tuple[int, float]]:
    """List (walls, length) for each budget that shortens the path, from the fewest that work.

    It goes up to `k`, or without one until no wall helps; the file's K is ignored. Where steps do
    not all cost 1, the cost stands in place of the length.

    >>> tradeoff([[0, 1, 0],
    ...           [0, 0, 0]], goal=(0, 2))
    [(0, 5), (1, 3)]
    """

    def search(engine: Engine, info: MapInfo) -> list[tuple[int, float]]:
        budget = None if k is None else budget_of(info, k)
        query = _query(engine, info, budget, start, goal, keywords)
        problem = engine.pose(query, wants_path=False)
        is_unit = problem.has_unit_steps
        outcomes = solvers.improvements(problem, query.options.solver)
        return [(each.walls, each.length if is_unit else each.cost) for each in outcomes[::-1]]

    return with_engine(grid, search)


def _query(engine: Engine, info: MapInfo, k: Any, start: Any, goal: Any, keywords: Any) -> Query:
    options = checked_options(engine.surface, keywords, PathKeywords)
    return make_query(engine.shape, info, k, start, goal, options)
