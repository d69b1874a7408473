"""Find the points of a path at which a walker must turn.

This module checks that the path fits the map, since the kernel checks no bounds.
`kernels/waypoints.py` chooses the points. A *cell* is an index into the flat, padded map, and a
*body* is the cells that the agent covers.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.engine import Engine
from gridpath.engine.padded import PaddedGrid
from gridpath.errors import GridError, quote
from gridpath.grid import Map, with_engine
from gridpath.jit import bind
from gridpath.kernels.protocol import PAUSED, SOLID
from gridpath.kernels.waypoints import WaypointState, step_key, tighten
from gridpath.model.arrays import size_text
from gridpath.model.body import POINT, ROUNDING, Body, margins, newly_covered, offsets_of
from gridpath.model.info import MapInfo
from gridpath.model.moves import Moves, choose
from gridpath.model.positions import Position, position_array
from gridpath.model.query import Query
from gridpath.model.result import Result

Integers = NDArray[np.int64]

SLICE = 1 << 22  # The kernel returns to Python after about so many cells, so that Ctrl-C is seen.
COMPASS = {
    "north": (-1, 0),
    "south": (1, 0),
    "west": (0, -1),
    "east": (0, 1),
    "northwest": (-1, -1),
    "northeast": (-1, 1),
    "southwest": (1, -1),
    "southeast": (1, 1),
}


def waypoints(grid: Map, result: Result) -> NDArray[np.int64]:
    """Return the rows of `result.path` where a walker must turn, both ends included.

    Each leg is one step of the path, or a straight line that breaks nothing more than the path
    does, keeps the query's `radius` clear, and costs no more than the stretch that it replaces.
    No waypoint can be dropped.

    >>> from gridpath import solve
    >>> grid = [[0, 0, 0, 0],
    ...         [1, 1, 1, 0],
    ...         [1, 1, 1, 0]]
    >>> waypoints(grid, solve(grid)).tolist()
    [[0, 0], [0, 3], [2, 3]]
    """
    if not isinstance(result, Result):
        raise GridError(f"result is {quote(result)}; it must be a Result")
    return with_engine(grid, _waypoints, result)


def _waypoints(engine: Engine, info: MapInfo, result: Result) -> Integers:
    shape, query = engine.shape, result.query
    if special_joins := engine.surface.special_joins():
        raise GridError(f"waypoints cannot be combined with {special_joins[0]}")
    _check_query(shape, query)
    path = position_array(shape, result.path, "the path's position")
    if not len(path):
        return path
    body = query.options.body if query else POINT
    steps = np.diff(path, axis=0)
    if query:
        moves = query.options.moves
    else:  # the caller built this Result, so only its steps tell which moves it used
        moves = choose(8 if steps.all(1).any() else 4, None, engine.surface)
    _check_path(shape, path, steps, moves, body)

    padded = engine.padded
    cells = padded.origin + path @ padded.strides
    broken = padded.origin + position_array(shape, result.broken, "broken") @ padded.strides
    broken = np.sort(np.append(broken, -1))  # The extra item keeps it from being empty.
    _check_walls(padded, _covered(padded, cells, moves, body), broken)

    radius = query.options.radius / ROUNDING if query else 0.0
    # A leg may cross an edge that spends or costs anything only where the path itself does.
    hindered = engine.hindered_moves
    edges = {move: hindered[move].ravel() for move in moves.offsets if move in hindered}
    kept = np.empty_like(cells)
    state = WaypointState(
        tolls=padded.tolls,
        stride=padded.strides[0],
        origin=padded.origin,
        columns=shape[1],
        broken=broken,
        body=np.array(POINT if radius else body, np.int64).ravel(),
        radius=np.array([radius]),
        reach=math.ceil(radius),
        has_diagonals=moves.has_corners,
        steps=np.sort(step_key(cells[:-1], *steps.T)) if edges else cells[:0],  # type: ignore[arg-type]
        path=path.ravel(),
        kept=kept,
        **{name: edges.get(move, padded.tolls[:0]) for name, move in COMPASS.items()},
        **_cost_fields(engine.costs, path, steps),
    )
    run = bind(tighten, state)
    while run() == PAUSED:
        state.stop = state.work + 1 + SLICE // len(body)
    return path[kept[: state.count]]


def _cost_fields(costs: NDArray[Any] | None, path: Integers, steps: Integers) -> dict[str, Any]:
    """Return the kernel's fields for costs. Those that a map has no use for are empty."""
    fields: dict[str, NDArray[Any]] = {
        "costs32": np.empty(0, np.float32),
        "costs64": np.empty(0),
        "step_costs": np.empty(0),
    }
    if costs is not None:
        fields[f"costs{8 * costs.itemsize}"] = costs
        halves = costs[tuple(path.T)].astype(float) / 2  # Half of a step lies in each of its cells.
        fields["step_costs"] = (halves[:-1] + halves[1:]) * np.hypot(*steps.T)
    return {name: floats.ravel() for name, floats in fields.items()}


def _check_query(shape: Position, query: Query | None) -> None:
    if len(shape) != 2:
        raise GridError(f"waypoints are only for 2-D maps, and this one is {size_text(shape)}")
    if query and query.shape != shape:
        theirs = size_text(query.shape)
        raise GridError(f"the result is of a {theirs} map, but this one is {size_text(shape)}")
    if query and not query.options.moves.is_regular:
        raise GridError("waypoints are only for moves 4, 8 and octile, not for moves as offsets")


def _check_path(shape: Position, path: Integers, steps: Integers, moves: Moves, body: Body) -> None:
    down, right = abs(steps).T
    is_move = (np.maximum(down, right) if moves.has_corners else down + right) == 1
    if not is_move.all():
        here, there = map(tuple, path[is_move.argmin() :][:2].tolist())
        raise GridError(f"the path goes from {here} to {there}, which is not one step")
    before, after = margins(body)
    if (is_out := (path < before) | (path >= np.subtract(shape, after))).any():
        position = tuple(path[is_out.any(1).argmax()].tolist())
        raise GridError(f"at the path's position {position}, the agent reaches outside the map")


def _covered(padded: PaddedGrid, cells: Integers, moves: Moves, body: Body) -> Integers:
    """Return every cell that the agent covers on its way."""
    if body == POINT:
        return cells
    parts = [cells[0] + offsets_of(body) @ padded.strides]
    steps = np.diff(cells)
    for move in moves.offsets:
        front = offsets_of(newly_covered(body, move)) @ padded.strides
        parts.append(np.add.outer(cells[1:][steps == padded.step(move)], front).ravel())
    return np.concatenate(parts)


def _check_walls(padded: PaddedGrid, covered: Integers, broken: Integers) -> None:
    """Refuse a path that covers a solid cell, or a wall that it does not list as broken."""
    walls = covered[padded.tolls[covered] != 0]
    is_broken = broken.take(broken.searchsorted(walls), mode="clip") == walls
    if len(blocked := walls[~is_broken | (padded.tolls[walls] == SOLID)]):
        raise GridError(
            f"the path is blocked at {padded.position(int(blocked[0]))}: "
            "the result is of another map, or of this one before an edit"
        )
