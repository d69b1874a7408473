"""An ESRI or GRASS ASCII raster: keys and their values, then a stream of numbers, north first."""

import math
import re
from array import array

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.formats import companions
from gridpath.formats.legend import Mask, number_of
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source, within
from gridpath.formats.text.prose import skipped_note
from gridpath.model.arrays import check_size, size_text
from gridpath.model.world import Placement

_ESRI = r"ncols|nrows|[xy]llcorner|[xy]llcent(?:er|re)|cellsize|d[xy]|nodata(?:_value)?"
_GRASS = r"north|south|east|west|rows|cols|null|type|multiplier"
# A spreadsheet pads a line with separators.
_FIELD = re.compile(rf"(?i)\s*+(?:({_ESRI})[\s,;]|({_GRASS})\s*+:)[\s,;]*+([^\s;]++)[\s,;]*+")
_UNITS = {"met": "m", "foot": "ft", "feet": "ft"}  # The keys begin a unit's name in a .prj file.


def read(source: Source, options: Options) -> Sheet:
    options.refuse("an ESRI raster", "frame")
    lines = source.text.split("\n")
    header, first, end = _header(lines)
    is_grass = "rows" in header and "nrows" not in header
    keys = ("rows", "cols") if is_grass else ("nrows", "ncols")
    height, width = shape = _side(header, keys[0]), _side(header, keys[1])
    check_size(shape)
    no_data = header.get("null", "*") if is_grass else header.get("nodata", "-9999")
    numbers, counts, below = _numbers(lines, end, no_data, has_commas="," in lines[first])
    if numbers.size != height * width:
        odd = [line for line, count in counts.items() if count != width]
        where = f"; line {odd[0]} has {counts[odd[0]]}" if 0 < 2 * len(odd) <= len(counts) else ""
        sizes = f"{size_text(shape)} takes {height * width} values, but there are {numbers.size}"
        raise GridError(f"the header's {sizes}{where}")

    sheet = Sheet(numbers.reshape(shape))
    sheet.notes += skipped_note("above", lines[:first]) + skipped_note("below", below)
    if (lengths := set(counts.values())) == {width}:
        sheet.lines = list(counts)
    elif lengths == {height} and min(shape) > 1 and not options.format:
        raise GridError(
            f"each line has {height} values, so {keys[0]} and {keys[1]} may be swapped; "
            f"--format asc reads rows of {width}, as the header says"
        )
    sheet.solid = sheet.unknown = _is_missing(sheet.cells, no_data)
    if "nodata" not in header and not is_grass and sheet.solid.any():
        sheet.notes.append(f"NODATA_value is not given; took {no_data} and nan as solid")
    if is_grass:
        sheet.cells = _multiplied(sheet.cells, header.get("multiplier", "1"))
        header |= _grass_corner(header, height, width)

    sheet.crs = _projection(source)
    unit = _unit(sheet.crs.lower())
    if unit == "degrees" and options.world:
        raise GridError("--world needs lengths, but its .prj file says degrees; reproject the map")
    _place(sheet, header, unit)
    sheet.why_unplaced = "that takes square cells, with a size that is a length and not degrees"
    return sheet


def named_files(source: Source) -> list[str]:
    """Return the path of the file that gives the raster's projection, if there is one."""
    return companions.beside(source, ".prj")


def _projection(source: Source) -> str:
    """Return the text of the .prj file, which is well-known text or ArcInfo's older form."""
    for path in named_files(source)[:1]:
        assert source.fetch is not None
        with within("its .prj file"):
            content = source.fetch(path)
            return Source(content).text.strip() if content.strip() else ""
    return ""


def _unit(projection: str) -> str:
    text = re.split(r"vert_?c", projection)[0]  # Heights have a unit of their own.
    is_projected = re.search(r"proj(cs|crs)", text)
    if not is_projected and re.search(r"geog(cs|crs|raphic)|geodcrs|longlat", text):
        return "degrees"
    names = re.findall(r'unit\s*[\[(]\s*"([^"]*)"|\bunits\s+(\w+)', text)
    name = "".join(names[-1]) if names else ""
    return next((_UNITS[part] for part in _UNITS if re.search(rf"\b{part}", name)), "")


def _header(lines: list[str]) -> tuple[dict[str, str], int, int]:
    """Return the header's values, and the indices of its first line and of the line after it."""
    header: dict[str, str] = {}
    first = 0
    for index, line in enumerate(lines):
        if field := _FIELD.fullmatch(line):
            name = field[1] or field[2]
            key = name.lower().removesuffix("_value").replace("centre", "center")
            if key in header:
                raise GridError(f"line {index + 1}: the header gives {name} twice")
            first = first if header else index
            header[key] = field[3].rstrip(",").replace(",", ".")
        elif header and line.strip(" \t,;"):
            return header, first, index
    return header, first, len(lines)


def _side(header: dict[str, str], key: str) -> int:
    if key not in header:
        raise GridError(f"the header of an ESRI raster needs a line such as `{key} 10`")
    if not ((number := number_of(header[key])) >= 1 and number.is_integer()):
        raise GridError(f"{key} is {quote(header[key])}; it must be a whole number from 1 up")
    return int(number)


def _numbers(
    lines: list[str], begin: int, no_data: str, has_commas: bool
) -> tuple[NDArray[np.float64], dict[int, int], list[str]]:
    """Return the values, how many each line holds, and the prose below them."""
    numbers = array("d")
    counts: dict[int, int] = {}
    comma = " " if has_commas and not any(";" in line for line in lines[:begin]) else "."
    is_word = math.isnan(number_of(no_data))  # It may be `null` or `*`, for example.
    for index in range(begin, len(lines)):
        if not (words := lines[index].replace(",", comma).replace(";", " ").split()):
            continue
        words = ["nan" if word == no_data else word for word in words] if is_word else words
        try:
            numbers.fromlist(list(map(float, words)))
        except ValueError:
            if counts and not any(map(_could_be_row, lines[index:])):
                return np.frombuffer(numbers), counts, lines[index:]
            word = next(w for w in words if not _is_number(w))
            raise GridError(f"line {index + 1}: {quote(word)} is not a number") from None
        counts[index + 1] = len(words)
    return np.frombuffer(numbers), counts, []


def _is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


def _could_be_row(line: str) -> bool:
    return sum(map(str.isdigit, line)) > sum(map(str.isalpha, line))


@np.errstate(over="ignore", invalid="ignore")
def _is_missing(cells: NDArray[np.float64], no_data: str) -> Mask:
    """Find the no-data cells, which writers often round to float32 and print with fewer digits."""
    value = number_of(no_data)
    printed = [float(f"{np.float32(value):.{digits}g}") for digits in range(6, 10)]
    missing: Mask = np.isnan(cells) | np.isin(cells, [value, *printed])
    if "e" in no_data.lower() or abs(value) > 1e30:  # The header's value is rounded too.
        missing |= np.isclose(cells, value, rtol=1e-5, atol=0)
    missing |= cells.astype(np.float32) == np.float32(value)
    return missing


@np.errstate(over="ignore")
def _multiplied(cells: NDArray[np.float64], multiplier: str) -> NDArray[np.float64]:
    if not 0 < abs(factor := number_of(multiplier)) < math.inf:
        raise GridError(f"multiplier is {quote(multiplier)}; it must be a number other than 0")
    return cells * factor


def _grass_corner(header: dict[str, str], height: int, width: int) -> dict[str, str]:
    """Restate GRASS's four sides as ESRI's corner and cell size. Sides such as 45:30N give none."""
    north, south, east, west = (
        number_of(header.get(side, "")) for side in ("north", "south", "east", "west")
    )
    place = {
        "xllcorner": west,
        "yllcorner": south,
        "dx": (east - west) / width,
        "dy": (north - south) / height,
    }
    is_known = all(map(math.isfinite, place.values()))
    return {key: str(value) for key, value in place.items()} if is_known else {}


def _place(sheet: Sheet, header: dict[str, str], unit: str) -> None:
    sides = [number_of(header[key]) for key in ("cellsize", "dx", "dy") if key in header]
    if not sides:
        return
    width, height = (number_of(header[key]) if key in header else sides[0] for key in ("dx", "dy"))
    origin = []
    for axis, side in ("x", width), ("y", height):
        if f"{axis}llcenter" in header:
            origin.append(number_of(header[f"{axis}llcenter"]) - side / 2)
        else:
            if f"{axis}llcorner" not in header:
                sheet.notes.append(f"{axis}llcorner is not given; took 0")
            origin.append(number_of(header.get(f"{axis}llcorner", "0")))
    transform = width, 0, origin[0], 0, -height, origin[1] + height * len(sheet.cells)
    if min(width, height) > 0 and all(map(math.isfinite, transform)):
        sheet.transform = transform
    if all(math.isclose(side, sides[0]) for side in sides[1:]):
        sheet.placement = Placement(sides[0], origin[0], origin[1], unit=unit)
    else:
        sheet.notes.append("its cells are not square, so the map has no resolution")
