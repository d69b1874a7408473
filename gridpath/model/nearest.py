"""Find which of the cells that a search reached are nearest a goal, in a straight line."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.int64]  # one position a row, in reading order


def outline(mask: NDArray[Any]) -> Positions:
    """Return the cells of a mask that lack a neighbour in it along some axis.

    Only these can be nearest a cell outside the mask, since any other has a nearer neighbour.
    """
    is_inner = mask.copy()
    for axis in range(mask.ndim):
        inner, whole = is_inner.swapaxes(0, axis), mask.swapaxes(0, axis)
        inner[1:] &= whole[:-1]
        inner[:-1] &= whole[1:]
        inner[0] = inner[-1] = False
    return np.transpose(np.unravel_index(np.flatnonzero(mask ^ is_inner), mask.shape))


def nearest(cells: Positions, goals: Positions) -> Positions:
    """Return those of the cells whose distance from the nearest goal is least.

    The goals are taken a line of the map at a time, against only the cells that could still win.
    """
    to_box = np.square(cells - cells.clip(goals.min(0), goals.max(0))).sum(1)
    least = int(np.square(goals - cells[to_box.argmin()]).sum(1).min())  # all distances are squared
    cells = cells[to_box <= least]
    distances, first_axis = np.full(len(cells), least + 1), cells[:, 0].copy()
    for line in np.split(goals, 1 + np.flatnonzero(np.diff(goals[:, :-1], axis=0).any(1))):
        reach = math.isqrt(least)
        near = slice(*first_axis.searchsorted([line[0, 0] - reach, line[0, 0] + reach + 1]))
        after = line[:, -1].searchsorted(cells[near, -1])
        for beside in after - 1, after:  # on one line, only the goal on each side can be nearest
            squares = np.square(cells[near] - line.take(beside, 0, mode="clip")).sum(1)
            np.minimum(distances[near], squares, out=distances[near])
        least = int(distances[near].min(initial=least))
    winners: Positions = cells[distances == least]
    return winners
