"""NumPy's `.npy` and `.npz`. Sizes are checked before data is read, and pickles are refused."""

import io
import math
import sys
import zipfile
import zlib
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.formats.choice import choose
from gridpath.formats.options import Options
from gridpath.formats.quiet import quiet
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source, check_unpacked
from gridpath.model.arrays import check_size, size_text

_LONGEST_HEADER = 1 << 16
_SPREADSHEET_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


def read(source: Source, options: Options) -> Sheet:
    options.refuse("a NumPy file", "frame")
    data = source.data
    if not data.startswith(b"PK"):
        options.refuse("a .npy file, which holds one array", "layer")
        return _read_array(io.BytesIO(data), len(data))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            arrays, layer = _arrays(archive.infolist()), options.layer
            if layer and layer not in arrays:
                layer = layer.removesuffix(".npy")
            choice = choose(list(arrays), layer, "array")
            _check_packing(member := list(arrays.values())[choice.at])
            with archive.open(member) as file:
                sheet = _read_array(file, member.file_size, is_zipped=True)
    except GridError:
        raise
    except _ZIP_FAULTS as error:
        raise GridError(f"the zip archive is damaged: {quote(str(error), 100)}") from None
    sheet.choice = choice
    return sheet


def _arrays(members: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    arrays = {
        member.filename.removesuffix(".npy"): member
        for member in members
        if member.filename.endswith(".npy") and not member.filename.startswith("__MACOSX/")
    }
    if not arrays:
        if any(member.filename in _SPREADSHEET_PARTS for member in members):
            raise GridError("this is a spreadsheet; save it as CSV")
        raise GridError("this zip archive holds no NumPy array; unpack it first")
    return arrays


def _check_packing(member: zipfile.ZipInfo) -> None:
    if member.flag_bits & 1:
        raise GridError("the zip archive has a password; unpack it first")
    if member.compress_type == zipfile.ZIP_DEFLATED:
        check_unpacked(member.file_size, "the array")
    elif member.compress_type != zipfile.ZIP_STORED:  # zipfile cannot bound other methods' output.
        raise GridError("the zip archive is not compressed as NumPy does it; unpack it first")


def _read_array(file: IO[bytes], file_size: int, is_zipped: bool = False) -> Sheet:
    shape, dtype = _read_header(file)
    needed, present = math.prod(shape) * dtype.itemsize, file_size - file.tell()
    if present < needed or (present > needed and is_zipped):
        raise GridError(f"an array of {size_text(shape)} takes {needed} bytes, not {present}")
    file.seek(0)
    try:
        with quiet():
            cells = npy.read_array(file, allow_pickle=False, max_header_size=_LONGEST_HEADER)
    except (ValueError, TypeError) as error:
        raise GridError(f"the NumPy file is damaged: {quote(str(error), 100)}") from None
    if file.read(len(npy.MAGIC_PREFIX)) == npy.MAGIC_PREFIX:
        raise GridError("the file holds several arrays in a row; save them with np.savez")
    sheet = _of_strings(cells) if dtype.kind in "SU" else Sheet(_plain_numbers(cells))
    if present > needed:
        sheet.notes.append(f"skipped {present - needed} bytes after the array")
    return sheet


def _read_header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    try:
        is_first_version = npy.read_magic(file)[0] == 1
        read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        with quiet():  # NumPy warns about a header written by Python 2.
            shape, _, dtype = read(file, _LONGEST_HEADER)
    except Exception:  # The header is a Python literal, whose parser can raise almost anything.
        raise GridError("this is not a NumPy file, or its header is damaged") from None
    if dtype.names:
        raise GridError("the array holds records; save just the field that is the map")
    if dtype.hasobject:
        raise GridError("the array holds pickled objects, which are never read; save it as numbers")
    if dtype.kind not in "biufSU" or not dtype.itemsize:
        raise GridError(f"the array's type is {dtype.str!r}; a map holds real numbers or symbols")
    if len(shape) not in (2, 3):
        raise GridError(f"the array must have 2 or 3 dimensions, not {len(shape)}")
    if min(shape) < 1:
        raise GridError("the array has no cells")
    check_size(shape)
    return tuple(map(int, shape)), dtype


def _plain_numbers(cells: NDArray[Any]) -> NDArray[Any]:
    if cells.dtype.kind == "b":
        return cells.view(np.uint8).clip(0, 1)
    if cells.dtype.kind != "f":
        return cells.astype(cells.dtype.newbyteorder("="), copy=False)
    with np.errstate(all="ignore"):
        numbers = cells.astype(np.float32 if cells.itemsize <= 4 else np.float64)
        numbers[np.isnan(numbers)] = np.nan  # A signalling NaN would make arithmetic warn.
    return numbers


def _of_strings(cells: NDArray[Any]) -> Sheet:
    flat = cells.astype(cells.dtype.newbyteorder("="), "C").ravel()
    if flat.dtype.kind == "S":
        return Sheet.of_words((word.decode("latin-1") for word in flat.tolist()), cells.shape)
    if flat.view(np.uint32).max() > sys.maxunicode:
        raise GridError("the array's strings are damaged")
    return Sheet.of_words(flat.tolist(), cells.shape)
