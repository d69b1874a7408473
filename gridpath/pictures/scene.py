"""What a picture shows, checked against its map."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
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
from gridpath.model.world import Hexagons, Units
from gridpath.pictures import edges, masks, scales
from gridpath.pictures.masks import Box, Cells, Mask
from gridpath.pictures.steps import Steps, steps_of
from gridpath.queries.field import Field
from gridpath.queries.reach import region_reached

LARGEST_UNCROPPED = 64  # On a map with sides up to this long, a reader may count cells.
MOST_KEPT = 0.6  # A crop that would keep more of the map than this is not worth making.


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

    @property
    def hexagons(self) -> Hexagons | None:
        """The hexagons as the map's file shapes them, or else regular ones."""
        if not self.grid.hex:
            return None
        placed = self.grid.info.placement and self.grid.info.placement.hexagons
        return placed if placed and placed.layout == self.grid.hex else Hexagons(self.grid.hex)

    @property
    def counts_crossings(self) -> bool:
        return bool(self.query and self.query.options.crossings)

    @cached_property
    def steps(self) -> Steps:
        allowed = self.query.options.moves if self.query else None
        return steps_of(self.grid, _edges_of(self.grid), self.path, allowed)

    @cached_property
    def links(self) -> Cells:
        """The two ends of each of the map's links."""
        return _cells([link[:2] for link in self.grid.links]).reshape(-1, 2, 2)

    @cached_property
    def unknown(self) -> Mask:
        """The cells that are blocked because the map's file has no data for them."""
        return self.grid.info.unknown_cells(self.grid.shape) & ~self.ground

    @cached_property
    def solid(self) -> Mask:
        """The solid cells. Like `walls`, this leaves out the unknown ones."""
        solid = self.grid.solid
        return np.zeros(self.grid.shape, bool) if solid is None else solid & ~self.unknown

    @cached_property
    def walls(self) -> Mask:
        return ~(self.ground | self.solid | self.unknown)

    @cached_property
    def ground(self) -> Mask:
        grid = self.grid
        return ~(grid.walls if grid.solid is None else grid.walls | grid.solid)

    @cached_property
    def ticks(self) -> scales.Ticks:
        """The scale of the heat, or else of the costs."""
        if self.heat is not None:
            return scales.ticks_of(self.heat, self.heat >= 0)
        return () if self.grid.costs is None else scales.ticks_of(self.grid.costs, self.ground)

    @cached_property
    def box(self) -> Box:
        """The part of the map to draw, which leaves out a wide surround of solid or unknown."""
        rows, columns = self.grid.shape
        shown = self.ground | self.walls
        may_crop = max(rows, columns) > LARGEST_UNCROPPED and not self.grid.surface.special_joins()
        if may_crop and not shown.all():
            marks = self.starts, self.goals, self.path, self.waypoints
            shown |= self.under(np.vstack(marks))
            for walls in self.thin_walls():
                shown |= walls.origins
            if shown.any() and shown[box := masks.around(shown)].size <= MOST_KEPT * shown.size:
                return box
        return slice(0, rows), slice(0, columns)

    def under(self, positions: Cells) -> Mask:
        return masks.covered(masks.marked(self.grid.shape, positions), self.body)

    def thin_walls(self) -> Iterator[edges.ThinWalls]:
        moves = self.query.options.moves.offsets if self.query else None
        return edges.thin_walls(_edges_of(self.grid), moves)


def check_flat(grid: Grid) -> None:
    if len(grid.shape) != 2:
        raise GridError(f"only a 2-D map can be drawn, and this one is {size_text(grid.shape)}")


def scene_of(
    cells: Map,
    result: Result | Field | None,
    waypoints: ArrayLike | None = None,
    world: bool = False,
) -> Scene:
    grid = as_grid(cells)
    check_flat(grid)
    turns = position_array(grid.shape, () if waypoints is None else waypoints, "waypoint")
    scene = _answer_scene(grid, result)
    scene.waypoints = turns
    if world and not grid.info.placement:
        raise GridError("world needs a resolution, and this map has none")
    if world and grid.info.placement and isinstance(result, Field):
        scene.heat = Units(grid.shape, grid.info.placement).cost(result.costs)
        unit = grid.info.placement.unit or "map units"
        has_costs = grid.costs is not None or grid.edge_costs or result.query.goal_costs is not None
        is_weighted = has_costs or any(len(link) > 2 for link in grid.links)
        scene.measure = f"cost in weighted {unit}" if is_weighted else f"distance in {unit}"
    if len(turns) and scene.swept is not None:  # the agent follows the legs, not the path
        swept = masks.covered(masks.along(grid.shape, turns), scene.body)
        # Rounded to cells, a leg may seem to touch a wall that it really clears.
        scene.swept = swept & (scene.ground | scene.swept)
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
    spent = scene.steps.spent
    is_blocked = np.isinf(spent).any() or (grid.solid is not None and grid.solid[swept].any())
    walls = np.argwhere(swept & grid.walls)
    if is_blocked or not np.array_equal(walls, np.unique(result.broken, axis=0)):
        raise _foreign("result")
    if scene.counts_crossings:  # Each stretch of walls gets one mark, at its middle.
        changes = np.diff(grid.walls[tuple(path.T)], prepend=False, append=False)
        scene.broken = path[(np.flatnonzero(changes).reshape(-1, 2).sum(1) - 1) // 2]
    if scene.body != POINT:
        scene.swept = swept
    if query and result.partial:
        scene.stop, scene.goals = path[-1:], _cells(query.goals)
    return scene


def _no_path_scene(grid: Grid, query: Query | None) -> Scene:
    if query is None:
        return Scene(grid)
    scene = Scene(grid, query, _cells(query.starts), _cells(query.goals))
    positions = region_reached(grid, query._replace(goal_costs=None))
    # A goal that is reached may still be refused, if its own cost is too high.
    if query.goal_costs is None and positions[tuple(scene.goals.T)].any():
        raise _foreign("result")
    scene.reached = masks.covered(positions, scene.body)
    return scene
