import json
import sys

import pytest

import gridpath
from gridpath import cli
from gridpath.solvers import SOLVERS

SAMPLE = "6 4 1\n0100\n1110\n1000\n0000\n0111\n0000\n"


@pytest.mark.parametrize(
    ("flags", "out"),
    [
        ("", "15\n"),
        ("--k 2", "9\n"),
        ("--k 0", "-1\n"),
        ("--steps", "14\n"),
        ("--k 0 --steps", "-1\n"),
        ("--k 0 --path", "-1\n"),
        ("--solver sweep", "15\n"),
        ("--start 0,2 --goal 1,3 --k 0 --path", "3\n0,2\n0,3\n1,3\n"),
    ],
)
def test_solve(command, save, flags, out):
    assert command("solve", save(SAMPLE), *flags.split()) == (0, out, "")


def test_json(command, save):
    answer = json.loads(command("solve", save("010"), "--k", 1, "--solver", "bfs", "--json")[1])
    assert answer == {
        **{"found": True, "length": 3, "steps": 2, "cost": 2, "walls": 1, "k": 1, "solver": "bfs"},
        **{"path": [[0, 0], [0, 1], [0, 2]], "broken": [[0, 1]]},
    }
    answer = json.loads(command("solve", save("010"), "--json")[1])
    assert [answer[name] for name in ("found", "cost", "walls", "path")] == [False, -1, -1, []]


def test_a_long_path_is_written_whole(command, save):
    path, cells = save("0" * 40_000), [[0, column] for column in range(40_000)]
    assert json.loads(command("solve", path, "--json")[1])["path"] == cells
    assert command("solve", path, "--path")[1].split()[1:] == [f"0,{c}" for _, c in cells]


def test_min_walls(command, save):
    assert command("min-walls", save("3 3\n011\n111\n110\n")) == (0, "3\n", "")


def test_an_implied_k_is_announced_only_when_it_is_used(command, save):
    path = save("1 3\n010\n")
    assert "K = 1" in command("solve", path)[2]
    assert command("solve", path, "--k", 1) == (0, "3\n", "")


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("", "", "map.txt: the map is empty"),
        (b"\x7fELF\0\0\xff", "", "binary"),
        ("00\n0\n00", "", "map.txt: line 2"),
        ("00", "--k -1", "k is -1"),
        ("00", "--k two", "'--k'"),
        ("00", "--goal 5,5", "goal (5, 5) is outside the 1x2 map"),
        ("00", "--start 1;2", "start '1;2' is neither a position"),
        ("00", "--solver quick", "no solver"),
        ("00", "--speed", "--speed"),
    ],
)
def test_bad_input_gets_one_line(refused, save, content, flags, message):
    assert message in refused("solve", save(content), *flags.split())


def test_a_missing_file_and_a_folder(refused, tmp_path):
    assert "no\\x1b\\nmap: No such file" in refused("solve", tmp_path / "no\x1b\nmap")
    assert "Is a directory" in refused("solve", tmp_path)


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_help_shows_an_example(command, name):
    assert f"  gridpath {name} " in command(name, "--help")[1].partition("Example")[2]


def test_help_names_every_solver(command):
    text = command("solve", "--help")[1]
    assert [name for name in SOLVERS if name not in text] == []


def test_version(command):
    assert command("--version")[:2] == (0, f"gridpath {gridpath.__version__}\n")


@pytest.mark.parametrize(
    ("content", "flags", "hint"),
    [
        ("0110", "", "no path: --k 2 is the least that works\n"),
        ("0001", "", "the goal 0,3 is itself a wall (the nearest that fits is --goal 0,2); --k 1"),
        ("1111", "", "give --invert"),
        (".~.", "--solid ~", "no K helps"),
        ("~..", "--solid ~", "the start 0,0 is solid"),
    ],
)
def test_a_terminal_is_told_what_would_work(command, save, monkeypatch, content, flags, hint):
    status, out, err = command("solve", save(content), *flags.split())
    assert (status, out, "--k" in err) == (0, "-1\n", False)
    assert bool(err) == (content[0] + content[-1] not in ("00", ".."))  # only for a blocked end
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert hint in command("solve", save(content), *flags.split())[2]


def test_info(command, save):
    status, out, err = command("info", save("My level\n2 3\nS#.\n~%E\n"), "--solid", "~")
    assert (status, err) == (0, "gridpath: skipped 1 line above the map: 'My level'\n")
    assert out.splitlines() == [
        "format   drawn",
        "size     2x3 (rows x columns)",
        "walls    2 cells, written '#' '%'",
        "open     3 cells, written '.' 'E' 'S'",
        "solid    1 cell, written '~'",
        "start    0,0",
        "goal     1,2",
        "k        1 (implied by the header 'N M')",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "solve a.png",
        "solve a.png/",
        "solve map.txt --costs a.png",
        "solve map.txt --image a.png",
        "field map.txt --out a.npy",
        "scen a.png",
        "batch map.txt --out a",
    ],
)
def test_a_folder_in_place_of_a_file_says_so(refused, save, tmp_path, monkeypatch, line):
    monkeypatch.chdir(save("000").parent)
    for name in "a.png", "a.npy", "a.resume":
        (tmp_path / name).mkdir()
    assert "Is a directory" in refused(*line.split())


@pytest.mark.parametrize("line", ["solve", "solve --k 3", "min-walls", "tradeoff", "info", "batch"])
def test_a_maze_is_not_solved_between_its_corners_in_silence(command, save, line):
    maze = save("#.###\n#...#\n###.#\n")
    hint = "assumed in 1 map" if line == "batch" else "give --start 0,1 --goal 2,3"
    assert hint in command(*line.split(), maze)[2]
    for ends in "--start 0,1 --goal 2,3", "--start 0,0":
        assert hint not in command(*line.split(), maze, *ends.split())[2]
