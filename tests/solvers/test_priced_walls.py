"""Pricing walls, driven directly: through `auto`, another search answers most small maps first."""

import numpy as np
import pytest
from posing import pose

import gridpath
from gridpath.engine.problem import PRICED_BUDGET
from gridpath.solvers.priced_walls import PricedWalls

SHAPE = 40, 45
EAST = np.random.default_rng(0).choice([0, 0, 0, 2, np.inf], SHAPE)
OPTIONS = {
    "plain": ({}, {}),
    "octile": ({}, {"moves": "octile"}),
    "mean": ({}, {"step_cost": "mean"}),
    "crossings": ({}, {"crossings": True}),
    "size": ({}, {"size": 2}),
    "limit": ({}, {"limit": 300}),
    "edges": ({"edges": {(0, 1): EAST}}, {}),
    "edge_costs": ({"edge_costs": {(0, 1): EAST}}, {}),
    "hex": ({"hex": "even-q"}, {}),
    "wrap": ({"wrap": (False, True)}, {"step_cost": "mean"}),
    "links": ({"links": [((3, 3), (20, 9)), ((25, 30), (35, 40), 2)]}, {}),
}


@pytest.mark.parametrize("option", OPTIONS)
def test_agrees_with_dijkstra(option):
    (layers, rules), rng, answered = OPTIONS[option], np.random.default_rng(1), 0
    for number in range(12):
        costs = rng.integers(1, 10, SHAPE) + rng.random(SHAPE) * (number % 2)
        walls = rng.random(SHAPE) < (0.15 if option == "size" else 0.4)
        grid = gridpath.Grid(walls, rng.integers(1, 6, SHAPE), costs=costs, **layers)
        k = PRICED_BUDGET + 3 * number
        expected = gridpath.solve(grid, k, solver="dijkstra", **rules)
        if outcome := PricedWalls(pose(grid, k, **rules)).advance():
            assert outcome.cost == pytest.approx(expected.cost, rel=1e-9)
            assert outcome.walls == expected.walls
            answered += 1
    assert answered >= 9  # it may give up, but seldom should
