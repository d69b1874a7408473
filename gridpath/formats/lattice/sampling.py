"""`--cell`: keep one pixel of each cell of a sheet. Without the option, say when it is needed."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.formats.kinds import kinds_of
from gridpath.formats.lattice.search import Lattice, filled, find, squares
from gridpath.formats.legend import Mask
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.model.arrays import size_text
from gridpath.model.world import Placement

_PICTURES = "image", "ros"


def shrink(sheet: Sheet, options: Options, format_name: str) -> None:
    shape, unit = sheet.cells.shape, _unit(format_name)
    if len(shape) != 2:
        raise GridError("--cell does not apply to a 3-D map")
    if options.cell == 1:
        return
    blocked, solid, ends = kinds_of(sheet, options)
    if isinstance(options.cell, int):
        if options.cell > min(shape):
            raise GridError(
                f"--cell {quote(options.cell)} is more than the map's {size_text(shape)}"
            )
        ink = blocked
        if sheet.inks and not options.takes_any_number:
            ink = sheet.inks()[0] & ~ends | solid
        found = squares(ink, options.cell)
        if format_name == "image" and (found.mixed.any() or not found.blocked.any()):
            _refuse_thin_walls(_search(sheet, options, format_name, blocked, solid, ends), options)
    elif options.values:
        raise GridError("--cell auto goes by walls alone; with --values, give --cell N")
    elif not (lattice := _search(sheet, options, format_name, blocked, solid, ends)):
        raise GridError(
            f"--cell auto finds no lattice of cells in these {size_text(shape)} {unit}s"
        )
    else:
        found = lattice

    if sheet.inks and not options.takes_any_number and format_name == "image":
        _refuse_coloured_cells(found, blocked)
    rows, columns = (np.minimum(s.centres, n - 1) for s, n in zip(found[:2], shape, strict=True))
    picked = rows[:, None] * shape[1] + columns
    # A mark or an undrawn corner can make a centre differ from its cell. Use another pixel then.
    unlike = blocked.flat[picked] != found.blocked
    for is_blocked, plain in ((True, blocked & ~solid), (False, ~blocked & ~ends)):
        picked[unlike & (found.blocked == is_blocked)] = plain.argmax()
    if format_name == "ros":  # A robot must not be sent through a wall thinner than a cell.
        for pixels in blocked, solid:
            _prefer(pixels, found, picked)
        found = found._replace(blocked=blocked.flat[picked])
    _keep_ends(sheet, found, ends, picked)
    marked = (found.mixed | (unlike & ~found.blocked)) & ~ends.flat[picked]
    if format_name != "ros" and (count := np.count_nonzero(marked)):
        first = ",".join(map(str, np.argwhere(marked)[0]))
        how = "its centre" if options.cell != "auto" else "most of it"
        colours = ", where a colour unlike the walls' is open" * bool(sheet.inks)
        sheet.notes.append(
            f"marked or mixed cells: {count}, the first at {first}; read each as {how} is{colours}"
        )

    top, left = (max(0, int(strips.starts[0])) for strips in found[:2])
    height, width = (
        min(found.rows.stops[-1], shape[0]) - top,
        min(found.columns.stops[-1], shape[1]) - left,
    )
    sheet.lattice = f"{_sizes(found, unit)}, from row {top} and column {left} of {size_text(shape)}"
    spare = np.subtract(shape, (height, width))
    if (spare > (0 if options.cell != "auto" else found.cell / 2)).any():
        sheet.notes.append(f"left out what lies around the {height}x{width} {unit}s of the cells")
    sheet.placement = sheet.placement and _placed(sheet, sheet.placement, found)
    sheet.transform = ()
    if not sheet.symbols:
        sheet.walls, sheet.solid, sheet.unknown = (
            m if m is None else m.flat[picked] for m in (sheet.walls, sheet.solid, sheet.unknown)
        )
    sheet.cells, sheet.lines = sheet.cells.flat[picked], None


def _refuse_thin_walls(maze: Lattice | None, options: Options) -> None:
    """Refuse squares that are wider than a maze's walls, since their centres would miss them."""
    if maze and maze.walls and maze.is_walled and max(maze.walls) + 0.5 < int(options.cell or 0):
        raise GridError(
            f"this looks like {_sizes(maze, 'pixel')}, so larger squares would lose walls; "
            "give --cell auto"
        )


def _refuse_coloured_cells(found: Lattice, dark: Mask) -> None:
    """Refuse a cell that is filled with another dark colour than the walls', since it may be one.

    In a maze, such a colour is only a mark if it fills a room, a way out of that, or an entrance.
    """
    doubtful = filled(dark, found) & ~found.blocked
    if doubtful.any() and (found.walls or found.blocked[::2, ::2].all()):
        down, across = (
            strips.is_wall if found.walls else np.arange(len(strips.starts)) % 2 == 0
            for strips in found[:2]
        )
        rooms = doubtful & np.outer(~down, ~across)
        near = np.pad(rooms, 1)
        is_door = ~(rooms | near[:-2, 1:-1] | near[2:, 1:-1] | near[1:-1, :-2] | near[1:-1, 2:])
        is_door[[0, -1]] = is_door[:, [0, -1]] = False
        doubtful &= is_door | np.outer(down, across)
    if doubtful.any():
        raise GridError(
            f"cell {','.join(map(str, np.argwhere(doubtful)[0]))} has another colour than the "
            "walls, and could be a wall or a mark; name every wall's colour with --wall"
        )


def advise(sheet: Sheet, options: Options, format_name: str) -> None:
    """Refuse a picture or a text that is plainly a drawing of larger cells."""
    symbols = sheet.symbols or ()
    if sheet.has_header or min(sheet.cells.shape) < 5:
        return
    if "+" not in symbols and _is_fine(sheet.cells):  # Markers can make a small maze look fine.
        return
    found = None
    if not options.values:
        found = _search(sheet, options, format_name, *kinds_of(sheet, options))
    if found and _is_plainly_drawn(found):
        looks = _sizes(found, _unit(format_name))
        remedy = f"--cell auto reads it as {size_text(found.blocked.shape)} cells"
    elif format_name == "image" and (side := _enlargement(sheet.cells)) > 1:
        looks = f"cells of {side} pixels"
        remedy = f"--cell {side} reads it as {size_text(sheet.cells[::side, ::side].shape)} cells"
    else:
        return
    if format_name == "image" or " " in symbols:  # Where dots are the floor, each dot is a cell.
        unit = _unit(format_name)
        raise GridError(f"this looks like {looks}; {remedy}, and --cell 1 reads each {unit} as one")
    sheet.notes.append(f"each character is read as a cell, but this looks like {looks}; {remedy}")


def _is_plainly_drawn(found: Lattice) -> bool:
    if found.cell.max() < 1.5 or min(found.blocked.shape) < 5:
        return False
    if found.walls and found.is_walled:
        # Walls reach most of a maze's inner corners, unlike those of a room with a few walls.
        posts = found.blocked[1:-1, 1:-1][np.ix_(*(strips.is_wall[1:-1] for strips in found[:2]))]
        return bool(found.blocked[1:-1, 1:-1].any() and 2 * posts.sum() >= posts.size)
    # A floor plan may keep to a lattice too, but most of its rows and columns repeat.
    is_clean = found.mixed.sum() <= found.mixed.size / 50
    return _is_busy(found.blocked, 0.6) and found.blocked.size >= 36 and is_clean


def _enlargement(cells: NDArray[Any]) -> int:
    """Return the factor by which a picture is an exact enlargement of a varied map, or else 1."""
    edges = [1 + np.flatnonzero((each[1:] != each[:-1]).any(1)) for each in (cells, cells.T)]
    side = math.gcd(*cells.shape, *np.concatenate(edges).tolist())
    if side == 1 or not _is_busy(small := cells[::side, ::side], 0.6):
        return 1
    # A box or two on a plain floor may have round coordinates by chance.
    return side if sum(map(len, edges)) >= (4 if len(np.unique(small)) > 2 else 6) else 1


def _is_fine(cells: NDArray[Any]) -> bool:
    """Whether the middle changes at nearly every pixel, so that the slow search can be skipped."""
    middle = cells[tuple(slice(max(0, n // 2 - 64), n // 2 + 64) for n in cells.shape)]
    if len(set(middle.ravel().tolist())) > 8:  # Many shades may just be blur.
        return False
    return _is_busy(middle, 0.9)


def _is_busy(cells: NDArray[Any], share: float) -> bool:
    """Whether more than this share of the rows, and of the columns, differ from the one before."""
    changes = ((each[1:] != each[:-1]).any(1) for each in (cells, cells.T))
    return all(each.sum() > share * len(each) for each in changes)


def _search(
    sheet: Sheet, options: Options, format_name: str, blocked: Mask, solid: Mask, ends: Mask
) -> Lattice | None:
    if format_name not in _PICTURES:
        return find(_with_posts(sheet, blocked), exact=True)
    if not sheet.inks or options.takes_any_number:
        return find(blocked, exact=False)
    dark, faint = (ink & ~ends | solid for ink in sheet.inks())
    # Smoothing can spread a hairline over two pixels, neither of them dark.
    found = find(faint, exact=False) if (faint != dark).any() else None
    if found and found.walls and max(found.walls) < 3.5 and not found.mixed.any():
        down, across = found.rows.is_wall, found.columns.is_wall
        if not found.blocked[~down][:, ~across].any() and found.blocked[1:-1, 1:-1].mean() < 0.6:
            return found
    return find(dark, exact=False)


def _with_posts(sheet: Sheet, blocked: Mask) -> Mask:
    """Add the corners that a maze drawn with only `-` and `|` leaves blank."""
    if not (sheet.symbols and {"-", "|"} <= set(sheet.symbols)):
        return blocked
    dashes, bars = (sheet.cells == sheet.symbols.index(symbol) for symbol in "-|")
    lines = np.flatnonzero(dashes.any(1)), np.flatnonzero(bars.any(0))
    if min(map(len, lines)) < 2 or not np.array_equal(dashes | bars, blocked):
        return blocked
    posts = np.zeros_like(blocked)
    posts[tuple(slice(at[0], at[-1] + 1, np.gcd.reduce(np.diff(at))) for at in lines)] = True
    return blocked | posts


def _prefer(pixels: Mask, found: Lattice, picked: NDArray[Any]) -> None:
    """Change `picked` so that each cell with any of these pixels is sampled at one of them."""
    rows, columns = np.nonzero(pixels)
    down = np.searchsorted(found.rows.starts, rows, "right") - 1
    across = np.searchsorted(found.columns.starts, columns, "right") - 1
    is_inside = (down >= 0) & (rows < found.rows.stops[-1])
    is_inside &= (across >= 0) & (columns < found.columns.stops[-1])
    picked[down[is_inside], across[is_inside]] = np.flatnonzero(pixels)[is_inside]


def _keep_ends(sheet: Sheet, found: Lattice, ends: Mask, picked: NDArray[Any]) -> None:
    """Sample each open cell at its marker, if any. One in the margin marks the nearest cell."""
    places = np.nonzero(ends)
    cells = tuple(
        np.maximum(np.searchsorted(strips.starts, along, "right") - 1, 0)
        for strips, along in zip(found[:2], places, strict=True)
    )
    is_open = ~found.blocked[cells]
    picked[cells[0][is_open], cells[1][is_open]] = np.flatnonzero(ends)[is_open]
    for lost in np.setdiff1d(sheet.cells[places], sheet.cells.flat[picked])[:1]:
        where = np.arange(len(sheet.symbols)) if sheet.symbols else sheet.cells
        sheet.refuse_first(where == lost, "marks an end, but has no open cell to itself")


def _placed(sheet: Sheet, old: Placement, found: Lattice) -> Placement | None:
    side, (rows, columns) = found.periods[1] / (2 if found.walls else 1), found[:2]
    if not np.allclose([*found.cell, *found.walls], side, rtol=1e-3):
        sheet.why_unplaced = "its cells under --cell are not equal squares"
        return None
    # Measure from the cells' centres, since grid lines shift their edges.
    left, top = ((strips.starts[0] + strips.stops[0] - side) / 2 for strips in (columns, rows))
    up = len(sheet.cells) - top - side * len(rows.starts) if old.y_is_up else top
    if not old.is_usable:
        return old
    shift = complex(left, up) * old.resolution * complex(math.cos(old.yaw), math.sin(old.yaw))
    return old._replace(
        resolution=old.resolution * side, x=old.x + shift.real, y=old.y + shift.imag
    )


def _unit(format_name: str) -> str:
    is_text = format_name in ("drawn", "list")
    return "pixel" if format_name in _PICTURES else "character" if is_text else "value"


def _sizes(found: Lattice, unit: str) -> str:
    def text(sides: Any) -> str:
        return "x".join(dict.fromkeys(f"{round(side, 1):g}" for side in sides))

    if found.walls and text(found.walls) != text(found.cell):
        return f"walls of {text(found.walls)} and passages of {text(found.cell)} {unit}s"
    return f"cells of {text(found.cell)} {unit}{'s' * (text(found.cell) != '1')}"
