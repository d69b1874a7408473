"""Recognise files that describe a map without being a grid, and say how to save them as one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gridpath.errors import GridError
from gridpath.formats.choice import NoChoiceError
from gridpath.formats.legend import Legend
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source

_IS_LIST = (
    "this is a list of edges or of coordinates, not a grid; "
    "save the map as rows of cells, with 1 for a wall and 0 for an open one"
)
_PAIR = r"[(\[]\s*-?\d+,\s*-?\d+\s*[)\]]"
# A line of a list begins with a position, a DIMACS arc, or two nodes and a link or a weight.
_RECORD = (
    rf"""\s*(\{{?["']?{_PAIR}["']?[ ,;\t:-]+\S|- {_PAIR}|[ae] \d+ \d+|\S+ (--|->) \w|\w+ \w+ \{{)"""
)
_COLUMNS = (
    r"(?i)\A\W*(source\W+target|src\W+dst|from\W+to|u\W+v|node_?1\W+node_?2)|<graphml"
    r"|\A\W*(x\W+y|y\W+x|row\W+col\w*)(\W+[a-z]{4}|[^\w\n]*\n)"
)
_KEY = r"""(?i)\b((wall|obstacle|barrier)(s|_?(cells|coord\w*|pos\w*))|blocked)["']?\s*[:=]"""
# After such a key, YAML or JSON may give a pair, an object with an x, or a YAML list of two.
_KEYED_POSITION = (
    rf"""{_KEY}\D{{0,60}}?({_PAIR}|["' ]\d+, ?\d+["'\n]|\b(x|row)["']?:|- \d+\s+- \d+\s+- [-!])"""
)


@contextmanager
def named(source: Source, options: Options) -> Iterator[None]:
    """If the file cannot be read because it is no grid, say that in place of the first fault."""
    try:
        yield
    except GridError as error:
        is_named_mat = not source.is_text and source.name.endswith(".mat")
        if is_named_mat or re.match(rb"MATLAB \d\.\d MAT", source.data):
            advice = "save the matrix with writematrix(A, 'map.csv')"
            raise GridError(f"this is a MATLAB file; {advice}") from None
        may_be_list = source.is_text and not isinstance(error, NoChoiceError)
        if may_be_list and _is_list(source.head, options):
            raise GridError(_IS_LIST) from None
        raise


def _is_list(text: str, options: Options) -> bool:
    lines = [line[:200] for line in text.split("\n") if line.strip() and line[0] not in "#%"]
    if len(lines) > 2 and 2 * sum(bool(re.match(_RECORD, line)) for line in lines) > len(lines):
        return True
    if options.values or options.threshold is not None:
        return False
    return bool(re.search(_COLUMNS, "\n".join(lines)) or re.search(_KEYED_POSITION, text))


def refuse_coordinates(sheet: Sheet, text: str, options: Options) -> None:
    """Refuse a narrow table whose rows are most likely positions. `text` is the file's beginning.

    With `--values`, `--threshold` or `--format`, the user has said that the table is a map.
    """
    rows, width = len(sheet.cells), sheet.cells.shape[-1]
    if options.values or options.threshold is not None or options.format:
        return
    # Under `--wall` any text passes for a cell, even half of a pair.
    if (
        options.wall
        and re.search(r"[\[,]", "".join(sheet.symbols or ()))
        and _is_list(text, options)
    ):
        raise GridError(_IS_LIST)
    if sheet.is_packed or not (width in (2, 3) or rows == 2):
        return
    legend = Legend(sheet)
    numbers = legend.spread(legend.numbers).reshape(rows, -1)
    has_key = re.search(_KEY, text)
    if not (numbers == np.floor(numbers)).all():
        return
    if numbers.max() <= 1:  # Only a heading, or a width that is not 2, shows what these are.
        has_size = re.search(r"(?i)\b(width|col\w*|size|dim\w*)\W+(?!2\b)\d", text)
        is_list = width == 2 and ((has_key and has_size) or re.search(_COLUMNS, text))
    elif width == 2:
        is_list = rows > 2 or has_key or re.search(_COLUMNS, text)
    else:  # These may be triples, or a row of x and a row of y.
        is_sorted = rows > 4 and (np.diff(numbers[:, :2].astype(float), axis=0) >= 0).all(0).any()
        is_list = has_key or (is_sorted and not options.wall)
    if is_list and 2 * len(np.unique(numbers, axis=0)) >= rows:  # Few positions are listed twice.
        raise GridError(_IS_LIST)
