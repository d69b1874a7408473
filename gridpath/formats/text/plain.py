"""Read a text of rows, in the format `contest`, `table` or `drawn`.

Most such texts are a block of equal rows, perhaps under a header with its size, and can mean only
one thing. They are read here with no work for each row. Any other text is left to `rows`, which
would read these in the same way.
"""

import numpy as np

from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source


def read(source: Source, options: Options) -> Sheet:
    is_steered = options.format or options.layer or options.symbols or options.takes_any_number
    if not is_steered and (sheet := read_equal_rows(source.text)):
        return sheet
    from gridpath.formats.text import rows

    return rows.read(source, options)


def read_equal_rows(text: str) -> Sheet | None:
    """Return None unless the text is just such a block."""
    if not text.isascii():
        return None
    data = text.encode().rstrip(b"\n") + b"\n"
    if data.endswith(b" \n"):  # A loop that prints cells often leaves a space after the last.
        data = data.replace(b" \n", b"\n")
    if sheet := _block(data, 0):
        return sheet
    top = data.index(b"\n") + 1
    header = data[:top].split()
    if top > 40 or not 0 < len(header) <= 3 or not all(map(bytes.isdigit, header)):
        return None
    if not (sheet := _block(data, top)):
        return None
    if [header[0], header[:2][-1]] != [b"%d" % side for side in sheet.cells.shape]:
        return None
    # The header `N` implies K = 0, and `N M` implies K = 1.
    sheet.k = int(header[2]) if len(header) == 3 else len(header) - 1
    sheet.k_is_implied, sheet.has_header = len(header) == 2, True
    return sheet


def _block(data: bytes, top: int) -> Sheet | None:
    """Read the lines from the offset `top`, if they are equal rows of the commonest symbols."""
    length = data.find(b"\n", top) + 1 - top
    # In a single column with no header, the first line could be the header `N`.
    if length < (2 if top else 3) or (len(data) - top) % length:
        return None
    lines = np.frombuffer(data, np.uint8, offset=top).reshape(-1, length)
    separator = data[top + 1 : top + 2].strip(b"01#.SEG\n")
    if not (lines[:, -1] == ord("\n")).all():
        return None
    # A separated row of up to three cells could be a header or a pair of coordinates.
    if separator and (separator not in b" ,;\t" or length < 8 or length % 2):
        return None
    if separator and not (lines[:, 1:-1:2] == ord(separator)).all():
        return None
    cells = lines[:, : -1 : 1 + len(separator)]
    digits = cells - np.uint8(ord("0"))
    if digits.max() <= 1:
        sheet = Sheet(digits)
        sheet.format = "table" if separator.strip(b" ") else "contest"
    elif not separator and not (symbols := cells.tobytes()).translate(None, b"#.SEG"):
        sheet = Sheet.of_characters(symbols.decode(), cells.shape)
        sheet.format = "drawn"
    else:
        return None
    first = 2 if top else 1
    sheet.lines, sheet.is_packed = range(first, first + len(cells)), not separator
    return sheet
