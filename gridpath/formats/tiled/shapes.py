"""The outlines of Tiled's objects, and the cells that they overlap. Touching is no overlap.

A point is a complex number, x + y * 1j, with y pointing down.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.formats.legend import Mask
from gridpath.formats.tiled.syntax import Node, children, real

Points = NDArray[np.complex128]

_SLACK = 1e-6  # The rounding error of a rotated shape is less than this fraction of a cell.
_SIDES = 64
# A polygon just outside the unit circle, which touches it at the top, bottom, left and right.
_CIRCLE = np.exp(2j * np.pi * (np.arange(_SIDES) + 0.5) / _SIDES) / math.cos(math.pi / _SIDES)


class Shape(NamedTuple):
    points: Points
    is_filled: bool = True


def scaled(points: Points, size: complex) -> Points:
    return np.asarray(points.real * size.real + 1j * points.imag * size.imag)


def rectangle(size: complex) -> Shape:
    return Shape(scaled(np.array([0, 1, 1 + 1j, 1j]), size), bool(size.real and size.imag))


def size_of(node: Node, prefix: str = "") -> complex:
    return complex(real(node, f"{prefix}width"), real(node, f"{prefix}height"))


def outline(node: Node) -> list[Shape]:
    """Return a list of the object's shape, at its place. The list is empty for a point."""
    size = size_of(node)
    if corners := children(node, "polygon") or children(node, "polyline"):
        points = np.array([complex(real(corner, "x"), real(corner, "y")) for corner in corners])
        shape = Shape(points, "polygon" in node and len(points) > 2)
    elif node.get("point") or not size:
        return []
    elif node.get("ellipse") and size.real and size.imag:
        shape = Shape(scaled((_CIRCLE + 1 + 1j) / 2, size))
    else:
        shape = rectangle(size)
    return [placed(shape, node)]


def placed(shape: Shape, node: Node) -> Shape:
    """Turn a shape about its origin by an object's rotation, and move it to the object's place."""
    turn = cmath.rect(1, math.radians(real(node, "rotation")))
    return shape._replace(points=shape.points * turn + complex(real(node, "x"), real(node, "y")))


def draw(cells: Mask, shape: Shape) -> None:
    """Set each cell that a shape overlaps. Its points are measured in cells."""
    points = shape.points
    starts, stops = (points, np.roll(points, -1)) if shape.is_filled else (points[:-1], points[1:])
    for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
        _draw_edge(cells, start, stop, shape.is_filled)
    if not shape.is_filled:
        return
    # Any other cell is wholly inside or outside, so the crossings to the left of its centre decide.
    top, bottom = _span(points.imag, cells.shape[0])
    left, right = _span(points.real, cells.shape[1])
    ys, xs = np.arange(top, bottom) + 0.5, np.arange(left, right) + 0.5
    inside = np.zeros((len(ys), len(xs)), bool)
    for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
        if (rows := (start.imag < ys) != (stop.imag < ys)).any():
            share = (ys[rows] - start.imag) / (stop.imag - start.imag)
            inside[rows] ^= (start.real + share * (stop.real - start.real))[:, None] < xs
    cells[top:bottom, left:right] |= inside


def _span(values: NDArray[np.float64], length: int) -> tuple[int, int]:
    first, last = math.floor(values.min()), math.ceil(values.max())
    return min(max(first, 0), length), min(max(last, 0), length)


def _draw_edge(cells: Mask, start: complex, stop: complex, is_outline: bool) -> None:
    """Cut the edge where it crosses a border between cells, and set the cell of each piece."""
    cuts = [np.array([0.0, 1.0])]
    axes = (start.imag, stop.imag), (start.real, stop.real)
    for (begin, end), length in zip(axes, cells.shape, strict=True):
        if abs(end - begin) > _SLACK:
            first, last = _span(np.array([begin, end]), length)
            cuts.append((np.arange(first, last + 1) - begin) / (end - begin))
    shares = np.unique(np.concatenate(cuts).clip(0, 1))
    is_piece = np.diff(shares) * abs(stop - start) > 4 * _SLACK
    middles = start + (stop - start) * (shares[1:] + shares[:-1])[is_piece] / 2
    places = np.stack([middles.imag, middles.real], axis=1)
    before, after = np.floor(places - _SLACK), np.floor(places + _SLACK)
    # Along a border an outline only touches the cells, but a bare line must still block the way.
    found = before[(before == after).all(1)] if is_outline else np.concatenate([before, after])
    found = found[((found >= 0) & (found < cells.shape)).all(1)].astype(int)
    cells[found[:, 0], found[:, 1]] = True
