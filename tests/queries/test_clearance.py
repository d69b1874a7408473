"""On real robot maps, no point of a path or of a leg is nearer to a wall than the radius."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from reference import clearance

import gridpath

ROOT = Path(__file__).parents[2]
ROS = ROOT.parent / "shared" / "data" / "ros"

pytestmark = pytest.mark.skipif(not ROS.exists(), reason="needs the public ROS maps")


def assert_clear(blocked, points, radius):
    """The lines that join the points keep away from the blocked cells and the map's edge."""
    obstacles = np.argwhere(np.pad(blocked, 1, constant_values=True)) - 1
    is_turn = np.r_[True, np.diff(points, 2, axis=0).any(1), True][: len(points)]
    for a, b in pairwise(points[is_turn]):
        low, high = np.minimum(a, b) - radius - 1, np.maximum(a, b) + radius + 1
        near = obstacles[((obstacles >= low) & (obstacles <= high)).all(1)]
        assert clearance(a, b, near) >= radius - 1e-9


@pytest.mark.parametrize("path", sorted(ROS.glob("*.yaml")), ids=lambda path: path.name)
def test_random_queries_keep_their_radius(path):
    grid, rng, found = gridpath.load(path), np.random.default_rng(0), 0
    free = np.argwhere(~grid.walls)
    while found < 6:
        radius, (start, goal) = rng.uniform(0.1, 7), rng.choice(free, 2)
        moves = (4, "octile")[found % 2]
        if result := gridpath.solve(grid, start=start, goal=goal, moves=moves, radius=radius):
            found += 1
            assert_clear(grid.walls, result.path, radius)
            assert_clear(grid.walls, gridpath.waypoints(grid, result), radius)


def test_the_example_robot_keeps_clear_of_walls_and_unknown_space(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = ROOT / "examples" / "robot.py"
    code = example.read_text("utf-8").replace("office.yaml", "depot.yaml")
    # The straight way between these two leads through shelves, whose insides are unknown.
    code = re.sub("DOCK, DESK = .*", "DOCK, DESK = (-5, -5.5), (21, -2)", code)
    exec(code, names := {"__file__": str(ROS / "robot.py")})
    pixels = np.array(Image.open(ROS / "depot.pgm"))
    assert (pixels == 205).any()
    for points in names["route"].path, names["waypoints"]:
        assert_clear(pixels <= 205, points, names["RADIUS"] / 0.05)
