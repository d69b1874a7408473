"""Pictures of hexagons, of sides that wrap, of links and of crossings."""

import numpy as np
import pytest

from gridpath import Grid, GridError, distance_field, draw, parse, solve
from gridpath.pictures import colours, terminal
from gridpath.pictures.image import MARGIN
from gridpath.pictures.scene import scene_of

LAYOUTS = "odd-r", "even-r", "odd-q", "even-q"


def at(image, down, right):
    """The colour at a place, in cells from the map's corner."""
    return image.getpixel((MARGIN + int(right * 64), MARGIN + int(down * 64)))


def text(*arguments):
    return terminal.render(scene_of(*arguments), (200, 24), colour=False, blocks=False).splitlines()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_hexagon_is_in_its_place_and_the_path_joins_centres(layout):
    walls = np.random.default_rng(1).random((5, 5)) < 0.3
    grid = Grid(walls, hex=layout)

    def centre(cell):
        order = 1 if layout.endswith("r") else -1
        line, along = cell[::order]
        shift = (line % 2 == layout.startswith("odd")) / 2
        return np.array([line * 0.866 + 0.577, along + 0.5 + shift])[::order]

    image = draw(grid)
    for cell, is_wall in np.ndenumerate(walls):
        assert at(image, *centre(cell) + 0.3) == (colours.WALL if is_wall else colours.OPEN)
    result = solve(grid, 9)
    image, centres = draw(grid, result), np.array([*map(centre, result.path)])
    middles = (centres[1:] + centres[:-1]) / 2
    is_clear = ~walls[tuple(result.path.T)]
    assert {at(image, *place) for place in middles[is_clear[1:] & is_clear[:-1]]} == {colours.PATH}


def test_a_wrapped_path_leaves_one_side_and_enters_the_other():
    grid = Grid(np.zeros((1, 7)), wrap=(False, True))
    image = draw(grid, solve(grid, start=(0, 1), goal=(0, 5)))
    seen = [at(image, 0.5, right) for right in (0.05, 3.5, 6.95)]
    assert seen == [colours.PATH, colours.OPEN, colours.PATH]


def test_a_link_is_an_arc_and_the_one_taken_stands_out():
    grid = Grid(np.zeros((3, 7)), links=[((1, 1), (1, 5)), ((1, 5), (1, 1))])
    result = solve(grid, start=(1, 0), goal=(1, 6))
    image = draw(grid, result)
    seen = [at(image, down, 3.5) for down in (1.1, 1.5, 1.9)]
    assert seen == [colours.LINK, colours.OPEN, colours.UNUSED_LINK]
    assert text(grid, result)[1] == "S ( . . . ) G"
    with pytest.raises(GridError, match="another map"):
        draw(Grid(np.zeros((3, 7)), wrap=True), result)


def test_a_crossing_is_marked_once():
    walls = [[0, 1, 1, 1, 0, 1, 0]]
    lines = text(walls, solve(walls, 2, crossings=True))
    assert lines == ["S * X * * X G", "S start  G goal  * path  X crossing"]


def test_rows_of_hexagons_are_shifted_in_the_terminal():
    assert text(Grid(np.zeros((2, 2)), hex="odd-r"), None)[:2] == [". .", " . ."]


@pytest.mark.parametrize(
    ("parts", "keywords", "measure"),
    [
        ({"links": [((0, 0), (0, 1))]}, {}, "distance"),
        ({"links": [((0, 0), (0, 1), 3)]}, {}, "cost"),
        ({"edge_costs": {(0, 1): [[1, 1]]}}, {}, "cost"),
        ({}, {"goal_costs": [2]}, "cost"),
    ],
)
def test_heat_is_called_a_distance_only_if_it_is_one(parts, keywords, measure):
    grid = Grid(parse("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 5\n0 0\n"), **parts)
    field = distance_field(grid, **keywords)
    assert scene_of(grid, field, None, True).measure.startswith(measure)


@pytest.mark.parametrize("seed", range(60))
def test_every_answer_is_drawn_on_its_own_map(seed):
    random = np.random.default_rng(seed)
    shape = tuple(random.integers(1, 7, 2))

    def cell():
        return tuple(random.integers(shape).tolist())

    parts = {"links": [(cell(), cell(), 0.5)[: 2 + n % 2] for n in range(seed % 4)]}
    keywords = {"start": cell(), "goal": cell(), "crossings": seed % 5 == 0}
    if seed % 3 == 0:
        parts["hex"] = random.choice(LAYOUTS).item()
    else:
        parts["wrap"] = (random.random(2) < 0.7).tolist()
        parts["edges"] = {
            move: random.choice([0, 0, 1, np.inf], shape) for move in [(0, 1), (-1, 0)]
        }
        keywords["moves"] = [4, 8, "octile", [(1, 2), (-2, 1), (0, -1)]][random.integers(4)]
    grid = Grid(random.random(shape) < 0.3, **parts)
    result = solve(grid, 2, **keywords)
    assert draw(grid, result, size=64).width > 2 * MARGIN
    assert "start" in text(grid, result)[-1] or "ends" in text(grid, result)[-1]
