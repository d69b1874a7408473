"""Read and write a case in its judge's format. Nothing is guessed here."""

import json
import re

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.formats.source import Source, within
from gridpath.judges import Judge
from gridpath.judges.cases import Case
from gridpath.model import arrays

_NUMBER = "[0-9]{1,4000}"
# An example that is copied from LeetCode's page has this text around it.
_BEFORE_GRID = r"\s*(Example \d+:\s*)?(Input:?\s*)?(grid\s*=\s*)?(?=\[)"
_AFTER_INPUT = r"\s*(Output\b.*)?"


def write(judge: Judge, case: Case) -> str:
    k = case.k + judge.kept
    if judge.method:
        arguments = [case.walls.tolist(), k][: len(judge.header.split())]
        return "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in arguments)
    rows, columns = case.walls.shape
    numbers = dict.fromkeys("NHn", rows) | dict.fromkeys("MW", columns) | {"K": k}
    header = "".join(str(numbers.get(letter, letter)) for letter in judge.header)
    digits = (case.walls == judge.wall).view(np.uint8) + ord("0")
    lines = [judge.separator.join(row.tobytes().decode()) for row in digits]
    return "\n".join([header, *lines, ""])


def read(judge: Judge, content: str | bytes, name: str = "") -> Case:
    """Read a case. The judge's limits are not enforced, since the answer is defined beyond them."""
    with within(name):
        text = Source(content).text
        return _read_arguments(judge, text) if judge.method else _read_rows(judge, text)


def _read_rows(judge: Judge, text: str) -> Case:
    lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    given: dict[str, int] = {}
    for names in judge.header.split("\n"):
        number, line = next(lines, (0, ""))
        words = line.split()
        if len(words) != len(names.split()) or not all(re.fullmatch(_NUMBER, w) for w in words):
            found = f"line {number} is {quote(line)}" if number else "the input ends"
            raise GridError(f"{found}, where {judge.title} has '{names}', in whole numbers")
        given |= dict(zip(names.split(), map(int, words), strict=True))
    height, width = (next(side for side in sides if side in given) for sides in ("NHn", "MWn"))
    if not (given[height] and given[width]):
        raise GridError(f"line {number}: the map has no cells")
    rows = []
    for number, line in lines:
        rows.append(row := "".join(line.split()).encode(errors="replace"))
        if len(rows) > given[height]:
            raise GridError(
                f"line {number} is past the last row, since {height} is {len(rows) - 1}"
            )
        if row.translate(None, b"01"):
            stray = next(cell for cell in line if cell not in "01" and not cell.isspace())
            raise GridError(f"line {number} holds {quote(stray)}; a cell is 0 or 1")
        if len(row) != given[width]:
            sizes = f"{width} in '{names}' is {quote(given[width])}"
            raise GridError(f"line {number} has {len(row)} cells, but {sizes}")
    if len(rows) < given[height]:
        sizes = f"{height} in '{names}' is {quote(given[height])}"
        raise GridError(f"the input ends after {len(rows)} rows, but {sizes}")
    digits = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
    only_k = judge.k_range(*digits.shape)[0] if judge.k_range else 0
    return Case((digits == ord(str(judge.wall))).view(np.uint8), given.get("K", only_k))


def _read_arguments(judge: Judge, text: str) -> Case:
    def fault(at: int, wanted: str) -> GridError:
        rest = text[at:].lstrip()
        line = text.count("\n", 0, len(text) - len(rest)) + 1
        found = f"line {line} has {quote(rest.splitlines()[0])}" if rest else "the input ends"
        return GridError(f"{found}, where {judge.title} has {wanted}")

    if not (before := re.match(_BEFORE_GRID, text)):
        raise fault(0, "the grid as JSON")
    try:
        rows, at = json.JSONDecoder().raw_decode(text, before.end())
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise GridError(f"{place}: the grid is not JSON: {error.msg}") from None
    except (ValueError, RecursionError):  # It has thousands of digits or of brackets.
        raise GridError("the grid must be a list of rows of 0 and 1") from None
    if (walls := arrays.flags(rows, "the grid")).ndim != 2:
        raise GridError("the grid must be a list of rows of 0 and 1")
    k = 0
    if judge.k_range:
        pattern = re.compile(rf"\s*+,?\s*+(?:{judge.k_name}\s*=\s*)?({_NUMBER})")
        if not (number := pattern.match(text, at)):
            raise fault(at, f"{judge.k_name}, a whole number from 0 up")
        k, at = int(number[1]) - judge.kept, number.end()
    if not re.fullmatch(_AFTER_INPUT, text[at:], re.DOTALL):
        raise fault(at, "nothing more")
    return Case(walls.astype(np.uint8), k)
