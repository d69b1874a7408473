"""Large buffers for searches, recycled from one query to the next.

The system hands out fresh memory one page fault at a time, which can take longer than the search
that uses it. So a block comes back here when the last array that views it is freed.
"""

import mmap
import weakref
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

CACHE_LINE = 64
LEAST_RECYCLED = 1 << 17  # bytes; malloc itself recycles smaller blocks
MOST_RECYCLED = 1 << 24  # bytes; larger blocks go back to the system
SPARES_OF_EACH_SIZE = 3


class _Loan(weakref.ref[NDArray[np.uint8]]):
    """A weak reference to an array that was lent out. It keeps the block under the array alive."""

    block: NDArray[np.uint8]


_returned: dict[int, deque[_Loan]] = {}  # by the size of the block


def empty(size: int, dtype: Any) -> NDArray[Any]:
    """Like `np.empty`, but the array begins on a cache line, as vector loads prefer."""
    length = size * np.dtype(dtype).itemsize
    if LEAST_RECYCLED <= length <= MOST_RECYCLED:
        block = _recycled(1 << (length - 1).bit_length())
    else:
        block = np.empty(length + CACHE_LINE, np.uint8)
    return np.ndarray(size, dtype, block, -block.ctypes.data % CACHE_LINE)


def _recycled(length: int) -> NDArray[np.uint8]:
    """Lend out a block of this length. Its loan joins `_returned` when the array is freed."""
    spares = _returned.setdefault(length, deque(maxlen=SPARES_OF_EACH_SIZE))
    try:
        block = spares.pop().block
    except IndexError:
        block = np.empty(length + CACHE_LINE, np.uint8)
    # Views of `lent` refer to it rather than to the block, so it lives exactly as long as they do.
    memory = _Memory(block)
    # The callback is a built-in, because Ctrl-C would be lost inside one written in Python.
    memory.loan = _Loan(lent := np.asarray(memory), spares.append)
    memory.loan.block = block
    return lent


class _Memory:
    """Exposes a block to NumPy, so that an array of it has this as its base and not the block."""

    loan: _Loan

    def __init__(self, block: NDArray[np.uint8]) -> None:
        self.__array_interface__ = block.__array_interface__


def zeros(size: int, dtype: Any, is_sparse: bool = False) -> NDArray[Any]:
    """Like `np.zeros`. Pass `is_sparse` if few items will be used, to clear only their pages."""
    length = size * np.dtype(dtype).itemsize
    if is_sparse and length >= LEAST_RECYCLED:
        try:
            return np.frombuffer(mmap.mmap(-1, length, access=mmap.ACCESS_COPY), dtype)
        except OSError:
            raise MemoryError from None
    if length > MOST_RECYCLED:
        return np.zeros(size, dtype)
    array = empty(size, dtype)
    array.fill(0)
    return array


def grown(buffer: Any, size: int = 0) -> NDArray[Any]:
    """Return a longer copy of a buffer: of this size, or else twice as long."""
    old = np.asarray(buffer)
    new = empty(size or 2 * len(old), old.dtype)
    new[: len(old)] = old
    return new
