"""`Field.step` with `avoid=True`."""

import functools
import itertools

import numpy as np
import pytest
from hypothesis import given
from mixtures import FIELD_OPTIONS, examples, mixtures
from reference import FOUR, frontier, within
from strategies import generators

import gridpath

POINT_OPTIONS = [option for option in FIELD_OPTIONS if option != "body"]


def cells_of(positions):
    return [tuple(position) for position in positions.tolist()]


def assert_frames(case, rng, most_agents):
    world = case.world
    field = gridpath.distance_field(case.grid(), case.k, **case.to_goals)
    frontier_from = functools.cache(lambda cell: frontier(world, [cell], case.goals, case.k))

    def choices(cell, k):
        """Yield each cell that the agent can move to and keep a path, and that path's cost."""
        for near, spend, _, _ in [] if world.is_solid(cell) else world.moves(cell):
            left = k - world.toll(cell) - spend
            # A path from a wall counts that wall, for which the move has already paid.
            if point := within(frontier_from(near), left + world.toll(near)):
                yield near, point[1]

    cells = np.argwhere(np.ones(world.walls.shape))
    centre = cells[rng.integers(len(cells))]
    crowd = cells[np.argsort(abs(cells - centre).sum(axis=1), kind="stable")[:most_agents]]
    agents = rng.permutation(crowd)[: rng.integers(1, len(crowd) + 1)]
    budgets = rng.integers(min(case.k, 6) + 1, size=len(agents))
    for _ in range(3):
        before = cells_of(agents)
        moved = field.step(agents, budgets, avoid=True)
        after = cells_of(moved)
        assert cells_of(agents) == before
        assert cells_of(field.step(agents, budgets, avoid=True)) == after
        assert len({*after}) == len(after)
        moves = {(a, b) for a, b in zip(before, after, strict=True) if a != b}
        assert not moves & {(b, a) for a, b in moves}
        for cell, end, k in zip(before, after, budgets.tolist(), strict=True):
            if end != cell:
                assert end in dict(choices(cell, k))
            elif here := within(frontier_from(cell), k):
                better = {near for near, cost in choices(cell, k) if cost < here[1]}
                assert better <= {*after}
        agents = moved


@examples(80)
@given(mixtures(others=POINT_OPTIONS), generators)
def test_every_rule_holds_in_a_crowd(case, rng):
    assert_frames(case, rng, most_agents=30)


@examples(20)
@given(case=mixtures(others=POINT_OPTIONS, sides=[9, 16, 17]), rng=generators)
def test_every_rule_holds_across_tiles_with_tiny_buffers(cramped, case, rng):
    assert_frames(case, rng, most_agents=10)


@pytest.mark.parametrize("order", [*itertools.permutations(range(3))])
def test_a_queue_moves_up_together_in_whatever_order_it_is_given(order):
    field = gridpath.distance_field([[0] * 5])
    moved = field.step([(0, column) for column in order], avoid=True)
    assert cells_of(moved) == [(0, column + 1) for column in order]


def test_agents_that_meet_in_a_corridor_do_not_pass_through_each_other():
    """The one with a budget heads right, through the wall. The other must go left."""
    field = gridpath.distance_field([[0, 0, 0, 0, 0, 0, 1, 0]], 1, goal=[(0, 0), (0, 7)])
    agents, budgets = [(0, 4), (0, 5)], [1, 0]
    assert cells_of(field.step(agents, budgets)) == agents[::-1]
    first, second = cells_of(field.step(agents, budgets, avoid=True))
    assert first < second


@pytest.mark.parametrize("moves", [4, 8, "octile"])
def test_an_agent_that_is_held_up_goes_round(moves):
    """The agent in the way stands on a wall with no budget, so it has no path and never moves."""
    walls = np.zeros((5, 9), bool)
    walls[2, 4] = True
    field = gridpath.distance_field(walls, 1, goal=(2, 8), moves=moves)
    agents = [(2, 3), (2, 4)]
    for _ in range(10):
        agents = field.step(agents, [1, 0], avoid=True)
    assert cells_of(agents) == [(2, 8), (2, 4)]


def test_a_crowd_from_one_side_surrounds_its_goal():
    field = gridpath.distance_field(np.zeros((21, 21)), goal=(10, 10))
    agents, surrounded = list(itertools.product(range(8, 13), range(5))), []
    for _ in range(60):
        agents = field.step(agents, avoid=True)
        surrounded.append({(10 + a, 10 + b) for a, b in [(0, 0), *FOUR]} <= {*cells_of(agents)})
    assert all(surrounded[-10:])


def test_agents_that_begin_on_one_cell_still_make_legal_moves():
    moved = gridpath.distance_field([[0] * 4]).step([(0, 0)] * 3, avoid=True)
    assert {*cells_of(moved)} in ({(0, 1)}, {(0, 0), (0, 1)})


def test_a_crowd_sees_an_edit():
    grid = gridpath.Grid([[0, 0, 0], [0, 0, 0]])
    field = gridpath.distance_field(grid, goal=(0, 2))
    assert cells_of(field.step([(0, 0)], avoid=True)) == [(0, 1)]
    grid.edit([(0, 1)], wall=True)
    assert cells_of(field.step([(0, 0)], avoid=True)) == [(1, 0)]


def test_an_empty_crowd():
    assert gridpath.distance_field([[0, 0]]).step(np.empty((0, 2), int), avoid=True).shape == (0, 2)
