"""Moves that only some cells have: the map's `links`, and the steps across a wrapped map's seams.

Searches take them as a plain list of (source, target, spend, price). What they spend and cost is
read from the map again after each edit.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.costs import CostRange, range_of
from gridpath.engine.edges import CLOSED, MoveEdges
from gridpath.engine.padded import PaddedGrid
from gridpath.engine.pricing import Pricing
from gridpath.kernels.graph import NEVER
from gridpath.kernels.protocol import SOLID
from gridpath.model.lazy import lazy
from gridpath.model.moves import Moves
from gridpath.model.positions import Position
from gridpath.model.surface import Link

Integers = NDArray[np.int64]

LINK = np.dtype(
    [
        ("source", np.int64),  # these four are cells of the padded map
        ("target", np.int64),
        ("one_side", np.int64),  # the cells beside a diagonal
        ("other_side", np.int64),
        ("free_sides", np.int64),  # how many of those must be open
        ("is_long", bool),  # whether its length is √2
        ("pays_cells", bool),  # whether it costs what its cells do, as it does unless given a cost
        ("edge_spend", np.int64),
        ("extra_cost", np.float64),
    ]
)


class Links:
    def __init__(
        self,
        padded: PaddedGrid,
        given: Sequence[Link],
        wrap: Sequence[bool],
        moves: Moves,
        edges: MoveEdges,
        crossings: bool,
    ) -> None:
        self._padded, self._crossings = padded, crossings
        usable = [link for link in given if link[2:] != (np.inf,)]
        own = np.zeros(len(usable), LINK)
        own["source"], own["target"] = (
            padded.cells([link[end] for link in usable]) for end in (0, 1)
        )  # type: ignore[misc]
        own["pays_cells"] = [len(link) == 2 for link in usable]
        own["extra_cost"] = [sum(link[2:]) for link in usable]
        costs = own["extra_cost"][~own["pays_cells"]]
        self.cost_range = range_of(costs) if len(costs) else CostRange(1, np.inf, np.inf, 1, 0)
        seams = (_seams(padded, wrap, moves, move, edges) for move in moves.offsets if wrap)
        self._links = np.concatenate([own, *seams])
        self.forward, self.backward = (
            Direction(self, padded, *ends) for ends in (self._ends(), self._ends()[::-1])
        )

    def _ends(self) -> tuple[Integers, Integers]:
        return self._links["source"], self._links["target"]

    def refresh(self, edited: object) -> None:
        self.forward.rows = self.backward.rows = None

    def spends(self, entered: Integers) -> Integers:
        """Return what each link spends. `entered` are the cells whose tolls the search pays."""
        links, tolls = self._links, self._padded.tolls
        source, target = tolls[links["source"]], tolls[links["target"]]
        spends = tolls[entered] * ((source == 0) | (not self._crossings)) + links["edge_spend"]
        free = np.add(tolls[links["one_side"]] == 0, tolls[links["other_side"]] == 0, dtype=int)
        is_closed = (source == SOLID) | (target == SOLID) | (spends >= CLOSED)
        return np.where(is_closed | (free < links["free_sides"]), NEVER, spends)

    def cost_parts(self, costs: Any, is_mean: bool) -> list[tuple[NDArray[np.float64], Any]]:
        """List the terms of each link's cost, with whether each is to be multiplied by √2."""
        links = self._links
        share = links["pays_cells"] / (1 + is_mean)
        ends = ("target", "source") if is_mean else ("target",)
        parts = [
            (share if costs is None else share * costs[links[end]], links["is_long"])
            for end in ends
        ]
        return [*parts, (links["extra_cost"], False)]


class Direction:
    """The links as a search in one direction takes them, in order of the cell that it leaves."""

    def __init__(
        self, links: Links, padded: PaddedGrid, sources: Integers, targets: Integers
    ) -> None:
        self._links, self._size = links, padded.size
        self.order = sources.argsort(kind="stable")  # each one's number among all the links
        self.sources, self.targets = sources[self.order], targets[self.order]
        self._unsorted_targets = targets
        self.rows: Any = None  # the last that were made, and what for

    @lazy
    def is_linked(self) -> NDArray[np.uint8]:
        flags = np.zeros(self._size, np.uint8)
        flags[self.sources] = 1
        return flags

    @lazy
    def most_from_a_cell(self) -> int:
        return int(
            (
                self.sources.searchsorted(self.sources, "right")
                - self.sources.searchsorted(self.sources)
            ).max(initial=0)
        )

    def kernel_rows(self, pricing: Pricing, costs: Any, is_mean: bool, has_table: bool) -> Integers:
        """Return a row for each link, of its target, its spend and its price."""
        key, kept = (pricing, is_mean, has_table), self.rows
        if kept is None or kept[0] != key:
            # As with any move, a search without a table pays the toll of the cell that it comes to.
            paid = self._links.forward._unsorted_targets if has_table else self._unsorted_targets
            prices = sum(pricing.prices(*part) for part in self._links.cost_parts(costs, is_mean))
            rows = np.stack([self._unsorted_targets, self._links.spends(paid), prices], 1)
            kept = self.rows = key, rows[self.order]
        return kept[1]  # type: ignore[no-any-return]


def _seams(
    padded: PaddedGrid, wrap: Sequence[bool], moves: Moves, move: Position, edges: MoveEdges
) -> NDArray[Any]:
    """Return a link for each cell from which a move leaves the map on one side and enters the other."""
    shape, parts = padded.shape, []
    # Along each axis, the indices from which the move stays inside, and those from which it is possible.
    stays = [
        np.flatnonzero((np.arange(n) + d >= 0) & (np.arange(n) + d < n))
        for n, d in zip(shape, move, strict=True)
    ]
    possible = [
        np.arange(n) if wraps else inside
        for n, wraps, inside in zip(shape, wrap, stays, strict=True)
    ]
    for axis in range(len(shape)):  # the cells for which this is the first axis that wraps
        leaving = np.setdiff1d(possible[axis], stays[axis], assume_unique=True)
        indices = np.meshgrid(*stays[:axis], leaving, *possible[axis + 1 :], indexing="ij")
        parts.append(np.stack(indices, -1).reshape(-1, len(shape)))
    sources = np.concatenate(parts)
    links = np.zeros(len(sources), LINK)

    def cells(offset: Sequence[int]) -> Integers:
        return np.asarray(
            padded.cells((sources + [d % n for d, n in zip(offset, shape, strict=True)]) % shape)
        )

    links["source"], links["target"], links["pays_cells"] = (
        cells((0,) * len(shape)),
        cells(move),
        True,
    )
    if moves.has_corners and all(move):
        links["one_side"], links["other_side"] = cells((move[0], 0)), cells((0, move[1]))
        links["free_sides"], links["is_long"] = moves.free_sides, moves.is_octile
    for name, arrays in ("edge_spend", edges.spends), ("extra_cost", edges.costs):
        if move in arrays:
            links[name] = arrays[move][tuple(sources.T)]
    return links
