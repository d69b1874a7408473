"""The options that commands share, each declared once."""

from __future__ import annotations

import functools
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import click

import gridpath
from gridpath.cli.output import Report, say
from gridpath.errors import GridError, quote

if TYPE_CHECKING:
    from gridpath.grid import Grid

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def bundle(name: str, kind: Any, *options: Decorator) -> Decorator:
    """Declare `options`, and hand their values to the command as one dataclass called `name`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def gather(**values: Any) -> Any:
            values[name] = kind(*(values.pop(field.name) for field in fields(kind)))
            return command(**values)

        declared: Callable[..., Any] = gather
        for option in reversed(options):
            declared = option(declared)
        return declared

    return decorate


@dataclass
class Setup:
    """How to read a map, and which of its cells to join."""

    start: tuple[str, ...]
    goal: tuple[str, ...]

    def load(self, name: str | None) -> Grid:
        """Read the file called `name`, or stdin."""
        from gridpath import formats

        if name is None and (sys.stdin is None or sys.stdin.isatty()):
            raise click.UsageError("Name a map file, or pipe one in.", click.get_current_context())
        if name is None or name == "-":
            grid = formats.read(sys.stdin.buffer.read() if sys.stdin else b"", "stdin")
        else:
            grid = gridpath.load(name)
        for note in grid.notes:
            say(note)
        return grid

    @property
    def query(self) -> dict[str, Any]:
        """The keywords that every query takes."""
        return {"start": _positions(self.start, "--start"), "goal": _positions(self.goal, "--goal")}


def _positions(texts: tuple[str, ...], option: str) -> list[tuple[int, ...]] | None:
    for text in texts:
        if not re.fullmatch(r" *-?\d{1,18}( *, *-?\d{1,18})+ *", text.strip("()[]")):
            raise GridError(f"{option} {quote(text)} must be a position such as 0,0")
    return [tuple(map(int, text.strip("()[]").split(","))) for text in texts] or None


def budget(grid: Grid, k: int | None) -> int | None:
    """Pass `k` on, and say so if the one that a header only implies will be used instead."""
    if k is None and grid._k_is_implied:
        say("the header 'N M' means K = 1, as in Baekjoon 2206; give --k to choose another")
    return k


map_argument = click.argument(
    "name", metavar="[MAP]", required=False, type=click.Path(readable=False)
)
k_option = click.option(
    "-k",
    "--k",
    type=int,
    metavar="K",
    help="Walls that may be broken.  [default: the file's, or 0]",
)
solver_option = click.option(
    "--solver",
    default="auto",
    metavar="NAME",
    help="auto (the default), layered, bfs, zero-one or sweep. All give the same answer.",
)
setup_options = bundle(
    "setup",
    Setup,
    click.option("--start", multiple=True, metavar="R,C", help="Counted from 0.  [default: 0,0]"),
    click.option("--goal", multiple=True, metavar="R,C", help="[default: the last corner]"),
)
report_options = bundle(
    "report",
    Report,
    click.option("--path", is_flag=True, help="Also print the path, one row,column a line."),
    click.option("--json", is_flag=True, help="Print one JSON object, the path included."),
)
