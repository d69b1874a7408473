"""Find a Tiled map's layers, and decode each into a table of tile ids."""

import binascii
import re
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.formats.source import check_unpacked, within
from gridpath.formats.tiled.syntax import Node, children, real, whole
from gridpath.model.arrays import MAX_CELLS, check_size, size_text

MAX_ID = (1 << 28) - 1  # The four bits above this say how a tile is flipped.

_DEEPEST = 100
_ALWAYS_PLAUSIBLE = 1 << 24  # A file of any size may claim this many cells.
_SPARSEST = 1000  # A larger map may have this many cells for each that its layers hold.

Ids = NDArray[np.uint32]


class Box(NamedTuple):
    top: int
    left: int
    height: int
    width: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    def slices(self, area: "Box") -> tuple[slice, slice]:
        top, left = self.top - area.top, self.left - area.left
        return slice(top, top + self.height), slice(left, left + self.width)


class Layer(NamedTuple):
    name: str
    path: str  # This is its name after those of its groups, such as "Top/Trees".
    node: Node
    pieces: list[tuple[Box, Any]]  # Each chunk, or else the whole layer, has a box and its data.
    groups: tuple[Node, ...]  # These hold the layer, and the outermost is first.

    @property
    def offset(self) -> complex:
        """How far it is moved, as x + y * 1j in pixels, by itself and by its groups."""
        nodes = *self.groups, self.node
        return sum(complex(real(node, "offsetx"), real(node, "offsety")) for node in nodes)

    @property
    def is_hidden(self) -> bool:
        nodes = *self.groups, self.node
        return any(node.get("visible") in (False, "0", "false") for node in nodes)

    @property
    def has_tiles(self) -> bool:
        return bool(self.node.get("type", "tilelayer") == "tilelayer")


def bounds(root: Node, layers: list[Layer]) -> Box:
    """Return the map's extent in cells. For an infinite map, that is the box around its chunks."""
    boxes = [box for layer in layers for box, _ in layer.pieces]
    if not boxes:
        raise GridError("the map has no tiles")
    top, left = min(box.top for box in boxes), min(box.left for box in boxes)
    bottom = max(box.top + box.height for box in boxes)
    right = max(box.left + box.width for box in boxes)
    area = Box(top, left, bottom - top, right - left)
    if not is_infinite(root, layers):
        area = _box({"height": bottom, "width": right, **root, "x": 0, "y": 0})
        if min(top, left) < 0 or bottom > area.height or right > area.width:
            raise GridError(f"a layer reaches outside the map of {size_text(area.shape)}")
    check_size(area.shape)
    held = sum(box.height * box.width for box in boxes)
    if held > MAX_CELLS:
        raise GridError("the layers together are past the limit of 2^30 cells")
    if area.height * area.width > max(_ALWAYS_PLAUSIBLE, held * _SPARSEST):
        raise GridError(f"{held} tiles are too few for a map of {size_text(area.shape)}")
    return area


def is_infinite(root: Node, layers: list[Layer]) -> bool:
    has_chunks = any(layer.node.get("chunks") for layer in layers)
    return has_chunks or root.get("infinite") in (True, "1", "true")


def cell_size(root: Node) -> complex:
    """Return a cell's size in pixels, as width + height * 1j."""
    side = complex(real(root, "tilewidth"), real(root, "tileheight"))
    if root.get("orientation", "orthogonal") != "orthogonal" or min(side.real, side.imag) < 1:
        raise GridError(
            "it has an offset or a colliding object, and those can be placed only on an "
            "orthogonal map with a tilewidth and a tileheight"
        )
    return side


def stamp(cells: NDArray[Any], patch: NDArray[Any], top: int, left: int) -> None:
    """Lay a patch at this row and column, clipped to the map. Each cell keeps the larger value."""
    rows = slice(max(top, 0), min(top + patch.shape[0], cells.shape[0]))
    columns = slice(max(left, 0), min(left + patch.shape[1], cells.shape[1]))
    if rows.start < rows.stop and columns.start < columns.stop:
        part = patch[rows.start - top : rows.stop - top, columns.start - left : columns.stop - left]
        np.maximum(cells[rows, columns], part, out=cells[rows, columns])


def flipped_ids(layer: Layer, area: Box) -> Ids:
    """Return a layer's tile ids over the whole map, with their flip bits. An empty cell is 0."""
    with within(f"layer {quote(layer.path)}"):
        tables = [(box, _decode(data, layer.node, box)) for box, data in layer.pieces]
    if len(tables) == 1 and tables[0][0] == area:
        return tables[0][1]
    ids = np.zeros(area.shape, np.uint32)
    for box, table in tables:
        ids[box.slices(area)] = table
    return ids


def uncovered(layers: list[Layer], area: Box) -> NDArray[np.bool_]:
    """Return the cells that lie outside every chunk."""
    cells = np.ones(area.shape, bool)
    for layer in layers:
        for box, _ in layer.pieces:
            cells[box.slices(area)] = False
    return cells


def walk(root: Node, groups: tuple[Node, ...] = ()) -> Iterator[Layer]:
    """Yield every layer, with each group replaced by the layers in it."""
    if len(groups) > _DEEPEST:
        raise GridError(f"the groups are nested more than {_DEEPEST} deep")
    for node in children(groups[-1] if groups else root, "layers"):
        line = *groups, node
        if node.get("type") == "group":
            yield from walk(root, line)
            continue
        names = [str(one.get("name", "")) for one in line]
        layer = Layer(names[-1], "/".join(names), node, [], groups)
        with within(f"layer {quote(layer.path)}"):
            if chunks := children(node, "chunks"):
                layer.pieces.extend((_box(chunk), chunk.get("data")) for chunk in chunks)
            elif layer.has_tiles and (node.get("data") or not is_infinite(root, [])):
                sides = {side: root.get(side) for side in ("height", "width")}
                layer.pieces.append((_box(sides | node), node.get("data")))
        yield layer


def _box(node: Node) -> Box:
    box = Box(whole(node, "y", 0), whole(node, "x", 0), whole(node, "height"), whole(node, "width"))
    if min(box.shape) < 1:
        raise GridError(f"a size of {size_text(box.shape)} has no cells")
    check_size(box.shape)
    return box


def _decode(data: Any, layer: Node, box: Box) -> Ids:
    count, encoding = box.height * box.width, layer.get("encoding") or "csv"
    if isinstance(data, list):
        ids = _from_list(data)
    elif not isinstance(data, str):
        raise GridError("it has no tile data")
    elif encoding == "csv":
        ids = _from_csv(data)
    elif encoding == "base64":
        ids = _from_base64(data, layer.get("compression"), 4 * count)
    else:
        raise GridError(f"the encoding {quote(encoding)} is neither csv nor base64")
    if ids.size != count:
        raise GridError(f"it holds {ids.size} tiles, but {size_text(box.shape)} takes {count}")
    return ids.reshape(box.shape)


def _from_list(items: list[Any]) -> Ids:
    for item in items:
        if type(item) is not int or not 0 <= item < 1 << 32:
            raise GridError(f"{quote(item)} is not a tile id")
    return np.array(items, np.uint32)


def _from_csv(text: str) -> Ids:
    if stray := re.search(r"[^0-9, \t\n\r]", text):
        raise GridError(f"its tile ids hold {quote(stray[0])}")
    ids = np.fromstring(text.replace(",", " ").strip(), np.int64, sep=" ")
    if ids.max(initial=0) >= 1 << 32:
        number = text.replace(",", " ").split()[ids.argmax()]  # `ids` saturates at 2^63.
        raise GridError(f"{quote(number)} is not a tile id")
    return ids.astype(np.uint32)


def _from_base64(text: str, compression: object, size: int) -> Ids:
    if compression == "zstd":
        raise GridError("zstd compression is not read; in Tiled, choose zlib, gzip or CSV")
    if compression not in (None, "", "zlib", "gzip"):
        raise GridError(f"the compression {quote(compression)} is neither zlib nor gzip")
    try:
        data = binascii.a2b_base64("".join(text.split()), strict_mode=True)
    except ValueError:
        raise GridError("its base64 is damaged") from None
    if compression:
        data = _inflate(data, size)
    if len(data) % 4:
        raise GridError(f"it holds {len(data)} bytes, but its tiles take {size}")
    return np.frombuffer(data, "<u4")


def _inflate(stream: bytes, size: int) -> bytes:
    check_unpacked(size, "it")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # This accepts a gzip header too.
    try:
        data = inflater.decompress(stream, size + 1)
    except zlib.error as error:
        raise GridError(f"its compressed stream is damaged: {error}") from None
    if len(data) > size:
        raise GridError(f"its stream expands past the {size} bytes that its tiles take")
    if not inflater.eof:
        raise GridError("its compressed stream is damaged: it is cut short")
    return data
