"""Costs that are kept in a file of their own, beside the map."""

import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gridpath.errors import GridError
from gridpath.formats import load
from gridpath.formats.options import FrameError
from gridpath.grid import Grid
from gridpath.model.world import Placement


class Costs(NamedTuple):
    """An array of costs, with the name and the place of its file if it came from one."""

    values: Any
    name: str = ""
    placement: Placement | None = None


def load_costs(path: str | os.PathLike[str]) -> tuple[Costs, tuple[str, ...]]:
    """Return the file's numbers, with inf where it has no data, and the reader's notes."""
    try:
        grid = load(path, values="cost")
    except FrameError:  # If this keeps a row too many, the costs will not fit the map.
        grid = load(path, values="cost", frame="keep")
    if grid.costs is None or grid.walls.any():
        raise GridError(f"{os.fsdecode(path)}: a file of costs holds only numbers")
    costs = grid.costs if grid.solid is None else np.where(grid.solid, np.inf, grid.costs)
    return Costs(costs, os.fsdecode(path), grid.info.placement), grid.notes


def with_costs(grid: Grid, costs: Costs | ArrayLike) -> Grid:
    if grid.costs is not None:
        raise GridError("--costs and --values cost each give the costs; give one")
    values, name, theirs = costs if isinstance(costs, Costs) else Costs(costs)
    costed = Grid(grid.walls, grid.hardness, grid.solid, values)
    ours = grid.info.placement
    if ours and theirs and ours.lies_apart_from(theirs, grid.shape):
        raise GridError(f"{name} lies elsewhere than the map: it has {theirs}; the map has {ours}")
    costed.info = grid.info
    return costed
