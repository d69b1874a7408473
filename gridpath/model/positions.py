"""Check the positions that callers give.

A *position* is a tuple such as (row, column). A query's *ends* are its starts or its goals.
*Reading order* is row by row, and a position's *number* is its flat index in that order.
"""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.model.arrays import end_costs, size_text
from gridpath.model.values import whole_number

Position = tuple[int, ...]
Index = tuple[NDArray[np.int64], ...]  # some cells, as one array for each axis

MOST_TUPLES = 64  # more positions than this are kept in a `PositionList`
_NUMBERS = int, np.integer, float


class PositionList(Sequence[Position]):
    """Many positions, held as their numbers in reading order, since tuples would be slow."""

    def __init__(self, shape: Position, numbers: NDArray[np.int64]) -> None:
        self.shape, self.numbers = shape, numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        return tuple(map(int, np.unravel_index(self.numbers[index], self.shape)))

    def __contains__(self, position: Any) -> bool:
        return bool(np.ravel_multi_index(position, self.shape) in self.numbers)

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray[np.int64]:
        return np.stack(np.unravel_index(self.numbers, self.shape), 1)


def positions_of(shape: Position, ends: Any, name: str) -> Sequence[Position]:
    """Take one position, a list of them or a mask. Return them in reading order, each once."""
    # One position is the usual case, and NumPy would take longer over it than a short search.
    if type(ends) is tuple and len(ends) == 2 == len(shape):
        row, column = ends
        if type(row) is int is type(column) and 0 <= row < shape[0] and 0 <= column < shape[1]:
            return (ends,)
    if type(ends) in (tuple, list, np.ndarray) and getattr(ends, "ndim", 1) == 1 and len(ends):
        if isinstance(ends[0], _NUMBERS):
            return (position_of(shape, ends, name),)
        if len(ends) == 1 and type(ends[0]) is tuple and ends[0] and type(ends[0][0]) is int:
            return positions_of(shape, ends[0], name)
    return distinct_ends(shape, ends, name)[0]


def distinct_ends(
    shape: Position, ends: Any, name: str, costs: Any = None
) -> tuple[Sequence[Position], NDArray[np.int64] | None, NDArray[Any] | None]:
    """Return some ends in reading order, each once, with their places and their costs.

    An end's place is its index in the caller's list. The places may be None if they are just 0, 1,
    2 and so on. An end that is given twice keeps its lower cost, and one whose cost is infinite is
    left out.
    """
    if costs is None and type(ends) is tuple and ends and type(ends[0]) is int:
        return (position_of(shape, ends, name),), None, None
    is_mask = _is_mask(ends, len(shape))
    if is_mask:
        numbers = np.flatnonzero(_mask(shape, ends))
    else:
        numbers = np.ravel_multi_index(tuple(cell_array(shape, ends, name).T), shape)
    if not len(numbers):
        raise GridError(f"{name} is empty; give at least one position")
    if costs is not None:
        costs = end_costs(shape, numbers, costs, f"{name}_costs")
    places = None
    if not is_mask:
        places = np.lexsort([numbers] if costs is None else [costs, numbers])
        places = places[np.diff(numbers[places], prepend=-1) > 0]
    if costs is not None and costs.max() == np.inf:
        is_finite = costs < np.inf
        places = np.flatnonzero(is_finite) if places is None else places[is_finite[places]]
    if places is not None:
        numbers, costs = numbers[places], None if costs is None else costs[places]
    positions = PositionList(shape, numbers)
    is_few = len(numbers) <= MOST_TUPLES
    return tuple(map(tuple, np.asarray(positions).tolist())) if is_few else positions, places, costs


def _mask(shape: Position, cells: Any) -> NDArray[np.bool_]:
    mask = cells.filled(False) if hasattr(cells, "filled") else np.asarray(cells)
    if mask.shape != shape:
        raise GridError(f"the mask is {size_text(mask.shape)} but the map is {size_text(shape)}")
    return mask


def cell_array(shape: Position, cells: Any, name: str) -> NDArray[np.int64]:
    """Take one position, a list of them or a boolean mask. Return one position a row."""
    if _is_mask(cells, len(shape)):
        return np.argwhere(_mask(shape, cells))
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
        # Viewed as unsigned, a negative index is too large, so one test checks both bounds.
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
    indices = tuple(_index(index, name) for index in _items(position, name))
    if len(indices) != len(shape):
        raise GridError(f"{name} {quote(indices)} must have {len(shape)} parts on this map")
    if min(indices) < 0 or any(map(operator.ge, indices, shape)):
        size = size_text(shape)
        is_pair = len(shape) == 2 and min(indices) >= 0
        fits_swapped = is_pair and all(map(operator.lt, indices[::-1], shape))
        hint = "; a position is (row, column), which is (y, x)" * fits_swapped
        raise GridError(f"{name} {quote(indices)} is outside the {size} map (counted from 0){hint}")
    return indices


def _index(value: Any, name: str) -> int:
    """Check one part of a position. Whole floats will do, since games' vectors hold floats."""
    is_whole_float = isinstance(value, float | np.floating) and float(value).is_integer()
    return int(value) if is_whole_float else whole_number(value, f"each part of {name}")


def _items(value: Any, name: str) -> list[Any]:
    """List the items of a position or of several. A set of numbers has no order, so is refused."""
    try:
        if not isinstance(value, str | bytes | dict):
            items = list(value.tolist() if hasattr(value, "tolist") else value)
            if not isinstance(value, set | frozenset) or all(isinstance(i, tuple) for i in items):
                return items
    except TypeError:
        pass
    raise GridError(f"{name} is {quote(value)}; it must be a position such as (0, 0)")
