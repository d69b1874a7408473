import io
import json
import pickle
import re
import sys

import numpy as np
import pytest
from PIL import Image

import gridpath
from gridpath import Grid, GridError, distance_field, draw, min_walls, solve
from gridpath.generate import generate
from gridpath.pictures import colours, terminal
from gridpath.pictures.image import MARGIN
from gridpath.pictures.scene import scene_of

BARRIER = [[0, 0, 1, 0, 0], [1, 1, 1, 1, 0], [0, 0, 1, 0, 0]]
BARRIER_TEXT = "3 5 1\n00100\n11110\n00100\n"
REACHED = colours.tinted(colours.OPEN)


def colour_at(image, row, column, cell=64, part=0.5):
    return image.getpixel(tuple(MARGIN + int((index + part) * cell) for index in (column, row)))


def count(pixels, colour):
    return int((np.asarray(pixels) == colour).all(-1).sum())


def text(grid, result, window=(80, 24), colour=False, blocks=False):
    return terminal.render(scene_of(grid, result), window, colour=colour, blocks=blocks)


def test_each_kind_of_cell_has_its_colour():
    image = draw(BARRIER, solve(BARRIER, 1))
    top = [colours.START, colours.PATH, colours.BROKEN, colours.PATH, colours.PATH]
    assert [colour_at(image, 0, column) for column in range(5)] == top
    assert [colour_at(image, row, 0) for row in (1, 2)] == [colours.WALL, colours.OPEN]
    assert colour_at(image, 2, 4) == colours.GOAL


def test_a_broken_end_shows_as_both():
    image = np.asarray(draw([[1, 0]], solve([[1, 0]], 1)))[MARGIN : MARGIN + 64, : MARGIN + 64]
    assert min(count(image, colours.START), count(image, colours.BROKEN)) > 200


def test_hardness_costs_and_solid_are_shaded():
    grid = Grid([[0, 0, 1, 1, 0]], [[0, 0, 1, 9, 0]], costs=[[1, 5, 1, 1, np.inf]])
    image = draw(grid)
    shades = [colours.OPEN, colours.DEAREST, colours.WALL, colours.HARDEST]
    assert [colour_at(image, 0, column) for column in range(4)] == shades
    solid = np.asarray(image)[MARGIN : MARGIN + 64, MARGIN + 256 : MARGIN + 320]
    assert count(solid, colours.SOLID) > count(solid, colours.HATCH) > 400


@pytest.mark.parametrize(("moves", "goal"), [(8, (2, 2)), ([(1, 2)], (1, 2))])
def test_a_slanted_move_is_a_straight_line(moves, goal):
    grid = np.zeros((3, 3))
    image = draw(grid, solve(grid, goal=goal, moves=moves))
    assert colour_at(image, goal[0] / 4, goal[1] / 4) == colours.PATH
    assert colour_at(image, 0, 2) == colours.OPEN


@pytest.mark.parametrize("shape", [(4000, 4000), (1, 10_000), (10_000, 1), (700, 700)])
def test_marks_stay_visible_on_a_large_map(shape):
    walls = np.zeros(shape, bool)
    (walls if shape[0] > 1 else walls.T)[max(shape) // 2] = True
    result = solve(walls, 1)
    image = draw(walls, result)
    assert max(image.size) < 1400
    cell = min(1, 1200 / max(shape))
    row, column = result.broken[0] * cell + MARGIN
    around = image.crop((column - 10, row - 10, column + 22, row + 22))
    assert count(around, colours.BROKEN) > 40
    assert count(image, colours.PATH) > 1000
    assert min(count(image, colours.START), count(image, colours.GOAL)) > 150


def test_a_path_that_fills_the_map_leaves_the_walls_visible():
    walls = generate("serpentine", (1000, 1000), 1, 0)
    image = draw(walls, solve(walls))
    assert min(count(image, colours.PATH), count(image, colours.WALL)) > 400_000


def test_a_crowd_of_broken_walls_does_not_hide_the_path():
    walls = np.ones((600, 600), bool)
    pixels = np.asarray(draw(walls, min_walls(walls)))[:-30]
    assert min(count(pixels, colours.PATH), count(pixels, colours.BROKEN)) > 1000


@pytest.mark.parametrize("solver", ["auto", "bfs", "sweep", "dijkstra"])
def test_with_no_path_the_reached_region_is_drawn(solver):
    grid = [[0, 0, 1, 1, 0, 0]]
    result = pickle.loads(pickle.dumps(solve(grid, 1, start=(0, 5), goal=(0, 0), solver=solver)))
    image = draw(grid, result)
    row = [colours.GOAL, colours.OPEN, colours.WALL, colours.tinted(colours.WALL), REACHED]
    assert [colour_at(image, 0, column) for column in range(6)] == [*row, colours.START]


def test_the_region_is_the_starts_even_if_the_goal_was_searched_from():
    walls = generate("sealed", (200, 200), 1, 2)
    scene = scene_of(walls, solve(walls, 2))
    assert (scene.starts.tolist(), scene.goals.tolist()) == ([[0, 0]], [[199, 199]])
    assert scene.reached.mean() > 0.9


@pytest.mark.parametrize("k", [0, 3, 20, None])
@pytest.mark.parametrize(
    "query",
    [{}, {"moves": "octile"}, {"moves": 8, "corners": "one-free"}, {"moves": [(0, 1), (2, -1)]}],
)
def test_the_region_is_what_solve_can_reach(k, query):
    random = np.random.default_rng(5)
    walls, solid = random.random((2, 8, 8)) < [[[0.5]], [[0.1]]]
    walls[2, 2], solid[2, 2], solid[7, 7] = False, False, True
    grid = Grid(walls, random.integers(1, 12, (8, 8)), solid, random.random((8, 8)))

    def ask(goal):
        ends = {"start": (2, 2), "goal": goal, **query}
        return min_walls(grid, **ends) if k is None else solve(grid, k, **ends)

    expected = [[ask((row, column)).found for column in range(8)] for row in range(8)]
    assert scene_of(grid, ask((7, 7))).reached.tolist() == expected


def test_a_heat_map_is_ordered_and_tells_the_rest_apart():
    grid = [[0] * 8 + [1, 0]]
    image = draw(grid, distance_field(grid, 0, goal=(0, 0)))
    row = [colour_at(image, 0, column, part=0.08) for column in range(10)]
    assert (row[0], *row[7:]) == (
        *(colours.HEAT[0], colours.HEAT[-1]),
        *(colours.HEAT_WALL, colours.UNREACHABLE),
    )
    assert (np.diff(np.dot(row[:8], (0.21, 0.72, 0.07))) > 5).all()


def test_a_reduced_heat_map_keeps_the_colours_of_its_legend():
    walls = generate("random20", (400, 400), 1, 0)
    middle = draw(walls, distance_field(walls, 1), size=100).getpixel((MARGIN + 50, MARGIN + 50))
    assert np.abs(np.subtract(middle, colours.HEAT[4])).max() < 8


def test_an_answer_of_another_map_is_refused():
    grid, empty = Grid(BARRIER), np.zeros((3, 5))
    for answer in solve(grid, 1), solve(grid, 0), distance_field(grid):
        for other in empty, [[0]], np.pad(BARRIER, (0, 1)):
            with pytest.raises(GridError, match="is of"):
                draw(other, answer)
    field = distance_field(grid)
    grid.edit([(0, 2)])
    assert draw(grid, field) == draw(grid, distance_field(grid))


@pytest.mark.parametrize(
    ("arguments", "size", "message"),
    [
        ((np.zeros((2, 2, 2)),), None, "2-D"),
        ((BARRIER, [(0, 0)]), None, "a Result, a Field or None"),
        ((BARRIER,), 10**6, "32 to 8192"),
        ((BARRIER,), 99.5, "whole number"),
    ],
)
def test_bad_arguments(arguments, size, message):
    with pytest.raises(GridError, match=message):
        draw(*arguments, size=size)


def test_a_map_alone_shows_its_markers():
    assert colour_at(draw(gridpath.parse(".S#E")), 0, 1) == colours.START


def test_text_names_solid_cells_reached_cells_and_broken_ends():
    grid = Grid([[1, 0, 1, 1, 0, 0]], solid=[[0, 0, 0, 0, 1, 0]])
    assert text(grid, solve(grid, 2)).splitlines() == [
        "S ~ %%##@@G",
        "S start  G goal  ~ reached  % reached wall  @ solid  # wall",
    ]
    assert text(grid, solve(grid, 2, goal=(0, 2))).startswith("s * g ##@@.\ns start+broken")
    assert text([[0]], solve([[0]])) == "B\nB both ends"


@pytest.mark.parametrize("window", [(80, 21), (200, 50), (60, 8)])
def test_text_fits_the_window_and_keeps_every_mark(window):
    walls = generate("random35", (700, 900), 2, 6)
    result = solve(walls, 6)
    *lines, legend = text(walls, result, window).splitlines()
    assert len(lines) <= window[1]
    assert max(map(len, lines)) <= window[0]
    block = tuple(map(int, re.search(r"(\d+)x(\d+) cells", legend).groups()))
    assert {lines[row][column] for row, column in result.path // block} <= set("SGsg*X")
    assert {lines[row][column] for row, column in result.broken // block} <= set("sgX")


def test_show_follows_the_number(command, save):
    picture = "S * X * *\n########*\n. . ##. G\nS start  G goal  * path  X broken  # wall\n"
    assert command("solve", save(BARRIER_TEXT), "--show") == (0, "7\n" + picture, "")
    assert command("min-walls", save(BARRIER_TEXT), "--show") == (0, "1\n" + picture, "")


@pytest.mark.parametrize(
    ("settings", "encoding", "has_colour", "has_blocks"),
    [
        ({}, "utf-8", True, True),
        ({}, "ascii", True, False),
        ({"NO_COLOR": "1"}, "utf-8", False, True),
        ({"TERM": "dumb"}, "utf-8", False, False),
    ],
)
def test_show_suits_the_terminal(
    command, save, monkeypatch, settings, encoding, has_colour, has_blocks
):
    screen = io.TextIOWrapper(io.BytesIO(), encoding)
    screen.isatty = lambda: True
    with monkeypatch.context() as patch:
        for name, value in ({"TERM": "xterm", "NO_COLOR": ""} | settings).items():
            patch.setenv(name, value)
        patch.setattr(sys, "stdout", screen)
        command("solve", save(BARRIER_TEXT), "--show")
    out = screen.buffer.getvalue().decode()
    assert ("\x1b[" in out, not out.isascii()) == (has_colour, has_blocks)
    assert "S * X * *" in re.sub("\x1b.*?m", "", out)


def test_commands_write_what_draw_gives(command, save, tmp_path):
    path, target = save(BARRIER_TEXT), tmp_path / "out.PNG"
    out = command("solve", path, "--json", "--image", target)[1]
    assert json.loads(out)["length"] == 7
    assert np.array_equal(Image.open(target), draw(BARRIER, solve(BARRIER, 1)))
    assert command("field", path, "--image", target) == (0, "", "")
    assert np.array_equal(Image.open(target), draw(BARRIER, distance_field(BARRIER, 1)))


@pytest.mark.parametrize("name", ["solve", "min-walls", "field"])
def test_bad_targets_are_refused_before_the_answer(name, refused, save, tmp_path):
    path, picture = save(BARRIER_TEXT), tmp_path / "map.png"
    Image.new("L", (3, 3), 255).save(picture)
    robot = save("image: map.png\nresolution: 1\nfree_thresh: 0.2\noccupied_thresh: 0.6", "m.yaml")
    np.save(tmp_path / "cube.npy", np.zeros((2, 2, 2)))
    for source, target, message in [
        (path, tmp_path, str(tmp_path)),
        (path, tmp_path / "missing" / "out.png", "No such file"),
        (path, tmp_path / "out.xyz", "must end in .png"),
        (picture, picture, "also read"),
        (robot, picture, "also read"),
        (tmp_path / "cube.npy", tmp_path / "out.png", "2-D"),
    ]:
        assert message in refused(name, source, "--image", target)
    assert not list(tmp_path.glob("out.*"))


def test_show_is_refused_with_json(refused, save):
    assert "--image" in refused("solve", save(BARRIER_TEXT), "--show", "--json")


@pytest.mark.parametrize("flags", [["--help"], ["solve"], ["solve", "--show"]])
def test_only_an_image_imports_pillow(spawn, flags):
    imports = spawn(*flags, python=["-v"]).communicate(BARRIER_TEXT)[1]
    assert "import 'PIL" not in imports
    assert ("import 'gridpath.pictures" in imports) == ("--show" in flags)
