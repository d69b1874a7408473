"""Sets of moves: the offsets that one step may take, and the geometry that follows from them."""

import itertools
import operator
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from gridpath.errors import GridError, quote
from gridpath.model.positions import Position
from gridpath.model.surface import Surface

Corners = Literal["any", "one-free", "both-free"]  # in order of how many cells must be free

MOST_BFS_MOVES = 32  # the most offsets that the `bfs` solver takes


class Moves(NamedTuple):
    name: str
    offsets: tuple[Position, ...]
    free_sides: int = 0  # how many of the two cells beside a diagonal step must be open
    is_octile: bool = False  # whether a diagonal step has length √2 rather than 1
    hex: str | None = None  # a layout of hexagons, in which each cell has two of the four diagonals

    @property
    def has_corners(self) -> bool:
        """Whether these are the eight neighbours in a plane, to which corner rules apply."""
        return self.offsets == EIGHT.offsets and not self.hex

    @property
    def is_regular(self) -> bool:
        """Whether these are the neighbours along the axes, or all the neighbours."""
        regular = FOUR, EIGHT, SIX, TWENTY_SIX
        return not self.hex and any(self.offsets == each.offsets for each in regular)

    def features(self) -> set[str]:
        """Name what a solver must support in order to take these moves."""
        tests = {
            "a 3-D map": len(self.offsets[0]) == 3,
            "hex": bool(self.hex),
            "moves as offsets": not (self.is_regular or self.hex),
            f"more than {MOST_BFS_MOVES} moves": len(self.offsets) > MOST_BFS_MOVES,
            "diagonal moves": self.is_regular and _longest(self.offsets)[1] > 1,
            "octile moves": self.is_octile,
            "cut corners": self.has_corners and self.free_sides < 2,
        }
        return {feature for feature, is_needed in tests.items() if is_needed}

    def estimate(self, straight: int, diagonal: int) -> tuple[int, int]:
        """Return the factors of a lower bound on the price of crossing an empty map.

        The bound is the first factor times the largest gap along any axis, plus the second times
        the sum of the gaps. The arguments are the least prices of the two kinds of step.
        """
        along_an_axis, in_all = _longest(self.offsets)
        if along_an_axis > 1:
            return 0, 0
        return (0, straight) if in_all <= 1 else (2 * straight - diagonal, diagonal - straight)


@lru_cache(64)
def _longest(offsets: tuple[Position, ...]) -> tuple[int, int]:
    """Return the most that any move changes one coordinate, and all its coordinates together."""
    sizes = [[*map(abs, offset)] for offset in offsets]
    return max(map(max, sizes)), max(map(sum, sizes))


def _neighbours(dimensions: int, most_axes: int) -> tuple[Position, ...]:
    """List the offsets that change up to `most_axes` axes by 1.

    The straightest come first. Searches give a tie to the earlier move, so paths look direct.
    """
    offsets = [*itertools.product((1, 0, -1), repeat=dimensions)]
    return tuple(o for n in range(most_axes) for o in offsets if sum(map(abs, o)) == n + 1)


FOUR = Moves("4", ((1, 0), (0, 1), (-1, 0), (0, -1)))
EIGHT = Moves("8", _neighbours(2, 2))
SIX = Moves("6", _neighbours(3, 1))
TWENTY_SIX = Moves("26", _neighbours(3, 3))
# The sets that have a name, for each number of dimensions. The first is the default.
NAMED = {
    2: (FOUR, EIGHT, Moves("octile", EIGHT.offsets, free_sides=2, is_octile=True)),
    3: (SIX, TWENTY_SIX),
}
MovesName = Literal[4, 8, 6, 26, "4", "8", "octile", "6", "26"]


def eighths_turned(before: Any, after: Any) -> Any:
    """Count the turns of 45° between moves in a plane, which are given as arrays of offsets."""
    first, second = (np.arctan2(each[..., 0], each[..., 1]) for each in (before, after))
    eighths = np.rint((second - first) * (4 / np.pi)).astype(np.int64) % 8
    return np.minimum(eighths, 8 - eighths)


def choose(moves: Any, corners: Any, surface: Surface) -> Moves:
    """Check a query's `moves` and `corners`, and return the set that they describe."""
    shape = surface.shape
    named = {each.name: each for each in NAMED[len(shape)]}
    default = Moves("hex", EIGHT.offsets, hex=surface.hex) if surface.hex else NAMED[len(shape)][0]
    is_six = isinstance(moves, int | np.integer | str) and moves in (6, "6")
    if moves is None or (surface.hex and is_six):
        chosen = default
    elif surface.hex:
        raise GridError(
            f"moves is {quote(moves)}, but on a hex map the moves are the six neighbours"
        )
    elif isinstance(moves, str) or not hasattr(moves, "__iter__"):
        # `str` would raise on an int of thousands of digits.
        name = quote(moves) if type(moves) is int else str(moves)
        if name not in named:
            *others, last = named
            choices = f"{', '.join(others)} or {last}"
            raise GridError(f"moves is {quote(moves)}; on a {len(shape)}-D map it may be {choices}")
        chosen = named[name]
    else:
        chosen = _from_offsets(moves, surface)
    if corners is None:
        return chosen
    rules = get_args(Corners)
    if not isinstance(corners, str) or corners not in rules:
        raise GridError(f"corners is {quote(corners)}; it may be {', '.join(rules)}")
    if chosen.has_corners:
        return chosen._replace(free_sides=rules.index(corners))
    if corners != "any" and chosen != default:  # the default moves cut no corner
        raise GridError(f"corners {corners} is only for moves 8 and octile")
    return chosen


def _from_offsets(moves: Any, surface: Surface) -> Moves:
    """Check a list of offsets. If they are those of a named set, return that set."""
    shape = surface.shape
    try:
        offsets = {tuple(map(operator.index, offset)) for offset in moves}
    except TypeError:
        offsets = set()
    if not offsets or any(len(offset) != len(shape) for offset in offsets):
        raise GridError(f"moves is {quote(moves)}; each offset must be {len(shape)} whole numbers")
    for named in NAMED[len(shape)]:
        if offsets == set(named.offsets):
            return named
    # A move longer than the map is never possible unless it wraps, and would need a border as wide.
    wrap = surface.wrap or (False,) * len(shape)

    def is_possible(offset: Position) -> bool:
        axes = zip(offset, shape, wrap, strict=True)
        return all(wraps or abs(step) < side for step, side, wraps in axes)

    possible = tuple(sorted(filter(is_possible, offsets)))
    stay = (0,) * len(shape)  # this keeps the set from being empty
    return Moves("as offsets", possible or (stay,))
