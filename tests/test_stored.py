"""Pickles made by earlier releases, which `stored/` holds, and by this one."""

import copy
import io
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import gridpath

FIRST = Path(__file__).parent / "stored" / "pickles-1"
SECOND = FIRST.with_name("pickles-2")
WITH_RADIUS = FIRST.with_name("pickles-2-radius")
THIRD = FIRST.with_name("pickles-3")
RASTER = "ncols 5\nnrows 3\nxllcorner 10\nyllcorner 20\ncellsize 0.5\n" + "0 0 0 1 0\n" * 3
MARKED = "S.#.\n.##.\n..#E\n"
JUMPS = {"moves": [(0, 1), (2, 0)], "start": [(0, 0), (1, 0)], "goal": (2, 3)}


def second_samples():
    """As `pickles-2` holds them. From column 1, a move right spends 1; none goes up from row 2."""
    edges = {(0, 1): [[0, 1, 0, 0, 0]] * 3, (-1, 0): [[0] * 5, [0] * 5, [np.inf] * 5]}
    grid = gridpath.Grid(gridpath.parse(RASTER), edges=edges)
    return {
        "world-grid": grid,
        "partial-path": gridpath.solve(grid, 2, size=2, closest=True),
        "field": gridpath.distance_field(grid, 2, goal=(0, 4)),
        "range": gridpath.distance_field(grid, 1, start=(0, 0), moves="octile", limit=2.5),
    }


def third_samples():
    """As `pickles-3` holds them. The field has 70 goals, and only the last is free to end on."""
    tolls = {(0, 1): [[0.5] * 6] * 2}
    links = [((0, 1), (1, 3), 0.25), ((1, 3), (0, 0))]
    room = np.zeros((8, 10), bool)
    room[0, 1] = True
    goals = np.ones(room.shape, bool)
    goals[0] = False
    goal_costs = np.full(room.shape, 12.5)
    goal_costs[-1, -1] = 0
    return {
        "hex-grid": gridpath.Grid([[0, 1, 0], [0, 1, 0], [0, 0, 0]], hex="odd-r"),
        "joined-grid": gridpath.Grid(
            [[0] * 6] * 2, wrap=(False, True), links=links, edge_costs=tolls
        ),
        "turning-path": gridpath.solve([[0] * 3] * 3, turn_cost=1.5, facing=(1, 0)),
        "desire-field": gridpath.distance_field(room, 1, goal=goals, goal_costs=goal_costs),
    }


def stored(name, folder=FIRST):
    return pickle.loads((folder / f"{name}.pickle").read_bytes())


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("cycle", [lambda value: value, again])
def test_grids(cycle):
    marked, header, wide = (cycle(stored(f"{name}-grid")) for name in ("marked", "header", "wide"))
    assert np.array_equal(marked.walls, gridpath.parse(MARKED).walls)
    assert (marked.starts, marked.goals, marked.k, header.k) == (((0, 0),), ((2, 3),), None, 1)
    assert (wide.hardness[0, 1], wide.solid[1, 1], wide.costs[0, 1]) == (3, True, 0.5)
    assert gridpath.solve(wide, 3, moves="octile") == cycle(stored("octile-path"))


@pytest.mark.parametrize("cycle", [lambda value: value, again])
def test_results_and_their_pictures(cycle):
    grid, path = gridpath.parse(MARKED), cycle(stored("path"))
    assert repr(path) == "Result(length=6, walls=1, k=1, solver='zero-one')"
    assert len(path.path) == 6
    assert len(path.broken) == 1
    assert gridpath.draw(grid, path) != gridpath.draw(grid)
    for name, query in ("no-path", {}), ("no-path-by-jumps", JUMPS):
        old, new = cycle(stored(name)), gridpath.solve(grid, 0, **query)
        assert old == new
        assert gridpath.draw(grid, old) == gridpath.draw(grid, new)


@pytest.mark.parametrize("cycle", [lambda value: value, again])
def test_old_ones_take_edits_and_give_waypoints(cycle):
    grid, path = cycle(stored("wide-grid")), cycle(stored("octile-path"))
    corners = gridpath.waypoints(grid, path)
    assert np.array_equal(corners[[0, -1]], path.path[[0, -1]])
    assert gridpath.draw(grid, path, corners) != gridpath.draw(grid, path)
    assert (grid.resolution, grid.edges, path.partial) == (None, {}, False)
    grid.edit(path.path[-1], solid=True)
    assert not gridpath.solve(grid, 3)
    with pytest.raises(gridpath.GridError, match="blocked"):
        gridpath.waypoints(grid, path)


@pytest.mark.parametrize("cycle", [lambda value: value, again])
def test_edges_world_units_large_agents_and_fields(cycle):
    new = second_samples()
    grid, path, field, reach = (cycle(stored(name, SECOND)) for name in new)
    assert (grid.resolution, grid.to_world((2, 0))) == (0.5, (10.25, 20.25))
    assert (grid.edges[0, 1][0, 1], grid.edges[-1, 0][2, 0]) == (1, np.inf)
    assert (path.partial, path.path.tolist()) == (True, [[0, 0], [1, 0], [1, 1]])
    assert gridpath.waypoints(grid, path).tolist() == [[0, 0], [1, 1]]
    assert field.lengths.tolist() == [[5, 4, 3, 2, 1], [6, 5, 4, 3, 2], [-1] * 5]
    assert field.step([(0, 0), (0, 0)], k=[2, 1]).tolist() == [[0, 1], [0, 0]]
    assert (reach.path_to((1, 2)).cost, reach.costs[2, 2]) == (pytest.approx(1 + 2**0.5), -1)
    for old, name in (field, "field"), (reach, "range"):
        assert gridpath.draw(grid, old) == gridpath.draw(new["world-grid"], new[name])
    grid.edit([(2, 2)], solid=True)
    grid.edit([(2, 1)], solid=True)
    with pytest.raises(gridpath.GridError, match=r"blocked at \(2, 1\)"):  # under the body
        gridpath.waypoints(grid, path)


@pytest.mark.parametrize("cycle", [lambda value: value, again])
def test_a_stored_radius_keeps_the_body_that_it_had(cycle):
    """Both were made with `radius=1.9`, which then covered 3x3 cells and so passed this door."""
    walls = np.zeros((7, 11), bool)
    walls[:2, 5] = walls[5:, 5] = True
    path, field = (cycle(stored(name, WITH_RADIUS)) for name in ("path", "field"))
    assert not gridpath.solve(walls, start=(3, 2), goal=(3, 8), radius=1.9)
    assert path.length == field.path_from((1, 1)).length == 13
    assert gridpath.waypoints(walls, path).tolist() == [[1, 1], [3, 4], [3, 9], [5, 9]]
    assert field.lengths[1].tolist() == [-1, 13, 12, 11, -1, -1, -1, 7, 6, 5, -1]
    assert field.lengths[3].tolist() == [-1, 11, 10, 9, 8, 7, 6, 5, 4, 3, -1]
    assert field.step([(1, 3), (3, 5)]).tolist() == [[2, 3], [3, 6]]
    assert gridpath.draw(walls, path) != gridpath.draw(walls, field)


@pytest.mark.parametrize("cycle", [lambda value: value, again])
def test_hexagons_wrapping_links_and_the_costs_of_edges(cycle):
    board, world = (cycle(stored(f"{name}-grid", THIRD)) for name in ("hex", "joined"))
    assert (board.hex, board.wrap, board.links) == ("odd-r", (False, False), ())
    assert gridpath.solve(board).path.tolist() == [[0, 0], [1, 0], [2, 1], [2, 2]]
    assert (world.hex, world.wrap) == (None, (False, True))
    assert world.links == (((0, 1), (1, 3), 0.25), ((1, 3), (0, 0)))
    assert world.edge_costs[0, 1].tolist() == [[0.5] * 6] * 2
    assert gridpath.solve(world, goal=(0, 5)).cost == 1
    assert gridpath.solve(world, goal=(1, 3)).cost == 1.75
    assert gridpath.solve(world, start=(1, 3), goal=(0, 0)).cost == 1


@pytest.mark.parametrize("cycle", [lambda value: value, again])
def test_the_costs_of_turns_and_goals(cycle):
    path, field = (cycle(stored(name, THIRD)) for name in ("turning-path", "desire-field"))
    assert (path.cost, path.path.tolist()) == (5.5, [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2]])
    assert path == third_samples()["turning-path"]
    assert gridpath.waypoints([[0] * 3] * 3, path)[[0, -1]].tolist() == [[0, 0], [2, 2]]
    assert field.costs[1].tolist() == [12.5, 12.5, 12.5, 12, 11, 10, 9, 8, 7, 6]
    assert field.sources[1].tolist() == [0, 1, 2] + [69] * 7
    assert field.costs_at([(0, 1), (0, 1)], k=[1, 0]).tolist() == [13.5, -1]
    assert field.step([(1, 0), (1, 9)]).tolist() == [[1, 0], [2, 9]]
    field.grid.edit([(7, 9)], solid=True)
    assert field.costs[1].tolist() == [12.5] * 10


def test_a_process_that_has_imported_nothing_loads_them():
    code = "import pickle, sys; print([pickle.load(open(f, 'rb')) for f in sys.argv[1:]])"
    files = FIRST / "no-path.pickle", FIRST / "header-grid.pickle"
    out = subprocess.check_output([sys.executable, "-c", code, *files], text=True)
    assert out == "[Result(no path, k=0, solver='zero-one'), Grid(2x3, k=1)]\n"


def test_new_pickles_name_only_public_classes():
    named = set()

    class Noting(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("gridpath"):
                named.add(name)
            return super().find_class(module, name)

    samples = gridpath.parse(MARKED), second_samples(), third_samples()
    Noting(io.BytesIO(pickle.dumps(samples))).load()
    for path in *SECOND.iterdir(), *THIRD.iterdir():
        Noting(io.BytesIO(path.read_bytes())).load()
    assert named == {"Field", "Grid", "Result"}


def test_a_subclass_keeps_its_attributes():
    class Noted(gridpath.Result):
        pass

    result = Noted(1, 0, 0, np.zeros((1, 2)), np.zeros((0, 2)), 0, "mine")
    result.note = "kept"
    assert (copy.copy(result), copy.copy(result).note) == (result, "kept")
