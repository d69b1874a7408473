"""The Moving AI benchmarks: `.map` files, and the `.scen` files that list queries on them."""

import math
import re
from typing import NamedTuple

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.formats.legend import number_of
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source
from gridpath.formats.text.prose import skipped_note
from gridpath.model.arrays import check_size, size_text
from gridpath.model.positions import Position

GROUND, WALLS = ".GS", "@OTW"

_FIELD = re.compile(r"(?i)\s*(type|height|width)\s+(\S+)\s*")
_MAP_LINE = re.compile(r"(?im)^[ \t]*+map[ \t]*+$")
_VERSION_LINE = re.compile(r"(?im)^[ \t]*+version[ \t]++([0-9.]++)[ \t]*+$")
_ENDS_A_QUERY = re.compile(r"(?m)\S(?:[ \t]++[0-9]++){4}[ \t]++[0-9.]++[ \t]*+$")
_OLD_QUERY = re.compile(r"\.map(\s++[0-9]++){5}")
_WHOLE = re.compile(r"[0-9]{1,100}")

Line = tuple[int, str]  # A line's number and its text.


class Query(NamedTuple):
    line: int
    map_name: str
    shape: tuple[int, int] | None  # The map is scaled to this. The oldest scenarios give none.
    start: Position
    goal: Position
    expected: float


def read(source: Source, options: Options) -> Sheet:
    text = source.text
    if not _MAP_LINE.search(text) and (_VERSION_LINE.search(text) or _OLD_QUERY.search(text)):
        raise GridError("this is a Moving AI scenario, not a map; run it with `gridpath scen`")
    options.refuse("a Moving AI map", "threshold", "values", "frame")
    lines = _filled_lines(source)
    first, last, shape = _header(lines)
    check_size(shape)
    rows, below = _rows(lines[last + 1 :], shape)
    sheet = Sheet.of_characters("".join(row for _, row in rows), shape)
    sheet.lines = [number for number, _ in rows]
    symbols = sheet.symbols = sheet.symbols or list("0123456789")
    sheet.walls = np.array([symbol in WALLS for symbol in symbols])
    unknown = np.array([symbol not in (*GROUND, *WALLS, *options.symbols) for symbol in symbols])
    if not options.wall and unknown.any() and unknown.take(sheet.cells).any():
        sheet.refuse_first(unknown, "is not a Moving AI symbol; name the walls with --wall")
    for side, prose in (("above", lines[:first]), ("below", below)):
        sheet.notes += skipped_note(side, [line for _, line in prose])
    return sheet


def read_scenario(source: Source) -> list[Query]:
    """Read a `.scen` file, whose x is the column and y the row."""
    version = _VERSION_LINE.search(source.text)
    lines = _filled_lines(source)
    if version:
        version_line = 1 + source.text.count("\n", 0, version.start())
        lines = [line for line in lines if line[0] > version_line]
    elif not _ENDS_A_QUERY.search(lines[0][1]):
        raise GridError("this is no Moving AI scenario: it has no line such as `version 1`")
    if version and number_of(version[1]):
        has_size = True
    else:  # Version 0 has no sizes, but this may be a newer file that has lost its first line.
        last_words = lines[0][1].split()[2:][-7:-1] if lines else []
        has_size = len(last_words) == 6 and all(map(_WHOLE.fullmatch, last_words))
    return [_query(number, text, has_size) for number, text in lines]


def _filled_lines(source: Source) -> list[Line]:
    numbered = enumerate(map(str.strip, source.lines()), 1)
    return [line for line in numbered if line[1]]


def _header(lines: list[Line]) -> tuple[int, int, tuple[int, int]]:
    """Return the indices of the header's first and last lines, and the shape that it gives."""
    fields: dict[str, tuple[int, str]] = {}
    for index, (number, text) in enumerate(lines):
        if field := _FIELD.fullmatch(text):
            if field[1].lower() in fields.keys() - {"type"}:
                raise GridError(f"line {number}: the header gives the {field[1].lower()} twice")
            fields[field[1].lower()] = index, field[2]
        elif text.lower() == "map" and fields:
            break
    else:
        raise GridError("a Moving AI map needs the lines `height`, `width` and `map`")
    for name in ("height", "width"):
        if name not in fields:
            raise GridError(f"line {number}: the header has no {name}")
        at, value = fields[name]
        if not (_WHOLE.fullmatch(value) and int(value)):
            raise GridError(f"line {lines[at][0]}: {quote(value)} is not a {name}")
    first = min(at for at, _ in fields.values())
    for number, text in lines[first:index]:
        if not _FIELD.fullmatch(text):
            raise GridError(f"line {number}: {quote(text)} does not belong in the header")
    return first, index, (int(fields["height"][1]), int(fields["width"][1]))


def _rows(lines: list[Line], shape: tuple[int, int]) -> tuple[list[Line], list[Line]]:
    """Split what follows the header into rows and prose."""
    height, width = shape
    alphabet = set(GROUND + WALLS)
    end = len(lines)
    if end > height:  # A spare row must be noticed even if the map has symbols of its own.
        alphabet.update(*(text for _, text in lines[:height]))
    while end and not _could_be_row(lines[end - 1][1], alphabet, width if end <= height else None):
        end -= 1
    rows = lines[:end]
    widths = {len(text) for _, text in rows}
    if len(widths) > 1:
        number, text = next(line for line in rows if len(line[1]) != width)
        raise GridError(f"line {number} has {len(text)} cells but the header's width is {width}")
    found = len(rows), max(widths, default=0)
    if found != shape:
        raise GridError(f"the header says {size_text(shape)} but the rows are {size_text(found)}")
    return rows, lines[end:]


def _could_be_row(text: str, alphabet: set[str], width: int | None) -> bool:
    return len(text) == width or 2 * sum(map(text.count, alphabet - {" "})) >= len(text)


def _query(line: int, text: str, has_size: bool) -> Query:
    fields = ["bucket", "map", *["width", "height"] * has_size, "sx", "sy", "gx", "gy", "length"]
    # The line is split from both ends, because the map's name may hold spaces.
    head, *words = text.rsplit(None, len(fields) - 2)
    words = head.split(None, 1) + words
    if len(words) != len(fields):
        raise GridError(f"line {line}: {quote(text)} is not `{' '.join(fields)}`")
    bucket, name, *numbers, length = words
    if numbers[:-4] == ["-1", "-1"]:  # A query of version 0 gets this size when saved as version 1.
        del numbers[:2]
    for word in (bucket, *numbers):
        if not _WHOLE.fullmatch(word):
            raise GridError(f"line {line}: {quote(word)} is not a whole number from 0 up")
    if not math.isfinite(expected := number_of(length)):
        raise GridError(f"line {line}: {quote(length)} is not a length")
    *size, start_x, start_y, goal_x, goal_y = map(int, numbers)
    shape = (size[1], size[0]) if size else None
    query = Query(line, name, shape, (start_y, start_x), (goal_y, goal_x), expected)
    if shape:
        check_ends(query, shape)
    return query


def check_ends(query: Query, shape: tuple[int, ...]) -> None:
    height, width = shape
    for name, (y, x) in (("start", query.start), ("goal", query.goal)):
        if x >= width or y >= height:
            raise GridError(
                f"line {query.line}: the {name}, x {x} and y {y}, "
                f"is outside a map {width} wide and {height} high"
            )
