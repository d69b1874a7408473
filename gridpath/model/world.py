"""Where a 2-D map lies in its file's own coordinates, and how its measures read in them."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.model.positions import Position

DIGITS = 14  # significant ones; past these, a few float operations leave noise
_LARGEST = 1e9  # of a resolution, and of its inverse
_FARTHEST = 1e11  # cells from zero to the origin; much further, and DIGITS cannot tell cells apart


class Placement(NamedTuple):
    """Pickles hold these fields by position."""

    resolution: float  # a cell's side
    x: float = 0  # the origin: the outer corner of the bottom left cell, or else of the top left
    y: float = 0
    yaw: float = 0  # radians from the x axis to the rows, turning towards y
    y_is_up: bool = True
    unit: str = ""  # such as "m" or "px", and empty where the file does not say

    def __str__(self) -> str:
        side = f"{self.resolution:.15g} {self.unit}".rstrip()
        corner = f"{'bottom' if self.y_is_up else 'top'} left corner"
        yaw = f", yaw {self.yaw:.15g}" if self.yaw else ""
        return f"resolution {side}, {corner} at {self.x + 0.0:.15g},{self.y + 0.0:.15g}{yaw}"

    @property
    def is_usable(self) -> bool:
        is_near = math.hypot(self.x, self.y) <= self.resolution * _FARTHEST
        return 1 / _LARGEST <= self.resolution <= _LARGEST and is_near and math.isfinite(self.yaw)

    def lies_apart_from(self, other: "Placement", shape: Position) -> bool:
        """Whether two maps of this shape differ in unit, or at a corner by a tenth of a cell."""
        if "px" in (self.unit, other.unit):  # A game level's pixels are no place in the world.
            return False
        if self.unit and other.unit and self.unit != other.unit:
            return True
        corners = np.array([(0, 0), shape])
        gap = abs(self._points(shape, corners) - other._points(shape, corners)).max()
        return bool(gap > self.resolution / 10)

    def _axes(self) -> NDArray[np.float64]:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.array([[cos, sin], [-sin, cos]])

    def to_world(self, shape: Position, positions: Any) -> NDArray[np.float64]:
        cells = _pairs(positions, "positions", "(row, column)")
        if outside := _first_outside(shape, cells, cells):
            raise GridError(f"the position {outside} is outside the map")
        return self._points(shape, cells + 0.5)

    def _points(self, shape: Position, places: NDArray[Any]) -> NDArray[np.float64]:
        """`places` are rows and columns from the map's top left corner."""
        rows, columns = places.T
        along = np.stack([columns, shape[0] - rows if self.y_is_up else rows], -1)
        world = along * self.resolution @ self._axes() + (self.x, self.y)
        # The noise is that of the largest term, even in a sum near zero.
        return _rounded(world, max(abs(self.x), abs(self.y), self.resolution * sum(shape)))

    def to_cell(self, shape: Position, points: Any, name: str = "point") -> NDArray[np.int64]:
        world = _pairs(points, f"the {name}", "(x, y)")
        with np.errstate(over="ignore", invalid="ignore"):
            along = (world - (self.x, self.y)) @ self._axes().T / self.resolution
            columns, rows = np.floor(along.round(9)).T  # a point on a line between cells is past it
        cells = np.stack([shape[0] - 1 - rows if self.y_is_up else rows, columns], -1)
        if outside := _first_outside(shape, cells, world):
            places = [(shape[0], 0), (0, shape[1])] if self.y_is_up else [(0, 0), shape]
            corners = " and ".join(map(_text, self._points(shape, np.array(places))))
            raise GridError(f"the {name} {outside} is outside the map, with corners {corners}")
        return cells.astype(np.int64)


class Units(NamedTuple):
    """What a command is asked and answers in: the world's units or, with no placement, cells."""

    shape: Position
    placement: Placement | None

    def in_cells(self, query: dict[str, Any]) -> dict[str, Any]:
        """A query's keywords, as the library takes them. It is left to refuse a wrong one."""
        if not self.placement:
            return query
        lengths = (name for name in ("limit", "radius") if (query.get(name) or 0) > 0)
        return query | {name: query[name] / self.placement.resolution for name in lengths}

    def points(self, cells: Any) -> NDArray[Any]:
        return self.placement.to_world(self.shape, cells) if self.placement else np.asarray(cells)

    def cost(self, cost: Any) -> Any:
        """One cost or an array of them. -1 stays, for no path."""
        if not self.placement or (np.ndim(cost) == 0 and cost < 0):
            return cost
        with np.errstate(over="ignore"):
            scaled = np.asarray(cost, np.float64) * self.placement.resolution
        costs = np.where(scaled < 0, -1, _rounded(scaled, scaled))
        return costs if costs.ndim else float(costs)


@np.errstate(all="ignore")
def _rounded(values: NDArray[Any], magnitude: Any) -> NDArray[np.float64]:
    """To DIGITS of `magnitude`, where that takes a power of ten that a float holds exactly."""
    decimals = DIGITS - 1 - np.floor(np.log10(magnitude))
    scale = np.rint(10**decimals)
    is_exact = (decimals >= 0) & (decimals <= 22)
    return np.where(is_exact, np.rint(values * scale) / scale, values) + 0.0  # and never -0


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
