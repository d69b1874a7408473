"""The naive reference and the path checker that every solver is held to.

Neither shares code with gridpath. The search is Dijkstra's, over a cell, the walls spent and, where
turns cost something, the direction of the last move.
"""

import functools
import heapq
import itertools
import math
import operator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

FOUR = [(1, 0), (0, 1), (-1, 0), (0, -1)]
COMPASS = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
# A price is a cost as an integer, in units so small that rounding √2 reorders no test's paths.
LENGTH_UNIT = 10**70
ROOT_TWO = math.isqrt(2 * LENGTH_UNIT**2)
ONE = 10**50 * LENGTH_UNIT


@functools.lru_cache(maxsize=2**16, typed=True)
def price(cost):
    """The price of a cost, which is taken to be the decimal that it prints as."""
    return math.inf if math.isinf(cost) else int(Fraction(str(cost)) * ONE)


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
    hex: str | None = None
    wrap: bool | tuple = False
    links: list | tuple = ()
    edge_costs: dict | None = None
    turn_cost: float | None = None
    facing: tuple | None = None
    goal_costs: dict | None = None  # by the goal's position
    mean: bool = False
    crossings: bool = False
    tolerance: float = 0  # how far above the best a path may cost, relatively

    def axes(self):
        """The length of each axis, and whether it wraps."""
        wraps = [self.wrap] * self.walls.ndim if isinstance(self.wrap, bool) else self.wrap
        return zip(self.walls.shape, wraps, strict=True)

    def wrapped(self, position):
        if not self.wrap:
            return position
        pairs = zip(position, self.axes(), strict=True)
        return tuple(at % side if wraps else at for at, (side, wraps) in pairs)

    def gap(self, a, b):
        """The square of the distance between two cells' centres."""
        if self.hex:
            (line_a, place_a), (line_b, place_b) = (self.hex_centre(cell) for cell in (a, b))
            return 0.75 * (line_a - line_b) ** 2 + (place_a - place_b) ** 2
        pairs = zip(map(abs, map(operator.sub, a, b)), self.axes(), strict=True)
        return sum((min(d, side - d) if wraps else d) ** 2 for d, (side, wraps) in pairs)

    def hex_centre(self, cell):
        """A hexagon's row and its centre's place along it, or in a `q` layout its column's."""
        line, place = cell if self.hex.endswith("r") else cell[::-1]
        return line, place + 0.5 * (line % 2 == self.hex.startswith("odd"))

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
        old = self.covered(before) if before and self.body else []
        return [cell for cell in self.covered(position) if self.walls[cell] and cell not in old]

    def toll(self, position, before=None):
        """What it spends on walls to start at a position, or to move there."""
        if self.crossings and before and self.walls[before]:
            return 0
        cells = self.broken(position, before)
        return len(cells) if self.hardness is None else sum(int(self.hardness[c]) for c in cells)

    def edge(self, cell, near, is_price=False):
        """What a move spends on `edges`, or pays on `edge_costs`. `near` is not yet wrapped.

        A diagonal with no array takes the cheaper way round.
        """
        if not (arrays := self.edge_costs if is_price else self.edges):
            return 0
        offset = tuple(map(operator.sub, near, cell))
        if offset in arrays:
            return (price if is_price else float)(arrays[offset][self.wrapped(cell)])
        if self.has_corners and len(offset) == 2 and all(offset):
            sides = (near[0], cell[1]), (cell[0], near[1])
            return min(self.edge(cell, s, is_price) + self.edge(s, near, is_price) for s in sides)
        return 0

    def straight(self, cell, near):
        """The price of a step of length 1."""
        if self.costs is None:
            return ONE
        entered = price(self.costs[near])
        return (price(self.costs[cell]) + entered) // 2 if self.mean else entered

    def turn(self, heading, offset):
        """The price of a change of direction, and the heading after it."""
        if self.turn_cost is None:
            return 0, ()
        eighths = abs(COMPASS.index(heading or offset) - COMPASS.index(offset))
        return min(eighths, 8 - eighths) * price(self.turn_cost) // 2, offset

    def moves(self, cell):
        """Yield (cell reached, spend, price, offset) for each move. Several may reach one cell."""
        for offset in COMPASS if self.hex else self.offsets:
            beyond = tuple(map(operator.add, cell, offset))
            near = self.wrapped(beyond)
            if self.is_solid(near) or (self.hex and self.gap(cell, near) != 1):
                continue
            diagonal = len(offset) == 2 and all(offset)
            if diagonal and self.free_sides:
                sides = (near[0], cell[1]), (cell[0], near[1])
                free = sum(not self.is_solid(side) and not self.broken(side) for side in sides)
                if free < self.free_sides:
                    continue
            step = self.straight(cell, near)
            if diagonal and self.octile:
                step = step // LENGTH_UNIT * ROOT_TWO
            spend, extra = self.edge(cell, beyond), self.edge(cell, beyond, is_price=True)
            if math.inf not in (spend, extra):
                yield near, self.toll(near, cell) + int(spend), step + extra, offset
        for a, b, *cost in self.links:
            if a == cell and not self.is_solid(b):
                yield b, self.toll(b, a), price(*cost) if cost else self.straight(a, b), None

    def ending(self, goal):
        """The price of ending at a goal."""
        return 0 if self.goal_costs is None else price(self.goal_costs[goal])

    def most(self):
        """The highest price that a path may have."""
        return 1e300 if self.limit is None else self.limit * (1 + 1e-12) * ONE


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
    """Map each (cell, walls up to `k`) that can be reached to its least (price, steps).

    A state is left out if its cell was reached, heading the same way, with fewer walls for no more.
    """
    heap = [
        (0, world.toll(at), 0, at, world.facing or ()) for at in starts if not world.is_solid(at)
    ]
    heapq.heapify(heap)
    moves, most = functools.cache(lambda cell: list(world.moves(cell))), world.most()
    settled, fewest_walls = {}, {}
    while heap:
        paid, walls, steps, cell, heading = heapq.heappop(heap)
        if walls > k or paid > most or walls >= fewest_walls.get((cell, heading), math.inf):
            continue
        settled.setdefault((cell, walls), (paid, steps))
        fewest_walls[cell, heading] = walls
        for near, spend, step, offset in moves(cell):
            turn, after = world.turn(heading, offset)
            heapq.heappush(heap, (paid + step + turn, walls + spend, steps + 1, near, after))
    return settled


def nearest(world, starts, goals, k):
    """The cells that can be reached and are nearest a goal."""
    goals = [goal for goal in goals if world.ending(goal) < math.inf]
    cells = {cell for cell, _ in settle(world, starts, k)}
    gaps = {cell: min(world.gap(cell, goal) for goal in goals) for cell in cells}
    least = min(gaps.values(), default=None)
    return [cell for cell in gaps if gaps[cell] == least]


def frontier(world, starts, goals, k=math.inf):
    """List (walls, exact cost, length) for each budget that lowers the cost, fewest walls first."""
    goals = set(goals)
    arrivals = [
        (walls, paid + world.ending(cell), steps)
        for (cell, walls), (paid, steps) in settle(world, starts, k).items()
        if cell in goals
    ]
    points, least = [], math.inf
    for walls, paid, steps in sorted(arrivals):
        if paid < least and paid <= world.most():
            points.append((walls, Fraction(paid, ONE), steps + 1))
            least = paid
    return points


def within(points, k):
    """The best point of a frontier that a budget allows, or None."""
    return max((point for point in points if point[0] <= k), default=None)


def replay(world, path):
    """Each (walls, exact cost) that a path can have. Parallel moves may give it several."""
    totals = {(world.toll(path[0]), world.ending(path[-1]), world.facing or ())}
    for cell, following in itertools.pairwise(path):
        moves = [move for near, *move in world.moves(cell) if near == following]
        assert moves, f"no move leads from {cell} to {following}"
        totals = {
            (walls + spend, paid + step + turn, after)
            for walls, paid, heading in totals
            for spend, step, offset in moves
            for turn, after in [world.turn(heading, offset)]
        }
    return [(walls, Fraction(paid, ONE)) for walls, paid, _ in totals]


def check(result, world, starts, goals, expected, k=None):
    """Compare a result with one point of the frontier, or with None, and replay its path.

    In a world with a tolerance, a path that costs a little more than the best may have any length,
    and break up to `k` walls. One that costs exactly the best is held to the point like any other.
    """
    if expected is None:
        assert not result
        assert (result.length, result.steps, result.walls, result.cost) == (-1, -1, -1, -1)
        assert result.path.shape == result.broken.shape == (0, world.walls.ndim)
        return
    assert result, f"no path, but the reference has {expected}"
    walls, cost, length = expected
    path = [tuple(cell) for cell in result.path.tolist()]
    assert (result.length, result.steps) == (len(path), len(path) - 1)
    assert path[0] in starts
    assert path[-1] in goals
    assert not world.is_solid(path[0])
    arrivals = zip(path, [None, *path], strict=False)
    assert result.broken.tolist() == [list(c) for step in arrivals for c in world.broken(*step)]

    costs = [walked for spent, walked in replay(world, path) if spent == result.walls]
    assert costs, f"the path does not spend {result.walls}"
    assert any(math.isclose(result.cost, walked, rel_tol=1e-12) for walked in costs)
    assert math.isclose(result.cost, cost, rel_tol=world.tolerance or 1e-12)
    if world.tolerance and cost not in costs:
        assert result.walls <= (walls if k is None else k)
    else:
        assert (result.walls, result.length) == (walls, length)


def check_shortest(result, world, starts, goals, k):
    check(result, world, starts, goals, within(frontier(world, starts, goals, k), k), k)
