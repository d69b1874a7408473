"""Hexagonal Tiled maps: their layout, and their place in Tiled's pixels."""

import json
import pickle

import numpy as np
import pytest

from gridpath import GridError, parse

CELLS = np.argwhere(np.ones((3, 4)))


def level(axis="y", index="odd", corner=None, **changes):
    tiles = {"width": 4, "height": 3, "data": [1] + [0] * 11}
    layer = {"chunks": [tiles | {"x": corner[0], "y": corner[1]}]} if corner else tiles
    root = {"orientation": "hexagonal", "staggeraxis": axis, "staggerindex": index}
    root |= {"tilewidth": 40, "tileheight": 30, "hexsidelength": 10, "width": 4, "height": 3}
    return json.dumps(root | {"layers": [layer], "tilesets": []} | changes)


def tiled_centre(axis, index, x, y):
    if axis == "y":
        return 40 * x + 20 + 20 * (y % 2 == (index == "odd")), 20 * y + 15
    return 25 * x + 20, 30 * y + 15 + 15 * (x % 2 == (index == "odd"))


@pytest.mark.parametrize("corner", [None, (-3, 5)])
@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("axis", "xy")
def test_centres_are_where_tiled_draws_them(axis, index, corner):
    grid = pickle.loads(pickle.dumps(parse(level(axis, index, corner), wall=1)))
    parity = "odd" if (index == "odd") != bool(corner) else "even"
    assert grid.hex == f"{parity}-{'r' if axis == 'y' else 'q'}"
    left, top = corner or (0, 0)
    centres = np.array([tiled_centre(axis, index, left + c, top + r) for r, c in CELLS])
    assert grid.to_world(CELLS).tolist() == centres.tolist()
    corners = [(0, 15), (20, 5), (20, -5)] if axis == "y" else [(20, 0), (5, 15), (-5, 15)]
    for offset in np.vstack([corners, np.negative(corners)]):
        assert grid.to_cell(centres + offset * 0.98).tolist() == CELLS.tolist()


def test_a_notch_in_the_border_is_outside():
    with pytest.raises(GridError, match=r"outside the map, with corners .0, 0. and .180, 70."):
        parse(level(), wall=1).to_cell((5, 30))


def test_the_command_works_in_pixels(command, save):
    flags = "--wall 1 --world --start 60,15 --goal 85,40 --path"
    assert command("solve", save(level(), "level.tmj"), *flags.split())[1] == "40\n60,15\n80,35\n"


def test_sizes_that_make_no_hexagon_give_no_resolution():
    grid = parse(level(hexsidelength=99), wall=1)
    assert (grid.hex, grid.resolution) == ("odd-r", None)


def test_hex_drops_the_world_units_of_squares():
    text = level(orientation="orthogonal", tilewidth=30)
    assert parse(text, wall=1).resolution == 30
    assert parse(text, wall=1, hex="odd-r").resolution is None


@pytest.mark.parametrize(
    ("options", "words"),
    [({"hex": "odd-q"}, "odd-r"), ({"cell": 2}, "cell"), ({"wrap": True}, "wrap")],
)
def test_options_that_contradict_the_map_are_refused(options, words):
    with pytest.raises(GridError, match=words):
        parse(level(), wall=1, **options)
