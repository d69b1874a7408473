"""A bad value, or a pair of options that do not combine, gets one line that names it."""

import math
from functools import partial

import numpy as np
import pytest

import gridpath

FLAT, DEEP, ONES = np.zeros((4, 4)), np.zeros((2, 2, 2)), np.ones((4, 4))
SHAPES = {"hex": "odd-r", "wrap": True, "links": [((0, 0), (2, 2))]}
BAD_NUMBERS = [-1, math.nan, "far", 1j]


def assert_refused(call, *words):
    with pytest.raises(gridpath.GridError) as caught:
        call()
    message = str(caught.value)
    assert "\n" not in message
    assert len(message) < 250
    assert [word for word in words if word not in message] == [], message


def solving(walls=FLAT, layers=None, **query):
    """Either the Grid or the query may refuse."""
    return lambda: gridpath.solve(gridpath.Grid(walls, **layers or {}), **query)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("hex", value) for value in ("odd", "pointy", 6, True, ["odd-r"])],
        *[("wrap", value) for value in ("yes", (True,), (True,) * 3, ("no", "no"), 2.5)],
        *[("links", [((0, 0), (1, 1), cost)]) for cost in BAD_NUMBERS],
        *[("links", [((0, 0), end)]) for end in ((4, 0), (-1, 0), (1,), (1, 1, 1), (0.5, 1), None)],
        *[("links", value) for value in (7, "ab", [((0, 0),)], [((0, 0), (1, 1), 1, 1)])],
        ("links", ((0, 0), (1, 1))),
        *[("edge_costs", {(0, 1): np.full((4, 4), cost)}) for cost in BAD_NUMBERS],
        *[("edge_costs", {offset: ONES}) for offset in ((0, 0), (1,), (0, 0, 1), (0.5, 0), "up")],
        ("edge_costs", {(0, 1): np.ones((4, 3))}),
        ("edge_costs", ONES),
    ],
)
def test_a_bad_value_for_a_grid(name, value):
    assert_refused(partial(gridpath.Grid, FLAT, **{name: value}), name.removesuffix("s"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("turn_cost", value) for value in (*BAD_NUMBERS, [1])],
        *[("facing", value) for value in ((0, 0), (1,), (0, 0, 1), (0.5, 0), (1, 2), "up", 1)],
        *[("facing", value) for value in ({1, 0}, {0: 0, 1: 0}, b"\0\1")],
        *[("goal_costs", [cost]) for cost in BAD_NUMBERS],
        *[("goal_costs", value) for value in ([], [1, 2], np.ones((4, 3)), -ONES)],
        *[("step_cost", value) for value in ("average", 1, ["mean"])],
        ("crossings", "no"),
    ],
)
def test_a_bad_value_for_a_query(name, value):
    assert_refused(solving(**{"turn_cost": 1, name: value}), name)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("name", "value"), [("size", 2), ("radius", 1), ("turn_cost", 1)])
def test_large_agents_and_turns_need_a_plain_shape(shape, name, value):
    assert_refused(solving(layers={shape: SHAPES[shape]}, **{name: value}), shape, name)


@pytest.mark.parametrize("shape", SHAPES)
def test_waypoints_need_a_plain_shape(shape):
    grid = gridpath.Grid(FLAT, **{shape: SHAPES[shape]})
    assert_refused(partial(gridpath.waypoints, grid, gridpath.solve(grid)), shape, "waypoints")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (solving(layers={"hex": "odd-r", "wrap": True}), "hex wrap"),
        (solving(layers={"hex": "odd-r", "edges": {(0, 1): ONES}}), "hex edges"),
        (solving(DEEP, {"hex": "odd-r"}), "hex -D"),
        *[(solving(layers={"hex": "odd-r"}, moves=m), "hex moves") for m in (4, 8, [(0, 1)])],
        (solving(crossings=True, size=2), "crossings size"),
        (solving(crossings=True, radius=1), "crossings radius"),
        (solving(DEEP, turn_cost=1), "turn_cost"),
        (solving(moves=[(1, 2)], turn_cost=1), "turn_cost"),
        (lambda: gridpath.distance_field(FLAT, turn_cost=1), "turn_cost field"),
        (lambda: gridpath.distance_field(FLAT, start=(0, 0), goal_costs=[1]), "goal_costs"),
    ],
)
def test_options_that_do_not_combine(call, words):
    assert_refused(call, *words.split())


@pytest.mark.parametrize(
    ("layers", "query"),
    [
        ({"edge_costs": {(0, 1): ONES}}, {}),
        ({"links": [((0, 0), (2, 2), 0.5)]}, {}),
        ({}, {"turn_cost": 1}),
    ],
)
def test_a_length_alone_needs_unit_steps(layers, query):
    assert_refused(
        lambda: gridpath.shortest_length(gridpath.Grid(FLAT, **layers), **query), "solve"
    )


@pytest.mark.parametrize("member", ["costs_at", "step"])
@pytest.mark.parametrize(
    ("positions", "k"),
    [
        ([(4, 0)], 0),
        ([(-1, 0)], 0),
        ([(0, 0, 0)], 0),
        ([(0, 0)], -1),
        ([(0, 0)], 2),
        ([(0, 0)], [0, 0]),
    ],
)
def test_bad_positions_or_budgets_for_a_field(member, positions, k):
    call = getattr(gridpath.distance_field(FLAT, 1), member)
    assert_refused(partial(call, positions, k, **{"avoid": True} if member == "step" else {}))


def test_only_point_agents_avoid_each_other():
    assert_refused(
        partial(gridpath.distance_field(FLAT, size=2).step, [(0, 0)], avoid=True), "avoid"
    )


def test_only_a_solid_cell_may_have_a_bad_cost():
    solid = np.eye(4, k=2, dtype=bool)
    assert gridpath.solve(gridpath.Grid(solid=solid, costs=np.where(solid, -9999, 1))).cost == 6
    assert_refused(partial(gridpath.Grid, solid=solid, costs=np.where(solid, 1, -9999)), "cost")


@pytest.mark.parametrize(
    ("call", "word"),
    [
        (lambda: gridpath.Grid(FLAT, wrap=np.ones((2, 2))), "wrap"),
        (lambda: gridpath.Grid(FLAT, wrap=""), "wrap"),
        (lambda: gridpath.Grid(gridpath.Grid(FLAT), hex=np.ones(2)), "hex"),
        (lambda: gridpath.Grid(FLAT, links=np.array(3)), "links"),
        (lambda: gridpath.Grid(FLAT, links=[np.array(3)]), "link 0"),
        (lambda: gridpath.solve(FLAT, turn_cost=1, facing=[np.ones(2)] * 2), "facing"),
        (lambda: gridpath.solve(FLAT, turn_cost=[1, [2]]), "turn_cost"),
        (lambda: gridpath.distance_field(FLAT, 1).step([(0, 0)], k={0: 1}), "k"),
        (lambda: gridpath.Grid(FLAT).edit([(0, 1)], cost=np.ma.array([9.0], mask=1)), "mask"),
        (lambda: gridpath.solve(FLAT, goal=np.ma.array(FLAT == 0, mask=True)), "empty"),
    ],
)
def test_arrays_and_masks_in_odd_places(call, word):
    assert_refused(call, word)
