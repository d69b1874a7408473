"""An LDtk project, or a level saved apart from it: the map is one IntGrid layer of one level."""

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.formats import companions
from gridpath.formats.choice import choose, find
from gridpath.formats.legend import number_of
from gridpath.formats.options import Options, listed
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source, within
from gridpath.formats.tiled.syntax import Node, children, parse, whole
from gridpath.model.arrays import check_size, size_text
from gridpath.model.world import Placement


def read(source: Source, options: Options) -> Sheet:
    options.refuse("an LDtk project", "frame")
    notes: list[str] = []
    names, levels = _levels(parse(source.text, notes, "LDtk"))
    if not levels:
        raise GridError("the LDtk project has no levels")
    level_name, layer_name = _split(options.layer, names)
    choice = choose(names, level_name, "level")
    level, name = levels[choice.at], names[choice.at] or str(choice.at + 1)
    with within(f"level {quote(name)}"):
        if level.get("layerInstances") is None and (path := level.get("externalRelPath")):
            found = companions.find(source, str(path), notes)
            with within(f"its file {quote(path, 200)}"):
                level = parse(found.text, [], "LDtk")
        layers = children(level, "layerInstances")
        sheet = _sheet(_int_grid(layers, name, layer_name))
    if not (options.takes_any_number or options.invert):
        values = [str(value) for value in np.unique(sheet.cells[sheet.cells != 0]).tolist()]
        if len(walls := [value for value in values if value not in options.symbols]) > 1:
            raise GridError(
                f"the layer holds the values {listed(walls)}; name the walls with --wall"
            )
    if held := [str(one.get("__identifier")) for one in layers if one.get("entityInstances")]:
        notes.append(f"skipped the entities on {listed(held)}")
    if options.world and {str(level.get(key, 0)) for key in ("worldX", "worldY")} - {"0", "-1"}:
        notes.append("points count from the level's corner, without its worldX and worldY")
    sheet.choice, sheet.notes = choice, notes
    return sheet


def named_files(source: Source) -> list[str]:
    """Return the paths at which `read` may look for levels."""
    _, levels = _levels(parse(source.text, [], "LDtk"))
    names = filter(None, (level.get("externalRelPath") for level in levels))
    return [path for name in names for path in companions.paths(source, str(name))]


def _levels(root: Node) -> tuple[list[str], list[Node]]:
    """Return the names and the levels. With several worlds, a name is WORLD/LEVEL."""
    if "layerInstances" in root:
        return [str(root.get("identifier", ""))], [root]
    worlds = [world for world in (root, *children(root, "worlds")) if world.get("levels")]
    names, levels = [], []
    for world in worlds:
        prefix = f"{world.get('identifier', '')}/" * (len(worlds) > 1)
        for level in children(world, "levels"):
            names.append(f"{prefix}{level.get('identifier', '')}")
            levels.append(level)
    return names, levels


def _split(wanted: str | None, names: list[str]) -> tuple[str | None, str | None]:
    """Split `--layer` into a level and a layer. It may omit the world, or the only level."""
    if wanted is None:
        return None, None
    head, _, tail = wanted.rpartition("/")
    for level, layer in (wanted, None), (head, tail):
        alike = [name for name in names if name.endswith(f"/{level}")]
        if find(names, level) is not None or alike:
            return alike[0] if len(alike) == 1 else level, layer
    return (None, wanted) if len(names) == 1 and not (head or tail.isdecimal()) else (wanted, None)


def _int_grid(layers: list[Node], level: str, wanted: str | None) -> Node:
    grids = [layer for layer in layers if layer.get("__type") == "IntGrid"]
    if not grids:
        raise GridError("it has no IntGrid layer, and tiles and entities are not read")
    names = [str(layer.get("__identifier", "")) for layer in grids]
    at = 0 if wanted is None and len(grids) == 1 else find(names, wanted)
    if at is None:
        paths = listed([f"{level}/{name}" for name in names])
        if wanted is None:
            raise GridError(f"it has {len(grids)} IntGrid layers; choose one with --layer: {paths}")
        raise GridError(f"it has no IntGrid layer {quote(wanted)}; --layer may be {paths}")
    return grids[at]


def _sheet(layer: Node) -> Sheet:
    with within(f"layer {quote(layer.get('__identifier', ''))}"):
        height, width = shape = whole(layer, "__cHei"), whole(layer, "__cWid")
        if min(shape) < 1:
            raise GridError(f"a size of {size_text(shape)} has no cells")
        check_size(shape)
        if not isinstance(values := layer.get("intGridCsv"), list):
            raise GridError("it has no list intGridCsv; save it with LDtk 0.8 or later")
        if len(values) != height * width:
            raise GridError(
                f"it holds {len(values)} values, not the {size_text(shape)} of its size"
            )
        for value in values:
            if type(value) is not int or not 0 <= value < 1 << 32:
                raise GridError(f"{quote(value)} is not an IntGrid value: a whole number from 0 up")
    sheet = Sheet(np.array(values, np.uint32).reshape(shape))
    sheet.walls = sheet.cells != 0
    size = number_of(str(layer.get("__gridSize")))
    x, y = (number_of(str(layer.get(f"__pxTotalOffset{axis}", 0))) for axis in "XY")
    sheet.placement = Placement(size, x, y, y_is_up=False, unit="px")
    return sheet
