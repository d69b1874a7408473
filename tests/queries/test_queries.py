"""Fields, edits and threads, and what the wider model refuses."""

import math
import pickle
import threading

import numpy as np
import pytest

import gridpath
from gridpath.solvers import label_field, tape

OPEN = np.zeros((2, 3), bool)


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ({"costs": [[1, 1, -1], [1, 1, 1]]}, r"-1 at \(0, 2\)"),
        ({"costs": [[1, math.nan, 1], [1, 1, 1]]}, r"nan at \(0, 1\)"),
        ({"hardness": np.full((2, 3), 255)}, r"255 at \(0, 0\)"),
        ({"hardness": np.zeros((2, 3))}, "1 to 254"),
        ({"hardness": np.full((2, 3), 1.5)}, "1.5"),
        ({"solid": np.full((2, 3), 2)}, "solid holds 2"),
        ({"solid": np.zeros((3, 2))}, "solid is 3x2 but the map is 2x3"),
    ],
)
def test_bad_layers_are_refused(layers, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.Grid(~OPEN, **layers)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"moves": 6}, "on a 2-D map it may be 4, 8 or octile"),
        ({"moves": []}, "each offset"),
        ({"moves": [(1, 0, 0)]}, "2 whole numbers"),
        ({"moves": [(0.5, 1)]}, "2 whole numbers"),
        ({"moves": 8, "corners": "none"}, "corners is 'none'"),
        ({"moves": [(1, 1)], "corners": "both-free"}, "only for moves 8 and octile"),
        ({"moves": "octile", "solver": "bfs"}, "cannot take octile moves; use auto or dijkstra"),
        ({"moves": 8, "solver": "sweep"}, "cannot take cut corners; use auto or bfs"),
    ],
)
def test_bad_moves_are_refused(rules, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.solve(OPEN, **rules)


def test_an_offset_longer_than_the_map_takes_no_memory():
    assert gridpath.solve(OPEN, moves=[(10**30, 0), (1, 2)]).length == 2


def test_a_length_needs_unit_steps():
    with pytest.raises(gridpath.GridError, match="use solve"):
        gridpath.shortest_length(OPEN, moves="octile")


@pytest.mark.parametrize("moves", [4, "octile"])
@pytest.mark.parametrize("huge", [1e9, 1e12, 1e15, 1e18, 1e30])
@pytest.mark.parametrize("road", [[3, 1, 2], [math.pi, math.e, 1]])
def test_huge_costs_on_most_cells_never_blur_the_rest(road, huge, moves):
    costs = np.full((4, 3), huge)
    costs[0] = road
    cost = gridpath.solve(gridpath.Grid(costs=costs), goal=(0, 2), moves=moves).cost
    assert cost == pytest.approx(sum(road[1:]), rel=1e-12)


def test_odd_arguments_are_grid_errors():
    with pytest.raises(gridpath.GridError, match="moves is a huge int"):
        gridpath.solve(OPEN, moves=10**5000)
    with pytest.raises(gridpath.GridError, match="no solver"):
        gridpath.min_walls(OPEN, solver=OPEN)
    with pytest.raises(gridpath.GridError, match="pairs is"):
        gridpath.solve_many(OPEN, np.array(1))


@pytest.mark.parametrize("cost", [1e-290, 1e-9, 1e17, 1e300])
def test_costs_of_any_one_size(cost):
    grid = gridpath.Grid(OPEN, costs=np.full((2, 3), cost))
    assert gridpath.solve(grid).cost == pytest.approx(3 * cost, rel=1e-12, abs=0)
    assert gridpath.distance_field(grid).lengths[0, 0] == pytest.approx(3 * cost, rel=1e-12, abs=0)


def test_every_layer_survives_pickling():
    grid = gridpath.Grid([[0, 1, 0]], [[1, 3, 1]], [[0, 0, 0]], [[1, 2, 0.5]])
    assert gridpath.solve(pickle.loads(pickle.dumps(grid)), 3) == gridpath.solve(grid, 3)
    assert gridpath.solve(grid, 3).cost == 2.5


def test_a_field_refuses_what_it_cannot_know(monkeypatch):
    grid = gridpath.Grid(OPEN)
    field = gridpath.distance_field(grid, 1, moves=[(0, 1), (1, 0)])  # which `tiles` does not take
    with pytest.raises(gridpath.GridError, match="made for 1 at most"):
        field.path_from((0, 0), 2)
    with pytest.raises(gridpath.GridError, match="outside"):
        field.path_from((2, 0))
    monkeypatch.setattr(label_field, "MOST_KEPT_LABELS", 4)
    monkeypatch.setattr(tape, "FIRST_CHUNK_BYTES", 8)
    with pytest.raises(gridpath.GridError, match="labels; use a smaller k"):
        field.path_from((0, 0))


def test_a_bad_edit_changes_nothing():
    grid = gridpath.Grid(OPEN)
    with pytest.raises(gridpath.GridError, match=r"\(0, 3\) is outside"):
        grid.edit([(0, 0), (0, 3)], wall=True)
    assert not grid.walls.any()


def test_a_query_sees_all_of_an_edit_or_none():
    grid, done = gridpath.Grid(np.zeros((1, 400))), threading.Event()
    doors = [(0, column) for column in range(0, 400, 10)]

    def toggle():
        while not done.is_set():
            grid.edit(doors, wall=True)
            grid.edit(doors, wall=False)

    editor = threading.Thread(target=toggle)
    editor.start()
    try:
        results = gridpath.solve_many(grid, [(None, None)] * 60, k=99, jobs=3)
    finally:
        done.set()
        editor.join()
    assert {(result.walls, len(result.broken)) for result in results} <= {(0, 0), (40, 40)}


@pytest.mark.parametrize("jobs", [None, 1, 3])
def test_solve_many_keeps_the_order(jobs):
    rng = np.random.default_rng(0)
    walls, pairs = rng.random((40, 40)) < 0.35, rng.integers(40, size=(50, 2, 2))
    one_by_one = [gridpath.solve(walls, 2, start=a, goal=b, moves=8) for a, b in pairs]
    assert gridpath.solve_many(walls, pairs, 2, jobs=jobs, moves=8) == one_by_one
    assert gridpath.solve_many(walls, [], jobs=jobs) == []


@pytest.mark.parametrize(
    ("pairs", "jobs", "message"),
    [
        ([((0, 0), (0, 0)), ((0, 0), (9, 9))], 2, r"pair 1: goal \(9, 9\)"),
        ([(0, 0, 0)], 1, "pair 0"),
        ([], 0, "jobs is 0"),
    ],
)
def test_solve_many_names_a_bad_pair(pairs, jobs, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.solve_many(OPEN, pairs, jobs=jobs)


def test_a_refusal_names_its_pair():
    pairs = [((0, 0), (0, 1)), ([(0, 0), (1, 0)], (0, 1))] * 20
    with pytest.raises(gridpath.GridError, match="pair 1: solver zero-one cannot"):
        gridpath.solve_many(OPEN, pairs, solver="zero-one", jobs=2)


@pytest.mark.parametrize(
    ("goal", "length"),
    [
        (lambda: zip([1, 0], [2, 2], strict=True), 3),
        (lambda: [(1, 2), (0, 1)], 2),
        (lambda: ((1, 2), (0, 1)), 2),
        (lambda: np.array([1, 1]), 3),
        (lambda: [1, np.int8(2)], 4),
        (lambda: None, 4),
    ],
)
def test_every_form_of_an_end_after_a_like_query(goal, length):
    grid = gridpath.Grid(OPEN)
    gridpath.solve(grid)
    assert gridpath.solve(grid, start=(0, 0), goal=goal()).length == length
    for bad in (0, 3), (-1, 0), (True, 0), (0.5, 1):
        gridpath.solve(grid)
        with pytest.raises(gridpath.GridError, match="goal"):
            gridpath.solve(grid, start=(0, 0), goal=bad)
