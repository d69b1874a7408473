"""The questions that can be asked of a map: check the arguments, run a solver, wrap the answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridpath import solvers
from gridpath.grid import Grid
from gridpath.problem import budget_of, pose
from gridpath.result import Result
from gridpath.sitting import Sitting
from gridpath.solvers.search import Search

Map = Grid | ArrayLike
Ends = Sequence[int] | Sequence[Sequence[int]] | NDArray[np.integer[Any]] | None


def solve(
    grid: Map, k: int | None = None, *, start: Ends = None, goal: Ends = None, solver: str = "auto"
) -> Result:
    """Find the shortest path through at most `k` walls; of those, one that breaks the fewest.

    `k`, `start` and `goal` default to the file's, or else to 0 and the first and last corner.

    >>> result = solve([[0, 1, 0],
    ...                 [1, 1, 0]], k=1)
    >>> result.length, result.broken.tolist()
    (4, [[0, 1]])
    """
    with Sitting(grid) as sitting:
        k = budget_of(sitting.grid, k)
        problem = pose(sitting.grid, k, start, goal)
        return _result(next(solvers.outcomes(solver, problem, True, sitting.kept)), k)


def shortest_length(
    grid: Map, k: int | None = None, *, start: Ends = None, goal: Ends = None, solver: str = "auto"
) -> int:
    """Count the cells of the path that `solve` would find, or return -1. Builds no path.

    >>> [shortest_length([[0, 1, 0]], k) for k in (0, 1)]
    [-1, 3]
    """
    with Sitting(grid) as sitting:
        k = budget_of(sitting.grid, k)
        search = next(
            solvers.outcomes(solver, pose(sitting.grid, k, start, goal), False, sitting.kept)
        )
        return search.length if search.found else -1


def min_walls(grid: Map, *, start: Ends = None, goal: Ends = None, solver: str = "auto") -> Result:
    """Find the path through the fewest walls; of those, the shortest. Its `k` is those walls.

    >>> min_walls([[0, 1, 1],
    ...            [1, 1, 0]]).walls
    2
    """
    with Sitting(grid) as sitting:
        search = solvers.thriftiest(solver, pose(sitting.grid, None, start, goal), sitting.kept)
        return _result(search, search.walls if search.found else -1)


def _result(search: Search, k: int) -> Result:
    board = search.problem.stencil.board
    if not search.found:
        nowhere = np.empty((0, len(board.shape)), np.int64)
        return Result(-1, -1, -1, nowhere, nowhere, k, search.name)
    cells, walls = search.trace(), search.walls
    path = board.positions(cells)
    broken = path.compress(board.tolls.take(cells), 0) if walls else path[:0]
    return Result(len(cells), len(cells) - 1, walls, path, broken, k, search.name)
