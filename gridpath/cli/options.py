"""The options that commands share, each declared once."""

from __future__ import annotations

import functools
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from gridpath.cli.output import check_targets, say
from gridpath.errors import GridError, quote

if TYPE_CHECKING:
    from gridpath.grid import Grid
    from gridpath.model.query import Query
    from gridpath.model.world import Units

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_RULES = (
    "moves",
    "corners",
    "limit",
    "size",
    "radius",
    "closest",
    "turn_cost",
    "facing",
    "step_cost",
    "crossings",
)


def stacked(*options: Decorator) -> Decorator:
    """Combine several options into one decorator."""
    return lambda command: functools.reduce(lambda f, option: option(f), options[::-1], command)


def bundle(name: str, kind: Any, *options: Decorator) -> Decorator:
    """Declare `options`, and hand their values to the command as one dataclass called `name`.

    A field with a default is filled by an option that only some commands declare.
    """

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def gather(**values: Any) -> Any:
            own = [field.name for field in fields(kind) if field.name in values]
            values[name] = kind(**{key: values.pop(key) for key in own})
            return command(**values)

        return stacked(*options)(gather)

    return decorate


@dataclass
class Setup:
    """How to read a map, which of its cells to join, and by what rules."""

    start: tuple[str, ...]
    goal: tuple[str, ...]
    format: str | None
    invert: bool
    wall: tuple[str, ...]
    threshold: float | None
    solid: tuple[str, ...]
    values: str | None
    unknown: str | None
    layer: str | None
    frame: str | None
    cell: str | None
    moves: str | None
    corners: str | None
    costs: str | None
    limit: float | None = None
    size: int | None = None
    radius: float | None = None
    closest: bool = False
    turn_cost: float | None = None
    facing: tuple[int, ...] | None = None
    step_cost: str | None = None
    crossings: bool = False
    hex: str | None = None
    wrap: bool = False
    world: bool = False

    @property
    def reading(self) -> Any:
        """The keyword arguments for `gridpath.load`."""
        ends = {
            end: [_end(text, end, self.world) for text in getattr(self, end)]
            for end in ("start", "goal")
        }
        others = (*_RULES, "costs", "world")
        return {name: value for name, value in vars(self).items() if name not in others} | ends

    def load(self, name: str | None) -> Grid:
        """Read the file called `name`, or stdin, and pass on the reader's notes."""
        from gridpath import formats
        from gridpath.formats.options import check

        grid = formats.load_argument(map_name(name), check(self.reading, self.world))
        for note in grid.notes:
            say(note)
        if self.costs is not None:
            from gridpath.formats.costs import with_costs

            return with_costs(grid, self.load_costs())
        return grid

    def load_for(self, targets: list[str | int | None], name: str | None) -> Grid:
        """Read the map, and refuse output files that cannot be written or that it is read from."""
        from gridpath.formats import guard

        check_targets(targets, name, self.costs)
        with guard.guarding(targets):
            return self.load(name)

    def load_costs(self) -> Any:
        """Return the array in the file that `--costs` names, or None without that option."""
        if self.costs is None:
            return None
        from gridpath.formats.costs import load_costs

        costs, notes = load_costs(self.costs)
        for note in notes:
            say(f"{self.costs}: {note}")
        return costs

    @property
    def rules(self) -> dict[str, Any]:
        """The query's keyword arguments that the user gave, in the user's units."""
        values = {name: getattr(self, name) for name in _RULES}
        return {name: v for name, v in values.items() if v is not None and v is not False}

    def units(self, grid: Grid) -> Units:
        from gridpath.model.world import Units

        return Units(grid.shape, grid.info.placement if self.world else None, grid.resolution)

    def query(self, grid: Grid) -> dict[str, Any]:
        """Return `rules` converted to cells, as the library takes them."""
        return self.units(grid).in_cells(self.rules)

    def checked(self, grid: Grid) -> Query:
        """Return the query with its defaults filled in, such as the ends."""
        from gridpath.model.options import checked_options
        from gridpath.model.query import make_query

        options = checked_options(grid.surface, self.query(grid))
        return make_query(grid.shape, grid.info, None, None, None, options)

    def has_unit_steps(self, grid: Grid) -> bool:
        return grid.costs is None and self.moves != "octile" and not self.turn_cost


def map_name(name: str | None) -> str:
    """Return the map's name, or else `-` for stdin unless that would wait for the keyboard."""
    if name is None and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Name a map file, or pipe one in.", click.get_current_context())
    return "-" if name is None else name


def _end(text: str, name: str, world: bool) -> str | tuple[float, ...]:
    """Parse a start or goal as a position or a point. Any other text is a symbol of the map."""
    parts = text.strip("()[]").split(",")
    if len(parts) == 1:
        return text
    if all(re.fullmatch(" *-?[0-9]{1,30} *", part) for part in parts):
        return tuple(map(int, parts))
    try:
        point = tuple(map(float, parts))
    except ValueError:
        return text
    if not world:
        raise GridError(f"--{name} {quote(text)} must be whole numbers R,C, or X,Y with --world")
    return point


def _direction(context: object, parameter: object, text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    if not re.fullmatch(" *[-+]?[0-9]{1,30} *, *[-+]?[0-9]{1,30} *", pair := text.strip("()[]")):
        raise GridError(f"--facing {quote(text)} must be a move DR,DC, such as -1,0 for up")
    return tuple(map(int, pair.split(",")))


def budget(grid: Grid, k: int | None) -> int | None:
    """Return `k`. If it is None and the file's header only implies a budget, tell the user."""

    if k is None and grid.info.k_is_implied:
        say("the header 'N M' means K = 1, as in Baekjoon 2206; give --k to choose another")
    return k


def names_in(module: str, table: str, *more: str) -> Callable[[object, object, str], list[str]]:
    """Return a shell completer for a table's names. It imports the table only when it is used."""

    def complete(context: object, parameter: object, typed: str) -> list[str]:
        names = *more, *getattr(import_module(f"gridpath.{module}"), table)
        return [name for name in names if name.startswith(typed)]

    return complete


def _several(name: str, metavar: str, text: str) -> Decorator:
    return click.option(name, multiple=True, metavar=metavar, help=text)


def _choice(name: str, choices: str, text: str) -> Decorator:
    return click.option(name, type=click.Choice(choices.split()), help=text)


_FORMATS = (
    "contest, drawn, table, list, numpy, image, geotiff, movingai, 3dmap, asc, ros, tiled or ldtk"
)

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
    shell_complete=names_in("solvers", "SOLVERS", "auto"),
    help="auto (the default), layered, bfs, zero-one, sweep, dijkstra or tiles.",
)
world_option = click.option(
    "--world", is_flag=True, help="Positions are X,Y, and lengths are in the file's own units."
)
shape_options = stacked(
    _choice("--hex", "odd-r even-r odd-q even-q", "Hexagons, with these rows or columns shifted."),
    click.option("--wrap", is_flag=True, help="A move off one side enters at the other."),
)
turn_options = stacked(
    click.option("--turn-cost", type=float, metavar="C", help="The cost of turning a right angle."),
    click.option(
        "--facing",
        metavar="DR,DC",
        callback=_direction,
        help="The direction before the first move.",
    ),
)
search_options = stacked(
    click.option("--limit", type=float, metavar="COST", help="A dearer path counts as none."),
    click.option("--size", type=int, metavar="N", help="The agent covers N x N cells."),
    click.option("--radius", type=float, metavar="R", help="The agent is a disc of radius R."),
    _choice("--step-cost", "entered mean", "Pay for the cell entered, or the mean of both cells."),
    click.option("--crossings", is_flag=True, help="K counts walls crossed, however wide."),
    shape_options,
    world_option,
)
closest_option = click.option(
    "--closest", is_flag=True, help="If no goal can be reached, go as near to one as possible."
)
waypoints_option = click.option(
    "--waypoints", is_flag=True, help="Also give the points at which the path must turn."
)
setup_options = bundle(
    "setup",
    Setup,
    _several("--start", "R,C", "A position from 0, or a symbol.  [default: the marked, or 0,0]"),
    _several("--goal", "R,C", "Likewise.  [default: the marked, or the last corner]"),
    _choice("--moves", "4 8 octile 6 26", "6 and 26 are for 3-D maps.  [default: 4, or 6]"),
    _choice("--corners", "any one-free both-free", "What a diagonal needs of the cells beside it."),
    click.option(
        "--costs", type=click.Path(), metavar="FILE", help="The cost of entering each cell."
    ),
    click.option(
        "--format",
        metavar="NAME",
        shell_complete=names_in("formats", "FORMATS"),
        help=f"Skip detection: {_FORMATS}.",
    ),
    click.option("--invert", is_flag=True, help="Swap walls and open cells."),
    _several("--wall", "SYMBOL", "A symbol, number or tile id that is a wall; all else is open."),
    click.option("--threshold", type=float, metavar="T", help="Numbers above T are walls."),
    _several("--solid", "SYMBOL", "A symbol that can never be entered."),
    _choice("--values", "hardness cost", "What the map's numbers mean."),
    _choice(
        "--unknown", "wall free solid", "ROS cells neither free nor occupied.  [default: wall]"
    ),
    click.option(
        "--layer", metavar="NAME", help="Which map or layer to read: a name, a number, or all."
    ),
    click.option(
        "--cell", metavar="N|auto", help="A cell is drawn with N x N pixels or characters."
    ),
    _choice("--frame", "skip keep", "Skip or keep a doubtful header, title or indent."),
)
