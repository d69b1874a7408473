"""What a map's file said besides its cells, such as its budget, its ends and where it lies."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.model.positions import Position
from gridpath.model.world import Placement, Transform


class Choice(NamedTuple):
    """The maps that a file holds, and the index of the one that was read."""

    names: tuple[str, ...]
    at: int = -1  # or -1 if they were all read together


class MapInfo(NamedTuple):
    """Pickles hold these fields by position, so a new one goes last."""

    k: int | None = None
    starts: tuple[Position, ...] = ()
    goals: tuple[Position, ...] = ()
    notes: tuple[str, ...] = ()
    k_is_implied: bool = False  # whether K came from a header that does not call it K
    format: str = "array"
    # Some of the file's symbols that were read as a wall, as open and as solid.
    symbols: tuple[tuple[str, ...], ...] = ((), (), ())
    placement: Placement | None = None  # where the map lies in the world
    maps: tuple[str, ...] = ()  # the names of the file's maps, if it holds several
    chosen: int = -1  # which of those was read, as in `Choice.at`
    lattice: str = ""  # how `--cell` cut a drawing into cells
    # Pairs of "start" or "goal" and a message. The file names that end in a way that could mean
    # two cells, so a query that would fall back on a corner for it is refused with the message.
    doubtful_ends: tuple[tuple[str, str], ...] = ()
    transform: Transform = ()  # Cells in degrees, or not square, have this but no `placement`.
    crs: str = ""  # The coordinate reference system, as well-known text.
    unknown: bytes = b""  # The cells that are blocked for lack of data, as `packed` gives them.

    def unknown_cells(self, shape: Position) -> NDArray[np.bool_]:
        if not self.unknown:
            return np.zeros(shape, bool)
        bits = np.unpackbits(np.frombuffer(self.unknown, np.uint8), count=math.prod(shape))
        return bits.view(bool).reshape(shape)


def packed(cells: NDArray[np.bool_]) -> bytes:
    """Return a mask with one bit a cell, or no bytes if it is empty."""
    return np.packbits(cells).tobytes() if cells.any() else b""
