"""A map's cells, and all that searches derive from them.

A cell's *toll* is what entering it takes from the budget of walls: 0 if it is open, a wall's
hardness, or SOLID. A move's *spend* is what the whole move takes. `Engine.pose` turns a query into
a `Problem` on a `Graph`, which describes the moves of one agent. Graphs share *layouts*, which are
the copies of the map and the tables that they read.

Whatever is derived is a function of the cells alone. It is built once, under the lock, when a query
first needs it. An edit either patches it to what a fresh build would give, or drops it.
"""

import math
import operator
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.costs import CostMap, range_of
from gridpath.engine.graph import Graph
from gridpath.engine.lock import MapLock
from gridpath.engine.padded import PaddedGrid
from gridpath.engine.problem import MAX_BUDGET, PRICED_BUDGET, Problem
from gridpath.errors import GridError
from gridpath.kernels.protocol import SOLID
from gridpath.model.body import POINT, ROUNDING, Body, area
from gridpath.model.lazy import lazy
from gridpath.model.moves import Moves
from gridpath.model.options import Options
from gridpath.model.positions import Index, Position
from gridpath.model.query import Query
from gridpath.model.surface import Link, Surface

Derived = TypeVar("Derived")

MOST_GRAPHS = 16  # to bound memory, all graphs are dropped when one more than this is needed


class Joins(NamedTuple):
    """How a map's cells are joined. None of this can be edited."""

    surface: Surface
    links: tuple[Link, ...]
    edges: dict[Position, NDArray[np.uint8]]  # what a move spends from each cell, or SOLID
    edge_costs: dict[Position, NDArray[Any]]


class _GraphKey(NamedTuple):
    """All that a graph depends on, besides the map."""

    moves: Moves
    body: Body
    covers_walls: bool  # whether a large agent may break walls
    crossings: bool
    is_mean: bool  # whether a step costs the mean of its two cells
    may_price_walls: bool
    is_wide: bool  # whether a move may spend 255 or more, within the budget


class Engine:
    """The caller holds `lock`: for writing in `edit`, and for reading in the other methods.

    `set_walls` needs no lock, since it is only for an engine that one thread has to itself.
    """

    def __init__(
        self,
        tolls: NDArray[Any],
        costs: NDArray[Any] | None = None,
        joins: Joins | None = None,
        is_binary: bool = True,
    ) -> None:
        """`is_binary` promises that every toll is 0 or 1, which saves a scan of the map."""
        self.padded = PaddedGrid(tolls, (1,) * tolls.ndim)
        self.tolls = self.padded.inner(self.padded.tolls)  # a view in the map's shape
        self.shape = self.padded.shape
        self.costs = costs
        joins = joins or Joins(Surface(self.shape), (), {}, {})
        self.surface, self.links, self.edges, self.edge_costs = joins
        self._has_link_costs = any(len(link) == 3 for link in self.links)
        self.lock = MapLock()
        self.edits = 0  # grows whenever an edit changes a cell, so that a field can tell
        self._hardest, self._has_solid = 1, False
        if not is_binary:
            self._survey_tolls()
        self._is_consistent = True  # False from when an edit begins until one ends
        self._hardest_edge = max(map(_hardest, self.edges.values()), default=0)
        self._cost_map: CostMap | None = None
        self.openings: list[Any] = []  # the searches that `solvers/opening.py` keeps ready
        self._graphs: dict[object, Graph] = {}
        self._layouts: dict[object, Any] = {}  # each has a `refresh` method, which edits call

    def edit(self, cells: Index, costs: NDArray[Any] | None, new_tolls: Callable[[], Any]) -> None:
        """Set some cells' costs, if given, and then set their tolls to `new_tolls()`.

        The tolls come second because an infinite cost makes a cell solid.
        """
        # What is derived is set aside until it is current again, so a failed edit drops it all.
        graphs, layouts, cost_map = self._graphs, self._layouts, self._cost_map
        openings, self.openings = self.openings, []
        self._graphs, self._layouts, self._cost_map = {}, {}, None
        was_consistent, self._is_consistent = self._is_consistent, False
        graph_inputs = self._hardest, self.costs is None, cost_map and cost_map.range
        has_new_costs = costs is not None and self._set_costs(cells, costs)
        before = self.tolls[cells]
        tolls = new_tolls()
        self.edits += bool((before != tolls).any())
        self.padded.set(cells, tolls)
        for layout in layouts.values():
            layout.refresh(cells)
        if max(before.max(), tolls.max()) > 1 or not was_consistent:
            self._survey_tolls()
        if cost_map and (has_new_costs or ((before == SOLID) != (tolls == SOLID)).any()):
            cost_map.refresh(cells)
        self._layouts, self._cost_map, self._is_consistent = layouts, cost_map, True
        # A graph reads the patched arrays in place, so it stays right unless these have changed.
        if graph_inputs == (self._hardest, self.costs is None, cost_map and cost_map.range):
            self._graphs, self.openings = graphs, openings

    def _survey_tolls(self) -> None:
        """Find the greatest hardness of any wall, and whether any cell is solid."""
        self._hardest, self._has_solid = max(1, _hardest(self.tolls)), SOLID in self.tolls

    def _set_costs(self, cells: Index, costs: NDArray[Any]) -> bool:
        """Store the costs, and return whether any of them changed."""
        if self.costs is not None and self.costs.dtype != costs.dtype:  # float32 stays float32
            largest = np.finfo(self.costs.dtype).max
            costs = np.where(costs < np.inf, costs.clip(0, largest), costs).astype(self.costs.dtype)
        if (costs == (1 if self.costs is None else self.costs[cells])).all():
            return False
        self.edits += 1
        if self.costs is None:
            self.costs = np.ones(self.shape)
        self.costs[cells] = costs
        return True

    def set_walls(self, walls: NDArray[Any]) -> None:
        """Replace the whole map with one of 0 and 1 in the same shape, and keep the buffers."""
        self.padded.fill(walls)
        if self._layouts:
            self._forget_graphs()

    def _forget_graphs(self) -> None:
        self._graphs, self._layouts, self.openings = {}, {}, []

    @lazy
    def hindered_moves(self) -> dict[Position, NDArray[np.uint8]]:
        """For each move with edges of either kind, an array that is 0 only where they add nothing.

        Edges cannot be edited, so this never goes stale.
        """
        hindered = dict(self.edges)
        for move, costs in self.edge_costs.items():
            hindered[move] = np.logical_or(costs, hindered.get(move, 0)).view(np.uint8)
        return hindered

    def has_unit_steps(self, options: Options) -> bool:
        """Return whether every step costs exactly 1."""
        has_costs = self.costs is not None or self.edge_costs or self._has_link_costs
        return not (has_costs or options.moves.is_octile or options.turn_cost)

    def pose(self, query: Query, wants_path: bool = True) -> Problem:
        """Turn a query into the problem that solvers take."""
        options, budget = query.options, query.k
        if budget is None or budget >= SOLID:  # a smaller budget already fits a one-byte counter
            budget = self._useful_budget(query)
        key = _GraphKey(
            options.moves,
            options.body,
            # With no budget, a large agent is just a point on the inflated map.
            covers_walls=budget > 0 and options.body != POINT,
            crossings=budget > 0 and options.crossings,
            is_mean=options.step_cost == "mean" and self.costs is not None,
            may_price_walls=budget >= PRICED_BUDGET,
            is_wide=budget >= SOLID and self._most_spend(options.body) >= SOLID,
        )
        graph = self._graphs.get(key) or self.lock.alone(lambda: self._graph(key))
        starts = graph.padded.cells(query.starts)
        goals = graph.padded.cells(query.goals)
        limit = options.limit and min(options.limit * ROUNDING, sys.float_info.max)
        problem = Problem(
            graph,
            starts,
            goals,
            budget,
            limit,
            options.features,
            graph.cost_range,
            graph.pricing,
            wants_path,
        )
        if options.turn_cost or query.goal_costs is not None:
            return _with_own_costs(problem, query)
        return problem

    def _graph(self, key: _GraphKey) -> Graph:
        if key in self._graphs:  # another thread built it first
            return self._graphs[key]
        if len(self._graphs) >= MOST_GRAPHS:
            self._forget_graphs()
        moves, body, surface = key.moves, key.body, self.surface
        padded = self._padded_for(moves, body)
        if self.costs is not None and not self._cost_map:
            self._cost_map = CostMap(self.costs, self.tolls)
        has_edges = bool(self.edges or self.edge_costs)
        has_links = bool(self.links or surface.wrap)
        # `solvers/relaxation.py` can add a price for walls to a mean cost only through a table.
        prices_walls = key.is_mean and key.may_price_walls
        has_table = has_edges or key.covers_walls or key.crossings or moves.hex or prices_walls
        edges = table = links = None
        if has_table or has_links:
            from gridpath.engine.edges import MoveEdges
            from gridpath.engine.links import Links
            from gridpath.engine.spends import SpendTable

            edges = self._layout(moves, MoveEdges, self.edges, self.edge_costs, moves)
            if has_table:
                rules = moves, body, key.crossings, key.is_wide
                table = self._layout(rules, SpendTable, self.tolls, edges.spends, padded, *rules)
            if has_links:
                parts = padded, self.links, surface.wrap, moves, edges, key.crossings
                links = self._layout((Links, moves, key.crossings), Links, *parts)
        needs = {
            "costs": self.costs is not None,
            "hard walls": self._hardest > 1,
            "edges": self.edges,
            "edge_costs": self.edge_costs,
            "wrap": surface.wrap,
            "links": self.links,
            "a link with a cost": self._has_link_costs,
            "a large agent with a budget": key.covers_walls,
            "a move that spends over 254": key.is_wide,
        }
        features = frozenset(moves.features() | {name for name in needs if needs[name]})
        graph = Graph(
            padded,
            surface,
            self.tolls,
            moves,
            body,
            table,
            self._cost_map,
            edges,
            links,
            key.is_mean,
            features,
        )
        return self._graphs.setdefault(key, graph)

    def _padded_for(self, moves: Moves, body: Body) -> PaddedGrid:
        """Return the padded map to search: a copy if the agent is large or the moves are long."""
        border = tuple(max(1, *map(abs, axis)) for axis in zip(*moves.offsets, strict=True))
        if body == POINT and border == self.padded.border:
            return self.padded
        from gridpath.engine.spends import Inflated

        return self._layout((border, body), Inflated, self.tolls, border, body)

    def _layout(self, key: object, build: Callable[..., Derived], *arguments: Any) -> Derived:
        """Return the derived value with this key, and build it if there is none yet."""
        layout: Derived = self._layouts.get(key) or self._layouts.setdefault(key, build(*arguments))
        return layout

    def _most_spend(self, body: Body) -> int:
        """Return a bound on what one move spends. A diagonal may cross two edges."""
        return self._hardest * area(body) + 2 * self._hardest_edge

    def _useful_budget(self, query: Query) -> int:
        """Cut K down to what a best path could spend, which keeps the searches' counters narrow."""
        body = query.options.body
        length = math.prod(self.shape)  # a bound on the cells of a best path
        turn_cost = query.options.turn_cost
        has_costs = self.costs is not None or self.edge_costs or self.links or turn_cost
        is_plain = not (self._has_solid or self.edges or has_costs) and body == POINT
        if is_plain and query.options.moves.is_regular:
            # Every cell can be entered, so no best path is longer than one along the axes.
            length = sum(self.shape)
            if query.starts and query.goals and query.goal_costs is None:
                length = 1 + sum(map(abs, map(operator.sub, query.starts[0], query.goals[0])))
        useful = length * self._most_spend(body)
        budget = useful if query.k is None else min(query.k, useful)
        if budget > MAX_BUDGET:  # scan the map for a tighter bound
            walls, *edges = (_total(each) for each in (self.tolls, *self.edges.values()))
            budget = min(budget, walls * area(body) + 4 * sum(edges))
        if budget > MAX_BUDGET:
            raise GridError(f"this map's walls could take more than the largest k, {MAX_BUDGET}")
        return budget


def _with_own_costs(problem: Problem, query: Query) -> Problem:
    """Add the costs that belong to a query rather than to the map: those of turns and of goals."""
    costs, options, turn_cost = problem.cost_range, problem.options, query.options.turn_cost
    if turn_cost:  # a turn of 45° pays half of it, and a turn of 180° pays it twice
        costs = costs.plus(range_of(np.array([turn_cost / 2, min(2 * turn_cost, 1e308)])))
    if query.goal_costs is not None:
        costs, options = costs.plus(range_of(query.goal_costs)), options | {"goal_costs"}
    return problem._replace(
        options=options,
        cost_range=costs,
        pricing=problem.graph.pricing_for(costs, 4 * bool(turn_cost)),
        goal_costs=query.goal_costs,
        turn_cost=turn_cost,
        facing=query.options.facing,
    )


def _hardest(tolls: NDArray[np.uint8]) -> int:
    """Return the largest toll that is not SOLID."""
    return max(0, int((tolls + np.uint8(1)).max()) - 1)  # adding 1 turns SOLID into 0


def _total(tolls: NDArray[np.uint8]) -> int:
    """Return the sum of the tolls that are not SOLID."""
    return int(tolls.sum(dtype=np.int64, where=tolls != SOLID))
