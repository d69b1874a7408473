import gzip
import io
import zipfile

import numpy as np
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

import gridpath

pytestmark = pytest.mark.filterwarnings("error")

TYPES = ["?", "u1", "i1", ">i2", "<u4", ">i8", "<f2", ">f4", "<f8", "g", "<U1", ">U1", "S1", "U21"]
MAP = np.array([[0, 1, 0], [1, 1, 0]], np.int64)


def npy(array, version=None):
    np.lib.format.write_array(file := io.BytesIO(), np.asarray(array), version)
    return file.getvalue()


def npz(write=np.savez, **arrays):
    write(file := io.BytesIO(), **arrays)
    return file.getvalue()


def zipped(name, content, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def header(shape, descr="|u1"):
    text = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text


WRITERS = [
    npy,
    lambda array: npy(array, (2, 0)),
    lambda array: npy(array, (3, 0)),
    lambda array: gzip.compress(npy(array)),
    lambda array: npz(grid=array),
    lambda array: npz(np.savez_compressed, grid=array),
]


@given(strategies.walls(), st.sampled_from(TYPES), st.sampled_from("CF"), st.sampled_from(WRITERS))
def test_round_trip(walls, dtype, order, write):
    grid = gridpath.parse(write(walls.astype(int).astype(dtype, order)))
    assert np.array_equal(grid.walls, walls)
    assert not grid.notes


@pytest.mark.parametrize("order", "CF")
def test_three_dimensions(order):
    walls = np.random.default_rng(0).random((2, 3, 4)) < 0.5
    assert np.array_equal(gridpath.parse(npy(walls.copy(order))).walls, walls)


@pytest.mark.parametrize("dtype", ["U1", "S1"])
def test_characters_are_symbols(dtype):
    grid = gridpath.parse(npy(np.array([list(".#E"), list("S#.")], dtype)))
    assert grid.walls.tolist() == [[0, 1, 0], [0, 1, 0]]
    assert (grid.starts, grid.goals) == (((1, 0),), ((0, 2),))


def test_options_see_the_numbers():
    assert np.array_equal(gridpath.parse(npy(MAP * 0.9), threshold=0.5).walls, MAP)
    assert np.array_equal(gridpath.parse(npy(MAP * 7), values="hardness").hardness, MAP * 7)


def test_layer_picks_an_array():
    data = npz(walls=MAP, floor=1 - MAP)
    assert np.array_equal(gridpath.parse(data, layer="floor").walls, 1 - MAP)
    with pytest.raises(gridpath.GridError, match="no array 'x'; --layer may be 'walls', 'floor'"):
        gridpath.parse(data, layer="x")
    with pytest.raises(gridpath.GridError, match="--layer does not apply"):
        gridpath.parse(npy(MAP), layer="x")


def test_a_header_from_python_2():
    assert gridpath.parse(header("(1L, 2L)") + b"\0\1").walls.tolist() == [[0, 1]]


def test_a_second_array_is_refused_and_other_bytes_are_noted():
    with pytest.raises(gridpath.GridError, match="several arrays"):
        gridpath.parse(npy(MAP) + npy(MAP))
    assert "2 bytes after the array" in gridpath.parse(npy(MAP) + b"\r\n").notes[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy(MAP.astype(object)), "pickled"),
        (npz(grid=MAP.astype(object)), "pickled"),
        (npy(MAP.astype(complex)), "real numbers"),
        (npy(np.zeros((2, 2), [("wall", "?")])), "records"),
        (npy([0, 1]), "2 or 3 dimensions, not 1"),
        (npy(np.zeros((0, 3))), "no cells"),
        (npy(MAP)[:-1], "takes 48 bytes, not 47"),
        (npy(MAP)[:30], "header is damaged"),
        (header((1, 1), "<U1") + b"\xff" * 4, "strings are damaged"),
        (header((10**9, 10**9)), "past the limit"),
        (header((30000, 30000), "<f8"), "takes 7200000000 bytes, not 0"),
        (npz(a=MAP, b=MAP), "choose one with --layer: 'a', 'b'"),
        (npz(a=MAP)[:-30], "zip archive is damaged"),
        (zipped("a.npy", header((2, 2)) + bytes(1 << 22)), "takes 4 bytes, not 4194304"),
        (zipped("a.npy", npy(MAP), zipfile.ZIP_BZIP2), "unpack it first"),
        (zipped("xl/workbook.xml", ""), "save it as CSV"),
        (zipped("content.xml", ""), "save it as CSV"),
        (zipped("map.txt", "01"), "holds no NumPy array"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.parse(data)


def test_an_array_that_expands_past_the_limit(monkeypatch):
    monkeypatch.setattr("gridpath.formats.source.MAX_UNPACKED", 1 << 20)
    with pytest.raises(gridpath.GridError, match="expands past the limit"):
        gridpath.parse(npz(np.savez_compressed, grid=np.zeros((2000, 2000), bool)))
