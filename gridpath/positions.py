"""Check the positions that callers give, and turn them into cells of a board."""

import operator
from collections.abc import Sequence
from typing import Any

from gridpath.arrays import size_text
from gridpath.board import Board
from gridpath.errors import GridError, quote


def cells_of(board: Board, ends: Any, name: str, may_be_empty: bool = False) -> Sequence[int]:
    """Return the flat cells of one position or of a list of them: ascending, each once."""
    if type(ends) is tuple and len(ends) == 1 and type(ends[0]) is tuple:
        ends = ends[0]
    if type(ends) is tuple and len(ends) == 2 == len(board.shape):  # the usual case, made quick
        (row, column), (rows, columns) = ends, board.shape
        if type(row) is int is type(column) and 0 <= row < rows and 0 <= column < columns:
            return (board.origin + row * board.strides[0] + column,)
    items = _items(ends, name)
    if not items and not may_be_empty:
        raise GridError(f"{name} is empty; give at least one position")
    positions = items if not items or hasattr(items[0], "__len__") else [items]
    return sorted({cell_of(board, position, name) for position in positions})


def cell_of(board: Board, position: Any, name: str) -> int:
    indices = tuple(whole_number(index, f"each part of {name}") for index in _items(position, name))
    if len(indices) != len(board.shape):
        raise GridError(f"{name} {quote(indices)} must have {len(board.shape)} parts on this map")
    if not all(0 <= index < side for index, side in zip(indices, board.shape, strict=True)):
        size = size_text(board.shape)
        raise GridError(f"{name} {quote(indices)} is outside the {size} map (counted from 0)")
    return board.cell(indices)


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
