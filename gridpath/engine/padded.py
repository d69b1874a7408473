"""A map as the kernels see it: one flat array of tolls inside a solid border.

A *toll* is what entering a cell takes from the budget of walls: 0 if it is open, a wall's hardness,
or SOLID. A move that leaves the map lands on the border, so no move needs a bounds test. The border
after one row is also the border before the next.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.bit_rows import BitRows
from gridpath.errors import GridError
from gridpath.kernels.protocol import CELL_MASK, SOLID
from gridpath.model.positions import Index, Position, PositionList

_AT_ONCE = 1 << 13  # `positions` converts this many cells at a time, to stay in the CPU's cache
SLACK = 64  # cells after the border, so that a vector load may start at any cell


class PaddedGrid:
    """A *cell* is an index into `tolls`, and a *position* is a tuple such as (row, column)."""

    def __init__(self, tolls: NDArray[Any], border: Sequence[int]) -> None:
        self.shape: Position = tolls.shape
        self.border: Position = tuple(border)  # its width along each axis
        spaced_shape = [side + width for side, width in zip(self.shape, border, strict=True)]
        strides, size = [], 1
        for side in reversed(spaced_shape):
            strides.append(size)
            size *= side
        self.strides: Position = tuple(reversed(strides))
        self.origin = self.step(border)  # the cell of the map's first position
        self.size = size + 2 * self.origin + SLACK
        if self.size > CELL_MASK:
            raise GridError("the map is too large for moves that reach this far")
        self.tolls = np.empty(self.size, np.uint8)
        self.tolls[: self.origin] = self.tolls[self.origin + size :] = SOLID
        spaced = self.tolls[self.origin : self.origin + size].reshape(spaced_shape)
        for axis, side in enumerate(self.shape):
            spaced[(slice(None),) * axis + (slice(side, None),)] = SOLID
        self.inner(self.tolls)[...] = tolls
        self.edits = 0  # a copy of `tolls` is current for as long as this stays the same
        self._bit_rows: dict[None, BitRows] = {}

    def bit_rows(self) -> BitRows:
        """Return a 2-D map as bits, for jump point search. `set` and `fill` keep them current."""
        # Threads may race to make them. `setdefault` ensures that all get the copy that is edited.
        made = self._bit_rows
        return made.get(None) or made.setdefault(None, BitRows(self.inner(self.tolls)))

    def set(self, cells: Index, tolls: NDArray[np.uint8]) -> None:
        self.edits += 1
        for bit_rows in self._bit_rows.values():
            bit_rows.set(cells, tolls != 0)
        self.inner(self.tolls)[cells] = tolls

    def fill(self, tolls: NDArray[Any]) -> None:
        self.edits += 1
        self.inner(self.tolls)[...] = tolls
        for bit_rows in self._bit_rows.values():
            bit_rows.fill(self.inner(self.tolls))

    def inner(self, flat: NDArray[Any], shift: int = 0) -> NDArray[Any]:
        """View an array that is laid out like `tolls` in the map's shape, without the border.

        With a `shift`, each position shows the cell that is so much further on.
        """
        strides = [stride * flat.itemsize for stride in self.strides]
        return np.ndarray(
            self.shape, flat.dtype, flat, (self.origin + shift) * flat.itemsize, strides
        )

    def step(self, offset: Sequence[int]) -> int:
        """Return how far apart two cells are whose positions differ by this offset."""
        return sum(map(int.__mul__, offset, self.strides))

    def cells(self, positions: Any) -> Any:
        """Return the cells of some positions: a tuple if there is one, and else an array."""
        if type(positions) is tuple and len(positions) == 1 and len(self.shape) == 2:
            ((row, column),) = positions  # the usual case, which is quicker without NumPy
            return (self.origin + row * self.strides[0] + column,)
        if isinstance(positions, PositionList) and len(self.shape) == 2:
            numbers = positions.numbers
            return numbers + (numbers // self.shape[1] * self.border[1] + self.origin)
        return self.flat(np.asarray(positions, np.int64).reshape(-1, len(self.shape)))

    def flat(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the cell of each row of an array."""
        cells = positions[:, -1] + self.origin
        for axis, stride in enumerate(self.strides[:-1]):
            cells += positions[:, axis] * stride
        return cells

    def position(self, cell: int) -> Position:
        position, rest = [], int(cell) - self.origin
        for stride in self.strides:
            index, rest = divmod(rest, stride)
            position.append(index)
        return tuple(position)

    def positions(self, cells: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return an array with the position of each cell as a row."""
        positions = np.empty((len(cells), len(self.shape)), np.int64)
        for first in range(0, len(cells), _AT_ONCE):
            rest, some = cells[first : first + _AT_ONCE] - self.origin, positions[first:][:_AT_ONCE]
            for axis, stride in enumerate(self.strides[:-1]):
                some[:, axis] = indices = rest // stride  # several times as quick as `divmod`
                rest -= indices * stride
            some[:, -1] = rest
        return positions
