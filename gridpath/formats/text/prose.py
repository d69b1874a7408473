"""Tell the rows of a text map from the titles, labels and remarks around them.

Each line is first judged alone, by whether it holds words. A line with words is then compared with
the rows. If it could be a mistyped row it counts as one, so that a typo ends in an error and not in
a smaller map.
"""

import re

from gridpath.errors import GridError, quote
from gridpath.formats.legend import DRAWN
from gridpath.formats.options import Options
from gridpath.formats.text import separators

# Each kind of line has a letter, so that a regular expression can search the kinds of a whole text.
ROW = "r"
EMPTY_ROW = "e"  # Only delimiters, in a table whose open cells are left empty.
NUMBERS = "n"  # Only numbers, beside a drawing: a header, a label or an answer.
PROSE = "p"
BLANK = " "

_JUDGED = 100  # Only this many characters of a line are searched for words.
_LIKE_DIGITS = set("01OolI")
_REMARKED_HEADER = r"\s*([1-9]\d* +[1-9]\d*(?: +\d+)?)\s+(?:#|//) *[^\W\d].*"  # `3 4 1  # N M K`
_PROSE_WITHOUT_WORDS = "|".join(
    (
        r"\b[KkNnMm] ?[=:]|^\w =$",  # `K = 3` or `A =`
        r"^[NnHhRr] [MmWwCc]( [Kk])?$|^[2-9]\d* ?x ?\d+$|^\d{4}-\d\d-\d\d",  # `N M`, `3x4`, a date
        r"""^(?P<rule>[`'"=~*_-])(?P=rule){2,}$|^[`"']+\)?;$""",  # a rule, or a string's end
        r"^;+ *\d+$|^; [^;]*$|\ufffd{2}",  # a Sokoban label, or words in another encoding
    )
)


def kinds_of(lines: list[str], options: Options) -> str:
    """Return one letter for each line, which says what kind of line it is."""
    kinds = {line: _first_look(line, options) for line in dict.fromkeys(lines)}
    rows = [line for line, kind in kinds.items() if kind == ROW]
    marks = set("".join(separators.sample_of(rows)))
    is_drawing = marks & DRAWN.union(options.wall) - {" "} and not any(map(str.isdigit, marks))
    if not is_drawing:
        kinds = {line: kind.replace(NUMBERS, ROW) for line, kind in kinds.items()}
        rows = [line for line, kind in kinds.items() if kind == ROW]
    if not rows:  # The cells themselves may be words.
        return "".join(ROW if line.strip() else BLANK for line in lines)
    if others := [line for line, kind in kinds.items() if line and kind != ROW]:
        has_header = len(rows) > 1 and " " in header_in(rows[0])
        model = _Rows(rows[1:] if has_header else rows, options)
        places = [at for at, line in enumerate(lines) if kinds[line] == ROW]
        model.inner_lines = set(lines[places[0] : places[-1]])
        kinds |= {line: model.second_look(line, kinds[line]) for line in others}
    return "".join(map(kinds.__getitem__, lines))


def header_in(line: str) -> str:
    """Return a line's numbers, such as `3 4 1`, if it is written as a header is, or else ''."""
    if remarked := ("#" in line or "/" in line) and re.fullmatch(_REMARKED_HEADER, line):
        line = remarked[1]
    text = " ".join(line[:5000].replace(",", " ").replace(";", " ").split())
    is_header = re.fullmatch(r"[1-9][0-9]{0,17}( [1-9][0-9]{0,17}( -?[0-9]{1,4000})?)?", text)
    return text if is_header else ""


def skipped_note(side: str, lines: list[str]) -> list[str]:
    """Return a note on the lines that were skipped above or below a map, if there are any."""
    lines = list(filter(None, (line.strip().rstrip(" \t,;") for line in lines)))
    count = "1 line" if len(lines) == 1 else f"{len(lines)} lines"
    return [f"skipped {count} {side} the map: {quote(lines[0])}"] if lines else []


def _first_look(line: str, options: Options) -> str:
    if not line.strip(" \t\f\v,;"):
        return BLANK
    bare = line.strip()[:_JUDGED]
    if not bare.strip("0123456789 ,") or re.fullmatch(_REMARKED_HEADER, bare):
        return NUMBERS
    if not bare.strip("#. +|%X"):  # Most rows of a drawing need no search for words.
        return ROW
    has_word = any(_is_word(run[0], options) for run in re.finditer(r"[^\W\d_]{2,}", bare))
    if has_word or re.search(_PROSE_WITHOUT_WORDS, bare):
        return PROSE
    return NUMBERS if re.fullmatch(r"#\d+|\d+[.):]|[-=]+ \d+ [-=]+|-1( -1)*", bare) else ROW


def _is_word(letters: str, options: Options) -> bool:
    """Return whether a run of letters is language, and not cells such as `SXXE` or `TRUE`."""
    lower = letters.lower().replace("true", "").replace("false", "")
    if lower in ("nan", "inf", "infinity") or any(s in letters for s in options.symbols if s):
        return False
    is_capitalised = len(letters) > 3 and letters.istitle()
    return len(set(lower)) > 1 and (is_capitalised or not set(lower) <= set("xsegfab"))


class _Rows:
    """The separator, the widths and the symbols of the lines that are plainly rows."""

    inner_lines: set[str]  # The lines between the first row and the last.

    def __init__(self, rows: list[str], options: Options) -> None:
        self.options = options
        self.separator = separators.separator_of(rows, options)
        self.is_table = self.separator not in (separators.PACKED, separators.BLANKS)
        sample = [separators.cells_of(row, self.separator) for row in separators.sample_of(rows)]
        self.widths = set(map(len, sample))
        self.symbols = set(options.symbols).union(*sample)
        self.has_empty_rows = not separators.spells_open_cells(self.symbols, options)
        if self.symbols & {"0", "1"}:
            self.symbols |= _LIKE_DIGITS

    def second_look(self, line: str, kind: str) -> str:
        """Return the kind of a line that did not look like a row by itself."""
        if kind == BLANK:
            is_row = self.is_table and self.separator in line and self.has_empty_rows
            return EMPTY_ROW if is_row else BLANK
        cells = separators.cells_of(line, self.separator)
        is_as_wide = len(cells) == max(self.widths)
        if kind == NUMBERS and (is_as_wide or line.strip()[0].isdigit()):
            return ROW if is_as_wide else NUMBERS
        is_row = self._has_known_cells(cells) or (is_as_wide and self._is_new_row(line, cells))
        return ROW if is_row else PROSE

    def _has_known_cells(self, cells: list[str]) -> bool:
        """The further a line is from a row's width, the more of its cells must be known."""
        filled = [cell for cell in cells if cell.strip()]
        known = sum(cell in self.symbols for cell in filled) / max(len(filled), 1)
        misfit = min(abs(len(cells) - width) for width in self.widths)
        if known >= (1 / 2 if misfit == 0 else 3 / 5 if misfit <= 2 else 1):
            return misfit <= 2 or not _LIKE_DIGITS.issuperset(filled)
        # The line may also be a whole row with a remark before or after it.
        width = max(self.widths)
        return len(cells) > width > 1 and any(
            self.symbols.issuperset(part) and len("".join(part).strip()) >= width
            for part in (cells[:width], cells[-width:])
        )

    def _is_new_row(self, line: str, cells: list[str]) -> bool:
        """Judge a line that is as wide as the map, but has symbols that no other row has."""
        bare = line.strip()
        is_quoted = bare.startswith('"') and not self.separator
        has_stray_space = " " in cells and " " not in self.symbols
        if is_quoted or has_stray_space or re.match(r"[`']|; |.*[:=]", bare):
            return False
        if self.is_table:  # If this is the table's header, `frame` will leave it out.
            is_full = sum(map(bool, cells)) >= max(1, len(cells) - 1)
            return is_full and (len(cells) > 2 or not cells[0] or " " not in "".join(cells))
        if self.options.frame:
            return self.options.frame == "keep"
        is_lid = bare.startswith("___") or (bare.startswith("---") and "|" in self.symbols)
        is_terrain = line in self.inner_lines and bare.isalpha() and not bare.istitle()
        if is_lid or is_terrain or not bare.strip("\ufffd"):
            return True
        is_underline = len(set(bare)) == 1 and "0" in self.symbols
        if not self.options.wall and (bare.istitle() or is_underline or self.separator):
            return False
        raise GridError(
            f"{quote(line)} could be a title or a row; give --frame skip or --frame keep"
        )
