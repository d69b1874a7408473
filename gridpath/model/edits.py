"""Check the arguments of `Grid.edit`, and spread each to one value for each edited cell."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.model.arrays import MAX_HARDNESS, unmasked
from gridpath.model.positions import Index, Position, cell_array


class Edit(NamedTuple):
    """The cells to edit, each once. Each other field has a value for each cell, or is None."""

    cells: Index
    wall: NDArray[np.bool_] | None
    solid: NDArray[np.bool_] | None
    hardness: NDArray[np.uint8] | None
    cost: NDArray[np.float64] | None


def checked_edit(
    shape: Position, cells: Any, wall: Any, solid: Any, hardness: Any, cost: Any
) -> Edit:
    index = tuple(cell_array(shape, cells, "the cell").T)
    if wall is solid is hardness is cost is None:
        wall = False
    kept: Any = slice(None)
    if len(index[0]) > 1:  # of a cell that is given twice, the last value counts
        backwards = np.ravel_multi_index(index, shape)[::-1]
        kept = -1 - np.unique(backwards, return_index=True)[1]

    def part(value: Any, name: str, dtype: Any, low: int, high: float, rule: str) -> Any:
        if value is None:
            return None
        values = _one_each(shape, index, value, name, rule)
        is_valid = (values >= low) & (values <= high)
        if values.dtype.kind == "f" and dtype is not np.float64:
            is_valid &= values == np.floor(values)
        if not is_valid.all():
            raise GridError(f"{name} is {quote(values[is_valid.argmin()].item())}; {rule}")
        # A boolean array may hold True as 255, which `astype` would keep.
        return values[kept] != 0 if dtype is np.bool_ else values[kept].astype(dtype)

    return Edit(
        tuple(axis[kept] for axis in index),
        part(wall, "wall", np.bool_, 0, 1, "it must be True or False"),
        part(solid, "solid", np.bool_, 0, 1, "it must be True or False"),
        part(hardness, "hardness", np.uint8, 1, MAX_HARDNESS, f"it must be 1 to {MAX_HARDNESS}"),
        part(cost, "cost", np.float64, 0, np.inf, "it must be a number from 0 up"),
    )


def _one_each(shape: Position, index: Index, value: Any, name: str, rule: str) -> NDArray[Any]:
    """Take one value, one for each cell, or an array of the map's shape. Return one for each."""
    try:
        values = np.asarray(value)
    except ValueError:
        values = np.asarray(None)
    if values.dtype.kind not in "biuf":
        raise GridError(f"{name} is {quote(value)}; {rule}")
    _, mask = unmasked(value, 0)
    if mask is not None and (mask[index] if values.shape == shape else mask).any():
        raise GridError(f"{name} has masked cells; fill them first")
    if values.shape == shape:
        return values[index]
    if values.shape not in ((), index[0].shape):
        count = len(index[0])
        raise GridError(f"{name} has {values.size} values; give one, or one for each of {count}")
    return np.full(index[0].shape, values)
