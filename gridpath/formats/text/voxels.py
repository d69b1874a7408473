"""Read Moving AI's `.3dmap`: the line `voxel X Y Z`, then `x y z` for each wall."""

import re

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source
from gridpath.formats.text.prose import skipped_note
from gridpath.model.arrays import check_size

_TRIPLE = r"([0-9]{1,18}+) ++([0-9]{1,18}+) ++([0-9]{1,18}+)"
_HEADER = re.compile(rf"(?im)^ *+(rev_)?voxel ++{_TRIPLE} *+$")
_OTHER_LINE = re.compile(rf"(?m)^(?! *+(?:{_TRIPLE} *+)?$).+")
_COULD_BE_VOXEL = re.compile(r"(?m)^ *+(?:[-+.(]?[0-9]|\S++ ++[0-9]++ ++[0-9])")


def read(source: Source, options: Options) -> Sheet:
    options.refuse("a voxel map", "threshold", "values", "frame")
    text = source.text.replace("\t", " ").replace(",", " ").replace(";", " ")
    if not (header := _HEADER.search(text)):
        raise GridError("a voxel map begins with `voxel X Y Z`, its three sizes")
    sizes = tuple(map(int, header.groups()[1:]))
    check_size(sizes[::-1])
    if 0 in sizes:
        raise GridError(f"{quote(header[0].strip())} has no cells")
    other = _OTHER_LINE.search(text, header.end())
    end = other.start() if other else len(text)
    if other and _COULD_BE_VOXEL.search(text, end):
        raise GridError(
            f"line {_line(text, end)}: {quote(other[0])} is not `x y z`, each from 0 up"
        )
    voxels = np.fromstring(text[header.end() : end].strip(), np.int64, sep=" ").reshape(-1, 3)
    if (outside := (voxels >= sizes).any(axis=1)).any():
        lines = enumerate(text[header.end() : end].split("\n"), _line(text, header.end()))
        number, line = [pair for pair in lines if pair[1].strip()][outside.argmax()]
        raise GridError(f"line {number}: {quote(line)} is outside {quote(header[0].strip())}")

    lists_open = bool(header[1])  # After `rev_voxel` the open cells are listed, not the walls.
    sheet = Sheet(np.full(sizes[::-1], lists_open))
    sheet.cells[tuple(voxels.T[::-1])] = not lists_open
    for side, prose in (("above", text[: header.start()]), ("below", text[end:])):
        sheet.notes += skipped_note(side, prose.split("\n"))
    return sheet


def _line(text: str, offset: int) -> int:
    return 1 + text.count("\n", 0, offset)
