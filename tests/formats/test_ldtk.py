import gzip
import json
import re

import numpy as np
import pytest

import gridpath

A, B, C = [[0, 1, 0], [0, 0, 0]], [[0, 0, 1], [0, 0, 0]], [[0, 0, 0], [1, 0, 0]]
ENTITIES = {"__identifier": "Foes", "__type": "Entities", "intGridCsv": [], "entityInstances": [{}]}


def layer(values, name="Walls", **changes):
    size = {"__cHei": len(values), "__cWid": len(values[0]), "__gridSize": 16}
    cells = {"intGridCsv": np.ravel(values).tolist()}
    return {"__identifier": name, "__type": "IntGrid"} | size | cells | changes


def level(*layers, name="Cave", **changes):
    return {"identifier": name, "layerInstances": layers} | changes


def project(*levels, **changes):
    return json.dumps({"defs": {"layers": []}, "levels": levels} | changes, indent=1)


ONE = project(level(layer(A), layer(B, "Water")))
TWO = project(level(layer(A), layer(B, "Water")), level(ENTITIES, layer(C), name="Hill"))
NORTH = {"identifier": "North", "levels": [level(layer(A))]}
SOUTH = {"identifier": "South", "levels": [level(layer(B)), level(layer(C), name="Hill")]}
WORLDS = project(worlds=[NORTH, SOUTH])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_saved_in_any_way(encoding, pack):
    content = pack(project(level(layer(A))).replace("\n", "\r\n").encode(encoding))
    grid = gridpath.parse(content)
    assert (grid.walls.tolist(), grid.notes) == (A, ())


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        (ONE, {"Water": B, "Cave/Walls": A, "1/2": B}),
        (TWO, {"Hill": C, "2": C, "Cave/Water": B, "1/Walls": A, "Hill/1": C}),
        (WORLDS, {"North/Cave": A, "South/Cave/Walls": B, "Hill": C, "Hill/Walls": C, "2": B}),
        (project(worlds=[NORTH]), {None: A, "Cave": A}),
    ],
    ids=range(4),
)
def test_choosing(text, choices):
    assert {name: gridpath.parse(text, layer=name).walls.tolist() for name in choices} == choices


@pytest.mark.parametrize(
    ("text", "name", "maps"),
    [
        (ONE, None, [A, B]),
        (ONE, "Sky", [A, B]),
        (TWO, "Cave", [A, B]),
        (TWO, "Hill/Foes", [C]),
        (WORLDS, None, [A, B, C]),
        (WORLDS, "Cave", [A, B, C]),
        (WORLDS, "4", [A, B, C]),
    ],
    ids=range(7),
)
def test_what_a_refusal_offers_can_be_read(text, name, maps):
    with pytest.raises(gridpath.GridError, match="--layer") as refusal:
        gridpath.parse(text, layer=name)
    offered = re.findall("'(.*?)'", str(refusal.value).partition("--layer")[2])
    assert [gridpath.parse(text, layer=one).walls.tolist() for one in offered] == maps


def test_options_name_values():
    text = project(level(ENTITIES, layer([[0, 1, 2]])))
    with pytest.raises(gridpath.GridError, match="the values '1', '2'; name the walls with --wall"):
        gridpath.parse(text)
    grid = gridpath.parse(text, wall=[1, 2])
    assert grid.walls.tolist() == [[0, 1, 1]]
    assert "entities on 'Foes'" in grid.notes[0]
    assert gridpath.parse(text, wall=2).walls.tolist() == [[0, 0, 1]]
    assert gridpath.parse(text, solid=2).solid.tolist() == [[0, 0, 1]]
    assert gridpath.parse(text, values="hardness").hardness.tolist() == [[0, 1, 2]]
    assert gridpath.parse(text, values="cost").costs.tolist() == [[0, 1, 2]]


def test_the_world_is_the_level_in_pixels(command, save):
    text = project(level(layer(A, __pxTotalOffsetX=4, __pxTotalOffsetY=-8), worldX=512))
    grid = gridpath.parse(text)
    assert (grid.resolution, grid.to_world((1, 2)), grid.to_cell((19, 9))) == (16, (44, 16), (1, 0))
    _, out, err = command("solve", save(text), "--world", "--start", "5,0", "--goal", "40,0")
    assert (float(out), "worldX" in err) == (64, True)


def test_levels_in_separate_files(save):
    stub = level(layerInstances=None, externalRelPath="game/Cave.ldtkl")
    path = save(project(stub), "game.ldtk")
    with pytest.raises(gridpath.GridError, match=r"names the file 'game/Cave\.ldtkl'"):
        gridpath.load(path)
    apart = save(json.dumps(level(layer(A))), "game/Cave.ldtkl")
    assert gridpath.load(path).walls.tolist() == gridpath.load(apart).walls.tolist() == A
    assert [row["length"] for row in gridpath.batch(path.parent)] == [4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (project(__header__={"fileType": "LDtk Project JSON"}), "no levels"),
        (project(level(ENTITIES)), "level 'Cave': it has no IntGrid layer"),
        (project(level(layer(A, __cWid=4))), "layer 'Walls': it holds 6 values, not the 2x4"),
        (project(level(layer(A, __cWid=-3, __cHei=-2))), "no cells"),
        (project(level(layer(A, __cWid=2**30))), "past the limit"),
        (project(level(layer(A, intGridCsv=None))), "0.8 or later"),
        (project(level(layer([[0, -1]]))), "-1 is not an IntGrid value"),
        (project(level(layer([["0"]]))), "'0' is not an IntGrid value"),
        (project(level(1)), "must be a list of objects"),
        (ONE[:-1], "not valid JSON"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals(text, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.parse(text)
