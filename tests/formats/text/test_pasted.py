"""Maps with whatever a web page, a statistics package or a program puts around them."""

import contextlib
import random

import pytest

import gridpath

CELLS = [[0, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "2 3\n001\n100\n\n4",
        "Input:\n2 3\n..#\n#..\nOutput:\n-1",
        "N M K\n2 3 1\n001\n100",
        "K=3\n001\n100\n2024-01-01",
        "Base\n..#\n#..",
        "Map\n===\n001\n100\n---",
        "const m = `\n..#\n#..\n`;",
        "Made with <map editor>\n001\n100",
        "A =\n\n   0   0   1\n   1   0   0",
        "# x,y,z\n0,0,1\n1,0,0",
        '"V1","V2","V3"\n0,0,1\n1,0,0',
        '"","V1","V2","V3"\n"1",0,0,1\n"2",1,0,0',
        '"V1" "V2" "V3"\n"1" 0 0 1\n"2" 1 0 0',
        "north,middle,south\n0,0,1\n1,0,0",
        "id,a,b,c\n0,0,0,1\n1,1,0,0",
        "y,0,1,2\n0,0,0,1\n1,1,0,0",
        ",c0,c1,c2\nr0,0,0,1\nr1,1,0,0",
        "   0  1  2\n0  0  0  1\n1  1  0  0",
        "0 0,0 1,0\n1 0 0,0",
        "A = [0 0 1; 1 0 0];",
        "A = [\n0 0 1\n1 0 0\n]",
        "int[][] g = { new int[] {0,0,1}, new[] {1,0,0} };",
        "g := [][]int{[]int{0,0,1}, []int{1,0,0}}",
        "val g = arrayOf(intArrayOf(0,0,1), intArrayOf(1,0,0))",
        "$g = array(array(0,0,1), array(1,0,0));",
        "let g: [[u8; 3]; 2] = [[0,0,1], [1,0,0]];",
        "g = {{0,0,1}, -- top\n{1.0f,0.0f,0.0f}}",
        "[array([0, 0, 1]), [np.int64(1), np.False_, 0]]",
        '[list("..#"), list("#..")]',
        '[["..#"], ["#.."]]',
        "[[., ., #], [#, ., .]]",
        "['.', '.', '#']\n['#', '.', '.']",
        "{0,0,1},\n{1,0,0}",
        '{"tags": ["easy", "tiny"], "grid": [[0,0,1],[1,0,0]], "start": [0, 1]}',
        "P1 3 2\n0 0 1\n1 0 0",
        "\ufeffP1\n3 2\n0 0 1\n1 0 0".encode(),
    ],
)
def test_what_surrounds_a_map_is_left_out(text):
    assert gridpath.parse(text).walls.tolist() == CELLS


@pytest.mark.parametrize(
    ("text", "k"),
    [
        ("2 3 7  # rows, columns and budget\n001\n100", 7),
        ("`grid = [[0]], k = 7`", 7),
        ("Take grid = [[0]], k = 7.", 7),
        ("grid = [[0]]\ndef solve(k: int): return f(k=k)", None),
    ],
)
def test_k_among_other_text(text, k):
    assert gridpath.parse(text).k == k


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Title\n-----\n#####\n#...#", {}, "'-----' could be a title or a row"),
        ("#..\n. .#\n##.", {}, "line 2 has 4 cells"),
        ("a,b\n0,0\n1,0", {}, "header or a row"),
        ("grass,dirt\nmud,rock", {"wall": "rock"}, "header or a row"),
        ("0,0,1\n,,\n1,0,0", {}, "empty row inside"),
        ("#,.,#\n#,,.#\n#,.,#", {"wall": "#"}, "line 2, cell 3: .* --format drawn"),
        ("2 3\n001\n100\n\n110", {}, "the rows are 3x3"),
        ("[0,1]\n[1,0]\n[0,0", {}, "not closed"),
        ("[[0,1]],\n[1,0]]", {}, "line 2: this .* stands after"),
        ('{"width": 2, "data": [0, 1, 0, 0]}', {}, "no list of rows"),
        ('{"grid": [[0]], "k": true}', {}, "k is 'true'"),
        ('{"tilecount": 4, "type": "tileset"}', {}, "Tiled tileset"),
    ],
)
def test_doubts_are_named(text, options, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.parse(text, **options)


@pytest.mark.parametrize("width", [6, 1100])
@pytest.mark.parametrize(
    ("separator", "row"), [("", "{}"), (" ", "{}"), (",", "{}"), (", ", "[{}]")]
)
def test_one_slip_never_changes_the_size(separator, row, width):
    rng = random.Random(0)
    rows = [row.format(separator.join(rng.choices("01", k=width))) for _ in range(4)]
    text = "\n".join(rows)
    assert gridpath.parse(text).shape == (4, width)
    for _ in range(100):
        edge = rng.choice([0, len(rows[0]) + 1, len(text) - len(rows[0]), len(text) - 3])
        at = edge + rng.randrange(3)
        slipped = text[:at] + rng.choice(["", *"lOx2-"]) + text[at + rng.randrange(2) :]
        with contextlib.suppress(gridpath.GridError):
            assert gridpath.parse(slipped).shape == (4, width), slipped


def test_tabs_that_indent_a_drawing_are_not_cells():
    assert gridpath.parse("\t###\n\t# #").walls.tolist() == [[1, 1, 1], [1, 0, 1]]
