"""Moves, costs and 3-D maps on the command line, and `tradeoff`, `field` and `scen`."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

SCENARIOS = sorted((Path(__file__).parents[3] / "shared" / "data" / "movingai").glob("*.scen"))
ARENA = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n"


@pytest.mark.parametrize(
    ("flags", "out"),
    [
        ("--moves 8", "3"),
        ("--moves 8 --corners both-free", "4"),
        ("--moves octile", "3"),
        ("--moves octile --corners one-free", "2.414213562373095"),
        ("--moves octile --corners any --steps", "2"),
        ("--goal 1,2 --goal 1,0", "2"),
    ],
)
def test_moves_and_several_goals(command, save, flags, out):
    assert command("solve", save("010\n000"), *flags.split()) == (0, out + "\n", "")


def test_costs(command, refused, save):
    path, costs = save("00\n00"), save("9,0.1\n5,0.2", "costs.csv")
    assert command("solve", path, "--costs", costs)[1] == "0.3\n"
    assert command("solve", costs, "--values", "cost", "--path")[1] == "0.3\n0,0\n0,1\n1,1\n"
    assert "costs is 1x3 but the map is 2x2" in refused(
        "solve", path, "--costs", save("1,2,3", "c")
    )


def test_three_dimensions(command, tmp_path):
    np.save(tmp_path / "cube.npy", np.zeros((2, 2, 2), bool))
    flags = "--start", "1,0,1", "--goal", "0,1,0", "--moves", 26, "--path"
    assert command("solve", tmp_path / "cube.npy", *flags)[1] == "2\n1,0,1\n0,1,0\n"


def test_tradeoff(command):
    path = Path(__file__).parents[2] / "examples" / "corridors.txt"
    assert command("tradeoff", path)[1] == "walls length\n0     17\n1     15\n2     11\n"
    assert json.loads(command("tradeoff", path, "--k", 0, "--json")[1]) == [
        {"walls": 0, "length": 17}
    ]


def test_field(command, refused, save, tmp_path):
    path = save("0,1,0\n0,0,0", "map.csv")
    assert command("field", path, "--out", tmp_path / "f.npy") == (0, "", "")
    assert np.load(tmp_path / "f.npy").tolist() == [[4, -1, 2], [3, 2, 1]]
    command("field", path, "--k", 1, "--goal", "0,2", "--out", tmp_path / "f.csv")
    assert (tmp_path / "f.csv").read_text() == "3,2,1\n4,3,2\n"
    assert "also read" in refused("field", path, "--out", path)
    assert ".npy or .csv" in refused("field", path, "--out", tmp_path / "f.txt")


@pytest.mark.parametrize(
    ("expected", "k", "status"), [(4, 0, 0), (3.9, 0, 1), (4.1, 0, 1), (4, 1, 0), (1.9, 1, 1)]
)
def test_scen(command, save, expected, k, status):
    save(ARENA, "arena.map")
    scenario = save(f"version 1\n0\tmaps/old/arena.map\t3\t2\t0\t0\t2\t0\t{expected}\n", "a.scen")
    got, out, _ = command("scen", scenario, "--k", k)
    (row,) = csv.DictReader(out.splitlines())
    assert (got, float(row["cost"]), float(row["expected"])) == (status, 4 - 2 * k, expected)


def test_scen_needs_the_right_map(refused, save):
    scenario = save("version 1\n0 arena.map 2 3 0 0 1 0 1\n", "a.scen")
    assert "give --map" in refused("scen", scenario)
    assert "a map of 3x2, but the map is 2x3" in refused("scen", scenario, "--map", save(ARENA))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.name)
def test_published_scenarios(command, scenario):
    status, out, _ = command("scen", scenario)
    assert status == 0
    assert len(out.splitlines()) == len(scenario.read_text().strip().splitlines())
