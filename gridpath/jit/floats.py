"""Let a kernel read an array of float32 or float64, which it is given as a buffer of integers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.jit.record import Buffer


def float_buffer(floats: NDArray[Any]) -> NDArray[Any]:
    """Return a flat view of the floats that a `Buffer` field accepts."""
    return floats.ravel().view(np.uint32 if floats.itemsize == 4 else np.int64)


def float_at(buffer: Buffer, index: int) -> float:
    """Return one item of a `float_buffer`. Its compiled twin is in `buffer_type.py`."""
    view: Any = buffer
    return float(view.cast("B").cast("f" if buffer.itemsize == 4 else "d")[index])
