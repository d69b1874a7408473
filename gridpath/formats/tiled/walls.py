"""The walls of a Tiled map are whatever collides, or else the tiles that options name."""

import contextlib
import math

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.formats import companions
from gridpath.formats.choice import choose
from gridpath.formats.kinds import kinds_of
from gridpath.formats.legend import Mask, number_of
from gridpath.formats.options import Options, listed
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source, within
from gridpath.formats.tiled import hexagons
from gridpath.formats.tiled.collisions import COLLIDES, Collisions
from gridpath.formats.tiled.layers import (
    MAX_ID,
    Box,
    Ids,
    Layer,
    bounds,
    cell_size,
    flipped_ids,
    is_infinite,
    stamp,
    uncovered,
    walk,
)
from gridpath.formats.tiled.syntax import Node, children, parse
from gridpath.formats.tiled.tilesets import PROJECT, properties
from gridpath.model.info import Choice
from gridpath.model.world import Placement

_ORIENTATIONS = (
    "orthogonal",
    "hexagonal",
    "isometric",
    "oblique",
)  # Skewing keeps a cell's neighbours.


def read(source: Source, options: Options) -> Sheet:
    notes: list[str] = []
    root = parse(source.text, notes)
    _check_kind(root)
    layers = list(walk(root))
    area = bounds(root, layers)
    sheet = _sheet(source, root, layers, area, options, notes.copy())
    if options.layer is None and (spare := [layer for layer in layers if _may_be_spare(layer)]):
        rest = [layer for layer in layers if not _may_be_spare(layer)]
        shown, walls = sheet, None
        with contextlib.suppress(GridError):  # This fails if only the hidden layers have walls.
            shown = _sheet(source, root, rest, area, options, notes)
            walls = kinds_of(shown, options)[0]
        if walls is not None and walls.any() and (walls != kinds_of(sheet, options)[0]).any():
            doubt = f"the hidden layer {_listed(spare)} adds walls, which the game may not use"
            return shown if options.skips(doubt) else sheet
    return sheet


def _may_be_spare(layer: Layer) -> bool:
    """Whether a layer is hidden, with no sign that the game uses it, as it would for collisions."""
    is_used = "colli" in layer.path.lower() or any(map(properties, (layer.node, *layer.groups)))
    return layer.has_tiles and layer.is_hidden and not is_used


def _sheet(
    source: Source, root: Node, layers: list[Layer], area: Box, options: Options, notes: list[str]
) -> Sheet:
    chosen, choice = _choose(layers, options)
    if is_infinite(root, layers):
        notes.append(f"the map is infinite; cell (0, 0) is its tile x {area.left}, y {area.top}")
    if hidden := [layer for layer in chosen if layer.is_hidden]:
        notes.append(f"read the hidden layer {_listed(hidden)} like any other")

    by_collisions = not options.takes_any_number and options.layer is None
    names = [symbol for symbol in options.wall + options.solid if math.isnan(number_of(symbol))]
    ids = _flatten(chosen, root, area, options, names)
    walls, covers = ids != 0, {}
    if by_collisions or names:
        things = Collisions(source, root, layers if options.layer is None else chosen, area, notes)
        walls = _colliding(things, chosen) if by_collisions else walls
        covers = {name: _covered(things, name) for name in names}
    if objects := [layer for layer in layers if layer.node.get("objects")]:
        but = ", except for any that are walls" if by_collisions or names else ""
        notes.append(f"skipped the objects on {_listed(objects)}{but}")
    outside = uncovered(layers, area) if is_infinite(root, layers) else np.zeros(area.shape, bool)
    if outside.any():
        notes.append(f"{np.count_nonzero(outside)} cells lie outside every chunk, and are solid")

    sheet = Sheet(ids)
    sheet.walls, sheet.solid = walls, outside
    if covers:
        sheet = _with_properties(ids, walls, outside, covers, options)
    sheet.choice, sheet.placement = choice, _placement(root, area)
    sheet.why_unplaced = "that takes an orthogonal map with square tiles"
    if root.get("orientation") == "hexagonal":
        hexagons.describe(sheet, root, area, options)
    sheet.notes += notes
    return sheet


def _placement(root: Node, area: Box) -> Placement | None:
    """Place the map in pixels, or return None unless it is orthogonal with square tiles."""
    width, height = (number_of(str(root.get(side))) for side in ("tilewidth", "tileheight"))
    if root.get("orientation", "orthogonal") != "orthogonal" or width != height:
        return None
    return Placement(width, area.left * width, area.top * width, y_is_up=False, unit="px")


def named_files(source: Source) -> list[str]:
    """Return the paths at which `read` may look for tilesets, templates and the project."""
    root = parse(source.text, []) if "source" in source.text or "template" in source.text else {}
    names = [tileset.get("source") for tileset in children(root, "tilesets")]
    names += [
        one.get("template") for layer in walk(root) for one in children(layer.node, "objects")
    ]
    unique = dict.fromkeys(str(name) for name in names if name)
    paths = [path for name in unique for path in companions.paths(source, name)]
    return list(dict.fromkeys(paths + companions.nearest(source, PROJECT)))


def _check_kind(root: Node) -> None:
    if (kind := root.get("type", "map")) == "tileset":
        raise GridError("this is a Tiled tileset; give the map that uses it")
    if kind != "map" and not root.get("layers"):
        raise GridError(f"this holds a {quote(kind)}, not a Tiled map")
    if (orientation := root.get("orientation", "orthogonal")) not in _ORIENTATIONS:
        raise GridError(
            f"the map is {quote(orientation)}, so its cells are neither a square grid nor hexagons"
        )


def _choose(layers: list[Layer], options: Options) -> tuple[list[Layer], Choice]:
    """Return the tile layers to read. A group's name stands for all that it holds."""
    chosen = tiled = [layer for layer in layers if layer.has_tiles]
    paths = tuple(layer.path for layer in tiled)
    if (name := options.layer) is not None and tiled:
        chosen = [layer for layer in tiled if layer.path == name] or [
            layer for layer in tiled if layer.name == name
        ]
        if len({layer.path for layer in chosen}) > 1:
            raise GridError(f"several layers are {quote(name)}; --layer may be {_listed(chosen)}")
        chosen = chosen or [layer for layer in tiled if f"/{name}/" in f"/{layer.path}"]
        chosen = chosen or [tiled[choose(paths, name, "tile layer").at]]
    if options.values and len(chosen) > 1:
        raise GridError(f"--values reads one layer; --layer may be {_listed(chosen)}")
    if len(chosen) == 1:
        return chosen, Choice(paths, [layer is chosen[0] for layer in tiled].index(True))
    return chosen, Choice(paths)


def _listed(layers: list[Layer]) -> str:
    return listed([layer.path for layer in layers])


def _flatten(layers: list[Layer], root: Node, area: Box, options: Options, names: list[str]) -> Ids:
    """Merge the layers into one id a cell: an end, else a solid, else a wall, else the highest."""
    groups = options.wall, options.solid
    ranks = [_ids(tuple(symbol for symbol in group if symbol not in names)) for group in groups]
    ranks.append(_ids(options.start.symbols + options.goal.symbols))
    reads_all = not options.wall and (options.takes_any_number or options.layer is not None)
    cells = np.zeros(area.shape, np.uint32)
    for layer in layers:
        ids = flipped_ids(layer, area) & np.uint32(MAX_ID)
        for rank, named in enumerate(ranks, 1):  # The rank goes in the bits that held the flips.
            if tiles := [tile for tile in named if tile]:
                found = np.isin(ids & MAX_ID, tiles)
                ids[found] = ids[found] & MAX_ID | rank * (MAX_ID + 1)
        down = across = 0.0
        with within(f"layer {quote(layer.path)}"):
            if layer.offset and (reads_all or 0 in ranks[0] + ranks[1] or ids.max() > MAX_ID):
                side = cell_size(root)
                down, across = layer.offset.imag / side.imag, layer.offset.real / side.real
        for top in {math.floor(down), math.ceil(down)}:
            for left in {math.floor(across), math.ceil(across)}:
                stamp(cells, ids, top, left)
    return cells & np.uint32(MAX_ID)


def _ids(symbols: tuple[str, ...]) -> list[int]:
    for symbol in symbols:
        if not (0 <= (number := number_of(symbol)) <= MAX_ID and number.is_integer()):
            raise GridError(f"{quote(symbol)} is not a tile id: a whole number, without flip bits")
    return [int(number_of(symbol)) for symbol in symbols]


def _colliding(things: Collisions, layers: list[Layer]) -> Mask:
    walls = things.covered(COLLIDES)
    things.refuse_unknown_classes(walls)
    for name in things.likely_walls():
        if walls.any() and (things.covered(name) & ~walls).any():
            raise GridError(
                f"{quote(name)} could mark walls too; give --wall {COLLIDES}, and if it does, "
                "give its name to another --wall"
            )
    if walls.any():
        return walls
    others = [name for name in things.true_properties() if name.lower() != COLLIDES]
    others = list(dict.fromkeys(others + things.likely_walls()))
    if others or not things.tilesets_say(COLLIDES):
        or_name = f" or one of the names {listed(others)}" if others else ""
        raise GridError(
            "nothing on the map has a true `collides` property or a collision shape; "
            f"name the walls with --wall and their ids{or_name}, "
            f"or with --layer and one of {_listed(layers)}"
        )
    return walls


def _covered(things: Collisions, name: str) -> Mask:
    cells = things.covered(name)
    if not (cells.any() or things.tilesets_say(name) or name == COLLIDES):
        known = listed(things.true_properties()) or "it has none"
        raise GridError(
            f"{quote(name)} is not a tile id, nor one of the map's true properties: {known}"
        )
    return cells


def _with_properties(
    ids: Ids, walls: Mask, outside: Mask, covers: dict[str, Mask], options: Options
) -> Sheet:
    """Make a symbol of each property that an option names, so that it is matched like a tile id."""
    # A sheet with symbols marks walls and solids by symbol, so each mix of the three is one.
    keys, cells = np.unique(ids << 2 | outside << 1 | walls, return_inverse=True)
    cells = cells.reshape(ids.shape)
    solids = tuple(symbol for symbol in options.solid if symbol not in covers)
    is_kept = outside | np.isin(ids, _ids(solids + options.start.symbols + options.goal.symbols))
    for code, covered in enumerate(covers.values(), len(keys)):
        cells[covered & ~is_kept] = code
    sheet = Sheet(cells, [*map(str, (keys >> 2).tolist()), *covers])
    keys = np.pad(keys, (0, len(covers)))
    sheet.walls, sheet.solid = keys & 1 > 0, keys & 2 > 0
    return sheet
