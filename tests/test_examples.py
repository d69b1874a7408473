"""Each example program runs, from any folder, and prints what it promises."""

import doctest
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gridpath

EXAMPLES = Path(__file__).parent.parent / "examples"
OUTPUTS = {
    "chase.py": [
        "a giant would stop short at (1, 3)",
        "frame 1: the orc smashes the wall at (4, 1)",
        "frame 1: the troll smashes the wall at (2, 1)",
        "frame ...: the troll smashes the wall at (...)",
        "frame 12: the troll reaches the player",
        "frame 14: the orc reaches the player",
        "frame ...: the rat reaches the player",
    ],
    "choose_k.py": [
        "K=0: 68 cells",
        "K=1: 34 cells",
        "K=2: 16 cells",
        "best is K=1, breaking [[5, 0]]",
    ],
    "tactics.py": [
        "keys: 0, cells in range: 38",
        "keys: 1, cells in range: 39",
        ". 6 . 4 1 2 3 4 5",
        "6 5 6 3 0 1 . 5 6",
        "5 4 3 2 1 2 . 6 .",
        "6 5 4 3 2 3 4 . .",
        ". . . 4 3 4 5 6 .",
        ". . 6 5 4 5 6 . .",
        "cost 6, keys used 1: (1, 4) ... (4, 6) (4, 7)",
    ],
    "robot.py": [
        "drive to (-0.275, 3.025)",
        "...",
        "drive to (6.225, 3.025)",
        "9... m, against 10.1 m from cell to cell",
    ],
}


def check(folder, name, capsys):
    """Dots stand for what may differ among tied paths."""
    runpy.run_path(str(folder / name), run_name="__main__")
    out, expected = capsys.readouterr().out, "\n".join([*OUTPUTS[name], ""])
    assert doctest.OutputChecker().check_output(expected, out, doctest.ELLIPSIS), out


@pytest.fixture(autouse=True)
def elsewhere(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_example_prints_its_story(name, capsys):
    check(EXAMPLES, name, capsys)


def test_the_landscape_has_three_rivers_and_a_lake():
    pytest.importorskip("rasterio")
    runpy.run_path(str(EXAMPLES / "landscape.py"), run_name="__main__")
    land, heights = (gridpath.load(f"{name}.tif", values="cost") for name in ("land", "heights"))
    rivers = gridpath.load("rivers.tif")
    assert (land.shape, land.resolution) == (heights.shape, 30) == (rivers.shape, 30)
    assert np.count_nonzero(np.diff(rivers.walls[-1])) == 2 * 3
    assert 0 < land.solid.mean() < 0.05


def test_the_robot_takes_a_map_with_no_unknown_cells(capsys, tmp_path):
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples")
    pixels = np.array(Image.open(folder / "office.png"))
    assert (pixels == 205).any()
    Image.fromarray(pixels * (pixels != 205)).save(folder / "office.png")
    check(folder, "robot.py", capsys)
    assert (tmp_path / "route.png").exists()
