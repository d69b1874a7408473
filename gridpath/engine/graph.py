"""The one description of moves that every search reads: what each spends and costs from each cell.

Corner rules, edges, large agents and costs are all ways of filling it. `kernels/graph.py` has the
functions with which a kernel reads it.
"""

from array import array
from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.integer_costs import Prices
from gridpath.engine.padded import PaddedGrid
from gridpath.model.body import POINT, Body, newly_covered, offsets_of
from gridpath.model.lazy import lazy
from gridpath.model.moves import Moves

if TYPE_CHECKING:
    from gridpath.engine.spends import SpendTable

Positions = NDArray[np.int64]  # one position a row


class Graph:
    """One set of moves for one agent, laid on a padded map.

    On a plain map a move spends just the toll of the cell that it enters, and `table` is None.
    """

    def __init__(
        self,
        padded: PaddedGrid,
        moves: Moves,
        body: Body,
        table: "SpendTable | None",
        prices: Prices,
        map_tolls: NDArray[np.uint8],
        features: frozenset[str],
        is_backward: bool = False,
    ) -> None:
        self.padded, self.moves, self.body = padded, moves, body
        self.table, self.prices = table, prices
        self._map_tolls = map_tolls  # for a large agent, `padded` has the inflated map instead
        self.features = features  # what a solver must support in order to search this graph
        self.is_backward = is_backward
        sign = -1 if is_backward else 1
        self.steps = tuple(sign * padded.step(offset) for offset in moves.offsets)  # flat offsets
        self.step_estimate = moves.estimate(1, 1)
        # Finished searches leave their buffers here for the next query, under a key of their own.
        self.spare_buffers: dict[object, list[Any]] = defaultdict(list)

    @lazy
    def backward(self) -> "Graph":
        """The same moves, each taken the other way, for a search from the goals."""
        parts = self.padded, self.moves, self.body, self.table, self.prices, self._map_tolls
        return Graph(*parts, self.features, not self.is_backward)

    @lazy
    def kernel_fields(self) -> dict[str, Any]:
        """The fields of a kernel's `GraphState`."""
        padded, prices, rows = self.padded, self.prices, array("q")
        for number, (step, offset) in enumerate(zip(self.steps, self.moves.offsets, strict=True)):
            entered = 0 if self.is_backward else step  # where the forward move ends
            is_diagonal = self.moves.has_corners and all(offset)
            is_long = is_diagonal and self.moves.is_octile
            across = offset[-1] * (-1 if self.is_backward else 1)
            rows.extend([step, (1 + number) * padded.size + entered])
            rows.extend([step - across, across, self.free_sides * is_diagonal])
            rows.extend([entered + is_long * prices.diagonal_offset, prices.factors[is_long]])
            rows.extend([*reversed(offset), 0][:3])
        return {
            "tolls": padded.tolls,
            "spends": self.table and self.table.planes.ravel(),
            "moves": rows,
            "is_backward": self.is_backward,
            "origin": padded.origin,
        }

    @property
    def free_sides(self) -> int:
        """The corner rule that a kernel must apply. A table has had it applied already."""
        return 0 if self.table else self.moves.free_sides

    def budgets_for_moves(self, cells: NDArray[np.int64], budgets: Any) -> NDArray[np.int64]:
        """Return how much a finished search may have spent to reach these cells within budgets.

        A backward search over a table counts only moves, so the cell stood on is yet to be paid.
        """
        if not (self.table and self.is_backward):
            return np.full(len(cells), budgets, np.int64)
        standing = self.table.planes[0, cells]
        return np.where(
            standing == np.iinfo(standing.dtype).max, -1, budgets - standing.astype(int)
        )

    def path_of(self, cells: NDArray[np.int64]) -> tuple[Positions, Positions]:
        """Return the positions of a path's cells, and those of the walls that it breaks."""
        path = self.padded.positions(cells)
        if self.body != POINT:
            return path, self.broken_walls(path)
        return path, path.take(np.flatnonzero(self.padded.tolls.take(cells) != 0), 0)

    def broken_walls(self, path: Positions) -> Positions:
        """Return the walls that a path breaks, in order."""
        covered = path
        if self.body != POINT:
            fronts = {m: offsets_of(newly_covered(self.body, m)) for m in self.moves.offsets}
            moves = np.diff(path, axis=0).tolist()
            parts = [offsets_of(self.body), *(fronts[tuple(move)] for move in moves)]
            covered = np.concatenate(parts) + path.repeat([*map(len, parts)], 0)
        return covered.compress(self._map_tolls[tuple(covered.T)], 0)
