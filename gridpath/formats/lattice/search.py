"""Find the coarsest lattice on which each cell of a drawing is all ink (wall) or all paper (open).

A lattice is either equal squares, or a maze in which strips of walls and passages alternate. In a
maze, a "post" is where two wall strips cross, and a "room" is where two passage strips cross.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.formats.lattice.margins import Box, trimmed
from gridpath.formats.lattice.periods import Edges, Spacing, Strips, edges_of, fit, periods
from gridpath.formats.legend import Mask

_STRAY = 0.06  # A cell is mixed if more than this share of it has the other shade.
_FEW_EDGES = 8  # So few edges may fit a period by chance.
_MOST_TRIES = 12  # Trying a candidate reads every pixel, so only this many are tried.

Candidate = tuple[list[Spacing], bool]  # It has each axis's spacing, and whether it is a maze.


class Lattice(NamedTuple):
    rows: Strips
    columns: Strips
    blocked: Mask
    mixed: Mask  # These cells hold both ink and paper.
    periods: tuple[float, ...]
    walls: tuple[float, ...] = ()  # In a maze, these are the height and the width of a post.

    @property
    def is_walled(self) -> bool:
        return min(self.blocked.shape) > 2 and all(s.mean() > 0.6 for s in _sides(self.blocked))

    @property
    def cell(self) -> NDArray[Any]:
        """The height and width of a square, or of the room between four posts."""
        return np.subtract(self.periods, self.walls or 0)


def squares(ink: Mask, side: int) -> Lattice:
    """Cut squares from the top left corner. One at a far side counts if most of it is there."""
    starts = [np.arange(0, length - side // 2, side) for length in ink.shape]
    rows, columns = (Strips(each, each + side, each < 0) for each in starts)
    mixed = _read(ink, rows, columns, exact=False)[1]
    return Lattice(rows, columns, ink[np.ix_(rows.centres, columns.centres)], mixed, (side, side))


def filled(pixels: Mask, found: Lattice) -> Mask:
    """Return the cells that these pixels fill."""
    mostly, mixed = _read(pixels, found.rows, found.columns, exact=False)
    return mostly & ~mixed


def find(ink: Mask, exact: bool) -> Lattice | None:
    """Return the drawing's lattice, or None if it has none.

    `exact` is for text, which has no blur, marks or dark margin, and whose cells may be oblong.
    """
    page = tuple(slice(0, length) for length in ink.shape)
    outer = trimmed(ink, page, not exact)
    best = _in_box(ink, outer, exact)
    if exact:
        return best
    if not (best and best.is_walled) and (everything := trimmed(ink, page, False)) != outer:
        other = _in_box(ink, everything, exact)  # What looked like letters may be small cells.
        if other and not other.mixed.any() and other.cell.min() > 3.5:
            return other
    # A walled map may also stand beside a ruled line or a logo, or inside a frame.
    framed = trimmed(ink, inner := trimmed(~ink, outer, True), True, alone=True)
    is_framed = all(
        a.start < b.start and b.stop < a.stop for a, b in zip(inner, framed, strict=True)
    )
    for box in (trimmed(ink, page, True, alone=True), framed if is_framed else outer):
        other = _in_box(ink, box, exact) if box != outer else None
        if not (other and other.is_walled and min(other.blocked.shape) > 4):
            continue
        if (
            not best
            or (other.walls and not best.is_walled)
            or other.mixed.sum() < best.mixed.sum()
            or other.cell[0] > 1.3 * best.cell[0]
        ):
            best = other
    return best


def _in_box(ink: Mask, outer: Box, exact: bool) -> Lattice | None:
    """Find a lattice in a box. Its rim may be a dark margin, so only edges within that count."""
    inner = outer if exact else trimmed(~ink, outer, True)
    edges = [edges_of(ink[:, inner[1]], inner[0]), edges_of(ink[inner[0]].T, inner[1])]
    for each, span, across in zip(edges, inner, inner[::-1], strict=True):
        rim = each[:, [span.start, span.stop]]  # A short edge here is only a maze's entrance.
        each[:, [span.start, span.stop]] = rim * (rim > 0.6 * (across.stop - across.start))
    if exact or sum(np.count_nonzero(each.any(0)) for each in edges) < _FEW_EDGES:
        for each, span, across in zip(edges, outer, outer[::-1], strict=True):
            each[0, span.start] = each[1, span.stop] = across.stop - across.start
    first = None
    for spacings, maze in islice((_in_text if exact else _in_picture)(edges), _MOST_TRIES):
        if first and spacings[0].period < max(3, first.periods[0] / 4.5):
            break
        found = _lattice(ink, spacings, maze, inner, outer, exact)
        if found and not found.mixed.any():
            return found
        if found and not exact and not first:
            # With no wall around them, more than a few marks may be a caption.
            few = min(4, found.mixed.size / 8) + found.is_walled * found.mixed.size / 100
            if found.mixed.sum() <= few:
                first = found  # Go on, since the marks may be cells of a finer lattice.
    return first


def _in_text(edges: list[Edges]) -> Iterator[Candidate]:
    yield from _stretched(edges, exact=True)
    places = [np.flatnonzero(each.any(0)) for each in edges]
    sides = [int(np.gcd.reduce(np.diff(each))) for each in places]
    if max(sides) > 1:
        yield (
            [Spacing(n, p[0], p[0], e) for n, p, e in zip(sides, places, edges, strict=True)],
            False,
        )


def _in_picture(edges: list[Edges]) -> Iterator[Candidate]:
    """Yield the candidate lattices of a picture, coarsest first."""
    stretched = [*_stretched(edges, exact=False)]
    for guess in periods(*edges):
        down, across = (fit(each, guess, exact=False) for each in edges)
        if not (down and across and abs(down.period - across.period) < 0.02 * guess + 0.2):
            continue
        if stretched and down.period < 0.9 * min(s.period for s in stretched[0][0]):
            yield stretched.pop()
        lines, period = (down.line, across.line), down.period
        is_used = down.is_used or across.is_used
        # Nearly any picture fits some short fractional period, so those need more evidence.
        is_whole, count = abs(period - round(period)) < 0.01, sum(map(np.count_nonzero, edges))
        if period < (3.5 if is_whole else 7.5) and not (is_used and (is_whole or count > 15)):
            continue
        if min(lines) > 0.5 and abs(down.wall - across.wall) < 1.5 and is_used:
            yield [down, across], True
        if max(lines) < period / 4 + 0.1 and max(lines) - min(lines) < 1.5:
            yield [down, across], False
    yield from stretched


def _stretched(edges: list[Edges], exact: bool) -> Iterator[Candidate]:
    """Yield a maze whose rooms need not be square, if there are enough edges to be sure of it."""
    found: list[Spacing] = []
    for each in edges:
        fits = (fit(each, guess, exact, share=0.98) for guess in periods(each))
        found += islice((s for s in fits if s and s.line > 0.5), 1)
    if len(found) < 2:
        return
    short, long = sorted(spacing.period for spacing in found)
    if exact or (sum(map(np.count_nonzero, edges)) > _FEW_EDGES and short > max(4, long / 2.2)):
        yield found, True


def _lattice(
    ink: Mask, spacings: list[Spacing], maze: bool, inner: Box, outer: Box, exact: bool
) -> Lattice | None:
    axes = [spacing.strips(maze) for spacing in spacings]
    axes = [each.take(_within(each, slice(0, n))) for each, n in zip(axes, ink.shape, strict=True)]
    blocked, mixed = _read(ink, axes[0], axes[1], exact)
    sizes = tuple(spacing.period for spacing in spacings)
    walls = tuple(spacing.wall for spacing in spacings) if maze else ()
    is_even = not maze or all(abs(2 * s.wall - s.period) < 1 for s in spacings)

    def cut(box: Box) -> Lattice:
        rows, columns = map(Strips.take, axes, box)
        return Lattice(rows, columns, blocked[box], mixed[box], sizes, walls)

    def cells(box: Box) -> Box:
        return tuple(map(_within, axes, box))

    def fills(box: Box) -> bool:
        """Whether whole cells reach to each side of a box of pixels."""
        return is_even and all(
            max(abs(strips.starts[own][0] - span.start), abs(strips.stops[own][-1] - span.stop))
            <= (0 if exact else min(1.5, s.period / 4) + s.line * (not maze))
            for s, strips, own, span in zip(spacings, axes, cells(box), box, strict=True)
        )

    if not blocked[cells(inner)].size:
        return None
    whole = cells(outer)
    box = _with_outer_wall(cut(cells(inner)), cells(inner), whole, is_even)
    page = tuple(slice(0, length) for length in ink.shape)
    has_margin = all(a.start < b.start and b.stop < a.stop for a, b in zip(whole, box, strict=True))
    if fills(outer) and not (has_margin and outer == page) and not mixed[whole].any():
        box = whole
    if not cut(box).is_walled and fills(page) and not mixed.any():
        box = cells(page)  # With no outer wall, open outer rows are part of the map.
    found = cut(box)
    if min(found.blocked.shape) < 2 or found.blocked.all() or not found.blocked.any():
        return None
    if maze:
        return _as_maze(found, is_even)
    is_sure = found.is_walled or fills(page) or found.blocked.size >= 25
    return found if is_sure and _has_only_grid_lines(ink, found, spacings) else None


def _within(strips: Strips, span: slice) -> slice:
    """Return the range of strips that lie at least half within a span of pixels."""
    middles = (strips.starts + strips.stops) / 2
    return slice(*np.searchsorted(middles, [span.start, span.stop + 0.25]).tolist())


def _sides(cells: Mask) -> tuple[Mask, ...]:
    return cells[0], cells[-1], cells[:, 0], cells[:, -1]


def _with_outer_wall(paper: Lattice, box: Box, limit: Box, is_even: bool) -> Box:
    """Widen the box around the open cells by a strip on each side where it lacks the outer wall."""
    lacks = np.array([(~side).sum() > min(2, len(side) / 3) for side in _sides(paper.blocked)])
    if paper.walls:
        lacks &= is_even  # With thin walls, the strip beyond a wall strip is never a wall.
        lacks |= [not strips.is_wall[end] for strips in paper[:2] for end in (0, -1)]
    return tuple(
        slice(max(span.start - before, most.start), min(span.stop + after, most.stop))
        for span, most, before, after in zip(box, limit, lacks[::2], lacks[1::2], strict=True)
    )


def _read(ink: Mask, rows: Strips, columns: Strips, exact: bool) -> tuple[Mask, Mask]:
    """Return the cells that are mostly ink, and the mixed ones. Blurred rims are ignored."""
    counts: NDArray[Any] = ink
    widths = []
    for strips in (rows, columns):
        rim = (strips.stops - strips.starts > 2) * (not exact)
        starts, stops = np.clip([strips.starts + rim, strips.stops - rim], 0, len(counts))
        sums = np.zeros((len(starts), counts.shape[1]), np.int32)
        for offset in range((stops - starts).max(initial=0)):
            which = starts + offset < stops
            sums[which] += counts[starts[which] + offset]
        counts = np.ascontiguousarray(sums.T)
        widths.append(np.maximum(stops - starts, 1))
    shares = counts / np.outer(*widths)
    return shares > 0.5, abs(shares - 0.5) < 0.5 - _STRAY * (not exact)


def _as_maze(found: Lattice, is_even: bool) -> Lattice | None:
    """Check that rooms lie between the walls, and close each corner that a wall touches."""
    blocked, down, across = found.blocked, found.rows.is_wall, found.columns.is_wall
    rooms, posts = blocked[~down][:, ~across], np.outer(down, across)
    if min(rooms.shape) < 2 or not (
        blocked[down][:, ~across].any() and blocked[~down][:, across].any()
    ):
        return None
    if is_even:  # Equal squares are read as they are drawn.
        return found if not rooms.any() and (found.cell.max() > 1 or found.is_walled) else None
    if (found.cell < found.walls).any():
        is_wide = (5 * found.cell > found.walls).all()  # A thinner passage is a light grid line.
        return found if is_wide and not rooms.any() and blocked[posts].mean() > 0.6 else None
    if rooms.mean() > 0.5 or (rooms.any() and (found.cell < 2.5 * np.array(found.walls)).any()):
        return None
    if not _has_doors(blocked, down, across) and (rooms.any() or not found.is_walled):
        return None
    near = np.pad(blocked, 1)
    touched = near[:-2, 1:-1] | near[2:, 1:-1] | near[1:-1, :-2] | near[1:-1, 2:]
    return found._replace(blocked=blocked | (posts & touched), mixed=found.mixed & ~posts)


def _has_doors(ink: Mask, down: Mask, across: Mask) -> bool:
    """Whether the lines between open squares come and go, as walls do and grid lines do not."""
    changes = total = 0
    for cells, is_line, others in ((ink, down, across), (ink.T, across, down)):
        cells, which = cells[:, ~others], is_line[1:-1]
        lines, between = cells[1:-1][which], ~(cells[:-2] | cells[2:])[which]
        changes += np.minimum((lines & between).sum(1), (~lines & between).sum(1)).sum()
        total += between.sum()
    return bool(changes > total / 50)


def _has_only_grid_lines(ink: Mask, found: Lattice, spacings: list[Spacing]) -> bool:
    """Whether nothing is lost by leaving out the thin strips between the squares."""
    if min(spacing.line for spacing in spacings) <= 0.5:
        return True
    rows, columns = (
        (strips := spacing.strips(True)).take(_within(strips, slice(own.starts[0], own.stops[-1])))
        for spacing, own in zip(spacings, found[:2], strict=True)
    )
    is_light = 2 * spacings[0].wall > spacings[0].period
    lines = _read(ink, rows, columns, exact=False)[0] ^ is_light
    return not _has_doors(lines, rows.is_wall ^ is_light, columns.is_wall ^ is_light)
