"""Contest text: an optional header, then rows of 0 and 1, packed or spaced."""

import re

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.grid import Grid, annotate

_HEADER = re.compile(r"\s*([1-9]\d{0,17})(?:\s+([1-9]\d{0,17})(?:\s+(-?\d{1,4000}))?)?\s*")


def read(text: str) -> Grid:
    first_line = 1 + text[: len(text) - len(text.lstrip())].count("\n")
    lines = text.strip().split("\n")
    rows = ["".join(line.split()) for line in lines]
    header, k = _HEADER.fullmatch(lines[0]), None
    if header:
        size = int(header[1]), int(header[2] or header[1])
        found = len(rows) - 1, len(rows[-1])
        if size == found or (size[::-1] == found and not header[3]):
            k = int(header[3]) if header[3] else int(bool(header[2]))
            rows, first_line = rows[1:], first_line + 1
        elif rows[0].strip("01") or len(rows[0]) != found[1]:
            raise GridError(
                f"line {first_line}: the header says {size[0]}x{size[1]} "
                f"but the rows are {found[0]}x{found[1]}"
            )
    if k and k < 0:
        raise GridError(f"line {first_line - 1}: K is {quote(k)}; it must be 0 or more")
    for line, row in enumerate(rows, first_line):
        if len(row) != len(rows[0]):
            raise GridError(
                f"line {line} has {len(row)} cells but the first row has {len(rows[0])}"
            )
    cells = np.frombuffer("".join(rows).encode("ascii", "replace"), np.uint8) - ord("0")
    if cells.max() > 1:
        row_index, column = divmod(int(np.argmax(cells > 1)), len(rows[0]))
        place = f"line {first_line + row_index}, cell {column + 1}"
        raise GridError(f"{place}: {quote(rows[row_index][column])} is not 0 or 1")
    grid = annotate(Grid(cells.reshape(len(rows), -1)), k)
    grid._k_is_implied = bool(k and header and not header[3])
    return grid
