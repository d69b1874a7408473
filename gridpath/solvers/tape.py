"""The record of a search from which its path is traced, kept in bounded memory.

A kernel only appends to the tape, and tracing only reads it backwards. So the tape is kept in
chunks, of which just the latest are held. Searches are deterministic, so an earlier chunk can be
had again by repeating the search.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine import memory

Chunk = NDArray[Any]

FIRST_CHUNK_BYTES = 1 << 18
CHUNK_BYTES = 1 << 23
CHUNKS_HELD = 12


def first_chunk_items(dtype: type[np.integer[Any]], least: int = 2) -> int:
    """`least` is the most items that the kernel writes without checking for room."""
    return max(FIRST_CHUNK_BYTES // np.dtype(dtype).itemsize, least)


def first_chunk(dtype: type[np.integer[Any]]) -> Chunk:
    return memory.empty(first_chunk_items(dtype), dtype)


class Tape:
    def __init__(self) -> None:
        self.has_turned = False  # whether the first chunk has ever been full
        self.full: list[Chunk | None] = []  # None for each chunk that was let go

    def turn(self, state: Any, keep: bool) -> None:
        """Give a kernel's state an empty chunk. With `keep`, shelve the one that it has filled."""
        self.has_turned = True
        if keep:
            chunk = np.asarray(state.tape)
            self.full.append(chunk[: state.written])
            if len(self.full) >= CHUNKS_HELD:
                self.full[-CHUNKS_HELD] = None
            size = min(8 * len(chunk), CHUNK_BYTES // chunk.itemsize)
            state.tape = memory.empty(max(size, len(chunk)), chunk.dtype)
        state.written = 0
