"""The arguments and the edge cases of limits, large agents, edges, fields and edits."""

import math
import pickle
import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridpath
from gridpath import Grid, GridError
from gridpath.solvers.kernel_search import BoundKernel

OPEN = np.zeros((4, 5), int)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"limit": -1}, "limit is -1; it must be a number from 0 up"),
        ({"limit": math.nan}, "limit is nan"),
        ({"limit": "3"}, "limit is '3'"),
        ({"limit": True}, "limit is True"),
        ({"size": 0}, "size is 0; it must be 1 or more"),
        ({"size": 1.5}, "size must be a whole number"),
        ({"radius": -0.5}, "radius is -0.5"),
        ({"radius": [1]}, "radius is [1]"),
        ({"size": 2, "radius": 1}, "give size or radius, not both"),
        ({"closest": "yes"}, "closest is 'yes'; it must be True or False"),
    ],
)
def test_bad_options(options, message):
    grid = Grid(OPEN)
    gridpath.solve(grid, start=(0, 0), goal=(1, 1), **dict.fromkeys({*options} - {"radius"}, 1))
    with pytest.raises(GridError, match=f"^{re.escape(message)}"):
        gridpath.solve(grid, start=(0, 0), goal=(1, 1), **options)
    with pytest.raises(GridError, match=f"^{re.escape(message)}"):
        gridpath.solve_many(grid, [((0, 0), (1, 1))], **options)


def test_large_agents_are_for_flat_maps():
    with pytest.raises(GridError, match="radius is only for 2-D maps"):
        gridpath.solve(np.zeros((3, 3, 3)), radius=1)


def test_the_default_ends_are_the_first_and_last_positions_that_fit():
    assert gridpath.solve(OPEN, size=2).path[[0, -1]].tolist() == [[0, 0], [2, 3]]
    assert gridpath.solve(OPEN, radius=1).path[[0, -1]].tolist() == [[1, 1], [2, 3]]


@pytest.mark.parametrize(
    "agent", [{"size": 5}, {"size": 10**30}, {"radius": 2}, {"radius": math.inf}]
)
def test_an_agent_larger_than_the_map_has_no_path(agent):
    assert not gridpath.solve(OPEN, 9, closest=True, **agent)
    assert not gridpath.min_walls(OPEN, **agent)
    assert (gridpath.distance_field(OPEN, **agent).lengths == -1).all()


@pytest.mark.parametrize("limit", [1e308, 10**400, math.inf, 2**63, np.uint8(200)])
@pytest.mark.parametrize("solver", ["auto", "dijkstra"])
def test_a_huge_limit_changes_nothing(limit, solver):
    for grid, moves in (OPEN, 4), (OPEN, "octile"), (Grid(costs=OPEN + 1e-300), 4):
        expected = gridpath.solve(grid, moves=moves).cost
        assert gridpath.solve(grid, moves=moves, limit=limit, solver=solver).cost == expected


@pytest.mark.parametrize("solver", ["auto", "dijkstra"])
def test_a_limit_admits_its_own_cost_and_nothing_above(solver):
    grid = Grid(np.zeros((900, 900), bool))
    rules = {"moves": "octile", "solver": solver, "goal": (577, 899)}
    cost = gridpath.solve(grid, **rules).cost
    assert gridpath.solve(grid, limit=cost, **rules).cost == cost
    assert not gridpath.solve(grid, limit=cost - 1e-7, **rules)
    assert gridpath.solve(Grid(costs=[[0, 0.1, 0.2]]), limit=0.3, solver=solver)


def test_a_body_may_spend_more_than_a_byte_in_one_move():
    walls = np.zeros((3, 8), bool)
    walls[:, 4] = True
    grid = Grid(walls, hardness=walls * 254, edges={(0, 1): walls * 254})
    assert gridpath.tradeoff(grid, size=3) == [(4 * 254, 6)]
    assert gridpath.min_walls(grid, size=3).broken.tolist() == [[0, 4], [1, 4], [2, 4]]


def test_a_bare_array_does_not_inherit_the_last_one_s_inflation():
    blocked = OPEN.copy()
    blocked[:, 2] = 1
    assert [bool(gridpath.solve(cells, size=2)) for cells in (OPEN, blocked, OPEN)] == [1, 0, 1]


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([OPEN], "must be a dict from offset to array"),
        ({(0, 0): OPEN}, "the key (0, 0)"),
        ({"up": OPEN}, "each must be a move of 2 whole numbers"),
        ({(0, 1): OPEN[1:]}, "edges[(0, 1)] is 3x5 but the map is 4x5"),
        ({(0, 1): OPEN + 255}, "edges[(0, 1)] holds 255 at (0, 0): not 0 to 254, or inf"),
        ({(0, 1): OPEN + 0.5}, "holds 0.5"),
        ({(0, 1): OPEN - math.inf}, "holds -inf"),
    ],
)
def test_bad_edges(edges, message):
    with pytest.raises(GridError, match=re.escape(message)):
        Grid(OPEN, edges=edges)


def test_a_grid_needs_no_walls():
    assert gridpath.solve(Grid(costs=[[1, 2, 3]])).cost == 5
    assert not gridpath.solve(Grid(solid=[[0, 1, 0]]), 5)
    with pytest.raises(GridError, match="needs walls, solid or costs"):
        Grid()


def test_a_field_leads_one_way():
    inward, outward = (gridpath.distance_field(OPEN, **{end: (0, 0)}) for end in ("goal", "start"))
    for call, advice in [
        (inward.path_to, "use path_from"),
        (outward.path_from, "use path_to"),
        (outward.step, "use path_to"),
    ]:
        with pytest.raises(GridError, match=advice):
            call((1, 1))
    with pytest.raises(GridError, match="a start or a goal, not both"):
        gridpath.distance_field(OPEN, start=(0, 0), goal=(1, 1))


@pytest.mark.parametrize("k", [1, 10**30])
def test_step_takes_one_agent_or_any_number(k):
    field = gridpath.distance_field([[0, 1, 0]], k)
    agents = np.array([[0, 0], [0, 0], [0, 1], [0, 2]], np.uint8)
    assert field.step(agents, np.array([0, 1, 0, 1])).tolist() == [[0, 0], [0, 1], [0, 1], [0, 2]]
    assert agents[1].tolist() == [0, 0]
    assert field.step((0, 0)).tolist() == [0, 1]
    assert field.step([]).shape == field.step(np.empty((0, 2), int), []).shape == (0, 2)


@pytest.mark.parametrize(
    ("positions", "k", "message"),
    [
        (np.array([[0, 0], [0, -1]]), None, "position (0, -1) is outside the 4x5 map"),
        (np.array([[4, 0]], np.uint64), None, "position (4, 0) is outside"),
        (np.array([[0.5, 0]]), None, "must be a whole number"),
        ([(0, 0)], [1, 1], "k has 2 budgets; give one, or one for each of 1 agents"),
        ([(0, 0)], np.array([2]), "k is 2, but this field was made for 1 at most"),
        ([(0, 0)], np.array([-1]), "k is -1; it must be 0 or more"),
        ([(0, 0)], "1", "k must be a whole number"),
    ],
)
def test_bad_steps(positions, k, message):
    with pytest.raises(GridError, match=re.escape(message)):
        gridpath.distance_field(OPEN, 1).step(positions, k)


def test_a_field_and_a_partial_result_can_be_pickled():
    grid = Grid([[0, 1, 0, 0]])
    field = gridpath.distance_field(grid, 1, start=(0, 0), limit=2)
    twin, copy = pickle.loads(pickle.dumps((grid, field)))
    assert copy.costs.tolist() == [[0, 1, 2, -1]]
    assert copy.path_to((0, 2)) == field.path_to((0, 2))
    twin.edit([(0, 1)])
    assert pickle.loads(pickle.dumps(copy)).path_to((0, 2)).walls == 0
    assert field.path_to((0, 2)).walls == 1
    assert pickle.loads(pickle.dumps(gridpath.solve(grid, closest=True))).partial


@pytest.mark.parametrize("rules", [{}, {"k": 20}, {"moves": [(0, 1), (0, 2)]}])
def test_a_field_follows_its_grid_but_an_array_already_read_does_not(rules):
    for grid, lengths in (Grid([[0, 0]]), [[2, 1]]), (Grid(costs=[[1, 3]]), [[3, 0]]):
        read, unread, snapshot = (
            gridpath.distance_field(each, **rules) for each in (grid, grid, Grid(grid))
        )
        before = read.lengths
        grid.edit([(0, 0)], solid=True)
        for field in read, unread, pickle.loads(pickle.dumps(read)):
            assert (field.lengths[0, 0], field.costs[0, 0]) == (-1, -1)
            assert not field.path_from((0, 0))
            assert field.step((0, 0)).tolist() == [0, 0]
        assert before.tolist() == snapshot.lengths.tolist() == lengths


def test_an_edit_that_changes_nothing_causes_no_new_search():
    grid = Grid([[0, 1, 0]])
    field = gridpath.distance_field(grid, 1)
    lengths = field.lengths
    grid.edit(grid.walls, wall=True)
    grid.edit(np.zeros((1, 3), bool), cost=5)
    grid.edit([(0, 1)], solid=False, hardness=1, cost=1)
    assert (grid.costs, grid.solid, field.path_from((0, 0)).walls) == (None, None, 1)
    assert field.lengths is lengths
    grid.edit([(0, 1)], hardness=2)
    assert field.step([(0, 0)]).tolist() == [[0, 0]]


def test_a_finite_cost_opens_a_cell_unless_it_was_marked_solid():
    grid = Grid(costs=[[math.inf, math.inf]], solid=[[0, 1]])
    for each in pickle.loads(pickle.dumps(grid)), grid:
        each.edit([(0, 0), (0, 1)], cost=[2, 3])
        assert each.solid.tolist() == [[False, True]]


@pytest.mark.parametrize(
    ("cells", "change", "message"),
    [
        (np.nonzero(OPEN == 0), {}, "pass the mask"),
        (np.zeros((2, 2), bool), {}, "the mask is 2x2 but the map is 4x5"),
        (OPEN, {}, "a mask must be boolean"),
        ([(0, 0)], {"hardness": 255}, "hardness is 255; it must be 1 to 254"),
        ([(0, 0)], {"wall": True, "cost": math.nan}, "cost is nan"),
        ([(0, 0)], {"cost": [1, 2]}, "cost has 2 values; give one, or one for each of 1"),
        ([(0, 0)], {"solid": "yes"}, "solid is 'yes'; it must be True or False"),
    ],
)
def test_a_bad_edit_changes_nothing(cells, change, message):
    grid = Grid(OPEN)
    with pytest.raises(GridError, match=re.escape(message)):
        grid.edit(cells, **change)
    assert not grid.walls.any()


def test_two_cells_from_nonzero_are_refused_and_their_mask_is_taken():
    """Their two rows and two columns could pass for two positions."""
    grid, mask = Grid(np.zeros((6, 6))), np.zeros((6, 6), bool)
    mask[1, 5] = mask[2, 4] = True
    for call in (
        lambda cells: gridpath.solve(grid, goal=cells).steps == 6,
        lambda cells: gridpath.solve(grid, start=cells).steps == 4,
        lambda cells: np.array_equal(gridpath.distance_field(grid, goal=cells).costs == 0, mask),
        lambda cells: grid.edit(cells, wall=True) or np.array_equal(grid.walls, mask),
    ):
        with pytest.raises(GridError, match="pass the mask"):
            call(np.nonzero(mask))
        assert call(mask)


def test_a_mask_of_no_ends_is_refused():
    with pytest.raises(GridError, match="goal is empty"):
        gridpath.solve(OPEN, goal=OPEN == 1)


@pytest.mark.parametrize(("radius", "fits"), [(1.5, True), (1.51, False), (1.9, False)])
def test_a_disc_must_be_no_wider_than_the_door(radius, fits):
    walls = np.zeros((11, 15), bool)
    walls[:4, 7] = walls[7:, 7] = True  # The door is 3 cells wide.
    assert gridpath.solve(walls, start=(5, 2), goal=(5, 12), radius=radius).found == fits


@pytest.mark.parametrize("moves", [8, "octile"])
def test_a_ledge_cannot_be_climbed_diagonally_unless_the_diagonal_has_an_array(moves):
    ledge, ends = {(-1, 0): np.full((2, 2), np.inf)}, {"start": (1, 0), "goal": (0, 0)}
    assert not gridpath.solve(Grid(np.zeros((2, 2)), edges=ledge), moves=moves, **ends)
    ramp = ledge | {(-1, 1): np.zeros((2, 2))}
    assert gridpath.solve(Grid(np.zeros((2, 2)), edges=ramp), moves=moves, **ends).steps == 2


def test_an_octile_tie_breaks_no_wall():
    """Both ways cost 6√2. The cost of π, far away, must not make each diagonal round alone."""
    x, walls = math.inf, np.zeros((5, 6), bool)
    walls[0, 2] = True
    costs = [
        [x, x, 2, x, x, math.pi],
        [x, 1, x, 2, x, x],
        [1, x, x, x, 1, x],
        [x, 1, x, 3, x, x],
        [x, x, 1, x, x, x],
    ]
    rules = {"start": (2, 0), "goal": (2, 4), "moves": "octile", "corners": "any"}
    assert gridpath.solve(Grid(walls, costs=costs), 1, **rules).walls == 0


def test_true_may_be_stored_as_255():
    """Pillow's 1-bit pictures give such arrays."""
    grid = Grid([[0, 0, 0]])
    grid.edit(np.ones((1, 3), bool), wall=np.array([[0, 255, 0]], np.uint8).view(bool))
    assert gridpath.solve(grid, 1).length == 3


@pytest.mark.parametrize("form", [list, lambda mask: tuple(map(tuple, mask.tolist()))])
def test_a_mask_may_be_any_rows_of_booleans(form):
    grid, mask = Grid(OPEN), np.eye(4, 5, dtype=bool)
    grid.edit(form(mask), wall=True)
    assert (grid.walls == mask).all()


def test_threads_take_turns_to_read_a_field_s_lengths(monkeypatch):
    def slow_call(bound, kernel, call=BoundKernel.call):
        buffer = bound.state.field
        time.sleep(0.02)
        assert bound.state.field is buffer  # or the kernel would write outside it
        return call(bound, kernel)

    field = gridpath.distance_field(OPEN)
    monkeypatch.setattr(BoundKernel, "call", slow_call)
    with ThreadPoolExecutor(2) as pool:
        assert [*pool.map(lambda _: field.lengths[0, 0], range(2))] == [8, 8]


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
def test_every_hexagon_beside_a_blocked_goal_is_closest(layout):
    solid = np.zeros((7, 7), bool)
    solid[3, 3] = True
    steps = gridpath.distance_field(Grid(solid & False, hex=layout), goal=(3, 3)).costs
    for start in np.argwhere(steps == 1):
        result = gridpath.solve(
            Grid(solid=solid, hex=layout), start=start, goal=(3, 3), closest=True
        )
        assert result.length == 1


@pytest.mark.parametrize("moves", [4, 8, "octile"])
def test_a_field_over_free_ground_knows_what_it_cannot_reach(moves):
    grid = Grid(solid=[[0, 1, 0]], costs=[[0, 0, 0]])
    assert gridpath.distance_field(grid, moves=moves).costs.tolist() == [[-1, -1, 0]]


@pytest.mark.parametrize("layout", [None, "odd-r", "even-q"])
def test_closest_on_maps_that_are_only_sampled(layout):
    rng = np.random.default_rng(2)
    for _ in range(30):
        solid = rng.random((130, 170)) < 0.3
        solid[rng.integers(20, 60) :], solid[:3, :3] = True, False
        grid, goals = Grid(solid=solid, hex=layout), rng.integers((60, 0), solid.shape, (2, 2))
        reached = np.argwhere(gridpath.distance_field(grid, start=(0, 0)).costs >= 0)
        end = gridpath.solve(grid, start=(0, 0), goal=goals, closest=True).path[-1:]
        (targets, weights), (cells, _) = map(grid.surface.points, (goals, np.r_[end, reached]))
        distances = (np.square(cells[:, None] - targets) @ weights).min(1)
        assert distances[0] == distances.min()
