"""The forms in which programs really pass positions, budgets and goals."""

import inspect
import math

import numpy as np

import gridpath

WALLED = np.array([[0, 1, 0], [1, 1, 0], [0, 0, 0]])


class Vector2:
    """Like pygame's: a sequence of two floats that is neither a tuple nor a list."""

    def __init__(self, *parts):
        self._parts = [*map(float, parts)]

    def __len__(self):
        return 2

    def __getitem__(self, index):
        return self._parts[index]


def test_whole_floats_are_positions():
    assert gridpath.solve(WALLED, start=Vector2(0, 2), goal=(2.0, np.float32(0))).length == 5
    assert gridpath.distance_field(WALLED).step([Vector2(0, 2)]).tolist() == [[1, 2]]


def test_an_infinite_budget_allows_every_wall():
    assert gridpath.solve(np.ones((3, 3)), math.inf).walls == 5


def test_goals_may_be_a_set():
    assert gridpath.solve(WALLED, 1, goal={(2, 2), (0, 2)}).length == 3


def test_a_goal_whose_cost_is_masked_is_no_goal():
    costs = np.ma.array([0, 0], mask=[1, 0])
    assert gridpath.solve(WALLED, 1, goal=[(0, 2), (2, 2)], goal_costs=costs).length == 5


def test_help_shows_each_option_as_a_keyword():
    assert {"moves", "limit", "turn_cost"} <= inspect.signature(gridpath.solve).parameters.keys()
