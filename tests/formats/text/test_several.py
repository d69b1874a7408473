"""Several maps in one text, and files that hold no grid at all."""

import itertools
import json

import numpy as np
import pytest

import gridpath

LEVELS = [
    "####\n# .#\n#  ###\n#*@  #\n#  $ #\n#  ###\n####",
    "  ###\n###@#\n#.$*##\n######",
    "#####\n#+$ #\n#..$###\n#######",
    " ****\n#@$*.#\n######",
]
NAMES = ["First steps", "Tight", "Who's next", "Crates"]


def walls_of(level):
    rows = level.split("\n")
    return [[cell == "#" for cell in row.ljust(max(map(len, rows)))] for row in rows]


@pytest.mark.parametrize("preamble", ["", "; Small levels\n; by Zoë, 2001\n\n", "Title: Small\n\n"])
@pytest.mark.parametrize(
    ("style", "label"),
    [
        ("; {n}\n\n{map}\n\n", "{n}"),
        (";{n}\n{map}\n", "{n}"),
        ("{n}\n{map}\n\n", "{n}"),
        ("{n}.\n{map}\n\n", "{n}"),
        ("-- {n} --\n\n{map}\n\n", "{n}"),
        ("{map}\n; {n}\n\n", "{n}"),
        ("{map}\n\n; {n}\n\n", "{n}"),
        ("Level {n}\n{map}\n", "Level {n}"),
        ("Level {n}\n'{name}'\n{map}\n\n", "{name}"),
        ("; {n}\n'{name}'\n\n{map}\n\n", "{n}"),
        ("; {name}\n{map}\nAuthor: Zoë\n\n", "{name}"),
        ('"{name}"\n\n{map}\n\n', "{name}"),
        ("{map}\nTitle: {name}\nAuthor: Zoë\n\n", "{name}"),
        ("{map}\nAuthor: Zoë\nTitle: {name}\nComment:\nnot so hard\nComment-End:\n", "{name}"),
        ("Level {n}\n{map}\nTitle: {name}\n\n", "Level {n}"),
        ("Maze: {n}\nSize X: 7\n\n{map}\n\n", "{n}"),
    ],
)
def test_a_collection_is_never_merged(preamble, style, label):
    fields = [{"n": 11 + i, "name": NAMES[i], "map": level} for i, level in enumerate(LEVELS)]
    text = preamble + "".join(style.format(**one) for one in fields)
    with pytest.raises(gridpath.GridError, match="4 maps"):
        gridpath.parse(text, wall="#")
    for number, one in enumerate(fields, 1):
        for layer in (str(number), label.format(**one)):
            assert gridpath.parse(text, wall="#", layer=layer).walls.tolist() == walls_of(
                one["map"]
            )


def test_one_level_loses_its_label():
    for layer in (None, "1", "7"):
        grid = gridpath.parse(f"; 7\n\n{LEVELS[0]}\n", wall="#", layer=layer)
        assert (grid.walls.tolist(), len(grid.notes)) == (walls_of(LEVELS[0]), 1)


def test_a_name_wins_over_a_number_and_many_are_listed_briefly(command, save, refused):
    path = save("".join(f"; {n}\n{LEVELS[n % 4]}\n" for n in range(155)))
    assert "155 maps; choose one with --layer: '0', '1', '2', ..., or 1 to 155" in refused(
        "info", path
    )
    assert gridpath.load(path, wall="#", layer="1").walls.tolist() == walls_of(LEVELS[1])
    assert "1 to 155); read number 2\n" in command("info", path, "--wall", "#", "--layer", 1)[1]
    assert "no map '156'" in refused("info", path, "--layer", 156)


MAPS = [[[0, 1, 0], [1, 1, 0]], [[0, 0], [1, 0], [0, 0], [0, 1]], [[0, 1, 1], [0, 0, 0]]]


def written(cells, symbols, separator):
    return "".join(separator.join(symbols[cell] for cell in row) + "\n" for row in cells)


@pytest.mark.parametrize("header", ["{0} {1}\n", "{0} {1} 5\n", "{0}\n{1}\n", "{1} {0}\n"])
@pytest.mark.parametrize("spelling", [("01", ""), ("01", " "), (".#", ""), ("01", ",")])
def test_a_judges_tests(header, spelling):
    tests = [header.format(*np.shape(cells)) + written(cells, *spelling) for cells in MAPS]
    for count, gap, end in itertools.product(("", "3\n"), ("", "\n"), ("", "0 0\n", "Output\n4\n")):
        text = count + gap + gap.join(tests) + end
        for number, cells in enumerate(MAPS, 1):
            grid = gridpath.parse(text, layer=str(number))
            assert (grid.walls.tolist(), grid.k) == (cells, 5 if "5" in header else 1), text
        with pytest.raises(gridpath.GridError, match="3 maps; choose one with --layer: 1 to 3"):
            gridpath.parse(text)


@pytest.mark.parametrize("text", ["2\n3\n{}", "1\n2 3\n{}", "2 3\n{}0 0", "Input\n2\n3\n\n{}"])
def test_one_test_needs_no_layer(text):
    assert gridpath.parse(text.format("010\n110\n")).walls.tolist() == MAPS[0]


@pytest.mark.parametrize("separator", ["", " ", ",", ";", "\t"])
@pytest.mark.parametrize("gap", ["\n", "\nMap 2\n", "# the next one\n", "=========\n"])
def test_numbers_between_blank_lines_or_labels(separator, gap):
    text = gap.join(written(cells, "01", separator) for cells in MAPS)
    for number, cells in enumerate(MAPS, 1):
        assert gridpath.parse(text, layer=str(number)).walls.tolist() == cells


def test_what_reads_as_one_map_and_as_several_needs_a_layer():
    text = "0,1,0\n1,1,0\n\n0,0,0\n1,0,0\n1,0,0"
    with pytest.raises(gridpath.GridError, match=r"2 maps.*--layer all"):
        gridpath.parse(text)
    shapes = [gridpath.parse(text, layer=layer).shape for layer in ("all", 1, np.int64(2))]
    assert shapes == [(5, 3), (2, 3), (3, 3)]
    with pytest.raises(gridpath.GridError, match="no map '2'"):
        gridpath.parse("01\n00", layer=2)
    with pytest.raises(gridpath.GridError, match="no map 'all'"):
        gridpath.parse("01\n00\nSecond map\n00\n00", layer="all")


def test_blank_lines_and_letters_need_not_part_maps():
    assert gridpath.parse("#####\n\n#   #\n\n### #\n\n").shape == (3, 5)
    assert gridpath.parse("3 3\n# #\n\n  #").walls.tolist() == [[1, 0, 1], [0, 0, 0], [0, 0, 1]]
    assert not gridpath.parse("4 2\n01\n11\n\n00\n10").notes
    assert gridpath.parse("T...\n.T..\ngwwg\n..T.\nT...", wall="T").shape == (5, 4)


def test_a_count_is_no_name():
    assert gridpath.parse("2\n2 2\n.#\n..\n0 0 1 1\n2 3\n.#.\n...\n0 0 1 2", layer="2").shape == (
        2,
        3,
    )
    assert gridpath.parse("2\n\n.#\n..\n\n.#.\n...", layer="2").shape == (2, 3)


def test_a_fault_keeps_its_line():
    with pytest.raises(gridpath.GridError, match="line 7 has 2 cells"):
        gridpath.parse("010\n110\n\nMap 2\n000\n000\n00", layer="2")
    with pytest.raises(gridpath.GridError, match="line 3 has 5 cells"):
        gridpath.parse("0100\n1100\n010qw\n0000\n0000")


def test_lists_are_chosen_by_number_too():
    text = json.dumps([{"grid": cells} for cells in MAPS])
    assert gridpath.parse(text, layer="2").walls.tolist() == MAPS[1]


EDGES = [(0, 1), (1, 2), (0, 3), (3, 4), (4, 5), (2, 5), (5, 6), (6, 7), (7, 8)]
STEPS = [[divmod(node, 3) for node in edge] for edge in EDGES]
OBJECTS = [[{"x": x, "y": y, "wall": x == y} for x in range(3)] for y in range(3)]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        *(
            (text, "list of objects")
            for text in (
                json.dumps(OBJECTS, indent=1),
                json.dumps(OBJECTS[0]),
                json.dumps({"cells": OBJECTS}),
                json.dumps({"width": 3, "cells": OBJECTS[0]}),
                "\n".join(map(json.dumps, OBJECTS[0])),
                repr(OBJECTS),
                "const cells = [{x: 0, wall: true}, {x: 1, wall: false}];",
                "[[Cell(x=0, wall=True), Cell(x=1, wall=False)]]",
            )
        ),
        *(
            (text, "list of edges")
            for text in (
                "".join(f"{a} {b}\n" for a, b in EDGES),
                "9 9\n" + "".join(f"{a + 1} {b + 1}\n" for a, b in EDGES),
                "".join(f"{a} {b} {{}}\n" for a, b in EDGES),
                "".join(f"{a} {b} {{}}\n" for a, b in STEPS),
                "source,target,weight\n" + "".join(f"{a},{b},1.5\n" for a, b in EDGES),
                "x,y,wall\n" + "".join(f"{n % 3},{n // 3},{n % 2}\n" for n in range(9)),
                "graph {\n" + "".join(f"{a} -- {b};\n" for a, b in EDGES) + "}",
                json.dumps(EDGES),
                json.dumps(STEPS),
            )
        ),
        (b"MATLAB 7.3 MAT-file, Platform: GLNXA64".ljust(128) + bytes(99), "MATLAB"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_what_is_no_grid_is_named_and_gets_no_option(content, kind):
    with pytest.raises(gridpath.GridError, match=f"{kind}.*; save ") as refusal:
        gridpath.parse(content)
    assert "--" not in str(refusal.value)


@pytest.mark.parametrize(("layout", "side"), [("; 1\n\n{}", "above"), ("{}\n; 1", "below")])
def test_the_label_of_a_single_level_is_no_row(layout, side):
    grid = gridpath.parse(layout.format(LEVELS[0]), wall="#")
    assert grid.walls.tolist() == walls_of(LEVELS[0])
    assert grid.notes == (f"skipped 1 line {side} the map: '; 1'",)
