"""What commands print: results on stdout, everything else on stderr."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gridpath.errors import printable

if TYPE_CHECKING:
    from gridpath.result import Result

_ROWS_AT_ONCE = 1 << 14


def say(message: str) -> None:
    if sys.stderr is not None:
        print(f"gridpath: {printable(message)}", file=sys.stderr, flush=True)


def position_text(position: tuple[int, ...]) -> str:
    return ",".join(map(str, position))


@dataclass
class Report:
    """The output flags of a command that finds one path."""

    path: bool
    json: bool

    @property
    def needs_path(self) -> bool:
        return self.path or self.json

    def write(self, answer: float, result: Result) -> None:
        if self.json:
            _write_json(result)
            return
        print(answer)
        if self.path:
            row = ",".join(["%d"] * result.path.shape[1]) + "\n"
            for first in range(0, len(result.path), _ROWS_AT_ONCE):
                part = result.path[first : first + _ROWS_AT_ONCE]
                sys.stdout.write(row * len(part) % tuple(part.ravel().tolist()))


def _write_json(result: Result) -> None:
    import json

    names = ("found", "length", "steps", "cost", "walls", "k", "solver")
    sys.stdout.write(json.dumps({name: getattr(result, name) for name in names})[:-1])
    # In parts: as Python lists, a long path takes ten times its own memory.
    for name, cells in (("path", result.path), ("broken", result.broken)):
        sys.stdout.write(f', "{name}": [')
        for first in range(0, len(cells), _ROWS_AT_ONCE):
            part = json.dumps(cells[first : first + _ROWS_AT_ONCE].tolist())
            sys.stdout.write(", " * bool(first) + part[1:-1])
        sys.stdout.write("]")
    print("}")
