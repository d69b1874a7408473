"""Waypoints, held to a naive checker that clips each line against each cell in fractions."""

import math
import pickle
import threading
import tracemalloc
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st

import gridpath
from gridpath import Grid, GridError, Result, solve, waypoints
from gridpath.generate import generate
from gridpath.grid import with_engine

AROUND = [move for move in product((-1, 0, 1), repeat=2) if any(move)]
RADII = 0.2, 0.5, 1.2, 2.3
HALF = Fraction(1, 2)


def touched(a, b):
    """Each cell that the line touches, with when it enters and leaves: 0 at a, and 1 at b."""
    spans = {}
    for cell in product(*(range(min(ends), max(ends) + 1) for ends in zip(a, b, strict=True))):
        enters, leaves = 0, 1
        for first, last, centre in zip(a, b, cell, strict=True):
            if first != last:
                times = [(centre + side - first) / (last - first) for side in (-HALF, HALF)]
                enters, leaves = max(enters, min(times)), min(leaves, max(times))
        if enters <= leaves:
            spans[cell] = enters, leaves
    return spans


def line_cost(costs, a, b):
    """Each cell's cost times the length of the line inside it."""
    shares = {cell: leaves - enters for cell, (enters, leaves) in touched(a, b).items()}
    return math.dist(a, b) * sum(float(costs[cell]) * n for cell, n in shares.items() if n)


def check(grid, result, moves=4, size=None, radius=None):
    path, broken = [*map(tuple, result.path.tolist())], {*map(tuple, result.broken.tolist())}
    body = [*product(range(size or 1), repeat=2)]
    blocked = grid.walls if grid.solid is None else grid.walls | grid.solid
    passable = broken | {*map(tuple, np.argwhere(~blocked).tolist())}
    obstacles = np.array([*{*product(*(range(-1, n + 1) for n in grid.shape))} - passable])
    costs = np.ones(grid.shape) if grid.costs is None else grid.costs
    step_costs = [line_cost(costs, a, b) for a, b in pairwise(path)]
    world = reference.World(grid.walls, edges=grid.edges, has_corners=True)

    def is_legal(i, j):
        spans = touched(path[i], path[j])
        heading = np.sign(np.subtract(path[j], path[i]))
        for cell, (_, leaves) in spans.items():
            if {(cell[0] + r, cell[1] + c) for r, c in body} - passable:
                return False
            for move in reference.FOUR if moves == 4 else AROUND:
                near = cell[0] + move[0], cell[1] + move[1]
                is_onward = all(d in (0, way) for d, way in zip(move, heading, strict=True))
                is_made = is_onward and near in spans and spans[near][0] == leaves
                if is_made and world.edge(cell, near) and (cell, near) not in pairwise(path):
                    return False
        if radius and reference.clearance(path[i], path[j], obstacles) < radius - 1e-9:
            return False
        return line_cost(costs, path[i], path[j]) <= sum(step_costs[i:j]) * (1 + 5e-10)

    points = waypoints(grid, result)
    assert (points.dtype, points.shape[1:]) == (np.int64, (2,))
    places = [path.index(tuple(point)) for point in points.tolist()]
    assert places == sorted({*places})
    assert places[:1] + places[-1:] == [0, len(path) - 1] * result.found
    assert all(j == i + 1 or is_legal(i, j) for i, j in pairwise(places))
    assert not any(is_legal(i, j) for i, j in zip(places, places[2:], strict=False))


def random_cases(seed):
    """Arguments for `check`."""
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def some(share, *values):
        return np.where(rng.random(shape) < share, rng.choice(values, shape), 0)

    shape = tuple(rng.integers(5, 17, 2))
    agent = pick({}, {}, {}, {}, {}, {"size": 2}, {"size": 3}, *({"radius": r} for r in RADII))
    crowding = pick(0.1, 0.2, 0.4) / (4 if agent else 1)
    with_edges = pick(AROUND, AROUND[3:], reference.FOUR)
    whole = 1 + some(0.3, -1, 1, 4, np.inf)
    real = np.e + some(0.4, 0.1, np.pi)
    grid = Grid(
        some(crowding, 1),
        hardness=pick(None, 1 + some(0.5, 1, 2)),
        solid=pick(None, some(crowding / 5, 1)),
        costs=pick(None, None, whole, real, real.astype(np.float32)),
        edges=pick(None, {move: some(0.12, 1, 1, np.inf) for move in with_edges}),
    )
    moves = pick(4, 8, "octile")
    corners = None if moves == 4 else pick("any", "one-free", "both-free")
    for _ in range(3):
        start, goal = pick((None, None), rng.integers(0, shape, (2, 2)))
        options = {"start": start, "goal": goal, "moves": moves, "corners": corners, **agent}
        result = solve(grid, pick(0, 2, 6, 30), solver="dijkstra", closest=True, **options)
        yield grid, result, moves, agent.get("size"), agent.get("radius")


def made(path, broken=()):
    return Result(len(path), len(path) - 1, len(broken), path, broken, len(broken), "mine")


@settings(max_examples=2 * settings().max_examples)
@given(st.integers(0, 2**32))
def test_legs_are_legal_and_no_waypoint_can_be_dropped(seed):
    for case in random_cases(seed):
        check(*case)


@pytest.fixture(scope="module")
def cases():
    """Solved before `careful` begins, so that only this kernel is compiled again."""
    return [case for seed in range(25) for case in random_cases(seed)]


def test_every_index_is_in_bounds_when_it_pauses_at_each_leg(cases, careful, monkeypatch):
    monkeypatch.setattr("gridpath.queries.waypoints.SLICE", 1)
    for case in cases:
        check(*case)


@pytest.mark.parametrize("moves", [4, 8, "octile"])
@pytest.mark.parametrize(("agent", "ends"), [({}, [0, 0, 29, 76]), ({"radius": 2}, [2, 2, 27, 74])])
def test_an_empty_map_gives_two(moves, agent, ends):
    cells = np.zeros((30, 77))
    assert waypoints(cells, solve(cells, moves=moves, **agent)).ravel().tolist() == ends


def test_one_cell_and_no_path():
    assert waypoints([[1]], solve([[1]], 1)).tolist() == [[0, 0]]
    assert waypoints([[1]], solve([[1]], 0)).shape == (0, 2)


def test_results_from_every_query():
    grid = Grid(generate("random20", (14, 15), 1, 0))
    results = [
        gridpath.min_walls(grid, size=2),
        *gridpath.solve_many(grid, [((0, 0), (12, 13)), ((12, 0), (0, 13))], 9, size=2),
        gridpath.distance_field(grid, 9, size=2).path_from((0, 0)),
        gridpath.distance_field(grid, 9, start=(0, 0), size=2).path_to((12, 13)),
        solve(grid, 2, size=2, limit=9, closest=True),
    ]
    assert all(results)
    assert results[-1].partial
    for result in results:
        check(grid, pickle.loads(pickle.dumps(result)), size=2)


def test_a_made_result_has_diagonals_only_if_its_path_has():
    grid = Grid(np.zeros((3, 3)), edges={(1, 1): [[np.inf, 0, 0], [0, 0, 0], [0, 0, 0]]})
    assert len(waypoints(grid, made([(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)]))) == 2
    assert len(waypoints(grid, made([(0, 0), (0, 1), (1, 2), (2, 2)]))) == 3


def test_a_line_passes_a_thin_wall_only_where_the_path_does():
    grid = Grid(np.zeros((3, 4)), edges={(0, 1): [[0, 1, 0, 0]] * 3})
    assert len(waypoints(grid, solve(grid, 1, goal=(0, 3)))) == 2
    along_the_top = made([(0, 0), (0, 1), (0, 2), (0, 3), (1, 3), (2, 3)])
    assert waypoints(grid, along_the_top).tolist() == [[0, 0], [0, 3], [2, 3]]


@pytest.mark.parametrize("heading", [*product((-1, 1), repeat=2)])
def test_a_line_through_a_corner_minds_only_the_moves_that_lead_on(heading):
    down, right = heading
    path = made([(2 + down * n, 2 + right * n) for n in (-1, 0, 1)])
    bent = made(np.array([(0, 0), (0, 1), (1, 2), (2, 2)]) * heading + path.path[0])
    for move in AROUND:
        spends = np.zeros((5, 5))
        spends[2, 2] = 1
        grid = Grid(np.zeros((5, 5)), edges={move: spends})
        is_onward = move in (heading, (down, 0), (0, right))
        assert (len(waypoints(grid, bent)) > 2) == is_onward
        assert (len(waypoints(grid, path)) > 2) == (is_onward and move != heading)


def test_a_leg_does_not_cut_across_dear_ground_that_the_path_went_round():
    costs = np.ones((3, 7))
    costs[1:, 1:6] = costs[2, 6] = 50
    grid = Grid(costs=costs)
    result = solve(grid, start=(2, 0), goal=(2, 6), moves="octile")
    assert len(waypoints(grid, result)) > 2
    check(grid, result, "octile")


def test_costs_that_differ_by_rounding_are_equal():
    grid = Grid(costs=np.tile([0.3, 0.1 + 0.2], (900, 450)))
    assert len(waypoints(grid, made([(n, n) for n in range(900)]))) == 2
    assert len(waypoints(grid, made([(0, n) for n in range(900)]))) == 2


@pytest.mark.parametrize("excess", [-1e-8, 1e-8])
def test_a_dear_cell_earlier_in_the_path_does_not_blur_a_leg(excess):
    """The leg from (0, 2) to (0, 4) costs 1 + x, and the way round by (1, 3) costs 2√2."""
    x = 2 * math.sqrt(2) - 1 + excess
    grid = Grid([[1, 1, 0, 0, 0], [0, 0, 1, 0, 0]], costs=[[1, 1, 1, x, 1], [1e9, 1, 1, 1, 1]])
    path = made([(1, 0), (1, 1), (0, 2), (1, 3), (0, 4)])
    assert ([1, 3] in waypoints(grid, path).tolist()) == (excess > 0)


@pytest.mark.parametrize(("radius", "is_straight"), [(0.1, True), (0.11, False)])
def test_a_leg_may_touch_its_radius(radius, is_straight):
    """The line from (0, 0) to (3, 4) passes 0.1 from the wall's corner at (0.5, 0.5)."""
    cells = np.zeros((4, 5))
    cells[1, 0] = 1
    assert (len(waypoints(cells, solve(cells, radius=radius))) == 2) == is_straight


def test_it_looks_past_what_hides_the_middle_of_the_path():
    cells = np.zeros((40, 40))
    cells[1, 1:30] = cells[10:39, 38] = 1
    path = [(0, column) for column in range(40)] + [(row, 39) for row in range(1, 40)]
    path += [(39, column) for column in range(38, -1, -1)]
    assert waypoints(cells, made(path)).tolist() == [[0, 0], [39, 0]]


def test_it_follows_edits():
    grid = Grid([[0, 1, 0], [1, 1, 0]])
    result = solve(grid, 1)
    assert len(waypoints(grid, result)) == 3
    grid.edit([(0, 1), (1, 1)], wall=False)
    assert len(waypoints(grid, result)) == 2
    grid.edit([(1, 1)], cost=4)
    assert len(waypoints(grid, result)) == 3
    for cell, change in ((0, 2), {"wall": True}), ((0, 1), {"solid": True}):
        grid.edit([cell], **change)
        with pytest.raises(GridError, match=rf"blocked at \(0, {cell[1]}\)"):
            waypoints(grid, result)


def test_it_waits_for_an_edit():
    grid = Grid([[0, 0, 0]])
    result = solve(grid)
    waypoints(grid, result)
    thread = threading.Thread(target=waypoints, args=(grid, result))

    def change():
        thread.start()
        thread.join(0.1)
        waited.append(thread.is_alive())

    waited = []
    with_engine(grid, lambda engine, _: engine).lock.write(change)
    thread.join()
    assert waited == [True]


def test_it_takes_no_memory_for_the_rest_of_the_map():
    shape = 700, 700
    grid = Grid(costs=np.full(shape, np.pi), edges={(0, 1): np.zeros(shape)})
    field = gridpath.distance_field(grid, 1, goal=(9, 5), moves="octile", size=2, limit=99)
    result = field.path_from((0, 0), k=0)
    waypoints([[0]], made([(0, 0)]))  # loads the kernel
    tracemalloc.start()
    try:
        assert len(waypoints(grid, result)) == 2
        assert tracemalloc.get_traced_memory()[1] < 100_000
    finally:
        tracemalloc.stop()


def moved(path, **options):
    result = solve(np.zeros((3, 3)), **options)
    result.path = path
    return result


@pytest.mark.parametrize(
    ("shape", "ask", "message"),
    [
        ((3, 3), lambda: None, "result is None; it must be a Result"),
        ((3, 3), lambda: gridpath.distance_field([[0]]), "it must be a Result"),
        ((2, 2, 2), lambda: solve(np.zeros((2, 2, 2))), "only for 2-D maps"),
        ((3, 3), lambda: solve([[0, 1]]), "of a 1x2 map, but this one is 3x3"),
        ((3, 3), lambda: solve(np.zeros((3, 3)), moves=[(1, 1)]), "not for moves as offsets"),
        ((3, 3), lambda: moved(np.array([[2, 2], [2, 3]])), r"\(2, 3\) is outside the 3x3 map"),
        ((3, 3), lambda: moved(np.array([[-1, 0]])), r"\(-1, 0\) is outside"),
        ((3, 3), lambda: moved(np.array([[0.5, 0]])), "must be a whole number"),
        ((3, 3), lambda: moved(np.zeros((2, 3), int)), "must have 2 parts"),
        ((3, 3), lambda: moved(None), "must be a position"),
        ((3, 3), lambda: moved([(0, 0), (1, 1)]), r"from \(0, 0\) to \(1, 1\), which is not one"),
        ((3, 3), lambda: moved([(1, 1), (1, 2)], size=2), r"\(1, 2\), the agent reaches outside"),
        ((3, 3), lambda: moved([(0, 1)], radius=1), "the agent reaches outside"),
        ((3, 3), lambda: made([(0, 0), (1, 2)]), "not one step"),
        ((3, 3), lambda: made([(0, 0)], [(3, 0)]), r"broken \(3, 0\) is outside"),
    ],
)
def test_refusals(shape, ask, message):
    with pytest.raises(GridError, match=message) as caught:
        waypoints(np.zeros(shape), ask())
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("cost", [50, np.inf])
def test_a_leg_does_not_cut_across_an_edge_cost(cost):
    east = np.zeros((3, 4))
    east[1:, 1] = cost
    grid = gridpath.Grid(np.zeros((3, 4)), edge_costs={(0, 1): east})
    corners = gridpath.waypoints(grid, gridpath.solve(grid, start=(2, 0), goal=(2, 3)))
    assert 0 in corners[:, 0]
