"""The reading options, checked once so that readers can trust them."""

import math
import numbers
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypedDict, get_args

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.model.surface import HexLayout
from gridpath.model.values import flag

Symbol = str | float
_MOST_LISTED = 12


class FrameError(GridError):
    """A row or a column could be part of the map or not, and `--frame` was not given."""


class Reading(TypedDict, total=False):
    """The keywords of `load` and `parse`."""

    format: str | None
    invert: bool
    wall: Symbol | Iterable[Symbol] | None
    threshold: float | None
    solid: Symbol | Iterable[Symbol] | None
    start: Symbol | Sequence[int] | Iterable[str | Sequence[int]] | None
    goal: Symbol | Sequence[int] | Iterable[str | Sequence[int]] | None
    values: str | None
    unknown: str | None
    layer: str | int | None
    frame: str | None
    cell: int | str | None
    hex: HexLayout | None
    wrap: bool | Sequence[bool] | None


class Ends(NamedTuple):
    symbols: tuple[str, ...] = ()
    positions: tuple[Any, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.symbols or self.positions)


class Options(NamedTuple):
    format: str | None = None
    invert: bool = False
    wall: tuple[str, ...] = ()
    threshold: float | None = None
    solid: tuple[str, ...] = ()
    start: Ends = Ends()
    goal: Ends = Ends()
    values: str | None = None
    unknown: str | None = None
    layer: str | None = None
    frame: str | None = None
    cell: int | str | None = None  # The side of a cell, or "auto".
    world: bool = False  # The ends are points (x, y). Only the commands set this.
    hex: HexLayout | None = None
    wrap: bool | tuple[bool, ...] = False

    @property
    def symbols(self) -> tuple[str, ...]:
        """All the symbols that the options name."""
        return self.wall + self.solid + self.start.symbols + self.goal.symbols

    @property
    def takes_any_number(self) -> bool:
        return bool(self.wall or self.values) or self.threshold is not None

    @property
    def wall_rules(self) -> dict[str, bool]:
        """Whether each flag that says which cells are walls was given."""
        return {
            "--wall": bool(self.wall),
            "--threshold": self.threshold is not None,
            "--values hardness": self.values == "hardness",
        }

    def skips(self, doubt: str | None) -> bool:
        """Return whether to leave out what may be a frame. If in `doubt`, `--frame` must say."""
        if self.frame is None and doubt:
            raise FrameError(f"{doubt}; give --frame skip or --frame keep")
        return self.frame != "keep"

    def refuse(self, kind: str, *names: str) -> None:
        """Refuse any of these options that was given, since it would change nothing."""
        for name in names:
            if getattr(self, name) is not None:
                raise GridError(f"--{name} does not apply to {kind}")


CHOICES = {
    "values": ("hardness", "cost"),
    "unknown": ("wall", "free", "solid"),
    "frame": ("skip", "keep"),
    "hex": get_args(HexLayout),
}


def check(reading: Reading, world: bool = False) -> Options:
    given: dict[str, Any] = {name: value for name, value in reading.items() if value is not None}
    if isinstance(layer := given.get("layer"), numbers.Integral) and not isinstance(layer, bool):
        given["layer"] = quote(int(layer))
    for name, value in given.items():
        if name not in Reading.__annotations__:
            raise GridError(f"there is no reading option {quote(name)}")
        if name in ("format", "layer", *CHOICES) and not isinstance(value, str):
            raise GridError(f"{name} must be text, not {quote(value)}")
        if name in CHOICES and value not in CHOICES[name]:
            raise GridError(f"{name} is {quote(value)}; it may be {', '.join(CHOICES[name])}")
        if name in ("wall", "solid"):
            given[name] = tuple(_symbol(item, name) for item in _several(value))
        elif name in ("start", "goal"):
            given[name] = _points(_ends(value, name), name) if world else _ends(value, name)
        elif name == "wrap":
            axes = tuple(flag(axis, name) for axis in _several(value))
            given[name] = axes[0] if np.ndim(value) == 0 else axes
        elif name == "cell":
            given[name] = _cell(value)
        elif name == "threshold" and not _is_finite(value):
            raise GridError(f"threshold must be a number, not {quote(value)}")
    options = Options(**given, world=world)
    rules = options.wall_rules
    chosen = [name for name, used in rules.items() if used]
    if len(chosen) > 1:
        raise GridError(f"{chosen[0]} and {chosen[1]} each say which cells are walls; give one")
    if options.invert and options.values and not (options.wall or rules["--threshold"]):
        raise GridError(f"--invert has nothing to swap with --values {options.values}")
    return options


def _cell(value: Any) -> int | str:
    if isinstance(value, str) and value == "auto":
        return value
    side = int(value) if isinstance(value, str) and value.isdecimal() and len(value) < 19 else value
    if not isinstance(side, numbers.Integral) or isinstance(side, bool) or side < 1:
        raise GridError(f"cell is {quote(value)}; it may be auto, or a whole number from 1")
    return int(side)


def _is_finite(value: Any) -> bool:
    try:
        return math.isfinite(value)
    except (TypeError, OverflowError):
        return False


def _is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _several(value: Any) -> list[Any]:
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(value) if _is_several(value) else [value]


def _symbol(value: Any, name: str) -> str:
    if not isinstance(value, str | numbers.Real):
        raise GridError(f"{name} takes symbols or numbers, not {quote(value)}")
    return str(value)


def _ends(value: Any, name: str) -> Ends:
    items = _several(value)
    if len(items) > 1 and all(isinstance(item, numbers.Real) for item in items):
        return Ends((), (tuple(items),))
    symbols = tuple(_symbol(item, name) for item in items if not _is_several(item))
    return Ends(symbols, tuple(map(tuple, filter(_is_several, items))))


def _points(ends: Ends, name: str) -> Ends:
    for point in ends.positions:
        if len(point) != 2 or not all(map(_is_finite, point)):
            raise GridError(f"with --world the {name} must be X,Y, not {quote(point)}")
    return ends._replace(positions=tuple((float(x), float(y)) for x, y in ends.positions))


def listed(names: Sequence[str]) -> str:
    """List the first few names that `--layer` may take."""
    more = ", ..." if len(names) > _MOST_LISTED else ""
    return ", ".join(quote(name, 80) for name in names[:_MOST_LISTED]) + more
