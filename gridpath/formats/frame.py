"""Take off what spreadsheets and pandas put around a table: empty margins, a header, an index.

Where a row or column could as well be part of the map, `--frame` must say which it is.
"""

import math
from string import ascii_uppercase

import numpy as np

from gridpath.errors import GridError
from gridpath.formats.meaning import OPEN, number_of
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet


def _is_frame(options: Options, doubt: str | None) -> bool:
    if options.frame is None and doubt:
        raise GridError(f"{doubt}; give --frame skip or --frame keep")
    return options.frame != "keep"


def without_margins(sheet: Sheet, options: Options, beside_prose: bool) -> Sheet:
    symbols = sheet.symbols or ()
    if "" not in symbols:
        return sheet
    filled = sheet.cells != symbols.index("")
    rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    has_empty_end = not filled[:, -1].any() and filled.shape[1] > 1
    if (
        any(symbol in OPEN or number_of(symbol) == 0 for symbol in symbols)
        or options.values == "cost"
    ):
        has_own_floor = filled[rows[1:]][:, columns[1:]].all() or not filled[:, -1].any()
        if len(rows) and has_own_floor:
            return sheet.cropped(rows, np.arange(columns[0], columns[-1] + 1))

    # Empty cells are the open ones, so empty rows and columns are most likely part of the map.
    doubt = "an empty row beside the title could be part of the map"
    has_empty_edge = 0 < len(rows) <= rows[-1] - rows[0] + 1 < len(filled)
    if beside_prose and has_empty_edge and _is_frame(options, doubt):
        sheet = sheet.cropped(np.arange(rows[0], rows[-1] + 1), slice(None))
    doubt = "the empty last column could be open cells or a trailing separator"
    if has_empty_end and _is_frame(options, doubt):
        sheet = sheet.cropped(np.arange(len(sheet.cells)), slice(-1))
    return sheet


def without_labels(sheet: Sheet, options: Options, separator: str) -> Sheet:
    rows, columns = sheet.cells.shape
    if sheet.k is not None or rows < 2:
        return sheet
    top, left = sheet.words(sheet.cells[0]), sheet.words(sheet.cells[:, 0])
    header = index = False
    doubt = None
    if columns > 1 and _is_name(top[0]) and _are_labels(top[1:]) and _counts(left[1:]):
        header = index = True
    elif _are_names(top, options) and not set(top) & set(sheet.words(sheet.cells[1])):
        header = True
    elif _counts(top) and columns > 1 and (max(map(number_of, top)) > 1 or separator != " "):
        header = True
        if (
            options.takes_any_number
            or number_of(top[-1]) < 2
            or set(top[2:]) & set(options.symbols)
        ):
            doubt = "the first row counts up, so it could be a header or a row of the map"
    elif _counts(left) and rows > 2 and columns > 1:
        index = True
        if options.takes_any_number or set(left[2:]) & set(options.symbols):
            doubt = "the first column counts up, so it could be an index or part of the map"
    if not ((header or index) and _is_frame(options, doubt)):
        return sheet
    parts = ["header row"] * header + ["index column"] * index
    sheet.notes.append(f"skipped the {' and the '.join(parts)}")
    return sheet.cropped(np.arange(int(header), rows), slice(int(index), None))


def _counts(words: list[str]) -> bool:
    """0, 1, 2, ... as pandas writes, or 1, 2, 3, ... as people do."""
    first = number_of(words[0])
    is_count = all(number_of(word) == first + i for i, word in enumerate(words))
    return is_count and (first == 0 or (first == 1 and len(words) > 2))


def _is_name(word: str) -> bool:
    return not word or (len(word) > 1 and math.isnan(number_of(word)))


def _are_labels(words: list[str]) -> bool:
    return _counts(words) or _are_names(words, Options())


def _are_names(words: list[str], options: Options) -> bool:
    are_letters = len(words) > 2 and ascii_uppercase.startswith("".join(words[:26]).upper())
    are_words = all(_is_name(word) and any(map(str.isalpha, word)) for word in words)
    are_distinct = len(set(words)) == len(words) and not set(words) & {"", *options.symbols}
    return (are_letters or are_words) and are_distinct
