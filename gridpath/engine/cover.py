"""What a large agent covers, and what each move spends. Edits redo only a box of either."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.padded import PaddedGrid
from gridpath.kernels.protocol import SOLID
from gridpath.model.body import POINT, Body, margins, newly_covered, offsets_of
from gridpath.model.positions import Index, Position

Box = tuple[slice, ...]
Edges = Mapping[Position, NDArray[np.uint8]]  # what a move spends from each cell, or SOLID

NEVER = 1 << 32  # the toll of a solid cell, in sums
BAND = 1 << 16  # cells at a time, so that what is worked on stays in the cache
BOX_OVERHEAD = 1 << 12  # cells that could be done in the time that it takes to begin a box
_TOLLS = np.append(np.arange(SOLID, dtype=np.int64), NEVER)


class Cover:
    """Sums of tolls under a body, for the positions in one box. Beyond the map all is solid."""

    def __init__(self, tolls: NDArray[np.uint8], body: Body, box: Box) -> None:
        self._margin = max(margins(body))
        if sum(margins(body)) >= min(tolls.shape):  # it fits nowhere
            self._margin, tolls = 0, tolls[:0]
        self._tolls = _TOLLS.take(_window(tolls, _grown(box, self._margin)))
        if self._margin:
            self._sums = np.zeros((len(self._tolls), self._tolls.shape[1] + 1), np.int64)
            self._tolls.cumsum(1, out=self._sums[:, 1:])

    def under(self, runs: Body) -> NDArray[np.int64]:
        if not (margin := self._margin):
            return self._tolls
        rows, columns = (side - 2 * margin for side in self._tolls.shape)
        total = np.zeros((rows, columns), np.int64)
        for row, first, last in runs:
            sums = self._sums[margin + row :][:rows]
            total += sums[:, margin + last + 1 :][:, :columns]
            total -= sums[:, margin + first :][:, :columns]
        return total


class Inflated(PaddedGrid):
    """The map on which a large agent is a point: a wall wherever it would cover one."""

    def __init__(self, tolls: NDArray[np.uint8], border: Sequence[int], body: Body) -> None:
        super().__init__(tolls, border)
        self._map, self._body = tolls, body
        self.refresh(None)

    def refresh(self, cells: Index | None) -> None:
        for box in _boxes(self.shape, cells, max(margins(self._body))):
            total = Cover(self._map, self._body, box).under(self._body)
            tolls = np.where(total >= NEVER, np.uint8(SOLID), total > 0)
            changed = (tolls != self.inner(self.tolls)[box]).nonzero()
            self.set(tuple(map(lambda i, part: i + part.start, changed, box)), tolls[changed])


class Spends:
    """`table` has a row for each cell: what each move from it spends, and last what starting does.

    The largest number of its type means never. A path taken backwards spends the same, since what
    a body has uncovered by its end is what it covered, less what it still covers.
    """

    def __init__(
        self,
        tolls: NDArray[np.uint8],
        padded: PaddedGrid,
        body: Body,
        edges: Edges,
        offsets: Sequence[Position],
        is_wide: bool,
        is_backward: bool = False,
    ) -> None:
        self._map, self._padded, self._body, self._edges = tolls, padded, body, edges
        self._offsets, self._is_backward = offsets, is_backward
        self._reach = max(abs(d) for offset in offsets for d in offset)
        self._rows: NDArray[Any] = np.empty(
            (padded.size, len(offsets) + 1), np.uint32 if is_wide else np.uint8
        )
        self.table = self._rows.ravel()
        self.refresh(None)

    def refresh(self, cells: Index | None) -> None:
        rows, never = self._padded.inner(self._rows), np.iinfo(self._rows.dtype).max
        for box in _boxes(self._map.shape, cells, max(margins(self._body)) + self._reach):
            for column, spend in enumerate(self._columns(box)):
                rows[box][..., column] = spend if spend.itemsize == 1 else np.minimum(spend, never)

    def _columns(self, box: Box) -> Iterator[NDArray[Any]]:
        body, stay, sides = self._body, (0,) * len(box), [part.stop - part.start for part in box]
        reach = [max(abs(offset[axis]) for offset in self._offsets) for axis in range(len(box))]
        wider = tuple(slice(a.start - r, a.stop + r) for a, r in zip(box, reach, strict=True))
        # For a point with a narrow table, bytes hold every sum, and are several times as quick.
        cover = (
            None if body == POINT and self._rows.itemsize == 1 else Cover(self._map, body, wider)
        )
        whole = cover.under(body) if cover else _window(self._map, wider)
        for offset in *self._offsets, None:
            move = tuple(-d if self._is_backward else d for d in offset or stay)
            ends = tuple(map(lambda r, d, n: slice(r + d, r + d + n), reach, move, sides))
            spend = whole[ends]
            if offset and cover and body != POINT:
                newly = cover.under(newly_covered(body, move))[ends]
                spend = np.where(spend >= NEVER, NEVER, newly)
            if offset and offset in self._edges:
                edge = _window(self._edges[offset], _moved(box, move) if self._is_backward else box)
                # `~spend` is the room left in a byte, so that sum stops at SOLID.
                spend = spend + (_TOLLS.take(edge) if cover else np.minimum(edge, ~spend))
            yield spend

    def measure(self, path: NDArray[np.int64]) -> tuple[NDArray[np.int64], int]:
        """The walls that a path breaks, in order, and all that it spends."""
        moves, spent = np.diff(path, axis=0), 0
        for offset, edge in self._edges.items():
            spent += int(edge[tuple(path[:-1][(moves == offset).all(1)].T)].sum(dtype=np.int64))
        covered = path
        if self._body != POINT:
            newly = {move: offsets_of(newly_covered(self._body, move)) for move in self._offsets}
            parts = [offsets_of(self._body), *(newly[tuple(move)] for move in moves.tolist())]
            covered = np.concatenate(parts) + path.repeat([*map(len, parts)], 0)
        tolls = self._map[tuple(covered.T)]
        return covered[tolls != 0], spent + int(tolls.sum(dtype=np.int64))


def round_corner(edges: Edges, diagonal: Position, shape: Position) -> NDArray[np.uint8]:
    """What the cheaper of the two ways round a diagonal's corner spends on edges."""
    whole = tuple(slice(0, side) for side in shape)
    nothing = np.zeros(shape, np.uint8)
    straight = (diagonal[0], 0), (0, diagonal[1])
    ways = []
    for first, second in straight, straight[::-1]:
        onward = _window(edges.get(second, nothing), _moved(whole, first))
        ways.append(_TOLLS.take(edges.get(first, nothing)) + _TOLLS.take(onward))
    return np.minimum(*ways).clip(0, SOLID).astype(np.uint8)


def _boxes(shape: Position, cells: Index | None, reach: int) -> Iterator[Box]:
    """Boxes in the map that hold every position within reach of these cells, or else all."""
    corners = [((0,) * len(shape), shape)]
    if cells is not None:
        positions = np.transpose(cells)
        lows, highs = (positions - reach).clip(0), (positions + reach + 1).clip(0, shape)
        corners = [(lows.min(0).tolist(), highs.max(0).tolist())]
        apart = len(positions) * (BOX_OVERHEAD + (2 * reach + 1) ** len(shape))
        if apart < math.prod(highs.max(0) - lows.min(0)):
            corners = [*zip(lows.tolist(), highs.tolist(), strict=True)]
    for low, high in corners:
        *layers, rows, columns = map(slice, low, high)
        others = math.prod(part.stop - part.start for part in (*layers, columns))
        height = max(BAND // others, 4 * reach, 1)
        for top in range(rows.start, rows.stop, height):
            yield (*layers, slice(top, min(top + height, rows.stop)), columns)


def _grown(box: Box, margin: int) -> Box:
    return tuple(slice(part.start - margin, part.stop + margin) for part in box)


def _moved(box: Box, move: Position) -> Box:
    return tuple(slice(part.start + d, part.stop + d) for part, d in zip(box, move, strict=True))


def _window(tolls: NDArray[np.uint8], box: Box) -> NDArray[np.uint8]:
    """A copy of a box that may reach past the map."""
    window = np.full([part.stop - part.start for part in box], SOLID, np.uint8)
    inside = tolls[tuple(slice(max(0, part.start), max(0, part.stop)) for part in box)]
    firsts = [max(0, -part.start) for part in box]
    window[tuple(map(lambda first, n: slice(first, first + n), firsts, inside.shape))] = inside
    return window
