"""The way in to rasterio, and what it knows of coordinate reference systems (CRSs)."""

import contextlib
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.formats.quiet import quiet

_DEGREE_DECIMALS = 9  # This is about a tenth of a millimetre.
_UNREADABLE = "the map's CRS cannot be used"


def require(purpose: str) -> Any:
    """Return the rasterio module, or refuse by naming the extra that brings it."""
    try:
        import rasterio
    except ImportError:
        raise GridError(
            f"{purpose} needs rasterio: install gridpath with its `gis` extra"
        ) from None
    return rasterio


@contextlib.contextmanager
def session(purpose: str, fault: str) -> Iterator[Any]:
    """Yield rasterio, with its warnings silenced and its errors made one line after `fault`."""
    rasterio = require(purpose)
    try:
        with quiet(), rasterio.Env(PROJ_NETWORK="OFF"):
            warnings.filterwarnings("ignore", module="rasterio")
            warnings.filterwarnings("ignore", category=rasterio.errors.NotGeoreferencedWarning)
            yield rasterio
    except (GridError, MemoryError):
        raise
    except Exception as error:  # GDAL's errors have no public base class.
        cause = str(error.__cause__ or error).rpartition(": ")[2]
        raise GridError(f"{fault}: {quote(cause, 120)}") from None


def crs_name(wkt: str) -> str:
    """Return a CRS's own name, which is the first quoted text of its well-known text."""
    return wkt.split('"')[1] if '"' in wkt else "unnamed"


def is_same_crs(first: str, second: str) -> bool:
    if first == second:
        return True
    with session("comparing two CRSs", _UNREADABLE) as rasterio:
        return bool(rasterio.CRS.from_wkt(first) == rasterio.CRS.from_wkt(second))


def to_degrees(wkt: str, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each point's longitude and latitude. A site's own local CRS leaves it as it is."""
    with session("GeoJSON of a map with a CRS", _UNREADABLE) as rasterio:
        from rasterio.warp import transform

        crs = rasterio.CRS.from_wkt(wkt)
        if not (crs.is_projected or crs.is_geographic):
            return points
        degrees = np.transpose(transform(crs, rasterio.CRS.from_epsg(4326), *points.T))
    if not np.isfinite(degrees).all():
        raise GridError(f"the map lies outside the area of its CRS, {quote(crs_name(wkt), 80)}")
    return degrees.round(_DEGREE_DECIMALS)
