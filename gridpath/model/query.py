"""A query's options, checked once and carried as one value.

Kernels check no bounds, so whatever a caller can get wrong is caught here.
"""

import math
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.model.body import POINT, Body, body_of, margins
from gridpath.model.info import MapInfo
from gridpath.model.moves import Moves, choose
from gridpath.model.positions import Position, positions_of, whole_number

Ends = Sequence[int] | Sequence[Sequence[int]] | NDArray[np.integer[Any]] | None
MoveSet = int | str | Sequence[Sequence[int]] | None


class Query(NamedTuple):
    """Pickles hold these fields by position, so a new one goes last and has a default."""

    shape: Position  # of the map that it was checked for
    k: int | None  # None for no limit
    starts: tuple[Position, ...]  # in reading order, each once
    goals: tuple[Position, ...]
    moves: Moves
    limit: float | None = None  # the most that a path may cost
    size: int = 1
    radius: float = 0
    closest: bool = False
    body: Body = POINT

    def plain(self) -> tuple[Any, ...]:
        """As plain values, so that a pickle outlives the classes that are private."""
        return *self[:4], tuple(self.moves), *self[5:]

    @classmethod
    def from_plain(cls, values: tuple[Any, ...]) -> "Query":
        query = cls(*values)._replace(moves=Moves(*values[4]))
        if len(values) > 9:
            return query
        from gridpath.model.stored import body_by_centres

        return query._replace(radius=0, body=body_by_centres(query.size, query.radius, query.shape))


def checked(
    shape: Position,
    info: MapInfo,
    k: int | None,
    start: Any = None,
    goal: Any = None,
    moves: Any = None,
    corners: Any = None,
    limit: Any = None,
    size: Any = None,
    radius: Any = None,
    closest: Any = False,
) -> Query:
    """`k` comes from `budget_of`. An end is the caller's; else the file's; else a corner."""
    chosen, before, after = choose(moves, corners, shape), 0, 0
    if limit is not None and (limit := _amount(limit, "limit")) == math.inf:
        limit = None
    if size is None is radius:
        size, radius, body = 1, 0, POINT
    else:
        size, radius = _agent(shape, size, radius)
        before, after = margins(body := body_of(size, radius, shape))
    if closest is not False:
        if not isinstance(closest, int | np.integer | np.bool_) or closest not in (0, 1):
            raise GridError(f"closest is {quote(closest)}; it must be True or False")
        closest = bool(closest)
    if start is None:
        start = (
            info.starts
            or _refuse_doubt(info, "start")
            or tuple(min(before, side - 1) for side in shape)
        )
    if goal is None:
        goal = (
            info.goals
            or _refuse_doubt(info, "goal")
            or tuple(max(0, side - 1 - after) for side in shape)
        )
    starts, goals = positions_of(shape, start, "start"), positions_of(shape, goal, "goal")
    return Query(shape, k, starts, goals, chosen, limit, size, radius, closest, body)


def _refuse_doubt(info: MapInfo, end: str) -> tuple[()]:
    if message := dict(info.doubtful_ends).get(end):
        raise GridError(message)
    return ()


def budget_of(info: MapInfo, k: Any) -> int:
    """The caller's K; else the file's; else 0."""
    if k is None:
        return info.k or 0
    budget = k if type(k) is int else whole_number(k, "k")
    if budget < 0:
        raise GridError(f"k is {quote(budget)}; it must be 0 or more")
    return budget


def _agent(shape: Position, size: Any, radius: Any) -> tuple[int, float]:
    if size is not None and radius is not None:
        raise GridError("give size or radius, not both")
    if len(shape) != 2:
        raise GridError(f"{'radius' if size is None else 'size'} is only for 2-D maps")
    if size is None:
        return 1, _amount(radius, "radius")
    if (side := whole_number(size, "size")) < 1:
        raise GridError(f"size is {quote(side)}; it must be 1 or more")
    return side, 0


def _amount(value: Any, name: str) -> float:
    if isinstance(value, np.floating):  # as it prints: a narrow 0.3 is not 0.30000001
        value = float(str(value))
    is_real = isinstance(value, int | float | np.integer) or hasattr(value, "denominator")
    if isinstance(value, bool) or not is_real or not value >= 0:
        raise GridError(f"{name} is {quote(value)}; it must be a number from 0 up")
    return math.inf if value > sys.float_info.max else float(value)
