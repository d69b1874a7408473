"""Where a text could be read in two ways that give different answers, it is refused."""

import json

import pytest

import gridpath

GRID = "[[0, 1, 0], [0, 0, 0]]"
PAIRS = [[0, 2], [1, 2], [2, 2], [3, 0]]


@pytest.mark.parametrize(
    "text",
    [
        " _____\n|S _  |\n|_|_  |\n|E____|",
        "._._._.\n| ._| |\n|_._._|",
        " _ _ _\n|  _  |\n|_ _ _|",
        "Maze\n\n+_____+\n|S _ #|\n|____E|",
        " ___\n|S_|\n|_E|",
        "#####\n#S _#\n#__E#",
        json.dumps([" ___ ", "|S _|", "|__E|"]),
    ],
)
def test_walls_drawn_as_underscores_are_refused(text):
    with pytest.raises(gridpath.GridError, match="'_' could be a wall"):
        gridpath.parse(text)


@pytest.mark.parametrize(
    ("text", "budgets"),
    [
        ("K = 2\n01\n00\n\nK = 3\n00\n10", [2, 3]),
        ("One\n01\n00\nK = 2\n\nTwo\n00\n10\nK = 3", [2, 3]),
        ("K = 2\n01\n00\n\n00\n10", [2, 2]),
    ],
)
def test_each_of_several_maps_has_its_k(text, budgets):
    assert [gridpath.parse(text, layer=layer).k for layer in (1, 2)] == budgets


def test_double_spaced_maps_are_not_joined():
    text = "01\n\n00\n\n\n\n00\n\n10\n"
    with pytest.raises(gridpath.GridError, match="holds 2 maps"):
        gridpath.parse(text)
    assert gridpath.parse(text, layer=2).walls.tolist() == [[0, 0], [1, 0]]


@pytest.mark.parametrize("text", ['["0,2", "1,2"]', '{"x": [0, 1], "y": [2, 2]}', '{"0,2": 1}'])
def test_coordinates_as_strings_or_columns_are_named(text):
    with pytest.raises(gridpath.GridError, match="coordinates"):
        gridpath.parse(text, wall=1)


@pytest.mark.parametrize("first", ["    ", ""])
def test_the_indent_of_a_walled_drawing_is_left_out(first):
    grid = gridpath.parse(f"{first}#####\n    #S E#\n    #####")
    assert (grid.shape, grid.starts) == ((3, 5), ((1, 1),))


def test_underscores_may_be_the_floor():
    assert gridpath.parse("_|_\n___\n|__").walls.sum() == 2


@pytest.mark.parametrize(
    ("text", "end"),
    [
        (f'{{"grid": {GRID}, "start": [0, 1]}}', "start"),
        (f'{{"grid": {GRID}, "goal": {{"x": 0, "y": 1}}}}', "goal"),
        (f'{{"grid": {GRID}, "goals": [[0, 1], [1, 0]]}}', "goal"),
        (f'{{"from": "0,1", "grid": {GRID}}}', "start"),
        (f"maze = {GRID}, destination = [1, 0]", "goal"),
        (f"grid = {GRID}\nstart, end = (0, 1), (1, 0)", "start"),
        (f"int startX = 1;\nint[][] g = {GRID};", "start"),
        (f"grid: {GRID}\ntarget:\n  - 1\n  - 0", "goal"),
        (f'{{"grid": {GRID}, "spawn": [0, 1]}}', "start"),
        (f'{{"grid": {GRID}, "levelExit": [0, 1]}}', "goal"),
        (f"grid = {GRID}\nsx, sy = 1, 0", "start"),
        (f"{GRID}\n[0, 1]\n[1, 0]", "start"),
        ("Start at (0, 1)\n010\n000", "start"),
        ("010\n000\ngoal: 1 0", "goal"),
    ],
)
def test_an_end_beside_a_map_must_be_given(text, end):
    with pytest.raises(gridpath.GridError, match=f"--{end}"):
        gridpath.solve(gridpath.parse(text))
    assert gridpath.solve(gridpath.parse(text), start=(0, 0), goal=(0, 2)).length == 5
    assert gridpath.solve(gridpath.parse(text, start=(0, 0), goal=(0, 2))).length == 5


@pytest.mark.parametrize(
    "code", ["start = time.time()", "print(grid, end='')", "end = len(grid)", "# The end."]
)
def test_other_code_names_no_end(code):
    assert gridpath.solve(gridpath.parse(f"grid = {GRID}\n{code}")).length == 4


def test_letters_that_could_be_terrain_or_ends():
    with pytest.raises(gridpath.GridError, match=r"'S' could be terrain.*--start"):
        gridpath.solve(gridpath.parse("wSST\nGGww", wall="T"))
    assert gridpath.solve(gridpath.parse("wGGT\nGGww", wall="T")).length == 5


@pytest.mark.parametrize(
    ("text", "k"),
    [
        (f"grid = {GRID}\n# k = 5", None),
        (f"grid = {GRID}\nn, k = 4, 2", 2),
        (f"grid = {GRID}\nn, k = map(int, input().split())", None),
        (f"#define K 3\nint g[2][3] = {GRID};", 3),
        (f"grid = {GRID}  // k = 5\n/* old:\nk = 4\n*/", None),
        (f'"""\nk = 5\n"""\ngrid = {GRID}', None),
        (f"g = {GRID};\nfor (int k = 2; k < 9; k++) run(g);", None),
        (f"g = {GRID}\nsolve(g, k=3)", None),
        (f"g = {GRID}\ndef f(g, k=3):\n    k = 0\n\n    k = 1", None),
        (f"g = {GRID};\nvoid f() {{\nint k = 3;\n}}", None),
        (f'{{"grid": {GRID}, "note": "so, k = 5", "meta": {{"k": 6}}}}', None),
        (f"g = {GRID}\nk = 2  # k = 5\nfor k in range(3):\n    k = 7", 2),
        (f"void main() {{\n  int g[2][3] = {GRID};\n  const int K = 2;\n}}", 2),
        (f"def main():\n    g = np.array({GRID})\n    k: int = 2", 2),
        (f'{{\n "k": "2",\n "grid": {GRID}\n}}', 2),
        (f"Input: k = 2, grid = {GRID}\nOutput: 4", 2),
        ("K = 2\n010\n000", 2),
        ("K = 2\n2 3\n010\n000", 2),
        ("# k = 2\n010\n000", None),
    ],
)
def test_k_counts_only_as_the_data_gives_it(text, k):
    assert gridpath.parse(text).k == k


@pytest.mark.parametrize("text", [f"g = {GRID}\nk = 2 + 3", "K = 2\n2 3 1\n010\n000"])
def test_a_k_that_is_not_one_number_is_refused(text):
    with pytest.raises(gridpath.GridError, match="one whole number"):
        gridpath.parse(text)


@pytest.mark.parametrize("separator", [" ", ",", "\t", ";"])
@pytest.mark.parametrize("options", [{"values": "cost"}, {"threshold": 5}, {"wall": 5}])
def test_a_header_that_could_be_a_row(separator, options):
    text = "3 3 1\n1 2 4\n4 5 6\n7 8 9".replace(" ", separator)
    with pytest.raises(gridpath.GridError, match="--frame"):
        gridpath.parse(text, **options)
    for settled, rows in [({"frame": "skip"}, 3), ({"frame": "keep"}, 4), ({"format": "table"}, 4)]:
        assert gridpath.parse(text, **options, **settled).shape == (rows, 3)


def test_a_header_that_could_not_be_a_row():
    assert gridpath.parse("3 3 1\n123\n456\n789", values="cost").shape == (3, 3)
    assert gridpath.parse("2 2\n0 1\n1 0", wall=1).shape == (2, 2)
    assert gridpath.parse("2 2\n3 1\n1 4", values="cost", format="contest").shape == (2, 2)


def lines(pattern, pairs=PAIRS):
    return "".join(pattern.format(*pair) + "\n" for pair in pairs)


@pytest.mark.parametrize("options", [{}, {"wall": 2}])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(PAIRS),
        json.dumps(PAIRS, indent=2),
        json.dumps({"width": 5, "walls": PAIRS}, indent=2),
        json.dumps({"walls": PAIRS[:1]}),
        json.dumps({"width": 5, "walls": [[0, 1], [1, 1]]}),
        json.dumps({"obstacles": [{"x": x, "y": y} for x, y in PAIRS]}),
        json.dumps({"obstacles": {"x": [0, 1, 2], "y": [2, 2, 2]}}),
        json.dumps({"walls": [f"{x},{y}" for x, y in PAIRS]}),
        json.dumps({"walls": [[0, 1, 2, 3], [2, 2, 2, 0]]}),
        json.dumps({"walls": [[3, 0, 2], [1, 1, 2]]}),
        *map(lines, ["{},{}", "{};{}", "{} {}", "({}, {})", '"{}","{}"', "{}.0,{}.0"]),
        lines("{},{}", [[0, 1], [1, 1], [2, 0], [3, 1]]),
        lines("{},{}", PAIRS * 2),
        "x,y\n" + lines("{},{}"),
        "x,y\n0,1\n1,1",
        "row,col\n0,1\n1,1\n2,0",
        ",x,y\n0,4,2\n1,1,2\n2,3,0",
        "obstacles:\n" + lines("- [{}, {}]"),
        "obstacles:\n" + lines("- !!python/tuple [{}, {}]"),
        "walls:\n" + lines("- - {}\n  - {}"),
        "walls:\n" + lines("  - x: {}\n    y: {}"),
        f"size: [5, 4]\nwalls: {PAIRS}",
        lines("- [{}, {}]"),
    ],
    ids=lambda text: repr(text)[:40],
)
def test_coordinates_are_refused_by_name(text, options):
    with pytest.raises(gridpath.GridError, match="coordinates"):
        gridpath.parse(text, **options)


@pytest.mark.parametrize("options", [{"values": "cost"}, {"threshold": 1}, {"format": "list"}])
def test_two_columns_may_be_a_map(options):
    options = options | {"wall": 2} if "format" in options else options
    assert gridpath.parse(json.dumps(PAIRS), **options).shape == (4, 2)
    assert gridpath.parse('{"walls": [[0, 1], [1, 0]]}').shape == (2, 2)
