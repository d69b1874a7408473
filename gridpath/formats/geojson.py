"""Write a path as GeoJSON."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError
from gridpath.formats import gis
from gridpath.grid import Grid
from gridpath.model.world import transformed


def check(grid: Grid) -> None:
    """Refuse a map on which no path could be written."""
    if not (grid.info.transform or grid.info.placement):
        raise GridError("--geojson needs a map with a place in the world, and this one has none")
    _coordinates(grid, np.array([grid.shape]) // 2)


def encode(grid: Grid, cells: NDArray[Any], properties: dict[str, Any]) -> bytes:
    """Return a collection with one line through the cells' centres, or none if there are none."""
    features = []
    if len(cells):
        points = _coordinates(grid, cells).tolist()
        if len(points) == 1:  # A LineString needs two points.
            points *= 2
        line = {"type": "LineString", "coordinates": points}
        features.append({"type": "Feature", "properties": properties, "geometry": line})
    return json.dumps({"type": "FeatureCollection", "features": features}).encode() + b"\n"


def _coordinates(grid: Grid, cells: NDArray[Any]) -> NDArray[np.float64]:
    info = grid.info
    if info.placement:
        points = info.placement.to_world(grid.shape, cells)
    else:
        points = transformed(info.transform, cells + 0.5)
    return gis.to_degrees(info.crs, points) if info.crs else points
