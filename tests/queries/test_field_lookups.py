"""`Field.costs_at` and `Field.sources`."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mixtures import FIELD_OPTIONS, examples, fields, mixtures, random_floats
from reference import frontier, within
from strategies import generators

import gridpath

CASES = st.one_of(
    mixtures(others=FIELD_OPTIONS),
    mixtures(others=FIELD_OPTIONS, sides=[8, 16, 17]),
    mixtures(others=FIELD_OPTIONS, sides=[8, 16, 17], costs=random_floats),
)


def assert_costs_at(case, rng):
    inward, outward = fields(case, case.grid())
    unpaid = case.without_goal_costs().world
    cells = [
        tuple(cell)
        for cell in rng.integers(inward.costs.shape, size=(4, unpaid.walls.ndim)).tolist()
    ]
    budgets = rng.integers(min(case.k, 20) + 1, size=len(cells))
    for field, frontiers in [
        (inward, [frontier(case.world, [cell], case.goals, case.k) for cell in cells]),
        (outward, [frontier(unpaid, case.starts, [cell], case.k) for cell in cells]),
    ]:
        for given_k, ks in (None, [case.k] * 4), (0, [0] * 4), (budgets, budgets):
            points = map(within, frontiers, ks)
            expected = [case.approx(point[1] if point else -1) for point in points]
            assert field.costs_at(cells, given_k).tolist() == expected


@examples(40)
@given(CASES, generators)
def test_each_position_has_the_cost_of_its_own_budget(case, rng):
    assert_costs_at(case, rng)


@examples(15)
@given(case=CASES, rng=generators)
def test_costs_with_tiny_buffers(cramped, case, rng):
    assert_costs_at(case, rng)


def assert_sources(case):
    inward, outward = fields(case, case.grid())
    for field, ends, path, last in [
        (inward, case.goals, inward.path_from, -1),
        (outward, case.starts, outward.path_to, 0),
    ]:
        assert np.issubdtype(field.sources.dtype, np.integer)
        assert np.array_equal(field.sources == -1, field.costs == -1)
        for cell in map(tuple, np.argwhere(field.costs >= 0).tolist()):
            assert ends[field.sources[cell]] == tuple(path(cell).path[last].tolist())


@examples(40)
@given(CASES)
def test_a_cells_source_is_the_end_of_its_own_path(case):
    assert_sources(case)


@examples(15)
@given(case=CASES)
def test_sources_with_tiny_buffers(cramped, case):
    assert_sources(case)


def test_sources_count_goals_as_given_and_a_mask_in_reading_order():
    line, mask = [[0, 0, 0, 0]], np.array([[True, False, False, True]])
    assert gridpath.distance_field(line, goal=[(0, 3), (0, 0)]).sources.tolist() == [[1, 1, 0, 0]]
    assert gridpath.distance_field(line, goal=mask).sources.tolist() == [[0, 0, 1, 1]]


@pytest.mark.parametrize(
    ("goals", "costs", "sources"),
    [
        ([(0, 0), (0, 0), (0, 3)], None, [0, 0, 2, 2]),
        ([(0, 1), (0, 0), (0, 3)], [np.inf, 0, 0], [1, 1, 2, 2]),
        ([(0, 0), (0, 3)], [9, 0], [1, 1, 1, 1]),
    ],
)
def test_a_goal_that_serves_no_cell_keeps_its_number(goals, costs, sources):
    field = gridpath.distance_field([[0, 0, 0, 0]], goal=goals, goal_costs=costs)
    assert field.sources.tolist() == [sources]


def test_both_follow_edits_and_survive_a_pickle():
    grid = gridpath.Grid([[0, 0, 0, 0]])
    field = gridpath.distance_field(grid, goal=[(0, 0), (0, 3)])
    before = field.sources
    grid.edit([(0, 0)], wall=True)
    for each in field, pickle.loads(pickle.dumps(field)):
        assert each.sources.tolist() == [[-1, 1, 1, 1]]
        assert each.costs_at([(0, 0), (0, 1)]).tolist() == [-1, 2]
    assert before.tolist() == [[0, 0, 1, 1]]


def test_no_positions_have_no_costs():
    assert gridpath.distance_field([[0, 0]]).costs_at(np.empty((0, 2), int)).shape == (0,)
