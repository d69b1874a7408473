"""Choose one of a file's several maps by `--layer`, in the same way for every format."""

from collections.abc import Sequence

from gridpath.errors import GridError, quote
from gridpath.model.info import Choice

ALL = "all"  # This value of `--layer` reads the whole of a text as one map.
_MOST_LISTED = 12


class NoChoiceError(GridError):
    """A file holds several maps, and `--layer` was not given."""


def choose(
    names: Sequence[str], layer: str | None, kind: str = "map", may_be_one: bool = False
) -> Choice:
    """Choose by name, or else by number from 1. A map that has no name is listed as ''."""
    at = 0 if layer in (None, ALL) and len(names) == 1 else find(names, layer)
    if at is not None:
        return Choice(tuple(names), at)
    if layer is None:
        advice = f"choose one with --layer: {offered(names)}"
        if may_be_one:
            advice += f"; if they are one map, give --layer {ALL}"
        raise NoChoiceError(f"it holds {len(names)} {kind}s; {advice}")
    if same := [str(at + 1) for at, name in enumerate(names) if layer and name == layer]:
        fault, names = f"several {kind}s are {quote(layer)}", same
    else:
        fault = f"it has no {kind} {quote(layer)}"
    raise GridError(f"{fault}; --layer may be {offered(names)}")


def find(names: Sequence[str], layer: str | None) -> int | None:
    """Return the index of the one map that `layer` stands for, or None."""
    if layer and names.count(layer) == 1:
        return names.index(layer)
    if layer and layer.isdecimal() and len(layer) < 10 and 0 < int(layer) <= len(names):
        return int(layer) - 1
    return None


def offered(names: Sequence[str]) -> str:
    """List the values that `--layer` may take, on one short line."""
    if all(name in ("", str(number)) for number, name in enumerate(names, 1)) and len(names) > 2:
        return f"1 to {len(names)}"
    first = names[: _MOST_LISTED if len(names) <= _MOST_LISTED else 3]
    shown = [
        quote(name, 80) if name and names.count(name) == 1 else str(number)
        for number, name in enumerate(first, 1)
    ]
    return ", ".join(shown) + f", ..., or 1 to {len(names)}" * (len(first) < len(names))
