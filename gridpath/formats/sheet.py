"""A reader returns a `Sheet`: a table of symbols or numbers that has no meaning yet."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.model.info import Choice
from gridpath.model.positions import Position
from gridpath.model.surface import HexLayout
from gridpath.model.world import Placement, Transform


class Sheet:
    """`cells` holds numbers or, if there is a list of `symbols`, indices into that list.

    A reader sets whichever of the other attributes its format gives.
    """

    # The walls and solid cells that the format itself defines. Each mask covers `symbols` if there
    # are any, and otherwise `cells`. An option such as `--wall` overrides the walls.
    walls: NDArray[np.bool_] | None = None
    solid: NDArray[np.bool_] | None = None
    unknown: NDArray[np.bool_] | None = None  # Pictures tell these cells, with no data, from walls.
    # This takes the blocked cells, once options are applied, and returns the starts and the goals.
    find_ends: Callable[[NDArray[np.bool_]], Sequence[tuple[Position, ...]]] | None = None
    choice = Choice(())  # The maps that the file holds, and which was read.
    # For `--cell`, this returns a picture's walls without its coloured marks, as two masks: the
    # dark pixels, and the dark and faint pixels together.
    inks: Callable[[], Sequence[NDArray[np.bool_]]] | None = None
    hex: HexLayout | None = None  # The file says that its cells are hexagons.
    lattice = ""  # A description of the cells that `--cell` found.
    format = ""  # A reader of several formats says here which one it found.
    is_packed = False  # Each cell was one character, with nothing between cells.
    has_header = False  # A header gave the size in cells.
    k: int | None = None
    k_is_implied = False
    placement: Placement | None = None  # A placement that is not usable counts as none.
    why_unplaced = "its format gives none"
    transform: Transform = ()  # A raster gives this, and it is otherwise found from `placement`.
    crs = ""
    lines: Sequence[int] | None = None  # The line of the file that each row came from.

    def __init__(self, cells: NDArray[Any], symbols: Sequence[str] | None = None) -> None:
        self.cells, self.symbols = cells, symbols
        self.notes: list[str] = []
        self.doubtful_ends: dict[str, str] = {}

    def doubt_end(self, end: str, doubt: str) -> None:
        """Make a query refuse to fall back on a corner for the "start" or the "goal"."""
        self.doubtful_ends[end] = f"{doubt}; give --{end} ROW,COLUMN"

    @classmethod
    def of_characters(cls, text: str, shape: tuple[int, ...]) -> "Sheet":
        """Make a sheet in which each character is a cell."""
        if text.isascii() and (data := text.encode()).isdigit():
            return cls(np.frombuffer(data, np.uint8).reshape(shape) - np.uint8(ord("0")))
        symbols = sorted(set(text))
        if len(symbols) > 256:
            raise GridError(f"the rows hold {len(symbols)} different symbols, so this is no map")
        codes = text.translate({ord(symbol): code for code, symbol in enumerate(symbols)})
        return cls(np.frombuffer(codes.encode("latin-1"), np.uint8).reshape(shape), symbols)

    @classmethod
    def of_words(cls, words: Iterable[str], shape: tuple[int, ...]) -> "Sheet":
        """Make a sheet in which each string is a cell."""
        codes: dict[str, int] = defaultdict(itertools.count().__next__)
        cells = np.fromiter(map(codes.__getitem__, words), np.int32)
        return cls(cells.reshape(shape), list(codes))

    def words(self, cells: NDArray[Any]) -> list[str]:
        """Return the text of each cell in one row or column."""
        if self.symbols is None:
            return [str(number).removesuffix(".0") for number in cells.tolist()]
        return [self.symbols[code] for code in cells.tolist()]

    def cropped(self, rows: NDArray[Any], columns: NDArray[Any] | slice) -> "Sheet":
        """Keep some rows and columns of a text table, and the symbols that they use."""
        sheet = Sheet(self.cells[rows][:, columns])
        if self.symbols is not None:
            used = np.bincount(sheet.cells.ravel(), minlength=len(self.symbols)) > 0
            sheet.symbols = list(itertools.compress(self.symbols, used))
            sheet.cells = (used.cumsum(dtype=np.int32) - 1)[sheet.cells]
        sheet.lines, sheet.notes = np.asarray(self.lines)[rows].tolist(), self.notes
        return sheet

    def refuse_first(self, wrong: NDArray[np.bool_], fault: str) -> NoReturn:
        """Refuse the first wrong cell. The mask covers `symbols`, or else `cells`."""
        cells, symbols = self.cells, self.symbols
        first = np.argmax(wrong.take(cells) if symbols else wrong)
        position = tuple(map(int, np.unravel_index(first, cells.shape)))
        value = symbols[cells[position]] if symbols else cells.item(position)
        raise GridError(f"{self.place(position)}: {quote(value)} {fault}")

    def place(self, position: Position) -> str:
        """Say where a cell is, in the terms of the file."""
        if self.lines is None:
            return f"cell {position}"
        return f"line {self.lines[position[0]]}, cell {position[1] + 1}"
