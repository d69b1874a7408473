"""Rebuild the query that a pickled `Result` or `Field` holds, from any version of the format."""

import math
from typing import Any

import numpy as np

from gridpath.model.body import ROUNDING, Body, body_of
from gridpath.model.moves import NAMED, Moves
from gridpath.model.options import Options
from gridpath.model.positions import PositionList
from gridpath.model.query import Query


def stored_query(stored: Any) -> Query:
    """Rebuild a query from version 3, a dict from `Query.to_dict`, or from version 2, a tuple."""
    if isinstance(stored, tuple):
        return _version_2(*stored)
    options = stored["options"] | {"moves": Moves(**stored["options"]["moves"])}
    ends = {name: stored[name] for name in ("starts", "goals")}
    many = {
        name: PositionList(stored["shape"], each)
        for name, each in ends.items()
        if isinstance(each, np.ndarray)
    }
    return Query(**stored | many | {"options": Options(**options)})


def version_1_query(k: int, shape: Any, moves: Moves, starts: Any, goals: Any) -> Query:
    """Version 1 holds the ends as flat indices into the map with a border for the longest move."""
    border = [max(1, *map(abs, axis)) for axis in zip(*moves.offsets, strict=True)]
    spaced = [side + width for side, width in zip(shape, border, strict=True)]
    origin = sum(width * math.prod(spaced[axis + 1 :]) for axis, width in enumerate(border))
    indices = (np.unravel_index(np.subtract(cells, origin), spaced) for cells in (starts, goals))
    first, last = (tuple(map(tuple, np.transpose(each).tolist())) for each in indices)
    return _version_2(shape, None if k < 0 else k, first, last, moves[:3], None, 1, 0, False)


def _version_2(shape: Any, k: Any, starts: Any, goals: Any, moves: Any, *rest: Any) -> Query:
    limit, size, radius, closest = rest
    name, offsets, free_sides = moves
    named = {each.name: each for each in NAMED[len(shape)]}
    moves = named.get(name, Moves(name, offsets))._replace(free_sides=free_sides)
    body = _body_by_centres(size, radius, shape)
    return Query(shape, k, starts, goals, Options(moves, body, "auto", limit, size, 0, closest))


def _body_by_centres(size: int, radius: float, shape: Any) -> Body:
    """In version 2, a radius covered the cells whose centres were within it."""
    square = int((min(radius, min(shape)) * ROUNDING) ** 2)
    reach = math.isqrt(square)
    if size > 1 or 2 * reach >= min(shape):
        return body_of(size + 2 * reach, 0, shape)
    halves = {row: math.isqrt(square - row * row) for row in range(-reach, reach + 1)}
    return tuple((row, -half, half) for row, half in halves.items())
