"""Pictures of rasters and robots' maps: scales, unknown cells, cropping and world units."""

import numpy as np
import pytest
from PIL import Image

import gridpath
from gridpath import Grid, GridError, distance_field, draw, solve
from gridpath.formats.costs import load_costs, with_costs
from gridpath.pictures import colours, legend, marks, scales
from gridpath.pictures.image import MARGIN


@pytest.fixture
def key(monkeypatch):
    """The entries of the last legend that was drawn, by their words."""
    entries, under = {}, legend.under

    def spy(image, given, margin):
        entries.clear()
        entries.update({" ".join(p for p in entry if isinstance(p, str)): entry for entry in given})
        return under(image, given, margin)

    monkeypatch.setattr(legend, "under", spy)
    return entries


@pytest.fixture
def room(save, tmp_path):
    """A walled room of 20x40 cells of 0.5 m, amid unknown space."""
    greys = np.full((200, 200), 205, np.uint8)
    greys[100:120, 50:90] = 0
    greys[101:119, 51:89] = 254
    Image.fromarray(greys).save(tmp_path / "room.png")
    settings = "resolution: 0.5\noccupied_thresh: 0.65\nfree_thresh: 0.2"
    return save(f"image: room.png\n{settings}", "room.yaml")


def at(image, row, column, cell):
    return image.getpixel(tuple(MARGIN + int((index + 0.5) * cell) for index in (column, row)))


def test_a_huge_cost_does_not_hide_the_small_ones(key):
    image = draw(Grid(costs=[[0, 1, 2, 5, 20, 1e9]]))
    assert (np.diff([sum(at(image, 0, column, 64)) for column in range(6)]) < -30).all()
    assert list(key) == ["cost  0 1 2 5 20 1000000000"]


def test_evenly_spread_values_get_an_even_scale():
    values = np.arange(101.0)[None]
    assert scales.ticks_of(values, values >= 0) == (0, 100)
    assert scales.levels(values, (0, 100), 101).tolist() == values.tolist()


@pytest.mark.parametrize("options", [{}, {"unknown": "solid"}, {"threshold": 0.5}])
def test_unknown_space_has_its_own_colour_and_is_cropped(room, key, options):
    grid = gridpath.load(room, **options)
    image = draw(grid, solve(grid, start=(101, 51), goal=(118, 88)), size=440)
    diagonal = [colours.UNKNOWN, colours.WALL, colours.START]
    assert [at(image, *cell, 10) for cell in ((0, 0), (2, 20), (3, 3))] == diagonal
    assert list(key)[-3:] == ["wall", "unknown", "cropped to rows 98 to 121, columns 48 to 91"]


def test_the_crop_keeps_every_mark_and_follows_edits(room, key):
    grid = gridpath.load(room)
    draw(grid, solve(grid))
    assert list(key)[-1] == "unknown"
    grid.edit([(90, 60)])
    assert at(draw(grid, size=440), 2, 12, 10) == colours.OPEN


def test_no_data_in_the_costs_is_told_from_solid(save, key):
    costs = load_costs(save("ncols 3\nnrows 1\nNODATA_value -1\n1 -1 inf", "costs.asc"))[0]
    assert at(draw(with_costs(Grid([[0, 0, 0]]), costs)), 0, 1, 64) == colours.UNKNOWN
    assert list(key) == ["solid", "no data"]


def test_world_units_give_a_scale_bar_and_the_heat(room, key, command, tmp_path):
    grid = gridpath.load(room)
    draw(grid, distance_field(grid, goal=(101, 51)), size=440, world=True)
    assert "distance in m  0 27" in key
    assert key["10 m"][0].width == 200
    command("field", room, "--world", "--start", "26,49", "--image", tmp_path / "heat.png")
    assert list(key)[-1] == "2 m"
    with pytest.raises(GridError, match="resolution"):
        draw([[0]], world=True)


def test_a_crossing_gets_one_mark(monkeypatch):
    walls, stamps = np.zeros((9, 2000), bool), []
    walls[:, 500:511] = walls[:, 900:905] = True
    monkeypatch.setattr(marks, "stamp", lambda image, sprite, points: stamps.append(len(points)))
    draw(walls, solve(walls, 16))
    assert stamps == [2, 1, 1]  # These are the crossings, the goal and the start.
