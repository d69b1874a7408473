"""Print and draw the answer of a command that finds one path."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

import gridpath
from gridpath.cli.options import Setup, bundle, waypoints_option
from gridpath.cli.output import (
    COORDINATE,
    check_drawable,
    check_png,
    number_text,
    position_text,
    say,
    write_file,
    write_image,
)
from gridpath.errors import GridError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from gridpath.grid import Grid
    from gridpath.model.result import Result
    from gridpath.model.world import Units

_ROWS_AT_ONCE = 1 << 14
_WINDOW_OF_A_PIPE = (80, 50)
_LINES_AROUND_A_PICTURE = 3  # the answer, the legend and the next prompt


@dataclass
class Report:
    """The output flags of a command that finds one path."""

    path: bool
    waypoints: bool
    json: bool
    show: bool
    image: str | None
    geojson: str | None

    @property
    def draws(self) -> bool:
        return self.show or self.image is not None

    @property
    def needs_path(self) -> bool:
        return self.path or self.waypoints or self.json or self.draws or self.geojson is not None

    def targets(self) -> list[str | int | None]:
        """Return the outputs, which must not also be inputs. Refuse flags that conflict."""
        if self.show and self.json:
            raise GridError("--show would spoil the output of --json; use --image FILE with it")
        if self.image is not None:
            check_png(self.image)
        files = [file for file in (self.image, self.geojson) if file is not None]
        if not files:
            return []
        from gridpath.formats.guard import STDOUT

        return [*files, STDOUT]

    def load(self, name: str | None, setup: Setup) -> Grid:
        """Read the map, and refuse before the search what could not be written after it."""
        grid = setup.load_for(targets, name) if (targets := self.targets()) else setup.load(name)
        if self.draws:
            check_drawable(grid)
        if self.geojson is not None:
            from gridpath.formats import geojson

            geojson.check(grid)
        return grid

    def write(self, answer: float | str, grid: Grid, result: Result, setup: Setup) -> None:
        """Print the answer and what the flags ask for. `--json` includes a judge's text answer."""
        units = setup.units(grid)
        waypoints = gridpath.waypoints(grid, result) if self.waypoints else None
        route = result.path if waypoints is None else waypoints
        if result.partial:
            end = position_text(units.points(result.path[-1]))
            say(f"the path is partial: no goal can be reached, so it ends at the closest, {end}")
        try:
            if self.json:
                judged = answer if isinstance(answer, str) else None
                _write_json(result, waypoints, units, setup.closest, judged)
            else:
                print(number_text(answer))
                if self.path or self.waypoints:
                    _write_lines(route, units)
            if self.draws:
                sys.stdout.flush()  # a picture with no path takes another search
            if self.show:
                show(grid, result, waypoints)
        finally:  # even if the reader of a pipe has left
            if self.geojson is not None:
                from gridpath.formats import geojson

                measures = {"cost": units.cost(result.cost), "walls": result.walls}
                if setup.closest:
                    measures["partial"] = result.partial
                write_file(self.geojson, geojson.encode(grid, route, measures))
            if self.image is not None:
                write_image(self.image, grid, result, waypoints, setup.world)


report_options = bundle(
    "report",
    Report,
    click.option("--path", is_flag=True, help="Also print the path, one row,column a line."),
    waypoints_option,
    click.option("--json", is_flag=True, help="Print one JSON object, the path included."),
    click.option("--show", is_flag=True, help="Also draw the map and the path in the terminal."),
    click.option("--image", type=click.Path(), metavar="FILE", help="Draw them in a .png file."),
    click.option("--geojson", type=click.Path(), metavar="FILE", help="Write the path for a GIS."),
)


def show(grid: Grid, result: Result | None, waypoints: NDArray[Any] | None) -> None:
    """Draw the map on stdout, with colour and block characters if the terminal has them."""
    import shutil

    from gridpath.pictures import scene, terminal

    is_rich = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    colour = is_rich and not os.environ.get("NO_COLOR")
    blocks = is_rich and (sys.stdout.encoding or "").lower().startswith("utf")
    columns, lines = shutil.get_terminal_size(_WINDOW_OF_A_PIPE)
    window = columns, lines - _LINES_AROUND_A_PICTURE
    shown = scene.scene_of(grid, result, waypoints=waypoints)
    text = terminal.render(shown, window, colour=colour, blocks=blocks)
    click.echo(text, color=colour)


def _parts(cells: NDArray[Any], units: Units) -> Iterator[NDArray[Any]]:
    """Yield the path in parts, since as Python lists all of it would take ten times the memory."""
    for first in range(0, len(cells), _ROWS_AT_ONCE):
        yield units.points(cells[first : first + _ROWS_AT_ONCE])


def _write_lines(cells: NDArray[Any], units: Units) -> None:
    row = ",".join([COORDINATE if units.placement else "%d"] * cells.shape[1]) + "\n"
    for part in _parts(cells, units):
        sys.stdout.write(row * len(part) % tuple(part.ravel().tolist()))


def _write_json(
    result: Result,
    waypoints: NDArray[Any] | None,
    units: Units,
    may_be_partial: bool,
    judged: str | None,
) -> None:
    import json

    names = ["found", "length", "steps", "cost", "walls", "k", "solver"]
    measures = {name: getattr(result, name) for name in names + ["partial"] * may_be_partial}
    if judged is not None:
        measures = {"answer": json.loads(judged)} | measures
    sys.stdout.write(json.dumps(measures | {"cost": units.cost(result.cost)})[:-1])
    for name, cells in (("path", result.path), ("broken", result.broken), ("waypoints", waypoints)):
        if cells is not None:
            sys.stdout.write(f', "{name}": [')
            for number, part in enumerate(_parts(cells, units)):
                sys.stdout.write(", " * bool(number) + json.dumps(part.tolist())[1:-1])
            sys.stdout.write("]")
    print("}")
