"""The cells covered by the tiles, tile layers and objects that have a property, such as `collides`.

A thing's own property decides, and else that of its class. A tile that has neither collides if it
has a collision shape.
"""

import math
import re
from functools import cached_property

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.formats.legend import Mask
from gridpath.formats.options import listed
from gridpath.formats.source import Source, within
from gridpath.formats.tiled import tilesets
from gridpath.formats.tiled.layers import MAX_ID, Box, Layer, cell_size, flipped_ids, stamp
from gridpath.formats.tiled.shapes import Shape, draw, outline, placed, rectangle, scaled, size_of
from gridpath.formats.tiled.syntax import Node, children, real, whole
from gridpath.formats.tiled.tilesets import Tile, class_of, properties, truth

COLLIDES = "collides"
_ACROSS, _DOWN, _DIAGONAL = 1 << 31, 1 << 30, 1 << 29  # These bits of an id flip its tile.


class Collisions:
    def __init__(
        self, source: Source, root: Node, layers: list[Layer], area: Box, notes: list[str]
    ) -> None:
        self._source, self._root, self._area, self._notes = source, root, area, notes
        self._tile_layers = [layer for layer in layers if layer.has_tiles]
        templates: dict[str, Node] = {}
        self._objects = [
            (layer, tilesets.with_template(source, root, node, templates))
            for layer in layers
            for node in children(layer.node, "objects")
        ]
        used = {whole(node, "gid", 0) & MAX_ID for _, node in self._objects}
        for layer in self._tile_layers:
            used.update(np.unique(flipped_ids(layer, area) & MAX_ID).tolist())
        self._tiles = tilesets.tiles(source, root, used - {0})

    @cached_property
    def _classes(self) -> dict[str, list[Node]] | None:
        return tilesets.classes(self._source, self._notes)

    def _says(self, node: Node, name: str) -> bool | None:
        """Return a property of a tile, object or layer, or of its class, or None if unset."""
        if (own := truth(properties(node), name)) is not None or not class_of(node):
            return own
        verdicts = {truth(members, name) for members in self._members(node)}
        if len(verdicts) > 1:
            raise GridError(f"the projects above the map differ on {quote(class_of(node))}")
        return verdicts.pop() if verdicts else None

    def _members(self, node: Node) -> list[Node]:
        return (self._classes or {}).get(class_of(node), []) if class_of(node) else []

    def _layer_says(self, layer: Layer, name: str) -> bool:
        lineage = (node | {"type": ""} for node in (layer.node, *reversed(layer.groups)))
        verdicts = (self._says(node, name) for node in lineage)
        is_named = name != COLLIDES and name in (layer.name, layer.path)
        return next((verdict for verdict in verdicts if verdict is not None), is_named)

    def _tile_says(self, tile: Tile, name: str) -> bool:
        verdict = self._says(tile.node, name)
        return name.lower() == COLLIDES and bool(tile.shapes) if verdict is None else verdict

    def true_properties(self) -> list[str]:
        """Return the names of the properties that are true of anything on the map."""
        nodes = [tile.node for tile in self._tiles.values()]
        nodes += [node for _, node in self._objects]
        for layer in self._tile_layers + [layer for layer, _ in self._objects]:
            nodes += [node | {"type": ""} for node in (layer.node, *layer.groups)]
        tables = (table for node in nodes for table in (properties(node), *self._members(node)))
        pairs = (pair for table in tables for pair in table.items())
        return sorted({name for name, value in pairs if str(value).lower() == "true"})

    def likely_walls(self) -> list[str]:
        """Return the other properties, and the layers, whose names suggest that they collide."""
        layers = [(layer, "colli") for layer in self._tile_layers]
        layers += [(layer, "colli|obstacle|wall") for layer, _ in self._objects]
        names = [name for name in self.true_properties() if re.search("(?i)^(?!no).*colli", name)]
        names += [
            layer.name
            for layer, words in layers
            if re.search(f"(?i)^(?!no).*({words})", layer.name)
            and self._says(layer.node | {"type": ""}, COLLIDES) is None
        ]
        return [name for name in dict.fromkeys(names) if name.lower() != COLLIDES]

    def tilesets_say(self, name: str) -> bool:
        """Whether the map's tilesets give any tile this property, even one that it never uses."""
        sets = {id(tile.tileset): tile.tileset for tile in self._tiles.values()}
        tiles = (
            Tile(node, one) for one in sets.values() for node in tilesets.tile_nodes(one).values()
        )
        return any(self._tile_says(tile, name) for tile in tiles)

    def refuse_unknown_classes(self, walls: Mask) -> None:
        """Refuse where an open cell's tile may collide through a project file that is missing."""
        doubtful = {
            gid: class_of(tile.node)
            for gid, tile in self._tiles.items()
            if class_of(tile.node) and self._says(tile.node, COLLIDES) is None
        }
        # Classes have had members since Tiled 1.8.
        is_old = str(self._root.get("version")) in ("1", *(f"1.{minor}" for minor in range(8)))
        if not doubtful or self._classes is not None or is_old:
            return
        exposed = (flipped_ids(layer, self._area)[~walls] & MAX_ID for layer in self._tile_layers)
        gids = {gid for ids in exposed for gid in np.unique(ids).tolist()}
        if names := sorted({doubtful[gid] for gid in gids & doubtful.keys()}):
            raise GridError(
                f"no {tilesets.PROJECT} file above the map says whether the class {listed(names)} "
                f"collides; put it there, or give --wall {COLLIDES} to do without it"
            )

    def covered(self, name: str) -> Mask:
        """Return the cells that overlap anything of which this property is true."""
        cells = np.zeros(self._area.shape, bool)
        for layer in self._tile_layers:
            with within(f"layer {quote(layer.path)}"):
                self._draw_tiles(cells, layer, name)
        for layer, node in self._objects:
            with within(f"layer {quote(layer.path)}"):
                for shape in self._object_shapes(layer, node, name):
                    points = self._in_cells(shape, layer).points
                    corner = complex(self._area.left, self._area.top)
                    draw(cells, shape._replace(points=points - corner))
        return cells

    def _in_cells(self, shape: Shape, layer: Layer) -> Shape:
        side = cell_size(self._root)
        per_pixel = complex(1 / side.real, 1 / side.imag)
        return shape._replace(points=scaled(shape.points + layer.offset, per_pixel))

    def _draw_tiles(self, cells: Mask, layer: Layer, name: str) -> None:
        ids, is_all = flipped_ids(layer, self._area), self._layer_says(layer, name)
        in_place = []
        for gid in np.unique(ids).tolist():
            tile = self._tiles.get(gid & MAX_ID)
            if tile is None or not (is_all or self._tile_says(tile, name)):
                continue
            if self._keeps_to_its_cell(tile) and not layer.offset:
                in_place.append(gid)
                continue
            shapes = [self._in_cells(shape, layer) for shape in self._tile_shapes(tile, gid)]
            self._stamp_shapes(cells, shapes, ids == gid)
        cells |= np.isin(ids, in_place)

    def _keeps_to_its_cell(self, tile: Tile) -> bool:
        """Whether a tile blocks just its cell. On an isometric map, a tall image shows height."""
        is_flat = self._root.get("orientation", "orthogonal") == "orthogonal"
        return not is_flat or not (self._is_large(tile) or _offset(tile))

    def _is_large(self, tile: Tile) -> bool:
        side = size_of(self._root, "tile")
        is_fitted = tile.tileset.get("tilerendersize") == "grid"
        return not is_fitted and (tile.size.real > side.real or tile.size.imag > side.imag)

    def _tile_shapes(self, tile: Tile, gid: int) -> list[Shape]:
        """Return a tile's shapes, in pixels from its cell's top left corner.

        Tiled aligns the bottom left corner of a tile's image with that of its cell.
        """
        side = cell_size(self._root)
        shapes, size = [rectangle(side)], side
        if self._is_large(tile):
            shapes, size = _flipped(tile, gid)
        shift = _offset(tile) + 1j * (side.imag - size.imag)
        return [shape._replace(points=shape.points + shift) for shape in shapes]

    def _stamp_shapes(self, cells: Mask, shapes: list[Shape], places: Mask) -> None:
        """Draw shapes once, and copy the cells that they cover to every place."""
        points = np.concatenate([shape.points for shape in shapes])
        height, width = cells.shape
        top = max(math.floor(points.imag.min()) - 1, -height)
        left = max(math.floor(points.real.min()) - 1, -width)
        bottom = max(min(math.ceil(points.imag.max()) + 1, height), top)
        right = max(min(math.ceil(points.real.max()) + 1, width), left)
        patch = np.zeros((bottom - top, right - left), bool)
        for shape in shapes:
            draw(patch, shape._replace(points=shape.points - complex(left, top)))
        # The result is the same either way round, so loop over whichever has fewer cells.
        few, many = sorted((patch, places), key=np.count_nonzero)
        for row, column in np.argwhere(few).tolist():
            stamp(cells, many, top + row, left + column)

    def _object_shapes(self, layer: Layer, node: Node, name: str) -> list[Shape]:
        """Return an object's shapes in the map's pixels, or none if it lacks the property."""
        gid = whole(node, "gid", 0)
        tile = self._tiles.get(gid & MAX_ID)
        if (verdict := self._says(node, name)) is None:
            verdict = self._layer_says(layer, name) or bool(tile and self._tile_says(tile, name))
        if not verdict or tile is None:
            return outline(node) if verdict else []
        size = size_of(node) or tile.size or cell_size(self._root)
        shapes, own = _flipped(tile, gid)
        if min(own.real, own.imag) < 1:  # The tileset gives no size, so the whole object blocks.
            own = cell_size(self._root)
            shapes = [rectangle(own)]
        alignment = str(tile.tileset.get("objectalignment", "unspecified"))
        alignment = alignment.replace("unspecified", "bottomleft")
        across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
        shift = _offset(tile) - complex(own.real * across, own.imag * down)
        stretch = complex(size.real / own.real, size.imag / own.imag)
        return [placed(s._replace(points=scaled(s.points + shift, stretch)), node) for s in shapes]


def _offset(tile: Tile) -> complex:
    offset = tile.tileset.get("tileoffset")
    return complex(real(offset, "x"), real(offset, "y")) if isinstance(offset, dict) else 0


def _flipped(tile: Tile, gid: int) -> tuple[list[Shape], complex]:
    """Return a tile's shapes (or else its whole image) and its size, flipped as its id says."""
    size = complex(tile.size.imag, tile.size.real) if gid & _DIAGONAL else tile.size
    shapes = []
    for shape in tile.shapes or [rectangle(tile.size)]:
        x, y = shape.points.real, shape.points.imag
        if gid & _DIAGONAL:
            x, y = y, x
        x = size.real - x if gid & _ACROSS else x
        y = size.imag - y if gid & _DOWN else y
        shapes.append(shape._replace(points=x + 1j * y))
    return shapes, size
