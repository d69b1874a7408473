"""The naive reference and the path checker that every solver is held to.

Neither shares code with gridpath. The search is Dijkstra's, over pairs of a cell and walls spent.
"""

import functools
import heapq
import itertools
import math
import operator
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
    body: list | None = None  # the offsets that a large agent covers
    edges: dict | None = None
    limit: float | None = None
    has_corners: bool = False  # the moves are 8 or octile, and not a list of offsets

    def covered(self, position):
        """The cells under the agent, in reading order."""
        if not self.body:
            return [position]
        return [(position[0] + down, position[1] + right) for down, right in self.body]

    def is_solid(self, position):
        for cell in self.covered(position):
            if min(cell) < 0 or any(map(operator.ge, cell, self.walls.shape)):
                return True
            if self.solid is not None and self.solid[cell]:
                return True
            if self.costs is not None and math.isinf(self.costs[cell]):
                return True
        return False

    def broken(self, position, before=None):
        """The walls that the agent covers, and did not cover before."""
        old = self.covered(before) if before else []
        return [cell for cell in self.covered(position) if self.walls[cell] and cell not in old]

    def toll(self, position, before=None):
        """What it spends to start at a position, or to move there."""
        toll = 0
        for cell in self.broken(position, before):
            toll += 1 if self.hardness is None else int(self.hardness[cell])
        return toll + (self.edge(before, position) if self.edges and before else 0)

    def edge(self, cell, near):
        """What a move spends on edges. A diagonal with no array takes the cheaper way round."""
        offset = tuple(map(operator.sub, near, cell))
        if offset in self.edges:
            return float(self.edges[offset][cell])
        if self.has_corners and len(offset) == 2 and all(offset):
            sides = (near[0], cell[1]), (cell[0], near[1])
            return min(self.edge(cell, side) + self.edge(side, near) for side in sides)
        return 0

    def moves(self, cell, only=None):
        """Yield each cell that one step reaches, and the step's cost as an exact integer."""
        for offset in self.offsets:
            near = tuple(map(operator.add, cell, offset))
            if only and near != only:
                continue
            if self.is_solid(near) or (self.edges and math.isinf(self.toll(near, cell))):
                continue
            diagonal = len(offset) == 2 and all(offset)
            if diagonal and self.free_sides:
                sides = (near[0], cell[1]), (cell[0], near[1])
                free = sum(not self.is_solid(side) and not self.broken(side) for side in sides)
                if free < self.free_sides:
                    continue
            cost = 1 if self.costs is None else Decimal(str(self.costs[near]))
            yield near, int(cost * COST_UNIT) * (ROOT_TWO if diagonal and self.octile else UNIT)


def square(size):
    return list(itertools.product(range(size), repeat=2))


def disc(radius):
    """The offsets of the cells whose squares a disc overlaps. Touching does not count."""
    around = itertools.product(range(-int(radius) - 1, int(radius) + 2), repeat=2)
    gaps = {offset: math.hypot(*(max(0, abs(d) - 0.5) for d in offset)) for offset in around}
    return [offset for offset, gap in gaps.items() if gap < radius - 1e-9 or offset == (0, 0)]


def clearance(a, b, cells):
    """The least distance from the line between two centres to the squares of these cells."""
    low, high = np.zeros(len(cells)), np.ones(len(cells))

    def distances(shares):
        points = np.add(a, np.outer(shares, np.subtract(b, a)))
        return np.hypot(*np.maximum(abs(points - cells) - 0.5, 0).T)

    for _ in range(70):  # The distance to a square is convex along the line: a ternary search.
        early, late = (2 * low + high) / 3, (low + 2 * high) / 3
        is_early = distances(early) <= distances(late)
        low, high = np.where(is_early, low, early), np.where(is_early, late, high)
    return distances(low).min(initial=math.inf)


def settle(world, starts, k):
    """Map each (cell, walls up to `k`) that can be reached to its least (cost, steps).

    A state is left out if its cell was reached with fewer walls for no more cost.
    """
    heap = [(0, world.toll(start), 0, start) for start in starts if not world.is_solid(start)]
    heapq.heapify(heap)
    moves = functools.cache(lambda at: [(*m, world.toll(m[0], at)) for m in world.moves(at)])
    most_cost = math.inf if world.limit is None else world.limit * (1 + 1e-12) * UNIT * COST_UNIT
    settled, fewest_walls = {}, {}
    while heap:
        cost, walls, steps, cell = heapq.heappop(heap)
        if walls > k or cost > most_cost or walls >= fewest_walls.get(cell, math.inf):
            continue
        settled[cell, walls] = cost, steps
        fewest_walls[cell] = walls
        for near, price, toll in moves(cell):
            heapq.heappush(heap, (cost + price, walls + toll, steps + 1, near))
    return settled


def best_by_walls(world, starts, goals, k):
    """Map each useful number of walls up to `k` to the least (cost, steps) that reaches a goal."""
    best = {}
    for (cell, walls), measures in settle(world, starts, k).items():
        if cell in goals:
            best.setdefault(walls, measures)
    return best


def nearest(world, starts, goals, k):
    """The cells that can be reached and are nearest a goal."""
    squares = {
        cell: min(sum((a - b) ** 2 for a, b in zip(cell, goal, strict=True)) for goal in goals)
        for cell, _ in settle(world, starts, k)
    }
    return [cell for cell in squares if squares[cell] == min(squares.values())]


def frontier(world, starts, goals, k=math.inf):
    """List (walls, cost, length) for each budget that lowers the cost, fewest walls first."""
    best = best_by_walls(world, starts, goals, k)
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
    walked = sum(dict(world.moves(a, only=b))[b] for a, b in itertools.pairwise(path))
    assert math.isclose(walked / (UNIT * COST_UNIT), cost, rel_tol=1e-12)
    arrivals = list(zip(path, [None, *path], strict=False))
    assert sum(itertools.starmap(world.toll, arrivals)) == walls
    assert result.broken.tolist() == [list(c) for step in arrivals for c in world.broken(*step)]


def check_shortest(result, world, starts, goals, k):
    points = frontier(world, starts, goals, k)
    check(result, world, starts, goals, points[-1] if points else None)
