"""A map's `edges` as thin walls. A move and its reverse are one wall, between their two cells."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.model.arrays import NEVER
from gridpath.model.positions import Position
from gridpath.pictures.masks import Cells, Mask

Edges = Mapping[Position, NDArray[np.uint8]]

FREE, BREAKABLE, CLOSED = range(3)
# A wall's kind is a pair: how hard it is to cross in its easier direction, and in its harder.
NAMES = {
    (BREAKABLE, BREAKABLE): "breakable thin wall",
    (FREE, BREAKABLE): "breakable, free one way",
    (BREAKABLE, CLOSED): "breakable, one way only",
    (FREE, CLOSED): "one way only",
    (CLOSED, CLOSED): "solid thin wall",
}


class ThinWalls(NamedTuple):
    """The thin walls of one kind that one move crosses, in their easier direction."""

    kind: tuple[int, int]
    move: Position
    origins: Mask


def thin_walls(edges: Edges, moves: Sequence[Position] | None) -> Iterator[ThinWalls]:
    """Yield the walls that `moves`, or all moves, cross. Each mask is as large as the map."""
    given = [move for move in edges if moves is None or move in moves]
    for pair in sorted({(max(move, _reverse(move)), min(move, _reverse(move))) for move in given}):
        shape = edges[given[0]].shape
        for move in pair:
            here, there = _origins(shape, move), _origins(shape, _reverse(move))
            forth, back = _hardness(edges, move, here), _hardness(edges, _reverse(move), there)
            for easier, harder in NAMES:
                if easier < harder or move == pair[0]:
                    origins = np.zeros(shape, bool)
                    origins[here] = (forth == easier) & (back == harder)
                    if origins.any():
                        yield ThinWalls((easier, harder), move, origins)


def spent_by_step(
    edges: Edges, here: Cells, moves: Cells, has_corners: bool
) -> NDArray[np.float64]:
    """Return what each move from `here` spends on edges, which is infinite for a closed one.

    With `has_corners`, a diagonal that has no array spends what the cheaper way round it would.
    """
    there = here + moves
    spent = _spent(edges, here, there)
    if has_corners and edges:
        sides = np.where([True, False], here, there), np.where([False, True], here, there)
        ways = [_spent(edges, here, side) + _spent(edges, side, there) for side in sides]
        is_derived = (here != there).all(1)
        for move in edges:
            is_derived &= (there - here != move).any(1)
        spent[is_derived] = np.minimum(*ways)[is_derived]
    return spent


def _spent(edges: Edges, here: Cells, there: Cells) -> NDArray[np.float64]:
    spent = np.zeros(len(here))
    for move, spends in edges.items():
        is_made = (there - here == move).all(1)
        spent[is_made] = spends[tuple((here[is_made] % spends.shape).T)]  # The map may wrap.
    return np.where(spent == NEVER, np.inf, spent)


def _reverse(move: Position) -> Position:
    return tuple(-d for d in move)


def _origins(shape: Position, move: Position) -> tuple[slice, ...]:
    """Return the box of cells from which the move stays on the map."""
    return tuple(slice(max(0, -d), max(0, side - d)) for d, side in zip(move, shape, strict=True))


def _hardness(edges: Edges, move: Position, box: tuple[slice, ...]) -> NDArray[np.uint8]:
    if move not in edges:
        return np.array(FREE, np.uint8)
    spends = edges[move][box]
    return np.select(
        [spends == NEVER, spends > 0], [np.uint8(CLOSED), np.uint8(BREAKABLE)], np.uint8(FREE)
    )
