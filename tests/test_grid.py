"""What a Grid and a query accept, and how they refuse the rest."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridpath

CELLS = np.array([[0, 1, 0], [1, 1, 0]])


@pytest.mark.parametrize(
    "cells",
    [
        CELLS.tolist(),
        CELLS.astype(bool).tolist(),
        *(CELLS.astype(dtype) for dtype in (bool, "u1", "i1", ">i4", "f2", "f8", complex, object)),
        np.asfortranarray(CELLS),
        np.repeat(CELLS[::-1], 2, axis=1)[::-1, ::2],
        np.broadcast_to(CELLS, CELLS.shape),
        (CELLS * 255).astype(np.uint8).view(bool),
    ],
)
def test_any_array_of_zeros_and_ones_is_a_map(cells):
    assert gridpath.Grid(cells).walls.tolist() == CELLS.astype(bool).tolist()
    assert gridpath.solve(cells, 1).path.tolist() == [[0, 0], [0, 1], [0, 2], [1, 2]]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([[0, 2]], r"2 at \(0, 1\).*for costs, pass Grid\(costs=array\)"),
        (np.array([[0], [256]]), r"256 at \(1, 0\)"),
        ([[0, -1]], r"-1 at \(0, 1\)"),
        ([[0, float("nan")]], r"nan at \(0, 1\)"),
        ([[0.5]], r"0.5 at \(0, 0\)"),
        ([[0, "1"]], r"'1' at \(0, 1\)"),
        ([[0, None]], r"None at \(0, 1\)"),
        ([[0, 1], [0]], "row 1 has 1 cells"),
        ([], "no cells"),
        ([0, 1], "dimensions"),
        ("map.txt", "gridpath.load"),
        (np.broadcast_to(False, (40000, 40000)), "limit"),
    ],
)
def test_other_arrays_are_refused(cells, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.Grid(cells)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"k": -1}, "k is -1"),
        ({"k": 1.5}, "whole number"),
        ({"k": True}, "whole number"),
        ({"start": (-1, 0)}, r"start \(-1, 0\) is outside the 2x3"),
        ({"goal": (0, 3)}, r"goal \(0, 3\) is outside"),
        ({"goal": (2, 1)}, r"a position is \(row, column\), which is \(y, x\)"),
        ({"goal": (2**64, 0)}, "outside"),
        ({"goal": (0, 0, 0)}, "2 parts"),
        ({"goal": (0.5, 1)}, "whole number"),
        ({"goal": "01"}, "position"),
        ({"goal": []}, "empty"),
        ({"solver": "quick"}, "no solver 'quick'"),
    ],
)
def test_bad_arguments_are_refused(query, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.solve(CELLS, **query)


def test_numpy_integers_are_whole_numbers():
    result = gridpath.solve(CELLS, np.uint8(1), start=np.array([0, 0]), goal=(np.int8(1), 2))
    assert repr(result) == "Result(length=4, walls=1, k=1, solver='tiles')"


def test_a_grid_keeps_its_own_cells():
    cells = CELLS.astype(bool)
    grid = gridpath.Grid(cells)
    cells[:] = False
    assert not gridpath.solve(grid)
    with pytest.raises(ValueError, match="read-only"):
        grid.walls[0, 1] = False


def test_a_grid_survives_pickling():
    grid = pickle.loads(pickle.dumps(gridpath.parse("2 3 7\n010\n110")))
    assert (grid.k, grid.walls.tolist()) == (7, CELLS.astype(bool).tolist())


def test_threads_share_a_grid():
    rng = np.random.default_rng(0)
    grid = gridpath.Grid(rng.random((120, 120)) < 0.35)

    def ask(ends):
        return gridpath.solve(grid, 2, start=ends[0], goal=ends[1])

    pairs = rng.integers(120, size=(300, 2, 2))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(ask, pairs)) == list(map(ask, pairs))


def test_a_sum_of_tolls_past_32_bits_does_not_wrap():
    shape = 3000, 3000
    grid = gridpath.Grid(np.ones(shape, bool), np.full(shape, 254, np.uint8))
    with pytest.raises(gridpath.GridError, match="largest k"):
        gridpath.solve(grid, 1 << 40, moves=[(0, 1), (1, 0)])


def test_a_loaded_level_takes_edges_and_keeps_the_rest():
    text = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 16\n0 3 0\n0 -9999 0"
    level = gridpath.parse(text, values="hardness", goal=(0, 2))
    grid = gridpath.Grid(level, edges={(0, 1): [[2, 0, 0], [0, 0, 0]]})
    assert gridpath.tradeoff(grid) == [(5, 3)]
    assert grid.to_cell((40, 24)) == (0, 2)
    assert gridpath.tradeoff(gridpath.Grid(grid, costs=np.full((2, 3), 2))) == [(5, 4)]
    assert gridpath.tradeoff(gridpath.Grid(grid, edges={})) == [(3, 3)]
    grid.edit([(0, 1)])
    assert (gridpath.tradeoff(grid), gridpath.tradeoff(level)) == ([(2, 3)], [(3, 3)])
