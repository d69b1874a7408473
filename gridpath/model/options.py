"""The keywords of a query: declared for editors as typed dicts, and checked into one value.

Kernels check no bounds, so whatever a caller can get wrong is caught before they run.
"""

import inspect
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from functools import lru_cache
from typing import Any, Literal, TypedDict, TypeVar, get_args

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.model.body import Body, body_of
from gridpath.model.lazy import lazy
from gridpath.model.moves import Corners, Moves, MovesName, choose
from gridpath.model.positions import Position, whole_number

Function = TypeVar("Function", bound=Callable[..., Any])
SolverName = Literal["auto", "bfs", "layered", "zero-one", "sweep", "dijkstra", "tiles"]


class FieldKeywords(TypedDict, total=False):
    """The keywords that every query takes."""

    moves: MovesName | Sequence[Sequence[int]] | None
    corners: Corners | None
    limit: float | None
    size: int | None
    radius: float | None


class PathKeywords(FieldKeywords, total=False):
    solver: SolverName


class SolveKeywords(PathKeywords, total=False):
    closest: bool


@dataclass(frozen=True)
class Options:
    """A query's keywords after checking. `_check` makes this value."""

    moves: Moves
    body: Body  # the cells that the agent covers, which follow from `size` or `radius`
    solver: str
    limit: float | None = None  # the most that a path may cost
    size: int = 1
    radius: float = 0
    closest: bool = False

    @lazy
    def features(self) -> frozenset[str]:
        """The names of the options that differ from their defaults. A solver must support each."""
        optional = (each for each in fields(self) if each.default is not MISSING)
        return frozenset(each.name for each in optional if getattr(self, each.name) != each.default)


def checked_options(
    shape: Position, keywords: Mapping[str, Any], allowed: type = SolveKeywords
) -> Options:
    """Check the keywords of a query on a map of this shape. `allowed` is their typed dict."""
    try:
        return _check_once(shape, allowed, **keywords)
    except TypeError:  # a value such as a list cannot be a key of the cache
        pass
    return _check(shape, allowed, **keywords)


def _check(shape: Position, allowed: type, /, **keywords: Any) -> Options:
    for name in keywords:
        if name not in allowed.__annotations__:
            raise TypeError(f"this query got an unexpected keyword argument {name!r}")
    size, radius = _agent(shape, keywords.get("size"), keywords.get("radius"))
    return Options(
        moves=choose(keywords.get("moves"), keywords.get("corners"), shape),
        body=body_of(size, radius, shape),
        solver=_solver(keywords.get("solver", "auto")),
        limit=_limit(keywords.get("limit")),
        size=size,
        radius=radius,
        closest=flag(keywords.get("closest", False), "closest"),
    )


# A game asks the same short query many times, and checking would take longer than the search.
_check_once = lru_cache(256, typed=True)(_check)


def _solver(name: Any) -> str:
    names = get_args(SolverName)
    if not isinstance(name, str) or name not in names:
        raise GridError(f"there is no solver {quote(name)}; choose {', '.join(names)}")
    return name


def _limit(limit: Any) -> float | None:
    amount = math.inf if limit is None else _amount(limit, "limit")
    return None if amount == math.inf else amount


def _agent(shape: Position, size: Any, radius: Any) -> tuple[int, float]:
    if size is None and radius is None:
        return 1, 0
    if size is not None and radius is not None:
        raise GridError("give size or radius, not both")
    if len(shape) != 2:
        raise GridError(f"{'radius' if size is None else 'size'} is only for 2-D maps")
    if size is None:
        return 1, _amount(radius, "radius")
    if (side := whole_number(size, "size")) < 1:
        raise GridError(f"size is {quote(side)}; it must be 1 or more")
    return side, 0


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise GridError(f"{name} is {quote(value)}; it must be True or False")
    return bool(value)


def _amount(value: Any, name: str) -> float:
    if isinstance(value, np.floating):  # taken as it prints, so a float32 0.3 is not 0.30000001
        value = float(str(value))
    is_real = isinstance(value, int | float | np.integer) or hasattr(value, "denominator")
    if isinstance(value, bool) or not is_real or not value >= 0:
        raise GridError(f"{name} is {quote(value)}; it must be a number from 0 up")
    return math.inf if value > sys.float_info.max else float(value)


def shows_keywords(function: Function) -> Function:
    """Make `help()` list each keyword in place of `**keywords`, without the long annotations."""
    signature = inspect.signature(function)
    *named, rest = signature.parameters.values()
    (allowed,) = get_args(rest.annotation)
    defaults = {each.name: each.default for each in fields(Options) if each.type in (bool, str)}
    defaults["solver"] = "auto"
    parameters = [each.replace(annotation=each.empty) for each in named]
    for name in allowed.__annotations__:
        parameters.append(inspect.Parameter(name, rest.KEYWORD_ONLY, default=defaults.get(name)))
    vars(function)["__signature__"] = signature.replace(parameters=parameters)
    return function
