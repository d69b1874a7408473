"""What a Tiled map's tilesets and project say: each tile's shapes, and the properties of things."""

import os
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from gridpath.errors import GridError, quote
from gridpath.formats import companions
from gridpath.formats.source import Source, within
from gridpath.formats.tiled.layers import MAX_ID
from gridpath.formats.tiled.shapes import Shape, outline, size_of
from gridpath.formats.tiled.syntax import Node, children, parse, whole

PROJECT = ".tiled-project"


class Tile(NamedTuple):
    node: Node
    tileset: Node

    @property
    def shapes(self) -> list[Shape]:
        """Its collision shapes, in pixels from the top left corner of its image."""
        in_json = self.node.get("objectgroup")
        groups = [in_json] if isinstance(in_json, dict) else children(self.node, "layers")
        objects = (one for group in groups for one in children(group, "objects"))
        return [shape for one in objects for shape in outline(one)]

    @property
    def size(self) -> complex:
        """The width and height of its image, or 0 if the file gives none."""
        return size_of(self.node) or size_of(self.node, "image") or size_of(self.tileset, "tile")


def properties(node: Node, key: str = "properties") -> dict[str, Any]:
    """Return a node's properties by name. Before version 1.2, JSON kept them in that form."""
    if isinstance(table := node.get(key), dict):
        return table
    return {str(one.get("name")): one.get("value") for one in children(node, key)}


def truth(table: dict[str, Any], name: str) -> bool | None:
    """Return whether the property of this name, in any letter case, is true, or None if unset."""
    values = [value for key, value in table.items() if key.strip().lower() == name.lower()]
    return any(str(value).strip().lower() in ("true", "1") for value in values) if values else None


def class_of(node: Node) -> str:
    """Return a tile's or an object's class. Tiled 1.9 writes `class`, and the others `type`."""
    return str(node.get("class") or node.get("type") or "")


def classes(source: Source, notes: list[str]) -> dict[str, list[dict[str, Any]]] | None:
    """Return each class's members in each project above the map, or None with no such project."""
    found: dict[str, list[dict[str, Any]]] = defaultdict(list)
    has_project = False
    for path in companions.nearest(source, PROJECT):
        assert source.fetch is not None
        try:
            for kind in children(parse(Source(source.fetch(path)).text, []), "propertyTypes"):
                found[str(kind.get("name"))].append(properties(kind, "members"))
            has_project = True
        except (GridError, OSError) as error:  # The map does not name it, so it may be another's.
            notes.append(f"skipped the project {quote(os.path.basename(path), 200)}: {error}")
    return found if has_project else None


def tiles(source: Source, root: Node, used: set[int]) -> dict[int, Tile]:
    """Look up these global ids. A tileset that holds none of them is never opened."""
    found = {gid: Tile({}, {}) for gid in used}
    for tileset, first, last in _ranges(children(root, "tilesets")):
        if not (own := [gid for gid in used if first <= gid <= last]):
            continue
        if "source" in tileset:
            tileset = companion(source, str(tileset["source"]), "tileset")
        own_nodes = tile_nodes(tileset)
        found |= {gid: Tile(own_nodes.get(gid - first, {}), tileset) for gid in own}
    return found


def companion(source: Source, name: str, kind: str) -> Node:
    """Parse a tileset or a template that the map names."""
    try:
        found = companions.find(source, name, [])
    except GridError as error:
        raise GridError(f"{error}; --wall or --layer can do without it") from None
    with within(f"its {kind} {quote(name, 200)}"):
        node = parse(found.text, [])
        if node.get("type", kind) != kind:
            raise GridError(f"this is not a {kind}")
    return node


def _ranges(tilesets: list[Node]) -> Iterator[tuple[Node, int, int]]:
    """Yield each tileset with the first and last id that is its own."""
    tilesets = sorted(tilesets, key=lambda tileset: whole(tileset, "firstgid", 1))
    firsts = [whole(tileset, "firstgid", 1) for tileset in tilesets]
    for tileset, first, following in zip(tilesets, firsts, [*firsts[1:], MAX_ID], strict=False):
        if not 0 < first <= MAX_ID:
            raise GridError(f"firstgid is {first}, which is not a tile id")
        yield tileset, first, following - 1


def tile_nodes(tileset: Node) -> dict[int, Node]:
    """Return a tileset's tiles by local id. Before version 1.2, JSON kept two tables by id."""
    if isinstance(table := tileset.get("tiles"), dict):
        nodes = {key: node | {"id": key} for key, node in table.items() if isinstance(node, dict)}
    else:
        nodes = {str(node.get("id")): node for node in children(tileset, "tiles")}
    if isinstance(table := tileset.get("tileproperties"), dict):
        for key, values in table.items():
            nodes[key] = nodes.get(key, {}) | {"id": key, "properties": values}
    return {whole(node, "id"): node for node in nodes.values() if "id" in node}


def with_template(source: Source, root: Node, node: Node, known: dict[str, Node]) -> Node:
    """Fill in what an object leaves to its template. `known` keeps the templates already read."""
    if not (name := str(node.get("template") or "")):
        return node
    if name not in known:
        template = companion(source, name, "template")
        known[name] = base = _one(template, "object")
        if "gid" in base:  # It counts from the template's own tileset, which the map also lists.
            own = _one(template, "tileset")
            same = [one for one in children(root, "tilesets") if _file(one) == _file(own)]
            if len(same) != 1:
                raise GridError(f"the tileset of its template {quote(name, 200)} is not the map's")
            base["gid"] = whole(base, "gid") - whole(own, "firstgid") + whole(same[0], "firstgid")
    return known[name] | node | {"properties": properties(known[name]) | properties(node)}


def _one(template: Node, key: str) -> Node:
    """JSON has a template's one object or tileset under that key, and XML has a list of them."""
    found = [template[key]] if key in template else template.get(f"{key}s")
    return next(iter(children({key: found}, key)), {})


def _file(tileset: Node) -> str:
    return str(tileset.get("source")).replace("\\", "/").rpartition("/")[2]
