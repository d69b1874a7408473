"""A map's cells, and all that searches derive from them.

Whatever is derived is a function of the cells alone. It is built once, under the lock, when a query
first needs it. An edit either patches it to what a fresh build would give, or drops it.
"""

import math
import operator
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.graph import Graph
from gridpath.engine.integer_costs import Prices
from gridpath.engine.lock import MapLock
from gridpath.engine.padded import PaddedGrid
from gridpath.engine.problem import MAX_BUDGET, Problem
from gridpath.errors import GridError
from gridpath.kernels.protocol import SOLID
from gridpath.model.body import POINT, ROUNDING, Body, area
from gridpath.model.moves import Moves
from gridpath.model.positions import Index
from gridpath.model.query import Query

if TYPE_CHECKING:
    from gridpath.engine.spends import Edges, SpendTable
    from gridpath.engine.weights import Weights

Derived = TypeVar("Derived")

MOST_GRAPHS = 16


class Engine:
    """Its methods need the `lock`: those that set need it for writing, and the rest for reading."""

    def __init__(
        self,
        tolls: NDArray[Any],
        costs: NDArray[Any] | None = None,
        edges: "Edges | None" = None,
        hardest: int = 1,
        has_solid: bool = False,
    ) -> None:
        """A toll is what entering a cell spends: 0 if it is open, a wall's hardness, or SOLID."""
        self.padded = PaddedGrid(tolls, (1,) * tolls.ndim)
        self.tolls = self.padded.inner(self.padded.tolls)  # a view in the map's shape
        self.shape = self.padded.shape
        self.costs, self.edges = costs, edges or {}
        self.lock = MapLock()
        self.edits = 0  # how many edits have changed a cell
        self._hardest, self._has_solid = hardest, has_solid
        self._hardest_edge = max(map(_hardest, self.edges.values()), default=0)
        self._weights: Weights | None = None
        self._graphs: dict[object, Graph] = {}
        # The copies of the map and the tables under the graphs. Each has a `refresh` for edits.
        self._layouts: dict[object, Any] = {}

    def set_tolls(self, cells: Index, tolls: NDArray[np.uint8]) -> None:
        before = self.tolls[cells]
        self.edits += bool((before != tolls).any())
        # What is derived is set aside until it is current again, so a failed edit drops it all.
        graphs, layouts = self._graphs, self._layouts
        self._graphs, self._layouts = {}, {}
        self.padded.set(cells, tolls)
        for layout in layouts.values():
            layout.refresh(cells)
        hardest = self._hardest
        if max(before.max(), tolls.max()) > 1:
            self._has_solid = SOLID in self.tolls
            self._hardest = max(1, _hardest(self.tolls))
        self._graphs, self._layouts = graphs if self._hardest == hardest else {}, layouts

    def set_costs(self, cells: Index, costs: NDArray[Any]) -> None:
        if self.costs is not None and self.costs.dtype != costs.dtype:  # float32 stays float32
            largest = np.finfo(self.costs.dtype).max
            costs = np.where(costs < np.inf, costs.clip(0, largest), costs).astype(self.costs.dtype)
        if (costs == (1 if self.costs is None else self.costs[cells])).all():
            return
        self._weights, self._graphs = None, {}
        self.edits += 1
        if self.costs is None:
            self.costs = np.ones(self.shape)
        self.costs[cells] = costs

    def set_walls(self, walls: NDArray[Any]) -> None:
        """Take a whole new map of 0 and 1, so that the buffers of the last one are used again."""
        self.padded.fill(walls)
        if self._layouts:
            self._graphs, self._layouts = {}, {}

    def pose(self, query: Query, wants_path: bool = True) -> Problem:
        """Turn a query into the problem that solvers take."""
        options, budget = query.options, query.k
        if budget is None or budget >= SOLID:
            budget = self._useful_budget(query)
        # With no budget, a large agent is just a point on the inflated map.
        covers_walls = budget > 0 and options.body != POINT
        key = options.moves, options.body, covers_walls, budget >= SOLID
        graph = self._graphs.get(key) or self.lock.alone(lambda: self._graph(key))
        starts, goals = graph.padded.cells(query.starts), graph.padded.cells(query.goals)
        limit = options.limit and min(options.limit * ROUNDING, sys.float_info.max)
        return Problem(graph, starts, goals, budget, limit, options.features, wants_path)

    def _graph(self, key: tuple[Moves, Body, bool, bool]) -> Graph:
        if key in self._graphs:  # another thread built it first
            return self._graphs[key]
        if len(self._graphs) >= MOST_GRAPHS:
            self._graphs, self._layouts = {}, {}
        moves, body, covers_walls, has_large_budget = key
        padded, table = self._padded_for(moves, body), None
        is_wide = has_large_budget and self._most_spend(body) >= SOLID
        if self.edges or covers_walls:
            table = self._table(padded, moves, body, is_wide)
        if self.costs is not None and not self._weights:
            from gridpath.engine.weights import Weights

            self._weights = Weights(self.padded, self.costs)
        tests = {
            "costs": self.costs is not None,
            "hard walls": self._hardest > 1,
            "edges": bool(self.edges),
            "a large agent with a budget": covers_walls,
            "a move that spends over 254": is_wide,
        }
        features = frozenset(moves.features() | {name for name in tests if tests[name]})
        prices = Prices(padded, self._weights, moves.is_octile)
        self._graphs[key] = Graph(padded, moves, body, table, prices, self.tolls, features)
        return self._graphs[key]

    def _padded_for(self, moves: Moves, body: Body) -> PaddedGrid:
        """A large agent needs the inflated map, and long moves need a wider border."""
        border = tuple(max(1, *map(abs, axis)) for axis in zip(*moves.offsets, strict=True))
        if body == POINT and border == self.padded.border:
            return self.padded
        from gridpath.engine.spends import Inflated

        return self._layout((border, body), lambda: Inflated(self.tolls, border, body))

    def _table(self, padded: PaddedGrid, moves: Moves, body: Body, is_wide: bool) -> "SpendTable":
        from gridpath.engine.spends import SpendTable

        parts = self.tolls, self.edges, padded, moves, body, is_wide
        return self._layout((moves, body, is_wide), lambda: SpendTable(*parts))

    def _layout(self, key: object, build: Callable[[], Derived]) -> Derived:
        layout: Derived = self._layouts.get(key) or self._layouts.setdefault(key, build())
        return layout

    def _most_spend(self, body: Body) -> int:
        """No move spends more than this. A diagonal may cross two edges."""
        return self._hardest * area(body) + 2 * self._hardest_edge

    def _useful_budget(self, query: Query) -> int:
        """Cut K down to what a best path could spend, which keeps the searches' counters narrow."""
        body, length = query.options.body, math.prod(self.shape)
        is_plain = not (self._has_solid or self.edges) and body == POINT and self.costs is None
        if is_plain and query.options.moves.is_regular:
            # Every cell can be entered, so no best path is longer than one along the axes.
            length = sum(self.shape)
            if query.starts and query.goals:
                length = 1 + sum(map(abs, map(operator.sub, query.starts[0], query.goals[0])))
        useful = length * self._most_spend(body)
        budget = useful if query.k is None else min(query.k, useful)
        if budget > MAX_BUDGET:
            walls, *edges = (_total(each) for each in (self.tolls, *self.edges.values()))
            budget = min(budget, walls * area(body) + 4 * sum(edges))
        if budget > MAX_BUDGET:
            raise GridError(f"this map's walls could take more than the largest k, {MAX_BUDGET}")
        return budget


def _hardest(tolls: NDArray[np.uint8]) -> int:
    return max(0, int((tolls + np.uint8(1)).max()) - 1)  # adding 1 turns SOLID into 0


def _total(tolls: NDArray[np.uint8]) -> int:
    return int(tolls.sum(dtype=np.int64, where=tolls != SOLID))
