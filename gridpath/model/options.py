"""The keywords of a query: declared for editors as typed dicts, and checked into one value.

Kernels check no bounds, so whatever a caller can get wrong is caught before they run.
"""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import MISSING, dataclass, fields
from functools import lru_cache
from typing import Any, Literal, TypedDict, TypeVar, get_args

from gridpath.errors import GridError, quote
from gridpath.model.body import POINT, Body, body_of
from gridpath.model.lazy import lazy
from gridpath.model.moves import Corners, Moves, MovesName, choose
from gridpath.model.positions import Position
from gridpath.model.surface import Surface
from gridpath.model.values import amount, flag, whole_number

Function = TypeVar("Function", bound=Callable[..., Any])
StepCost = Literal["entered", "mean"]
SolverName = Literal["auto", "bfs", "layered", "zero-one", "sweep", "dijkstra", "tiles"]


class FieldKeywords(TypedDict, total=False):
    """The keywords that every query takes. A distance field takes only these."""

    moves: MovesName | Sequence[Sequence[int]] | None
    corners: Corners | None
    limit: float | None
    size: int | None
    radius: float | None
    step_cost: StepCost
    crossings: bool


class PathKeywords(FieldKeywords, total=False):
    solver: SolverName
    turn_cost: float | None
    facing: Sequence[int] | None


class SolveKeywords(PathKeywords, total=False):
    closest: bool


@dataclass(frozen=True, eq=False)
class Options:
    """A query's keywords after checking. `_check` makes it, and it is compared by identity."""

    moves: Moves  # the offsets, with the rule for cutting a wall's corner
    body: Body  # the cells that the agent covers, which follow from `size` or `radius`
    solver: str
    limit: float | None = None  # the most that a path may cost
    size: int = 1  # the side of a square agent
    radius: float = 0  # of a round one
    closest: bool = False  # with no path, whether to go to the reachable cell nearest a goal
    step_cost: str = "entered"  # whether a step pays for the cell entered, or the mean of its two
    crossings: bool = False  # whether consecutive wall cells count as one broken wall
    turn_cost: float = 0  # for each right angle
    facing: Position | None = None  # the direction before the first move, for `turn_cost`

    @lazy
    def features(self) -> frozenset[str]:
        """Name the options that are not at their defaults. A solver must support each."""
        optional = (each for each in fields(self) if each.default is not MISSING)
        return frozenset(each.name for each in optional if getattr(self, each.name) != each.default)


def checked_options(
    surface: Surface, keywords: Mapping[str, Any], allowed: type = SolveKeywords
) -> Options:
    """Check keywords against their typed dict, `allowed`, and the map's shape and topology."""
    try:
        return _cached_check(surface, allowed, **keywords)
    except TypeError:  # a value such as a list cannot be a key of the cache
        pass
    return _check(surface, allowed, **keywords)


def _check(surface: Surface, allowed: type, /, **keywords: Any) -> Options:
    for name in keywords:
        if name not in allowed.__annotations__:
            # Users may well expect a field to take turns, so that gets a message of its own.
            if name in PathKeywords.__annotations__ and name != "solver":
                raise GridError(f"a field cannot take {name}; use solve")
            raise TypeError(f"this query got an unexpected keyword argument {name!r}")
    # None means the default, except for a flag or the solver, for which it is an error.
    given = {name: value for name, value in keywords.items() if value is not None}
    size, radius = _agent(surface.shape, given.get("size"), given.get("radius"))
    moves = choose(given.get("moves"), given.get("corners"), surface)
    body = body_of(size, radius, surface.shape)
    crossings = flag(keywords.get("crossings", False), "crossings")
    if body != POINT:
        agent = "size" if size > 1 else "radius"
        _refuse_with(agent, surface.special_joins())  # hex, wrap and links
        _refuse_with(agent, ["crossings"] if crossings else [])
    turn_cost = _turn_cost(surface, moves, given.get("turn_cost"))
    facing = _facing(moves, given.get("facing"))
    return Options(
        moves=moves,
        body=body,
        solver=_one_of(SolverName, keywords.get("solver", "auto"), "solver"),
        limit=_limit(given.get("limit")),
        size=size,
        radius=radius,
        closest=flag(keywords.get("closest", False), "closest"),
        step_cost=_one_of(StepCost, given.get("step_cost", "entered"), "step_cost"),
        crossings=crossings,
        turn_cost=turn_cost,
        facing=facing if turn_cost else None,
    )


# A game asks the same short query many times, and checking would take longer than the search.
# The cache is typed so that True is not taken for 1.
_cached_check = lru_cache(256, typed=True)(_check)


def _limit(limit: Any) -> float | None:
    most = math.inf if limit is None else amount(limit, "limit")
    return None if most == math.inf else most


def _agent(shape: Position, size: Any, radius: Any) -> tuple[int, float]:
    """Return the size and the radius, of which at most one may be given."""
    if size is None and radius is None:
        return 1, 0
    if size is not None and radius is not None:
        raise GridError("give size or radius, not both")
    if len(shape) != 2:
        raise GridError(f"{'radius' if size is None else 'size'} is only for 2-D maps")
    if size is None:
        return 1, amount(radius, "radius")
    if (side := whole_number(size, "size")) < 1:
        raise GridError(f"size is {quote(side)}; it must be 1 or more")
    return side, 0


def _refuse_with(name: str, clashes: list[str]) -> None:
    if clashes:
        raise GridError(f"{name} cannot be combined with {clashes[0]}")


def _turn_cost(surface: Surface, moves: Moves, turn_cost: Any) -> float:
    cost = 0.0 if turn_cost is None else amount(turn_cost, "turn_cost")
    if cost:
        _refuse_with("turn_cost", surface.special_joins())
    if cost == math.inf:
        raise GridError("turn_cost is inf; it must be a finite number")
    if cost and not (moves.is_regular and len(moves.offsets[0]) == 2):
        raise GridError(f"turn_cost is only for moves 4, 8 and octile, not for moves {moves.name}")
    return cost


def _facing(moves: Moves, facing: Any) -> Position | None:
    """Check that `facing` is one of the moves, and return it as a tuple of Python integers."""
    if facing is None:
        return None
    is_sequence = hasattr(facing, "__len__") and getattr(facing, "ndim", 1) == 1
    is_sequence &= not isinstance(facing, Set | Mapping | bytes)
    is_flat = is_sequence and not any(getattr(part, "ndim", 0) for part in facing)
    if not is_flat or tuple(facing) not in moves.offsets:
        rule = f"it must be the offset of a move, such as {moves.offsets[0]}"
        raise GridError(f"facing is {quote(facing)}; {rule}")
    return moves.offsets[moves.offsets.index(tuple(facing))]


def _one_of(choices: Any, value: Any, name: str) -> str:
    if not isinstance(value, str) or value not in get_args(choices):
        raise GridError(f"there is no {name} {quote(value)}; choose {', '.join(get_args(choices))}")
    return value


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
