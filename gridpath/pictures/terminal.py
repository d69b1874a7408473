"""Draw a map and an answer as text. Each kind of cell has a character, so colour is optional."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.model.body import POINT
from gridpath.model.surface import is_shifted
from gridpath.pictures import masks
from gridpath.pictures.edges import BREAKABLE, CLOSED, FREE
from gridpath.pictures.masks import Cells, Mask
from gridpath.pictures.scene import Scene


class Look(NamedTuple):
    name: str
    plain: str  # two characters; a narrow picture uses the first
    blocks: str  # the same, where the terminal has block characters
    colour: str  # SGR parameters


# These are in the legend's order. A start or goal in lower case is also a broken wall.
LOOKS = {
    "start": Look("start", "S ", "S ", "1;38;5;16;48;5;43"),
    "goal": Look("goal", "G ", "G ", "1;38;5;16;48;5;227"),
    "ends": Look("both ends", "B ", "B ", "1;38;5;16;48;5;227"),
    "broken start": Look("start+broken", "s ", "s ", "1;38;5;16;48;5;208"),
    "broken goal": Look("goal+broken", "g ", "g ", "1;38;5;16;48;5;208"),
    "broken ends": Look("both ends+broken", "b ", "b ", "1;38;5;16;48;5;208"),
    "missed": Look("goal, missed", "G ", "G ", "1;38;5;16;48;5;227"),
    "stop": Look("stops short", "E ", "E ", "1;38;5;16;48;5;214"),
    "broken stop": Look("stops short+broken", "e ", "e ", "1;38;5;16;48;5;208"),
    "stuck": Look("start+stops short", "B ", "B ", "1;38;5;16;48;5;214"),
    "broken stuck": Look("start+stops short+broken", "b ", "b ", "1;38;5;16;48;5;208"),
    "waypoint": Look("waypoint", "W ", "W ", "1;38;5;25;48;5;231"),
    "link in": Look("takes a link", "( ", "( ", "1;38;5;231;48;5;91"),
    "link out": Look("leaves a link", ") ", ") ", "1;38;5;231;48;5;91"),
    "leg": Look("leg", "+ ", "+ ", "1;38;5;231;48;5;32"),
    "path": Look("path", "* ", "* ", "1;38;5;231;48;5;25"),
    "broken": Look("broken", "X ", "X ", "1;38;5;16;48;5;208"),
    "crossing": Look("crossing", "X ", "X ", "1;38;5;16;48;5;208"),
    "crossed": Look("past a broken thin wall", "x ", "x ", "1;38;5;16;48;5;208"),
    "body": Look("body", "O ", "O ", "38;5;16;48;5;117"),
    "swept": Look("swept", "o ", "o ", "38;5;16;48;5;153"),
    "reached": Look("reached", "~ ", "~ ", "38;5;16;48;5;153"),
    "reached wall": Look("reached wall", "%%", "%%", "38;5;16;48;5;67"),
    "|": Look("thin wall on the right", "| ", "| ", "1"),
    "_": Look("thin wall below", "_ ", "_ ", "1"),
    ":": Look("breakable on the right", ": ", ": ", "1;38;5;175"),
    ",": Look("breakable below", ", ", ", ", "1;38;5;175"),
    **{arrow: Look("one way", f"{arrow} ", f"{arrow} ", "1;38;5;214") for arrow in "<>^v"},
    "=": Look("thin walls", "= ", "= ", "1;38;5;175"),
    "link": Look("link", "L ", "L ", "1;38;5;134"),
    "solid": Look("solid", "@@", "██", ""),
    "wall": Look("wall", "##", "▒▒", "38;5;245"),
    "mixed": Look("some walls", ". ", ". ", "38;5;245"),
    "open": Look("", ". ", ". ", "38;5;245"),
    "clear": Look("", "  ", "  ", ""),  # a block of open cells; busier ground would hide the path
}
CODES = {kind: code for code, kind in enumerate(LOOKS)}
# How a cell with just one thin wall looks, by the wall's kind and the move that crosses it.
THIN_WALLS: dict[tuple[tuple[int, int], tuple[int, ...]], str] = {
    ((CLOSED, CLOSED), (0, 1)): "|",
    ((CLOSED, CLOSED), (1, 0)): "_",
    ((BREAKABLE, BREAKABLE), (0, 1)): ":",
    ((BREAKABLE, BREAKABLE), (1, 0)): ",",
    ((FREE, CLOSED), (0, -1)): "<",
    ((FREE, CLOSED), (0, 1)): ">",
    ((FREE, CLOSED), (-1, 0)): "^",
    ((FREE, CLOSED), (1, 0)): "v",
}
FEWEST_COLUMNS = 40
FEWEST_MIXED = 0.1  # the share of walls from which a block is not shown as open


def render(scene: Scene, window: tuple[int, int], *, colour: bool, blocks: bool) -> str:
    """Fit the map into `window`, as (columns, lines), and add one line of legend."""
    layout = scene.grid.hex or ""
    # Rows of hexagons are shifted by one character, which needs room in the window.
    has_rows = layout.endswith("r")
    block, is_wide = _fit(scene.grid.shape, (window[0] - has_rows, window[1]))
    codes = _codes(scene, block)
    glyphs = [(look.blocks if blocks else look.plain)[: 1 + is_wide] for look in LOOKS.values()]
    styles = [look.colour if colour else "" for look in LOOKS.values()]
    lines = []
    for row in codes:
        firsts = np.flatnonzero(np.diff(row, prepend=-1))
        runs = zip(row[firsts].tolist(), np.diff(firsts, append=len(row)).tolist(), strict=True)
        lines.append("".join(_styled(glyphs[c] * count, styles[c]) for c, count in runs).rstrip())
    if has_rows and is_wide:
        shifts = is_shifted(layout, np.arange(len(lines))).tolist()
        lines = [" " * shift + line for shift, line in zip(shifts, lines, strict=True)]

    names = [look.name for look in LOOKS.values()]
    shown = [code for code in np.unique(codes).tolist() if names[code]]
    scale = [] if block == (1, 1) else [f"({block[0]}x{block[1]} cells each)"]
    if layout and not (has_rows and is_wide):
        scale.append(f"(hexagons, {layout})")
    if any(scene.grid.wrap):
        scale.append("(wraps)")
    # If the legend is too wide, drop the plain terrain first, since it explains itself.
    while shown and shown[-1] >= CODES["wall"]:
        if len("  ".join([f"? {names[code]}" for code in shown] + scale)) <= window[0]:
            break
        shown.pop()
    entries = [f"{_styled(glyphs[code][0], styles[code])} {names[code]}" for code in shown]
    return "\n".join([*lines, "  ".join(entries + scale)])


def _styled(text: str, style: str) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if style else text


def _fit(shape: tuple[int, ...], window: tuple[int, int]) -> tuple[tuple[int, int], bool]:
    """Return how many rows and columns share one symbol, and whether it is two characters wide."""
    (rows, columns), (width, height) = shape, (max(1, side) for side in window)
    down, across = -(-rows // height), -(-columns // width)
    # A character is twice as tall as wide. Keep that shape, unless it leaves too few columns.
    across = max(across, min(down // 2, columns // FEWEST_COLUMNS))
    return (down, across), down == 1 and 2 * columns <= width


def _codes(scene: Scene, block: tuple[int, int]) -> NDArray[np.int8]:
    """Return each symbol's kind. Later kinds cover earlier ones, so terrain hides no mark."""
    grid = scene.grid
    solid = 0 if grid.solid is None else _share(grid.solid, block)
    closed = _share(grid.walls if grid.solid is None else grid.walls | grid.solid, block)
    codes = np.full(closed.shape, CODES["open" if block == (1, 1) else "clear"], np.int8)
    codes[closed >= FEWEST_MIXED] = CODES["mixed"]
    codes[closed > 0.5] = CODES["wall"]
    codes[(closed > 0.5) & (solid > closed / 2)] = CODES["solid"]

    def touches(cells: Mask) -> Mask:
        return _share(cells, block) > 0

    def holds(cells: Cells, shift: int = int(scene.middle)) -> Mask:
        places = ((cells + shift) // block).clip(0, np.subtract(codes.shape, 1))
        return masks.marked(codes.shape, places)

    if (reached := scene.reached if scene.heat is None else scene.heat >= 0) is not None:
        codes[is_reached := touches(reached)] = CODES["reached"]
        codes[is_reached & (closed > 0.5)] = CODES["reached wall"]
    if scene.swept is not None:
        codes[touches(scene.swept)] = CODES["swept"]
    if scene.body != POINT:
        codes[touches(scene.under(np.vstack([scene.starts, scene.goals, scene.stop])))] = CODES[
            "body"
        ]
    has_one = np.zeros(codes.shape, bool)
    for kind, move, origins in scene.thin_walls():
        places = touches(origins)
        codes[places] = CODES[THIN_WALLS.get((kind, move), "=")]
        codes[places & has_one] = CODES["="]
        has_one |= places

    codes[holds(scene.links.reshape(-1, 2))] = CODES["link"]
    codes[holds(scene.path)] = CODES["path"]
    codes[holds(scene.path[1:][scene.steps.is_link])] = CODES["link out"]
    codes[holds(scene.path[:-1][scene.steps.is_link])] = CODES["link in"]
    if len(scene.waypoints):
        legs = np.argwhere(masks.along(grid.shape, scene.waypoints))
        codes[holds(legs)] = CODES["leg"]
        codes[holds(scene.waypoints)] = CODES["waypoint"]
    codes[crossed := holds(scene.path[1:][scene.steps.spent > 0])] = CODES["crossed"]
    codes[broken := holds(scene.broken, 0)] = CODES[
        "crossing" if scene.counts_crossings else "broken"
    ]
    starts, last, both = holds(scene.starts), "goal", "ends"
    if len(scene.stop):
        codes[holds(scene.goals)] = CODES["missed"]
        last, both = "stop", "stuck"
    lasts = holds(scene.stop if len(scene.stop) else scene.goals)
    for name, places in (("start", starts), (last, lasts), (both, starts & lasts)):
        codes[places] = CODES[name]
        codes[places & (broken | crossed)] = CODES[f"broken {name}"]
    return codes


def _share(flags: NDArray[np.bool_], block: tuple[int, int]) -> NDArray[np.float64]:
    """Return the fraction of each block's cells that are set."""
    (rows, columns), (down, across) = flags.shape, block
    tops, lefts = np.arange(0, rows, down), np.arange(0, columns, across)
    counts = [np.add.reduceat(flags[top : top + down].sum(0, np.int64), lefts) for top in tops]
    sizes = np.outer(np.diff(tops, append=rows), np.diff(lefts, append=columns))
    shares: NDArray[np.float64] = np.array(counts) / sizes
    return shares
