"""How a map's cells are joined, where it is not a plain rectangle of squares.

The cells may be hexagons, opposite sides may *wrap* round to meet, and *links* may give one-way
steps between any two positions. A layout of hexagons is named for its shifted lines: the odd or the
even rows ("r") or columns ("q").
"""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.model.positions import Position, position_of
from gridpath.model.values import amount, flag

HexLayout = Literal["odd-r", "even-r", "odd-q", "even-q"]
Link = tuple[Position, Position] | tuple[Position, Position, float]


class Surface(NamedTuple):
    """All that the checks of a query need to know about a map."""

    shape: Position
    hex: str | None = None
    wrap: tuple[bool, ...] = ()  # for each axis, or empty if none wraps
    has_links: bool = False

    def special_joins(self) -> list[str]:
        """Name the arguments of `Grid` that make it other than a plain rectangle."""
        tests = {"hex": self.hex, "wrap": self.wrap, "links": self.has_links}
        return [name for name, is_given in tests.items() if is_given]

    def points(self, positions: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return cells' centres as whole numbers, and each axis's weight in a squared distance."""
        weights = np.ones(len(self.shape), np.int64)
        if not self.hex:
            return positions, weights
        # Along a line of hexagons, count half cells. The lines are √3 half cells apart.
        lines, along = (0, 1) if self.hex.endswith("r") else (1, 0)
        points = positions.copy()
        points[:, along] = 2 * positions[:, along] + is_shifted(self.hex, positions[:, lines])
        weights[lines] = 3
        return points, weights


def is_shifted(layout: str, lines: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Return which of these rows, or columns, of hexagons lie half a cell further on."""
    shifted: NDArray[np.bool_] = lines % 2 == layout.startswith("odd")
    return shifted


def checked_surface(
    shape: Position, hex: Any, wrap: Any, has_links: bool, has_edges: bool
) -> Surface:
    layouts = get_args(HexLayout)
    if hex is not None and (not isinstance(hex, str) or hex not in layouts):
        raise GridError(f"hex is {quote(hex)}; it may be {', '.join(layouts)}")
    is_listed = isinstance(wrap, tuple | list) or getattr(wrap, "ndim", 0) == 1
    given = wrap if is_listed else [False if wrap is None else wrap] * len(shape)
    axes = tuple(flag(each, "wrap") for each in given)
    if len(axes) != len(shape):
        raise GridError(
            f"wrap is {quote(wrap)}; give True, False, or one of them for each of {len(shape)} axes"
        )
    if hex and len(shape) != 2:
        raise GridError("hex is only for 2-D maps")
    if hex and (any(axes) or has_edges):
        raise GridError(f"hex cannot be combined with {'wrap' if any(axes) else 'edges'}")
    return Surface(shape, hex, axes if any(axes) else (), has_links)


def checked_links(shape: Position, links: Any) -> tuple[Link, ...]:
    """Check the `links` of a Grid, and return each as (a, b) or (a, b, cost)."""
    rule = "each must be (a, b) or (a, b, cost), where a and b are positions"
    is_iterable = isinstance(links, Iterable) and getattr(links, "ndim", 1) > 0
    if not is_iterable or isinstance(links, str | dict):
        raise GridError(f"links is {quote(links)}; it must be a list, and {rule}")
    checked: list[Any] = []
    for number, link in enumerate(links):
        is_sequence = hasattr(link, "__len__") and not isinstance(link, str | set | dict)
        if not is_sequence or getattr(link, "ndim", 1) == 0 or len(link) not in (2, 3):
            raise GridError(f"link {number} is {quote(link)}; {rule}")
        a, b, *cost = link
        ends = [position_of(shape, end, f"an end of link {number}") for end in (a, b)]
        checked.append((*ends, *(amount(each, f"the cost of link {number}") for each in cost)))
    return tuple(checked)
