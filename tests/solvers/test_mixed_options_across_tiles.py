"""Each option in random mixtures with the others, on maps of several tiles."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mixtures import (
    FIELD_OPTIONS,
    OPTIONS,
    TILED_SIDES,
    assert_fields,
    assert_inward_field,
    assert_other_queries,
    assert_solve,
    examples,
    fields,
    mixtures,
)
from strategies import generators
from test_against_reference import edit_both

SIDES = [side for side in TILED_SIDES if side < 20]  # for the slower checks


@pytest.mark.parametrize("option", OPTIONS)
@examples(12)
@given(data=st.data())
def test_solve(option, data):
    case = data.draw(mixtures(option, sides=TILED_SIDES))
    assert_solve(case, case.grid())


@pytest.mark.parametrize("option", OPTIONS)
@examples(6)
@given(data=st.data())
def test_other_queries(option, data):
    case = data.draw(mixtures(option, sides=SIDES))
    assert_other_queries(case, case.grid())


@pytest.mark.parametrize("option", FIELD_OPTIONS)
@examples(6)
@given(data=st.data())
def test_fields(option, data):
    case = data.draw(mixtures(option, FIELD_OPTIONS, SIDES))
    assert_fields(case, case.grid())


@examples(25)
@given(case=mixtures(others=FIELD_OPTIONS, sides=SIDES))
def test_pausing_and_growing_between_tiles(cramped, case):
    grid = case.grid()
    assert_solve(case, grid)
    assert_other_queries(case, grid)
    assert_fields(case, grid)


@examples(20)
@given(mixtures(others=[o for o in FIELD_OPTIONS if o != "masked"], sides=SIDES), generators)
def test_edits_between_queries(case, rng):
    grid = case.grid()
    inward, _ = fields(case, grid)
    for _ in range(2):
        edit_both(grid, case.world, rng)
        assert_solve(case, grid)
    assert_inward_field(case, inward)
