"""`Grid`, the public map that every query takes, and `with_engine`, by which a query reads it.

A Grid keeps the caller's arrays in a `Layers`, and the form that searches read in an `Engine`.
There each cell has one *toll*, which is what entering it takes from the budget of walls.
"""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridpath.engine.engine import Engine, Joins
from gridpath.errors import GridError, quote
from gridpath.model import arrays
from gridpath.model.edits import Edit, checked_edit
from gridpath.model.info import MapInfo
from gridpath.model.layers import Layers
from gridpath.model.positions import Position
from gridpath.model.surface import HexLayout, Link, checked_links, checked_surface
from gridpath.model.world import Placement

Facts = MapInfo  # the oldest pickles know the class by this name
Answer = TypeVar("Answer")

MOST_CELLS_LEFT_OVER = 1 << 24  # the engine of a larger bare array is not kept for the next


class Grid:
    """A map of open cells and walls. It keeps its own copy, and is safe to share among threads.

    The other arrays have the shape of `walls`. `hardness` is how much of the budget each wall
    takes, `solid` cells can never be entered, and `costs` are paid on entering a cell. `edges` maps
    a move's offset to how much more of the budget that move takes from each cell; inf forbids it.
    `edge_costs` has that form too, and adds to a move's cost. Masked cells are solid.

    `hex` makes the cells hexagons, `wrap` joins opposite sides, and `links` are one-way steps
    (a, b) or (a, b, cost) between any two positions.

    `walls` may be another Grid. It supplies each argument that is left out, and all that its file
    said, such as its starts and goals.

    For many queries, pass one Grid rather than an array. An array is copied for each query, but on
    a Grid a short query takes no time for the rest of the map.

    >>> Grid([[0, 1, 0], [0, 1, 0]])
    Grid(2x3)
    """

    def __init__(
        self,
        walls: "Grid | ArrayLike | None" = None,
        hardness: ArrayLike | None = None,
        solid: ArrayLike | None = None,
        costs: "Grid | ArrayLike | None" = None,
        edges: Mapping[Any, ArrayLike] | None = None,
        hex: HexLayout | None = None,
        wrap: bool | Sequence[bool] | None = None,
        links: Iterable[Sequence[Any]] | None = None,
        edge_costs: Mapping[Any, ArrayLike] | None = None,
    ) -> None:
        self.info = MapInfo()
        """All that the map's file said besides its cells. Its type is private."""
        given: list[Any] = [walls, hardness, solid, costs, edges, hex, wrap, links, edge_costs]
        if isinstance(costs, Grid):  # its solid cells, such as a raster's no-data, stay solid
            given[3] = _costs_of(costs)
        if isinstance(walls, Grid):
            self.info = walls.info
            if isinstance(hex, str) and hex != walls.hex:
                # The cells no longer lie where the file put them.
                self.info = self.info._replace(placement=None, transform=(), crs="")
            pairs = zip(walls._arguments(), (None, *given[1:]), strict=True)
            given = [old if new is None else new for old, new in pairs]
        layer_parts, join_parts = given[:4], given[4:]
        self._layers = layers = Layers()
        tolls, own_costs = layers.take(*layer_parts)
        is_binary = layers.hardness is None and layers.solid is None
        self._engine = Engine(tolls, own_costs, _joins(tolls, *join_parts), is_binary)
        self.surface = self._engine.surface
        """What the checks of a query need to know about the map. Its type is private."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self._engine.shape

    @property
    def walls(self) -> NDArray[np.bool_]:
        """Which cells are walls. It is read-only, as are `hardness`, `solid` and `costs`."""
        made = vars(self._layers)
        if "walls" not in made:
            self._engine.lock.read(lambda: made.setdefault("walls", self._engine.tolls != 0))
        return _read_only(made["walls"])

    @property
    def hardness(self) -> NDArray[np.uint8] | None:
        return None if self._layers.hardness is None else _read_only(self._layers.hardness)

    @property
    def solid(self) -> NDArray[np.bool_] | None:
        """Which cells are solid, those of infinite cost among them."""
        return None if self._layers.solid is None else _read_only(self._layers.solid)

    @property
    def costs(self) -> NDArray[np.floating[Any]] | None:
        return None if self._engine.costs is None else _read_only(self._engine.costs)

    @property
    def edges(self) -> dict[Position, NDArray[np.float32]]:
        """A copy of the `edges` that were given: what each move takes from the budget."""
        never = np.float32(np.inf)
        return {
            offset: np.where(spends == arrays.NEVER, never, spends.astype(np.float32))
            for offset, spends in self._engine.edges.items()
        }

    @property
    def edge_costs(self) -> dict[Position, NDArray[np.floating[Any]]]:
        """The `edge_costs` that were given, as read-only arrays."""
        return {offset: _read_only(costs) for offset, costs in self._engine.edge_costs.items()}

    @property
    def hex(self) -> str | None:
        return self.surface.hex

    @property
    def wrap(self) -> tuple[bool, ...]:
        """Whether each axis wraps."""
        return self.surface.wrap or (False,) * len(self.shape)

    @property
    def links(self) -> tuple[Link, ...]:
        return self._engine.links

    @property
    def k(self) -> int | None:
        """The budget that the file gave, if it gave one."""
        return self.info.k

    @property
    def starts(self) -> tuple[Position, ...]:
        """The starts that the file marked."""
        return self.info.starts

    @property
    def goals(self) -> tuple[Position, ...]:
        """The goals that the file marked."""
        return self.info.goals

    @property
    def notes(self) -> tuple[str, ...]:
        """What the file's reader skipped or assumed."""
        return self.info.notes

    @property
    def resolution(self) -> float | None:
        """A cell's side in the file's own units, if it gave one."""
        placement = self.info.placement
        return placement.resolution if placement else None

    def to_cell(self, points: ArrayLike) -> Any:
        """Return the position that holds a world point (x, y), or an array for many points."""
        cells = self._placement().to_cell(self.shape, points)
        return cells if cells.ndim == 2 else tuple(cells.tolist())

    def to_world(self, positions: ArrayLike) -> Any:
        """Return the world point (x, y) at the centre of a cell, or an array for many cells."""
        points = self._placement().to_world(self.shape, positions)
        return points if points.ndim == 2 else tuple(points.tolist())

    def _placement(self) -> Placement:
        if not self.info.placement:
            raise GridError(
                "this map has no resolution; ROS, Tiled, LDtk, GeoTIFF and .asc files give one"
            )
        return self.info.placement

    def edit(
        self,
        cells: Iterable[Any],
        wall: ArrayLike | None = None,
        *,
        solid: ArrayLike | None = None,
        hardness: ArrayLike | None = None,
        cost: ArrayLike | None = None,
    ) -> None:
        """Change some cells, given as positions or as a boolean mask. By default, clear walls.

        Each argument is one value, or one for each cell. A solid cell stays so until `solid=False`.
        It waits for the queries that are running. An edit of ordinary walls takes time only for
        these cells, but one of hard walls or solid cells may scan the map once.

        >>> grid = Grid([[0, 1, 0]])
        >>> grid.edit([(0, 1)], wall=False)
        >>> grid.walls.tolist()
        [[False, False, False]]
        """
        edit = checked_edit(self.shape, cells, wall, solid, hardness, cost)
        if len(edit.cells[0]):
            self._engine.lock.write(partial(self._change, edit))

    def _change(self, edit: Edit) -> None:
        engine = self._engine

        def new_tolls() -> NDArray[np.uint8]:
            return self._layers.change(edit, engine.tolls, engine.costs)

        engine.edit(edit.cells, edit.cost, new_tolls)

    def __repr__(self) -> str:
        k = "" if self.k is None else f", k={quote(self.k)}"
        return f"Grid({arrays.size_text(self.shape)}{k})"

    def _arguments(self) -> tuple[Any, ...]:
        """Return the arguments that make this map again, as copies that no later edit changes."""

        def copies() -> tuple[Any, ...]:
            layers, engine = self._layers, self._engine
            walls = engine.tolls != 0 if layers.walls is None else layers.walls
            parts = walls, layers.hardness, layers.marked, engine.costs
            joins = self.edges, self.hex, self.wrap, self.links, dict(engine.edge_costs)
            return *(None if part is None else part.copy() for part in parts), *joins

        return self._engine.lock.read(copies)

    def __reduce__(self) -> tuple[Any, ...]:
        facts = (tuple(fact) if isinstance(fact, tuple) else fact for fact in self.info)
        state = {"_facts": tuple(facts)}  # plain tuples, so that a pickle names none of our classes
        return Grid, self._arguments(), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        info = MapInfo(*state["_facts"])
        self.info = info._replace(placement=info.placement and Placement(*info.placement))


def _costs_of(grid: Grid) -> NDArray[Any]:
    """Return a Grid's costs, with inf in its solid cells."""
    if grid.costs is None:
        raise GridError('costs is a Grid that has no costs; load it with values="cost"')
    return grid.costs if grid.solid is None else np.where(grid.solid, np.inf, grid.costs)


def _joins(
    tolls: NDArray[Any], edges: Any, hex: Any, wrap: Any, links: Any, edge_costs: Any
) -> Joins:
    """Check the arguments of `Grid` that say how its cells are joined."""
    spends = {} if edges is None else arrays.edges(tolls, edges)
    listed = () if edge_costs is None else arrays.by_offset(tolls, edge_costs, "edge_costs")
    costs = {offset: arrays.costs(array, name) for offset, array, name in listed}
    links = () if links is None else checked_links(tolls.shape, links)
    surface = checked_surface(tolls.shape, hex, wrap, bool(links), bool(spends))
    return Joins(surface, links, spends, costs)


Map = Grid | ArrayLike


def as_grid(cells: Map) -> Grid:
    return cells if isinstance(cells, Grid) else Grid(cells)


# The engine last made for a bare array. A caller who passes arrays of one shape again and again
# then pays for one copy of the cells, and not for new buffers too.
_left_over: deque[Engine] = deque(maxlen=1)
_NO_FILE = MapInfo()


def with_engine(cells: Map, task: Callable[..., Answer], *arguments: Any) -> Answer:
    """Return `task(engine, info, *arguments)`, during which the map does not change."""
    if isinstance(cells, Grid):
        return cells._engine.lock.read(task, cells._engine, cells.info, *arguments)
    if hasattr(cells, "mask") and isinstance(cells, np.ndarray):  # masked cells are solid
        return with_engine(Grid(cells), task, *arguments)
    walls = arrays.flags(cells, "the map")
    try:
        engine = _left_over.pop()
    except IndexError:
        engine = None
    if engine and engine.shape == walls.shape:
        engine.set_walls(walls)
    else:
        engine = Engine(walls)
    answer = task(engine, _NO_FILE, *arguments)
    if walls.size <= MOST_CELLS_LEFT_OVER:
        _left_over.append(engine)
    return answer


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Return a view through a read-only buffer, which `flags.writeable` cannot make writable."""
    return np.frombuffer(array.data.toreadonly(), array.dtype).reshape(array.shape)
