"""Every option of a map or a query, crossed with every query and solver, against the reference."""

import itertools
import math
import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import FOUR, World, check, check_shortest, disc, frontier, nearest, square
from strategies import generators, positions

import gridpath
from gridpath.solvers import SOLVERS

FEWER = settings(max_examples=settings().max_examples // 4)
MORE = settings(max_examples=settings().max_examples * 2)
CORNERS = ["any", "one-free", "both-free"]
KNIGHT = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]
COSTS = [
    [0, 1],
    [0, 0, 1, 2, 7, math.inf],
    [0.1, 0.2, 0.3, 0.7],
    [1, 1000, 10**9],
    [0.25, 1.000000001, 300.5],
]
AGENTS = [("size", square, n) for n in (1, 2, 2, 3)] + [
    ("radius", disc, r) for r in (0.5, 0.6, 1, 1.55, 2)
]


def cube(dimensions, reach=1):
    return [o for o in itertools.product(range(-reach, reach + 1), repeat=dimensions) if any(o)]


@dataclass
class Case:
    world: World
    rules: dict  # the keywords that every query takes
    starts: list
    goals: list
    k: int

    @property
    def grid(self):
        world = self.world
        return gridpath.Grid(world.walls, world.hardness, world.solid, world.costs, world.edges)

    @property
    def query(self):
        return {"start": self.starts, "goal": self.goals, **self.rules}

    @property
    def tolerance(self):
        """Octile steps over costs of nine decimals are rounded, unless a path gives their sum."""
        costs = self.world.costs
        return 1e-9 if self.world.octile and costs is not None and 1.000000001 in costs else 1e-12

    @property
    def is_unit(self):
        return self.world.costs is None and not self.world.octile


@st.composite
def cases(draw):
    rng, is_flat = draw(generators), draw(st.integers(0, 4)) < 4
    shape = draw(st.tuples(*[st.integers(1, 7 if is_flat else 3)] * (2 if is_flat else 3)))
    world, rules = World(rng.random(shape) < rng.choice([0.2, 0.4, 0.6])), {}
    if draw(st.booleans()):
        world.hardness = rng.choice([1, 1, 2, 3] if rng.random() < 0.9 else [1, 9], shape)
    if draw(st.booleans()):
        world.solid = rng.random(shape) < 0.15
    if draw(st.booleans()):
        world.costs = rng.choice(draw(st.sampled_from(COSTS)), shape)

    moves = draw(st.sampled_from([4, 8, "octile", "knight", "any"] if is_flat else [6, 26, "any"]))
    if moves in (8, "octile"):
        corners = draw(st.sampled_from([None, *CORNERS]))
        world.offsets, world.octile, rules["corners"] = cube(2), moves == "octile", corners
        world.has_corners = True
        world.free_sides = CORNERS.index(corners) if corners else 2 * world.octile
    elif moves in ("knight", "any"):  # one-way, and perhaps more than bfs takes
        every = cube(len(shape), 3)
        some = [every[i] for i in rng.permutation(len(every))[: rng.choice([1, 4, 9, 40])]]
        moves = world.offsets = KNIGHT if moves == "knight" else some
    else:
        world.offsets = [o for o in cube(len(shape)) if moves == 26 or sum(map(abs, o)) == 1]
    ends = st.lists(positions(shape), min_size=1, max_size=3)
    k = draw(st.integers(0, 5) | st.just(10**18))
    if rng.random() < 0.25:
        spends = [0, 0, 0, 0, 1, 2, math.inf]
        world.edges = {o: rng.choice(spends, shape) for o in world.offsets if rng.random() < 0.6}
    if rng.random() < 0.35:
        world.limit = rules["limit"] = rng.choice([0, 0.3, 0.6, 1, 2, 1 + 2**0.5, 3, 4.5, 7, 1003])
    if is_flat and rng.random() < 0.4:
        name, body, amount = AGENTS[rng.integers(len(AGENTS))]
        world.body, rules[name], k = body(amount), amount, k * (rng.random() < 0.7)
        world.walls &= rng.random(shape) < 0.4
        if world.solid is not None:
            world.solid &= rng.random(shape) < 0.2
        if fitting := [cell for cell in np.ndindex(shape) if not world.is_solid(cell)]:
            ends = st.lists(st.sampled_from([*fitting, (0, 0)]), min_size=1, max_size=2)
    return Case(world, {"moves": moves, **rules}, draw(ends), draw(ends), k)


def assert_every_query(case, grid):
    ends = case.world, case.starts, case.goals
    whole = frontier(*ends)
    within = [point for point in whole if point[0] <= case.k]
    near = nearest(*ends, case.k)
    best_near = frontier(case.world, case.starts, near, case.k)[-1] if near else None

    def ask(query, *k, **more):
        """A solver that refuses must name one that does not."""
        try:
            return query(grid, *k, solver=solver, **case.query, **more)
        except gridpath.GridError as error:
            assert solver not in ("auto", "dijkstra")
            return query(grid, *k, solver=str(error).rpartition(" or ")[2], **case.query, **more)

    for solver in ["auto", *SOLVERS]:  # noqa: B007
        check(result := ask(gridpath.solve, case.k), *ends, within[-1] if within else None)
        check(ask(gridpath.min_walls), *ends, whole[0] if whole else None)
        closest = ask(gridpath.solve, case.k, closest=True)
        check(closest, case.world, case.starts, near, best_near)
        assert (result.partial, closest.partial) == (False, bool(near) and not within)
        if case.is_unit:
            assert ask(gridpath.shortest_length, case.k) == result.length
        for k, points in ((case.k, within), (None, whole)):
            curve = ask(gridpath.tradeoff, k)
            assert [walls for walls, _ in curve] == [point[0] for point in points]
            expected = [point[1 + case.is_unit] for point in points]
            assert [value for _, value in curve] == pytest.approx(expected, rel=case.tolerance)


def assert_field(case, grid):
    field = gridpath.distance_field(grid, case.k, goal=case.goals, **case.rules)
    cells = list(np.ndindex(grid.shape))
    for cell in [*case.starts, *cells[:: 1 + len(cells) // 5]]:
        points = frontier(case.world, [cell], case.goals, case.k)
        expected = points[-1][1 + case.is_unit] if points else -1
        assert field.lengths[cell] == pytest.approx(expected, rel=case.tolerance)
        for k in {0, min(1, case.k), min(3, case.k), case.k}:
            fitting = [None] + [point for point in points if point[0] <= k]
            path = field.path_from(cell, k)
            check(path, case.world, [cell], case.goals, fitting[-1])
            assert field.step([cell], k).tolist() == (path.path[1:2].tolist() or [list(cell)])

    outward = gridpath.distance_field(grid, case.k, start=case.starts, **case.rules)
    for cell in [*case.goals, *cells[:: 1 + len(cells) // 3]]:
        points = frontier(case.world, case.starts, [cell], case.k)
        assert outward.costs[cell] == pytest.approx(
            points[-1][1] if points else -1, rel=case.tolerance
        )
        for k in {0, min(2, case.k), case.k}:
            fitting = [None] + [point for point in points if point[0] <= k]
            check(outward.path_to(cell, k), case.world, case.starts, [cell], fitting[-1])


@MORE
@given(cases())
def test_every_query(case):
    assert_every_query(case, case.grid)


@given(case=cases())
def test_every_query_with_tiny_buffers(cramped, case):
    assert_every_query(case, case.grid)


@given(cases())
def test_fields(case):
    assert_field(case, case.grid)


@FEWER
@given(case=cases())
def test_no_kernel_reaches_outside_its_buffers(monkeypatch, cramped, case):
    monkeypatch.setattr("gridpath.jit.loader.mode", "python")
    assert_every_query(case, case.grid)
    assert_field(case, case.grid)


def test_dijkstra_passes_numbas_own_checks(careful, cramped):
    rng = np.random.default_rng(3)
    world = World(rng.random((9, 9)) < 0.4, costs=rng.choice(COSTS[3], (9, 9)), offsets=cube(2))
    world.octile = True
    rules = {"moves": "octile", "corners": "any"}
    case = Case(world, rules, [(0, 0)], [(8, 8)], 2)
    check_shortest(gridpath.solve(case.grid, 2, **case.query), world, [(0, 0)], [(8, 8)], 2)


def edit_both(grid, world, rng):
    shape = grid.shape
    mask = rng.random(shape) < rng.choice([0.05, 0.3])
    choices = {
        "wall": ("walls", False, [False, True]),
        "solid": ("solid", False, [False, False, True]),
        "hardness": ("hardness", 1, [1, 2, 4]),
        "cost": ("costs", 1.0, COSTS[rng.integers(3)]),
    }
    changes = {}
    for name in rng.choice([*choices], rng.integers(1, 3), replace=False, p=[0.5, 0.2, 0.15, 0.15]):
        layer, default, values = choices[name]
        changes[name] = rng.choice(values, rng.choice([None, mask.sum()]))
        before = getattr(world, layer)
        after = np.full(shape, default) if before is None else before.astype(type(default))
        after[mask] = changes[name]
        if name != "cost" or before is not None or (after != 1).any():
            setattr(world, layer, after)
    grid.edit(mask if rng.random() < 0.5 else np.argwhere(mask), **changes)


@given(cases(), generators)
def test_edits_between_queries(case, rng):
    grid = case.grid
    for _ in range(4):
        edit_both(grid, case.world, rng)
        assert grid.walls.tolist() == case.world.walls.tolist()
        for k in (0, case.k):
            result = gridpath.solve(grid, k, **case.query)
            check_shortest(result, case.world, case.starts, case.goals, k)
    assert_field(case, grid)
    assert_field(case, pickle.loads(pickle.dumps(grid)))


@FEWER
@given(generators, st.sampled_from([4, 8, "octile"]))
def test_every_option_across_tiles(cramped, rng, moves):
    shape = 19, 34
    world, rules = World(rng.random(shape) < rng.choice([0.05, 0.45])), {"moves": moves}
    world.solid = rng.random(shape) < 0.03
    world.solid[:, rng.integers(10, 34)] |= rng.random() < 0.5
    if moves != 4:
        world.offsets, world.octile = cube(2), moves == "octile"
        world.free_sides = 2 * world.octile
    if rng.random() < 0.4:
        world.costs = rng.choice(COSTS[rng.integers(3)], shape)
    if rng.random() < 0.5:
        world.limit = rules["limit"] = rng.choice([6, 9 + 4 * 2**0.5, 25])
    if world.walls.mean() < 0.2:
        name, body, amount = AGENTS[rng.integers(len(AGENTS))]
        world.body, rules[name] = body(amount), amount
    grid, k = Case(world, {}, [], [], 0).grid, int(rng.integers(3))
    pairs = [tuple(map(tuple, pair)) for pair in rng.integers(shape, size=(3, 2, 2)).tolist()]
    for _ in range(2):
        many = gridpath.solve_many(grid, pairs, k, closest=True, **rules)
        for (start, goal), result in zip(pairs, many, strict=True):
            check_shortest(result, world, [start], nearest(world, [start], [goal], k), k)
            assert gridpath.solve(grid, k, start=start, goal=goal, closest=True, **rules) == result
        for (start, goal), result in zip(
            pairs, gridpath.solve_many(grid, pairs, k, **rules), strict=True
        ):
            check_shortest(result, world, [start], [goal], k)
        cell = tuple(rng.integers(shape).tolist())
        world.walls[cell] = not world.walls[cell]
        grid.edit([cell], world.walls[cell])


@FEWER
@given(generators)
def test_several_ends_on_larger_maps(cramped, rng):
    world = World(
        rng.random((24, 70)) < 0.35, rng.integers(1, 3, (24, 70)), rng.random((24, 70)) < 0.05
    )
    starts, goals = (
        [tuple(end) for end in rng.integers((24, 70), size=(n, 2)).tolist()] for n in (2, 3)
    )
    case = Case(world, {}, starts, goals, 3)
    for solver in ("auto", "sweep", "dijkstra"):
        result = gridpath.solve(case.grid, 3, solver=solver, **case.query)
        check_shortest(result, world, starts, goals, 3)


@FEWER
@given(generators, st.sampled_from([4, "octile"]), st.sampled_from(["f4", "f8"]))
def test_costs_that_share_no_unit(rng, moves, dtype):
    costs = (rng.random((6, 6)) * rng.choice([1e-3, 1, 1e6])).astype(dtype)
    walls = rng.random((6, 6)) < 0.3
    result = gridpath.solve(gridpath.Grid(walls, costs=costs), 2, moves=moves, corners="any")
    world = World(walls, costs=costs.astype(float), offsets=FOUR if moves == 4 else cube(2))
    world.octile = moves == "octile"
    check_shortest(result, world, [(0, 0)], [(5, 5)], 2)


@pytest.mark.parametrize(
    ("upper", "lower"),
    [
        ([0.3, 0.0], [0.1, 0.2]),
        ([0.1, 0.2], [0.3, 0.0]),
        ([1 / 3, 2 / 3], [1.0, 0.0]),
        ([1.0, 0.0], [1 / 3, 2 / 3]),
        ([3e-20, 0.0], [1e-20, 2e-20]),
        ([0.3, math.pi], [math.pi, 0.1 + 0.2]),
    ],
)
def test_costs_that_differ_by_rounding_tie_and_walls_decide(upper, lower):
    solid = np.zeros((3, 3), bool)
    solid[1, 1] = True
    costs = [[0, upper[0], upper[1]], [lower[0], 0, 0], [lower[1], 0, 0]]
    for wall in ((0, 1), (1, 0)):
        walls = np.zeros((3, 3), bool)
        walls[wall] = True
        assert gridpath.solve(gridpath.Grid(walls, solid=solid, costs=costs), 1).walls == 0


def test_a_total_may_pass_64_bits():
    grid = gridpath.Grid(np.zeros((1, 5000)), costs=np.full((1, 5000), math.pi))
    assert gridpath.solve(grid, moves="octile").cost == pytest.approx(4999 * math.pi, rel=1e-14)
    assert gridpath.distance_field(grid).lengths[0, 0] == pytest.approx(4999 * math.pi, rel=1e-9)


def test_the_hardest_wall_on_both_ends():
    grid = gridpath.Grid([[1, 0, 1]], hardness=[[254, math.nan, 254]])
    for solver in SOLVERS:
        assert [gridpath.shortest_length(grid, k, solver=solver) for k in (507, 508)] == [-1, 3]
