"""Read rows in which each cell is one character: contest digits, and drawings."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence, Sized
from typing import NamedTuple

from gridpath.errors import GridError, quote
from gridpath.formats.legend import BOXES, DRAWN
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.text.separators import has_open_symbol, is_value, sample_of
from gridpath.model.arrays import check_size, size_text

# Short rows are filled with spaces, but not if that makes a huge map out of a small file.
_FREE_CELLS = 1 << 22
_CELLS_PER_CHARACTER = 20
_MOST_TRIMMED = 1000  # A header that promises more columns of spaces than this is wrong.


class Rows(NamedTuple):
    texts: list[str]
    lines: Sequence[int]  # The number of each row's line in the file, from 1.

    def without_blanks(self, blanks: str = " \t\f\v") -> "Rows":
        keep = [text.strip(blanks) for text in self.texts]
        texts = list(itertools.compress(self.texts, keep))
        return Rows(texts, list(itertools.compress(self.lines, keep)))


def shape_of(rows: Sequence[Sized], lines: Sequence[int]) -> tuple[int, int]:
    """Return the shape of equal rows. Otherwise refuse the first row that differs from most."""
    widths = Counter(map(len, rows))
    width = max(widths, key=widths.__getitem__, default=0)
    if not width:
        raise GridError("the map is empty")
    if len(widths) > 1:
        line, row = next(pair for pair in zip(lines, rows, strict=True) if len(pair[1]) != width)
        raise GridError(f"line {line} has {len(row)} cells but other rows have {width}")
    return len(rows), width


def packed(rows: Rows, separator: str) -> Sheet:
    """Read rows in which no cell is a space."""
    texts, lines = rows.without_blanks()
    if separator:
        texts = "\n".join(texts).translate(dict.fromkeys(b" \t")).split("\n")
    texts = [text.strip() for text in texts]
    sheet = Sheet.of_characters("".join(texts), shape_of(texts, lines))
    sheet.lines = lines
    return sheet


def drawn(rows: Rows, separator: str, options: Options, size: tuple[int, int] | None) -> Sheet:
    """Read rows in which a space may be an open cell. `size` is a header's, if there is one."""
    refuse_misreading(rows.texts, separator, options, "drawn")
    texts = [text.rstrip() for text in rows.texts]
    tabs = min((len(text) - len(text.lstrip("\t")) for text in texts if text), default=0)
    texts = [text[tabs:] for text in texts]  # Unlike a space, a tab is never a cell.
    if len(texts) > 2 and texts[0] == texts[-1].lstrip() and all(t[:1] == " " for t in texts[1:]):
        texts[0] = texts[-1]  # A selection that begins at the top wall leaves out its indent.
    symbols = set("".join(texts)) - {" ", "\t"}
    has_open = has_open_symbol(symbols, options)
    indents = {len(text) - len(text.lstrip()) for text in texts if text}
    spaced_rows = sum(" " in text.lstrip() for text in texts)
    # Sokoban's rows are ragged, and its dots are goals and not the floor.
    is_sokoban = symbols <= set("#@+$*.-_") and symbols & set("@+") and symbols & set("$*")
    if separator or (has_open and not spaced_rows and len(indents) == 1 and not is_sokoban):
        return packed(rows, separator)
    has_stray_space = spaced_rows == 1 and len(texts) > 2 and "." in symbols
    if ((has_open and not spaced_rows) or has_stray_space) and not is_sokoban:
        shape_of(texts, rows.lines)  # The floor has a symbol, so a ragged row is a typo.

    rows = _without_spacing(Rows(texts, rows.lines), options, size)
    indent, width = min(indents, default=0), max(map(len, texts))
    doubt = "the spaces that begin every row could be an indent or open cells"
    is_settled = options.cell == "auto" or (size and (size[1] > width or width in size))
    if indent and not is_settled and (size or options.skips(None if _is_walled(texts) else doubt)):
        rows = Rows([text[indent:] for text in rows.texts], rows.lines)
        width -= indent
    # Editors trim trailing spaces, so a header may give more width, unless a wall ends every row.
    is_walled = len(texts) > 2 and len(set(map(len, texts))) == 1
    if size and size[0] == len(rows.texts) and not (has_open or is_walled):
        width = size[1] if 0 < size[1] - width <= _MOST_TRIMMED else width
    return _filled(rows, width)


def _is_walled(texts: list[str]) -> bool:
    """Return whether a drawing has an outer wall, so that the spaces to its left are no cells."""
    rows = [text.strip() for text in texts if text]
    indents = Counter(len(text) - len(text.lstrip()) for text in texts)
    width = max(map(len, rows))
    is_upright = 2 * indents[min(indents)] > len(rows) > 2
    return is_upright and all(
        3 * row.count(" ") < len(row) > width / 2 for row in (rows[0], rows[-1])
    )


def _without_spacing(rows: Rows, options: Options, size: tuple[int, int] | None) -> Rows:
    """Leave out the blank lines of a double-spaced drawing. Other blank lines are open rows."""
    filled = rows.without_blanks()
    if size and len(filled.texts) == size[0]:
        return filled
    step = math.gcd(*(at for at, text in enumerate(rows.texts) if text))
    if step < 2 or (len(rows.texts) == size[0] if size else len(filled.texts) < 3):
        return rows
    has_top_wall = re.search(r"\S\S", rows.texts[0])
    doubt = None if has_top_wall else "the blank lines could be double spacing or open rows"
    return Rows(rows.texts[::step], rows.lines[::step]) if options.skips(doubt) else rows


def _filled(rows: Rows, width: int) -> Sheet:
    shape = len(rows.texts), width
    check_size(shape)
    if shape[0] * width > max(_FREE_CELLS, _CELLS_PER_CHARACTER * sum(map(len, rows.texts))):
        raise GridError(
            f"most rows are far too short for a map of {size_text(shape)}; "
            "if it is one, write its open cells as '.'"
        )
    sheet = Sheet.of_characters("".join([text.ljust(width) for text in rows.texts]), shape)
    sheet.lines = rows.lines
    if width > max(map(len, rows.texts)):
        sheet.notes.append(f"filled the rows with open cells to the header's width of {width}")
    return sheet


def refuse_misreading(rows: list[str], separator: str, options: Options, format_name: str) -> None:
    """Refuse two kinds of drawing that would otherwise be read as the wrong map."""
    text = "".join(rows)
    if "_" in text and not options.wall:
        has_spaces = not separator and "." not in text and any(" " in row.strip() for row in rows)
        # Such a maze has a wall down its left side, or else spaces or dots between its walls.
        is_floor = {" ", "."}.isdisjoint(text) and any(row[:1] == "_" for row in rows[1:])
        if has_spaces or (not is_floor and ("|" in text or not BOXES.isdisjoint(text))):
            raise GridError(
                "'_' could be a wall below its cell, which cannot be read; redraw the maze with "
                "+--+, or if '_' is an open cell, name the walls with --wall"
            )
    # One typo among symbols that spaces separate must not turn every space into a cell.
    sample = sample_of(rows)
    words = [word for row in dict.fromkeys(sample) for word in row.split()]
    long = [word for word in words if len(word) > 1]
    if options.format or len(long) != 1 or len(word := long[0]) > 3 or is_value(word, options):
        return
    has_spaced_row = any(len(row) > 1 and word not in row for row in map(str.split, sample))
    is_even = len({len(row.rstrip()) for row in sample}) == 1
    symbols = set(words) - {word} if is_even else set("".join(words))
    if has_spaced_row and has_open_symbol(symbols, options) and not DRAWN.isdisjoint(word):
        raise GridError(
            f"{quote(word)} stands among cells that spaces separate; "
            f"if the spaces are cells too, give --format {format_name}"
        )
