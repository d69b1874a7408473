"""A 2-D map as one bit a cell, set where it is blocked, for jump point search to scan.

The map is laid out four times, once for each straight heading. A step ahead is then always the next
bit, so the same scan, a word at a time, serves all four headings.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

MARGIN = 8  # blocked bytes at each end, so that a word may start at any cell or beside it

# For each byte, the same bits in the opposite order.
_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class BitRows:
    """`bits` holds the rows, then the columns, and then all of that backwards.

    Blocked bits surround each copy, so that a scan stops at the map's edge.

    `axes` has four items for each of east, south, west and north. They are the bit of cell (0, 0),
    and how many bits on are the next row, the next column, and the cell on the walker's right hand.
    """

    def __init__(self, tolls: NDArray[Any]) -> None:
        rows, columns = tolls.shape
        height, width = rows // 8 + 1, columns // 8 + 1  # in bytes, with a blocked bit to spare
        # These are the bytes at which the rows begin, the columns begin, and the forward half ends.
        east = MARGIN + width
        south = east + (rows + 1) * width + height
        half = south + (columns + 1) * height + MARGIN
        self.bits = np.full(2 * half, 255, np.uint8)
        self._rows = self.bits[east : east + rows * width].reshape(rows, width)
        self._columns = self.bits[south : south + columns * height].reshape(columns, height)
        last = 16 * half - 1
        headings = (
            (8 * east, 8 * width, 1, 8 * width),
            (8 * south, 1, 8 * height, -8 * height),
            (last - 8 * east, -8 * width, -1, 8 * width),
            (last - 8 * south, -1, -8 * height, -8 * height),
        )
        self.axes = np.ravel(np.array(headings, np.int64))
        self.fill(tolls)

    def fill(self, tolls: NDArray[Any]) -> None:
        """Read the whole map again. This works in place, since searches hold `bits` by address."""
        (rows, width), (columns, height) = self._rows.shape, self._columns.shape
        blocked = np.ones((8 * height, 8 * width), np.bool_)
        np.not_equal(tolls, 0, out=blocked[:rows, :columns])
        self._rows[...] = np.packbits(blocked[:rows], bitorder="little").reshape(rows, width)
        # Eight rows are merged before transposing, which is several times quicker than after.
        bands = blocked.view(np.uint64).reshape(height, 8, width)
        merged = bands[:, 0].copy()
        for row in range(1, 8):
            merged |= bands[:, row] << np.uint64(row)
        self._columns[...] = merged.view(np.uint8)[:, :columns].T
        forward, backward = self.bits.reshape(2, -1)
        backward[::-1] = np.frombuffer(forward.tobytes().translate(_REVERSED), np.uint8)

    def set(self, cells: tuple[NDArray[np.int64], ...], is_blocked: NDArray[np.bool_]) -> None:
        """Change some cells in all four copies."""
        first, down, across, _ = self.axes.reshape(4, 4, 1).swapaxes(0, 1)
        places = first + cells[0] * down + cells[1] * across
        masks = (1 << (places & 7)).astype(np.uint8)
        np.bitwise_and.at(self.bits, places >> 3, ~masks)
        np.bitwise_or.at(self.bits, places >> 3, masks * is_blocked)
