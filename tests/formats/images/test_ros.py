import io
import json
import os

import numpy as np
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import gridpath
from gridpath import formats
from gridpath.formats.images.ros import named_files
from gridpath.formats.options import Options
from gridpath.formats.source import Source

pytestmark = pytest.mark.filterwarnings("error")

SETTINGS = {
    "image": "map.png",
    "resolution": 0.05,
    "origin": [0, 0, 0],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.196,
}
LEVELS = [[0, 205, 254]]
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


def yaml_of(**changes):
    pairs = (SETTINGS | changes).items()
    return "".join(f"{key}: {value}\n" for key, value in pairs if value is not None)


def picture(levels, mode=None, kind="PNG"):
    image = Image.fromarray(np.array(levels, np.uint8))
    image.convert(mode or image.mode).save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.fixture
def load(save):
    def run(text=None, levels=LEVELS, **options):
        save(picture(levels), "map.png")
        return gridpath.load(save(text or yaml_of(), "map.yaml"), **options)

    return run


@given(
    strategies.walls(),
    strategies.generators,
    st.sampled_from(["0", "1", "true", "False"]),
    st.sampled_from([None, "trinary", "scale"]),
    st.sampled_from([("L", "PPM"), ("L", "BMP"), ("P", "PNG"), ("RGB", "PNG"), ("RGBA", "PNG")]),
    st.sampled_from(["\n", "\r\n", "  # a remark\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_round_trip(walls, rng, negate, mode, kind, newline, encoding):
    levels = np.where(walls, rng.integers(0, 205, walls.shape), rng.integers(206, 256, walls.shape))
    files = {"map.png": picture(255 - levels if negate in ("1", "true") else levels, *kind)}
    text = yaml_of(negate=negate, mode=mode).replace("\n", newline)
    grid = formats.read(text.encode(encoding), "map.yaml", Options(), files.__getitem__)
    assert np.array_equal(grid.walls, walls)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(SETTINGS),
        "%YAML:1.0\n---\n" + yaml_of().replace(": ", ":\t"),
        f"My robot made this\n```yaml\n{yaml_of()}```\nThanks\n",
        yaml_of(origin="!!python/tuple [0, 0, 0]", free_thresh="196e-3", resolution=None),
        yaml_of(negate=None),
        yaml_of(image="/gone/maps/map.png"),
        yaml_of(image=r"C:\Users\me\map.png"),
        yaml_of(image=r".\map.png"),
    ],
)
def test_spellings(load, text):
    assert load(text).walls.tolist() == [[1, 1, 0]]


def test_unknown_cells(load):
    assert "1 unknown cells as walls" in load().notes[0]
    assert load(unknown="free").walls.tolist() == [[1, 0, 0]]
    assert load(unknown="solid").solid.tolist() == [[0, 1, 0]]
    assert load(yaml_of(free_thresh=0.25), [[0, 204, 206]]).walls.tolist() == [[1, 0, 0]]


def test_a_level_at_a_threshold_is_known(load):
    text = yaml_of(occupied_thresh=0.6, free_thresh=0.2)
    grid = load(text, [[102, 103, 203, 204]], unknown="solid")
    assert (grid.walls.tolist(), grid.solid.tolist()) == ([[1, 0, 0, 0]], [[0, 1, 1, 0]])


def test_graded_cells(load):
    # 205 scales to 0.02 of 100, and 204 to 0.9.
    scale, levels = yaml_of(mode="scale"), [[0, 128, 204, 205, 255]]
    grid = load(scale, levels)
    assert grid.walls.tolist() == [[1, 1, 1, 0, 0]]
    assert "2 graded cells as walls" in grid.notes[0]
    grid = load(scale, levels, unknown="free")
    assert grid.walls.tolist() == [[1, 0, 0, 0, 0]]
    assert "2 graded cells as free" in grid.notes[0]
    unknown, graded = load(yaml_of(mode="raw"), [[0, 50, 60, 255]]).notes
    assert ("1 unknown" in unknown, "2 graded" in graded) == (True, True)


@pytest.mark.parametrize("changes", [{"free_thresh": 0.25}, {"occupied_thresh": 0.1}])
def test_grey_205_is_unknown_whatever_the_thresholds(load, changes):
    text = yaml_of(**changes)
    assert load(text).walls.tolist() == [[1, 1, 0]]
    assert load(text, unknown="solid").solid.tolist() == [[0, 1, 0]]
    grid = load(text, unknown="free")
    assert (grid.walls.tolist(), grid.notes) == ([[1, 0, 0]], ())


@given(strategies.generators, st.integers(2, 5))
def test_any_wall_pixel_makes_its_cell_a_wall(rng, side):
    levels = rng.choice([0, 205, 254], (4 * side, 5 * side), p=[0.03, 0.03, 0.94])
    options, files = Options(cell=side, unknown="solid"), {"map.png": picture(levels)}
    grid = formats.read(yaml_of(), "map.yaml", options, files.__getitem__)
    blocks = levels.reshape(4, side, 5, side)
    solid = np.zeros(grid.shape, bool) if grid.solid is None else grid.solid
    assert np.array_equal(solid, (blocks == 205).any((1, 3)))
    assert np.array_equal(grid.walls | solid, (blocks < 254).any((1, 3)))


def test_raw_levels_are_percent(load):
    grid = load(yaml_of(mode="raw"), [[0, 19, 50, 100, 101, 255]], unknown="solid")
    assert grid.walls.tolist() == [[0, 0, 0, 1, 0, 0]]
    assert grid.solid.tolist() == [[0, 0, 1, 0, 1, 1]]


@pytest.mark.parametrize("options", [{}, {"start": "#ffffff"}])
def test_colours_are_averaged_and_transparent_is_unknown(load, options):
    levels = [[[0, 255, 0, 255], [0, 0, 0, 255], [0, 0, 0, 0], [255] * 4]]
    grid = load(levels=levels, unknown="solid", **options)
    assert (grid.walls.tolist(), grid.solid.tolist()) == ([[1, 1, 0, 0]], [[0, 0, 1, 0]])


def test_options_replace_the_thresholds(load):
    assert load(levels=[[0, 200, 205]], threshold=0.5).walls.tolist() == [[1, 0, 1]]
    assert load(wall=205).walls.tolist() == [[0, 1, 0]]
    with pytest.raises(gridpath.GridError, match="--unknown does not apply"):
        load(threshold=0.5, unknown="free")


def test_the_named_image_comes_before_one_beside_the_map(load, save):
    other = save(picture([[255]]), "other/map.png")
    assert load(yaml_of(image=other)).shape == (1, 1)
    assert "read 'map.png' instead" in load(yaml_of(image="old/map.png")).notes[0]


def test_the_image_is_not_turned(load, save):
    image = Image.fromarray(np.array(LEVELS, np.uint8))
    image.getexif()[274] = 6
    image.save(save(b"", "turned.png"), exif=image.getexif())
    assert load(yaml_of(image="turned.png")).shape == (1, 3)


def test_named_files():
    paths = named_files(Source(yaml_of(image=r"old\a.pgm"), "maps/a.yaml"))
    assert paths == [os.path.join("maps", name) for name in ("old/a.pgm", "a.pgm")]
    assert named_files(Source("a: 1", "a.yaml")) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (yaml_of(image=None, free_thresh=None), "needs a value for image, free_thresh"),
        (yaml_of(image="gone.pgm"), "names the file 'gone.pgm'"),
        (yaml_of(image="."), "not a file"),
        (yaml_of(image="map.yaml"), "its image 'map.yaml'"),
        (yaml_of(image="!!python/object/apply:os.getcwd []"), "image must be a single value"),
        (yaml_of(negate=2), "negate is '2'"),
        (yaml_of(mode="fuzzy"), "mode is 'fuzzy'"),
        (yaml_of(occupied_thresh=65), "from 0 to 1"),
        (yaml_of() + "negate: 1\n", "given twice"),
        (yaml_of(negate=None) + "negate 1\n", "not valid YAML"),
        (yaml_of() + LAUGHS, "alias"),
        (yaml_of(origin="[" * 100_000), "nest"),
    ],
    ids=lambda value: value[-24:],
)
def test_refusals(load, text, message):
    with pytest.raises(gridpath.GridError, match=message):
        load(text)


def test_text_alone_has_no_image():
    with pytest.raises(gridpath.GridError, match="must be read from a file"):
        gridpath.parse(yaml_of())
