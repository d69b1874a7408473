"""What a picture shows, checked against its map."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridpath.errors import GridError, quote
from gridpath.grid import Grid, Map, as_grid, with_engine
from gridpath.model.arrays import size_text
from gridpath.model.body import POINT, Body, margins
from gridpath.model.positions import position_array
from gridpath.model.query import Query
from gridpath.model.result import Result
from gridpath.pictures import edges, masks
from gridpath.pictures.masks import Cells, Mask
from gridpath.queries.field import Field
from gridpath.queries.reach import region_reached


def _cells(positions: ArrayLike = ()) -> Cells:
    return np.array(positions, np.int64).reshape(-1, 2)


def _edges_of(grid: Grid) -> Any:
    return with_engine(grid, lambda engine, _: engine.edges)


@dataclass
class Scene:
    """What to draw. `broken` and the masks hold cells, and the other arrays agent positions."""

    grid: Grid
    query: Query | None = None
    starts: Cells = field(default_factory=_cells)
    goals: Cells = field(default_factory=_cells)
    stop: Cells = field(default_factory=_cells)  # the last cell of a partial path
    path: Cells = field(default_factory=_cells)
    waypoints: Cells = field(default_factory=_cells)
    broken: Cells = field(default_factory=_cells)
    crossed: Cells = field(default_factory=_cells)  # each step that spends on an edge: from, to
    swept: Mask | None = None  # only for a large agent's path
    reached: Mask | None = None  # only where there is no path
    heat: NDArray[Any] | None = None  # only for a field; -1 with no path
    measure: str = ""  # what `heat` measures, for the legend

    @property
    def body(self) -> Body:
        """The cells that the agent covers. An agent too large for the map is drawn as a point."""
        body = self.query.options.body if self.query else POINT
        return body if sum(margins(body)) < min(self.grid.shape) else POINT

    @property
    def middle(self) -> float:
        """How far the body's centre is from its position, down and to the right."""
        before, after = margins(self.body)
        return (after - before) / 2

    def under(self, positions: Cells) -> Mask:
        return masks.covered(masks.marked(self.grid.shape, positions), self.body)

    def thin_walls(self) -> Iterator[edges.ThinWalls]:
        moves = self.query.options.moves.offsets if self.query else None
        return edges.thin_walls(_edges_of(self.grid), moves)


def check_flat(grid: Grid) -> None:
    if len(grid.shape) != 2:
        raise GridError(f"only a 2-D map can be drawn, and this one is {size_text(grid.shape)}")


def scene_of(
    cells: Map, result: Result | Field | None, waypoints: ArrayLike | None = None
) -> Scene:
    grid = as_grid(cells)
    check_flat(grid)
    turns = position_array(grid.shape, () if waypoints is None else waypoints, "waypoint")
    scene = _answer_scene(grid, result)
    scene.waypoints = turns
    if len(turns) and scene.swept is not None:  # the agent follows the legs, not the path
        scene.swept = masks.covered(masks.along(grid.shape, turns), scene.body)
    return scene


def _answer_scene(grid: Grid, result: Result | Field | None) -> Scene:
    if result is None:
        return Scene(grid, None, _cells(grid.starts), _cells(grid.goals))
    if isinstance(result, Field):
        return _field_scene(grid, result)
    if not isinstance(result, Result):
        raise GridError(f"result is {quote(result)}; it must be a Result, a Field or None")
    if query := result.query:
        _check_shape(grid, query.shape, "result")
    return _path_scene(grid, result, query) if result else _no_path_scene(grid, query)


def _check_shape(grid: Grid, shape: tuple[int, ...], noun: str) -> None:
    if shape != grid.shape:
        sizes = f"is of a {size_text(shape)} map, but this one is {size_text(grid.shape)}"
        raise GridError(f"the {noun} {sizes}")


def _foreign(noun: str) -> GridError:
    return GridError(f"the {noun} is of another map, or of this one before an edit")


def _field_scene(grid: Grid, field: Field) -> Scene:
    _check_shape(grid, field.lengths.shape, "field")
    if not np.array_equal(field.grid.walls, grid.walls):
        raise _foreign("field")
    query = field.query
    scene = Scene(grid, query, _cells(query.starts), _cells(query.goals))
    if field.lengths.dtype.kind == "f":
        scene.heat, scene.measure = field.lengths, "cost"
    elif query.starts or query.options.limit is not None:  # A limit counts steps, so show steps.
        scene.heat, scene.measure = field.costs, "steps"
    else:
        scene.heat, scene.measure = field.lengths, "length"
    return scene


def _path_scene(grid: Grid, result: Result, query: Query | None) -> Scene:
    path = result.path
    if path.shape[1] != 2 or path.min() < 0 or (path >= grid.shape).any():
        raise _foreign("result")
    scene = Scene(grid, query, path[:1], path[-1:], path=path, broken=result.broken)
    swept = scene.under(path)
    has_corners = query is not None and query.options.moves.is_regular
    spent = edges.spent_by_step(_edges_of(grid), path, has_corners)
    is_blocked = np.isinf(spent).any() or (grid.solid is not None and grid.solid[swept].any())
    walls = np.argwhere(swept & grid.walls)
    if is_blocked or not np.array_equal(walls, np.unique(result.broken, axis=0)):
        raise _foreign("result")
    scene.crossed = _cells(path[np.flatnonzero(spent)[:, None] + (0, 1)])
    if scene.body != POINT:
        scene.swept = swept
    if query and result.partial:
        scene.stop, scene.goals = path[-1:], _cells(query.goals)
    return scene


def _no_path_scene(grid: Grid, query: Query | None) -> Scene:
    if query is None:
        return Scene(grid)
    scene = Scene(grid, query, _cells(query.starts), _cells(query.goals))
    positions = region_reached(grid, query)
    if positions[tuple(scene.goals.T)].any():
        raise _foreign("result")
    scene.reached = masks.covered(positions, scene.body)
    return scene
