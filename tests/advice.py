"""Every refusal that suggests an option, with each way to follow it and the map that this gives.

`formats/test_advice.py` follows them, and `conftest.py` fails a test that meets any other.
"""

import functools
import io
import json
import re
from pathlib import Path

import numpy as np
from PIL import Image

import gridpath

INPUTS = Path(__file__).parent / "formats" / "inputs"
MAZE = "101111111/100000001/111111101/101000101/101010101/100010001/111111101"
SECOND = "101111111/101000001/101111101/101000101/101010101/100010001/111111101"
MOVING_AI = "type octile\nheight 2\nwidth 3\nmap\n"
LINE_ART = "+--+--+\n|  |  |\n+  +  +\n|     |\n+--+--+"
SOKOBAN = "; 1\n\n#####\n#@$.#\n#####\n\n; 2\n\n ####\n##@ #\n#.$##\n####\n"


def npz(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def blue_door():
    pixels = np.full((4, 6, 3), 255, np.uint8)
    pixels[:2, :2], pixels[2:, 4:] = 0, (0, 0, 160)
    Image.fromarray(pixels.repeat(4, 0).repeat(4, 1)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def tiled(tilesets=(), hidden="", **layers):
    row = {"height": 1, "width": 3}
    nodes = [row | {"type": "tilelayer", "name": k, "data": data} for k, data in layers.items()]
    nodes = [node | {"visible": node["name"] != hidden} for node in nodes]
    return json.dumps(row | {"tilewidth": 8, "layers": nodes, "tilesets": tilesets})


TWO_LAYERS = tiled(Ground=[9, 2, 0], Trees=[7, 0, 0])
COLLIDING = [{"firstgid": 1, "tiles": [{"id": 0, "properties": {"collides": True}}]}]
HIDDEN = tiled(COLLIDING, "Draft", Ground=[1, 0, 0], Draft=[0, 0, 1])
UNMARKED = tiled(COLLIDING, Ground=[1, 0, 0], Collisions=[0, 0, 2])
NO_TILESET = tiled([{"firstgid": 1, "source": "gone.tsx"}], Ground=[0, 2, 0])

# The file, the options that it is refused with, and then pairs: more options, the blocked cells.
CASES = [
    *((f"010\n0{typo}0", {}, {"wall": [1, typo]}, "010/010") for typo in "xX"),
    *((f"010\n0{typo}0", {}, {"wall": 1}, "010/000") for typo in "aS."),
    ("011\n0X0", {}, {"wall": [1, "X"]}, "011/010"),
    ("0100\n01 0\n0000", {}, {"wall": 1}, "0100/0100/0000"),
    ("lOOl\n0000\n0110", {}, {"wall": [1, "l"]}, "1001/0000/0110"),
    ("0000\n0110\n01qw", {}, {"wall": 1}, "0000/0110/0100"),
    ("2 3 1\n010\n1\x1b0", {}, {"wall": 1}, "010/100"),
    ("--#\n-#-", {}, {"wall": "#"}, "001/010"),
    ("S.E.G", {}, {"goal": "G", "wall": "E"}, "00100"),
    ("S#E.G", {}, {"goal": "G"}, "01000"),
    (
        *("0,0\n0,2", {}),
        *({"wall": 2}, "00/01"),
        *({"threshold": 1}, "00/01"),
        *({"values": "hardness"}, "00/01"),
    ),
    ("928\n685\n458\n536", {}, {"values": "cost"}, "000/000/000/000"),
    ("0,0\n0,NaN", {}, {"solid": "NaN"}, "00/01"),
    (npz(a=[[0.1, np.nan, 0.9]]), {"threshold": 0.5}, {"solid": "nan"}, "011"),
    ("0.1,?,0.9", {"threshold": 0.5}, {"solid": "?"}, "011"),
    ("00\n01\n\n11\n00", {}, {"layer": "all"}, "00/01/11/00", {"layer": 2}, "11/00"),
    ("2 2\n0 3\n4 0", {"threshold": 1}, {"frame": "skip"}, "01/10", {"frame": "keep"}, "11/01/10"),
    ("  # #\n  ###", {}, {"frame": "skip"}, "101/111", {"frame": "keep"}, "00101/00111"),
    ("# #\n\n #\n\n# #", {}, {"frame": "skip"}, "101/010/101"),
    ("_|_\n|__", {}, {"wall": "|"}, "010/100"),
    ("0.1,,0.9\n1,1,1", {"threshold": 0.5}, {"solid": ""}, "011/111", {"frame": "keep"}, "001/111"),
    ("0,,1\n0,0,0", {}, {"solid": ""}, "011/000", {"frame": "keep"}, "001/000"),
    (LINE_ART, {}, {"cell": "auto"}, "11111/10101/10101/10001/11111"),
    ("1\n2 2\n0 1\n0 0", {}, {"layer": 1}, "01/00"),
    ("0,1\n0,0\n1,1", {}, {"frame": "skip"}, "00/11", {"frame": "keep"}, "01/00/11"),
    ("0,0,1\n1,1,0\n2,0,0", {"wall": 1}, {"frame": "skip"}, "01/10/00"),
    ("1,,\n,1,", {}, {"frame": "skip"}, "10/01", {"frame": "keep"}, "100/010"),
    ("0,0,1,\n1,0,0,1", {}, {"frame": "skip"}, "001/100", {"frame": "keep"}, "0010/1001"),
    ("0,0,1\n,,\n1,0,0", {}, {"frame": "skip"}, "001/100", {"frame": "keep"}, "001/000/100"),
    ("0,1\n0,0\n,\n1,1\n0,0", {}, {"layer": "2"}, "11/00"),
    ("1,0\n0,0\n,\n1,1\n0,0", {"layer": "all"}, {"frame": "keep"}, "10/00/00/11/00"),
    ("Map,,\n,,\n1,,\n,,1", {}, {"frame": "skip"}, "100/001"),
    ("a,b\n0,0\n1,0", {}, {"frame": "skip"}, "00/10", {"frame": "keep"}, "00/00/10"),
    ("grass,dirt\nmud,rock", {"wall": "rock"}, {"frame": "keep"}, "00/01"),
    ("Maze\n.TT.\n....", {"wall": "T"}, {"frame": "skip"}, "0110/0000"),
    ("Title\n-----\n#####\n#...#", {}, {"frame": "skip"}, "11111/10001"),
    ("#,.,#\n#,,.#\n#,.,#", {"wall": "#"}, {"format": "drawn"}, "10001/10001/10001"),
    (". . #\n#.# .", {}, {"format": "drawn"}, "00001/10100"),
    ('[". . #", "#.# ."]', {}, {"format": "list"}, "00001/10100"),
    (SOKOBAN, {}, {"layer": "1", "wall": "#"}, "11111/10001/11111"),
    (SOKOBAN, {"layer": "2"}, {"wall": "#"}, "01111/11001/10011/11110"),
    (SOKOBAN, {"wall": "#"}, {"layer": "2"}, "01111/11001/10011/11110"),
    (SOKOBAN, {"wall": "#", "layer": "3"}, {"layer": "1"}, "11111/10001/11111"),
    (INPUTS / "two-levels.txt", {}, {"layer": "1"}, MAZE),
    (INPUTS / "two-tests.txt", {}, {"layer": "2"}, SECOND),
    (INPUTS / "two-levels.ldtk", {}, {"layer": "Level_1"}, SECOND),
    ('{"a": [[0, 1]], "b": [[1, 0]]}', {}, {"layer": "b"}, "10", {"layer": "1"}, "01"),
    ("a = [[0, 1]]\na = [[1, 0]]", {"layer": "a"}, {"layer": "2"}, "10"),
    (npz(a=[[0, 1]], b=[[1, 0]]), {}, {"layer": "b"}, "10", {"layer": "1"}, "01"),
    (npz(a=[[0, 1]], b=[[1, 0]]), {"layer": "x"}, {"layer": "a"}, "01"),
    (MOVING_AI + "...\n.x.", {}, {"wall": "x"}, "000/010"),
    (MOVING_AI + "010\n001", {}, {"wall": 1}, "010/001"),
    (TWO_LAYERS, {}, {"wall": 2}, "010", {"layer": "Trees"}, "100"),
    (TWO_LAYERS, {"layer": "Sky"}, {"layer": "Ground"}, "110", {"layer": "2"}, "100"),
    (TWO_LAYERS, {"values": "hardness"}, {"layer": "Trees"}, "100"),
    (NO_TILESET, {}, {"wall": 2}, "010", {"layer": "Ground"}, "010"),
    (HIDDEN, {}, {"frame": "skip"}, "100", {"frame": "keep"}, "101"),
    (UNMARKED, {}, {"wall": "collides"}, "100", {"wall": ["collides", "Collisions"]}, "101"),
    (
        blue_door(),
        {"cell": 8},
        {"wall": "black"},
        "100/000",
        {"wall": ["black", "blue"]},
        "100/001",
    ),
    (INPUTS / "blocks.png", {}, {"cell": "auto"}, MAZE),
    (INPUTS / "scenes" / "property.tmj", {}, {"wall": "ge_collide"}, "00100/00100/00100/00000"),
]


def read(content, options):
    return gridpath.parse(content.read_bytes() if isinstance(content, Path) else content, **options)


def refusal(content, options):
    try:
        read(content, options)
    except gridpath.GridError as error:
        return str(error)
    return ""


def suggested(message):
    """The options that a message offers. One that it only complains of stands before any `;`."""
    return set(re.findall(r"--([a-z]+)", message.partition(";")[2]))


def wording(message):
    """The end of the fault, and the advice, without names, numbers or places."""
    bare = re.sub(r"""(?<!\w)('.*?('|\.\.\.)|".*?")(?!\w)|\bnan\b|NaN""", "", message)
    fault, _, advice = bare.partition(";")
    advice = re.sub(r"(: |may be |one of ).*", "", advice)
    words = re.findall(r"[-a-z]+", fault.rpartition(": ")[2])
    return *([] if "can do without" in advice else words[-2:]), re.sub(r"\d+", "", advice)


def is_followed(message):
    return wording(message) in _wordings()


@functools.cache
def _wordings():
    return {wording(refusal(content, options)) for content, options, *_ in CASES}
