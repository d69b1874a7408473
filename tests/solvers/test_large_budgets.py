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
