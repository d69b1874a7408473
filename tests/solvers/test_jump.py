"""Jump point search, driven directly: through `auto` another search might answer in its place."""

import math

import numpy as np
import pytest
from conftest import ROOT
from posing import pose, query
from reference import World, check_shortest

import gridpath
from gridpath.engine.bit_rows import BitRows
from gridpath.generate import generate
from gridpath.grid import with_engine
from gridpath.solvers import jump
from gridpath.solvers.jump import Jump

MOVING_AI = ROOT.parent / "shared" / "data" / "movingai"
EIGHT = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
BORDERS = [7, 8, 9, 31, 32, 33, 55, 56, 57, 58, 63, 64, 65, 111, 112, 113, 127, 128, 129]


def opened(grid, start, goal):
    problem = pose(grid, 0, start, goal, moves="octile")
    assert Jump.refusal(problem) is None
    return Jump(problem)


def solve(grid, start, goal):
    search = opened(grid, start, goal)
    result = search.advance().result(query(grid, 0))
    search.release()
    return result


def padded_of(grid):
    return pose(grid, 0).graph.padded


def check(result, walls, start, goal):
    world = World(walls, offsets=EIGHT, octile=True, free_sides=2)
    check_shortest(result, world, [start], [goal], 0)


def scatter(rng, shape):
    return rng.random(shape) < rng.choice([0, 0.02, 0.1, 0.2, 0.3])


def ends(rng, shape):
    """Two cells, often on an edge or beside the end of a word."""

    def index(side):
        marks = [0, side - 1, *(mark for mark in BORDERS if mark < side)]
        return int(rng.choice(marks) if rng.random() < 0.5 else rng.integers(side))

    return tuple(map(index, shape)), tuple(map(index, shape))


def check_maps(seed, shapes, queries=2):
    rng = np.random.default_rng(seed)
    for shape in shapes:
        walls = scatter(rng, shape)
        grid = gridpath.Grid(walls)
        for _ in range(queries):
            start, goal = ends(rng, shape)
            check(solve(grid, start, goal), walls, start, goal)


def test_small_maps():
    check_maps(1, [(rows, columns) for rows in range(1, 11) for columns in range(1, 11)], 4)


def test_sizes_and_ends_around_words():
    check_maps(2, [shape for side in BORDERS for shape in ((side, 5), (4, side))])
    check_maps(3, [(57, 64), (65, 56)])


def test_every_index_is_inside_its_buffer(careful):
    check_maps(4, [(1, 1), (1, 64), (63, 1), (7, 7), (8, 8), (3, 113), (120, 3), (20, 23)])


def test_buffers_grow_and_the_search_resumes(cramped, careful):
    check_maps(5, [(2, 90), (90, 3), (25, 25), (24, 30)])


def test_rounded_keys_lose_nothing(monkeypatch):
    monkeypatch.setattr(jump, "KEY_BITS", 5)
    check_maps(6, [(16, 18)] * 15)


def test_a_jump_that_is_cut_short_goes_on():
    walls = np.zeros((3, 900), bool)
    walls[1, :-1] = True
    for cells, goal in (walls, (2, 0)), (walls.T, (0, 2)):
        check(solve(gridpath.Grid(cells), (0, 0), goal), cells, (0, 0), goal)


def test_agrees_with_dijkstra_on_larger_maps():
    rng = np.random.default_rng(7)
    for _ in range(20):
        walls = scatter(rng, (150, 260))
        for top, left, height, width in rng.integers(0, (150, 260, 5, 200), (8, 4)):
            walls[top : top + height, left : left + width] = True
        grid = gridpath.Grid(walls)
        for _ in range(5):
            start, goal = ends(rng, walls.shape)
            other = gridpath.solve(
                grid, 0, start=start, goal=goal, moves="octile", solver="dijkstra"
            )
            result = solve(grid, start, goal)
            assert (result.length, result.cost) == (other.length, pytest.approx(other.cost))


def test_hard_walls_and_solid_cells_block():
    rng = np.random.default_rng(8)
    for _ in range(20):
        walls, solid = rng.random((2, 9, 12)) < 0.12
        grid = gridpath.Grid(walls, rng.integers(1, 255, walls.shape), solid)
        start, goal = ends(rng, walls.shape)
        check(solve(grid, start, goal), walls | solid, start, goal)


def test_edits_reach_the_bit_rows():
    rng = np.random.default_rng(9)
    solid = rng.random((9, 66)) < 0.03
    grid = gridpath.Grid(np.zeros(solid.shape), solid=solid)
    for turn in range(15):
        start, goal = ends(rng, grid.shape)
        check(solve(grid, start, goal), grid.walls | solid, start, goal)
        grid.edit(rng.integers(0, grid.shape, (25, 2)), wall=turn % 3 < 2)
        assert np.array_equal(padded_of(grid).bit_rows().bits, BitRows(grid.walls | solid).bits)


def test_a_grid_that_is_refilled_for_a_bare_array():
    rng = np.random.default_rng(10)
    grid = gridpath.Grid(np.zeros((10, 33)))
    for _ in range(10):
        walls, (start, goal) = scatter(rng, grid.shape), ends(rng, grid.shape)
        with_engine(grid, lambda engine, _, walls=walls: engine.set_walls(walls))
        check(solve(grid, start, goal), walls, start, goal)


def test_a_used_grid_answers_as_a_fresh_one(cramped):
    rng = np.random.default_rng(11)
    walls = rng.random((60, 70)) < 0.15
    grid = gridpath.Grid(walls)
    for _ in range(20):
        unfinished = opened(grid, *ends(rng, walls.shape))
        unfinished.advance(20)
        unfinished.release()
        pair = ends(rng, walls.shape)
        used, fresh = opened(grid, *pair), opened(gridpath.Grid(walls), *pair)
        assert used.state is unfinished.state
        assert used.advance().result(query(grid, 0)) == fresh.advance().result(query(grid, 0))
        assert (used.work, used.state.scanned) == (fresh.work, fresh.state.scanned)


def test_a_short_query_does_not_scan_the_map():
    search = opened(gridpath.Grid(np.zeros((2000, 2000), bool)), (1000, 1000), (1007, 1020))
    assert search.advance()
    assert search.work < 100


@pytest.mark.parametrize(
    ("family", "pays"), [("rooms", True), ("maze", True), ("serpentine", True), ("random20", False)]
)
def test_auto_keeps_to_jumps_only_where_jumps_pay(family, pays):
    walls = np.array(generate(family, (401, 401), 1, 0))
    walls[:3, :3] = walls[-3:, -3:] = 0
    assert (gridpath.solve(walls, moves="octile").solver == "jump") == pays


def test_gives_up_when_nodes_run_out(cramped, monkeypatch):
    monkeypatch.setattr(jump, "MOST_NODES", 64)
    walls = np.zeros((3, 400), bool)
    walls[1, 1::2] = True
    search = opened(gridpath.Grid(walls), (0, 0), (2, 399))
    assert not search.advance()
    assert search.has_given_up


@pytest.mark.parametrize(
    ("costs", "k", "start", "moves", "corners", "reason"),
    [
        (None, 0, None, "octile", "one-free", "cut corners"),
        ([[1, 2], [3, 4]], 0, None, "octile", None, "costs"),
        (None, 1, None, "octile", None, "a budget"),
        (None, 0, [(0, 0), (0, 1)], "octile", None, "several starts or goals"),
    ],
)
def test_refusals(costs, k, start, moves, corners, reason):
    grid = gridpath.Grid(np.zeros((2, 2)), costs=costs)
    assert Jump.refusal(pose(grid, k, start, moves=moves, corners=corners)) == reason


@pytest.mark.skipif(not MOVING_AI.is_dir(), reason="the Moving AI maps are not here")
def test_published_costs():
    for scenario in sorted(MOVING_AI.glob("*.scen")):
        rows = [line.split("\t") for line in scenario.read_text().splitlines()[1:] if line]
        grid = gridpath.load(MOVING_AI / rows[0][1].rpartition("/")[2])
        for *_, left, top, right, bottom, cost in rows:
            result = solve(grid, (int(top), int(left)), (int(bottom), int(right)))
            assert math.isclose(result.cost, float(cost), rel_tol=1e-5)
