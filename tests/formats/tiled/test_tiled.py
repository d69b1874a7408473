import base64
import gzip
import json
import os
import zlib

import numpy as np
import pytest
import strategies
from hypothesis import given, settings

import gridpath
from gridpath.formats.source import Source
from gridpath.formats.tiled.walls import named_files

pytestmark = pytest.mark.filterwarnings("error")

# In each tileset the second tile collides, and the first says that it does not.
TILES = [
    {"id": tile, "properties": [{"name": "collides", "type": "bool", "value": bool(tile)}]}
    for tile in (0, 1)
]
XML_TILES = "".join(
    f'<tile id="{tile}"><properties><property name="collides" value="{value}"/></properties></tile>'
    for tile, value in enumerate(("false", "true"))
)
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress}
LAUGHS = "".join(f'<!ENTITY a{n + 1} "&a{n};&a{n};">' for n in range(40))


def packed(ids, compression):
    return base64.b64encode(PACKERS[compression](np.asarray(ids, "<u4").tobytes())).decode()


def layer(ids, spelling="list", name="Ground", **changes):
    height, width = np.shape(ids)
    node = {"type": "tilelayer", "name": name, "height": height, "width": width}
    if spelling == "list":
        return node | {"data": np.ravel(ids).tolist()} | changes
    packing = {"encoding": "base64", "compression": spelling}
    return node | packing | {"data": packed(ids, spelling)} | changes


def tmj(*layers, shape=(1, 3), **changes):
    size = {"height": shape[0], "width": shape[1], "tilewidth": 8}
    tilesets = [{"firstgid": first, "tiles": TILES} for first in (1, 11)]
    return json.dumps(size | {"layers": layers, "tilesets": tilesets} | changes)


def xml_layer(ids, spelling="csv"):
    if spelling == "csv":
        data = '<data encoding="csv">\n' + ",\n".join(",".join(map(str, row)) for row in ids)
    elif spelling == "tile":
        data = "<data>" + "".join(f'<tile gid="{i}"/>' if i else "<tile/>" for i in np.ravel(ids))
    else:
        data = f'<data encoding="base64" compression="{spelling}">\n  {packed(ids, spelling)}'
    return f'<layer name="Ground" height="{len(ids)}" width="{len(ids[0])}">{data}\n</data></layer>'


def tmx(body, shape=(1, 3), doctype="", tilesets=None):
    tilesets = tilesets or "".join(
        f'<tileset firstgid="{n}">{XML_TILES}</tileset>' for n in (1, 11)
    )
    size = f'height="{shape[0]}" width="{shape[1]}"'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{doctype}<map {size}>{tilesets}{body}</map>\n'


def two_layers(walls, rng):
    """Each wall collides on one of the layers, under or over a tile that does not."""
    ids = rng.choice([0, 1, 3, 11, 13], (2, *walls.shape))
    is_wall = walls & (rng.integers(2, size=walls.shape) == np.arange(2)[:, None, None])
    ids = np.where(is_wall, rng.choice([2, 12], ids.shape), ids)
    return ids | rng.integers(16, size=ids.shape) << 28


@pytest.mark.parametrize("spelling", ["list", *PACKERS])
@settings(max_examples=25)
@given(walls=strategies.walls(), rng=strategies.generators)
def test_json_round_trip(spelling, walls, rng):
    lower, upper = (layer(ids, spelling) for ids in two_layers(walls, rng))
    text = tmj(lower, {"type": "group", "layers": [upper]}, shape=walls.shape)
    assert np.array_equal(gridpath.parse(text).walls, walls)
    assert np.array_equal(gridpath.parse(text, wall=[2, 12]).walls, walls)


@pytest.mark.parametrize("spelling", ["csv", "tile", *PACKERS])
@settings(max_examples=25)
@given(walls=strategies.walls(), rng=strategies.generators)
def test_xml_round_trip(spelling, walls, rng):
    lower, upper = (xml_layer(ids, spelling) for ids in two_layers(walls, rng))
    text = tmx(f"{lower}<group>{upper}</group>", walls.shape)
    assert np.array_equal(gridpath.parse(text).walls, walls)


ROW = [[1, 2, 0]]
OLD_TILESET = {"firstgid": 1, "tiles": {"1": {}}, "tileproperties": {"1": {"collides": "true"}}}


@pytest.mark.parametrize(
    "content",
    [
        tmj(layer(ROW), tilesets=[OLD_TILESET]),
        tmj(layer(ROW, visible=False), orientation="isometric"),
        tmx(xml_layer(ROW), doctype='<!DOCTYPE map SYSTEM "map.dtd">'),
        tmx(xml_layer(ROW)).replace("\n", "\r\n").encode("utf-16"),
        tmx(xml_layer(ROW)).replace("<map", '<map xmlns="http://mapeditor.org"'),
        f"The first level:\n\n{tmx(xml_layer(ROW))}Enjoy!",
        f"The first level:\n\n{tmj(layer(ROW))}\nEnjoy!",
    ],
    ids=range(7),
)
def test_spellings(content):
    assert gridpath.parse(content).walls.tolist() == [[0, 1, 0]]


@pytest.mark.parametrize(
    ("name", "tileset"),
    [
        ("sets/a.tsx", f"<tileset>{XML_TILES}</tileset>"),
        ("sets/a.tsj", json.dumps({"type": "tileset", "tiles": TILES})),
        ("a.json", json.dumps(OLD_TILESET)),
    ],
    ids=range(3),
)
def test_external_tilesets(save, name, tileset):
    save(tileset, name)
    source = "sets/" + os.path.basename(name)
    tilesets = f'<tileset firstgid="5" source="{source}"/><tileset firstgid="9" source="gone"/>'
    path = save(tmx(xml_layer([[5, 6, 0]]), tilesets=tilesets), "map.tmx")
    assert gridpath.load(path).walls.tolist() == [[0, 1, 0]]
    assert os.path.join(path.parent, name) in named_files(Source(path.read_bytes(), str(path)))


def test_a_missing_tileset_matters_only_for_collisions(save):
    path = save(tmj(layer(ROW), tilesets=[{"firstgid": 1, "source": "gone.tsx"}]), "map.tmj")
    assert gridpath.load(path, wall=2).walls.tolist() == [[0, 1, 0]]
    with pytest.raises(gridpath.GridError, match=r"'gone\.tsx'.*--wall or --layer"):
        gridpath.load(path)


def test_an_infinite_map_covers_its_chunks():
    chunks = [layer([[2, 1]], x=-2, y=-1), layer([[1, 2]], x=0, y=0)]
    elements = "".join(
        f'<chunk x="{c["x"]}" y="{c["y"]}" width="2" height="1">{str(c["data"])[1:-1]}</chunk>'
        for c in chunks
    )
    for text in (
        tmj({"type": "tilelayer", "chunks": chunks}, layer([[]], chunks=[]), infinite=True),
        tmx(f'<layer><data encoding="csv">{elements}</data></layer>'),
    ):
        grid = gridpath.parse(text)
        assert grid.walls.tolist() == [[1, 0, 0, 0], [0, 0, 0, 1]]
        assert grid.solid.tolist() == [[0, 0, 1, 1], [1, 1, 0, 0]]
        assert "x -2, y -1" in grid.notes[0]
        assert "4 cells lie outside every chunk" in grid.notes[1]


def test_a_chunk_of_any_layer_is_part_of_the_map():
    ground = {"type": "tilelayer", "name": "A", "chunks": [layer([[1]], x=x) for x in (0, 3)]}
    other = {"type": "tilelayer", "name": "B", "chunks": [layer([[0]], x=1)]}
    assert gridpath.parse(tmj(ground, other), layer="A").solid.tolist() == [[0, 0, 1, 0]]


SHAPE = {"objectgroup": {"objects": [{"width": 4, "height": 4}]}}
POINT = {"objectgroup": {"objects": [{"point": True}]}}
SHAPED = [TILES[0] | SHAPE, {"id": 1} | SHAPE, {"id": 2} | POINT]
XML_SHAPED = (
    '<tile id="0"><properties><property name="collides" value="false"/></properties>'
    '<objectgroup><object width="4" height="4"/></objectgroup></tile>'
    '<tile id="1"><objectgroup><object><polygon points="0,0 4,4"/></object></objectgroup></tile>'
    '<tile id="2"><objectgroup><object><point/></object></objectgroup></tile>'
)


@pytest.mark.parametrize(
    "text",
    [
        tmj(layer([[1, 2, 3]]), tilesets=[{"tiles": SHAPED}]),
        tmj(layer([[1, 2, 3]]), tilesets=[{"tiles": {"1": SHAPE, "2": {"objectgroup": {}}}}]),
        tmx(xml_layer([[1, 2, 3]]), tilesets=f"<tileset>{XML_SHAPED}</tileset>"),
    ],
    ids=range(3),
)
def test_a_tile_collides_by_its_shapes(text):
    assert gridpath.parse(text).walls.tolist() == [[0, 1, 0]]


@pytest.mark.parametrize("key", ["type", "class"])
def test_a_tile_collides_by_its_class(save, key):
    tiles = [TILES[0] | {key: "Rock"}, {"id": 1, key: "Rock"}, {"id": 2, key: "Grass"}]
    path = save(tmj(layer([[1, 2, 3]]), tilesets=[{"tiles": tiles}]), "game/maps/a.tmj")
    with pytest.raises(gridpath.GridError, match=r"tiled-project.*'Grass', 'Rock'.*--wall"):
        gridpath.load(path)
    assert gridpath.load(path, wall=2).walls.tolist() == [[0, 1, 0]]
    rock = {"name": "Rock", "type": "class", "members": TILES[1]["properties"]}
    save(json.dumps({"propertyTypes": [rock]}), "game/game.tiled-project")
    save("{", "game/damaged.tiled-project")
    grid = gridpath.load(path)
    assert grid.walls.tolist() == [[0, 1, 0]]
    assert "skipped the project 'damaged" in grid.notes[0]
    assert [row["error"] for row in gridpath.batch(path.parents[1])] == [None]


@pytest.mark.parametrize("options", [{}, {"layer": "Top"}])
def test_hidden_layers_and_objects_in_groups_are_noted(options):
    objects = {"type": "objectgroup", "name": "Doors", "objects": [{}]}
    group = {"type": "group", "name": "Top", "visible": False, "layers": [layer(ROW), objects]}
    xml = f'<group name="Top" visible="0">{xml_layer(ROW)}'
    xml += '<objectgroup name="Doors"><object/></objectgroup></group>'
    for text in tmj(group), tmx(xml):
        hidden, skipped = gridpath.parse(text, **options).notes
        assert "objects on 'Top/Doors'" in skipped
        assert "hidden layer 'Top/Ground'" in hidden


TOP = {"type": "group", "name": "Top", "layers": [layer([[7, 0, 0]], name="Trees")]}
TWO_LAYERS = tmj(layer([[9, 2, 0]]), TOP)


@pytest.mark.parametrize(
    ("options", "walls"),
    [
        ({"layer": "Ground"}, [1, 1, 0]),
        ({"layer": "Trees"}, [1, 0, 0]),
        ({"layer": "Top/Trees"}, [1, 0, 0]),
        ({"layer": "Top", "invert": True}, [0, 1, 1]),
        ({"wall": 7}, [1, 0, 0]),
        ({"wall": 0}, [0, 0, 1]),
        ({"wall": 7, "layer": "Ground"}, [0, 0, 0]),
        ({"threshold": 8}, [1, 0, 0]),
        ({"values": "hardness", "layer": "Ground"}, [1, 1, 0]),
    ],
)
def test_options(options, walls):
    assert gridpath.parse(TWO_LAYERS, **options).walls.tolist() == [walls]


def test_a_tile_is_found_under_or_over_others():
    assert gridpath.parse(TWO_LAYERS, goal=7).goals == ((0, 0),)
    assert gridpath.parse(TWO_LAYERS, solid=7).solid.tolist() == [[1, 0, 0]]


def test_a_map_may_use_none_of_its_colliding_tiles():
    assert not gridpath.parse(tmj(layer([[1, 1, 1]], offsetx=4))).walls.any()


FAR_APART = [layer([[1]], x=place, y=place) for place in (0, 30000)]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (tmj(layer(ROW), tilesets=[]), {}, "--wall .* --layer and one of 'Ground'"),
        (TWO_LAYERS, {"layer": "Sky"}, "--layer may be 'Ground', 'Top/Trees'"),
        (TWO_LAYERS, {"values": "cost"}, "--values reads one layer"),
        (TWO_LAYERS, {"wall": "#"}, "'#' is not a tile id"),
        (tmj(layer(ROW), orientation="hexagonal", staggeraxis="z"), {}, "'z'"),
        (tmj(layer(ROW), orientation="staggered"), {}, "'staggered'"),
        (tmj(layer(ROW, "", compression="zstd")), {}, "zstd"),
        (tmj(layer(ROW, data=[1, 2])), {}, "layer 'Ground': it holds 2 tiles, but 1x3 takes 3"),
        (tmj(layer(ROW, data=[1, 2, -1])), {}, "-1 is not a tile id"),
        (tmj(layer(ROW, "", data="A?")), {}, "base64 is damaged"),
        (tmj(layer(ROW, "", compression="zlib")), {}, "stream is damaged"),
        (tmj(layer(ROW, x=1)), {}, "outside the map"),
        (tmx(xml_layer([[1, 2, 2**32]])), {}, "'4294967296' is not a tile id"),
        (tmx(xml_layer([[1, 2, 2**64 + 1]])), {}, "is not a tile id"),
        (tmx(xml_layer([[1, 2, 1.5]])), {}, "hold '.'"),
        (tmx("<layer>"), {}, "line 2: this is not valid XML"),
        (f'<tileset name="a">{XML_TILES}</tileset>', {}, "a Tiled tileset"),
        (TWO_LAYERS[:-1], {}, "not valid JSON"),
        (TWO_LAYERS * 2, {}, "more of its kind"),
        (tmj(layer(ROW), shape=(10**9, 10**9)), {}, "past the limit"),
        (tmj({"chunks": FAR_APART}), {}, "too few"),
        (tmj(layer(ROW, "zlib", data=packed(np.zeros(10**6), "zlib"))), {}, "past the 12 bytes"),
        (tmx("&a40;", doctype=f'<!DOCTYPE map [<!ENTITY a0 "x">{LAUGHS}]>'), {}, "entities"),
        (tmx("&a;", doctype='<!DOCTYPE map SYSTEM "map.dtd">'), {}, "undefined entity"),
        (tmx("<group>" * 100_000 + "</group>" * 100_000), {}, "nested"),
        ('{"tilewidth": 8, "layers": ' + "[" * 100_000, {}, "nested"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "",
)
def test_refusals(text, options, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.parse(text, **options)
