"""Tell a title or a remark, above or below a text map, from the map's own rows.

A line is prose only if it looks like prose and could not be a row, even a mistyped one.
"""

import re
from collections.abc import Iterator

from gridpath.errors import GridError, quote
from gridpath.formats.options import Options

_NOT_WORDS = {"true", "false", "nan", "inf", "infinity"}
_MAP_LETTERS = set("xsegfab")
_RULES = "`'\"=~*-_"
_EMPTY = " \t\f\v,;"
_LIKE_DIGITS = set("01OolI")

Span = tuple[int, int]


def core(text: str, options: Options) -> Span:
    """From the first to the last line that looks nothing like prose."""

    def first(spans: Iterator[Span]) -> Span | None:
        filled = (span for span in spans if text[span[0] : span[1]].strip(_EMPTY))
        return next((s for s in filled if not _looks_like_prose(text[s[0] : s[1]], options)), None)

    top, bottom = first(_downward(text, 0)), first(_upward(text, len(text)))
    if top and bottom:
        return top[0], bottom[1]
    return text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1, len(text.rstrip())


def widen(
    text: str, begin: int, end: int, sample: list[str], separator: str, options: Options
) -> tuple[int, int, list[str]]:
    """Take in each line outside the core that could be a row. Return a note on the rest."""
    notes: list[str] = []
    for side, spans in (("above", _upward(text, begin - 1)), ("below", _downward(text, end + 1))):
        skipped: list[str] = []
        for first, last in spans:
            line = text[first:last]
            if not line.strip(_EMPTY):
                is_row = separator.strip(" ") and separator in line and not skipped
            else:
                is_row = _could_be_row(line, sample, separator, options)
                skipped.append(line.strip(_EMPTY))
            if is_row:
                begin, end, skipped = min(begin, first), max(end, last), []
        if skipped:
            lines = "1 line" if len(skipped) == 1 else f"{len(skipped)} lines"
            notes.append(f"skipped {lines} {side} the map: {quote(skipped[-(side == 'above')])}")
    return begin, end, notes


def _downward(text: str, begin: int) -> Iterator[Span]:
    while begin < len(text):
        end = text.find("\n", begin) % (len(text) + 1)
        yield begin, end
        begin = end + 1


def _upward(text: str, end: int) -> Iterator[Span]:
    while end > 0:
        begin = text.rfind("\n", 0, end) + 1
        yield begin, end
        end = begin - 1


def _looks_like_prose(line: str, options: Options) -> bool:
    bare = line.strip()
    if not bare.strip("01 ,"):
        return False
    if len(bare) > 2 and bare[0] in _RULES and not bare.strip(bare[0]):
        return True
    for match in re.finditer(r"[^\W\d_]{2,}|\b[KkNnMm] ?[=:]", line):
        word = match[0].lower()
        is_word = len(set(word)) > 1 and word not in _NOT_WORDS and not set(word) <= _MAP_LETTERS
        if is_word and not any(symbol in match[0] for symbol in options.symbols if symbol):
            return True
    return False


def _cells(line: str, separator: str) -> list[str]:
    if not separator:
        return list(line.rstrip())
    return [cell.strip(' "') for cell in line.split(separator.strip(" ") or None)]


def _could_be_row(line: str, sample: list[str], separator: str, options: Options) -> bool:
    rows = [_cells(row, separator) for row in sample]
    width = max(map(len, rows), default=0)
    alphabet = {cell for row in rows for cell in row}.union(options.symbols)
    if alphabet & {"0", "1"}:
        alphabet |= _LIKE_DIGITS
    cells = _cells(line, separator)
    filled = [cell for cell in cells if cell.strip()]
    known = sum(cell in alphabet for cell in filled)

    if len(cells) == width and 2 * known >= len(filled):
        return True
    if abs(len(cells) - width) <= 2 and 3 * known >= 2 * len(filled):
        return True
    if known == len(filled) and set(filled) - _LIKE_DIGITS:
        return True
    if len(cells) > width > 1:  # a whole row, with a remark beside it
        parts = cells[:width], cells[-width:]
        if any(alphabet.issuperset(part) and len("".join(part).strip()) >= width for part in parts):
            return True
    if len(cells) != width or (" " in cells and " " not in alphabet) or line.strip()[0] in "`'":
        return False
    if separator.strip(" "):  # a table's own header, which the table's reader weighs
        return len(filled) >= max(1, width - 1) and (width > 2 or not cells[0])
    if options.wall and options.frame is None:
        raise GridError(
            f"{quote(line)} could be a title or a row; give --frame skip or --frame keep"
        )
    return options.frame == "keep" or not (options.frame or separator or line != line.upper())
