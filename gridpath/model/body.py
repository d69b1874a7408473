"""The cells that an agent covers, which are called its *body*.

A body is a list of *runs*, each a stretch of one row, given as offsets from the agent's position.
That position is the top left cell of a square agent, and the centre of a round one.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gridpath.model.positions import Position

Body = tuple[tuple[int, int, int], ...]  # each run's row, first column and last column
POINT: Body = ((0, 0, 0),)
ROUNDING = 1 + 1e-12  # slack for float error, so that 0.15 m counts as three cells of 0.05 m


@lru_cache(64)
def body_of(size: int, radius: float, shape: Position) -> Body:
    """Return a square of `size` cells a side, or else the cells that a disc overlaps.

    The disc lies about the centre of a cell, and to touch a cell is not to overlap it. A body that
    cannot fit the map is replaced by a thin one that cannot either, which takes no time to build.
    """
    radius = min(radius, min(shape)) / ROUNDING
    reach = _cells_within(radius)
    if size + 2 * reach > min(shape):
        return tuple((row, 0, 0) for row in range(min(shape) + 1))
    if size > 1:
        return tuple((row, 0, size - 1) for row in range(size))
    runs = []
    for row in range(-reach, reach + 1):
        gap = max(0, abs(row) - 0.5)  # from the disc's centre to the near side of this row
        half = _cells_within(math.sqrt(radius**2 - gap**2))
        runs.append((row, -half, half))
    return tuple(runs)


def _cells_within(distance: float) -> int:
    """Count the cells to one side of a cell that begin less than this far from its centre."""
    return max(0, math.ceil(distance - 0.5))


def margins(body: Body) -> tuple[int, int]:
    """Return how far a body reaches before its position and after it, along either axis."""
    return -body[0][0], body[-1][0]


def area(body: Body) -> int:
    return sum(last + 1 - first for _, first, last in body)


def newly_covered(body: Body, move: Position) -> Body:
    """Return the cells that a body covers after a move but not before, from its new position."""
    down, right = move
    before = {row - down: (first - right, last - right) for row, first, last in body}
    runs = []
    for row, first, last in body:
        low, high = before.get(row, (last + 1, last))
        runs += [(row, first, min(last, low - 1)), (row, max(first, high + 1), last)]
    return tuple(run for run in runs if run[1] <= run[2])


def offsets_of(body: Body) -> NDArray[np.int64]:
    """Return an array with the row and the column of each cell of a body."""
    cells = [(row, column) for row, first, last in body for column in range(first, last + 1)]
    return np.array(cells, np.int64).reshape(-1, 2)
