"""Nested lists, as JSON, source code, LeetCode and NumPy's `print` write them."""

import itertools
import json
import re
from typing import Any

from gridpath.errors import GridError, quote
from gridpath.formats import drawn, rows
from gridpath.formats.literals import Found, scan
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source

_K = r"""(?<![\w.])[kK]["']?\s*[:=]\s*["']?([^\s,;"'})]*)"""


def read(source: Source, options: Options) -> Sheet:
    found, around = _json_object(source.text) or scan(source.text)
    chosen = _choose(found, options)
    sheet = _sheet(chosen.value, options)
    remark = re.sub(_K, " ", around)
    budgets = {k.removesuffix(".0") for k in re.findall(_K, around)}
    if not budgets and re.fullmatch(r"[\s,]*-?[0-9]+\s*", around):  # LeetCode's own test input
        budgets = {around.replace(",", "").strip()}
    if len(budgets) > 1 or not all(re.fullmatch("[0-9]{1,4000}", k) for k in budgets):
        raise GridError(
            f"k is {' and '.join(map(quote, sorted(budgets)))}; it must be one whole number"
        )
    sheet.k = int(budgets.pop()) if budgets else None
    remark = " ".join(re.sub(rf"\b{re.escape(chosen.name)}\b", "", remark, count=1).split())
    if re.search(r"[^\W\d_]{2}", remark):
        sheet.notes.append(f"skipped the text around the list: {quote(remark.strip(' =:,;'))}")
    return sheet


def _json_object(text: str) -> tuple[list[Found], str] | None:
    """The tables in a JSON object, and its other members as text."""
    opening = re.search(r'\{\s*"', text)
    if not opening or "[" in text[: opening.start()]:
        return None
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    try:
        members, end = decoder.raw_decode(text, opening.start())
    except (ValueError, RecursionError):
        return None
    found = [Found(name, value) for name, value in members.items() if _is_table(value)]
    names = {name for name, _ in found}
    rest = [
        f"k={str(value)[:5000].replace(' ', '')}"
        if name in ("k", "K")
        else re.sub(r"\W", "_", name)
        for name, value in members.items()
        if name not in names and value is not None
    ]
    if not found or "[" in text[end:]:
        return None
    return found, " ".join([text[: opening.start()], *rest, text[end:]])


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | str)


def _choose(found: list[Found], options: Options) -> Found:
    names = ", ".join(quote(name) for name, _ in found[:8])
    if not found:
        raise GridError("there is no list of rows here, such as [[0, 1], [0, 0]]")
    if options.layer is not None:
        found = [table for table in found if table.name == options.layer]
        if not found:
            raise GridError(f"there is no list called {quote(options.layer)}; there is {names}")
    if len(found) > 1:
        raise GridError(f"there are {len(found)} lists ({names}); name the map's with --layer")
    return found[0]


def _sheet(value: list[Any], options: Options) -> Sheet:
    if all(isinstance(row, str) for row in value):
        return _row_strings(value, options)
    shape, level = [len(value)], value
    while list in (kinds := set(map(type, level))):
        if len(shape) == 3:
            raise GridError("lists nest three deep at most")
        for number, item in enumerate(level):
            if not isinstance(item, list):
                raise GridError(f"{quote(item)} stands where a row should (row {number})")
            if len(item) != len(level[0]):
                raise GridError(f"row {number} has {len(item)} cells but row 0 has {len(level[0])}")
        shape.append(len(level[0]))
        level = list(itertools.chain.from_iterable(level))
    if not level:
        raise GridError("the map is empty")
    if shape[1:] == [1] and all(
        isinstance(row, str) and re.fullmatch("[01]{2,}", row) for row in level
    ):
        return _row_strings(level, options)
    if len(shape) == 1 or dict in kinds:
        raise GridError("a map is a list of rows, each a list of cells or a string")
    return Sheet.of_words(map(str, level), tuple(shape))


def _row_strings(strings: list[str], options: Options) -> Sheet:
    if any("\n" in row for row in strings):
        raise GridError("a row's string holds a line break")
    if rows.is_spaced(strings[:24], options._replace(format="drawn")):
        sheet = drawn.cut("\n".join(strings), 0, True, options)
    else:  # inside quotes, every space is meant
        for number, row in enumerate(strings):
            if not row or len(row) != len(strings[0]):
                raise GridError(
                    f"row {number} has {len(row)} cells but row 0 has {len(strings[0])}"
                )
        sheet = Sheet.of_characters("".join(strings), (len(strings), len(strings[0])))
    sheet.lines = None
    return sheet
