"""Measure the spacing of the edges of a drawing's ink, or wall pixels, along one axis.

Ink begins only at `begin + n * period`, and ends only at `end + n * period`. For equal squares the
two agree. Thin walls, or grid lines, set them apart by their width. The period need not be whole,
as in a picture that was resized: the Fourier transform proposes it, and least squares refines it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.formats.legend import Mask

# For each border between rows of pixels, row 0 counts where ink begins and row 1 where it ends.
Edges = NDArray[np.float64]

_LEAST_PEAK = 0.55  # A period's Fourier peak must pass this. At 1, every edge fits the period.
_MOST_PERIODS = 100


class Strips(NamedTuple):
    """Rows or columns of cells, in pixels. The outer ones may lie off the page."""

    starts: NDArray[Any]
    stops: NDArray[Any]
    is_wall: Mask  # Where walls and passages alternate, this marks the strips of walls.

    def take(self, which: Any) -> "Strips":
        return Strips(self.starts[which], self.stops[which], self.is_wall[which])

    @property
    def centres(self) -> NDArray[Any]:
        return (self.starts + self.stops) // 2  # type: ignore[no-any-return]


class Spacing(NamedTuple):
    period: float
    begin: float
    end: float
    edges: Edges

    @property
    def wall(self) -> float:
        return (self.end - self.begin) % self.period

    @property
    def line(self) -> float:
        """The width of the thinner strips, which is 0 for equal squares."""
        return min(self.wall, self.period - self.wall)

    @property
    def is_used(self) -> bool:
        """Whether most periods hold an edge, as they do not if the true period is a multiple."""
        first = self.begin if 2 * self.wall < self.period else self.end
        steps = np.rint((np.flatnonzero(self.edges.any(0)) - first - self.line / 2) / self.period)
        return len(set(steps)) > 0.6 * float(np.ptp(steps) + 1)

    def strips(self, alternate: bool) -> Strips:
        """Return the strips of walls and passages if `alternate`, and else only the wider kind."""
        steps = np.arange(-2, self.edges.shape[1] / self.period + 2) * self.period
        begins = steps + self.begin % self.period
        cuts = np.stack([self._snap(begins, 0), self._snap(begins + self.wall, 1)], 1).ravel()
        is_wall = np.arange(len(cuts) - 1) % 2 == 0
        strips = Strips(cuts[:-1], np.maximum(cuts[1:], cuts[:-1] + 1), is_wall)
        return strips if alternate else strips.take(is_wall == (2 * self.wall > self.period))

    def _snap(self, places: NDArray[Any], kind: int) -> NDArray[Any]:
        """Move each place to the whole pixel beside it that has the longer edge."""
        nearest = np.floor(places + 0.5).astype(int)
        other = nearest + np.sign((places - nearest).round(2)).astype(int)
        lengths = np.pad(self.edges[kind], 1).take([nearest + 1, other + 1], mode="clip")
        return np.asarray(np.where(lengths[1] > lengths[0], other, nearest))


def edges_of(ink: Mask, span: slice) -> Edges:
    """Count the edges between rows, from the first row of `span` to past its last."""
    edges = np.zeros((2, len(ink) + 1))
    first, last = max(span.start, 1), min(span.stop + 1, len(ink))
    above, below = ink[first - 1 : last - 1], ink[first:last]
    edges[:, first:last] = (below > above).sum(1, np.int32), (below < above).sum(1, np.int32)
    return edges


def periods(*axes: Edges) -> list[float]:
    """Return the periods that may suit all of these axes, longest first."""
    size = 16 << max(edges.shape[1] for edges in axes).bit_length()
    strength = np.min([abs(np.fft.rfft(e, size)).sum(0) / max(e.sum(), 1) for e in axes], 0)
    strength = np.append(strength.round(9), 0)
    middle = strength[1:-1]
    is_peak = (middle > strength[:-2]) & (middle >= strength[2:]) & (middle > _LEAST_PEAK)
    return list(size / (1 + np.flatnonzero(is_peak)[:_MOST_PERIODS]))


def fit(edges: Edges, period: float, exact: bool, share: float = 0.7) -> Spacing | None:
    """Refine a period. Return None if less than `share` of the edges' length fits it."""
    kinds, places = np.nonzero(edges)
    lengths = edges[kinds, places]
    if not len(places):
        return None
    period = round(period) if exact else period
    turns = np.exp(2j * np.pi * np.arange(edges.shape[1]) / period)
    phases = np.angle(edges @ turns) / (2 * np.pi) * period
    slack = 0.01 if exact else min(max(0.6, period / 7), 1.1)
    for reach in () if exact else (period / 4, period / 10, 0):
        steps = np.rint((places - phases[kinds]) / period)
        is_near = abs(places - phases[kinds] - steps * period) <= max(reach, slack + 0.2)
        terms = np.stack([steps, kinds == 0, kinds == 1], 1) * np.sqrt(lengths * is_near)[:, None]
        errors = (places - phases[kinds] - steps * period) * np.sqrt(lengths * is_near)
        change = np.linalg.lstsq(terms, errors, rcond=None)[0]
        period, phases = max(period + change[0], 1), phases + change[1:]
    errors = (places - phases[kinds] + period / 2) % period - period / 2
    # Marks and the ends of lines need not fit. A short period must fit more, to rule out chance.
    needed = 1 if exact else max(share, 0.95 * (period < 7.5))
    if lengths[abs(errors) <= slack].sum() < needed * lengths.sum():
        return None
    begin, end = phases[[kinds.min(), kinds.max()]].round(3).tolist()
    return Spacing(round(float(period), 9), begin, end, edges)
