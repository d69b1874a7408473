"""What a caller asked: a budget, the ends and the options, with every default filled in.

The *budget*, K, is how much a path may spend on walls. The *ends* are the starts and the goals.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.model.body import margins
from gridpath.model.info import MapInfo
from gridpath.model.options import Options
from gridpath.model.positions import Position, PositionList, distinct_ends, positions_of
from gridpath.model.values import whole_number

# One position, several, or a boolean mask of the map's shape.
Ends = Collection[float] | Collection[Collection[float]] | NDArray[Any] | None

ANY_BUDGET = 10**30  # stands for `k=math.inf`


class Query(NamedTuple):
    shape: Position  # of the map that it was checked for
    k: int | None  # None if any number of walls may be broken
    starts: Sequence[Position]  # in reading order, each once
    goals: Sequence[Position]
    options: Options
    goal_costs: NDArray[Any] | None = None  # one for each of `goals`
    places: NDArray[np.int64] | None = None  # for a field, where the caller listed each of its ends
    fell_short: bool = False  # whether `closest` had to settle for less than a goal

    def to_dict(self) -> dict[str, Any]:
        """Return plain values for a pickle, which must outlive this private class."""
        options = {each.name: getattr(self.options, each.name) for each in fields(Options)}
        plain = self._asdict() | {"options": options | {"moves": self.options.moves._asdict()}}
        lists = {name: plain[name] for name in ("starts", "goals")}
        return plain | {
            name: ends.numbers for name, ends in lists.items() if isinstance(ends, PositionList)
        }


def make_query(
    shape: Position,
    info: MapInfo,
    k: int | None,
    start: Any,
    goal: Any,
    options: Options,
    goal_costs: Any = None,
) -> Query:
    """Check the ends. Each is the caller's, or else the file's, or else a corner of the map."""
    if start is None:
        start = info.starts or _corner(shape, info, options, "start")
    if goal is None:
        goal = info.goals or _corner(shape, info, options, "goal")
    starts = positions_of(shape, start, "start")
    if goal_costs is None:
        # This skips the constructor of Query, which would be a twentieth of a short query's time.
        values = shape, k, starts, positions_of(shape, goal, "goal"), options, None, None, False
        return tuple.__new__(Query, values)
    goals, _, costs = distinct_ends(shape, goal, "goal", goal_costs)
    return Query(shape, k, starts, goals, options, costs)


def make_field_query(
    shape: Position, info: MapInfo, k: int, start: Any, goal: Any, options: Options, goal_costs: Any
) -> Query:
    """Check the ends of a field, which has only the starts or the goals that it spreads from."""
    if start is not None:
        if goal is not None or goal_costs is not None:
            other = "a goal" if goal_costs is None else "goal_costs"
            raise GridError(f"give a field a start or {other}, not both")
        starts, places, _ = distinct_ends(shape, start, "start")
        return Query(shape, k, starts, (), options, None, places)
    if goal is None:
        goal = info.goals or _corner(shape, info, options, "goal")
    goals, places, costs = distinct_ends(shape, goal, "goal", goal_costs)
    return Query(shape, k, (), goals, options, costs, places)


def _corner(shape: Position, info: MapInfo, options: Options, end: str) -> Position:
    """Return the first position in which the agent fits the map, or for a goal the last."""
    if message := dict(info.doubtful_ends).get(end):
        raise GridError(message)
    before, after = margins(options.body)
    if end == "start":
        return tuple(min(before, side - 1) for side in shape)
    return tuple(max(0, side - 1 - after) for side in shape)


def budget_of(info: MapInfo, k: Any) -> int:
    """Return the caller's K, or else the file's, or else 0."""
    if k is None:
        return info.k or 0
    if isinstance(k, float) and k == math.inf:
        return ANY_BUDGET
    budget = k if type(k) is int else whole_number(k, "k")
    if budget < 0:
        raise GridError(f"k is {quote(budget)}; it must be 0 or more")
    return budget
