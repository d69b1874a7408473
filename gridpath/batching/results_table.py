"""The table of results that `batch` and `scen` write, as CSV or JSON Lines. Users keep these."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gridpath.errors import printable
from gridpath.model.result import Result

COLUMNS = ("map", "k", "found", "length", "steps", "cost", "walls", "seconds", "error")
_MEASURES = ("k", "found", "length", "steps", "cost", "walls")
_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_JSON_ROW = re.compile(rb'{"map": ".*", "k": \w+, "found": ')
_HEADER = re.compile(rb"\W*" + r"\W+".join(COLUMNS).encode())  # A spreadsheet may add quotes.
_FOUND_IN_CSV = re.compile(rb'(?:(?:"[^"]*")+|[^,]*),\d*,(\w*)')
_FOUND_IN_JSON = re.compile(rb'", "k": \w+, "found": (\w+)')

Row = dict[str, Any]


def answer(name: str, result: Result, seconds: float) -> Row:
    measures = {measure: getattr(result, measure) for measure in _MEASURES}
    return {"map": name, **measures, "seconds": round(seconds, 6), "error": None}


def failure(columns: Sequence[str], name: str, k: int | None, error: str) -> Row:
    return dict.fromkeys(columns) | {"map": name, "k": k, "error": printable(error)}


class Table:
    """Encodes rows as CSV or JSON Lines. For a terminal, it also escapes control characters."""

    def __init__(self, columns: Sequence[str], is_json: bool, is_terminal: bool = False) -> None:
        self.columns, self.is_json, self._is_terminal = columns, is_json, is_terminal
        self.header = b"" if is_json else f"{','.join(columns)}\n".encode()

    def encode(self, rows: Iterable[Row]) -> bytes:
        return "".join(map(self._line, rows)).encode()

    def found(self, record: bytes) -> bool | None:
        """Return the `found` column of an encoded row, without parsing its possibly long path."""
        match = _FOUND_IN_JSON.search(record) if self.is_json else _FOUND_IN_CSV.match(record)
        return {b"true": True, b"false": False}.get(match[1]) if match else None

    def _line(self, row: Row) -> str:
        row = row | {"map": _as_unicode(row["map"])}
        if self.is_json:
            return json.dumps({column: row.get(column) for column in self.columns}) + "\n"
        return ",".join([self._cell(row.get(column)) for column in self.columns]) + "\n"

    def _cell(self, value: Any) -> str:
        if value is None or isinstance(value, bool):
            return {None: "", True: "true", False: "false"}[value]
        if not isinstance(value, str | list):
            return str(value)
        text = json.dumps(value, separators=(",", ":")) if isinstance(value, list) else value
        if text.startswith(_FORMULA):  # A spreadsheet would run this as a formula.
            text = "'" + text
        if self._is_terminal:
            text = printable(text)
        # Some spreadsheets split at semicolons and tabs, which the `csv` module would not quote.
        needs_quotes = any(mark in text for mark in ',;\t"\r\n')
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def is_table(head: bytes) -> bool:
    """Whether these first bytes are those of a results table."""
    return bool(_HEADER.match(head) or _JSON_ROW.match(head))


def is_cut_short(head: bytes) -> bool:
    """Whether a file is empty, or holds only the start of a results table's first line."""
    is_open_row = head.startswith(b'{"map": "') and b"\n" not in head and head[-1:] != b"}"
    return (
        is_open_row or b'{"map": "'.startswith(head) or ",".join(COLUMNS).encode().startswith(head)
    )


def read_rows(path: str, is_json: bool) -> Iterator[Row]:
    """Yield the rows of a table that `batch` wrote."""
    with open(path, encoding="utf-8", newline="") as file:
        if is_json:
            yield from map(json.loads, file)
            return
        for record in csv.DictReader(file):
            yield {column: _value(column, text) for column, text in record.items()}


def _value(column: str, text: str) -> Any:
    if column not in ("map", "error"):
        return json.loads(text.replace("inf", "Infinity") or "null")
    return text[1:] if text[:1] == "'" and text[1:].startswith(_FORMULA) else text or None


def _as_unicode(name: str) -> str:
    r"""Return a file's name, with each byte that is not UTF-8 written as \xNN."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
