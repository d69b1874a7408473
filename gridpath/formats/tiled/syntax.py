"""Parse Tiled's XML or JSON into dictionaries shaped like its JSON. LDtk's reader uses it too."""

import json
import re
from collections import defaultdict
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from gridpath.errors import GridError, quote
from gridpath.formats.legend import number_of
from gridpath.formats.text.prose import skipped_note

Node = dict[str, Any]

_DEEPEST = 100
_OPENING = re.compile(r'<\?xml|<!DOCTYPE|<!--|<map[\s>]|<tileset[\s>]|<template>|\{\s*+"')
_LAYERS = "layer", "group", "objectgroup", "imagelayer"
_LISTS = {
    **dict.fromkeys(_LAYERS, "layers"),
    "tileset": "tilesets",
    "tile": "tiles",
    "chunk": "chunks",
    "object": "objects",
    "property": "properties",
}


def parse(text: str, notes: list[str], editor: str = "Tiled") -> Node:
    opening = _OPENING.search(text)
    if not opening or text[: opening.start()].rstrip().endswith("["):
        raise GridError(f"this is no {editor} file: it is neither XML nor one JSON object")
    begin = opening.start()
    root, end = (_json if text[begin] == "{" else _xml)(text, begin)
    if _OPENING.search(text, end):
        line = 1 + text.count("\n", 0, end)
        raise GridError(f"line {line}: the {editor} map ends here, but more of its kind follows")
    for side, prose in (("above", text[:begin]), ("below", text[end:])):
        notes += skipped_note(side, prose.split("\n"))
    return root


def children(node: Node, key: str) -> list[Node]:
    found = node.get(key) or []
    if not (isinstance(found, list) and all(isinstance(child, dict) for child in found)):
        raise GridError(f"{key} must be a list of objects, not {quote(found)}")
    return found


def whole(node: Node, key: str, default: int | None = None) -> int:
    value = node.get(key, default)
    if value is None:
        raise GridError(f"{key} is missing")
    if not re.fullmatch(r"-?[0-9]{1,30}(\.0)?", text := str(value)):
        raise GridError(f"{key} is {quote(value)}, which is not a whole number")
    return int(text.removesuffix(".0"))


def real(node: Node, key: str) -> float:
    """Return a length in pixels or an angle, or 0 if the node has no such key."""
    if not abs(number := number_of(str(node.get(key) or 0))) < 1e12:
        raise GridError(f"{key} is {quote(node[key])}, which is not a usable number")
    return number


def _json(text: str, begin: int) -> tuple[Node, int]:
    try:
        return json.JSONDecoder().raw_decode(text, begin)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise GridError(f"{place}: this is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise GridError("the JSON is nested too deep") from None
    except ValueError:
        raise GridError("the JSON holds a number with thousands of digits") from None


def _xml(text: str, begin: int) -> tuple[Node, int]:
    closing = max(text.rfind(f"</{tag}>") for tag in ("map", "tileset", "template"))
    end = text.index(">", closing) + 1 if closing > begin else len(text)
    # Old versions of Tiled name a DTD, which is harmless since it is never fetched.
    if re.search(r"""<!DOCTYPE(?:[^<>\["']|"[^"]*+"|'[^']*+')*+\[""", text[begin:end]):
        raise GridError("the XML has a DOCTYPE with entities, which may expand without limit")
    try:
        root = ElementTree.fromstring(text[begin:end].encode(errors="replace").decode())
    except ElementTree.ParseError as error:
        line = error.position[0] + text.count("\n", 0, begin)
        fault = expat.ErrorString(error.code)
        raise GridError(f"line {line}: this is not valid XML: {fault}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # Drop the namespace.
    comments = re.compile(r"(?s)(\s*+<!--.*?-->)*+").match(text, end)
    return _node(root, 0) | {"type": root.tag}, comments.end() if comments else end


def _node(element: ElementTree.Element, depth: int) -> Node:
    if depth > _DEEPEST:
        raise GridError(f"the XML is nested more than {_DEEPEST} deep")
    node: Node = dict(element.attrib)
    if element.tag in _LAYERS:
        node["type"] = "tilelayer" if element.tag == "layer" else element.tag
    if element.tag in ("data", "chunk", "property") and (text := (element.text or "").strip()):
        node.setdefault("value" if element.tag == "property" else "data", text)
    lists: dict[str, list[Any]] = defaultdict(list)
    for child in element:
        if child.tag == "tile" and element.tag in ("data", "chunk"):
            gid = child.get("gid", "0")
            lists["data"].append(int(gid) if gid.isdecimal() and len(gid) < 11 else gid)
        elif child.tag in ("data", "properties"):  # JSON does not nest these.
            node |= _node(child, depth + 1)
        elif child.tag in ("point", "ellipse"):
            node[child.tag] = True
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            node[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif child.tag == "tileoffset":
            node[child.tag] = dict(child.attrib)
        elif child.tag == "image":
            node |= {f"image{side}": child.get(side) for side in ("width", "height")}
        elif child.tag in _LISTS:
            lists[_LISTS[child.tag]].append(_node(child, depth + 1))
    return node | lists
