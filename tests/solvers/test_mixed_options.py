"""Each option in random mixtures with the others, on small maps, against the reference."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mixtures import (
    FIELD_OPTIONS,
    OPTIONS,
    assert_everything,
    assert_inward_field,
    assert_outward_field,
    assert_solve,
    examples,
    fields,
    mixtures,
)
from strategies import generators
from test_against_reference import edit_both

import gridpath


@pytest.mark.parametrize("option", OPTIONS)
@examples(20)
@given(data=st.data())
def test_an_option_alone(option, data):
    case = data.draw(mixtures(option, others=[]))
    assert_everything(case, case.grid())


@pytest.mark.parametrize("option", OPTIONS)
@examples(40)
@given(data=st.data())
def test_an_option_with_others(option, data):
    case = data.draw(mixtures(option))
    assert_everything(case, case.grid())


@given(case=mixtures())
def test_with_tiny_buffers(cramped, case):
    assert_everything(case, case.grid())


@examples(20)
@given(case=mixtures())
def test_no_kernel_reaches_outside_its_buffers(monkeypatch, cramped, case):
    monkeypatch.setattr("gridpath.jit.loader.mode", "python")
    assert_everything(case, case.grid())


@examples(60)
@given(mixtures())
def test_copies_and_pickles_keep_every_option(case):
    grid = case.grid()
    assert_solve(case, gridpath.Grid(grid))
    assert_solve(case, pickle.loads(pickle.dumps(grid)))
    result = gridpath.solve(grid, case.k, start=case.start, **case.to_goals)
    assert pickle.loads(pickle.dumps(result)) == result


@examples(60)
@given(mixtures(others=FIELD_OPTIONS))
def test_pickled_fields_keep_every_option(case):
    inward, outward = pickle.loads(pickle.dumps(fields(case, case.grid())))
    assert_inward_field(case, inward)
    assert_outward_field(case, outward)


@examples(60)
@given(mixtures(others=[option for option in OPTIONS if option != "masked"]), generators)
def test_queries_and_fields_follow_edits(case, rng):
    grid = case.grid()
    kept = None if case.world.turn_cost else fields(case, grid)
    query = {"start": case.start, **case.to_goals}
    for _ in range(3):
        assert_solve(case, grid)
        edit_both(grid, case.world, rng)
        edited, fresh = (gridpath.solve(each, case.k, **query) for each in (grid, case.grid()))
        assert np.array_equal(edited.path, fresh.path)
        if kept:
            assert_inward_field(case, kept[0])
            assert_outward_field(case, kept[1])
    assert_solve(case, grid)
