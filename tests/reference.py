"""The naive reference and the path checker that every solver is held to.

Neither shares code with gridpath, and neither is clever: the search visits every (cell, walls).
"""

import functools
import heapq
import itertools
import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

FOUR = [(1, 0), (0, 1), (-1, 0), (0, -1)]
# Lengths are integers in these units. Rounding √2 here cannot reorder paths as short as the tests'.
UNIT = 10**40
ROOT_TWO = math.isqrt(2 * UNIT**2)
COST_UNIT = 10**25


@dataclass
class World:
    """A map and its rules of movement, as plain data."""

    walls: np.ndarray
    hardness: np.ndarray | None = None
    solid: np.ndarray | None = None
    costs: np.ndarray | None = None
    offsets: list | tuple = tuple(FOUR)
    octile: bool = False
    free_sides: int = 0

    def is_solid(self, cell):
        inside = all(0 <= i < side for i, side in zip(cell, self.walls.shape, strict=True))
        return (
            not inside
            or (self.solid is not None and bool(self.solid[cell]))
            or (self.costs is not None and math.isinf(self.costs[cell]))
        )

    def toll(self, cell):
        if not self.walls[cell]:
            return 0
        return 1 if self.hardness is None else int(self.hardness[cell])

    def moves(self, cell):
        """Yield each cell that one step reaches, and the step's cost as an exact integer."""
        for offset in self.offsets:
            near = tuple(i + delta for i, delta in zip(cell, offset, strict=True))
            if self.is_solid(near):
                continue
            diagonal = len(offset) == 2 and all(offset)
            if diagonal and self.free_sides:
                sides = (near[0], cell[1]), (cell[0], near[1])
                free = sum(not self.is_solid(side) and not self.walls[side] for side in sides)
                if free < self.free_sides:
                    continue
            cost = 1 if self.costs is None else Decimal(str(self.costs[near]))
            yield near, int(cost * COST_UNIT) * (ROOT_TWO if diagonal and self.octile else UNIT)


def best_by_walls(world, starts, goals, k):
    """Map each exact number of walls up to `k` to the least (cost, steps) that reaches a goal."""
    heap = [(0, 0, world.toll(start), start) for start in starts if not world.is_solid(start)]
    heapq.heapify(heap)
    settled, best = set(), {}
    moves = functools.cache(lambda cell: [(*m, world.toll(m[0])) for m in world.moves(cell)])
    while heap:
        cost, steps, walls, cell = heapq.heappop(heap)
        if walls > k or (cell, walls) in settled:
            continue
        settled.add((cell, walls))
        if cell in goals:
            best.setdefault(walls, (cost, steps))
        for near, price, toll in moves(cell):
            heapq.heappush(heap, (cost + price, steps + 1, walls + toll, near))
    return best


def frontier(world, starts, goals, k=math.inf):
    """List (walls, cost, length) for each budget that lowers the cost, fewest walls first."""
    every_wall = sum(world.toll(cell) for cell in np.ndindex(world.walls.shape))
    best = best_by_walls(world, starts, goals, min(k, every_wall))
    points, least = [], math.inf
    for walls, (cost, steps) in sorted(best.items()):
        if cost < least:
            points.append((walls, cost / (UNIT * COST_UNIT), steps + 1))
            least = cost
    return points


def check(result, world, starts, goals, expected):
    """Compare a result with one point of the frontier, or with None, and replay its path."""
    if expected is None:
        assert not result
        assert (result.length, result.steps, result.walls, result.cost) == (-1, -1, -1, -1)
        assert result.path.shape == result.broken.shape == (0, world.walls.ndim)
        return
    walls, cost, length = expected
    assert (result.walls, result.length, result.steps) == (walls, length, length - 1)
    assert math.isclose(result.cost, cost, rel_tol=1e-12)
    path = [tuple(cell) for cell in result.path.tolist()]
    assert len(path) == length
    assert path[0] in starts
    assert path[-1] in goals
    assert not world.is_solid(path[0])
    walked = sum(dict(world.moves(a))[b] for a, b in itertools.pairwise(path))
    assert math.isclose(walked / (UNIT * COST_UNIT), cost, rel_tol=1e-12)
    assert sum(map(world.toll, path)) == walls
    assert result.broken.tolist() == [list(cell) for cell in path if world.walls[cell]]


def check_shortest(result, world, starts, goals, k):
    points = frontier(world, starts, goals, k)
    check(result, world, starts, goals, points[-1] if points else None)
