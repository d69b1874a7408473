"""Convert between a 2-D map's cells and the world coordinates that its file gives.

A *position* is a cell's (row, column), and a *point* is an (x, y) of the world. Between them is a
*place*, which is a fractional (row, column) offset from the map's top left corner.
"""

import cmath
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.model.positions import Position
from gridpath.model.surface import is_shifted

DIGITS = 14  # Results are rounded to this many significant digits, which hides float noise.
_LARGEST = 1e9  # Neither a resolution nor its inverse may exceed this.
_FARTHEST = 1e11  # With an origin more cells than this from zero, rounding would merge cells.
_SQUARE = 1e-6  # A cell's sides may differ by this fraction, and it still counts as a square.

# Six numbers, as rasterio's `Affine` has them: x = a column + b row + c, and y = d column + e row
# + f, measured from the top left corner. Unlike a `Placement`, this fits cells of any shape.
Transform = tuple[float, ...]


class Hexagons(NamedTuple):
    """Hexagons that lie in lines, which are a map's rows or its columns.

    The unit is the distance between neighbours in a line, and the defaults make them regular.
    """

    layout: str
    pitch: float = math.sqrt(3) / 2  # This is the distance between lines.
    tip: float = math.sqrt(3) / 6  # Each line reaches this far in among the next line's hexagons.

    def _by_lines(self, pairs: Any) -> NDArray[Any]:
        """Convert (row, column) pairs to (line, place along it), or back again."""
        return np.asarray(pairs)[..., :: 1 if self.layout.endswith("r") else -1]

    def extent(self, shape: Position) -> NDArray[np.float64]:
        """Return the height and the width of a map."""
        return self._by_lines(self._by_lines(shape) * (self.pitch, 1) + (self.tip, 0.5))

    def centres(self, cells: NDArray[Any]) -> NDArray[np.float64]:
        lines, along = np.moveaxis(self._by_lines(cells), -1, 0)
        across = lines * self.pitch + (self.pitch + self.tip) / 2
        return self._by_lines(np.stack([across, along + 0.5 + self._shift(lines)], -1))

    def cells(self, places: NDArray[Any]) -> NDArray[np.float64]:
        """Return the position of the hexagon that holds each place. It may be outside the map."""
        across, along = np.moveaxis(self._by_lines(places), -1, 0)
        lines = np.floor(across / self.pitch)
        off_centre = abs((along - self._shift(lines)) % 1 - 0.5)
        # A place between two tips of a line belongs to the line before.
        lines = lines - (across - lines * self.pitch < 2 * self.tip * off_centre)
        return self._by_lines(np.stack([lines, np.floor(along - self._shift(lines))], -1))

    def _shift(self, lines: NDArray[Any]) -> NDArray[Any]:
        return is_shifted(self.layout, lines) * np.float32(0.5)


class Placement(NamedTuple):
    """Where a map lies in the world. Pickles hold these fields by position.

    The origin (x, y) is the map's bottom left corner if `y_is_up`, and else its top left corner.
    """

    resolution: float  # This is a square's side, or the unit of `Hexagons`.
    x: float = 0
    y: float = 0
    yaw: float = 0  # The rows are turned by this many radians from the x axis towards the y axis.
    y_is_up: bool = True
    unit: str = ""  # This is "m" or "px", for example, and is empty if the file does not say.
    hex: tuple[str, float, float] | None = None  # These are the fields of `Hexagons`.

    @property
    def hexagons(self) -> Hexagons | None:
        return Hexagons(*self.hex) if self.hex else None

    def __str__(self) -> str:
        side = f"{self.resolution:.15g} {self.unit}".rstrip()
        corner = f"{'bottom' if self.y_is_up else 'top'} left corner"
        yaw = f", yaw {self.yaw:.15g}" if self.yaw else ""
        return f"resolution {side}, {corner} at {self.x + 0.0:.15g},{self.y + 0.0:.15g}{yaw}"

    @property
    def is_usable(self) -> bool:
        is_near = math.hypot(self.x, self.y) <= self.resolution * _FARTHEST
        return 1 / _LARGEST <= self.resolution <= _LARGEST and is_near and math.isfinite(self.yaw)

    @classmethod
    def of(cls, transform: Transform, rows: int, unit: str) -> "Placement | None":
        """Return the placement of a raster, or None if its cells are not square."""
        right, down, corner = map(complex, transform[:3], transform[3:])
        y_is_up = cmath.isclose(down, right * -1j, rel_tol=_SQUARE)
        if not (y_is_up or cmath.isclose(down, right * 1j, rel_tol=_SQUARE)):
            return None
        origin = corner + down * rows if y_is_up else corner
        return cls(abs(right), origin.real, origin.imag, cmath.phase(right), y_is_up, unit)

    def transform(self, rows: int) -> Transform:
        right = cmath.rect(self.resolution, self.yaw)
        down = right * (-1j if self.y_is_up else 1j)
        corner = complex(self.x, self.y) - (down * rows if self.y_is_up else 0)
        return right.real, down.real, corner.real, right.imag, down.imag, corner.imag

    def _axes(self) -> NDArray[np.float64]:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.array([[cos, sin], [-sin, cos]])

    def to_world(self, shape: Position, positions: Any) -> NDArray[np.float64]:
        cells = _pairs(positions, "positions", "(row, column)")
        if outside := _first_outside(shape, cells, cells):
            raise GridError(f"the position {outside} is outside the map")
        return self._points(shape, self.hexagons.centres(cells) if self.hexagons else cells + 0.5)

    def _points(self, shape: Position, places: NDArray[Any]) -> NDArray[np.float64]:
        """Convert fractional (row, column) offsets from the top left corner to world points."""
        rows, columns = places.T
        along = np.stack([columns, shape[0] - rows if self.y_is_up else rows], -1)
        world = along * self.resolution @ self._axes() + (self.x, self.y)
        # Rounding error is set by the largest term, even where the sum is near zero.
        return _rounded(world, max(abs(self.x), abs(self.y), self.resolution * sum(shape)))

    def to_cell(self, shape: Position, points: Any, name: str = "point") -> NDArray[np.int64]:
        world = _pairs(points, f"the {name}", "(x, y)")
        with np.errstate(over="ignore", invalid="ignore"):
            along = (world - (self.x, self.y)) @ self._axes().T / self.resolution
            columns, rows = np.floor(along.round(9)).T  # A point on a border is in the next cell.
            cells = np.stack([shape[0] - 1 - rows if self.y_is_up else rows, columns], -1)
            if self.hexagons:
                cells = self.hexagons.cells(along.round(9)[..., ::-1])
        if outside := _first_outside(shape, cells, world):
            height, width = self.hexagons.extent(shape) if self.hexagons else shape
            places = [(height, 0), (0, width)] if self.y_is_up else [(0, 0), (height, width)]
            corners = " and ".join(map(_text, self._points(shape, np.array(places))))
            raise GridError(f"the {name} {outside} is outside the map, with corners {corners}")
        return cells.astype(np.int64)


class Units(NamedTuple):
    """The units of a command's input and output: the world's, or cells if there is no placement."""

    shape: Position
    placement: Placement | None
    resolution: float | None = None  # the map's, even if the user counts in cells

    def in_cells(self, query: dict[str, Any]) -> dict[str, Any]:
        """Convert a query's lengths to cells. Bad values are left for its own checks."""
        if not self.placement:
            # On a map with such fine cells this is probably in metres, and as cells it is unsafe.
            if 0 < (radius := query.get("radius") or 0) < 1 and (self.resolution or 1) < 1:
                raise GridError(
                    f"--radius {radius} could be in cells or in the map's own units; "
                    "give --world for those, or a radius of 1 cell or more"
                )
            return query
        lengths = (name for name in ("limit", "radius", "turn_cost") if (query.get(name) or 0) > 0)
        return query | {name: query[name] / self.placement.resolution for name in lengths}

    def points(self, cells: Any) -> NDArray[Any]:
        return self.placement.to_world(self.shape, cells) if self.placement else np.asarray(cells)

    def cost(self, cost: Any) -> Any:
        """Convert a cost, or an array of them, to these units. -1 still means no path."""
        if not self.placement or (np.ndim(cost) == 0 and cost < 0):
            return cost
        with np.errstate(over="ignore"):
            scaled = np.asarray(cost, np.float64) * self.placement.resolution
        costs = np.where(scaled < 0, -1, _rounded(scaled, scaled))
        return costs if costs.ndim else float(costs)


def transformed(transform: Transform, places: NDArray[Any]) -> NDArray[np.float64]:
    """Convert fractional (row, column) offsets from the top left corner to world points."""
    right, down, corner = np.reshape(transform, (2, 3)).T
    points: NDArray[np.float64] = places @ np.array([down, right]) + corner
    return points


@np.errstate(all="ignore")
def lie_apart(first: Transform, second: Transform, shape: Position) -> bool:
    """Whether two maps of this shape differ at a corner by more than a tenth of a cell."""
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * shape
    gap = abs(transformed(first, corners) - transformed(second, corners)).max()
    return bool(gap > min(map(math.hypot, first[:2], first[3:5])) / 10)


def transform_text(transform: Transform) -> str:
    width, height = map(math.hypot, transform[:2], transform[3:5])
    corner = f"{transform[2]:.15g},{transform[5]:.15g}"
    return f"cells of {width:.15g} by {height:.15g}, top left corner at {corner}"


@np.errstate(all="ignore")
def _rounded(values: NDArray[Any], magnitude: Any) -> NDArray[np.float64]:
    """Round at the last of `magnitude`'s DIGITS digits, if that power of ten is an exact float."""
    decimals = DIGITS - 1 - np.floor(np.log10(magnitude))
    scale = np.rint(10**decimals)
    is_exact = (decimals >= 0) & (decimals <= 22)
    return np.where(is_exact, np.rint(values * scale) / scale, values) + 0.0  # This turns -0 to 0.


def _pairs(value: Any, name: str, form: str) -> NDArray[np.float64]:
    try:
        pairs = np.asarray(value)
        if pairs.dtype.kind in "iuf" and pairs.shape[-1:] in ((2,), (0,)) and pairs.ndim < 3:
            return pairs.astype(np.float64).reshape(pairs.shape if pairs.size else (0, 2))
    except ValueError:
        pass
    raise GridError(f"{name} must be {form}, or a list of them, not {quote(value)}")


def _first_outside(shape: Position, cells: NDArray[Any], given: NDArray[Any]) -> str | None:
    is_inside = ((cells >= 0) & (cells < shape)).all(-1).reshape(-1)
    return None if is_inside.all() else _text(given.reshape(-1, 2)[is_inside.argmin()])


def _text(pair: NDArray[Any]) -> str:
    return "({:.15g}, {:.15g})".format(*pair)
