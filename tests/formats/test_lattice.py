"""`--cell`: cells that are drawn with many pixels or characters."""

import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from drawings import maze, picture, sample, saved, spread
from PIL import Image, ImageDraw

import gridpath
from gridpath import GridError
from gridpath.cli import cli

pytestmark = pytest.mark.filterwarnings("error")

ROOT = Path(__file__).parents[2]
MAZE = maze(np.random.default_rng(1), 5, 7)
THIN = spread(MAZE, (2, 14))
SCATTERED = np.random.default_rng(2).random((9, 12)) < 0.3
SCATTERED[0] = SCATTERED[:, -1] = False


def png(ink):
    return saved(picture(ink))


def text(walls, down, across, symbols="+-|"):
    cells = np.full(walls.shape, " ")
    cells[::2], cells[:, ::2], cells[::2, ::2] = symbols[1], symbols[2], symbols[0]
    cells[~walls] = " "
    return "\n".join("".join(row).rstrip() for row in spread(cells, down, across))


def advice(grid):
    return [note for note in grid.notes if "--cell" in note]


def test_pictures_drawn_at_random_are_never_misread():
    refused = []
    for seed in range(150):
        data, walls, how = sample(seed, most=9)
        try:
            assert np.array_equal(gridpath.parse(data, cell="auto").walls, walls), (seed, how)
        except GridError:
            refused.append((seed, how))
    assert len(refused) <= 4, refused  # tiny, and blurred as well


@pytest.mark.parametrize(
    "style",
    [
        ((1, 1), (1, 2)),
        ((1, 2), (1, 4)),
        ((1, 1), (1, 3), "o-|"),
        ((1, 1), (1, 3), " -|"),
        ((1, 1), (1, 3), "┼─│"),
        ((1, 1), (2, 2), "###"),
        ((1, 1), (2, 2), "███"),
    ],
)
def test_drawn_text(style):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        walls = maze(rng, *rng.integers(3, 9, 2), gaps=seed % 2)
        drawn = text(walls, *style)
        # Without corner posts, a row can be blank, and then the text could be several maps.
        assert np.array_equal(gridpath.parse(drawn, cell="auto", layer="all").walls, walls), drawn
        with pytest.raises(GridError, match="--cell 1 reads each character"):
            gridpath.parse(drawn, layer="all")


def test_a_small_text_maze_needs_cell_unless_a_header_gives_its_size():
    rows = ["+--+--+", "|S | E|", "+  +  +", "|     |", "+--+--+"]
    for drawn in "\n".join(rows), str(rows):
        with pytest.raises(GridError, match="--cell auto reads it as 5x5"):
            gridpath.parse(drawn)
    assert gridpath.parse("\n".join(["5 7", *rows])).shape == (5, 7)


def coloured(*cells):
    pixels = np.array(picture(spread(MAZE, (8, 8))))
    for row, column in cells:
        pixels[8 * row : 8 * row + 8, 8 * column : 8 * column + 8] = 0, 0, 255
    return saved(Image.fromarray(pixels))


@pytest.mark.parametrize("cell", ["auto", 8])
def test_a_coloured_cell_is_a_mark_only_where_it_cannot_be_a_wall(cell):
    row = next(row for row in range(1, 10, 2) if not MAZE[row, 4])
    assert np.array_equal(gridpath.parse(coloured((row, 3), (row, 4)), cell=cell).walls, MAZE)
    for place in (row, 4), (4, 4):
        with pytest.raises(GridError, match=f"cell {place[0]},4 has another colour"):
            gridpath.parse(coloured(place), cell=cell)
        assert gridpath.parse(coloured(place), cell=cell, wall=["black", "blue"]).walls[place]


def test_a_plan_with_a_few_thick_walls_is_read_pixel_by_pixel():
    box = np.zeros((40, 40), bool)
    box[10:30, 10:20] = True
    room = np.pad(np.zeros((42, 42), bool), 3, constant_values=True)
    room[9:12, :21] = True
    for walls in box, room:
        assert np.array_equal(gridpath.parse(png(walls)).walls, walls)


def lined(walls, shade):
    grey = np.pad(np.uint8(~spread(walls, (8, 8))) * 255, (0, 1))
    grey[::8] = grey[:, ::8] = shade
    return saved(Image.fromarray(grey))


PLAIN = {
    "thin walls": (png(THIN), MAZE),
    "light margin of whole cells": (png(np.pad(spread(MAZE, (8, 8)), 8)), MAZE),
    "dark margin of whole cells": (png(np.pad(spread(MAZE, (8, 8)), 16, constant_values=1)), MAZE),
    "frame": (png(np.pad(np.pad(np.pad(THIN, 11), 2, constant_values=1), 6)), MAZE),
    "stretched": (png(spread(MAZE, (2, 10), (2, 16))), MAZE),
    "open outer rows": (png(spread(SCATTERED, (6, 6))), SCATTERED),
    "light grid lines": (lined(SCATTERED, 200), SCATTERED),
    "dark grid lines": (lined(SCATTERED, 0), SCATTERED),
}


@pytest.mark.parametrize("name", PLAIN)
def test_a_drawing_is_refused_without_a_cell_size(name):
    data, walls = PLAIN[name]
    with pytest.raises(GridError, match="--cell auto reads it as {}x{} ".format(*walls.shape)):
        gridpath.parse(data)
    assert gridpath.parse(data, cell=1).shape == Image.open(io.BytesIO(data)).size[::-1]
    grid = gridpath.parse(data, cell="auto")
    assert np.array_equal(grid.walls, walls)
    assert not advice(grid)


def test_a_small_enlargement_is_refused_too():
    levels = np.uint8([[1, 9, 1], [1, 5, 1], [2, 1, 1]])
    data = saved(Image.fromarray(spread(levels, (6, 6))))
    with pytest.raises(GridError, match="--cell 6 reads it as 3x3"):
        gridpath.parse(data, values="cost")
    assert np.array_equal(gridpath.parse(data, values="cost", cell=6).costs, levels)


@pytest.mark.parametrize(("wall", "side"), [(2, 8), (2, 16), (1, 15)])
def test_squares_that_would_lose_thin_walls_are_refused(wall, side):
    data = png(spread(MAZE, (wall, 14)))
    with pytest.raises(GridError, match="would lose walls"):
        gridpath.parse(data, cell=side)
    assert np.array_equal(gridpath.parse(data, cell="auto").walls, MAZE)


def test_other_maps_get_no_note():
    assert not advice(gridpath.parse(png(MAZE)))
    assert not advice(gridpath.parse(png(np.pad(MAZE, 4))))
    assert not advice(gridpath.parse(text(MAZE, (1, 1), (1, 1))))
    outside = (ROOT.parent / "shared" / "data").glob("*/*.p[ng][gm]")
    for path in [ROOT / "examples" / "office.png", *outside]:
        assert not advice(gridpath.load(path)), path


def test_one_pixel_a_cell_and_light_walls():
    assert np.array_equal(gridpath.parse(png(np.pad(MAZE, 3)), cell="auto").walls, MAZE)
    grid = gridpath.parse(png(~np.pad(THIN, 9)), cell="auto", invert=True)
    assert np.array_equal(grid.walls, MAZE)


@pytest.mark.parametrize(
    "data",
    [
        png(np.random.default_rng(0).random((60, 80)) < 0.4),
        png(np.zeros((40, 40), bool)),
        png(np.ones((40, 40), bool)),
        png(np.hstack([np.pad(THIN, 13)] * 2)),
        saved(picture(THIN).rotate(4, fillcolor="white", expand=True)),
        text(MAZE, (1, 1), (1, 2)).replace("--", "- ", 1),
        "0",
    ],
    ids=["noise", "white", "black", "two mazes", "turned", "typo", "one cell"],
)
def test_no_lattice(data):
    with pytest.raises(GridError, match="finds no lattice"):
        gridpath.parse(data, cell="auto")


def test_the_ends_are_cells():
    grid = gridpath.parse(png(np.pad(THIN, 20)), cell="auto")
    assert grid.starts == ((0, MAZE[0].argmin()),)
    assert grid.goals == ((10, MAZE[-1].argmin()),)
    assert gridpath.parse(png(THIN), cell="auto", start=(9, 13)).starts == ((9, 13),)
    drawn = "+---+---+\n|S      |\n+---+   +\n|  E    |\n+---+---+"
    grid = gridpath.parse(drawn, cell="auto")
    assert (grid.starts, grid.goals) == (((1, 1),), ((3, 1),))
    with pytest.raises(GridError, match="no open cell to itself"):
        gridpath.parse(drawn.replace("E", " ").replace("S ", "SE"), cell="auto")


def test_marks_are_open_and_can_be_the_ends():
    draw = ImageDraw.Draw(image := picture(THIN))
    draw.rectangle((2, 2, 15, 15), "red")
    draw.rectangle((19, 19, 21, 21), "blue")
    draw.ellipse((38, 38, 44, 44), "black")
    grid = gridpath.parse(saved(image), cell="auto")
    assert np.array_equal(grid.walls, MAZE)
    assert grid.notes[0].startswith("marked or mixed cells: 2, the first at 1,1")
    grid = gridpath.parse(saved(image), cell="auto", start="red", goal="blue")
    assert (grid.starts, grid.goals) == (((1, 1),), ((3, 3),))
    assert np.argwhere(gridpath.parse(saved(image), cell="auto", solid="red").solid).tolist() == [
        [1, 1]
    ]


def test_squares_of_a_given_side():
    assert np.array_equal(gridpath.parse(lined(SCATTERED, 200), cell=8).walls, SCATTERED)
    assert "mixed cells" in gridpath.parse(png(np.tri(32, dtype=bool)), cell=8).notes[0]
    draw = ImageDraw.Draw(image := picture(spread(MAZE, (8, 8))))
    draw.rectangle((8, 8, 15, 15), "red")
    assert np.array_equal(gridpath.parse(saved(image), cell=8).walls, MAZE)
    costs = "1 1 5 5\n1 1 5 5\n2 2 3 3\n2 2 3 3"
    with pytest.raises(GridError, match="give --cell N"):
        gridpath.parse(costs, cell="auto", values="cost")
    assert gridpath.parse(costs, cell=2, values="cost").costs.tolist() == [[1, 5], [2, 3]]


@pytest.mark.parametrize("cell", [0, -1, 2.5, True, "big", "", [2], 10**30, 3])
def test_a_bad_side(cell):
    with pytest.raises(GridError, match="cell"):
        gridpath.parse("01\n00", cell=cell)


@pytest.mark.parametrize(("cell", "margin"), [(5, ((0, 2), (0, 1))), ("auto", ((7, 13), (11, 9)))])
def test_a_ros_map_stays_in_its_place(cell, margin, save):
    save(png(np.pad(spread(MAZE, (5, 5)), margin)), "map.png")
    settings = "resolution: 0.1\norigin: [3, -2, 0.5]\noccupied_thresh: 0.65\nfree_thresh: 0.2"
    path = save(f"image: map.png\n{settings}", "map.yaml")
    grid, (top, _), (left, _) = gridpath.load(path, cell=cell), *margin
    assert np.array_equal(grid.walls, MAZE)
    assert grid.resolution == pytest.approx(0.5)
    centre = gridpath.load(path).to_world((top + 3 * 5 + 2, left + 4 * 5 + 2))
    assert grid.to_world((3, 4)) == pytest.approx(centre)
    save(png(THIN), "map.png")
    assert gridpath.load(path, cell="auto").resolution is None


def test_info_and_pickles_show_the_lattice(save):
    path = save(png(np.pad(THIN, 5)), "maze.png")
    lattice = "walls of 2 and passages of 14 pixels, from row 5 and column 5 of 92x124"
    assert (
        f"lattice  {lattice}\n"
        in CliRunner().invoke(cli, ["info", str(path), "--cell", "auto"]).output
    )
    assert pickle.loads(pickle.dumps(gridpath.load(path, cell="auto"))).info.lattice == lattice


@pytest.mark.parametrize("other", [None, 8])
def test_batch_passes_it_on_and_resumes_only_with_the_same(other, save, tmp_path):
    path, out = save(png(THIN), "maze.png"), tmp_path / "out.csv"
    (row,) = gridpath.batch(path, 0, cell="auto", out=out)
    assert row["length"] == gridpath.shortest_length(gridpath.parse(png(MAZE)), 0)
    assert [*gridpath.batch(path, 0, cell="auto", out=out, resume=True)] == [row]
    with pytest.raises(GridError, match="cell was 'auto'"):
        gridpath.batch(path, 0, cell=other, out=out, resume=True)
