"""Read a table, whose cells stand between commas, semicolons, tabs or spaces."""

import contextlib
import csv
import itertools
import re

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.formats import not_grids
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.text import frame
from gridpath.formats.text.characters import Rows, shape_of


def read(rows: Rows, separator: str, options: Options, has_size: bool, has_title: bool) -> Sheet:
    """`has_size` says that a header gave the table's size, so that it has no labels."""
    rows = rows.without_blanks(" " if separator == "\t" else " \t\f\v")
    sheet = _characters(rows, separator) or _numbers(rows, separator)
    sheet = sheet or _words(rows, separator, options)
    sheet.lines = rows.lines
    sheet = frame.without_margins(sheet, options, has_title and not has_size)
    if sheet.cells.shape[1] == 2:  # Sorted coordinates would pass for an index and one column.
        not_grids.refuse_coordinates(sheet, "", options)
    if not has_size:
        sheet = frame.without_labels(sheet, options, separator)
    # Under `--wall '#'` a cell such as `.#` would pass for open, though the commas may be terrain.
    marks = {"#", "%"}.intersection(options.wall)
    wrong = np.array([len(s) > 1 and not marks.isdisjoint(s) for s in sheet.symbols or ()])
    if wrong.any():
        sheet.refuse_first(wrong, "is not one cell; try --format drawn")
    return sheet


def _characters(rows: Rows, separator: str) -> Sheet | None:
    """Read the usual table, which has one character in each cell, without splitting it."""
    text = separator.join(rows.texts)
    cells = text[::2]
    if text[1::2].strip(separator) or any(mark in cells for mark in (separator, " ", '"')):
        return None
    widths = set(map(len, rows.texts))
    is_even = len(widths) == 1 and widths.pop() % 2
    return Sheet.of_characters(cells, (len(rows.texts), -1)) if is_even else None


def _numbers(rows: Rows, separator: str) -> Sheet | None:
    """Let NumPy read a table of numbers. One with NaN is left, so that its spelling is kept."""
    if rows.texts and all(text.isascii() and "a" not in text.lower() for text in rows.texts):
        delimiter = separator.strip(" ") or None
        with contextlib.suppress(ValueError):
            return Sheet(np.loadtxt(rows.texts, delimiter=delimiter, comments=None, ndmin=2))
    return None


def _words(rows: Rows, separator: str, options: Options) -> Sheet:
    cells = [_split(text, line, separator) for text, line in zip(*rows, strict=True)]
    lacks_corner = len(cells) > 1 and len(cells[1]) - 1 == len(cells[0]) > 1
    if lacks_corner and cells[0] != ["0", "1"] and frame.are_labels(cells[0]):
        cells[0].insert(0, "")  # R and a printed data frame write nothing above the index.
    if len(set(map(len, cells))) > 1:  # Perhaps only some rows end with a separator.
        trimmed = [row if row[-1].strip() else row[:-1] for row in cells]
        if len(set(map(len, trimmed))) == 1 and all(map(all, trimmed)):
            cells = trimmed
    shape = shape_of(cells, rows.lines)
    sheet = Sheet.of_words(map(str.strip, itertools.chain.from_iterable(cells)), shape)
    sheet.symbols = _with_decimal_points(list(sheet.symbols or ()), options)
    return sheet


def _split(text: str, line: int, separator: str) -> list[str]:
    if '"' not in text:
        return text.split(separator.strip(" ") or None)
    try:
        return next(csv.reader([text.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise GridError(f"line {line}: {error}") from None


def _with_decimal_points(symbols: list[str], options: Options) -> list[str]:
    """Turn `1,5` into `1.5`, unless every such comma could as well separate thousands."""
    commas = {s for s in symbols if "," in s and re.fullmatch(r"[-+]?\d+,\d+([eE][-+]?\d+)?", s)}
    thousands = [s for s in commas if re.fullmatch(r"[1-9]\d{0,2},\d{3}", s)]
    if options.takes_any_number and thousands and len(thousands) == len(commas):
        raise GridError(
            f"the comma in {quote(min(thousands))} could mark decimals or thousands; "
            "save the numbers without it"
        )
    return [symbol.replace(",", ".") if symbol in commas else symbol for symbol in symbols]
