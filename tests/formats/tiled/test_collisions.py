"""Objects, whole layers, large tiles and offsets, which put walls where no tile id shows them."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridpath

pytestmark = pytest.mark.filterwarnings("error")


def true(name="collides", value=True):
    return {"properties": [{"name": name, "type": "bool", "value": value}]}


def tiles(gid=0, **changes):
    """A layer of 3x4 cells whose one tile is at row 2, column 1."""
    return {"type": "tilelayer", "name": "Tiles", "data": [0] * 9 + [gid, 0, 0]} | changes


def objects(*nodes, **changes):
    return {"type": "objectgroup", "name": "Things", "objects": nodes} | changes


def level(*layers, tileset=None, **changes):
    size = {"height": 3, "width": 4, "tilewidth": 10, "tileheight": 10}
    tileset = {"tilewidth": 10, "tileheight": 10, "tiles": [{"id": 0} | true()]} | (tileset or {})
    return json.dumps(size | {"layers": layers, "tilesets": [tileset]} | changes)


def drawn(cells):
    return "/".join("".join(map(str, row)) for row in cells.astype(int))


def walls(text, **options):
    return drawn(gridpath.parse(text, **options).walls)


def test_a_hidden_layer_of_collisions_needs_no_option():
    shown = tiles(data=[1] + [0] * 11)
    for hidden in tiles(1, name="Collision", visible=False), tiles(2, visible=False, **true()):
        assert walls(level(shown, hidden)) == "1000/0000/0100"
    assert walls(level(tiles(2), tiles(1, visible=False))) == "0000/0000/0100"


def test_objects_that_are_named_as_walls_are_not_skipped():
    text = level(tiles(1), objects(BOX, name="Walls"))
    with pytest.raises(gridpath.GridError, match="'Walls' could mark walls too"):
        walls(text)
    assert walls(text, wall=["collides", "Walls"]) == "0110/0000/0100"
    assert walls(level(tiles(1), objects(BOX, name="Walls", **true(value=False))))[:4] == "0000"


def corners(*points):
    return [{"x": x, "y": y} for x, y in points]


BOX = {"x": 10, "y": 0, "width": 20, "height": 10}


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (BOX, "0110/0000/0000"),
        (BOX | {"y": 1}, "0110/0110/0000"),
        (BOX | {"rotation": 90}, "1000/1000/0000"),
        ({"x": -50, "y": 25, "width": 1e6, "height": 1e6}, "0000/0000/1111"),
        ({"x": -40, "y": -40, "width": 65, "height": 65, "ellipse": True}, "1110/1100/1000"),
        ({"polygon": corners((0, 0), (30, 0), (0, 30))}, "1110/1100/1000"),
        ({"x": 5, "y": 5, "polyline": corners((0, 0), (30, 0), (30, 20))}, "1111/0001/0001"),
        ({"polyline": corners((20, 0), (20, 20))}, "0110/0110/0000"),
        ({"gid": 2, "x": 10, "y": 20, "width": 20, "height": 10}, "0000/0110/0000"),
    ],
)
def test_an_object_is_a_wall_wherever_it_overlaps(node, expected):
    assert walls(level(tiles(), objects(node | true()))) == expected
    assert walls(level(tiles(), objects(node, **true()))) == expected


@given(*[st.integers(-15, 45)] * 2, *[st.integers(1, 40)] * 2)
def test_rectangles(x, y, width, height):
    box = {"x": x, "y": y, "width": width, "height": height}
    top, left = np.indices((3, 4)) * 10
    expected = (left < x + width) & (x < left + 10) & (top < y + height) & (y < top + 10)
    assert walls(level(tiles(2), objects(box | true()))) == drawn(expected)


def test_an_object_may_opt_out_and_a_point_has_no_extent():
    things = objects(BOX | true(value=False), {"x": 5, "y": 5, "point": True}, **true())
    assert walls(level(tiles(1), things)) == "0000/0000/0100"


@pytest.mark.parametrize("side", [10, 0, 1e-320])
def test_an_object_collides_as_its_tile_does(side):
    thing = {"gid": 1, "x": 0, "y": 10, "width": 10, "height": 10}
    text = level(tiles(), objects(thing), tileset={"tilewidth": side})
    assert walls(text) == "1000/0000/0000"


def test_objects_in_xml_and_their_templates(save):
    collides = '<properties><property name="collides" value="true"/></properties>'
    save(f'<template><object width="20" height="10">{collides}</object></template>', "box.tx")
    path = save(
        '<map width="4" height="2" tilewidth="10" tileheight="10">'
        '<layer><data encoding="csv">0,0,0,0,0,0,0,0</data></layer><objectgroup offsetx="10">'
        f'<object x="5" y="15">{collides}<polyline points="0,0 20,0"/></object>'
        '<object template="box.tx" x="0" y="0"/></objectgroup></map>',
        "map.tmx",
    )
    assert drawn(gridpath.load(path).walls) == "0110/0111"
    assert [row["error"] for row in gridpath.batch(path.parent)] == [None]


def test_a_layer_or_its_group_may_collide():
    group = {"type": "group", "layers": [tiles(2)]} | true()
    assert walls(level(tiles(2, **true()))) == walls(level(group)) == "0000/0000/0100"


CROWN = {"id": 0, "objectgroup": {"objects": [{"x": 0, "y": 0, "width": 10, "height": 20}]}}
LARGE = {"tilewidth": 20, "tileheight": 30}


@pytest.mark.parametrize(
    ("gid", "tileset", "expected"),
    [
        (1, LARGE, "0110/0110/0110"),
        (1, LARGE | {"tilerendersize": "grid"}, "0000/0000/0100"),
        (1, LARGE | {"tiles": [CROWN]}, "0100/0100/0000"),
        (1 | 1 << 31, LARGE | {"tiles": [CROWN]}, "0010/0010/0000"),
        (1 | 1 << 30, LARGE | {"tiles": [CROWN]}, "0000/0100/0100"),
        (1 | 1 << 29, LARGE | {"tiles": [CROWN]}, "0000/0110/0000"),
        (1, {"tiles": [CROWN | {"imagewidth": 10, "imageheight": 20}]}, "0000/0100/0100"),
        (1, {"tileoffset": {"x": 10, "y": -10}}, "0000/0010/0000"),
    ],
)
def test_a_tile_may_reach_past_its_cell(gid, tileset, expected):
    assert walls(level(tiles(gid), tileset=tileset)) == expected


@pytest.mark.parametrize("options", [{}, {"wall": 1}, {"layer": "Tiles"}])
def test_offsets_are_applied_or_refused(options):
    group = {"type": "group", "offsety": -10, "layers": [tiles(1, offsetx=15)]}
    assert walls(level(group), **options) == "0000/0011/0000"
    with pytest.raises(gridpath.GridError, match="only on an orthogonal map"):
        walls(level(group, orientation="isometric"), **options)


def test_options_name_properties():
    text = level(tiles(1), objects(BOX | true("water")), tiles(2, offsetx=10, **true("fence")))
    assert walls(text, wall="fence") == "0000/0000/0010"
    assert walls(text, wall=["water", 1]) == "0110/0000/0100"
    grid = gridpath.parse(text, solid="water")
    assert (drawn(grid.walls & ~grid.solid), drawn(grid.solid)) == (
        "0000/0000/0100",
        "0110/0000/0000",
    )
    with pytest.raises(gridpath.GridError, match="'collides', 'fence', 'water'"):
        walls(text, wall="lava")


def test_cells_outside_every_chunk_stay_solid_under_a_property():
    chunks = [{"x": x, "y": 0, "width": 1, "height": 1, "data": [2]} for x in (0, 3)]
    text = level(tiles(chunks=chunks), objects(BOX | {"x": 20} | true("water")))
    grid = gridpath.parse(text, wall="water")
    assert (drawn(grid.walls & ~grid.solid), drawn(grid.solid)) == ("0001", "0110")


def test_a_class_that_no_project_explains_is_refused():
    tileset = {"tiles": [{"id": 0} | true(), {"id": 1, "type": "Rock"}]}
    text = level(tiles(data=[1, 2] + [0] * 10), tileset=tileset)
    with pytest.raises(gridpath.GridError, match="whether the class 'Rock' collides"):
        walls(text)
    assert walls(text, wall="collides") == "1000/0000/0000"
    assert walls(json.dumps(json.loads(text) | {"version": 1.4})) == "1000/0000/0000"
