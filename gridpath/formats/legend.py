"""The symbols that maps are drawn with, and those that one sheet holds."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.model.positions import Position

BLOCKS = ("#", "%", "X", "\N{FULL BLOCK}")
LINES = ("+", "-", "|")
BOXES = frozenset(map(chr, range(0x2500, 0x2580)))  # These are Unicode's box-drawing characters.
OPEN = (".", "_", " ")
DRAWN = BOXES.union(BLOCKS, LINES, OPEN)

Mask = NDArray[np.bool_]

_WORDS = {"true": 1.0, "false": 0.0, "inf": math.inf, "-inf": -math.inf, "infinity": math.inf}
_NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
_MOST_LISTED = 8


def number_of(symbol: str) -> float:
    """Return the number that a symbol spells, or NaN."""
    if len(symbol) < 400 and re.fullmatch(_NUMBER, symbol):
        return float(symbol)
    return _WORDS.get(symbol.lower(), math.nan)


class Legend:
    """The things in a sheet that get a meaning: its distinct symbols, or else its numeric cells.

    A mask has one entry for each of them, and `spread` turns it into one for each cell.
    """

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.symbols = sheet, sheet.symbols or ()
        self.numbers = np.array(list(map(number_of, self.symbols))) if self.symbols else sheet.cells
        self.none: Mask = np.zeros(self.numbers.shape, bool)
        # `x` is a wall only if there is no other kind, and `o` only as a post between `-` and `|`.
        walls = {s for s in self.symbols if (s in DRAWN and s not in OPEN) or s.isdigit()}
        self.blocks = BLOCKS + ("x",) * ("." in self.symbols and not walls)
        self.lines = LINES + ("o",) * (walls == {"-", "|"}) + tuple(walls & BOXES)

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        return values.take(self.sheet.cells) if self.symbols else values

    def among(self, symbols: tuple[str, ...] | list[str]) -> Mask:
        """Return the mask of these symbols. Numbers match by value, so that `1` finds `1.0`."""
        found = self.none
        for symbol in symbols:
            if not math.isnan(number := number_of(symbol)):
                found = found | (self.numbers == number)
            elif symbol in self.symbols:
                found = found | (np.arange(len(self.symbols)) == self.symbols.index(symbol))
            elif symbol.lower() == "nan" and not self.symbols:
                found = found | np.isnan(self.numbers)
        return found

    def where(self, mask: Mask) -> tuple[Position, ...]:
        return tuple(map(tuple, np.argwhere(self.spread(mask)).tolist())) if mask.any() else ()

    def listed(self, mask: Mask) -> tuple[str, ...]:
        """Return the first few symbols that a mask selects."""
        if not (self.symbols and mask.any()):
            return ()
        return tuple(self.symbols[code] for code in np.flatnonzero(mask)[:_MOST_LISTED])

    def summary(self, walls: Mask, solid: Mask, options: Options) -> tuple[tuple[str, ...], ...]:
        """Return some of the symbols that were read as walls, as open and as solid."""
        if self.symbols:
            return self.listed(walls), self.listed(~walls & ~solid), self.listed(solid)
        if options.takes_any_number or self.sheet.walls is not None:
            return options.wall, (), options.solid
        return ("0" if options.invert else "1",), ("1" if options.invert else "0",), options.solid

    def refuse(self, wrong: Mask, fault: str) -> None:
        if wrong.any():
            self.sheet.refuse_first(wrong, fault)

    def count(self, mask: Mask) -> int:
        return int(np.count_nonzero(self.spread(mask))) if mask.any() else 0
