"""Read nested lists, as JSON, source code, LeetCode and NumPy's `print` write them."""

import itertools
import re
from typing import Any

from gridpath.errors import GridError, quote
from gridpath.formats.choice import choose
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source
from gridpath.formats.text import beside, characters, separators
from gridpath.formats.text.literals import NOT_CELLS, OBJECT, Found, scan

_ROW_STRING = "[01]{2,}|[-+|#%X\N{FULL BLOCK}._ SEGFAB]{2,}"
_PAIR = r"\(?-?\d+, ?-?\d+\)?"


def read(source: Source, options: Options) -> Sheet:
    found, around = scan(source.text)
    if not found and re.search(rf'[\[}}]\s*+\w*+{OBJECT}|"(x|rows?)": *\[|"{_PAIR}":', source.head):
        raise GridError(NOT_CELLS)
    if not found:
        raise GridError("there is no list of rows here, such as [[0, 1], [0, 0]]")
    found = [one for one in found if _could_be_map(one, options)] or found
    choice = choose([one.name for one in found], options.layer, "list")
    name, value = found[choice.at]
    sheet = _sheet(value, options)
    sheet.choice = choice
    beside.read_code(sheet, around)
    remark = " ".join(re.sub(r'[{}"\0]', " ", around).split()).strip(" =:,;")
    if {*re.findall(r"[^\W\d]\w+", remark)} - {name} or re.search(r"\d *+[,\]]", remark):
        sheet.notes.append(f"skipped the text around the list: {quote(remark)}")
    return sheet


def _could_be_map(found: Found, options: Options) -> bool:
    """A list of goals is no map. Nor is a list of words such as tags, unless `--wall` is given."""
    if found.name == options.layer:
        return True
    if re.fullmatch(f"(?i)({'|'.join(beside.END_NAMES.values())}){beside.END_SUFFIX}", found.name):
        return any(not isinstance(item, list) or len(item) > 3 for item in found.value)
    is_words = all(isinstance(item, str) and re.search("[a-z]{3}", item) for item in found.value)
    return bool(options.wall) or not is_words


def _sheet(value: list[Any], options: Options) -> Sheet:
    if all(isinstance(row, str) for row in value):
        return _row_strings(value, options)
    shape, level = [len(value)], value
    while list in (kinds := set(map(type, level))):
        if len(shape) == 3:
            raise GridError("lists nest three deep at most")
        shape.append(_width(level, list))
        level = list(itertools.chain.from_iterable(level))
    if shape[1:] == [1] and all(isinstance(r, str) and re.fullmatch(_ROW_STRING, r) for r in level):
        return _row_strings(level, options)  # Each row's string has brackets of its own.
    if dict in kinds:
        raise GridError(NOT_CELLS)
    if len(shape) == 1:
        raise GridError("a map is a list of rows, each a list of cells or a string")
    return Sheet.of_words(map(str, level), tuple(shape))


def _width(rows: list[Any], kind: type[list[Any] | str]) -> int:
    for number, row in enumerate(rows):
        if not isinstance(row, kind):
            raise GridError(f"{quote(row)} stands where a row should (row {number})")
        if len(row) != len(rows[0]):
            raise GridError(f"row {number} has {len(row)} cells but row 0 has {len(rows[0])}")
    if not (rows and rows[0]):
        raise GridError("the map is empty")
    return len(rows[0])


def _row_strings(strings: list[str], options: Options) -> Sheet:
    if any("\n" in row for row in strings):
        raise GridError("a row's string holds a line break")
    if "," not in options.symbols and all(re.fullmatch(_PAIR, row) for row in strings):
        raise GridError(NOT_CELLS)
    separator = separators.separator_of(strings, options._replace(format="drawn"))
    characters.refuse_misreading(strings, separator, options, "list")
    if separator:
        sheet = characters.packed(characters.Rows(strings, range(len(strings))), separator)
    else:  # Inside quotes no space was trimmed, so every one is a cell.
        sheet = Sheet.of_characters("".join(strings), (len(strings), _width(strings, str)))
    sheet.lines = None
    sheet.is_packed = True
    return sheet
