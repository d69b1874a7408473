"""Every solver against the naive reference."""

import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import World, check, check_shortest, frontier
from strategies import SMALL, WIDE, generators, positions, problems, walls

import gridpath
from gridpath.solvers import SOLVERS

NAMES = ["auto", *SOLVERS]
FEWER = settings(max_examples=settings().max_examples // 4)

with Path(__file__).with_name("cases.tsv").open() as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))


def assert_all_agree(cells, k, start, goal):
    world = World(cells)
    expected = [None, *frontier(world, [start], [goal], k)][-1]
    for solver in NAMES:
        query = {"start": start, "goal": goal, "solver": solver}
        result = gridpath.solve(cells, k, **query)
        check(result, world, [start], [goal], expected)
        assert gridpath.shortest_length(cells, k, **query) == result.length
        assert result.k == k


def assert_fewest_walls(cells, start, goal):
    world = World(cells)
    expected = frontier(world, [start], [goal])[0]
    for solver in NAMES:
        result = gridpath.min_walls(cells, start=start, goal=goal, solver=solver)
        check(result, world, [start], [goal], expected)


@pytest.mark.parametrize("solver", NAMES)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["what it tests"])
def test_known_answers(case, solver):
    cells = np.array([list(map(int, row)) for row in case["map"].split("/")])
    start, goal = (tuple(map(int, case[end].split(","))) for end in ("start", "goal"))
    length, broken = int(case["length"]), int(case["walls"])
    result = gridpath.solve(cells, int(case["k"]), start=start, goal=goal, solver=solver)
    expected = (broken, length - 1, length) if length > 0 else None
    check(result, World(cells), [start], [goal], expected)


@given(problems())
def test_small_and_thin_maps(problem):
    assert_all_agree(*problem)


@FEWER
@given(problems(WIDE, st.integers(0, 3)))
def test_sizes_around_the_vector_width(problem):
    assert_all_agree(*problem)


@given(problem=problems())
def test_kernels_resume_when_buffers_are_tiny(cramped, problem):
    assert_all_agree(*problem)


@FEWER
@given(problem=problems())
def test_no_kernel_reaches_outside_its_buffers(careful, cramped, problem):
    assert_all_agree(*problem)


@pytest.mark.parametrize("flip", [1, -1])
def test_whole_tiles_stay_inside_their_buffers(careful, flip):
    cells = np.random.default_rng(1).random((66, 70)) < 0.3
    assert_all_agree(cells, 3, *[(0, 69), (65, 0)][::flip])


@FEWER
@given(st.integers(252, 258), generators, st.integers(1, 3), st.booleans())
def test_budgets_around_one_byte(k, rng, rows, turned):
    cells = np.ones((rows, k + 2), bool)
    cells.flat[rng.integers(cells.size, size=rng.integers(1, 7))] = False
    cells = cells.T if turned else cells
    assert_all_agree(cells, k, (0, 0), tuple(side - 1 for side in cells.shape))


@pytest.mark.parametrize("solver", ["auto", "bfs", "zero-one", "sweep"])
@pytest.mark.parametrize("length", [65534, 65535, 65536])
def test_budgets_around_two_bytes(solver, length):
    wall = gridpath.Grid(np.ones((1, length), bool))
    assert gridpath.solve(wall, length, solver=solver).walls == length
    assert gridpath.shortest_length(wall, length - 1, solver=solver) == -1


@FEWER
@given(problems(SMALL, st.sampled_from([255, 10**18, 10**30])))
def test_huge_budgets(problem):
    assert_all_agree(*problem)


@given(problems(SMALL))
def test_fewest_walls(problem):
    assert_fewest_walls(problem[0], *problem[2:])


@FEWER
@given(problem=problems(SMALL))
def test_fewest_walls_with_tiny_buffers(cramped, problem):
    assert_fewest_walls(problem[0], *problem[2:])


def test_a_diagonal_longer_than_one_word_of_marks():
    cells = np.zeros((2200, 2200), bool)
    cells[1:, 700] = cells[:-1, 1500] = cells[2100, 1501:-1] = True
    ends = {"start": (2199, 0), "goal": (0, 2199)}
    for k in (0, 1):
        by_sweep, by_bfs = (gridpath.solve(cells, k, solver=s, **ends) for s in ("sweep", "bfs"))
        check(by_sweep, World(cells), [(2199, 0)], [(0, 2199)], (k, by_bfs.steps, by_bfs.length))


@FEWER
@given(walls(), st.data())
def test_a_used_grid_gives_the_paths_of_a_fresh_one(cells, data):
    used = gridpath.Grid(cells)
    for _ in range(12):
        query = {
            "k": data.draw(st.integers(0, 4)),
            "start": data.draw(positions(cells.shape)),
            "goal": data.draw(positions(cells.shape)),
            "solver": data.draw(st.sampled_from(NAMES)),
        }
        fresh = gridpath.solve(cells, **query)
        assert gridpath.solve(used, **query) == fresh
        assert gridpath.shortest_length(used, **query) == fresh.length


@pytest.mark.parametrize("solver", NAMES)
def test_a_long_query_after_a_short_one_reads_the_right_chunk(monkeypatch, solver):
    monkeypatch.setattr("gridpath.solvers.tape.FIRST_CHUNK_BYTES", 64)
    cells = np.random.default_rng(0).random((40, 40)) < 0.3
    grid = gridpath.Grid(cells)
    for goal in [(0, 1), (39, 39), (1, 0), (30, 2)]:
        result = gridpath.solve(grid, 3, goal=goal, solver=solver)
        check_shortest(result, World(cells), [(0, 0)], [goal], 3)


def test_layered_refuses_a_huge_table():
    with pytest.raises(gridpath.GridError, match=r"layered cannot take a table of .* use auto or"):
        gridpath.solve(np.ones((1000, 1000), bool), 1999, solver="layered")


@pytest.mark.parametrize("k", [2, 300])
def test_a_sweep_is_not_misled_by_what_its_last_window_left(k):
    rng = np.random.default_rng(3)
    cells = rng.random((330, 470)) < 0.33
    grid = gridpath.Grid(cells, hardness=np.full(cells.shape, 1 + k // 3))
    for start, goal in rng.integers(cells.shape, size=(60, 2, 2)).tolist():
        ends = {"start": start, "goal": goal}
        by_sweep, by_bfs = (gridpath.solve(grid, k, solver=s, **ends) for s in ("sweep", "bfs"))
        assert (by_sweep.length, by_sweep.walls) == (by_bfs.length, by_bfs.walls)
