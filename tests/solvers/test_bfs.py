"""What `bfs` must keep to beyond its answers: few labels, and a tape that pauses do not change."""

import numpy as np
import pytest
from posing import pose, query
from reference import World, check, check_shortest

import gridpath
from gridpath.generate import generate
from gridpath.solvers.bfs import Bfs

HARD_K = 65535


def mostly_walls(side):
    random = np.random.default_rng(1)
    return random.random((side, side)) < 0.9, random.integers(1, 255, (side, side), np.uint8)


def searched(grid, k, moves=4, stint=1 << 40):
    search = Bfs(pose(grid, k, moves=moves))
    while not (outcome := search.advance(search.work + stint)):
        pass
    return search.work, outcome.result(query(grid, k))


def test_labels_beaten_within_a_level_do_not_breed():
    walls, hardness = mostly_walls(200)
    soft, hard = (searched(gridpath.Grid(walls, h), HARD_K) for h in (None, hardness))
    assert hard[0] <= soft[0]  # a quarter of it; without the dropping, over 40 times


def test_a_field_over_hard_walls_gives_paths():
    walls, hardness = mostly_walls(400)
    grid = gridpath.Grid(walls, hardness)
    best = gridpath.solve(grid, HARD_K, solver="bfs")
    result = gridpath.distance_field(grid, HARD_K).path_from((0, 0))
    check(result, World(walls, hardness), [(0, 0)], [(399, 399)], (best.walls, 798, 799))


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("stint", [1, 7, 200])
def test_pauses_change_neither_the_labels_nor_the_path(moves, stint):
    """A replay of the tape pauses elsewhere, and so chooses other forms of the loop."""
    grid = gridpath.Grid(np.random.default_rng(2).random((40, 40)) < 0.45)
    for k in range(0, 20, 3):
        assert searched(grid, k, moves) == searched(grid, k, moves, stint)


@pytest.mark.parametrize("solver", ["bfs", "layered"])
@pytest.mark.parametrize("k", [0, 1, 3])
@pytest.mark.parametrize("family", ["maze", "serpentine"])
def test_corridors(careful, family, k, solver):
    walls = generate(family, (21, 21), 1, k)
    result = gridpath.solve(walls, k, solver=solver)
    check_shortest(result, World(walls), [(0, 0)], [(20, 20)], k)


@pytest.mark.parametrize("size", [1, 2])
def test_reused_counters_follow_an_edit(size):
    grid = gridpath.Grid(np.zeros((2, 6)))
    for is_wall, length in (False, 9 - 2 * size), (True, -1), (False, 9 - 2 * size):
        grid.edit([(0, 3), (1, 3)], wall=is_wall)
        assert gridpath.shortest_length(grid, 0, solver="bfs", size=size) == length
