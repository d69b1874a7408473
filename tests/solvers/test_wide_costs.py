"""Costs that are not short decimals, or that span many orders of magnitude, across tiles."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mixtures import (
    FIELD_OPTIONS,
    OPTIONS,
    assert_everything,
    assert_solve,
    examples,
    mixtures,
    plateaus,
    powers_of_ten,
    random_floats,
)

SIDES = [8, 9, 15, 16, 17]


def beside_one(extreme, rng):
    share = rng.choice([0.05, 0.5, 0.9])
    return lambda size: rng.choice([1, extreme], size, p=[1 - share, share]), 1e-9


COSTS = {
    "floats": random_floats,
    "powers": powers_of_ten,
    "plateaus": plateaus,
    "huge": partial(beside_one, 1e30),
    "tiny": partial(beside_one, 1e-30),
}
EVERY_KIND = st.sampled_from([*COSTS.values()])


@pytest.mark.parametrize("kind", COSTS)
@examples(10)
@given(data=st.data())
def test_with_no_other_option(kind, data):
    assert_everything(data.draw(mixtures(others=[], sides=SIDES, costs=COSTS[kind])))


@pytest.mark.parametrize("option", OPTIONS)
@examples(8)
@given(data=st.data(), costs=EVERY_KIND)
def test_with_each_option(option, data, costs):
    assert_everything(data.draw(mixtures(option, sides=SIDES, costs=costs)))


@examples(15)
@given(data=st.data(), costs=EVERY_KIND)
def test_with_tiny_buffers(cramped, data, costs):
    assert_everything(data.draw(mixtures(others=FIELD_OPTIONS, sides=SIDES, costs=costs)))


@examples(40)
@given(data=st.data())
def test_powers_of_ten_are_exact_except_with_octile_moves(data):
    case = data.draw(mixtures(sides=SIDES, costs=powers_of_ten))
    case.world.tolerance *= case.world.octile
    assert_solve(case, case.grid())
