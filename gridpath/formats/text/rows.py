"""Read any text of rows, whatever titles, headers and other maps it holds.

`prose` finds the lines that are rows, `parts` groups them into maps, and `separators` shows how
their cells are written. This module picks one map and reads its header.
"""

import re

from gridpath.errors import GridError, quote
from gridpath.formats.choice import ALL, choose, find
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source
from gridpath.formats.text import beside, characters, parts, prose, separators
from gridpath.formats.text.parts import Part
from gridpath.model.arrays import check_size, size_text
from gridpath.model.info import Choice

_IMPLIED_K = {1: 0, 2: 1}  # The header `N` implies K = 0, and `N M` implies K = 1.
_KNIGHTS_INPUT = r"\s*+\d++ *+\n(\d++ \d++) *+((?:\n[01](?: [01])++ *+)++)\s*+"


def read(source: Source, options: Options) -> Sheet:
    is_spaced = " 0" in source.head  # Other files are spared compiling the pattern.
    if is_spaced and not options.layer and (knights := re.fullmatch(_KNIGHTS_INPUT, source.text)):
        height = knights[2].count("\n")
        if knights[1] == f"{len(knights[2].split()) // height} {height}":
            raise GridError(
                "the first number could be the K of Baekjoon 1600; "
                "use solve --problem 1600, or if it counts tests, give --layer 1"
            )
    lines = source.lines()
    kinds = prose.kinds_of(lines, options)
    found = parts.parts_in(lines, kinds, options)
    names = parts.names_of(lines, found, options.layer)
    at = find(names, options.layer)
    whole = range(found[0].top, found[-1].rows[-1] + 1)
    may_be_one = prose.PROSE not in kinds[whole.start : whole.stop]
    if len(found) > 1 and not (may_be_one and options.layer == ALL and at is None):
        choice = choose(names, options.layer, may_be_one=may_be_one)
        part = found[choice.at]
        sheet = _read_part(lines, part, options, has_title=False)
        place = f"lines {part.top + 1} to {part.rows[-1] + 1}"
        sheet.notes.append(f"read map {choice.at + 1} of {len(found)}: {place}")
        sheet.choice = choice
        beside.read_remarks(sheet, list(map("\n".join, parts.gaps_of(lines, found))), choice.at)
        return sheet

    part = found[0] if len(found) == 1 else Part(whole.start, whole)
    above, below = lines[: part.top], lines[part.rows[-1] + 1 :]
    notes = prose.skipped_note("above", above) + prose.skipped_note("below", below)
    sheet = _read_part(lines, part, options, has_title=bool(notes))
    if notes:
        sheet.notes[:0] = notes
        beside.read_remarks(sheet, ["\n".join(above + below)] * 2, 0)
    if len(found) > 1 or at is not None:
        sheet.choice = Choice(tuple(names), -1 if at is None else at)
    return sheet


def _read_part(lines: list[str], part: Part, options: Options, has_title: bool) -> Sheet:
    top, indices, header = part
    body = indices if header else indices[1:]
    texts = [lines[row] for row in body]
    if prose.header_in(lines[top]) and not _is_row(lines[top], texts, part, options):
        header = header or prose.header_in(lines[top])
        check_size(parts.size_in(header))
    else:
        body = range(top, indices[-1] + 1) if header else indices
        header = ""
    rows = characters.Rows([lines[row] for row in body], [row + 1 for row in body])
    separator = separators.separator_of(rows.texts, options)
    format_name = options.format or separators.format_of(rows.texts, separator)
    if format_name == "table":
        from gridpath.formats.text import table

        sheet = table.read(rows, separator or " ", options, bool(header), has_title)
    elif format_name == "drawn":
        size = parts.size_in(header) if header else None
        sheet = characters.drawn(rows, separator, options, size)
    else:
        sheet = characters.packed(rows, separator)
    sheet.format = format_name
    sheet.is_packed = separator == separators.PACKED
    if header:
        _apply_header(sheet, header, top + 1)
    return sheet


def _is_row(line: str, body: list[str], part: Part, options: Options) -> bool:
    """Return whether a first line that is written like a header is in fact a row."""
    sample = separators.sample_of(body or [line])
    separator = separators.separator_of(sample, options)
    cells = separators.cells_of(line, separator)
    widths = {len(separators.cells_of(row, separator)) for row in sample}
    if len(cells) not in widths or " " in cells:
        return False
    has_valid_cells = {"", "0", "1", *options.symbols}.issuperset(cells)
    is_among_numbers = bool(body and re.search("[2-9]", "".join(sample)))
    if not part.header:  # It does not give the size of the rows, so it is a row if it can be.
        return options.takes_any_number or has_valid_cells or is_among_numbers or len(cells) > 3
    takes_values = options.values or options.threshold is not None
    could_be_row = takes_values or (options.wall and is_among_numbers)
    if not all(cells) or not (could_be_row or (has_valid_cells and len(cells) > 1)):
        return False
    if options.format and not options.frame:
        return options.format == "table"
    return not options.skips(f"line {part.top + 1} could be a header with the size, or a row")


def _apply_header(sheet: Sheet, header: str, line: int) -> None:
    numbers, size, shape = header.split(), parts.size_in(header), sheet.cells.shape
    if shape != size:
        if len(numbers) != 2 or shape != size[::-1]:
            sizes = f"{size_text(size)} but the rows are {size_text(shape)}"
            raise GridError(f"line {line}: the header says {sizes}")
        sheet.notes.append("the header gives the columns first, as in Baekjoon 1261")
    sheet.k = int(numbers[2]) if len(numbers) == 3 else _IMPLIED_K[len(numbers)]
    sheet.k_is_implied, sheet.has_header = len(numbers) == 2, True
    if sheet.k < 0:
        raise GridError(f"line {line}: K is {quote(sheet.k)}; it must be 0 or more")
