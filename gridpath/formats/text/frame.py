"""Remove what spreadsheets and pandas put around a table: empty margins, a header and an index.

Where a row or a column could as well be part of the map, `--frame` must say which it is.
"""

import math
from string import ascii_lowercase, digits

import numpy as np

from gridpath.formats.legend import number_of
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.text.separators import spells_open_cells

_INDEX_NAMES = "", "id", "idx", "index", "row", "unnamed: 0"


def without_margins(sheet: Sheet, options: Options, has_title: bool) -> Sheet:
    symbols = sheet.symbols or ()
    if "" not in symbols:
        return sheet
    filled = sheet.cells != symbols.index("")
    every_row = np.arange(len(filled))
    rows = np.flatnonzero(filled.any(axis=1))
    columns = np.flatnonzero(filled.any(axis=0))
    span = every_row[rows[0] : rows[-1] + 1] if len(rows) else every_row
    has_empty_end = filled.shape[1] > 1 and not filled[:, -1].any()
    if len(rows) and spells_open_cells(symbols, options):
        if filled.shape[1] > 1 and filled[:, :-1].all() and 0 < filled[:, -1].mean() <= 0.5:
            place = sheet.place((int(filled[:, -1].argmax()), filled.shape[1] - 1))
            doubt = f"{place} could be a typo, since other rows end with a separator there"
            return sheet.cropped(every_row, slice(-1)) if options.skips(doubt) else sheet
        # The first row and column are not tested, because a header's corner may be empty.
        if has_empty_end or filled[rows[1:]][:, columns[1:]].all():
            doubt = "an empty row inside the table could be open cells or a gap"
            has_gaps = len(rows) < len(span) and options.skips(doubt)
            return sheet.cropped(rows if has_gaps else span, slice(columns[0], columns[-1] + 1))

    # Open cells are left empty in this table, so an empty row or column may be part of the map.
    doubt = "an empty row beside the title could be part of the map"
    if not (has_title and len(span) < len(filled) and options.skips(doubt)):
        span = every_row
    doubt = "the empty last column could be open cells or a trailing separator"
    return sheet.cropped(span, slice(-1 if has_empty_end and options.skips(doubt) else None))


def without_labels(sheet: Sheet, options: Options, separator: str) -> Sheet:
    if len(sheet.cells) < 2:
        return sheet
    header, index, doubt = _labels(sheet, options, separator)
    if not ((header or index) and options.skips(doubt)):
        return sheet
    parts = ["header row"] * header + ["index column"] * index
    sheet.notes.append(f"skipped the {' and the '.join(parts)}")
    return sheet.cropped(np.arange(int(header), len(sheet.cells)), slice(int(index), None))


def _labels(sheet: Sheet, options: Options, separator: str) -> tuple[bool, bool, str | None]:
    """Return whether there is a header row, whether there is an index column, and any doubt."""
    top, second, left = map(sheet.words, (sheet.cells[0], sheet.cells[1], sheet.cells[:, 0]))
    is_wide = len(top) > 1
    if is_wide and are_labels(top[1:]) and _is_index(top, left[1:]):
        return True, True, None
    if _are_names(top) and not set(top) & {*second, *options.symbols}:
        # Words above other words may be terrain, and `a,b` may mark the start and the goal.
        is_doubtful = top in (["a", "b"], ["A", "B"]) or (options.wall and _has_names(second))
        doubt = "the first row could be a header or a row of the map"
        return True, False, doubt if is_doubtful else None
    if is_wide and _counts_up(top) and (len(top) > 2 or separator != " "):
        doubt = "the first row counts up, so it could be a header or a row of the map"
        return True, False, doubt if _could_be_cells(top, options) else None
    if is_wide and _counts_up(left) and len(left) > 2:
        doubt = "the first column counts up, so it could be an index or part of the map"
        return False, True, doubt if _could_be_cells(left, options) else None
    return False, False, None


def _is_index(header: list[str], column: list[str]) -> bool:
    """Return whether the first column, which stands under `header[0]`, labels the rows."""
    corner, labels = header[0], header[1:]
    if len(labels) == 1 and corner.lower() in ("x", "y", "row"):
        return False  # These are coordinates.
    if corner.lower() in _INDEX_NAMES:
        return are_labels(column) or (_has_names(labels) and column in (["1"], ["1", "2"]))
    # In `V1,V2` the first name is like the others, so its column is part of the map.
    is_unlike = _has_names([corner]) and corner.rstrip(digits) != labels[0].rstrip(digits)
    return is_unlike and _counts_up(column) and (len(column) > 2 or _counts_up(labels))


def _could_be_cells(count: list[str], options: Options) -> bool:
    return options.takes_any_number or all(w in options.symbols for w in count if number_of(w) > 1)


def are_labels(words: list[str]) -> bool:
    return _counts_up(words) or _are_names(words)


def _counts_up(words: list[str]) -> bool:
    """Return whether the words are 0, 1, 2, ... as pandas writes, or 1, 2, 3, ... as people do."""
    first = number_of(words[0])
    is_count = all(number_of(word) == first + i for i, word in enumerate(words))
    return is_count and (first == 0 or (first == 1 and len(words) > 2))


def _has_names(words: list[str]) -> bool:
    return any(math.isnan(number_of(word)) and any(map(str.isalpha, word)) for word in words)


def _are_names(words: list[str]) -> bool:
    """Return whether these are distinct words, as in `V1,V2`, or letters as in `A,B,C` or `x,y`."""
    letters = "".join(words[:26]).lower().removeprefix("# ")  # `numpy.savetxt` adds the `# `.
    are_letters = len(words) > 1 and (ascii_lowercase.startswith(letters) or letters in "xyz yx")
    are_words = all(len(word) > 1 and _has_names([word]) for word in words)
    return (are_letters or are_words) and len(set(words) - {""}) == len(words)
