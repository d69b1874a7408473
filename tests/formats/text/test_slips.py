"""One slip of the hand gives the same map or an error, and never a map of another size."""

import contextlib

import pytest

import gridpath

CELLS = [[0, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize(
    "text",
    [
        '["..#", "#..",\n "..."]',
        "[[0,0,1], [1,0,0],\n [0,0,0]]",
        "((0,0,1), (1,0,0),\n (0,0,0))",
        "{{0,0,1},\n {1,0,0},\n {0,0,0}}",
        "array([[0, 0, 1],\n [1, 0, 0],\n [0, 0, 0]], dtype=uint8)",
        "[[False, False, True],\n [True, False, False],\n [False, False, False]]",
    ],
)
def test_a_stray_bracket_or_hash_loses_no_row(text):
    assert gridpath.parse(text).shape == (3, 3)
    for at in range(len(text)):
        for stray in "])}#":
            slipped = text[:at] + stray + text[at:]
            with contextlib.suppress(gridpath.GridError):
                assert gridpath.parse(slipped).shape == (3, 3), slipped


@pytest.mark.parametrize(
    "text",
    [
        "_ _ X\nX _ _\n_ X _",
        ". . #\n# . .\n. # .",
        "0,0,1,\n1,0,0,\n0,0,0,",
        "FALSE,FALSE,TRUE\nTRUE,FALSE,FALSE\nTRUE,TRUE,FALSE",
    ],
)
def test_one_typo_keeps_the_size(text):
    assert gridpath.parse(text).shape == (3, 3)
    for at in range(len(text) + 1):
        for typed in ("", "_", "X", "#", ".", "1"):
            for lost in (0, 1):
                slipped = text[:at] + typed + text[at + lost :]
                with contextlib.suppress(gridpath.GridError):
                    assert gridpath.parse(slipped).shape == (3, 3), slipped


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("[ # 0 1 2\n[0,0,1], # the start is (0, 0)\n[1,0,0], # 1\n]", {}),
        ("1) np.array(((0,0,1), (1,0,0)))", {}),
        ("0,0,1,\n1,0,0,1", {"frame": "skip"}),
        ("0,0,1\n1,0,", {"frame": "keep"}),
        (". #\n#.", {"format": "drawn"}),
        ("._#\n# .", {"format": "drawn"}),
        ("Version 2\n2 3 1\n001\n100", {}),
        ("\n\nP1\n3 2\n0 0 1\n1 0 0", {}),
        ("P1\n3 2\n0 0 1\n1 0 0".encode("utf-16-le"), {}),
    ],
)
def test_what_only_looks_like_a_slip_is_read(text, options):
    assert gridpath.parse(text, **options).walls.tolist() == CELLS


def test_a_small_drawing_may_have_both_spaces_and_dots():
    assert gridpath.parse("._ #").walls.tolist() == [[0, 0, 0, 1]]
    assert gridpath.parse("# #\n#.#").walls.tolist() == [[1, 0, 1], [1, 0, 1]]


def test_a_header_gives_back_trimmed_columns():
    grid = gridpath.parse("2 4 1\n# #\n #")
    assert (grid.walls.tolist(), grid.k) == ([[1, 0, 1, 0], [0, 1, 0, 0]], 1)
    assert "width of 4" in grid.notes[0]
    for text in ("3 4\n###\n# #\n###", "2 4\n#.#\n.#.", "2 99999999\n# #\n #"):
        with pytest.raises(gridpath.GridError, match="the header says"):
            gridpath.parse(text)


def test_what_stands_beside_a_list_is_noted():
    assert "Size: 1x1" in gridpath.parse("Size: 1x1\n[[0]]").notes[-1]
