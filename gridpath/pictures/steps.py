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
    spent: NDArray[np.float64]  # on edges; inf for a step that is not possible


def steps_of(grid: Grid, thin_walls: edges.Edges, path: Cells, allowed: Moves | None) -> Steps:
    here, there = path[:-1], path[1:]
    moves = there - here
    has_corners = bool(allowed and allowed.is_regular)
    spent = edges.spent_by_step(thin_walls, here, moves, has_corners)
    if grid.hex:
        points, weights = grid.surface.points(path)
        spent[np.diff(points, axis=0) ** 2 @ weights != 4] = np.inf  # Neighbours are 2 units apart.
    elif allowed and grid.surface.special_joins():
        spent[:] = np.inf
        # Two moves may lead round to the same cell. Take the shortest of those that spend least.
        for move in sorted(allowed.offsets, key=lambda offset: np.abs(offset).sum()):
            fits = (np.where(grid.wrap, (here + move) % grid.shape, here + move) == there).all(1)
            spends = edges.spent_by_step(thin_walls, here, np.full_like(here, move), has_corners)
            fits &= spends < spent
            moves[fits], spent[fits] = move, spends[fits]

    # Where a move joins the same two cells as a link, the link is taken only if it is better.
    cheapest: dict[tuple[int, ...], float] = {}
    for a, b, *cost in grid.links:
        cheapest[*a, *b] = min([cheapest.get((*a, *b), np.inf), *cost])
    is_link = np.zeros(len(moves), bool)
    for step, pair in enumerate(map(tuple, np.hstack([here, there]).tolist()) if cheapest else ()):
        if pair in cheapest:
            usual = 1 if grid.costs is None else grid.costs[pair[2:]]
            is_link[step] = spent[step] > 0 or cheapest[pair] < usual
    moves[is_link] = spent[is_link] = 0
    return Steps(moves, is_link, (here + moves != there).any(1) & ~is_link, spent)
