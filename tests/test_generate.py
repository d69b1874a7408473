import hashlib
import re

import numpy as np
import pytest

import gridpath
from gridpath import generate as generator
from gridpath.generate import FAMILIES, generate

SHAPES = [(1, 1), (1, 2), (2, 1), (2, 2), (1, 40), (41, 1), (3, 3), (16, 32), (17, 34), (34, 17)]

# Users rely on these maps. If a digest changes, mend the generator and leave the digest.
DIGESTS = {
    "open": "c7419d2704a782f5",
    "random20": "b7c0c749d8704c41",
    "random35": "96b53439b0d017ad",
    "random40": "13c846b19d8193e4",
    "random50": "272ac2bb20679905",
    "maze": "c04f4fba2e517861",
    "serpentine": "def9c50c90c9693a",
    "switchback": "8bf467597c302d4f",
    "rooms": "b9f0993623943975",
    "caves": "c6044b46a3d63e3b",
    "shielded": "ed8a0055371661f8",
    "sealed": "31d90b735fe60c8e",
    "random": "d5901727bc0642ef",
}


def flood(walls):
    """The open cells that can be reached from the first corner."""
    unseen = set(map(tuple, np.argwhere(walls == 0).tolist())) - {(0, 0)}
    reached = [(0, 0)]
    for r, c in reached:
        near = unseen & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)}
        unseen -= near
        reached += near
    return reached


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("cells_at_once", [50, 1 << 18])
def test_a_seed_always_gives_the_same_map(command, monkeypatch, family, cells_at_once):
    monkeypatch.setattr(generator, "_CELLS_AT_ONCE", cells_at_once)
    out = command("generate", family, "--size", "83x58", "--seed", 7, "--k", 5)[1]
    assert hashlib.sha256(out.encode()).hexdigest()[:16] == DIGESTS[family]


@pytest.mark.parametrize("family", sorted(FAMILIES.keys() - {"open", "serpentine", "switchback"}))
def test_another_seed_gives_another_map(family):
    maps = {generate(family, (50, 50), seed, 3).tobytes() for seed in (0, 1, 2**32, 10**50)}
    assert len(maps) == 4


@pytest.mark.parametrize("family", FAMILIES)
def test_any_shape_is_printed_with_open_corners(command, family):
    for rows, columns in SHAPES:
        status, out, err = command("generate", family, "--size", f"{rows}x{columns}", "--k", 2)
        assert (status, err) == (0, "")
        assert re.fullmatch(rf"{rows} {columns} 2\n([01]{{{columns}}}\n){{{rows}}}", out)
        walls = gridpath.parse(out).walls
        assert np.array_equal(walls, generate(family, (rows, columns), 1, 2))
        assert not walls[0, 0]
        assert not walls[-1, -1]


def test_defaults_and_squares(command):
    spelled_out = "--size", "20x20", "--seed", 1, "--k", 10, "--density", 0.3
    assert command("generate", "random") == command("generate", "random", *spelled_out)
    assert command("generate", "open", "--size", 2) == (0, "2 2 10\n00\n00\n", "")


@pytest.mark.parametrize("family", ["shielded", "sealed"])
def test_k_may_be_huge(command, family):
    out = command("generate", family, "--size", "2x3", "--k", 10**30)[1]
    assert out == f"2 3 {10**30}\n011\n110\n"


@pytest.mark.parametrize("percent", [20, 35, 40, 50])
def test_random_families_have_their_share_of_walls(percent):
    walls = generate(f"random{percent}", (200, 200), 1, 0)
    assert walls.mean() == pytest.approx(percent / 100, abs=0.01)


def test_random_takes_any_density():
    none, some, full = (generate("random", (200, 200), 1, 0, share) for share in (0, 0.7, 1))
    assert (none.sum(), full.sum()) == (0, full.size - 2)
    assert some.mean() == pytest.approx(0.7, abs=0.01)


@pytest.mark.parametrize("shape", [*SHAPES, (31, 45), (40, 40)])
def test_a_maze_is_a_tree_that_joins_the_corners(shape):
    walls = generate("maze", shape, 3, 0)
    free = walls == 0
    passages = (free[1:] & free[:-1]).sum() + (free[:, 1:] & free[:, :-1]).sum()
    assert free[::2, ::2].all()
    assert len(flood(walls)) == free.sum() == passages + 1


@pytest.mark.parametrize(("family", "barriers"), [("serpentine", 49), ("switchback", 24)])
def test_a_winding_path_crosses_the_map_between_barriers(family, barriers):
    walls = generate(family, (100, 30), 1, 0)
    crossings = barriers // 2 * 2 + 1  # odd, as the goal is on the far side
    assert walls.sum() == barriers * 29
    assert gridpath.shortest_length(walls, 0) == 100 + crossings * 29


def test_rooms_are_empty_and_some_walls_have_one_door():
    blocks = generate("rooms", (192, 160), 1, 0).reshape(12, 16, 10, 16).swapaxes(1, 2)
    assert not blocks[..., :-1, :-1].any()
    for side in (blocks[..., -1, :-1], blocks[..., :-1, -1]):
        doors = (side == 0).sum(axis=-1)
        assert doors.max() == 1
        assert doors.mean() == pytest.approx(0.55, abs=0.12)


def test_caves_have_thick_walls():
    walls = generate("caves", (200, 200), 1, 0)
    assert 0.3 < walls.mean() < 0.5
    assert (walls[1:] == walls[:-1]).mean() > 0.8  # scattered walls would give a half


def test_a_shield_takes_all_but_two_of_the_budget():
    corner = generate("shielded", (60, 50), 1, 10)[-17:, -17:].copy()
    corner[0] = corner[:, 0] = 0
    assert gridpath.min_walls(corner).walls == 8


@pytest.mark.parametrize("shape", [*SHAPES, (5, 9), (12, 12)])
@pytest.mark.parametrize("k", [0, 3, 10])
def test_sealed_has_no_path_wherever_that_is_possible(shape, k):
    walls = generate("sealed", shape, 1, k)
    between_the_corners = max(0, sum(shape) - 3)
    assert (gridpath.shortest_length(walls, k) == -1) == (between_the_corners > k)
    assert gridpath.shortest_length(walls, between_the_corners) == sum(shape) - 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "FAMILY"),
        ("mazes", "no family 'mazes'; choose open"),
        ("open --size 32769x32768", "2^30"),
        ("open --size " + "9" * 50, "2^30"),
        ("open --size 0x5", "no cells"),
        ("open --size -3", "--size"),
        ("open --size 3x4x5", "--size"),
        ("open --seed -1", "the seed is -1"),
        ("open --k -1", "K is -1"),
        ("random --density 30", "from 0 to 1"),
        ("random --density -0.1", "from 0 to 1"),
        ("random --density nan", "from 0 to 1"),
        ("random --density thick", "--density"),
        ("maze --density 0.3", "only the family random"),
    ],
)
def test_bad_arguments_get_one_line(refused, arguments, cause):
    assert cause in refused("generate", *arguments.split())


def test_help_names_every_family(command):
    out = command("generate", "--help")[1]
    assert {*FAMILIES, "Example"} <= set(re.findall(r"\w+", out))
