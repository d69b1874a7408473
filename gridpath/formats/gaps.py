"""Find a maze's way in and way out, which are two gaps in a walled border."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.grid import Grid
from gridpath.model.positions import Position

Gap = tuple[Position, ...]


def two_gaps(blocked: NDArray[np.bool_]) -> list[Gap]:
    """Return the gaps in reading order, if there are exactly two and the border is mostly wall."""
    if min(blocked.shape) < 3:
        return []
    rows, columns = map(_border, np.broadcast_arrays(*np.indices(blocked.shape, sparse=True)))
    is_open = ~blocked[rows, columns]
    begins_gap = is_open & ~np.roll(is_open, 1)
    if begins_gap.sum() != 2 or 3 * is_open.sum() > len(is_open):
        return []
    cells, in_first = np.stack((rows, columns), 1), begins_gap.cumsum() == 1
    gaps = cells[is_open & in_first], cells[is_open & ~in_first]
    return sorted(tuple(sorted(map(tuple, gap.tolist()))) for gap in gaps)


def unused_gaps(grid: Grid) -> list[Gap]:
    """Return a maze's two gaps, if it has no ends and a default corner is inside its wall."""
    if grid.starts or grid.goals or len(grid.shape) != 2:
        return []
    blocked = grid.walls if grid.solid is None else grid.walls | grid.solid
    return two_gaps(blocked) if blocked[0, 0] or blocked[-1, -1] else []


def _border(array: NDArray[Any]) -> NDArray[Any]:
    """Return the border's entries, clockwise from the top left corner."""
    return np.concatenate((array[0, :-1], array[:-1, -1], array[-1, :0:-1], array[:0:-1, 0]))
