"""Budgets in the hundreds, over costs and hard walls, on maps of several tiles."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mixtures import (
    FIELD_OPTIONS,
    OPTIONS,
    assert_fields,
    assert_other_queries,
    assert_solve,
    examples,
    mixtures,
    plateaus,
    powers_of_ten,
    random_floats,
    short_costs,
)
from reference import frontier

import gridpath
from gridpath.generate import generate

SIDES = [9, 15, 16, 17]
COSTS = [short_costs, plateaus, random_floats, powers_of_ten]


@st.composite
def sieges(draw, *options, costs=None, sides=SIDES):
    """Where it can be, K is just what some path needs or one less, so that it binds."""
    costs = costs or draw(st.sampled_from(COSTS))
    hardest = draw(st.sampled_from([49, 120, 254]))
    case = draw(mixtures(*options, sides=sides, costs=costs, hardest=hardest))
    points = frontier(case.world, case.starts, case.goals, 2 * case.k)
    if large := [walls for walls, _, _ in points if walls > 100]:
        case.k = draw(st.sampled_from(large)) - draw(st.integers(0, 1))
    return case


@pytest.mark.parametrize("costs", COSTS)
@examples(12)
@given(data=st.data())
def test_solve(costs, data):
    case = data.draw(sieges(None, [], costs=costs, sides=[16, 23]))
    assert_solve(case, case.grid())


@pytest.mark.parametrize("option", OPTIONS)
@examples(6)
@given(data=st.data())
def test_solve_with_each_option(option, data):
    case = data.draw(sieges(option))
    assert_solve(case, case.grid())


@examples(15)
@given(sieges())
def test_other_queries(case):
    assert_other_queries(case, case.grid())


@examples(12)
@given(sieges(None, FIELD_OPTIONS))
def test_fields(case):
    assert_fields(case, case.grid())


@examples(15)
@given(case=sieges())
def test_with_tiny_buffers(cramped, case):
    assert_solve(case, case.grid())


def test_a_field_whose_budget_never_binds_still_has_the_long_paths_of_small_budgets():
    walls = generate("serpentine", (301, 301), 1, 0)
    grid = gridpath.Grid(walls, costs=1 + np.random.default_rng(0).random(walls.shape))
    field = gridpath.distance_field(grid, 10**6)
    for k in 0, 3:
        expected = pytest.approx(gridpath.solve(grid, k).cost, rel=1e-9)
        assert field.path_from((0, 0), k).cost == expected
        assert field.costs_at((0, 0), k) == expected


@pytest.mark.parametrize("k", [63, 64])
def test_closest_keeps_to_a_large_budget(k):
    solid = [[0, 0, 0], [0, 0, 0], [0, 0, 1]]
    grid = gridpath.Grid([[0, 1, 0]] * 3, hardness=np.full((3, 3), 100), solid=solid)
    assert gridpath.solve(grid, k, closest=True, turn_cost=1).path[-1].tolist() == [2, 0]


def test_a_trade_off_of_many_steps_never_runs_out_of_turns():
    rng, shape = np.random.default_rng(0), (30, 30)
    walls, costs = rng.random(shape) < 0.3, rng.integers(0, 6, shape)
    grid = gridpath.Grid(walls, rng.integers(1, 255, shape), costs=costs)
    expected = gridpath.tradeoff(grid, turn_cost=1, solver="dijkstra")
    assert len(expected) > 10
    assert gridpath.tradeoff(grid, turn_cost=1) == expected


def test_a_limit_that_rounds_to_a_price_of_nothing_loses_no_path():
    rng, shape, goals = np.random.default_rng(105), (40, 40), [(39, 39), (39, 0)]
    walls, hardness = rng.random(shape) < 0.7, rng.integers(1, 10, shape)
    grid = gridpath.Grid(walls, hardness, costs=10 ** rng.uniform(-12, 12, shape))
    cost = gridpath.solve(grid, 100, goal=goals, solver="dijkstra").cost
    assert gridpath.solve(grid, 100, goal=goals, limit=1.5 * cost).cost == pytest.approx(cost)
