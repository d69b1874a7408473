"""`--hex`, `--wrap`, `--turn-cost`, `--facing`, `--step-cost` and `--crossings`."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from reference import World, frontier

import gridpath

WALLS = np.array([[0, 0, 1, 1, 0], [0, 1, 1, 1, 0], [0, 1, 1, 0, 0], [1, 0, 1, 1, 0]])
COSTS = 1 + np.arange(20).reshape(4, 5) % 7
START, GOAL, K = (0, 0), (3, 4), 2
FLAGS = {
    **{f"--hex {name}": {"hex": name} for name in ("odd-r", "even-r", "odd-q", "even-q")},
    "--wrap": {"wrap": True},
    "--crossings": {"crossings": True},
    "--costs costs.csv --step-cost mean": {"costs": COSTS, "mean": True},
    "--costs costs.csv --step-cost entered": {"costs": COSTS},
    "--costs costs.csv --step-cost mean --hex even-r --crossings": {
        "costs": COSTS,
        "mean": True,
        "hex": "even-r",
        "crossings": True,
    },
    "--turn-cost 0.25": {"turn_cost": 0.25},
    "--turn-cost 0.25 --facing -1,0": {"turn_cost": 0.25, "facing": (-1, 0)},
}


@pytest.fixture(autouse=True)
def files(save, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    save("\n".join("".join(map(str, row)) for row in WALLS), "map.txt")
    save("\n".join(",".join(map(str, row)) for row in COSTS), "costs.csv")


@pytest.fixture
def run(command):
    def output(line):
        status, out, err = command(*line.split())
        assert status == 0, err
        return out

    return output


def points(flags, k=K, start=START):
    return frontier(World(WALLS, **FLAGS[flags]), [start], [GOAL], k)


def printed(flags, point):
    """The cost where steps are not unit, and otherwise the length."""
    return point[1] if "cost" in flags else point[2]


@pytest.mark.parametrize("flags", FLAGS)
def test_solve(run, flags):
    best = points(flags)[-1]
    assert float(run(f"solve map.txt --k {K} {flags}")) == printed(flags, best)
    answer = json.loads(run(f"solve map.txt --k {K} {flags} --json"))
    assert (answer["walls"], answer["cost"], answer["length"]) == best


@pytest.mark.parametrize("flags", FLAGS)
def test_min_walls(run, flags):
    assert int(run(f"min-walls map.txt {flags}")) == points(flags)[0][0]


@pytest.mark.parametrize("flags", FLAGS)
def test_tradeoff(run, flags):
    _, *rows = run(f"tradeoff map.txt --k 9 {flags}").splitlines()
    expected = [(point[0], printed(flags, point)) for point in points(flags, 9)]
    assert [tuple(map(float, row.split())) for row in rows] == expected


@pytest.mark.parametrize("flags", [flags for flags in FLAGS if "turn" not in flags])
def test_field(run, flags):
    run(f"field map.txt --k {K} {flags} --out field.npy")
    for cell, value in np.ndenumerate(np.load("field.npy")):
        found = points(flags, start=cell)
        assert value == (printed(flags, found[-1]) if found else -1)


@pytest.mark.parametrize("flags", FLAGS)
def test_batch(run, flags):
    run(f"batch map.txt --k {K} {flags} --jobs 1 --out out.csv")
    (row,) = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert (int(row["walls"]), float(row["cost"]), int(row["length"])) == points(flags)[-1]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("--hex odd-r", "--hex even-r"),
        ("", "--wrap"),
        ("--crossings", ""),
        ("--costs costs.csv", "--costs costs.csv --step-cost mean"),
        ("--turn-cost 1", "--turn-cost 2"),
        ("--turn-cost 1 --facing 0,1", "--turn-cost 1 --facing 1,0"),
    ],
)
def test_a_batch_resumes_only_with_the_same_flags(run, refused, first, second):
    line = "batch map.txt --jobs 1 --out out.csv --resume"
    for _ in range(2):
        run(f"{line} {first}")
    assert "is now" in refused(*f"{line} {second}".split())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve --hex pointy", "hex odd-r"),
        ("solve --hex odd-r --wrap", "hex wrap"),
        ("solve --hex odd-r --moves 8", "hex moves"),
        ("solve --wrap --size 2", "wrap size"),
        ("solve --wrap --waypoints", "wrap waypoints"),
        ("solve --wrap --turn-cost 1", "wrap turn"),
        ("solve --crossings --radius 1", "crossings radius"),
        ("solve --turn-cost -1", "turn"),
        ("solve --turn-cost nan", "turn"),
        ("solve --turn-cost 1 --facing 0,0", "facing"),
        ("solve --turn-cost 1 --facing up", "facing"),
        ("solve --step-cost average", "step-cost mean"),
        ("field --turn-cost 1 --out field.npy", "turn"),
        ("batch --hex pointy", "hex"),
        ("batch --turn-cost -1", "turn"),
    ],
)
def test_a_mistake_gets_one_line(refused, line, words):
    message = refused(*line.split(), "map.txt")
    assert [word for word in words.split() if word not in message] == [], message


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [("--hex odd-q", {"hex": "odd-q"}), ("--wrap", {"wrap": [True, True]})],
)
def test_the_batch_function_takes_a_map_s_shape(flags, keywords):
    (row,) = gridpath.batch("map.txt", K, **keywords)
    assert (row["walls"], row["cost"], row["length"]) == points(flags)[-1]


def test_a_turn_cost_is_in_world_units(run, save):
    save("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n0 0\n0 0\n", "flat.asc")
    assert float(run("solve flat.asc --world --turn-cost 3")) == 23


@pytest.mark.parametrize(
    ("flag", "rows", "start", "nearest"),
    [("--wrap", "1110\n1111\n0111", "0,0", "0,3"), ("--hex=odd-r", "011\n111\n110", "1,1", "2,2")],
)
def test_a_hint_measures_by_the_map_s_shape(command, save, flag, rows, start, nearest):
    save(rows, "walled.txt")
    _, _, err = command("solve", "walled.txt", flag, "--start", start, "--goal", nearest)
    assert f"--start {nearest})" in err
