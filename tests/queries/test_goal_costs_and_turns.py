"""What `goal_costs` and `turn_cost` are for, and the cases that random mixtures do not make."""

import math

import numpy as np

import gridpath

LINE = [[0, 0, 0, 0]]


def test_the_default_goal_takes_a_cost():
    assert gridpath.solve(LINE, goal_costs=[2]).cost == 5
    assert gridpath.solve(LINE, goal_costs=[[0, 0, 0, 2]]).cost == 5
    assert gridpath.distance_field(LINE, goal_costs=[2]).costs.tolist() == [[5, 4, 3, 2]]


def test_a_path_may_pass_through_a_dear_goal():
    assert gridpath.solve(LINE, goal=[(0, 1), (0, 3)], goal_costs=[9, 1]).cost == 4


def test_a_goal_listed_twice_takes_its_lesser_cost():
    for costs in [1, 5], [5, 1]:
        assert gridpath.solve(LINE, goal=[(0, 3), (0, 3)], goal_costs=costs).cost == 4


def test_a_goal_of_infinite_cost_is_no_goal():
    assert not gridpath.solve(LINE, goal_costs=[math.inf])
    assert (gridpath.distance_field(LINE, goal_costs=[math.inf]).costs == -1).all()


def test_a_limit_counts_the_goals_cost_and_a_partial_path_pays_none():
    assert gridpath.solve(LINE, goal_costs=[2], limit=5)
    assert not gridpath.solve(LINE, goal_costs=[2], limit=4)
    short = gridpath.solve(LINE, goal_costs=[2], limit=2, closest=True)
    assert (short.partial, short.cost) == (True, 2)


def test_a_flee_map_leads_past_the_threat_and_out_of_a_dead_end():
    corridor = gridpath.Grid([[0] * 30])
    threat = gridpath.distance_field(corridor, goal=(0, 2)).costs
    safety = 1.5 * (threat.max() - threat)
    flee = gridpath.distance_field(corridor, goal=threat >= 0, goal_costs=safety)
    assert flee.step([(0, 1), (0, 29)]).tolist() == [[0, 2], [0, 29]]


def test_a_tiny_turn_cost_gives_the_fewest_bends_among_the_shortest():
    walls = np.zeros((20, 20), bool)
    walls[0, 19] = walls[19, 0] = True
    result = gridpath.solve(walls, turn_cost=1e-9)
    bends = np.diff(result.path, 2, axis=0).any(axis=1).sum()
    assert (result.steps, bends) == (38, 2)
