import io
import struct
import zlib

import numpy as np
import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

import gridpath

pytestmark = pytest.mark.filterwarnings("error")


def saved(picture, kind="PNG", **keywords):
    picture = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    picture.save(file := io.BytesIO(), kind, **keywords)
    return file.getvalue()


def painted(walls, wall=0, floor=255, dtype=np.uint8):
    return Image.fromarray(np.array([floor, wall], dtype)[np.asarray(walls, int)])


def indexed(indices, palette):
    picture = Image.fromarray(indices.astype(np.uint8))
    picture.putpalette(palette)
    return picture


def netpbm(magic, levels, white="", newline="\n"):
    head = f"{magic}\n# made by a test\n{levels.shape[1]} {levels.shape[0]}\n{white}".strip() + "\n"
    if magic in ("P5", "P6"):
        body = levels.astype(">u2" if white > 255 else "u1").tobytes()
        return head.replace("\n", newline).encode() + body
    return (head + " ".join(map(str, levels.ravel())) + "\n").replace("\n", newline).encode()


def png(width, height, depth, rows, key=None):
    chunks = [
        b"IHDR" + struct.pack(">IIB4x", width, height, depth),
        *([] if key is None else [b"tRNS" + struct.pack(">H", key)]),
        b"IDAT" + zlib.compress(rows),
        b"IEND",
    ]
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def maze(*rows):
    return np.array([[cell == "#" for cell in row] for row in rows])


BLACK, WHITE = [0, 0, 0], [255, 255, 255]
SPELLINGS = {
    **{
        f"{kind} {mode}": lambda w, kind=kind, mode=mode: saved(painted(w).convert(mode), kind)
        for kind, modes in {
            "PNG": "1 L LA P RGB RGBA",
            "GIF": "1 L P",
            "BMP": "1 L P RGB",
            "TIFF": "1 L P RGB CMYK F I",
            "PPM": "1 L RGB",
            "TGA": "L RGB",
            "XBM": "1",
        }.items()
        for mode in modes.split()
    },
    "WebP": lambda w: saved(painted(w), "WEBP", lossless=True),
    "JPEG": lambda w: saved(painted(w), "JPEG", quality=95),
    "white first": lambda w: saved(indexed(w, WHITE + BLACK)),
    "black first": lambda w: saved(indexed(~w, BLACK + WHITE), "GIF"),
    "clear index": lambda w: saved(indexed(w, BLACK * 2), transparency=0),
    "faint index": lambda w: saved(indexed(w, BLACK * 2), transparency=bytes([40, 220])),
    "clear GIF": lambda w: saved(indexed(w, BLACK * 2), "GIF", transparency=0, optimize=False),
    "clear grey": lambda w: saved(painted(w, 0, 9), transparency=9),
    "clear colour": lambda w: saved(painted(w, BLACK, [1, 2, 3]), transparency=(1, 2, 3)),
    "clear 16-bit": lambda w: saved(painted(w, 0, 300, np.uint16), transparency=300),
    "RGBA": lambda w: saved(painted(w, [0, 0, 0, 255], [0, 0, 0, 0])),
    "LA": lambda w: saved(painted(w, [0, 200], [0, 50])),
    "colours": lambda w: saved(painted(w, [0, 0, 255], [0, 255, 0])),
    "either side of half": lambda w: saved(painted(w, 127, 128)),
    "16-bit": lambda w: saved(painted(w, 32767, 32768, np.uint16)),
    "16-bit TIFF": lambda w: saved(painted(w, 300, 60000, ">u2"), "TIFF"),
    "float": lambda w: saved(painted(w, 0.2, 0.9, np.float32), "TIFF"),
    "P1": lambda w: netpbm("P1", w * 1),
    "P2": lambda w: netpbm("P2", ~w * 15, 15, "\r\n"),
    "P3": lambda w: netpbm("P3", np.dstack([~w * 1000] * 3), 1000),
    "P5 of 1": lambda w: netpbm("P5", ~w * 1, 1),
    "P5 of 1023": lambda w: netpbm("P5", np.where(w, 400, 600), 1023),
    "P5 of 65535": lambda w: netpbm("P5", np.where(w, 400, 60000), 65535),
    "P5 from Windows": lambda w: netpbm("P5", ~w * 255, 255, "\r\n"),
    "P6 of 65535": lambda w: netpbm("P6", np.dstack([~w * 65535] * 3), 65535),
}
MAZE = maze("###.#", "#...#", "..#.#", "#####")
COLOURS = saved(np.array([[[255, 0, 0], BLACK, [90] * 3], [WHITE, WHITE, [0, 0, 255]]], np.uint8))


@pytest.mark.parametrize("spelling", SPELLINGS)
@settings(max_examples=12)
@given(walls=strategies.walls())
def test_round_trip(spelling, walls):
    assert np.array_equal(gridpath.parse(SPELLINGS[spelling](walls)).walls, walls)


def test_a_transparent_level_of_two_bits():
    assert gridpath.parse(png(2, 1, 2, b"\0\x10", key=1)).walls.tolist() == [[1, 0]]


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(kind, orientation):
    picture = painted(MAZE)
    picture.getexif()[274] = orientation
    grid = gridpath.parse(saved(picture, kind, exif=picture.getexif()))
    assert np.array_equal(grid.walls, np.asarray(ImageOps.exif_transpose(picture)) == 0)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "TIFF"])
def test_a_frame_must_be_chosen(kind):
    data = saved(painted(MAZE), kind, save_all=True, append_images=[painted(~MAZE)])
    with pytest.raises(gridpath.GridError, match="2 frames; choose one with --layer"):
        gridpath.parse(data)
    assert np.array_equal(gridpath.parse(data, layer="1").walls, MAZE)
    assert np.array_equal(gridpath.parse(data, layer="2").walls, ~MAZE)


@given(st.integers(4, 9), st.integers(4, 9), st.data())
def test_two_gaps_are_the_ends(height, width, data):
    walls = np.ones((height, width), bool)
    walls[1:-1, 1:-1] = False
    border = st.sampled_from([tuple(cell) for cell in np.argwhere(walls).tolist()])
    first, second = sorted(data.draw(st.sets(border, min_size=2, max_size=2)))
    walls[first] = walls[second] = False
    grid = gridpath.parse(saved(painted(walls)))
    are_apart = np.abs(np.subtract(first, second)).sum() > 1
    assert grid.starts + grid.goals == ((first, second) if are_apart else ())


@pytest.mark.parametrize(
    ("wall", "floor", "options"),
    [
        (255, 0, {"invert": True}),
        (200, 255, {"threshold": 0.1}),
        (255, 0, {"wall": 255}),
        (255, 0, {"wall": "white"}),
        (255, 0, {"wall": 0, "invert": True}),
        (3, 0, {"values": "hardness"}),
    ],
)
def test_gaps_follow_the_options(wall, floor, options):
    grid = gridpath.parse(saved(painted(MAZE, wall, floor)), **options)
    assert np.array_equal(grid.walls, MAZE)
    assert (grid.starts, grid.goals) == (((0, 3),), ((2, 0),))


def test_a_wide_gap_is_one_end_even_round_a_corner():
    grid = gridpath.parse(saved(painted(maze("..####", ".....#", "#....#", "###..#"))))
    assert (grid.starts, grid.goals) == (((0, 0), (0, 1), (1, 0)), ((3, 3), (3, 4)))


@pytest.mark.parametrize("rows", [("#.#.#", "#...#", "##.##"), ("..#..", ".....", "..#..")])
def test_other_borders_give_no_ends(rows):
    assert gridpath.parse(saved(painted(maze(*rows)))).starts == ()


def test_a_path_is_not_sent_round_a_maze_by_its_margin(command, save):
    data = saved(painted(np.pad(MAZE, 2)))
    grid = gridpath.parse(data)
    with pytest.raises(gridpath.GridError, match="open margin"):
        gridpath.solve(grid)
    assert gridpath.solve(grid, start=(2, 5), goal=(4, 2)).length == 6
    assert gridpath.solve(gridpath.parse(data, cell=1)).length == 16
    status, out, _ = command("info", save(data, "maze.png"), "--start", "2,5")
    assert (status, "start    2,5\ngoal     not known: the maze" in out) == (0, True)


@pytest.mark.parametrize(("wall", "floor"), [(1, 0), (160, 255)])
def test_walls_that_are_too_faint_must_be_named(wall, floor):
    data = saved(painted(MAZE, wall, floor))
    with pytest.raises(gridpath.GridError, match=r"every pixel is .*--wall"):
        gridpath.parse(data)
    assert np.array_equal(gridpath.parse(data, wall=wall).walls, MAZE)


def test_white_is_not_guessed():
    data = saved(painted(MAZE, 3, 40, np.float32), "TIFF")
    with pytest.raises(gridpath.GridError, match="does not say which is white"):
        gridpath.parse(data)
    assert np.array_equal(gridpath.parse(data, wall=3).walls, MAZE)


@pytest.mark.parametrize("quality", [60, 90])
@pytest.mark.parametrize("ink", [(237, 28, 36), (255, 0, 0), (200, 30, 30)])
def test_a_name_matches_what_is_plainly_of_that_colour(ink, quality):
    pixels = np.full((29, 43, 3), 255, np.uint8)
    pixels[:, 20:23], pixels[3:9, 3:10], pixels[19:26, 30:37] = 0, (34, 177, 76), ink
    data = saved(pixels, "JPEG", quality=quality)
    grid = gridpath.parse(data, start="green", goal="red")
    assert ((5, 6) in grid.starts, (22, 33) in grid.goals) == (True, True)
    assert (gridpath.solve(grid, 2).found, gridpath.solve(grid, 3).found) == (False, True)
    assert gridpath.parse(data, solid="red").solid[20:25, 31:36].all()
    assert not gridpath.parse(data, wall="black").walls[:, 23:].any()
    assert gridpath.parse(data, wall="black").walls[:, 20:23].all()


@pytest.mark.parametrize(
    ("options", "walls"),
    [({}, [0, 1, 1]), ({"threshold": 0.9}, [0, 1, 0]), ({"wall": 90}, [0, 0, 1])],
)
def test_colours_name_the_ends(options, walls):
    grid = gridpath.parse(COLOURS, start="#FF0000", goal="blue", **options)
    assert grid.walls.tolist() == [walls, [0, 0, 0]]
    assert (grid.starts, grid.goals) == (((0, 0),), ((1, 2),))


def test_levels_are_those_of_the_file():
    levels = np.array([[0, 3], [9, 1]])
    assert np.array_equal(gridpath.parse(netpbm("P5", levels, 9), values="cost").costs, levels)
    assert np.array_equal(gridpath.parse(netpbm("P2", levels, 9), solid=3).solid, levels == 3)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (COLOURS, {"threshold": 128}, "0 to 1"),
        (COLOURS, {"threshold": 0.5, "solid": 0}, "by colour"),
        (COLOURS, {"threshold": 0.5, "values": "cost"}, "cannot go with --values"),
        (COLOURS, {"wall": "#"}, "names no pixel"),
        (COLOURS, {"start": "lime"}, "'lime' is neither"),
        (b"01\n10", {"format": "image"}, "text, not an image"),
        (b"\x7fELF" + bytes(100), {}, "binary file of no kind that holds a map"),
        (saved(painted(MAZE), "EPS") + b"\0", {}, "binary file of no kind that holds a map"),
        (COLOURS[:20], {}, "image cannot be read"),
        (png(2, 2, 8, b"\0\xff\xff"), {}, "cut short"),
        (png(10**9, 10**9, 1, b""), {}, "past the limit"),
        (png(30000, 30000, 8, b""), {}, "too few"),
        (b"P5 1000000000 1000000000 255 ", {}, "past the limit"),
        (b"P5 2 2 255 abc", {}, "4 levels, not 3"),
        (b"P5 2 1 255 abc", {}, "more than the 1x2"),
        (b"P2 2 1 9 1 10", {}, "level 10"),
        (b"P2 2 1 9 1 x", {}, "'x' among its levels"),
        (saved(painted(MAZE, -1, 1, np.float32), "TIFF"), {}, "negative"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, options, message):
    with pytest.raises(gridpath.GridError, match=message):
        gridpath.parse(data, **options)


@pytest.mark.parametrize(("kind", "limit"), [("PNG", 1), ("TIFF", 15)])
def test_the_limit_of_pillow_is_neither_heard_nor_changed(monkeypatch, kind, limit):
    data = saved(painted(MAZE), kind)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", limit)
    assert np.array_equal(gridpath.parse(data).walls, MAZE)
    assert limit == Image.MAX_IMAGE_PIXELS
