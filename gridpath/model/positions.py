"""Check the positions that callers give."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.model.arrays import size_text

Position = tuple[int, ...]
Index = tuple[NDArray[np.int64], ...]  # some cells, as one array for each axis

_INTEGERS = int, np.integer


def positions_of(shape: Position, ends: Any, name: str) -> tuple[Position, ...]:
    """Take one position, a list of them or a mask. Return them in reading order, each once."""
    if type(ends) is tuple and len(ends) == 1 and type(ends[0]) is tuple:
        ends = ends[0]
    # One position is the usual case, and NumPy would take longer over it than a short search.
    if type(ends) in (tuple, list) and len(ends) == 2 and isinstance(ends[0], _INTEGERS):
        return (position_of(shape, ends, name),)
    cells = cell_array(shape, ends, name)
    if not len(cells):
        raise GridError(f"{name} is empty; give at least one position")
    return tuple(sorted(set(map(tuple, cells.tolist()))))


def cell_array(shape: Position, cells: Any, name: str) -> NDArray[np.int64]:
    """Take one position, a list of them or a boolean mask. Return one position a row."""
    if _is_mask(cells, len(shape)):
        mask = np.asarray(cells)
        if mask.shape != shape:
            sizes = size_text(mask.shape), size_text(shape)
            raise GridError(f"the mask is {sizes[0]} but the map is {sizes[1]}")
        return np.argwhere(mask)
    if getattr(cells, "shape", None) == shape and shape[1:] != (len(shape),):
        raise GridError("a mask must be boolean; pass one such as `array != 0`")
    is_tuple = type(cells) is tuple and len(cells) == len(shape)
    if is_tuple and all(isinstance(each, np.ndarray) and each.ndim == 1 for each in cells):
        raise GridError(
            f"{name} is a tuple of arrays, as np.nonzero returns, and not a list of positions; "
            "pass the mask itself, or a list"
        )
    return position_array(shape, cells, name)


def _is_mask(cells: Any, dimensions: int) -> bool:
    if isinstance(cells, list | tuple):
        first: Any = cells
        for _ in range(dimensions):
            is_row = isinstance(first, list | tuple) or getattr(first, "ndim", 0) > 0
            first = first[0] if is_row and len(first) else None
        if not isinstance(first, bool | np.bool_):
            return False
    elif not hasattr(cells, "__array__"):
        return False
    try:
        return bool(np.asarray(cells).dtype == np.bool_)
    except ValueError:
        return False


def position_array(shape: Position, cells: Any, name: str) -> NDArray[np.int64]:
    """Take one position or a list of any number. Return them as they came, one a row."""
    if type(cells) is np.ndarray and cells.dtype.kind in "iu" and cells.shape[1:] == (len(shape),):
        positions = cells.astype(np.int64, "C")
        if not (positions.view(np.uint64) >= np.array(shape, np.uint64)).any():
            return positions
    return np.array(_each(shape, _items(cells, name), name), np.int64).reshape(-1, len(shape))


def _each(shape: Position, items: list[Any], name: str) -> list[Position]:
    positions = items if not items or hasattr(items[0], "__len__") else [items]
    return [position_of(shape, position, name) for position in positions]


def position_of(shape: Position, position: Any, name: str) -> Position:
    """Check one position, and return it as a tuple of Python integers."""
    if type(position) in (tuple, list) and len(position) == 2 == len(shape):  # the usual case
        row, column = position
        if type(row) is int is type(column) and 0 <= row < shape[0] and 0 <= column < shape[1]:
            return row, column
    indices = tuple(whole_number(index, f"each part of {name}") for index in _items(position, name))
    if len(indices) != len(shape):
        raise GridError(f"{name} {quote(indices)} must have {len(shape)} parts on this map")
    if min(indices) < 0 or any(map(operator.ge, indices, shape)):
        size = size_text(shape)
        raise GridError(f"{name} {quote(indices)} is outside the {size} map (counted from 0)")
    return indices


def _items(value: Any, name: str) -> list[Any]:
    try:
        if not isinstance(value, str | bytes | dict):
            items = list(value.tolist() if hasattr(value, "tolist") else value)
            if not isinstance(value, set | frozenset) or all(type(i) is tuple for i in items):
                return items
    except TypeError:
        pass
    raise GridError(f"{name} is {quote(value)}; it must be a position such as (0, 0)")


def whole_number(value: Any, name: str) -> int:
    try:
        if not isinstance(value, bool):
            return operator.index(value)
    except TypeError:
        pass
    raise GridError(f"{name} must be a whole number, not {quote(value)}")
