"""Where a search writes what `trace` will need, in bounded memory.

A kernel only appends and `trace` only reads backwards, so the tape is kept on reels and just the
latest are held. Searches are deterministic: an earlier reel is had by running the search again.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Reel = NDArray[Any]

FIRST_REEL_BYTES = 1 << 18
REEL_BYTES = 1 << 23
REELS_HELD = 12


class Tape:
    def __init__(self, dtype: type[np.integer[Any]], least: int = 1) -> None:
        """`least` is the most items that the kernel writes without pausing."""
        self._itemsize = np.dtype(dtype).itemsize
        self._least = least
        self.reel: Reel = np.empty(max(FIRST_REEL_BYTES // self._itemsize, least), dtype)
        self.has_turned = False
        self.full: list[Reel | None] = []  # None for each reel that was let go

    def turn(self, written: int) -> Reel:
        """Shelve the current reel, and return an empty one."""
        self.has_turned = True
        self.full.append(self.reel[:written])
        if len(self.full) >= REELS_HELD:
            self.full[-REELS_HELD] = None
        size = min(8 * len(self.reel), REEL_BYTES // self._itemsize)
        self.reel = np.empty(max(size, self._least), self.reel.dtype)
        return self.reel
