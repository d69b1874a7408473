"""Work out what separates the cells of a text map: a delimiter, blanks, or nothing."""

import math
import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from gridpath.formats.legend import DRAWN, OPEN, number_of
from gridpath.formats.options import Options

PACKED = ""  # Each character is a cell.
BLANKS = " "  # Any run of spaces or tabs separates two cells.

_SAMPLE_ROWS = 12
_SAMPLE_WIDTH = 400
_DECIMAL_COMMAS = r" *\d+(,\d+)?( +\d+(,\d+)?)+ *"  # Such as `1,5 2 0,25`.


def sample_of(rows: list[str]) -> list[str]:
    """Return the first and last few rows, which are enough to show how a map is written."""
    ends = rows[:_SAMPLE_ROWS] + rows[_SAMPLE_ROWS:][-_SAMPLE_ROWS:]
    return [row for row in ends if row.strip(" ")]


def cells_of(line: str, separator: str) -> list[str]:
    """Split a line well enough to count and compare its cells. The readers do it exactly."""
    if separator == PACKED:
        return list(line.strip())
    return [cell.strip(' "') for cell in line.split(separator.strip(" ") or None)]


def separator_of(rows: list[str], options: Options) -> str:
    """Return the delimiter that most rows have, or else `BLANKS` or `PACKED`."""
    # A long row is cut short at a space if it has one, so that no word is cut in two.
    sample = [
        row[: max(_SAMPLE_WIDTH, row.find(" ", _SAMPLE_WIDTH, 2 * _SAMPLE_WIDTH))]
        for row in sample_of(rows)
    ]
    if options.format not in ("contest", "drawn"):
        for mark in (";", "\t", ","):
            if mark not in options.symbols and _is_delimiter(mark, sample):
                return mark
    return BLANKS if _is_spaced(sample, options) else PACKED


def format_of(rows: list[str], separator: str) -> str:
    """Return which of `table`, `contest` and `drawn` these rows are written in."""
    if separator not in (PACKED, BLANKS):
        return "table"
    if separator == BLANKS:
        text = "\n".join(rows).encode("ascii", "replace")
        filled = np.frombuffer(text, np.uint8) > ord(" ")
        # A printed data frame is a table even if each of its cells is one digit.
        if (filled[1:] & filled[:-1]).any() or re.match(rb" +0 +1 +2\b", text):
            return "table"
    symbols = "".join("".join(row[:_SAMPLE_WIDTH] for row in sample_of(rows)).split())
    return "contest" if 2 * sum(map(symbols.count, "0123456789")) >= len(symbols) else "drawn"


def _is_delimiter(mark: str, sample: list[str]) -> bool:
    if 2 * sum(mark in line for line in sample) <= len(sample):
        return False
    if mark == "\t":  # Tabs that only indent or follow packed rows separate nothing.
        is_inside = any(mark in line.strip() for line in sample)
        return is_inside or all(len(line.strip()) < 2 for line in sample)
    return mark != "," or not all(re.fullmatch(_DECIMAL_COMMAS, line) for line in sample)


def _is_spaced(sample: list[str], options: Options) -> bool:
    """Return whether the blanks in these rows separate cells, rather than being cells."""
    rows = [line.split() for line in sample]
    words = Counter(word for row in rows for word in row)
    long = [word for word in words if len(word) > 1]
    if not long:
        return has_open_symbol(words, options) and any(len(row) > 1 for row in rows)
    if options.format in ("contest", "drawn", "table"):
        return options.format == "table"
    values = {word for word in long if is_value(word, options)}
    if 2 * sum(len(row) > 1 for row in rows) <= len(rows):
        # A line with one word is a packed row, such as `101` or `.1`, unless it is like `1.0`.
        return all(w in values and not w.isdigit() and "." not in (w[0], w[-1]) for w in long)
    if any(word.removeprefix("o")[0] in DRAWN for word in long if word not in values):
        return False
    return bool(values) or 2 * sum(words[word] for word in long) < words.total()


def has_open_symbol(symbols: Iterable[str], options: Options) -> bool:
    """Return whether these symbols include an open cell, so that the space need not be one."""
    if " " in options.symbols:
        return False
    if options.wall:
        return any(s.isdigit() or s not in (*options.symbols, *"SEGFABsegfab") for s in symbols)
    return any(symbol.isdigit() or symbol in OPEN for symbol in symbols)


def spells_open_cells(symbols: Iterable[str], options: Options) -> bool:
    """Return whether a table writes its open cells out, rather than leaving them empty."""
    if options.values == "cost" or options.threshold is not None:
        return True
    return any(symbol in OPEN or number_of(symbol) == 0 for symbol in symbols)


def is_value(word: str, options: Options) -> bool:
    """Return whether a word is one cell: a number, or a symbol that an option names."""
    word = word.strip('"').replace(",", ".")
    is_number = not math.isnan(number_of(word)) and not re.fullmatch("0[01]+", word)
    return is_number or word in options.symbols or word.lower() == "nan"
