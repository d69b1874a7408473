"""Costs that are kept in a file of their own, beside the map."""

import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gridpath.errors import GridError, quote
from gridpath.formats import gis, load
from gridpath.formats.choice import NoChoiceError
from gridpath.formats.options import FrameError
from gridpath.grid import Grid
from gridpath.model.info import MapInfo, packed
from gridpath.model.world import lie_apart, transform_text


class Costs(NamedTuple):
    """An array of costs, with its file's name and what else that said, if it came from one."""

    values: Any
    name: str = ""
    info: MapInfo = MapInfo()


def load_costs(path: str | os.PathLike[str]) -> tuple[Costs, tuple[str, ...]]:
    """Return the file's numbers, with inf where it has no data, and the reader's notes."""
    name = os.fsdecode(path)
    try:
        grid = load(path, values="cost")
    except FrameError:  # If this keeps a row too many, the costs will not fit the map.
        grid = load(path, values="cost", frame="keep")
    except NoChoiceError as error:  # Its advice would not work, since --layer is for the map.
        fault = str(error).rpartition("; choose")[0]
        raise GridError(f"{fault}; a file of costs must hold only one") from None
    if grid.costs is None or grid.walls.any():
        raise GridError(f"{name}: a file of costs holds only numbers")
    costs = grid.costs if grid.solid is None else np.where(grid.solid, np.inf, grid.costs)
    return Costs(costs, name, grid.info), grid.notes


def with_costs(grid: Grid, costs: Costs | ArrayLike) -> Grid:
    if grid.costs is not None:
        raise GridError("--costs and --values cost each give the costs; give one")
    values, name, theirs = costs if isinstance(costs, Costs) else Costs(costs)
    costed = Grid(grid, costs=values)
    _check_place(grid, name, theirs)
    if theirs.unknown:
        unknown = grid.info.unknown_cells(grid.shape) | theirs.unknown_cells(grid.shape)
        costed.info = grid.info._replace(unknown=packed(unknown))
    return costed


def _check_place(grid: Grid, name: str, theirs: MapInfo) -> None:
    both = theirs, grid.info
    units = {info.placement.unit for info in both if info.placement} - {""}
    # A game level's pixels are no place in the world.
    if "px" in units or not all(info.transform for info in both):
        return
    # Comparing CRSs takes rasterio, which two .asc files must be able to do without.
    can_compare = "geotiff" in (theirs.format, grid.info.format) and theirs.crs and grid.info.crs
    if can_compare and not gis.is_same_crs(theirs.crs, grid.info.crs):
        its, ours = (quote(gis.crs_name(info.crs), 80) for info in both)
        raise GridError(f"{name} is in another CRS than the map: {its}, and not {ours}")
    if len(units) > 1 or lie_apart(theirs.transform, grid.info.transform, grid.shape):
        its, ours = (str(info.placement or transform_text(info.transform)) for info in both)
        raise GridError(f"{name} lies elsewhere than the map: it has {its}; the map has {ours}")
