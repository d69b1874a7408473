"""GeoTIFFs as maps, as costs and as cost surfaces, and paths as GeoJSON."""

import gzip
import json
import pickle
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gridpath
from gridpath import GridError
from gridpath.batching import run, work

rasterio = pytest.importorskip("rasterio")
pytestmark = pytest.mark.filterwarnings(
    "error", "ignore::rasterio.errors.NotGeoreferencedWarning", "ignore::PendingDeprecationWarning"
)

SCENES = Path(__file__).parent / "inputs" / "scenes"
UTM = 30, 0, 500000, 0, -30, 4000000
RIVER = np.array([[0, 0, 1, 0, 0]] * 3 + [[0] * 5], np.uint8)
LAND = np.where(RIVER, 9, 2).astype(np.float32)
# A transform, a CRS, and the resolution and unit that they give.
PLACES = {
    "north up": (UTM, "EPSG:32633", 30, "m"),
    "south up": ((30, 0, 500000, 0, 30, 4000000), "EPSG:32633", 30, "m"),
    "turned": ((24, 18, 500000, 18, -24, 4000000), "EPSG:32633", 30, "m"),
    "feet": ((10, 0, 980000, 0, -10, 200000), "EPSG:2263", 10, "ft"),
    "no CRS": (UTM, None, 30, ""),
    "not square": ((30, 0, 500000, 0, -20, 4000000), "EPSG:32633", None, "not square"),
    "sheared": ((30, 18, 500000, 0, -24, 4000000), "EPSG:32633", None, "not square"),
    "degrees": ((0.5, 0, 10, 0, -0.5, 60), "EPSG:4326", None, "degrees"),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(cells, name="map.tif", transform=UTM, crs="EPSG:32633", mask=None, facts=(), **profile):
    count, height, width = (bands := np.array(cells, ndmin=3)).shape
    profile |= {"crs": crs, "transform": transform and rasterio.Affine(*transform)}
    with rasterio.open(name, "w", "GTiff", width, height, count, dtype=bands.dtype, **profile) as f:
        for fact, value in dict(facts).items():
            setattr(f, fact, value)
        f.write(bands)
        if mask is not None:
            f.write_mask(mask)
    return name


def feature(name="route.geojson"):
    [only] = json.loads(Path(name).read_text())["features"]
    assert only["geometry"]["type"] == "LineString"
    return only["geometry"]["coordinates"], only["properties"]


@pytest.mark.parametrize("endianness", ["little", "big"])
@pytest.mark.parametrize("bigtiff", ["yes", "no"])
def test_every_layout_is_recognised(endianness, bigtiff):
    write(RIVER, endianness=endianness, bigtiff=bigtiff, compress="lzw", tiled=True)
    grid = gridpath.parse(gzip.compress(Path("map.tif").read_bytes()))
    assert (grid.info.format, grid.walls.tolist()) == ("geotiff", RIVER.tolist())


def test_only_a_tiff_with_a_place_or_no_data_is_a_geotiff(save):
    Image.fromarray(RIVER * 255).save("plain.tif")
    save("<PAMDataset><Metadata/></PAMDataset>", "plain.tif.aux.xml")
    assert gridpath.load("plain.tif").info.format == "image"
    grid = gridpath.load(write(RIVER, transform=None, crs=None, nodata=1))
    assert (grid.solid.tolist(), grid.resolution) == (RIVER.tolist(), None)
    assert gridpath.load(write(RIVER * 255), format="image").walls.sum() == 17


@pytest.mark.parametrize(
    "raster",
    [
        {"cells": np.where(RIVER, np.nan, LAND)},
        {"cells": LAND, "mask": RIVER == 0},
        {"cells": LAND, "mask": LAND > 0, "nodata": 9},
        {"cells": np.where(RIVER, np.float32(-0.1), LAND), "nodata": -0.1},
        {"cells": np.where(RIVER, -(2**40), 2), "nodata": -(2**40)},
        {"cells": [LAND.astype(np.uint8), 255 - RIVER * 255], "alpha": "yes"},
        {"cells": [LAND, 1 - np.float32(RIVER)], "alpha": "yes"},
        {"cells": RIVER + 2, "nodata": 3, "facts": {"scales": [0.5], "offsets": [1]}},
    ],
)
def test_cells_with_no_data_are_solid(raster):
    grid = gridpath.load(write(**raster), values="cost")
    assert grid.solid.tolist() == grid.info.unknown_cells(grid.shape).tolist() == RIVER.tolist()
    assert gridpath.solve(grid, 5, goal=(0, 4)).cost == 20


def test_files_beside_a_tiff_give_its_place_and_no_data(save, refused):
    Image.fromarray(RIVER).save("map.tif")
    save("30\n0\n0\n-30\n15\n-15\n", "map.tfw")
    band = '<PAMRasterBand band="1"><NoDataValue>1</NoDataValue></PAMRasterBand>'
    save(f"<PAMDataset>{band}</PAMDataset>", "map.tif.aux.xml")
    grid = gridpath.load("map.tif")
    assert (grid.to_world((0, 1)), grid.solid.tolist()) == ((45, -15), RIVER.tolist())
    assert [row["cost"] for row in gridpath.batch(".", 1, goal=(0, 4))] == [10]
    assert "also read" in refused("solve", "map.tif", "--geojson", "map.tfw")
    save("", "map.tif.msk")
    assert "mask is in the file 'map.tif.msk'" in refused("solve", "map.tif")


def test_a_band_must_be_chosen(refused):
    write([RIVER, 1 - RIVER], facts={"descriptions": ["rivers", "land"]})
    assert "2 bands; choose one with --layer: 'rivers', 'land'" in refused("solve", "map.tif")
    assert [gridpath.load("map.tif", layer=n).walls.sum() for n in ("rivers", 2)] == [3, 17]
    assert "only one" in refused("solve", SCENES / "river.tif", "--costs", "map.tif")


def test_a_note_leaves_no_data_out_of_its_range():
    grid = gridpath.load(write(LAND, nodata=9), threshold=5)
    assert grid.notes == ("--threshold leaves no walls; the numbers run from 2 to 2",)


def test_bad_files_get_one_line(save, refused):
    whole = Path(write(np.ones((99, 99)))).read_bytes()
    assert "cannot be read" in refused("solve", save(whole[:5000], "cut.tif"))
    assert "damaged" in refused("solve", save(whole[:9], "cut.tif"))
    assert "complex" in refused("solve", write(RIVER.astype(np.complex64)))
    assert "--cell does not apply" in refused("solve", write(RIVER), "--cell", 2)


def test_no_other_file_or_driver_is_used(save, refused):
    other = Path(write(RIVER, "other.tif")).absolute()
    source = f"<SimpleSource><SourceFilename>{other}</SourceFilename></SimpleSource>"
    band = f'<VRTRasterBand dataType="Byte" band="1">{source}</VRTRasterBand>'
    save(f'<VRTDataset rasterXSize="5" rasterYSize="4">{band}</VRTDataset>', "virtual.tif")
    assert "cannot be read" in refused("solve", "virtual.tif", "--format", "geotiff")
    with rasterio.open(write(RIVER), "r+") as raster:
        raster.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=str(other))
    assert "names another file" in refused("solve", "map.tif")


def test_a_huge_raster_is_refused_before_memory_is_taken():
    size = {"width": 40_000, "height": 40_000, "count": 1, "dtype": "float64", "nodata": 0}
    rasterio.open("map.tif", "w", "GTiff", **size, tiled=True, sparse_ok=True).close()
    tracemalloc.start()
    try:
        with pytest.raises(GridError, match="40000x40000 is past the limit"):
            gridpath.load("map.tif")
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("place", PLACES)
def test_outputs_lie_where_the_map_does(place, command, refused):
    from rasterio.warp import transform as reprojected

    transform, crs, resolution, unit = PLACES[place]
    grid = gridpath.load(write(LAND, transform=transform, crs=crs), values="cost")
    assert (grid.resolution, grid.costs.dtype) == (resolution, np.float32)
    for copy in gridpath.Grid(grid), pickle.loads(pickle.dumps(grid)):
        assert copy.info == grid.info

    asked = "map.tif", "--values", "cost", "--start", "1,0"
    assert command("field", *asked, "--limit", 12, "--out", "surface.tif")[0] == 0
    with rasterio.open("map.tif") as source, rasterio.open("surface.tif") as surface:
        assert (surface.crs, surface.transform) == (source.crs, source.transform)
        assert surface.read(1, masked=True)[1].tolist() == [0, 2, 11, None, None]
        point = source.xy(1, 0)
    assert command("solve", *asked, "--geojson", "route.geojson")[:2] == (0, "12\n")
    points, properties = feature()
    first = np.ravel(reprojected(crs, "EPSG:4326", *zip(point))) if crs else point
    assert points[0] == pytest.approx(first, abs=1e-8, rel=0)
    assert (len(points), properties) == (7, {"cost": 12, "walls": 0})

    if resolution:
        assert (grid.info.placement.unit, grid.to_world((1, 0))) == (unit, point)
    else:
        assert unit in grid.notes[0]
        assert unit in refused("solve", *asked, "--world")


def test_geojson_in_world_units_with_waypoints(command):
    asked = "solve", SCENES / "river.tif", "--world", "--goal", "500135,3999985", "--k", 1
    assert command(*asked, "--waypoints", "--geojson", "route.geojson")[0] == 0
    points, properties = feature()
    # The zone's central meridian, 15 degrees east, is at x = 500000.
    assert np.round(points, 4).tolist() == [[15.0002, 36.1446], [15.0015, 36.1446]]
    assert properties == {"cost": 120, "walls": 1}
    assert command(*asked, "--limit", 1, "--geojson", "none.geojson")[1] == "-1\n"
    assert json.loads(Path("none.geojson").read_text())["features"] == []


def test_an_ascii_raster_has_the_crs_of_its_prj_file(save, command, refused):
    save("ncols 1\nnrows 1\nxllcorner 500000\nyllcorner 3999970\ncellsize 30\n0\n", "map.asc")
    assert command("min-walls", "map.asc", "--geojson", "route.geojson")[0] == 0
    assert feature()[0] == [[500015, 3999985]] * 2
    save(rasterio.CRS.from_epsg(32633).to_wkt(version="WKT1_ESRI"), "map.prj")
    command("solve", "map.asc", "--costs", write([[2.0]]), "--geojson", "route.geojson")
    assert np.round(feature()[0][0], 4).tolist() == [15.0002, 36.1446]
    save("Projection UTM\nUnits METERS", "map.prj")
    assert "CRS cannot be used" in refused("solve", "map.asc", "--geojson", "route.geojson")


def test_a_surface_of_a_map_that_is_no_raster(save, command, refused):
    assert command("field", save("010"), "--out", "plain.tif") == (0, "", "")
    with rasterio.open("plain.tif") as surface:
        assert (surface.read(1).tolist(), surface.nodata, surface.crs) == ([[-1, -1, 0]], -1, None)
    assert "place in the world" in refused("solve", "map.txt", "--geojson", "route.geojson")
    assert "3-D" in refused("field", save("[[[0]], [[0]]]"), "--out", "cube.tif")

    floor = Path(__file__).parents[2] / "examples" / "floor.yaml"
    command("field", floor, "--world", "--start", "1.2,3.8", "--out", "floor.tif")
    with rasterio.open("floor.tif") as surface:
        assert np.ravel([*surface.sample([(1.2, 3.8), (1.7, 3.8)])]).tolist() == [0, 0.5]


@pytest.mark.parametrize(
    ("ours", "theirs", "fault"),
    [
        ({}, {"crs": "EPSG:32634"}, "another CRS than the map: 'WGS 84 / UTM zone 34N'"),
        ({}, {"transform": (30, 0, 500030, 0, -30, 4000000)}, "elsewhere"),
        ({}, {"transform": (30, 0, 500000, 0, 30, 3999880)}, "elsewhere"),
        ({}, {"transform": (30, 0, 500000, 0, -20, 4000000)}, "cells of 30 by 20"),
        (
            {"crs": "EPSG:4326", "transform": (1, 0, 10, 0, -1, 60)},
            {"crs": "EPSG:4326", "transform": (1, 0, 11, 0, -1, 60)},
            "elsewhere",
        ),
    ],
)
def test_costs_must_lie_where_the_map_does(ours, theirs, fault, command):
    files = write(RIVER, **ours), "--costs", write(LAND, "costs.tif", **theirs)
    status, _, err = command("solve", *files)
    assert (status, fault in err.splitlines()[-1]) == (2, True)


def test_no_input_is_overwritten(refused):
    files = write(RIVER), "--costs", write(LAND, "costs.tif")
    for target in "map.tif", "costs.tif":
        assert "also read" in refused("solve", *files, "--geojson", target)
        assert "also read" in refused("field", *files, "--out", target)
    assert "one file" in refused("solve", *files, "--geojson", "a.png", "--image", "a.png")


def test_a_worker_needs_only_what_it_is_sent():
    from gridpath.formats.costs import load_costs

    Path("maps").mkdir()
    costs = load_costs(write(LAND, "maps/costs.tif"))[0]
    names = write(RIVER, "maps/here.tif"), write(RIVER, "maps/far.tif", crs="EPSG:32634")
    task = run.make_task(1, {"goal": (0, 4)}, {}, costs, False)
    sent = pickle.dumps((task, [(name, work.gather(name)) for name in names]))
    shutil.rmtree("maps")
    here, far = (outcome.rows[0] for outcome in work.solve_maps(*pickle.loads(sent)))
    assert (here["cost"], "another CRS" in far["error"]) == (15, True)


def test_without_rasterio_the_extra_is_named(save, refused, monkeypatch):
    write(RIVER)
    monkeypatch.setitem(sys.modules, "rasterio", None)
    assert "`gis` extra" in refused("solve", "map.tif")
    assert "`gis` extra" in refused("field", save("010"), "--out", "surface.tif")


def test_a_picture_does_not_import_rasterio():
    Image.new("L", (2, 2), 255).save("plain.tif")
    code = "import gridpath, sys; gridpath.load('plain.tif'); print('rasterio' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
