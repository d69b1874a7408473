"""The one description of moves that every search reads: what each spends and costs from each cell.

A move's *spend* is what it takes from the budget of walls. On a plain map that is the *toll* of the
cell entered: 0 if it is open, a wall's hardness, or SOLID. A *price* is a cost as a whole number. A
*cell* is an index into the flat, padded map, and a *link* is a move that only one cell has.

Corner rules, edges, large agents and costs are all ways of filling a `Graph`. `kernels/graph.py`
has the functions with which a kernel reads it.
"""

from array import array
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.costs import CostMap, CostRange
from gridpath.engine.padded import PaddedGrid
from gridpath.engine.pricing import ROOT_TWO, Pricing, first_pricing
from gridpath.kernels.graph import DIAGONAL, STRAIGHT
from gridpath.model.body import POINT, Body, offsets_of
from gridpath.model.lazy import lazy
from gridpath.model.moves import Moves
from gridpath.model.surface import Surface

if TYPE_CHECKING:
    from gridpath.engine.edges import MoveEdges
    from gridpath.engine.links import Links
    from gridpath.engine.spends import SpendTable

Positions = NDArray[np.int64]  # one position a row

NOTHING = np.empty(0, np.int64)  # stands in for a buffer that a kernel will not read


@dataclass(eq=False)
class Graph:
    """One set of moves for one agent, laid on a padded map."""

    padded: PaddedGrid  # for a large agent, the map with its walls grown by the agent's body
    surface: Surface
    map_tolls: NDArray[np.uint8]  # of the map itself, in its own shape
    moves: Moves
    body: Body
    table: "SpendTable | None"  # None if a move spends just the toll of the cell that it enters
    costs: CostMap | None  # None if every cell costs 1
    edges: "MoveEdges | None"
    all_links: "Links | None"  # for both directions; `links` has those of this one
    is_mean: bool  # whether a step costs the mean of its two cells
    features: frozenset[str]  # what a solver must support in order to search this graph
    is_backward: bool = False

    def __post_init__(self) -> None:
        sign = -1 if self.is_backward else 1
        self.offsets = [tuple(sign * d for d in offset) for offset in self.moves.offsets]
        self.steps = tuple(map(self.padded.step, self.offsets))  # as differences of cells
        links = self.all_links
        self.links = links and (links.backward if self.is_backward else links.forward)
        self.has_extra_costs = bool(self.edges and self.edges.costs)
        costs = self.costs.range if self.costs else CostRange()
        if self.is_mean:  # half of each cost must be a whole number too
            costs = costs._replace(denominator=2 * costs.denominator)
            costs = costs._replace(least_positive=costs.least_positive / 2)
        if self.edges and self.has_extra_costs:
            costs = costs.plus(self.edges.cost_range)
        if links:
            costs = costs.plus(links.cost_range)._replace(least_link=links.cost_range.least)
        self.cost_range = costs
        # Finished searches leave their buffers here for the next query, under a key of their own.
        self.spare_buffers: dict[object, list[Any]] = defaultdict(list)

    @lazy
    def backward(self) -> "Graph":
        """The same moves, each taken the other way, for a search from the goals."""
        return replace(self, is_backward=not self.is_backward)

    @lazy
    def pricing(self) -> Pricing:
        """The pricing that a search tries first."""
        return self.pricing_for(self.cost_range, 0)

    def pricing_for(self, costs: CostRange, more_terms: int) -> Pricing:
        """Return the pricing to try first, if a query adds `more_terms` costs to each step."""
        terms = 1 + self.is_mean + self.has_extra_costs + more_terms
        return first_pricing(costs, self.moves.is_octile, terms, sum(self.padded.shape))

    def link_rows(self, pricing: Pricing) -> NDArray[np.int64]:
        """Return each link's target, spend and price, for the map as it now is."""
        assert self.links
        return self.links.kernel_rows(pricing, self._cost_plane(), self.is_mean, bool(self.table))

    def _cost_plane(self) -> NDArray[np.float64] | None:
        return self.costs.plane(self.padded) if self.costs else None

    @lazy
    def _move_rows(self) -> "array[int]":
        """The `moves` buffer of a kernel. `kernels/graph.py` explains the items of each row."""
        rows, size = array("q"), self.padded.size
        for number, (step, offset) in enumerate(zip(self.steps, self.offsets, strict=True)):
            entered, left = (0, step) if self.is_backward else (step, 0)
            is_diagonal = self.moves.has_corners and all(offset)
            rows.extend([step, entered, left])
            rows.extend([step - offset[-1], offset[-1]])
            rows.extend([(1 + number) * size + entered, number * size + entered])
            rows.append(self.free_sides * is_diagonal)
            rows.append(DIAGONAL if is_diagonal and self.moves.is_octile else STRAIGHT)
            rows.extend([*reversed(offset), 0][:3])
        return rows

    def kernel_fields(self, costs_as: str | None) -> dict[str, Any]:
        """Return the fields of a kernel's `GraphState`.

        `costs_as` is "costs" or "whole_costs", or None for a kernel that needs no prices.
        """
        fields: dict[str, Any] = dict.fromkeys(("costs", "whole_costs", "extra_costs"))
        if self.costs and costs_as:
            fields[costs_as] = self.costs.plane(self.padded, is_whole=costs_as == "whole_costs")
        if self.edges and self.has_extra_costs and costs_as:
            fields["extra_costs"] = self.edges.cost_planes(self.padded).ravel()
        fields["link_sources"] = self.links.sources if self.links else NOTHING
        fields["is_linked"] = self.links and self.links.is_linked
        fields |= dict.fromkeys(("starts", "goals", "start_prices", "goal_prices"), NOTHING)
        return fields | {
            "links": NOTHING,
            "tolls": self.padded.tolls,
            "spends": self.table and self.table.planes.ravel(),
            "moves": self._move_rows,
            "is_backward": self.is_backward,
            "origin": self.padded.origin,
            "is_mean": self.is_mean,
            "rates": np.zeros(3),
        }

    @property
    def free_sides(self) -> int:
        """How many cells beside a diagonal a kernel must find open. A table has this built in."""
        return 0 if self.table else self.moves.free_sides

    def budgets_for_moves(self, positions: Any, budgets: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return how much of each budget is left for a search's moves, or -1 on a solid cell.

        A backward search over a table counts only what the moves spend. The walker must also pay
        for the position where it stands, so that is taken off its budget here.
        """
        if not (self.table and self.is_backward):
            return budgets
        standing = self.table.planes[0].take(self.padded.cells(positions))
        is_solid = standing == np.iinfo(standing.dtype).max
        return np.where(is_solid, -1, budgets - standing.astype(np.int64))

    def cells_of(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the cell of each of a search's *places*.

        A place is a cell or, for a step by a link, the number of cells plus the link's number.
        """
        if not self.links:
            return places
        cells, is_link = places.copy(), places >= self.padded.size
        cells[is_link] = self.links.targets[places[is_link] - self.padded.size]
        return cells

    def path_of(self, places: NDArray[np.int64]) -> tuple[Positions, Positions]:
        """Turn a search's places into the positions of its path and of the walls that it breaks."""
        cells = self.cells_of(places)[:: -1 if self.is_backward else 1]
        path = self.padded.positions(cells)
        if self.body == POINT:
            return path, path.take((self.padded.tolls.take(cells) != 0).nonzero()[0], 0)
        return path, self.covered_walls(path)

    def covered_walls(self, path: Positions) -> Positions:
        """Return the walls that a large agent covers along a path, in the order it meets them."""
        # The inflated map has a wall just where the body covers one.
        steps = np.flatnonzero(self.padded.tolls.take(self.padded.flat(path)))
        if not len(steps):
            return path[:0].copy()
        offsets = offsets_of(self.body)
        cells = path[steps, None] + offsets
        is_new = self.map_tolls[cells[..., 0], cells[..., 1]] != 0
        # A wall is paid for unless the body covered it one step before too.
        rows, first, last = np.transpose(self.body)
        before = cells - path[steps - 1, None]
        run = (before[..., 0] - rows[0]).clip(0, len(rows) - 1)
        was_covered = rows[run] == before[..., 0]
        was_covered &= (first[run] <= before[..., 1]) & (before[..., 1] <= last[run])
        is_new &= ~was_covered | (steps == 0)[:, None]
        covered: Positions = cells[is_new]
        return covered

    def cost_terms(self, places: NDArray[np.int64]) -> NDArray[np.float64]:
        """Turn a search's places into the numbers whose sum is its path's cost."""
        cells, costs = self.cells_of(places), self._cost_plane()
        links = places[1:] - self.padded.size  # the link that each step took; negative for none
        before, after = cells[:-1][links < 0], cells[1:][links < 0]
        # Tell which move each step was from the difference between its two cells.
        steps = np.array(self.steps)
        order = steps.argsort()
        moves = order[steps[order].searchsorted(after - before)]
        left, entered = (after, before) if self.is_backward else (before, after)
        is_long = np.all(self.offsets, 1)[moves] & self.moves.is_octile
        paid = [entered, left] if self.is_mean else [entered]
        parts = [
            (np.ones(len(each)) if costs is None else costs[each] / len(paid), is_long)
            for each in paid
        ]
        if self.edges and self.has_extra_costs:
            parts.append((self.edges.cost_planes(self.padded)[moves, entered], False))
        if self.all_links and self.links:
            taken = self.links.order[links[links >= 0]]
            for values, are_long in self.all_links.cost_parts(costs, self.is_mean):
                parts.append((values[taken], np.broadcast_to(are_long, len(values))[taken]))
        terms = [values * np.where(are_long, ROOT_TWO, 1) for values, are_long in parts]
        return np.concatenate(terms)
