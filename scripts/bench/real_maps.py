"""Read a folder of real maps: Moving AI files, and a `queries.tsv` that lists queries on them."""

import csv
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import gridpath
from bench.measure import BenchmarkError
from bench.task import Ends, Position
from gridpath.generate import Walls

COLUMNS = "map", "start", "goal", "octile_cost"


@dataclass
class RealMap:
    name: str
    walls: Walls
    queries: dict[Ends, float] = field(default_factory=dict)
    """With each pair of ends, its published cost: octile moves, no wall broken."""


def read(folder: Path) -> list[RealMap]:
    listing = folder / "queries.tsv"
    try:
        lines = listing.read_text("utf-8-sig", "replace").splitlines()
    except OSError as error:
        raise BenchmarkError(f"{listing}: {error.strerror}") from None
    rows = csv.DictReader(lines, delimiter="\t", restval="")
    maps: dict[str, RealMap] = {}
    try:
        if not set(COLUMNS) <= set(rows.fieldnames or ()):
            raise ValueError(f"it must name the columns {', '.join(COLUMNS)}, with tabs between")
        for row in rows:
            if (file := row["map"]) not in maps:
                maps[file] = _load(folder / file)
            start, goal = (_open_cell(maps[file].walls, row[end]) for end in ("start", "goal"))
            maps[file].queries[start, goal] = float(row["octile_cost"])
    except (OSError, ValueError, csv.Error) as error:
        raise BenchmarkError(f"{listing}, line {max(rows.line_num, 1)}: {error}") from None
    if not maps:
        raise BenchmarkError(f"{listing} lists no queries")
    return list(maps.values())


def _load(file: Path) -> RealMap:
    walls = gridpath.load(file).walls.astype(np.uint8)
    if walls.ndim != 2:
        raise ValueError(f"{file.name} is not a 2-D map")
    return RealMap(file.name.removesuffix(".gz").removesuffix(".map"), walls)


def _open_cell(walls: Walls, text: str) -> Position:
    """Parse a position. It must be an open cell, since the C++ searches assume so."""
    try:
        row, column = map(int, text.split(","))
    except ValueError:
        raise ValueError(f"{text!r} is not ROW,COLUMN") from None
    if not (0 <= row < walls.shape[0] and 0 <= column < walls.shape[1]) or walls[row, column]:
        raise ValueError(f"{text} is not an open cell of the map")
    return row, column
