"""Work out how much of the budget each move spends, where that is not just one cell's toll.

A *toll* is what entering a cell takes from the budget of walls: 0 if it is open, a wall's hardness,
or SOLID (255) if it cannot be entered. Four things need a table of what each move spends: hexagons;
*edges*, which are thin walls between cells; a large agent; and *crossings*, where consecutive walls
are paid for only once.

A *body* is the cells that an agent covers, as runs of (row, first column, last column) from its
position, and its `margins` are how far it reaches before and after that. The work is done in
*boxes*, which are tuples of slices of the map, so that an edit redoes only those round its cells.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.edges import CLOSED, ByMove
from gridpath.engine.padded import PaddedGrid
from gridpath.kernels.protocol import SOLID
from gridpath.model.body import POINT, Body, margins, newly_covered
from gridpath.model.moves import Moves
from gridpath.model.positions import Index, Position
from gridpath.model.surface import is_shifted

Box = tuple[slice, ...]

MOST_BOX_CELLS = 1 << 16  # roughly, so that a box stays in the CPU's cache
BOX_OVERHEAD = 1 << 12  # setting up a box takes about as long as working on this many cells


class Cover:
    """Sums of the tolls under a body, for each position in a box. Beyond the map all is solid.

    A sum of `solid_weight` or more includes a solid cell.
    """

    def __init__(self, tolls: NDArray[np.uint8], body: Body, box: Box) -> None:
        self._margin = max(margins(body))  # how far the body reaches from its position
        if sum(margins(body)) >= min(tolls.shape):  # the body fits nowhere, so all reads as solid
            self._margin, tolls = 0, tolls[:0]
        # A point's sums are small, and NumPy is quicker with narrow integers.
        self.solid_weight = np.uint16(1 << 12) if body == POINT else np.int64(1 << 32)
        under = _window(tolls, _grown(box, [self._margin] * len(box)))
        self._tolls: NDArray[Any] = under + (under == SOLID) * self.solid_weight
        if self._margin:
            self._row_sums = np.zeros((len(self._tolls), self._tolls.shape[1] + 1), np.int64)
            self._tolls.cumsum(1, out=self._row_sums[:, 1:])

    def under(self, runs: Body) -> NDArray[Any]:
        """Return the sum of the tolls under the body, or under a part of it."""
        if not (margin := self._margin):
            return self._tolls
        rows, columns = (side - 2 * margin for side in self._tolls.shape)
        total = np.zeros((rows, columns), np.int64)
        for row, first, last in runs:
            sums = self._row_sums[margin + row :][:rows]
            total += sums[:, margin + last + 1 :][:, :columns]
            total -= sums[:, margin + first :][:, :columns]
        return total


class Inflated(PaddedGrid):
    """The map on which a large agent is a point: it has a wall wherever the body covers one.

    With no budget only open or blocked matters, so its toll is 1. A budget needs a `SpendTable`.
    For an agent of one cell it is a copy of the map, which may have a wider border.
    """

    def __init__(self, tolls: NDArray[np.uint8], border: Sequence[int], body: Body) -> None:
        super().__init__(tolls, border)
        self._map, self._body = tolls, body
        if body != POINT:
            self.refresh(None)

    def refresh(self, edited: Index | None) -> None:
        """Update the map after an edit of these cells, or of all cells if given None."""
        for box in _boxes(self.shape, edited, max(margins(self._body))):
            cover = Cover(self._map, self._body, box)
            total = cover.under(self._body)
            tolls = total > 0 if self._body != POINT else total
            tolls = np.where(total >= cover.solid_weight, SOLID, tolls).astype(np.uint8)
            changed = (tolls != self.inner(self.tolls)[box]).nonzero()
            self.set(tuple(map(lambda i, part: i + part.start, changed, box)), tolls[changed])


class SpendTable:
    """`planes[0][c]` is for starting on cell c, and `planes[1 + m][c]` for entering c by move m.

    A plane is laid out like the padded map. The largest number of the table's type means that the
    move is not allowed, because of a solid cell, a closed edge or the corner rule.
    """

    def __init__(
        self,
        tolls: NDArray[np.uint8],
        edges: ByMove,
        padded: PaddedGrid,
        moves: Moves,
        body: Body,
        crossings: bool,
        is_wide: bool,
    ) -> None:
        """Without `is_wide` a spend takes one byte, and one of 255 or more is not allowed."""
        self._tolls, self._edges, self._padded = tolls, edges, padded
        self._moves, self._body, self._crossings = moves, body, crossings
        dtype = np.uint32 if is_wide else np.uint8
        self._forbidden = np.iinfo(dtype).max
        shape = 1 + len(moves.offsets), padded.size
        self.planes: NDArray[Any] = np.full(shape, self._forbidden, dtype)
        self._summaries: dict[bool, NDArray[np.uint16]] = {}
        self.refresh(None)

    def refresh(self, edited: Index | None) -> None:
        """Update the table after an edit of these cells, or of all cells if given None."""
        reach = max(margins(self._body)) + max(self._padded.border)
        for box in _boxes(self._tolls.shape, edited, reach):
            for plane, (spends, is_closed) in zip(self.planes, self._spends(box), strict=True):
                part = self._padded.inner(plane)[box]
                part[...] = spends
                np.putmask(part, is_closed | (spends > self._forbidden), self._forbidden)
            for is_backward, summary in self._summaries.items():
                self._summarise(summary, is_backward, _grown(box, (1, 1)))

    def summary(self, is_backward: bool) -> NDArray[np.uint16]:
        """Return a word for each cell that sums up the moves by which a search can come to it.

        With these, a vector search reads the planes only where a move spends something.
        The low byte has a bit for each move that spends something or is forbidden, and the high
        byte for each that spends and is allowed. The bits stand for the eight offsets of a 2-D map
        in reading order, and are 0 for those that are not among the moves.
        """
        if is_backward not in self._summaries:
            summary = np.full(self._padded.size, 0xFF, np.uint16)  # the border forbids every move
            for box in _boxes(self._tolls.shape, None, 0):
                self._summarise(summary, is_backward, box)
            self._summaries.setdefault(is_backward, summary)  # in case another thread was first
        return self._summaries[is_backward]

    def _summarise(self, summary: NDArray[np.uint16], is_backward: bool, box: Box) -> None:
        padded, box = self._padded, tuple(slice(max(0, part.start), part.stop) for part in box)
        words = padded.inner(summary)[box]
        is_unfree, is_closed = np.zeros((2, *words.shape), np.uint8)
        for plane, (down, right) in zip(self.planes[1:], self._moves.offsets, strict=True):
            # A backward search comes to the cell that the move leaves, from the opposite direction.
            # So it reads the plane shifted by one move.
            spends = padded.inner(plane, is_backward * padded.step((down, right)))[box]
            direction = 4 + (3 * down + right) * (-1 if is_backward else 1)
            bit = np.uint8(1 << direction - (direction > 4))  # 4 is the centre, which has no bit
            is_unfree |= (spends != 0).view(np.uint8) * bit
            is_closed |= (spends == self._forbidden).view(np.uint8) * bit
        words[...] = (is_unfree ^ is_closed).astype(np.uint16) << 8 | is_unfree

    def _spends(self, box: Box) -> Iterator[tuple[NDArray[Any], NDArray[np.bool_]]]:
        """For each plane, yield what is spent in the box, and where that is not allowed."""
        moves, body, border = self._moves, self._body, self._padded.border
        cover = Cover(self._tolls, body, _grown(box, border))
        standing = cover.under(body)
        inside = tuple(
            slice(b, b + part.stop - part.start) for b, part in zip(border, box, strict=True)
        )
        is_solid = standing >= cover.solid_weight
        yield standing[inside], is_solid[inside]
        for move in moves.offsets:
            back = tuple(-d for d in move)
            spends = (standing if body == POINT else cover.under(newly_covered(body, move)))[inside]
            if self._crossings:  # only a step from open ground into a wall pays
                spends = spends * (standing[_moved(inside, back)] == 0)
            is_closed_edge: Any = False
            if move in self._edges:
                edges = _window(self._edges[move], _moved(box, back))
                spends, is_closed_edge = spends + edges, edges >= np.uint16(CLOSED)  # impassable
            is_diagonal = all(move)
            if moves.hex and is_diagonal:
                is_closed_edge = is_closed_edge | _is_no_neighbour(moves.hex, move, box)
            is_closed = is_solid[inside] | is_solid[_moved(inside, back)] | is_closed_edge
            if moves.free_sides and is_diagonal:  # so many of the two cells beside it must be open
                sides = (standing[_moved(inside, side)] == 0 for side in _straight_parts(back))
                is_closed |= np.add(*sides, dtype=np.uint8) < moves.free_sides
            yield spends, is_closed


def _is_no_neighbour(layout: str, diagonal: Position, box: Box) -> NDArray[np.bool_]:
    """Return where a diagonal into a box would join two hexagons that do not touch."""
    lines, along = (0, 1) if layout.endswith("r") else (1, 0)
    # A layout that ends in "r" shifts rows, and any other columns. A hexagon on a shifted line has
    # its diagonal neighbours at the higher index along the line, and any other at the lower.
    is_on_shifted_line = is_shifted(layout, np.arange(box[lines].start, box[lines].stop))
    is_apart = is_on_shifted_line == (diagonal[along] > 0)
    return np.expand_dims(is_apart, along)


def _straight_parts(diagonal: Position) -> tuple[Position, Position]:
    return (diagonal[0], 0), (0, diagonal[1])


def _boxes(shape: Position, cells: Index | None, reach: int) -> Iterator[Box]:
    """Yield boxes that hold every position within `reach` of these cells, or else the whole map."""
    corners = [((0,) * len(shape), shape)]
    if cells is not None:
        positions = np.transpose(cells)
        lows, highs = (positions - reach).clip(0), (positions + reach + 1).clip(0, shape)
        corners = [(lows.min(0).tolist(), highs.max(0).tolist())]
        # Scattered cells get a box each, if that is less work than one box round them all.
        apart = len(positions) * (BOX_OVERHEAD + (2 * reach + 1) ** len(shape))
        if apart < math.prod(highs.max(0) - lows.min(0)):
            corners = [*zip(lows.tolist(), highs.tolist(), strict=True)]
    for low, high in corners:
        *layers, rows, columns = map(slice, low, high)
        others = math.prod(part.stop - part.start for part in (*layers, columns))
        # A box is tall enough that its margins are not most of the work.
        height = max(MOST_BOX_CELLS // others, 4 * reach, 1)
        for top in range(rows.start, rows.stop, height):
            yield (*layers, slice(top, min(top + height, rows.stop)), columns)


def _grown(box: Box, margins: Sequence[int]) -> Box:
    return tuple(slice(part.start - m, part.stop + m) for part, m in zip(box, margins, strict=True))


def _moved(box: Box, move: Position) -> Box:
    return tuple(slice(part.start + d, part.stop + d) for part, d in zip(box, move, strict=True))


def _window(tolls: NDArray[Any], box: Box) -> NDArray[Any]:
    """Return a copy of a box that may reach past the map, where it is solid."""
    copy = np.full([part.stop - part.start for part in box], SOLID, tolls.dtype)
    inside = tolls[tuple(slice(max(0, part.start), max(0, part.stop)) for part in box)]
    firsts = [max(0, -part.start) for part in box]
    copy[tuple(map(lambda first, n: slice(first, first + n), firsts, inside.shape))] = inside
    return copy
