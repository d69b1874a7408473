"""Maps that span several tiles, and prices that outgrow a lane."""

import math

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import World, check, frontier
from strategies import generators
from test_against_reference import CORNERS, Case, assert_every_query, assert_field, cube

import gridpath
from gridpath.solvers import SOLVERS, lanes, routes, tiles

FEWER = settings(max_examples=settings().max_examples // 4)
MOVING_AI = ROOT.parent / "shared" / "data" / "movingai"
# Tiles begin at every 15th cell, or 7th in 64 bits, and share their edges with their neighbours.
BORDERS = [0, 6, 7, 8, 13, 14, 15, 16, 21, 22, 29, 30, 31]
COSTS = [None, None, [1, 2, 9], [0, 0, 1, 3], [0.5, 1.25, 4000]]


@st.composite
def tiled_cases(draw, most=31):
    rng, marks = draw(generators), [mark for mark in BORDERS if mark <= most]
    shape = tuple(rng.choice(marks[2:], 2) + 1)
    world, rules = World(rng.random(shape) < rng.choice([0.1, 0.3, 0.45])), {}
    if rng.random() < 0.4:
        world.hardness = rng.choice([1, 1, 2, 3], shape)
    if rng.random() < 0.4:
        world.solid = rng.random(shape) < 0.1
    if costs := COSTS[rng.integers(len(COSTS))]:
        world.costs = rng.choice(costs, shape)
    rules["moves"] = draw(st.sampled_from([4, 8, "octile"]))
    if rules["moves"] != 4:
        world.free_sides = int(rng.integers(3))
        world.offsets, world.octile = cube(2), rules["moves"] == "octile"
        rules["corners"] = CORNERS[world.free_sides]

    def ends():
        indices = ([mark for mark in marks if mark < side] for side in shape)
        count = rng.choice([1, 1, 3])
        return [*zip(*(rng.choice(each, count).tolist() for each in indices), strict=True)]

    return Case(world, rules, ends(), ends(), int(rng.integers(5)))


def assert_within_budget(case):
    grid, ends = case.grid, (case.world, case.starts, case.goals)
    points = frontier(*ends, case.k)
    for solver in ["auto", *SOLVERS]:
        query = {"solver": solver, **case.query}
        try:
            result = gridpath.solve(grid, case.k, **query)
        except gridpath.GridError:
            assert solver not in ("auto", "tiles", "dijkstra")
            continue
        check(result, *ends, points[-1] if points else None)
        curve = gridpath.tradeoff(grid, case.k, **query)
        assert [walls for walls, _ in curve] == [point[0] for point in points]
        assert [v for _, v in curve] == pytest.approx([p[1 + case.is_unit] for p in points])
        if points:
            check(gridpath.min_walls(grid, **query), *ends, points[0])


@given(tiled_cases())
def test_sizes_and_ends_on_and_beside_the_borders(case):
    assert_within_budget(case)


@FEWER
@given(case=tiled_cases(22))
def test_pausing_and_growing_between_tiles(cramped, case):
    assert_within_budget(case)


@FEWER
@given(tiled_cases(16))
def test_fields_across_tiles(case):
    assert_field(case, case.grid)


@pytest.mark.parametrize("moves", [4, "octile"])
def test_no_page_is_read_outside_its_buffer(careful, cramped, moves):
    rng = np.random.default_rng(5)
    world = World(rng.random((16, 17)) < 0.3, rng.integers(1, 3, (16, 17)))
    if moves == "octile":
        world.costs, world.offsets = rng.integers(1, 4, (16, 17)), cube(2)
        world.octile, world.free_sides = True, 2
    ends = [(0, 0), (15, 0)], [(15, 16)]
    query = {"start": ends[0], "goal": ends[1], "moves": moves, "solver": "tiles"}
    result = gridpath.solve(Case(world, {}, *ends, 4).grid, 4, **query)
    check(result, world, *ends, frontier(world, *ends, 4)[-1])


@settings(max_examples=settings().max_examples // 10)
@given(case=tiled_cases(8))
def test_prices_that_outgrow_every_lane(monkeypatch, case):
    """With a few bits a lane, small maps meet the limits that long paths do."""
    narrow = tuple(
        each._replace(bits=bits) for each, bits in zip(lanes.WIDTHS, (7, 13, 18), strict=True)
    )
    with monkeypatch.context() as patch:
        patch.setattr("gridpath.jit.loader.mode", "python")  # which need not compile each width
        patch.setattr(lanes, "WIDTHS", narrow)
        patch.setattr(lanes, "CROSSINGS", 0)
        patch.setattr(lanes, "exact_lanes", lanes.exact_lanes.__wrapped__)
        assert_every_query(case, case.grid)
        assert_field(case, case.grid)


def serpentine(rows, columns):
    cells = np.zeros((rows, columns), bool)
    cells[1::4, :-1] = cells[3::4, 1:] = True
    return cells


@pytest.mark.parametrize("solver", ["auto", "tiles"])
@pytest.mark.parametrize(
    ("moves", "cost", "k"),
    [
        (4, None, 0),
        (8, None, 2),
        ("octile", None, 0),
        ("octile", None, 1),
        (4, 9, 1),
        (4, 10**7, 0),
    ],
)
def test_paths_too_long_or_dear_for_16_and_32_bits(solver, moves, cost, k):
    cells = serpentine(401, 380)  # the one way through has 76,580 cells
    costs = None if cost is None else np.random.default_rng(0).integers(1, cost + 1, cells.shape)
    world = World(cells, costs=costs)
    if moves != 4:
        world.offsets, world.octile = cube(2), moves == "octile"
        world.free_sides = 2 * world.octile
    grid = gridpath.Grid(cells, costs=costs)
    result = gridpath.solve(grid, k, solver=solver, moves=moves)
    other = gridpath.solve(grid, k, solver="dijkstra", moves=moves)
    assert result.length > 1 << 16
    assert result.cost == other.cost
    check(result, world, [(0, 0)], [(400, 379)], (other.walls, other.cost, other.length))
    if solver == "tiles":
        assert result.solver == "tiles"
    else:
        expected = other.length if moves != "octile" and not cost else other.cost
        field = gridpath.distance_field(grid, k, moves=moves)
        assert field.lengths[0, 0] == pytest.approx(expected, rel=1e-12)


def test_the_fewest_walls_may_take_a_path_too_long_for_the_lane():
    cells = serpentine(401, 200)
    result = gridpath.min_walls(cells, solver="tiles")
    assert (result.walls, result.length) == (0, np.count_nonzero(~cells))


def test_octile_costs_that_a_short_ratio_would_tie():
    """47321 / 33461 is √2 in 32 bits, but 33461 diagonals cost more than 47321 straight steps."""
    costs, solid = np.zeros((2, 3)), np.array([[0, 0, 0], [1, 0, 1]])
    costs[0, 1], costs[1, 1] = 47321, 33461
    assert 33461 * math.sqrt(2) > 47321  # by one part in 4 billion
    grid = gridpath.Grid([[0, 1, 0], [0, 0, 0]], solid=solid, costs=costs)
    result = gridpath.solve(grid, 1, goal=(0, 2), moves="octile", corners="any", solver="tiles")
    assert (result.cost, result.walls) == (47321, 1)


@pytest.mark.parametrize("limit", ["MOST_PAGE_BYTES", "MOST_TABLE_BYTES"])
@pytest.mark.parametrize("moves", [4, "octile"])
def test_hands_over_rather_than_pass_its_memory(cramped, monkeypatch, limit, moves):
    monkeypatch.setattr(tiles, limit, 100)
    cells = np.random.default_rng(2).random((40, 40)) < 0.4
    other = gridpath.solve(cells, 6, moves=moves, solver="dijkstra")
    for solver in ("tiles", "auto"):
        result = gridpath.solve(gridpath.Grid(cells), 6, moves=moves, solver=solver)
        assert (result.cost, result.walls) == (other.cost, other.walls)
        assert result.solver != "tiles"
    field = gridpath.distance_field(cells, 6, moves=moves)
    assert field.path_from((0, 0)).cost == other.cost


@FEWER
@given(tiled_cases(), generators)
def test_a_run_of_queries_gives_what_each_would_alone(case, rng):
    grid = case.grid
    pairs = [*rng.integers(grid.shape, size=(40, 2, 2)).tolist(), (case.starts, case.goals)] * 2
    alone = [gridpath.solve(grid, case.k, start=a, goal=b, **case.rules) for a, b in pairs]
    assert gridpath.solve_many(grid, pairs, case.k, jobs=1, **case.rules) == alone


def test_a_run_of_queries_goes_on_after_a_long_one(cramped):
    rng = np.random.default_rng(3)
    grid = gridpath.Grid(rng.random((50, 50)) < 0.3, rng.integers(1, 3, (50, 50)))
    pairs = rng.integers(50, size=(90, 1, 2)) + rng.choice([0, 0, 1, 20], (90, 2, 2))
    pairs = (pairs % 50).tolist()
    for k, moves in (0, "octile"), (5, 4):
        alone = [gridpath.solve(grid, k, start=a, goal=b, moves=moves) for a, b in pairs]
        assert gridpath.solve_many(grid, pairs, k, jobs=1, moves=moves) == alone


@pytest.mark.skipif(not MOVING_AI.is_dir(), reason="the Moving AI maps are not here")
@pytest.mark.parametrize("solver", ["auto", "tiles"])
def test_published_costs(command, solver):
    for scenario in sorted(MOVING_AI.glob("*.scen")):
        status, _, err = command("scen", scenario, "--solver", solver)
        assert (status, err.endswith(": 0 differ\n")) == (0, True)


@pytest.mark.parametrize("moves", [4, 8])
def test_the_size_of_the_buffers_does_not_alter_the_path(monkeypatch, moves):
    rng = np.random.default_rng(4)
    cells = rng.random((150, 150)) < 0.4
    pairs = rng.integers(150, size=(40, 2, 2)).tolist()
    roomy = [
        gridpath.solve(gridpath.Grid(cells), 9, start=a, goal=b, moves=moves) for a, b in pairs
    ]
    monkeypatch.setattr(tiles, "FIRST_PAGES", 1)
    monkeypatch.setattr(routes, "PATH_CELLS", 2)
    for (start, goal), expected in zip(pairs, roomy, strict=True):
        result = gridpath.solve(gridpath.Grid(cells), 9, start=start, goal=goal, moves=moves)
        assert (result, result.solver) == (expected, expected.solver)
