"""Positions, straight legs and bodies as masks of a map's cells."""

import numpy as np
from numpy.typing import NDArray

from gridpath.model.body import POINT, Body, margins
from gridpath.model.positions import Position

Cells = NDArray[np.int64]  # one position a row
Mask = NDArray[np.bool_]
Box = tuple[slice, slice]

LEGS_AT_ONCE = 256


def marked(shape: Position, cells: Cells) -> Mask:
    mask = np.zeros(shape, bool)
    mask[tuple(cells.T)] = True
    return mask


def around(cells: Mask) -> Box:
    """Return the box that holds the cells, and a narrow border where the map has room for one."""
    rows, columns = (np.flatnonzero(cells.any(axis)) for axis in (1, 0))
    border = 2 + max(np.ptp(rows), np.ptp(columns)) // 40
    down, across = (
        slice(int(max(0, used[0] - border)), int(min(side, used[-1] + 1 + border)))
        for used, side in zip((rows, columns), cells.shape, strict=True)
    )
    return down, across


def along(shape: Position, waypoints: Cells) -> Mask:
    """Return the cells nearest the straight lines that join the waypoints."""
    mask = marked(shape, waypoints)
    for first in range(0, len(waypoints) - 1, LEGS_AT_ONCE):
        ends = waypoints[first : first + LEGS_AT_ONCE + 1]
        times = np.append(0, np.abs(np.diff(ends, axis=0)).max(1).clip(1).cumsum())
        axes = (np.interp(np.arange(times[-1]), times, axis) for axis in ends.T)
        mask[tuple(axis.round().astype(np.int64) for axis in axes)] = True
    return mask


def covered(positions: Mask, body: Body) -> Mask:
    """Return the cells that a body covers from any of the positions, in time for its width."""
    if body == POINT or not positions.any():
        return positions
    before, after = margins(body)
    rows, columns = (np.flatnonzero(positions.any(axis)) for axis in (1, 0))
    box = np.s_[
        max(0, rows[0] - before) : rows[-1] + after + 1,
        max(0, columns[0] - before) : columns[-1] + after + 1,
    ]
    whole, wide, done = np.zeros_like(positions), positions[box].copy(), {0}
    # Each row of a body spans the columns of its narrower rows, so one mask is widened for all.
    for row, first, last in sorted(body, key=lambda run: run[2] - run[1]):
        for column in {*range(first, last + 1)} - done:
            _add_moved(wide.T, positions[box].T, column)
            done.add(column)
        _add_moved(whole[box], wide, row)
    return whole


def _add_moved(target: Mask, source: Mask, down: int) -> None:
    count = max(0, len(source) - abs(down))
    target[max(0, down) :][:count] |= source[max(0, -down) :][:count]
