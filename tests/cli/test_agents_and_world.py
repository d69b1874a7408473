"""Limits, large agents, partial paths, waypoints and world units, in each command."""

import csv
import json
import math
import re
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from PIL import Image
from reference import World, disc, square

import gridpath
from gridpath.pictures import image, scene

DEPOT = Path(__file__).parents[3] / "shared" / "data" / "ros" / "depot.yaml"
GAP = "00100\n00000\n00100"
ACROSS = "--world", "--start", "-0.29,0.25", "--goal", "-.05,2.1e-1"  # from 0,0 to 0,2


@pytest.fixture
def room(save):
    """010 over 000, in cells of 0.1 m."""
    save("P2 3 2 255 255 0 255 255 255 255", "room.pgm")
    settings = "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\nresolution: 0.1\n"
    return save(f"image: room.pgm\n{settings}origin: [-0.3, 0.1, 0]", "room.yaml")


@pytest.mark.parametrize(
    ("line", "out"),
    [
        ("solve --limit 6", "7"),
        ("solve --limit 5", "-1"),
        ("solve --size 2", "-1"),
        ("solve --size 2 --k 1", "5"),
        ("solve --radius 1 --k 2", "3"),
        ("solve --goal 0,4 --limit 6 --closest", "7"),
        ("solve --start 1,0 --goal 1,4 --waypoints --path", "5 1,0 1,4"),
        ("solve --limit 0 --waypoints", "-1"),
        ("min-walls --size 3", "2"),
        ("min-walls --goal 0,4 --limit 4 --waypoints", "1 0,0 0,4"),
        ("tradeoff --goal 0,4 --limit 5", "walls length 1 5"),
    ],
)
def test_in_cells(command, save, line, out):
    status, printed, err = command(*line.split(), save(GAP))
    assert (status, printed.split(), err) == (0, out.split(), "")


def test_a_partial_path_is_called_so(command, save):
    status, out, err = command("solve", save("0010"), "--closest")
    assert (status, out) == (0, "2\n")
    assert "partial" in err
    assert err.endswith(" 0,1\n")
    for flags, partial in ("--closest", True), ("--closest --k 1", False), ("", None):
        out = command("solve", save("0010"), "--json", *flags.split())[1]
        assert json.loads(out).get("partial") is partial


@pytest.mark.parametrize(
    ("line", "out"),
    [
        ("solve", "0.4"),
        ("solve --steps", "4"),
        (
            "solve --goal -0.15,0.15 --goal -0.05,0.15 --moves octile --corners any",
            "0.14142135623731",
        ),
        ("solve --k 1 --path", "0.2 -0.25,0.25 -0.15,0.25 -0.05,0.25"),
        ("solve --limit 0.4", "0.4"),
        ("solve --limit 0.39", "-1"),
        ("solve --radius 0.05", "0.4"),
        ("min-walls --waypoints", "0 -0.25,0.25 -0.25,0.15 -0.05,0.15 -0.05,0.25"),
        ("tradeoff", "walls length 0 0.4 1 0.2"),
        ("tradeoff --moves octile --limit 0.3", "walls length 1 0.2"),
    ],
)
def test_in_the_world(command, room, line, out):
    status, printed, err = command(*line.split(), room, *ACROSS)
    assert (status, printed.split(), err) == (0, out.split(), "")


def test_json_in_the_world(command, room, save):
    flags = "--k", 1, "--json", "--waypoints", "--costs", save("1,2,1\n9,9,9", "costs.csv")
    answer = json.loads(command("solve", room, *ACROSS, *flags)[1])
    assert (answer["length"], answer["cost"], answer["broken"]) == (3, 0.3, [[-0.15, 0.25]])
    assert answer["path"][-1] == answer["waypoints"][-1] == [-0.05, 0.25]
    out = command("solve", room, *ACROSS, "--limit", 0, "--json", "--waypoints")[1]
    assert '"cost": -1,' in out
    assert json.loads(out)["waypoints"] == []


def test_symbols_are_still_ends(command, room):
    out = command("solve", room, "--world", "--goal", "black", "--path")[1]
    assert out == "0.1\n-0.25,0.25\n-0.15,0.25\n"


def test_fields(command, room, save, tmp_path):
    out = tmp_path / "field.csv"
    command("field", room, "--world", "--outward", "--limit", 0.3, "--out", out)
    assert out.read_text().split() == ["0.0,-1.0,-1.0", "0.1,0.2,0.3"]
    command("field", save(GAP), "--outward", "--radius", 1, "--k", 2, "--out", out)
    assert out.read_text().split()[1] == "-1,1,2,3,-1"


def test_info(command, room):
    out = command("info", room, *ACROSS)[1]
    assert "world    resolution 0.1 m, bottom left corner at -0.3,0.1\n" in out
    assert "start    -0.25,0.25\n" in out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve --world --start 0,0", "start (0, 0) is outside the map, with corners (-0.3, 0.1)"),
        ("solve --world --goal 0,0,1.5", "the goal must be X,Y"),
        ("solve --world --goal nan,0", "the goal must be X,Y"),
        ("solve --start -0.25,0.25", "X,Y with --world"),
        ("solve --world --radius -2", "radius is -2.0"),
        ("solve --size 2 --radius 1", "not both"),
        ("batch --limit -1", "limit is -1.0"),
        ("batch --world --start 1,2,3", "the start must be X,Y"),
        ("field --outward --goal 0,0 --out a.npy", "no --goal"),
        ("field --start 0,2 --goal 0,0 --out a.npy", "no --goal"),
    ],
)
def test_refusals(refused, room, line, words):
    assert words in refused(*line.split(), room)


def test_world_needs_a_resolution(refused, save):
    assert "--world needs a resolution" in refused("solve", save(GAP), "--world")


@pytest.mark.parametrize(
    ("content", "line", "hint"),
    [
        (GAP, "solve --goal 0,4 --limit 3", "--limit 6 is the least that works"),
        (GAP, "min-walls --goal 0,4 --limit 3", "--limit 4 is the least that works"),
        (GAP, "tradeoff --goal 0,4 --limit 3 --k 0", "--limit 6 is the least that works"),
        ("0110", "solve --limit 3", "--k 2 is the least that works"),
        ("0110", "solve --limit 2", "--k 2 is the least that works without --limit"),
        (GAP, "solve --size 2", "an agent of one cell has a path; --k 1 is the least that works"),
        (
            GAP,
            "solve --size 2 --goal 2,4",
            "the agent does not fit at the goal 2,4 (the nearest that fits is --goal 1,3)",
        ),
        (
            GAP,
            "solve --size 9",
            "the agent does not fit at the start 0,0 (no position on the map is clear); "
            "the agent does not fit at the goal 0,1 (no position on the map is clear)",
        ),
        (
            "0100\n0000",
            "solve --size 2 --closest",
            "the start 0,0 is too near a wall for the agent (the nearest that fits is --start 0,2)",
        ),
        (
            "10~",
            "solve --closest --solid ~",
            "the start 0,0 is itself a wall (the nearest that fits is --start 0,1); "
            "--k 1 is the least that works",
        ),
        (
            "..~..\n.....",
            "min-walls --size 2 --solid ~",
            "an agent of one cell has a path; no K helps",
        ),
    ],
)
def test_hints_stay_true(command, save, monkeypatch, content, line, hint):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert command(*line.split(), save(content))[2] == f"gridpath: no path: {hint}\n"


def test_hints_in_the_world(command, room, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "--limit 0.4 is" in command("solve", room, *ACROSS, "--limit", 0.1)[2]
    assert "fit at the start -0.25,0.25" in command("solve", room, *ACROSS, "--radius", 0.1)[2]


@pytest.mark.parametrize("line", ["solve", "min-walls", "tradeoff", "field --out a.npy"])
def test_a_pipe_is_told_of_a_solid_end(command, save, monkeypatch, line):
    monkeypatch.chdir(save("..\n~~").parent)
    err = command(*line.split(), "map.txt", "--solid", "~")[2]
    assert err.endswith("the goal 1,1 is solid (the nearest that fits is --goal 0,1)\n")


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_robot_near_a_wall_is_told_where_it_fits_and_not_to_break_walls(
    command, monkeypatch, is_terminal
):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    office = Path(__file__).parents[2] / "examples" / "office.yaml"
    line = "solve", office, "--world", "--radius", 0.3, "--goal", "6.22,3.02"
    grid = gridpath.load(office)
    walls = np.argwhere(grid.walls)
    wall = walls[np.abs(walls - np.divide(grid.shape, 2)).sum(1).argmin()]
    _, out, err = command(*line, "--start", "{},{}".format(*grid.to_world(wall)))
    assert (out, "too near a wall" in err, "--k" in err) == ("-1\n", True, False)
    assert re.search(r"--start \S+\)", err)
    assert "start" not in command(*line, *re.findall(r"(--start) (\S+)\)", err)[0])[2]


@pytest.mark.parametrize("seed", range(12))
def test_the_position_that_is_named_is_the_nearest_that_fits(command, tmp_path, seed):
    rng = np.random.default_rng(seed)
    flag, body = [("--size=1", None), ("--size=3", square(3)), ("--radius=1.7", disc(1.7))][
        seed % 3
    ]
    world = World(rng.random((40, 50)) < (0.2 if body else 0.995), body=body)
    start = tuple(rng.permutation(np.argwhere(world.walls))[0].tolist())
    np.save(tmp_path / "map.npy", world.walls)
    err = command("solve", tmp_path / "map.npy", flag, "--start", "{},{}".format(*start))[2]
    named = tuple(map(int, re.search(r"--start (\d+),(\d+)", err).groups()))
    fitting = [at for at in np.ndindex(40, 50) if not (world.is_solid(at) or world.broken(at))]
    assert named in fitting
    assert math.dist(named, start) == min(math.dist(at, start) for at in fitting)


def test_batch(command, room, save):
    flags = "--limit", 0.3, "--closest", "--waypoints", "--k", "0,1", "--jobs", 1
    status, out, _ = command("batch", room, save(GAP), *ACROSS, *flags)
    short, full, bad, _ = csv.DictReader(out.splitlines())
    assert (status, short["partial"], short["cost"], full["partial"]) == (1, "true", "0.3", "false")
    assert json.loads(short["waypoints"])[-1] == [-0.05, 0.15]
    assert (bad["partial"], "needs a resolution" in bad["error"]) == ("", True)


@pytest.mark.parametrize("out", [None, "rows.csv", "rows.jsonl"])
def test_batch_from_python(room, save, tmp_path, out):
    options = {"world": True, "goal": (-0.05, 0.25), "limit": 0.3, "closest": True}
    rows = gridpath.batch([room, save(GAP)], out=out and tmp_path / out, **options)
    assert [(row["cost"], row["partial"]) for row in rows] == [(0.3, True), (None, None)]


@pytest.mark.parametrize(
    ("name", "value", "flag"),
    [
        ("limit", 0, "--limit=0"),
        ("size", 2, "--size=2"),
        ("radius", 1, "--radius=1"),
        ("closest", 1, "--closest"),
        ("world", 1, "--world"),
    ],
)
def test_resume_needs_the_same_options(command, refused, room, tmp_path, name, value, flag):
    out = tmp_path / "rows.csv"
    gridpath.batch(room, out=out, **{name: value})
    assert f"other options: {name} was" in refused("batch", room, "--out", out, "--resume")
    assert "1 done earlier" in command("batch", room, "--out", out, "--resume", flag)[2]


def test_pictures_get_the_waypoints_in_cells(command, room, tmp_path, monkeypatch):
    for module in scene, image:
        monkeypatch.setattr(module, "scene_of", mock.Mock(wraps=module.scene_of))
    command(
        "solve", room, *ACROSS, "--k", 1, "--waypoints", "--show", "--image", tmp_path / "a.png"
    )
    for module in scene, image:
        call = module.scene_of.call_args
        assert [*call.args, *call.kwargs.values()][2].tolist() == [[0, 0], [0, 2]]


@pytest.mark.skipif(not DEPOT.exists(), reason="needs the public ROS maps")
def test_a_robot_crosses_the_depot(command, tmp_path):
    flags = "--world --start -5,-5.5 --goal 21,5 --radius 0.3 --moves octile --waypoints --image"
    status, out, _ = command("solve", DEPOT, *flags.split(), tmp_path / "route.png")
    cost, *lines = out.split()
    points = np.array([line.split(",") for line in lines], float)
    assert (status, max(map(len, lines)) <= len("-10.115,-10.115")) == (0, True)
    assert np.abs(points[[0, -1]] - [(-5, -5.5), (21, 5)]).max() <= 0.025
    assert 28 < np.hypot(*np.diff(points, axis=0).T).sum() <= float(cost) < 35
    grid = gridpath.load(DEPOT)
    walls = grid.to_world(np.argwhere(grid.walls))
    assert np.linalg.norm(points[:, None] - walls, axis=2).min() > 0.3
    with Image.open(tmp_path / "route.png") as picture:
        assert picture.width >= grid.shape[1]


@pytest.mark.parametrize("name", ["solve", "field", "tradeoff", "min-walls"])
def test_a_radius_that_looks_like_metres_is_refused(command, room, tmp_path, name):
    target = ["--out", tmp_path / "field.npy"] if name == "field" else []
    status, out, err = command(name, room, "--radius", 0.3, *target)
    assert (status, out) == (2, "")
    assert "give --world" in err


def test_a_batch_refuses_that_radius_too(command, room, tmp_path):
    command("batch", room, "--radius", 0.3, "--out", tmp_path / "results.csv")
    assert "give --world" in (tmp_path / "results.csv").read_text()


def test_other_radii_are_taken_as_given(command, room, save):
    assert "--world" not in command("solve", room, "--radius", 1)[2]
    assert "--world" not in command("solve", room, "--radius", 0.3, "--world")[2]
    assert "--world" not in command("solve", save(GAP), "--radius", 0.3)[2]


def test_a_field_spreads_from_a_start_that_is_given(command, save, tmp_path):
    out = tmp_path / "field.csv"
    for flags, lengths in [
        ("--start 0,1", "2,1,2,3"),
        ("--start 0,1 --outward", "2,1,2,3"),
        ("--outward", "1,2,3,4"),
        ("--start S", "4,3,2,1"),
    ]:
        assert command("field", save("S..E"), *flags.split(), "--out", out) == (0, "", "")
        assert out.read_text().strip() == lengths
