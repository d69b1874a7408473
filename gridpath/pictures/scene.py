"""What a picture shows, checked against its map."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridpath.arrays import size_text
from gridpath.errors import GridError, quote
from gridpath.field import Field, distance_field
from gridpath.grid import Grid
from gridpath.moves import CORNERS, Moves
from gridpath.queries import Map
from gridpath.result import Result
from gridpath.sitting import Sitting

Cells = NDArray[np.int64]  # one position a row

MOST_BUDGET_BY_BFS = 16


def _cells(positions: ArrayLike = ()) -> Cells:
    return np.array(positions, np.int64).reshape(-1, 2)


@dataclass
class Scene:
    grid: Grid
    starts: Cells = field(default_factory=_cells)
    goals: Cells = field(default_factory=_cells)
    path: Cells = field(default_factory=_cells)
    broken: Cells = field(default_factory=_cells)
    reached: NDArray[np.bool_] | None = None  # only where there is no path
    lengths: NDArray[Any] | None = None  # only for a heat map


def check_flat(grid: Grid) -> None:
    if len(grid.shape) != 2:
        raise GridError(f"only a 2-D map can be drawn, and this one is {size_text(grid.shape)}")


def scene_of(cells: Map, result: Result | Field | None) -> Scene:
    grid = cells if isinstance(cells, Grid) else Grid(cells)
    check_flat(grid)
    if result is None:
        return Scene(grid, _cells(grid.starts), _cells(grid.goals))
    if isinstance(result, Field):
        return _field_scene(grid, result)
    if not isinstance(result, Result):
        raise GridError(f"result is {quote(result)}; it must be a Result, a Field or None")
    if result._asked is not None:
        _check_shape(grid, result._asked[0], "result")
    return _path_scene(grid, result) if result else _no_path_scene(grid, result)


def _check_shape(grid: Grid, shape: tuple[int, ...], noun: str) -> None:
    if shape != grid.shape:
        sizes = f"is of a {size_text(shape)} map, but this one is {size_text(grid.shape)}"
        raise GridError(f"the {noun} {sizes}")


def _foreign(noun: str) -> GridError:
    return GridError(f"the {noun} is of another map, or of this one before an edit")


def _field_scene(grid: Grid, field: Field) -> Scene:
    _check_shape(grid, field.lengths.shape, "field")
    if field._grid._edits != field._edits or not np.array_equal(field._grid.walls, grid.walls):
        raise _foreign("field")
    goals = field._problem.stencil.board.positions(np.array(field._problem.starts))
    return Scene(grid, goals=goals, lengths=field.lengths)


def _path_scene(grid: Grid, result: Result) -> Scene:
    path = result.path
    if path.shape[1] != 2 or path.min() < 0 or (path >= grid.shape).any():
        raise _foreign("result")
    is_blocked = grid.solid is not None and grid.solid[tuple(path.T)].any()
    if is_blocked or not np.array_equal(path[grid.walls[tuple(path.T)]], result.broken):
        raise _foreign("result")
    return Scene(grid, path[:1], path[-1:], path, result.broken)


def _no_path_scene(grid: Grid, result: Result) -> Scene:
    if result._asked is None:
        return Scene(grid)
    _, moves, *ends = result._asked
    with Sitting(grid):
        board = grid._stencil(moves).board
    starts, goals = (board.positions(np.array(cells)) for cells in ends)
    reached = _reached(grid, starts, moves, result.k)
    if reached[tuple(goals.T)].any():
        raise _foreign("result")
    return Scene(grid, starts, goals, reached=reached)


def _reached(grid: Grid, starts: Cells, moves: Moves, k: int) -> NDArray[np.bool_]:
    """The cells within `k` walls of a start. A `k` of -1, from `min_walls`, is no limit."""
    if k < 0:
        k = 255 * grid.walls.size
    # BFS visits a cell up to K times. With free steps, Dijkstra goes by walls and visits it once.
    costs = None if k <= MOST_BUDGET_BY_BFS else np.zeros(grid.shape, np.float32)
    if costs is not None or grid.costs is not None:
        grid = Grid(grid.walls, grid.hardness, grid.solid, costs)
    # A field holds the ways to its goal, so one-way moves are turned round.
    backward = [(-down, -right) for down, right in moves.offsets]
    corners = CORNERS[moves.free_sides]
    return distance_field(grid, k, goal=starts, moves=backward, corners=corners).lengths >= 0
