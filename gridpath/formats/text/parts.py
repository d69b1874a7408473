"""Group the rows of a text into maps, and find what each map is called.

A judge's input is a series of tests, each a header with a size and that many rows. The number of
tests may come first, and a closing `0 0` or a sample's answer may come last. Any other text is
split at its blank lines and labels.
"""

import bisect
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from gridpath.errors import GridError
from gridpath.formats.options import Options
from gridpath.formats.text import separators
from gridpath.formats.text.prose import BLANK, EMPTY_ROW, PROSE, ROW, header_in

_MOST_MAPS = 20_000
_TITLE = r"(?i)(?:title|name|level|maze|map) *: *(.+)"


class Part(NamedTuple):
    """One map of a text. Lines are given by their indices."""

    top: int  # The header's first line, or the first row if there is no header.
    rows: Sequence[int]
    header: str = ""


def size_in(header: str) -> tuple[int, int]:
    """Return the rows and the columns that `N M K`, `N M` or `N` gives."""
    numbers = header.split()
    return int(numbers[0]), int(numbers[:2][-1])


def parts_in(lines: list[str], kinds: str, options: Options) -> list[Part]:
    filled = [at for at, kind in enumerate(kinds) if kind not in (BLANK, PROSE)]
    remarks = (at for at in range(filled[0], len(lines)) if kinds[at] == PROSE)
    answers = next((at for at in remarks if re.search("(?i)output|answer", lines[at])), len(lines))
    question = filled[: bisect.bisect(filled, answers)]
    for has_count, span, is_swapped in itertools.product((True, False), (1, 2), (False, True)):
        tests = _tests(lines, question[has_count:], span, is_swapped, options)
        is_counted = not has_count or header_in(lines[filled[0]]) == str(len(tests))
        # A map that is one column of ones must not pass for tests that each have one row.
        is_one_test = len(tests) == span == 1 and not has_count
        if is_counted and (is_one_test or any(len(test.rows) > 1 for test in tests)):
            return tests
    parts: list[Part] = []
    is_double_spaced = ROW * 2 not in kinds and EMPTY_ROW not in kinds
    more = f"(?:{BLANK}{ROW})*" if is_double_spaced else f"[{ROW}{EMPTY_ROW}]*"
    for run in re.finditer(f"(?<!{EMPTY_ROW}){EMPTY_ROW}*+{ROW}{more}", kinds):
        top, stop = run.span()
        if top and " " in header_in(lines[top - 1]):
            top -= 1
        parts.append(Part(top, range(top, stop)))
    if sum(len(part.rows) > 1 for part in parts) > 1:
        return _limited(parts)
    # A row that stands alone is no map. The text may be double-spaced.
    inner = [at for at in filled if kinds[at] != EMPTY_ROW]
    top = filled[bisect.bisect(filled, kinds.rfind(PROSE, 0, inner[0]))]
    last = filled[bisect.bisect(filled, (kinds + PROSE).index(PROSE, inner[-1])) - 1]
    return [Part(top, range(top, last + 1))]


def _limited(parts: list[Part]) -> list[Part]:
    if len(parts) > _MOST_MAPS:
        raise GridError(f"it holds more than {_MOST_MAPS} maps, which is the limit")
    return parts


def _tests(
    lines: list[str], filled: list[int], span: int, is_swapped: bool, options: Options
) -> list[Part]:
    """Return the tests that the `filled` lines make, or none if any line is left over.

    Each header takes `span` lines. With `is_swapped` it gives the columns before the rows.
    """
    tests: list[Part] = []
    at = width = 0
    while (body := at + span) < len(filled):
        sizes = [header_in(lines[line]) for line in filled[at:body]]
        if not all(sizes) or (span == 2 and " " in "".join(sizes)):
            return []
        header = " ".join(sizes)
        height, width = size_in(header)[:: -1 if is_swapped else 1]
        # Blank lines are not counted, unless they are rows of a drawing whose floor is spaces.
        rows: Sequence[int] = filled[body : body + height]
        if len(rows) < height:
            rows = range(filled[body - 1] + 1, filled[-1] + 1)[:height]
        if len(rows) < height or not _fits([lines[row] for row in rows[:12]], width, options):
            return []
        _limited(tests).append(Part(filled[at], range(rows[0], rows[-1] + 1), header))
        at = bisect.bisect(filled, rows[-1])
    if not tests or at == len(filled):
        return tests
    last = lines[filled[at]].strip(" \t,;")
    is_closing = re.fullmatch("0([ ,]0)*|-1( -1)*", last)
    is_answer = last.isdecimal() and filled[at] > tests[-1].rows[-1] + 1
    could_be_row = len(tests) == 1 and _fits([last], width, options)
    return tests if at + 1 == len(filled) and (is_closing or is_answer) and not could_be_row else []


def _fits(rows: list[str], width: int, options: Options) -> bool:
    """Return whether the first of these rows has `width` cells."""
    separator = separators.separator_of(rows, options)
    cells = separators.cells_of(rows[0], separator)
    if separator == separators.PACKED and not any(map(str.isdigit, cells)):
        return len(cells) <= width  # An editor may have trimmed spaces from a drawing.
    return len(cells) == width or cells[width:] == [""]


def gaps_of(lines: list[str], parts: list[Part]) -> list[list[str]]:
    """Return the lines above each map, and then those below the last."""
    begins = [0] + [part.rows[-1] + 1 for part in parts]
    ends = [part.top for part in parts] + [len(lines)]
    return [lines[begin:end] for begin, end in zip(begins, ends, strict=True)]


def names_of(lines: list[str], parts: list[Part], layer: str | None) -> list[str]:
    """Return a name for each map, or ''. Of a map's several names, `layer` is preferred."""
    gaps = gaps_of(lines, parts)
    before = [_names(gap[::-1]) for gap in gaps[:-1]]
    after = [_names(gap) for gap in gaps[1:]]
    # Labels stand before their maps, unless the last map is followed by one like the first's.
    styles = {re.sub(r"\d+", "", own[0]) if own else None for own in (after[0], after[-1])}
    called = before
    if any(re.match(_TITLE, line) for line in gaps[-1]):  # `Level 1` may also stand above.
        called = [
            own + [n for n in above if n[-1].isdigit()]
            for own, above in zip(after, before, strict=True)
        ]
    elif after[-1] and not parts[0].header and (not before[0] or len(styles) == 1 < len(parts)):
        called = after
    # A number that labels only one of several maps is a count or an answer.
    if len(parts) > 1 and (parts[0].header or sum(map(bool, called)) == 1):
        called = [[name for name in own if not name.isdigit()] for own in called]
    return [layer if layer in own else next(iter(own), "") for own in called]


def _names(gap: list[str]) -> list[str]:
    """Return the names in the first paragraph: titles, then numbered labels, then the rest."""
    bare = (line.strip(" \t,;") for line in gap)
    ranked = []
    for line in itertools.takewhile(bool, itertools.dropwhile(lambda line: not line, bare)):
        name = line.strip("#/=*[]-:.;'\" ")
        if title := re.match(_TITLE, line):
            ranked.append((0, title[1].strip("'\"")))
        elif name and not re.match(r"[^\W\d][^\d:]*:|\d+ [\d ]+$", line):  # Not `Author: Ann`.
            ranked.append((1 if name[-1].isdigit() else 2, name))
    return [name for _, name in sorted(ranked, key=lambda pair: pair[0]) if name]
