"""Find which of the cells that a search reached are nearest a goal, in a straight line."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.model.surface import Surface

Positions = NDArray[np.int64]  # one position a row, in reading order

SAMPLES = 32  # along each axis of a mask, in order to find a cell that is fairly near a goal


def cropped(mask: NDArray[Any], goals: Positions, is_hex: bool) -> tuple[NDArray[Any], Positions]:
    """Return a part of a mask that holds all its cells nearest a goal, and that part's corner.

    Any one cell's distance bounds the answer.
    """
    strides = np.array(mask.shape) // SAMPLES + 1
    cells = np.argwhere(mask[tuple(slice(None, None, each) for each in strides)]) * strides
    if not len(cells):
        return mask, 0 * strides
    low, high = goals.min(0), goals.max(0)
    near = cells[np.square(cells - cells.clip(low, high)).sum(1).argmin()]
    reach = math.isqrt(np.square(goals - near).sum(1).min()) + 2
    reach += reach // 6 * is_hex  # lines of hexagons are only √3 / 2 apart
    corner = (low - reach).clip(0)
    return mask[tuple(map(slice, corner, high + reach + 1))], corner


def outline(mask: NDArray[Any], is_hex: bool) -> Positions:
    """Return the cells of a mask that lack a neighbour in it along some axis.

    Only these can be nearest a cell outside the mask, since any other has a nearer neighbour.
    Hexagons also have neighbours along the diagonals.
    """
    is_inner = mask.copy()
    for axis in range(mask.ndim):
        inner = is_inner.swapaxes(0, axis)
        whole = inner.copy() if is_hex else mask.swapaxes(0, axis)
        inner[1:] &= whole[:-1]
        inner[:-1] &= whole[1:]
        inner[0] = inner[-1] = False
    return np.transpose(np.unravel_index(np.flatnonzero(mask ^ is_inner), mask.shape))


def nearest(surface: Surface, cells: Positions, goals: Positions) -> Positions:
    """Return those of the cells whose distance from the nearest goal is least.

    It takes the goals one row at a time, and measures only the cells that could still be nearest.
    """
    for axis in np.flatnonzero(surface.wrap):  # a goal is also just across each seam
        period = surface.shape[axis] * np.eye(len(surface.shape), dtype=np.int64)[axis]
        goals = np.concatenate([goals - period, goals, goals + period])
    points, weights = surface.points(cells)
    goals, _ = surface.points(goals)
    goals = goals[np.lexsort(goals.T[::-1])]

    def squared(gaps: Positions) -> Positions:
        return np.square(gaps) @ weights

    # Distances are squared. Any one cell's distance bounds the answer, and a cell that is further
    # than that from the box round the goals cannot win.
    to_box = squared(points - points.clip(goals.min(0), goals.max(0)))
    least = int(squared(goals - points[to_box.argmin()]).min())
    numbers = np.flatnonzero(to_box <= least)
    numbers = numbers[points[numbers, 0].argsort(kind="stable")]
    points, distances = points[numbers], np.full(len(numbers), least + 1)
    first_axis = points[:, 0].copy()
    line_starts = 1 + np.flatnonzero((goals[1:, :-1] != goals[:-1, :-1]).any(1))
    for line in np.split(goals, line_starts):
        reach = math.isqrt(least)
        near = slice(*first_axis.searchsorted([line[0, 0] - reach, line[0, 0] + reach + 1]))
        after = line[:, -1].searchsorted(points[near, -1])
        for beside in after - 1, after:  # on one line, only the goal on each side can be nearest
            squares = squared(points[near] - line.take(beside, 0, mode="clip"))
            np.minimum(distances[near], squares, out=distances[near])
        least = int(distances[near].min(initial=least))
    return cells.take(np.sort(numbers[distances == least]), 0)
