"""Moves that only some cells have: the map's `links`, and the steps across a wrapped map's seams.

Searches take them as a plain list of (source, target, spend, price). The *spend* is what a link
takes from the budget, and the *price* is its cost as a whole number. Both depend on the cells at
its ends, so they are read from the map again after each edit.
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
        ("pays_cells", bool),  # False for a link that was given a cost of its own
        ("edge_spend", np.int64),
        ("extra_cost", np.float64),
    ]
)


class Links:
    """All of a map's links for one set of moves, for searches in either direction."""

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
        own = _own_links(padded, given)
        costs = own["extra_cost"][~own["pays_cells"]]
        self.cost_range = range_of(costs) if len(costs) else CostRange(1, np.inf, np.inf, 1, 0)
        seams = [_seams(padded, wrap, moves, move, edges) for move in moves.offsets] if wrap else []
        self._links = np.concatenate([own, *seams])
        sources, targets = self._links["source"], self._links["target"]
        self.forward = Direction(self, padded, sources, targets)
        self.backward = Direction(self, padded, targets, sources)

    def refresh(self, edited: object) -> None:
        """Drop the spends and prices after an edit. The next search works them out again."""
        self.forward.rows = self.backward.rows = None

    def spends(self, pays_source: bool) -> Integers:
        """Return what each link spends, given which of its ends the search pays the toll of."""
        links, tolls = self._links, self._padded.tolls
        source, target = tolls[links["source"]], tolls[links["target"]]
        toll = source if pays_source else target
        if self._crossings:  # only a step from open ground into a wall pays
            toll = toll * (source == 0)
        spends = toll + links["edge_spend"]
        free = np.add(tolls[links["one_side"]] == 0, tolls[links["other_side"]] == 0, dtype=int)
        is_closed = (source == SOLID) | (target == SOLID) | (spends >= CLOSED)
        return np.where(is_closed | (free < links["free_sides"]), NEVER, spends)

    def cost_parts(self, costs: Any, is_mean: bool) -> list[tuple[NDArray[np.float64], Any]]:
        """List the terms of each link's cost, with whether each is to be multiplied by √2."""
        links = self._links
        share = links["pays_cells"] / (1 + is_mean)
        parts = []
        for end in ("target", "source") if is_mean else ("target",):
            paid = share if costs is None else share * costs[links[end]]
            parts.append((paid, links["is_long"]))
        return [*parts, (links["extra_cost"], False)]


class Direction:
    """The links as a search in one direction takes them, in order of the cell that it leaves."""

    def __init__(
        self, links: Links, padded: PaddedGrid, sources: Integers, targets: Integers
    ) -> None:
        self._links, self._size = links, padded.size
        self.order = sources.argsort(kind="stable")  # each one's number among all the links
        self.sources, self.targets = sources[self.order], targets[self.order]
        self.rows: tuple[object, Integers] | None = None  # the key and result of `kernel_rows`

    @lazy
    def is_linked(self) -> NDArray[np.uint8]:
        flags = np.zeros(self._size, np.uint8)
        flags[self.sources] = 1
        return flags

    @lazy
    def most_from_a_cell(self) -> int:
        return int(np.unique(self.sources, return_counts=True)[1].max(initial=0))

    def kernel_rows(self, pricing: Pricing, costs: Any, is_mean: bool, has_table: bool) -> Integers:
        """Return a row for each link, of its target, its spend and its price."""
        key, kept = (pricing, is_mean, has_table), self.rows
        if kept is None or kept[0] != key:
            # As with any move, a search without a table pays the toll of the cell that it comes to.
            links = self._links
            spends = links.spends(pays_source=self is links.backward and not has_table)
            prices = np.sum([pricing.prices(*part) for part in links.cost_parts(costs, is_mean)], 0)
            rows = np.stack([self.targets, spends[self.order], prices[self.order]], 1)
            kept = self.rows = key, rows
        return kept[1]


def _own_links(padded: PaddedGrid, given: Sequence[Link]) -> NDArray[Any]:
    """Return the links that the caller gave, apart from those whose cost is infinite."""
    usable = [link for link in given if link[2:] != (np.inf,)]
    links = np.zeros(len(usable), LINK)
    links["source"] = padded.cells([link[0] for link in usable])
    links["target"] = padded.cells([link[1] for link in usable])
    links["pays_cells"] = [len(link) == 2 for link in usable]
    links["extra_cost"] = [sum(link[2:]) for link in usable]
    return links


def _seam_sources(shape: Position, wrap: Sequence[bool], move: Position) -> Integers:
    """Return each position from which a move crosses a seam, once."""
    stays, possible = [], []  # by axis: the indices from which it stays inside, and can be made
    for side, step, wraps in zip(shape, move, wrap, strict=True):
        indices = np.arange(side)
        stays.append(indices[(indices + step >= 0) & (indices + step < side)])
        possible.append(indices if wraps else stays[-1])
    parts = []
    for axis in range(len(shape)):  # the positions for which this is the first axis that wraps
        leaving = np.setdiff1d(possible[axis], stays[axis], assume_unique=True)
        mesh = np.meshgrid(*stays[:axis], leaving, *possible[axis + 1 :], indexing="ij")
        parts.append(np.stack(mesh, -1).reshape(-1, len(shape)))
    return np.concatenate(parts)


def _seams(
    padded: PaddedGrid, wrap: Sequence[bool], moves: Moves, move: Position, edges: MoveEdges
) -> NDArray[Any]:
    """Return a link for each cell from which a move leaves the map and enters its other side."""
    shape = padded.shape
    sources = _seam_sources(shape, wrap, move)

    def cells(offset: Sequence[int]) -> Integers:
        short = [step % side for step, side in zip(offset, shape, strict=True)]
        return padded.flat((sources + short) % shape)

    links = np.zeros(len(sources), LINK)
    links["source"], links["target"] = padded.flat(sources), cells(move)
    links["pays_cells"] = True
    if moves.has_corners and all(move):
        links["one_side"], links["other_side"] = cells((move[0], 0)), cells((0, move[1]))
        links["free_sides"], links["is_long"] = moves.free_sides, moves.is_octile
    for name, arrays in ("edge_spend", edges.spends), ("extra_cost", edges.costs):
        if move in arrays:
            links[name] = arrays[move][tuple(sources.T)]
    return links
