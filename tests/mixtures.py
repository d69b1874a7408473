"""Random mixtures of every option, and the checks that hold each kind of query to the reference."""

import itertools
import math
from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from reference import (
    COMPASS,
    FOUR,
    ONE,
    World,
    check,
    disc,
    frontier,
    nearest,
    settle,
    square,
    within,
)
from strategies import generators

import gridpath
from gridpath.solvers import SOLVERS

# Each of these has tests of its own, in which it is mixed with a few of the others.
OPTIONS = [
    "hex",
    "wrap",
    "links",
    "edge_costs",
    "turn_cost",
    "goal_costs",
    "mean",
    "crossings",
    "masked",
    "edges",
    "body",
]
FIELD_OPTIONS = [option for option in OPTIONS if option != "turn_cost"]
CLASHES = [
    *itertools.product(["body", "turn_cost"], ["hex", "wrap", "links"]),
    *itertools.product(["hex"], ["wrap", "edges", "edge_costs"]),
    ("crossings", "body"),
]
LAYOUTS = ["odd-r", "even-r", "odd-q", "even-q"]
CORNERS = ["any", "one-free", "both-free"]
AGENTS = [("size", square, 2), ("size", square, 3), ("radius", disc, 0.6), ("radius", disc, 1.55)]
SHORT_COSTS = [[0, 1], [1, 2, 9], [0, 0, 1, 2, 7], [0.1, 0.2, 0.3, 0.7], [0.5, 1.25, 4000]]

SMALL_SIDES = [1, 2, 3, 4, 5, 6, 7, 7, 9, 10]
# Tiles begin at every 7th or 15th cell, and share their edges with their neighbours.
TILED_SIDES = [8, 9, 14, 15, 16, 17, 22, 23, 31, 32]
BORDERS = [0, 6, 7, 8, 13, 14, 15, 16, 21, 22, 29, 30, 31]


def examples(count):
    """Settings for so many examples, or in a longer profile proportionally more."""
    return settings(max_examples=settings().max_examples * count // 100)


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


@dataclass
class Mixture:
    world: World
    k: int
    starts: list = field(default_factory=list)
    goals: list = field(default_factory=list)
    rules: dict = field(default_factory=dict)  # the keywords that every query takes
    start: object = None  # `starts`, as it is passed: a list or a mask
    goal: object = None
    goal_costs: object = None  # as it is passed: a list or an array
    masked: str | None = None  # the layer that says which cells are solid

    def grid(self):
        world = self.world
        names = "walls", "hardness", "solid", "costs", "edges", "edge_costs"
        given = {name: getattr(world, name) for name in names if getattr(world, name) is not None}
        if self.masked == "solid":
            given["costs"] = np.where(world.solid, math.nan, world.costs)
        elif self.masked:
            junk = np.where(world.solid, -9999, given[self.masked])
            given[self.masked] = np.ma.masked_array(junk, given.pop("solid"))
        shaping = {name: getattr(world, name) for name in ("hex", "wrap", "links")}
        return gridpath.Grid(**given, **{name: value for name, value in shaping.items() if value})

    @property
    def to_goals(self):
        """The keywords of an inward field."""
        costs = {} if self.goal_costs is None else {"goal_costs": self.goal_costs}
        return {"goal": self.goal, **costs, **self.rules}

    @property
    def is_unit(self):
        world = self.world
        prices = world.costs, world.edge_costs, world.turn_cost, world.goal_costs
        has_dear_link = any(len(link) == 3 for link in world.links)
        return all(each is None for each in prices) and not (world.octile or has_dear_link)

    @property
    def solvers_that_must_answer(self):
        is_tiled = self.world.hex or self.rules["moves"] in (4, 8, "octile")
        return ["auto", "dijkstra", *["tiles"] * (bool(is_tiled) and not self.world.turn_cost)]

    def without_goal_costs(self):
        return replace(self, world=replace(self.world, goal_costs=None), goal_costs=None)

    @property
    def value_tolerance(self):
        """A field's or a trade-off's cost has no path to be added up from, so it may be rounded."""
        costs = self.world.costs
        is_rounded = costs is not None and (costs.round(3) != costs).any()
        return self.world.tolerance or (1e-9 if is_rounded else 1e-12)

    def approx(self, value):
        return pytest.approx(float(value), rel=self.value_tolerance, abs=0)


def short_costs(rng):
    """Return a function that draws costs, and the tolerance that they need."""
    values = pick(rng, SHORT_COSTS)
    return lambda size: rng.choice(values, size), 0


@st.composite
def mixtures(draw, first=None, others=OPTIONS, sides=SMALL_SIDES, costs=None, hardest=None):
    """A problem that has the option `first`, and some of `others` that do not clash with it.

    `costs` is like `short_costs`. With `hardest`, walls are up to that hard, and K is to match.
    """
    options = [first]
    for option in draw(st.lists(st.sampled_from(others), max_size=4)) if others else []:
        if not any((option, old) in CLASHES or (old, option) in CLASHES for old in options):
            options.append(option)
    rng = draw(generators)
    may_be_deep = sides == SMALL_SIDES and not {"hex", "turn_cost", "body"} & {*options}
    is_deep = may_be_deep and rng.random() < 0.2
    shape = tuple((rng.integers(1, 5, 3) if is_deep else rng.choice(sides, 2)).tolist())
    if "body" in options and sides == SMALL_SIDES:
        shape = shape[0] + 3, shape[1] + 3
    world = World(rng.random(shape) < rng.choice([0.1, 0.3, 0.45, 0.6]))
    case = Mixture(world, pick(rng, [0, 1, 2, 3, 4, 10**18 if sides == SMALL_SIDES else 17]))
    draw_costs, world.tolerance = (costs or short_costs)(rng)

    if hardest:
        world.walls = rng.random(shape) < rng.choice([0.5, 0.7, 0.9])
        world.hardness, case.k = rng.integers(1, hardest + 1, shape), int(rng.integers(100, 600))
    elif rng.random() < 0.4:
        world.hardness = rng.choice([1, 1, 2, 3], shape)
    if rng.random() < 0.4 or "masked" in options:
        world.solid = rng.random(shape) < (0.02 if "body" in options else 0.12)
    if rng.random() < (0.9 if "mean" in options else 0.4) or costs:
        world.costs = np.where(rng.random(shape) < 0.01, math.inf, draw_costs(shape))
    _choose_moves(case, rng, options, sides == SMALL_SIDES)
    _add_options(case, rng, options, draw_costs)
    _choose_ends(case, rng, "goal_costs" in options, draw_costs)
    if rng.random() < 0.3 and (points := frontier(world, case.starts, case.goals, case.k)):
        is_exact = not costs and rng.random() < 0.5  # The limit may then be the cost itself.
        share = 1 if is_exact else rng.uniform(0.5, 2)
        world.limit = case.rules["limit"] = share * float(pick(rng, points)[1])
    return case


def _choose_moves(case, rng, options, may_jump):
    world, dimensions = case.world, case.world.walls.ndim
    if "hex" in options:
        world.hex = pick(rng, LAYOUTS)
        return
    named = [4, 8, "octile"] if dimensions == 2 else [6, 26]
    moves = pick(rng, named + ["offsets"] * (may_jump and "turn_cost" not in options))
    reach = range(-3, 4) if moves == "offsets" else range(-1, 2)
    around = [offset for offset in itertools.product(reach, repeat=dimensions) if any(offset)]
    if moves == "offsets":
        moves = around = [around[i] for i in rng.permutation(len(around))[: rng.choice([1, 4, 9])]]
    elif moves in (4, 6):
        around = [offset for offset in around if sum(map(abs, offset)) == 1]
    elif moves != 26:
        world.has_corners, world.octile = True, moves == "octile"
        world.free_sides = int(rng.integers(3))
        case.rules["corners"] = CORNERS[world.free_sides]
    world.offsets, case.rules["moves"] = around, moves


def _add_options(case, rng, options, draw_costs):
    world, rules, shape = case.world, case.rules, case.world.walls.shape

    def some_moves():
        """Half the time these include no diagonal, so that each follows the straight moves."""
        moves = FOUR if world.has_corners and rng.random() < 0.5 else world.offsets
        return [move for move in moves if rng.random() < 0.6] or moves[:1]

    if "wrap" in options:
        world.wrap = pick(rng, [True, tuple((rng.random(len(shape)) < 0.6).tolist())])
    if "links" in options:
        world.links = [_link(rng, shape, draw_costs) for _ in range(rng.integers(1, 9))]
        world.links += [(*world.links[0][:2], draw_costs(1).item())] * (rng.random() < 0.3)
        if rng.random() < 0.4:
            world.links = [link[:2] for link in world.links]
    if "edges" in options:
        spends = [0] * pick(rng, [4, 30]) + [1, 2, math.inf]
        world.edges = {move: rng.choice(spends, shape) for move in some_moves()}
    if "edge_costs" in options:
        world.edge_costs = {}
        for move in some_moves():
            chance = rng.random(shape)
            kinds = [chance < 0.1, chance < 0.6], [math.inf, draw_costs(shape)]
            world.edge_costs[move] = np.select(*kinds, 0.0)
    if "turn_cost" in options:
        world.turn_cost = rules["turn_cost"] = pick(rng, [0.001, 3, draw_costs(1).item() or 1])
        if rng.random() < 0.6:
            world.facing = rules["facing"] = pick(rng, COMPASS if world.has_corners else FOUR)
    if "mean" in options:
        world.mean, rules["step_cost"] = True, "mean"
    if "crossings" in options:
        world.crossings = rules["crossings"] = True
    if "body" in options:
        name, body, amount = pick(rng, AGENTS)
        world.body, rules[name] = body(amount), amount
        world.walls &= rng.random(shape) < 0.3
    if "masked" in options:
        layers = ["walls"] + ["hardness"] * (world.hardness is not None)
        case.masked = pick(rng, layers + ["costs", "solid"] * (world.costs is not None))


def _cell(rng, shape):
    """Half the time, a cell on or beside the border of a tile or of the map."""
    if rng.random() < 0.5:
        return tuple(rng.integers(shape).tolist())
    return tuple(pick(rng, [at for at in BORDERS if at < side] + [side - 1]) for side in shape)


def _link(rng, shape, draw_costs):
    a, b = _cell(rng, shape), _cell(rng, shape)
    if rng.random() < 0.25:  # It runs beside an ordinary move, or from a cell to itself.
        b = (*a[:-1], min(a[-1] + 1, shape[-1] - 1))
    return (a, b) if rng.random() < 0.5 else (a, b, draw_costs(1).item())


def _choose_ends(case, rng, has_costs, draw_costs):
    world, shape = case.world, case.world.walls.shape

    def end():
        """Mostly a position where the agent can stand."""
        cells = [_cell(rng, shape) for _ in range(pick(rng, [1, 9, 9, 9]))]
        return min(cells, key=world.is_solid)

    def ends(counts):
        cells = [end() for _ in range(pick(rng, counts))]
        if rng.random() < 0.75:
            return cells, cells
        mask = np.zeros(shape, bool)
        mask[tuple(np.transpose(cells))] = True
        return sorted({*cells}), mask

    case.starts, case.start = ends([1, 1, 3])
    case.goals, case.goal = ends([1, 3, 8] if has_costs else [1, 1, 3])
    if has_costs:
        costs = (draw_costs(len(case.goals)) * pick(rng, [1, 4])).tolist()
        costs[1:] = [math.inf if rng.random() < 0.1 else cost for cost in costs[1:]]
        pairs = zip(case.goals, costs, strict=True)
        world.goal_costs = dict(sorted(pairs, reverse=True))  # A repeated goal keeps its least.
        case.goal_costs = costs
        if isinstance(case.goal, np.ndarray) or rng.random() < 0.3:
            case.goal_costs = np.zeros(shape)
            for goal, cost in world.goal_costs.items():
                case.goal_costs[goal] = cost


def _answers(case, query, *arguments, **keywords):
    """Ask each solver. Some may refuse."""
    for solver in ["auto", *SOLVERS]:
        try:
            yield query(*arguments, solver=solver, **keywords)
        except gridpath.GridError as error:
            is_excused = solver == "tiles" and "spends over 254" in str(error)
            if solver in case.solvers_that_must_answer and not is_excused:
                raise


def _check_all(results, *expectation):
    results = list(results)
    for result in results:
        check(result, *expectation)
    assert len({(result.walls, result.length) for result in results}) == 1
    return results


def assert_solve(case, grid):
    """`solve` by every solver, with and without `closest`."""
    world, k = case.world, case.k
    query = {"start": case.start, **case.to_goals}
    best = within(frontier(world, case.starts, case.goals, k), k)
    expectation = world, case.starts, case.goals, best, k
    _check_all(_answers(case, gridpath.solve, grid, k, **query), *expectation)
    if not best:
        near, unpaid = nearest(world, case.starts, case.goals, k), case.without_goal_costs().world
        stop = within(frontier(unpaid, case.starts, near, k), k)
        expectation = unpaid, case.starts, near, stop, k
    results = _answers(case, gridpath.solve, grid, k, closest=True, **query)
    for result in _check_all(results, *expectation):
        assert result.partial == (result.found and not best)


def assert_other_queries(case, grid):
    """`min_walls`, `tradeoff` and `shortest_length` by every solver, and `solve_many`."""
    case = case.without_goal_costs()
    world, k, ends = case.world, case.k, (case.starts, case.goals)
    query = {"start": case.start, **case.to_goals}
    points = frontier(world, *ends, k)
    fewest = min(points or frontier(world, *ends), default=None)
    _check_all(_answers(case, gridpath.min_walls, grid, **query), world, *ends, fewest)
    for curve in _answers(case, gridpath.tradeoff, grid, k, **query):
        _assert_curve(case, curve, [(point[0], point[1 + case.is_unit]) for point in points])
    if case.is_unit:
        lengths = _answers(case, gridpath.shortest_length, grid, k, **query)
        assert {*lengths} == {points[-1][2] if points else -1}

    pairs = [(case.starts[0], case.goals[-1]), (case.goals[0], case.starts[-1])]
    results = gridpath.solve_many(grid, pairs, k, jobs=2, **case.rules)
    for (start, goal), result in zip(pairs, results, strict=True):
        best = within(frontier(world, [start], [goal], k), k)
        check(result, world, [start], [goal], best, k)


def _assert_curve(case, curve, points):
    """With a tolerance, a budget that gains less than it may be listed or left out."""
    budgets, expected = [walls for walls, _ in curve], [walls for walls, _ in points]
    if case.world.tolerance:
        assert budgets[:1] == expected[:1]
        assert budgets == sorted({*budgets})
        assert max(budgets, default=0) <= case.k
    else:
        assert budgets == expected
    for k in {*budgets, *expected}:
        assert within(curve, k)[1] == case.approx(within(points, k)[1])


def _some_cells(case, count):
    cells = list(np.ndindex(case.world.walls.shape))
    return cells[:: 1 + len(cells) // count]


def _some_budgets(case):
    return {0, min(1, case.k), case.k // 2, case.k}


def assert_inward_field(case, field):
    for cell in [case.starts[0], case.goals[0], *_some_cells(case, 3)]:
        points = frontier(case.world, [cell], case.goals, case.k)
        _, cost, length = points[-1] if points else (-1, -1, -1)
        assert field.costs[cell] == case.approx(cost)
        assert field.lengths[cell] == case.approx(length if case.is_unit else cost)
        for k in _some_budgets(case):
            path = field.path_from(cell, k)
            check(path, case.world, [cell], case.goals, within(points, k), k)
            assert field.step([cell], k).tolist() == (path.path[1:2].tolist() or [list(cell)])


def assert_outward_field(case, field):
    world = case.without_goal_costs().world
    costs = np.full(world.walls.shape, -1.0)
    for (cell, _), (paid, _) in reversed(settle(world, case.starts, case.k).items()):
        costs[cell] = paid / ONE
    np.testing.assert_allclose(field.costs, costs, rtol=case.value_tolerance)
    for cell in [case.goals[0], *_some_cells(case, 2)]:
        points = frontier(world, case.starts, [cell], case.k)
        for k in _some_budgets(case):
            check(field.path_to(cell, k), world, case.starts, [cell], within(points, k), k)


def fields(case, grid):
    """The inward field and the outward one."""
    inward = gridpath.distance_field(grid, case.k, **case.to_goals)
    return inward, gridpath.distance_field(grid, case.k, start=case.start, **case.rules)


def assert_fields(case, grid):
    inward, outward = fields(case, grid)
    assert_inward_field(case, inward)
    assert_outward_field(case, outward)


def random_floats(rng):
    return lambda size: 10 ** rng.uniform(-6, 6, size), 1e-9


def powers_of_ten(rng):
    return lambda size: rng.choice([float(f"1e{n}") for n in range(-6, 7)], size), 1e-9


def plateaus(rng):
    """Three floats that share no unit. Many paths then tie, and no two others come near to it."""
    values = rng.uniform(1, 3, 3)
    return lambda size: rng.choice(values, size, p=[0.8, 0.1, 0.1]), 0


def assert_everything(case, grid=None):
    grid = case.grid() if grid is None else grid
    assert_solve(case, grid)
    assert_other_queries(case, grid)
    if not case.world.turn_cost:
        assert_fields(case, grid)
