"""Read one band of a GeoTIFF as numbers, and write a cost surface as one.

GDAL is given only copies in memory, and only its GeoTIFF driver. It would otherwise open whatever
files and addresses a raster names.
"""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.formats import companions, gis
from gridpath.formats.choice import choose
from gridpath.formats.legend import Mask
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source
from gridpath.model.arrays import check_size
from gridpath.model.info import MapInfo
from gridpath.model.world import Placement

NO_PATH = -1
_UNITS = {"metre": "m", "meter": "m", "foot": "ft", "US survey foot": "ft", "unknown": ""}


def read(source: Source, options: Options) -> Sheet:
    options.refuse("a GeoTIFF", "frame", "cell")
    with (
        gis.session("a GeoTIFF", "the GeoTIFF cannot be read") as rasterio,
        _opened(rasterio, source) as raster,
    ):
        check_size(raster.shape)
        if raster.tags(ns="OVERVIEWS"):  # GDAL would open that file when it looks for a mask.
            raise GridError("it names another file for its overviews; save it without them")
        sheet = _band(raster, options)
        _place(sheet, raster)
    return sheet


def named_files(source: Source) -> list[str]:
    return list(companions.beside_tiff(source).values())


def encode(costs: NDArray[Any], info: MapInfo) -> bytes:
    """Return a GeoTIFF of a field's costs, which lies where the map does."""
    is_small = costs.dtype.kind != "f" and costs.max() <= np.iinfo(np.int32).max
    cells = costs.astype(np.int32 if is_small else np.float64, copy=False)
    with (
        gis.session("a GeoTIFF", "the GeoTIFF cannot be written") as rasterio,
        rasterio.MemoryFile() as file,
    ):
        with file.open(
            driver="GTiff",
            height=cells.shape[0],
            width=cells.shape[1],
            count=1,
            dtype=cells.dtype,
            nodata=NO_PATH,
            crs=rasterio.CRS.from_wkt(info.crs) if info.crs else None,
            transform=rasterio.Affine(*info.transform) if info.transform else None,
            compress="deflate",
            zlevel=1,
            bigtiff="if_safer",
        ) as raster:
            raster.write(cells, 1)
        return bytes(file.read())


@contextlib.contextmanager
def _opened(rasterio: Any, source: Source) -> Iterator[Any]:
    """Open the raster in a folder in memory, together with the files that describe it."""
    contents = {".tif": source.data}
    for suffix, path in companions.beside_tiff(source).items():
        if suffix.endswith(".msk"):
            name = quote(os.path.basename(path), 200)
            raise GridError(f"its mask is in the file {name}; save it with the mask inside")
        contents[suffix] = companions.find(source, os.path.basename(path), []).data
    if not source.data:
        raise GridError("this is not a GeoTIFF")
    folder = os.urandom(16).hex()
    with contextlib.ExitStack() as stack:
        files = [
            stack.enter_context(rasterio.MemoryFile(data, dirname=folder, filename=f"map{suffix}"))
            for suffix, data in contents.items()
        ]
        yield stack.enter_context(files[0].open(driver="GTiff"))


def _band(raster: Any, options: Options) -> Sheet:
    """Read the chosen band. An alpha band is no choice, since it only marks cells with no data."""
    alphas = [band for band in raster.indexes[1:] if raster.colorinterp[band - 1].name == "alpha"]
    bands = [band for band in raster.indexes if band not in alphas]
    choice = choose([raster.descriptions[band - 1] or "" for band in bands], options.layer, "band")
    band = bands[choice.at]
    if "complex" in raster.dtypes[band - 1]:
        raise GridError("its band holds complex numbers; a map holds real ones")
    cells = raster.read(band)
    missing = _missing(raster, band, cells)
    for alpha in alphas:
        missing |= raster.read(alpha) == 0

    sheet = Sheet(cells)
    sheet.choice = choice
    sheet.solid = sheet.unknown = missing
    if raster.nodata == 0 and missing.any() and not options.values:
        sheet.notes.append("its no-data value is 0, so every cell of 0 is solid")
    scale, offset = raster.scales[band - 1], raster.offsets[band - 1]
    if (scale, offset) != (1, 0):
        with np.errstate(over="ignore", invalid="ignore"):
            sheet.cells = cells * np.float64(scale) + offset
        sheet.notes.append(f"applied the band's scale of {scale:g} and offset of {offset:g}")
    return sheet


@np.errstate(over="ignore")
def _missing(raster: Any, band: int, cells: NDArray[Any]) -> Mask:
    """Find the cells that are NaN, are masked or have the no-data value."""
    missing: Mask = np.isnan(cells)
    kinds = {flag.name for flag in raster.mask_flag_enums[band - 1]}
    if "all_valid" not in kinds:
        missing |= raster.read_masks(band) == 0
    if "nodata" not in kinds and raster.nodata is not None:  # GDAL lets a mask replace the value.
        missing |= cells == raster.nodata
    return missing


def _place(sheet: Sheet, raster: Any) -> None:
    if raster.transform.is_identity or not np.isfinite(raster.transform[:6]).all():
        sheet.why_unplaced = "it does not give its cells' size"
        if raster.gcps[0] or raster.rpcs:
            sheet.notes.append("it is placed only by control points, so it has no resolution")
        return
    crs = raster.crs
    sheet.crs, sheet.transform = crs.to_wkt() if crs else "", tuple(raster.transform)[:6]
    if crs and crs.is_geographic:
        sheet.why_unplaced = "its cells are measured in degrees; reproject the map"
    else:
        unit = crs.units_factor[0] if crs else ""
        sheet.placement = Placement.of(sheet.transform, raster.height, _UNITS.get(unit, unit))
        sheet.why_unplaced = "its cells are not square; resample the map"
    if not sheet.placement:
        reason = sheet.why_unplaced.partition(";")[0]
        sheet.notes.append(f"{reason}, but a step counts the same along a row as down a column")
