"""What a map's `edges` and `edge_costs` add to each move of one set of moves.

Both map a move's offset to an array, which is indexed by the cell that the move leaves. `edges`
adds to the move's *spend*, which is what it takes from the budget of walls, and `edge_costs` adds
to its cost. Either can forbid the move.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.costs import CostRange, range_of, snapped
from gridpath.engine.padded import PaddedGrid
from gridpath.kernels.protocol import SOLID
from gridpath.model.moves import Moves
from gridpath.model.positions import Position

ByMove = Mapping[Position, NDArray[Any]]

CLOSED = 1 << 12  # a move whose edges spend this much or more is not allowed


class MoveEdges:
    """`spends` and `costs` have an array for each move that the edges affect.

    A forbidden move has a spend of CLOSED or more, so all of `costs` are finite.
    """

    def __init__(self, edges: ByMove, edge_costs: ByMove, moves: Moves) -> None:
        self.spends = _for_each_move({move: _spends(toll) for move, toll in edges.items()}, moves)
        self.cost_range = CostRange(1, 0, np.inf, 1, 0)
        exact = {}
        for move, costs in edge_costs.items():
            own = range_of(costs[costs < np.inf])
            exact[move] = snapped(costs, own.denominator).astype(np.float64, copy=False)
            # A diagonal may pay for two straight edges.
            most = max(self.cost_range.most, 2 * own.most)
            self.cost_range = self.cost_range.plus(own)._replace(most=most)
        self.costs = _for_each_move(exact, moves)
        for move, costs in self.costs.items():
            is_closed = np.isinf(costs)
            self.spends[move] = self.spends.get(move, 0) | is_closed * np.uint16(CLOSED)
            self.costs[move] = np.where(is_closed, 0, costs)
        self._moves = moves
        self._planes: dict[Position, NDArray[np.float64]] = {}

    def refresh(self, edited: object) -> None:
        """Do nothing after an edit, since edits cannot change edges."""

    def cost_planes(self, padded: PaddedGrid) -> NDArray[np.float64]:
        """Return a plane of costs for each move, laid out on the padded map by the cell entered."""
        if padded.border not in self._planes:
            planes = np.zeros((len(self._moves.offsets), padded.size))
            for plane, move in zip(planes, self._moves.offsets, strict=True):
                if move in self.costs:
                    padded.inner(plane)[...] = _rolled(self.costs[move], move)
            self._planes[padded.border] = planes
        return self._planes[padded.border]


def _spends(tolls: NDArray[np.uint8]) -> NDArray[Any]:
    """Mark forbidden edges with CLOSED. It is more than any two hardnesses, so a sum shows it."""
    if tolls.max() < SOLID // 2:  # two of these fit a byte, so no wider copy is needed
        return tolls
    return np.where(tolls == SOLID, np.uint16(CLOSED), tolls)


def _for_each_move(given: ByMove, moves: Moves) -> dict[Position, NDArray[Any]]:
    """Return the arrays that apply to these moves.

    A diagonal with no array of its own takes the lesser sum of the two ways round its corner.
    """
    arrays = {move: given[move] for move in moves.offsets if move in given}
    for move in moves.offsets:
        if moves.has_corners and all(move) and move not in given:
            parts = (move[0], 0), (0, move[1])
            if any(part in given for part in parts):
                nothing = np.zeros_like(next(iter(given.values())))
                ways = [
                    given.get(first, nothing) + _rolled(given.get(second, nothing), first, -1)
                    for first, second in (parts, parts[::-1])
                ]
                arrays[move] = np.minimum(*ways)
    return arrays


def _rolled(array: NDArray[Any], move: Position, sign: int = 1) -> NDArray[Any]:
    """Shift an array along a move. The items that wrap round are read only on a wrapped map."""
    return np.roll(array, [sign * d for d in move], range(array.ndim))
