import gzip

import numpy as np
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

import gridpath

pytestmark = pytest.mark.filterwarnings("error")

KEYS = {"ncols": 3, "nrows": 2, "xllcorner": 100, "yllcorner": 200, "cellsize": 5}


def asc(rows="0 1 -9999\n0 0 0", **changes):
    pairs = (KEYS | {"NODATA_value": -9999} | changes).items()
    return "".join(f"{key} {value}\n" for key, value in pairs if value is not None) + rows


@given(
    strategies.walls(),
    strategies.generators,
    st.sampled_from([str.lower, str.upper]),
    st.sampled_from(["\n", "\r\n", " \n\n"]),
    st.sampled_from([" ", "\t", ",", ";"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([bytes, gzip.compress]),
    st.integers(1, 50),
)
def test_round_trip(solid, rng, case, newline, gap, encoding, pack, wrap):
    costs = rng.integers(0, 40, solid.shape) / 4
    keys = KEYS | {"nrows": len(solid), "ncols": solid.shape[1], "nodata_value": -1}
    lines = rng.permutation([f"{case(key)}{gap}{value}" for key, value in keys.items()]).tolist()
    words = list(map(str, np.where(solid, -1, costs).ravel()))
    lines += [gap.join(words[at : at + wrap]) for at in range(0, len(words), wrap)]
    content = pack(newline.join(lines).encode(encoding))
    settled = "asc" if wrap == len(solid) else None  # Such lines could be columns.
    grid = gridpath.parse(content, values="cost", format=settled)
    assert np.array_equal(grid.solid, solid) if solid.any() else grid.solid is None
    assert np.array_equal(grid.costs[~solid], costs[~solid])
    walls = gridpath.parse(content, threshold=5, format=settled).walls
    assert np.array_equal(walls, (costs > 5) & ~solid)


@pytest.mark.parametrize(
    ("no_data", "cell"),
    [
        (None, "-9999"),
        ("nan", "-nan"),
        ("-9999", "NaN"),
        ("null", "null"),
        ("-9999.0", "-9999,000"),
        ("255", "255"),
        ("-999999999", "-1000000000"),
        ("-2147483647", "-2.147484e+09"),
        ("-9999.9", "-9999.900390625"),
        ("-3.4028234663852886e+38", "-3.40282e+38"),
    ],
)
@pytest.mark.parametrize(
    "options", [{}, {"threshold": 0.5}, {"values": "hardness"}, {"wall": 0, "invert": True}]
)
def test_no_data_is_always_solid(no_data, cell, options):
    grid = gridpath.parse(asc(f"0 1 {cell}\n0 0 0", NODATA_value=no_data), **options)
    assert grid.solid.tolist() == [[0, 0, 1], [0, 0, 0]]
    assert grid.walls.tolist() == [[0, 1, 0], [0, 0, 0]]
    assert len(grid.notes) == (no_data is None)


def test_no_data_is_solid_in_a_file_of_costs(command, save):
    costs = save(asc("1 -9999 1\n1 1 1"), "costs.asc")
    _, out, _ = command("solve", save("000\n000"), "--costs", costs, "--goal", "0,2", "--path")
    assert "1,1" in out.split()


CENTRES = {"xllcorner": None, "yllcorner": None, "xllcenter": 102.5, "yllcenter": 202.5}


@pytest.mark.parametrize("changes", [{}, CENTRES, {"cellsize": None, "dx": 5, "dy": "5,0"}])
def test_the_world(changes, command, save):
    grid = gridpath.parse(asc(**changes))
    assert grid.resolution == 5
    assert (grid.to_world((1, 0)), grid.to_cell((114, 209))) == ((102.5, 202.5), (0, 2))
    ends = "--start", "101,209", "--goal", "114,201"
    assert float(command("solve", save(asc(**changes)), "--world", *ends)[1]) == 15


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (asc(cellsize=None, dx=5, dy=6), "not square"),
        (asc(cellsize=0), "no resolution"),
        (asc(yllcorner=None), "yllcorner is not given"),
        ("Survey of 2020\n" + asc(), "1 line above"),
        (asc() + "\n\nMade in 2020 by the survey", "1 line below"),
    ],
)
def test_notes(text, note):
    assert note in "".join(gridpath.parse(text).notes)


def test_other_numbers_need_an_option():
    text = asc("3 9 -9999\n3 3 3")
    with pytest.raises(gridpath.GridError, match=r"line 7, cell 1: .*--wall, --threshold or --val"):
        gridpath.parse(text)
    for options in {"wall": 9}, {"threshold": 5}:
        assert gridpath.parse(text, **options).walls.tolist() == [[0, 1, 0], [0, 0, 0]]
    assert gridpath.parse(text, values="cost").costs[0, 1] == 9


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (asc(nrows=None), "needs a line such as `nrows"),
        (asc(ncols=2.5), "ncols is '2.5'"),
        (asc(NCOLS=3), "line 7: the header gives NCOLS twice"),
        (asc(""), "takes 6 values, but there are 0"),
        (asc("0 0 0\n0 0"), "there are 5; line 8 has 2"),
        (asc("0 0 0\n0 0 0\n0 0 0"), "there are 9"),
        (asc("0 0 0\n0 O 0"), "line 8: 'O' is not a number"),
        (asc("0 0 0\n0 0 0\n0 O 0"), "line 9: 'O' is not a number"),
        (asc(nrows=10**6, ncols=10**6), "past the limit"),
        (asc(nrows=2**15, ncols=2**15), "but there are 6"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.parse(text)


def test_a_batch_passes_over_the_files_beside_a_raster(save):
    save("PROJCS[]", "land.prj")
    save("<PAMDataset/>", "land.asc.aux.xml")
    assert [row["length"] for row in gridpath.batch(save(asc(), "land.asc").parent)] == [4]


def test_sides_that_may_be_swapped_are_refused():
    text = asc("0 0\n0 1\n0 0")
    with pytest.raises(gridpath.GridError, match="may be swapped"):
        gridpath.parse(text)
    assert gridpath.parse(text, format="asc").walls.tolist() == [[0, 0, 0], [1, 0, 0]]


def test_a_value_near_the_no_data_value_is_data():
    grid = gridpath.parse(asc("1 99998 99999\n1 1 1", NODATA_value=99999), values="cost")
    assert grid.solid.tolist() == [[0, 0, 1], [0, 0, 0]]


@pytest.mark.parametrize(("line", "cell"), [("", "*"), ("null: 0\n", "0"), ("null: -1\n", "-1.0")])
def test_a_grass_raster(line, cell):
    header = "north: 210\nsouth: 200\neast: 115\nwest: 100\nrows: 2\ncols: 3\nmultiplier: 2\n"
    grid = gridpath.parse(f"{header}{line}1 2 {cell}\n3 4 5", values="cost")
    assert grid.solid.tolist() == [[0, 0, 1], [0, 0, 0]]
    assert (grid.costs[1, 2], grid.to_world((1, 0)), grid.notes) == (10, (102.5, 202.5), ())


GEOGRAPHIC = 'GEOGCS["WGS 84",UNIT["Degree",0.017]]'


@pytest.mark.parametrize(
    ("projection", "unit"),
    [
        (None, ""),
        ("", ""),
        (GEOGRAPHIC, " degrees"),
        ("Projection GEOGRAPHIC\nUnits DD", " degrees"),
        ("Projection UTM\nZunits NO\nUnits METERS", " m"),
        (f'PROJCS["UTM",{GEOGRAPHIC},UNIT["Meter",1]],VERTCS["h",UNIT["Foot",0.3]]', " m"),
        (f'PROJCS["Texas",{GEOGRAPHIC},UNIT["Foot_US",0.3048]]', " ft"),
        (f'PROJCS["Texas",{GEOGRAPHIC},UNIT["kilometre",1000]]', ""),
    ],
)
def test_the_unit_is_what_the_projection_says(projection, unit, command, save):
    if projection is not None:
        save(projection, "land.prj")
    path = save(asc(), "land.asc")
    assert f"resolution 5{unit}, bottom" in command("info", path)[1]
    assert command("solve", path, "--world")[0] == (2 if unit == " degrees" else 0)
    [row] = gridpath.batch(path, world=True)
    assert ("degrees" in (row["error"] or "")) == (unit == " degrees")


@pytest.mark.parametrize(
    ("changes", "is_apart"),
    [
        (CENTRES, False),
        ({"xllcorner": 100.01}, False),
        ({"yllcorner": 205}, True),
        ({"cellsize": 6}, True),
    ],
)
def test_costs_must_lie_where_the_map_does(changes, is_apart, command, save):
    path, costs = save(asc(), "land.asc"), save(asc("1 1 1\n1 1 1", **changes), "costs.asc")
    assert ("lies elsewhere" in command("solve", path, "--costs", costs)[2]) == is_apart
    [row] = gridpath.batch(path, costs=costs)
    assert ("lies elsewhere" in (row["error"] or "")) == is_apart
