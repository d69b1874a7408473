"""What commands print: results on stdout, everything else on stderr."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gridpath.errors import GridError, printable

if TYPE_CHECKING:
    from gridpath.result import Result

_ROWS_AT_ONCE = 1 << 14


def say(message: str) -> None:
    if sys.stderr is not None:
        print(f"gridpath: {printable(message)}", file=sys.stderr, flush=True)


@contextlib.contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C raise, for a command that must tidy up. Otherwise it ends the process at once."""
    before = signal.getsignal(signal.SIGINT)
    if not callable(before) or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def number_text(number: float) -> str:
    """Every digit of a cost, but no `.0` on a whole one."""
    return str(number).removesuffix(".0")


def count_text(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def check_target(target: str, *inputs: str | None) -> None:
    """Refuse to write over a file that the command reads."""
    for name in inputs:
        if (
            name
            and os.path.exists(name)
            and os.path.exists(target)
            and os.path.samefile(name, target)
        ):
            raise GridError(f"{target} is also read by this command; write to another file")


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
        print(number_text(answer))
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
