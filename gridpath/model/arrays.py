"""Check the arrays that callers hand in. Each error names the first cell at fault."""

import operator
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote

MAX_CELLS = 1 << 30
MAX_HARDNESS = 254
NEVER = 255  # the byte that stands for a solid cell, or for inf in `edges`


def check_size(shape: tuple[int, ...]) -> None:
    """Refuse a map that is too large. Readers call this before they take memory."""
    cells = 1
    for side in shape:
        cells *= side
    if cells > MAX_CELLS:
        raise GridError(f"a map of {size_text(shape)} is past the limit of 2^30 cells")


def size_text(shape: tuple[int, ...]) -> str:
    return "x".join(map(quote, shape))


def numbers(value: Any, name: str) -> NDArray[Any]:
    """Return `value` as a 2-D or 3-D array of real numbers, without a copy where possible."""
    if isinstance(value, str | bytes) or hasattr(value, "__fspath__"):
        raise GridError(f"{name} must be an array; gridpath.load reads a file, gridpath.parse text")
    if type(value) is not np.ndarray and np.any(getattr(value, "_mask", False)):
        raise GridError(f"{name} has masked cells; fill them first")
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):
        raise GridError(f"{name} is not rectangular{_ragged_row(value)}") from None
    if array.size == 0:
        raise GridError(f"{name} has no cells")
    if array.ndim not in (2, 3):
        raise GridError(f"{name} must have 2 or 3 dimensions, not {array.ndim}")
    check_size(array.shape)
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "c":
        require(array.imag == 0, array, name, "not a real number")
        return array.real
    cells = np.array(value, dtype=object)  # as given: NumPy would turn [0, "x"] into two strings
    require(np.vectorize(_is_real, otypes=[bool])(cells), cells, name, "not a number")
    return cells.astype(np.float64)


def flags(value: Any, name: str) -> NDArray[Any]:
    """Return `value` as an array that holds only 0 and 1."""
    array = numbers(value, name)
    kind = array.dtype.kind
    if kind == "b" or (kind != "f" and array.max() <= 1 and (kind == "u" or array.min() >= 0)):
        return array
    hint = "; for costs, pass Grid(costs=array)" * (name == "the map")
    require((array == 0) | (array == 1), array, name, "not 0 or 1" + hint)
    return array


def like(walls: NDArray[Any], value: Any, name: str) -> NDArray[Any]:
    """Return `value` as an array of numbers, which must have the map's shape."""
    array = numbers(value, name)
    if array.shape != walls.shape:
        sizes = size_text(array.shape), size_text(walls.shape)
        raise GridError(f"{name} is {sizes[0]} but the map is {sizes[1]}")
    return array


def hardness(array: NDArray[Any], breakable: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Return a copy as bytes. A bad value is an error on a breakable wall, and elsewhere is 0."""
    valid = (array >= 1) & (array <= np.float64(MAX_HARDNESS))
    if array.dtype.kind == "f":
        valid &= array == np.floor(array)
    require(valid | ~breakable, array, "hardness", f"a wall needs 1 to {MAX_HARDNESS}")
    return np.where(valid, array, 0).astype(np.uint8, "C")


def costs(array: NDArray[Any], name: str = "costs") -> NDArray[np.floating[Any]]:
    """Check costs, and return a copy as floats.

    Narrow floats become float32 rather than float64, because the type tells the engine how much
    rounding to allow when it takes a value for a short decimal such as 0.1.
    """
    if not array.min() >= 0:
        require(array >= 0, array, name, "a cost is a number from 0 up")
    is_narrow = array.dtype.kind == "f" and array.itemsize <= 4
    return array.astype(np.float32 if is_narrow else np.float64, "C")


def end_costs(
    shape: tuple[int, ...], ends: NDArray[np.int64], given: Any, name: str
) -> NDArray[Any]:
    """Return a cost for each end, given as such or as an array of the map's shape.

    `ends` are the starts or the goals, as flat indices into the map. In an array of the map's
    shape, only their cells are read. A masked cost is infinite, as it is in a Grid.
    """
    try:
        array = np.asarray(unmasked(given, np.inf)[0])
    except (ValueError, TypeError):
        array = np.asarray(None)
    if array.dtype.kind not in "biuf" or array.shape not in (shape, ends.shape):
        raise GridError(
            f"{name} is {quote(given)}; give a number for each of the {len(ends)} listed, "
            f"or an array of the map's shape, {size_text(shape)}"
        )
    return costs(array.ravel().take(ends) if array.shape == shape else array, name)


def unmasked(value: Any, fill: float) -> tuple[Any, Any]:
    """Return an array's data with `fill` in any masked cells, and its mask or else None."""
    mask = getattr(value, "_mask", None) if isinstance(value, np.ndarray) else None
    if mask is None or not mask.any():
        return value, None
    data = np.asarray(value)
    return np.where(mask, data.dtype.type(fill) if data.dtype.kind == "f" else fill, data), mask


def by_offset(
    walls: NDArray[Any], given: Any, name: str
) -> Iterator[tuple[tuple[int, ...], NDArray[Any], str]]:
    """Check a dict from a move's offset to an array. Yield each offset, array and its name."""
    if not isinstance(given, Mapping):
        raise GridError(f"{name} is {quote(given)}; it must be a dict from offset to array")
    for key, value in given.items():
        try:
            offset = tuple(map(operator.index, key))
        except TypeError:
            offset = ()
        if len(offset) != walls.ndim or not any(offset):
            rule = f"each must be a move of {walls.ndim} whole numbers"
            raise GridError(f"{name} has the key {quote(key)}; {rule}")
        label = f"{name}[{quote(offset)}]"
        yield offset, like(walls, value, label), label


def edges(walls: NDArray[Any], given: Any) -> dict[tuple[int, ...], NDArray[np.uint8]]:
    """Check `edges`, and return a copy of each array as bytes, by its move's offset."""
    checked = {}
    for offset, array, name in by_offset(walls, given, "edges"):
        valid = (array >= 0) & (array <= np.uint8(MAX_HARDNESS))
        if array.dtype.kind == "f":
            valid &= array == np.floor(array)
        if not valid.all():
            require(valid | (array == np.inf), array, name, f"not 0 to {MAX_HARDNESS}, or inf")
            array = np.where(valid, array, NEVER)
        checked[offset] = array.astype(np.uint8, "C")
    return checked


def require(valid: NDArray[np.bool_], array: NDArray[Any], name: str, fault: str) -> None:
    """Raise an error that names the first cell which is not valid, if there is one."""
    if not valid.all():
        place = tuple(map(int, np.unravel_index(np.argmin(valid), valid.shape)))
        raise GridError(f"{name} holds {quote(array.item(place))} at {place}: {fault}")


def _is_real(value: object) -> bool:
    if isinstance(value, int):
        return value.bit_length() < 1000  # it must fit a float
    return isinstance(value, float | np.integer | np.floating | np.bool_)


def _ragged_row(rows: Any) -> str:
    """Return the end of a message that says where nested lists are not rectangular."""
    try:
        widths = [len(row) for row in rows]
    except TypeError:
        return ": it mixes rows with single values"
    for number, width in enumerate(widths):
        if width != widths[0]:
            return f": row {number} has {width} cells and row 0 has {widths[0]}"
    return ""
