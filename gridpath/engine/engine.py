"""All that searches need of one map, made when first asked for and kept current by edits."""

import math
import sys
import weakref
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.integer_costs import Prices
from gridpath.engine.padded import PaddedGrid
from gridpath.engine.problem import MAX_BUDGET, Problem
from gridpath.engine.stencil import Stencil
from gridpath.engine.workspace import WorkspacePool
from gridpath.errors import GridError
from gridpath.kernels.protocol import SOLID
from gridpath.model.body import POINT, ROUNDING, Body, area
from gridpath.model.moves import OFFSETS, Moves
from gridpath.model.positions import Index, Position
from gridpath.model.query import Query

if TYPE_CHECKING:
    from gridpath.engine.cover import Edges, Inflated, Spends
    from gridpath.engine.weights import Weights

MOST_STENCILS = 16


class Engine:
    """Its methods are for whoever the `pool` has let in: those that set, only for a writer."""

    def __init__(
        self,
        tolls: NDArray[Any],
        costs: NDArray[Any] | None = None,
        edges: "Edges | None" = None,
        hardest: int = 1,
        has_solid: bool = False,
    ) -> None:
        self._padded = PaddedGrid(tolls, (1,) * tolls.ndim)
        self.tolls = self._padded.inner(self._padded.tolls)  # in the map's shape
        self.costs, self.edges = costs, edges or {}
        self.pool = WorkspacePool()
        self.edits = 0
        self._dearest_edge = max(map(_dearest, self.edges.values()), default=0)
        self._hardest, self._has_solid = hardest, has_solid
        self._weights: Weights | None = None
        self._stencils: dict[tuple[Moves, Body, bool], Stencil] = {}
        self._views: dict[tuple[Position, Body], PaddedGrid] = {}  # by border and body
        self._spends: dict[object, Spends] = {}  # they outlast a stencil whose prices change
        # Whatever is derived from the tolls, for as long as a search may still use it.
        self._copies: weakref.WeakSet[PaddedGrid] = weakref.WeakSet([self._padded])
        self._covers: weakref.WeakSet[Inflated | Spends] = weakref.WeakSet()

    def set_tolls(self, cells: Index, tolls: NDArray[np.uint8]) -> None:
        before = self.tolls[cells]
        self.edits += bool((before != tolls).any())
        # What is derived is set aside until it is current, so an edit that fails drops it all.
        derived = self._stencils, self._views, self._spends
        self._stencils, self._views, self._spends = {}, {}, {}
        for padded in self._copies:
            padded.set(cells, tolls)
        for cover in self._covers:
            cover.refresh(cells)
        self._stencils, self._views, self._spends = derived
        if max(before.max(), tolls.max()) > 1:
            self._has_solid = SOLID in self.tolls
            if (hardest := max(1, _dearest(self.tolls))) != self._hardest:
                self._forget_stencils()
                self._hardest = hardest

    def set_costs(self, cells: Index, costs: NDArray[Any]) -> None:
        if self.costs is not None and self.costs.dtype != costs.dtype:  # narrow ones stay narrow
            largest = np.finfo(self.costs.dtype).max
            costs = np.where(costs < np.inf, costs.clip(0, largest), costs).astype(self.costs.dtype)
        if (costs == (1 if self.costs is None else self.costs[cells])).all():
            return
        self._weights = None
        self._forget_stencils()
        self.edits += 1
        if self.costs is None:
            self.costs = np.ones(self.tolls.shape)
        self.costs[cells] = costs

    def has_cells_of(self, other: "Engine") -> bool:
        return np.array_equal(self.tolls, other.tolls) and np.array_equal(self.costs, other.costs)  # type: ignore[arg-type]

    def fill(self, tolls: NDArray[Any]) -> None:
        for padded in self._copies:
            padded.fill(tolls)
        self._forget_covers()

    def _forget_stencils(self) -> None:
        self._stencils.clear()
        self.pool.keep_only(())

    def _forget_covers(self) -> None:
        if self._covers:
            self._views.clear()
            self._spends.clear()
            self._forget_stencils()
            self._covers.clear()

    def pose(self, query: Query) -> Problem:
        stencil, k = self.stencil(query), query.k
        starts, goals = stencil.padded.cells(query.starts), stencil.padded.cells(query.goals)
        if k is None or k >= SOLID:
            k = self._useful_budget(query, stencil.padded.distance(starts[0], goals[0]))
        return Problem(stencil, starts, goals, k, _limit(query), query.closest)

    def pose_field(self, query: Query, is_outward: bool) -> Problem:
        """A search with no goal: from the query's starts, or else backward from its goals."""
        stencil, budget = self.stencil(query), self._useful_budget(query, sum(query.shape))
        starts = stencil.padded.cells(query.starts if is_outward else query.goals)
        return Problem(
            stencil if is_outward else stencil.backward, starts, (), budget, _limit(query)
        )

    def stencil(self, query: Query) -> Stencil:
        # With no budget, a large agent is just a point on the inflated map.
        key = query.moves, (body := query.body), body != POINT and query.k != 0
        if stencil := self._stencils.get(key):
            return stencil
        return self.pool.build(lambda: self._stencils.setdefault(key, self._stencil(*key)))

    def _stencil(self, moves: Moves, body: Body, breaks_many: bool) -> Stencil:
        if len(self._stencils) >= MOST_STENCILS:
            for each in self._stencils, self._views, self._spends:
                each.clear()
        border = tuple(max(1, *map(abs, axis)) for axis in zip(*moves.offsets, strict=True))
        padded = self._views.get((border, body)) or self._view(border, body)
        prices = Prices(padded, self._weighed(), octile=moves.name == "octile")
        edges = self.edges_for(moves)
        if not (edges or breaks_many):
            return Stencil(moves, padded, prices, self._hardest > 1)
        from gridpath.engine.cover import Spends

        is_wide = self._hardest * area(body) + 2 * self._dearest_edge >= SOLID
        parts = self.tolls, padded, body, edges, moves.offsets, is_wide
        covers, kept = self._covers, self._spends  # not the engine, which would be in a cycle

        def spends(is_backward: bool) -> Spends:
            if (made := kept.get(key := (body, moves.offsets, is_backward, is_wide))) is None:
                covers.add(made := Spends(*parts, is_backward))
                kept[key] = made
            return made

        return Stencil(moves, padded, prices, True, spends)

    def edges_for(self, moves: Moves) -> "Edges":
        """What each move spends on edges. A diagonal takes the cheaper way round its corner."""
        edges = {offset: self.edges[offset] for offset in moves.offsets if offset in self.edges}
        if edges and moves.name in ("8", "octile"):
            from gridpath.engine.cover import round_corner

            for offset in moves.offsets[4:]:
                if offset not in edges:
                    edges[offset] = round_corner(self.edges, offset, self.tolls.shape)
        return edges

    def _view(self, border: Position, body: Body) -> PaddedGrid:
        padded = self._padded
        if body != POINT:
            from gridpath.engine.cover import Inflated

            self._covers.add(padded := Inflated(self.tolls, border, body))
        elif max(border) > 1:  # long moves need a wider border
            self._copies.add(padded := PaddedGrid(self.tolls, border))
        return self._views.setdefault((border, body), padded)

    def _weighed(self) -> "Weights | None":
        if self.costs is not None and not self._weights:
            from gridpath.engine.weights import Weights

            self._weights = Weights(self._padded, self.costs)
        return self._weights

    def _useful_budget(self, query: Query, distance: int) -> int:
        """Cut K down to what a best path could spend, which keeps the counters narrow."""
        covered, cells = area(query.body), math.prod(query.shape)
        is_plain = not (self._has_solid or self.edges or covered > 1 or query.moves.name == OFFSETS)
        # On a plain map, no best path has more cells than the one along the axes.
        length = distance + 1 if is_plain and self.costs is None else cells
        useful = length * (self._hardest * covered + 2 * self._dearest_edge)
        budget = useful if query.k is None else min(query.k, useful)
        if budget > MAX_BUDGET:
            walls, *edges = (_total(each) for each in (self.tolls, *self.edges.values()))
            budget = min(budget, walls * covered + 4 * sum(edges))
        if budget > MAX_BUDGET:
            raise GridError(f"this map's walls could take more than the largest k, {MAX_BUDGET}")
        return budget


def _limit(query: Query) -> float | None:
    return query.limit and min(query.limit * ROUNDING, sys.float_info.max)


def _dearest(tolls: NDArray[np.uint8]) -> int:
    return max(0, int((tolls + np.uint8(1)).max()) - 1)  # SOLID wraps round to the least


def _total(tolls: NDArray[np.uint8]) -> int:
    return int(tolls.sum(dtype=np.int64, where=tolls != SOLID))
