"""The jumps of `zero-one`, which no solver name asks for, against the naive reference."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import World, check_shortest
from strategies import generators, positions, walls

import gridpath
from gridpath.solvers import auto
from gridpath.solvers.jump import Jump
from gridpath.solvers.search import FOREVER

FEWER = settings(max_examples=settings().max_examples // 4)
NARROW = st.tuples(st.integers(15, 20), st.integers(1, 12))
AROUND_A_GLANCE = st.tuples(st.integers(1, 7), st.sampled_from([29, 30, 31, 32, 33, 62, 63, 64]))
AROUND_A_RUN = st.tuples(st.integers(1, 7), st.sampled_from([510, 511, 512, 513, 1100]))


@pytest.fixture
def only_jumps(monkeypatch):
    monkeypatch.setattr(auto, "_ladder", lambda problem: [(Jump, FOREVER, 0)])


@st.composite
def walks(draw, shapes=NARROW | AROUND_A_GLANCE):
    """Walls, often thinned out so that runs are long, and a few pairs of ends."""
    cells = draw(walls(shapes))
    if draw(st.booleans()):
        cells &= draw(generators).random(cells.shape[1]) < draw(st.sampled_from([0.02, 0.3, 0.9]))
    ends = st.tuples(positions(cells.shape), positions(cells.shape))
    return cells, draw(st.lists(ends, min_size=3, max_size=5))


def assert_right(cells, pairs):
    used, world = gridpath.Grid(cells), World(cells)
    for start, goal in pairs:
        result = gridpath.solve(used, start=start, goal=goal)
        check_shortest(result, world, [start], [goal], 0)
        assert result == gridpath.solve(gridpath.Grid(cells), start=start, goal=goal)
        assert result.length == gridpath.shortest_length(used, start=start, goal=goal)


@given(walk=walks())
def test_rows_around_the_width_of_a_glance(only_jumps, walk):
    assert_right(*walk)


@FEWER
@given(walk=walks(AROUND_A_RUN))
def test_rows_longer_than_a_run(only_jumps, walk):
    assert_right(*walk)


@FEWER
@given(walk=walks())
def test_jumps_resume_and_stay_inside_tiny_buffers(only_jumps, careful, cramped, walk):
    assert_right(*walk)


@pytest.mark.parametrize("row", [0, 2])
@pytest.mark.parametrize("column", [0, 599])
def test_no_run_misses_a_door(only_jumps, row, column):
    for door in range(600):
        cells = np.zeros((3, 600), bool)
        cells[1] = np.arange(600) != door
        length = gridpath.shortest_length(cells, start=(row, column), goal=(2 - row, column))
        assert length == 3 + 2 * abs(door - column)


def test_auto_keeps_jumping_down_a_long_corridor():
    cells = np.zeros((241, 3000), bool)
    cells[1::4, :-1] = cells[3::4, 1:] = True
    result = gridpath.solve(cells)
    assert result.solver == "zero-one"
    assert result == gridpath.solve(cells, solver="bfs")  # there is only one path
    assert result.length == np.count_nonzero(~cells)
