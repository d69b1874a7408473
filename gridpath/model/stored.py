"""Read the first form of pickle, which names classes by the modules that they then had."""

import math
from typing import Any

import numpy as np

from gridpath.model.body import ROUNDING, Body, body_of
from gridpath.model.moves import Moves
from gridpath.model.query import Query


def body_by_centres(size: int, radius: float, shape: Any) -> Body:
    """In the second form, a radius covered the cells whose centres were within it."""
    square = int((min(radius, min(shape)) * ROUNDING) ** 2)
    reach = math.isqrt(square)
    if size > 1 or 2 * reach >= min(shape):
        return body_of(size + 2 * reach, 0, shape)
    halves = {row: math.isqrt(square - row * row) for row in range(-reach, reach + 1)}
    return tuple((row, -half, half) for row, half in halves.items())


def query_from_flat_cells(k: int, shape: Any, moves: Moves, starts: Any, goals: Any) -> Query:
    """Ends were indices into the map inside a border as wide as the longest move."""
    border = [max(1, *map(abs, axis)) for axis in zip(*moves.offsets, strict=True)]
    spaced = [side + width for side, width in zip(shape, border, strict=True)]
    origin = sum(width * math.prod(spaced[axis + 1 :]) for axis, width in enumerate(border))
    indices = (np.unravel_index(np.subtract(cells, origin), spaced) for cells in (starts, goals))
    first, last = (tuple(map(tuple, np.transpose(each).tolist())) for each in indices)
    return Query(shape, None if k < 0 else k, first, last, moves)
