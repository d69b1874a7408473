"""A map and an answer as text. Every kind of cell has its own character, so colour is an extra."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.pictures.scene import Cells, Scene


class Look(NamedTuple):
    name: str
    plain: str  # two characters; a narrow picture uses the first
    blocks: str  # the same, where the terminal has block characters
    colour: str  # SGR parameters


# In the legend's order. An end in lower case stands on a broken wall, or shares its place with one.
LOOKS = {
    "start": Look("start", "S ", "S ", "1;38;5;16;48;5;43"),
    "goal": Look("goal", "G ", "G ", "1;38;5;16;48;5;227"),
    "ends": Look("both ends", "B ", "B ", "1;38;5;16;48;5;227"),
    "broken start": Look("start+broken", "s ", "s ", "1;38;5;16;48;5;208"),
    "broken goal": Look("goal+broken", "g ", "g ", "1;38;5;16;48;5;208"),
    "broken ends": Look("both ends+broken", "b ", "b ", "1;38;5;16;48;5;208"),
    "path": Look("path", "* ", "* ", "1;38;5;231;48;5;25"),
    "broken": Look("broken", "X ", "X ", "1;38;5;16;48;5;208"),
    "reached": Look("reached", "~ ", "~ ", "38;5;16;48;5;153"),
    "reached wall": Look("reached wall", "%%", "%%", "38;5;16;48;5;67"),
    "solid": Look("solid", "@@", "██", ""),
    "wall": Look("wall", "##", "▒▒", "38;5;245"),
    "mixed": Look("some walls", ". ", ". ", "38;5;245"),
    "open": Look("", ". ", ". ", "38;5;245"),
    "clear": Look("", "  ", "  ", ""),  # a block of open cells; busier ground would hide the path
}
CODES = {kind: code for code, kind in enumerate(LOOKS)}
FEWEST_COLUMNS = 40
FEWEST_MIXED = 0.1  # the share of walls from which a block is not shown as open


def render(scene: Scene, window: tuple[int, int], *, colour: bool, blocks: bool) -> str:
    """Fit the map into `window`, as (columns, lines), and add one line of legend."""
    block, is_wide = _fit(scene.grid.shape, window)
    codes = _codes(scene, block)
    glyphs = [(look.blocks if blocks else look.plain)[: 1 + is_wide] for look in LOOKS.values()]
    styles = [look.colour if colour else "" for look in LOOKS.values()]
    lines = []
    for row in codes:
        firsts = np.flatnonzero(np.diff(row, prepend=-1))
        runs = zip(row[firsts].tolist(), np.diff(firsts, append=len(row)).tolist(), strict=True)
        lines.append("".join(_styled(glyphs[c] * count, styles[c]) for c, count in runs).rstrip())

    names = [look.name for look in LOOKS.values()]
    shown = [code for code in np.unique(codes).tolist() if names[code]]
    scale = [] if block == (1, 1) else [f"({block[0]}x{block[1]} cells each)"]
    # In a narrow window the plain terrain, which explains itself, leaves the legend first.
    while shown and shown[-1] >= CODES["wall"]:
        if len("  ".join([f"? {names[code]}" for code in shown] + scale)) <= window[0]:
            break
        shown.pop()
    entries = [f"{_styled(glyphs[code][0], styles[code])} {names[code]}" for code in shown]
    return "\n".join([*lines, "  ".join(entries + scale)])


def _styled(text: str, style: str) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if style else text


def _fit(shape: tuple[int, ...], window: tuple[int, int]) -> tuple[tuple[int, int], bool]:
    """The rows and columns of cells that share a place, and whether it is two characters wide."""
    (rows, columns), (width, height) = shape, (max(1, side) for side in window)
    down, across = -(-rows // height), -(-columns // width)
    # A character is twice as tall as wide. Keep that shape, unless it leaves too few columns.
    across = max(across, min(down // 2, columns // FEWEST_COLUMNS))
    return (down, across), down == 1 and 2 * columns <= width


def _codes(scene: Scene, block: tuple[int, int]) -> NDArray[np.int8]:
    """The kind of each place. Later kinds cover earlier ones, so no mark is lost to terrain."""
    grid = scene.grid
    solid = 0 if grid.solid is None else _share(grid.solid, block)
    closed = _share(grid.walls if grid.solid is None else grid.walls | grid.solid, block)
    codes = np.full(closed.shape, CODES["open" if block == (1, 1) else "clear"], np.int8)
    codes[closed >= FEWEST_MIXED] = CODES["mixed"]
    codes[closed > 0.5] = CODES["wall"]
    codes[(closed > 0.5) & (solid > closed / 2)] = CODES["solid"]
    if scene.reached is not None:
        is_reached = _share(scene.reached, block) > 0
        codes[is_reached] = CODES["reached"]
        codes[is_reached & (closed > 0.5)] = CODES["reached wall"]

    def holds(cells: Cells) -> NDArray[np.bool_]:
        places = np.zeros(codes.shape, bool)
        places[tuple((cells // block).T)] = True
        return places

    broken, starts, goals = holds(scene.broken), holds(scene.starts), holds(scene.goals)
    codes[holds(scene.path)] = CODES["path"]
    codes[broken] = CODES["broken"]
    for kind, places in (("start", starts), ("goal", goals), ("ends", starts & goals)):
        codes[places] = CODES[kind]
        codes[places & broken] = CODES[f"broken {kind}"]
    return codes


def _share(flags: NDArray[np.bool_], block: tuple[int, int]) -> NDArray[np.float64]:
    """The part of each block's cells that is set."""
    (rows, columns), (down, across) = flags.shape, block
    tops, lefts = np.arange(0, rows, down), np.arange(0, columns, across)
    counts = [np.add.reduceat(flags[top : top + down].sum(0, np.int64), lefts) for top in tops]
    sizes = np.outer(np.diff(tops, append=rows), np.diff(lefts, append=columns))
    shares: NDArray[np.float64] = np.array(counts) / sizes
    return shares
