"""The reference against examples that can be worked on paper, and the checker against lies."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from reference import COMPASS, World, check_shortest, frontier, nearest

EIGHT = {"offsets": COMPASS, "has_corners": True}
OPEN = [[0, 0], [0, 0]]
SLOW_DOORS = {(0, 1): np.full((2, 2), 3), (1, 0): np.array([[2, math.inf], [0, 0]])}


@pytest.mark.parametrize(
    ("walls", "rules", "points"),
    [
        (OPEN, {"hex": "odd-r"}, [(0, 2, 3)]),
        (OPEN, {"hex": "even-r"}, [(0, 1, 2)]),
        (OPEN, {"hex": "odd-q"}, [(0, 2, 3)]),
        (OPEN, {"hex": "even-q"}, [(0, 1, 2)]),
        ([[0, 1, 0]], {"wrap": True}, [(0, 1, 2)]),
        ([[0, 1, 0]], {"wrap": (True, False)}, [(1, 2, 3)]),
        ([[0, 0, 1], [0, 0, 0]], {"wrap": True, "free_sides": 2, **EIGHT}, [(0, 2, 3)]),
        ([[0, 0, 1]], {"links": [((0, 0), (0, 2), 0.5)]}, [(1, 0.5, 2)]),
        ([[0, 0, 0]], {"links": [((0, 2), (0, 0))]}, [(0, 2, 3)]),
        (OPEN, {"edge_costs": SLOW_DOORS}, [(0, 7, 3)]),
        (OPEN, {"edge_costs": SLOW_DOORS, "octile": True, **EIGHT}, [(0, 5 + 2**0.5, 2)]),
        (OPEN, {"turn_cost": 3}, [(0, 5, 3)]),
        ([[0, 0]], {"turn_cost": 3, "facing": (0, -1)}, [(0, 7, 2)]),
        (OPEN, {"turn_cost": 3, "facing": (0, 1), **EIGHT}, [(0, 2.5, 2)]),
        ([[0, 0]], {"goal_costs": {(0, 1): 2}}, [(0, 3, 2)]),
        ([[0, 0]], {"goal_costs": {(0, 1): 2}, "limit": 2}, []),
        ([[0, 0, 0]], {"costs": np.array([[1, 2, 4]]), "mean": True}, [(0, 4.5, 3)]),
        ([[1, 1, 0, 1, 1]], {"crossings": True}, [(2, 4, 5)]),
    ],
)
def test_from_corner_to_corner(walls, rules, points):
    goal = len(walls) - 1, len(walls[0]) - 1
    found = frontier(World(np.array(walls), **rules), [(0, 0)], [goal])
    assert [(w, float(cost), n) for w, cost, n in found] == [pytest.approx(p) for p in points]


def test_the_nearest_cell_is_measured_across_the_seam_and_between_hexagons():
    line = World(np.array([[0, 0, 1, 1, 1]]), wrap=True)
    assert nearest(line, [(0, 1)], [(0, 4)], 0) == [(0, 0)]
    hexagons = World(np.array([[0, 0], [1, 1]]), hex="odd-r")
    assert sorted(nearest(hexagons, [(0, 0)], [(1, 0)], 0)) == [(0, 0), (0, 1)]


def claim(world, path, walls, cost):
    broken = np.array([cell for cell in path if world.walls[cell]])
    measures = {"length": len(path), "steps": len(path) - 1, "walls": walls, "cost": cost}
    result = SimpleNamespace(path=np.array(path), broken=broken, **measures)
    check_shortest(result, world, path[:1], path[-1:], 5)


def test_parallel_moves_are_replayed_as_one_or_the_other():
    door = {"edges": {(0, 1): np.array([[2, 0]])}, "links": [((0, 0), (0, 1), 4)]}
    world = World(np.array([[0, 0]]), **door)
    claim(world, [(0, 0), (0, 1)], 2, 1)
    with pytest.raises(AssertionError):
        claim(world, [(0, 0), (0, 1)], 0, 1)


@pytest.mark.parametrize(
    ("cost", "tolerance", "is_allowed"),
    [(1 + 1e-10, 1e-9, True), (1 + 1e-10, 0, False), (1 + 1e-8, 1e-9, False), (1, 1e-9, False)],
)
def test_a_tolerance_allows_a_near_miss_but_no_needless_wall_in_a_tie(cost, tolerance, is_allowed):
    costs = np.array([[1, cost], [1, 1]])
    world = World(np.array([[0, 1], [0, 0]]), costs=costs, tolerance=tolerance)
    through_the_wall = world, [(0, 0), (0, 1), (1, 1)], 1, cost + 1
    if is_allowed:
        claim(*through_the_wall)
    else:
        with pytest.raises(AssertionError):
            claim(*through_the_wall)
