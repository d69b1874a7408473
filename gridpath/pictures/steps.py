"""Tell a path's ordinary moves from those that cross a seam and those that follow a link."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.grid import Grid
from gridpath.model.moves import Moves
from gridpath.pictures import edges
from gridpath.pictures.masks import Cells, Mask


class Steps(NamedTuple):
    """Each array has an entry for each step of a path."""

    moves: Cells  # the offset of the move, or zeros for a link
    is_link: Mask
    is_wrapped: Mask
    spent: NDArray[np.float64]  # on edges; inf for a closed one


def steps_of(grid: Grid, thin_walls: edges.Edges, path: Cells, allowed: Moves | None) -> Steps:
    here, there = path[:-1], path[1:]
    moves = there - here
    is_move = np.ones(len(moves), bool)
    if grid.hex:
        points, weights = grid.surface.points(path)
        is_move = (
            np.diff(points, axis=0) ** 2 @ weights == 4
        )  # Neighbours are two half cells apart.
    elif allowed and grid.surface.oddities():
        is_move[:] = False
        # The shortest come last, so that they win where two moves lead to the same cell.
        for move in sorted(allowed.offsets, key=lambda offset: -np.abs(offset).sum()):
            fits = (np.where(grid.wrap, (here + move) % grid.shape, here + move) == there).all(1)
            moves[fits], is_move[fits] = move, True
    spent = edges.spent_by_step(thin_walls, here, moves, bool(allowed and allowed.is_regular))

    # Where a move joins the same two cells as a link, the link is taken only if it is better.
    cheapest: dict[tuple[int, ...], float] = {}
    for a, b, *cost in grid.links:
        cheapest[*a, *b] = min([cheapest.get((*a, *b), np.inf), *cost])
    is_link = np.zeros(len(moves), bool)
    for step, pair in enumerate(map(tuple, np.hstack([here, there]).tolist()) if cheapest else ()):
        if pair in cheapest:
            usual = 1 if grid.costs is None else grid.costs[pair[2:]]
            is_link[step] = not is_move[step] or spent[step] > 0 or cheapest[pair] < usual
    spent[~is_move] = np.inf
    moves[is_link] = spent[is_link] = 0
    return Steps(moves, is_link, (here + moves != there).any(1) & ~is_link, spent)
