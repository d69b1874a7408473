"""Pictures of large agents, thin walls, waypoints, ranges and partial paths."""

import itertools

import numpy as np
import pytest

from gridpath import Grid, GridError, distance_field, draw, solve
from gridpath.model.body import body_of, offsets_of
from gridpath.pictures import colours, legend, masks, terminal
from gridpath.pictures.image import MARGIN
from gridpath.pictures.scene import scene_of

TINT = colours.tinted(colours.OPEN)
GATE = [[0, 0, 1, 0, 0], [0, 0, 1, 0, 0]]
OPEN = np.zeros((3, 5))


def at(image, row, column):
    """The colour at a place, in cells from the map's corner."""
    return image.getpixel((MARGIN + int(column * 64), MARGIN + int(row * 64)))


def text(*arguments):
    return terminal.render(scene_of(*arguments), (200, 24), colour=False, blocks=False).splitlines()


@pytest.fixture
def key(monkeypatch):
    """The words of the last legend that was drawn."""
    words, under = [], legend.under

    def spy(image, entries, margin):
        words[:] = [next(part for part in entry if isinstance(part, str)) for entry in entries]
        return under(image, entries, margin)

    monkeypatch.setattr(legend, "under", spy)
    return words


def fenced():
    right, left = np.zeros((2, 1, 5))
    right[0], left[0] = [0, 2, 0, np.inf, 7], [7, np.inf, 2, 0, np.inf]
    return Grid(np.zeros((1, 5)), edges={(0, 1): right, (0, -1): left})


@pytest.mark.parametrize(("size", "radius"), [(2, 0), (5, 0), (1, 1), (1, 3.3)])
def test_what_a_body_covers(size, radius):
    positions, body = (
        np.random.default_rng(1).random((20, 30)) < 0.01,
        body_of(size, radius, (20, 30)),
    )
    cells = (np.argwhere(positions)[:, None] + offsets_of(body)).reshape(-1, 2)
    expected = {(r, c) for r, c in cells.tolist() if 0 <= r < 20 and 0 <= c < 30}
    assert {*map(tuple, np.argwhere(masks.covered(positions, body)).tolist())} == expected


def test_a_square_agent(key):
    result = solve(GATE, 2, size=2)
    image = draw(GATE, result)
    assert [at(image, 1, column) for column in (1, 1.7, 4)] == [
        *(colours.START, colours.PATH, colours.GOAL)
    ]
    assert at(image, 0.5, 2.5) == at(image, 1.5, 2.5) == colours.BROKEN
    assert (at(image, 0.3, 0.3), at(image, 0.3, 1.99)) == (TINT, colours.INK)
    assert key == ["start", "goal", "path", "swept by the body", "body", "broken wall", "wall"]
    assert text(GATE, result)[:2] == ["S * X G O", "O O X O O"]


@pytest.mark.parametrize("agent", [{}, {"size": 2}, {"radius": 1}, {"size": 99}])
@pytest.mark.parametrize("moves", [4, "octile", [(0, 3), (2, -1), (-1, 0)]])
def test_every_answer_is_taken_for_its_own_map(agent, moves):
    random = np.random.default_rng(2)
    spends = random.choice([0, 0, 0, 0, 1, np.inf], (4, 9, 9))
    edges = dict(zip([(0, 1), (-1, 0), (1, 1), (0, 30)], spends, strict=True))
    grid = Grid(random.random((9, 9)) < 0.2, solid=random.random((9, 9)) < 0.02, edges=edges)
    for k, closest in itertools.product((0, 2, 30), (False, True)):
        result = solve(grid, k, moves=moves, closest=closest, **agent)
        assert sum(map("".join(text(grid, result)[:-1]).count, "SsBb")) == 1
        assert draw(grid, result, size=99).width >= 99


def test_a_change_under_the_body_or_to_an_edge_is_noticed():
    result = solve(np.zeros((2, 5)), size=2)
    corner, never = np.eye(2, 5, -1), np.full((2, 5), np.inf)
    for other in Grid(corner), Grid(solid=corner), Grid(corner * 0, edges={(0, 1): never}):
        with pytest.raises(GridError, match="another map"):
            draw(other, result)


def test_thin_walls(key):
    grid = fenced()
    image = draw(grid, solve(grid, 2, goal=(0, 3)))
    bars = [colours.ONE_WAY, colours.THIN_WALL, colours.SOLID]
    assert [at(image, 0.1, column) for column in (1, 2, 4)] == bars
    assert (at(image, 0.5, 1.15), at(image, 0.35, 1.2)) == (colours.ONE_WAY, colours.OPEN)
    assert (at(image, 0.5, 2.2), at(image, 0.5, 3)) == (colours.BROKEN, colours.PATH)
    assert key[3:] == ["broken thin wall", "breakable thin wall", "one way only", "solid thin wall"]
    assert text(grid, None)[0] == "> : . | ."
    assert text(grid, solve(grid, 2, goal=(0, 3)))[0] == "S * x G ."


def test_a_diagonal_breaks_the_thin_wall_that_it_crosses(key):
    cells = np.zeros((2, 2))
    grid = Grid(cells, edges={(0, 1): cells + 1})
    result = solve(grid, 1, moves=8)
    draw(grid, result)
    assert (result.steps, "broken thin wall" in key) == (1, True)
    draw(grid, solve(grid, moves=[(1, 1)]))
    assert "broken thin wall" not in key
    with pytest.raises(GridError, match="another map"):
        draw(Grid(cells, edges={(0, 1): cells + np.inf}), result)


def test_edges_of_other_moves_are_left_out(key):
    grid = Grid(OPEN, edges={(1, 1): np.full(OPEN.shape, np.inf)})
    for moves in 4, 8:
        draw(grid, solve(grid, moves=moves))
        assert ("one way only" in key) == (moves == 8)


def test_a_large_map_keeps_its_thin_walls_and_drops_a_tiny_body(key):
    spends = np.zeros((1000, 1000), np.uint8)
    spends[:, 499] = 1
    grid = Grid(np.zeros_like(spends), edges={(0, 1): spends})
    pixels = np.asarray(draw(grid, solve(grid, 1, size=2), size=200))
    assert (pixels[:, MARGIN + 100] == colours.THIN_WALL).all(1).sum() > 170
    assert key == ["start", "goal", "path", "broken thin wall", "breakable thin wall"]


def test_waypoints_and_legs(key):
    result, turns = solve(OPEN, goal=(0, 4)), [(0, 0), (2, 2), (0, 4)]
    image = draw(OPEN, result, turns)
    assert [at(image, row, 2.5) for row in (0.5, 2.5)] == [colours.FAINT, colours.PAPER]
    assert at(image, 1.5, 1.5) == colours.PATH
    assert key == ["start", "goal", "path", "leg", "waypoint"]
    assert text(OPEN, result, turns)[:3] == ["S * * * G", ". + . + .", ". . W . ."]


def test_the_body_sweeps_the_legs():
    grid = np.zeros((5, 8))
    swept = scene_of(grid, solve(grid, goal=(0, 6), size=2), [(0, 0), (3, 3), (0, 6)]).swept
    assert swept[:, 3].tolist() == [False, False, True, True, True]


@pytest.mark.parametrize(
    ("turns", "message"),
    [([(0, 5)], "outside"), ([(0.5, 1)], "whole"), ([(0, 0, 0)], "2 parts"), (True, "position")],
)
def test_bad_waypoints(turns, message):
    with pytest.raises(GridError, match=f"waypoint.*{message}"):
        draw(OPEN, solve(OPEN), turns)


def test_a_range(key):
    reach = distance_field(OPEN, start=(0, 0), limit=2)
    image = draw(OPEN, reach)
    row = [colours.START, colours.HEAT[4], colours.HEAT[-1], colours.UNREACHABLE]
    assert np.allclose([at(image, 0.5, column + 0.5) for column in range(4)], row, atol=1)
    assert key == ["start", "steps  0", "no path within the limit"]
    assert text(OPEN, reach)[:3] == ["S ~ ~ . .", "~ ~ . . .", "~ . . . ."]
    draw(OPEN, distance_field(OPEN, start=(0, 0)))
    assert key == ["start", "steps  0"]


def test_a_partial_path(key):
    result = solve(GATE, goal=(0, 4), closest=True)
    image = draw(GATE, result)
    assert (at(image, 0.3, 1.5), at(image, 0.5, 4.5)) == (colours.STOP, colours.GOAL)
    assert key[:3] == ["start", "stops short", "goal, missed"]
    assert text(GATE, result)[0] == "S E ##. G"


def test_with_no_path_the_legend_names_the_walls_that_were_reached(key):
    grid = [[0, 1, 1, 0]]
    for k, reached in (0, ["reached"]), (1, ["reached", "reached wall"]):
        draw(grid, solve(grid, k))
        assert key == ["start", "goal, no path", *reached, "wall"]
