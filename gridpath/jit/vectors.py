"""The primitives of kernels, as plain Python. `vector_ir` compiles each to an instruction or a few.

A vector is a value: a row of unsigned lanes, here a NumPy array. It has `len`, and `+ - * & | ^ <<
>>` work lane by lane and wrap round, with another vector or with an integer on the right.
Comparing gives a mask, which has `&`, `|` and `~`. Lanes of 64 bits must stay under 2^63.
"""

import numpy as np
from numpy.typing import NDArray

from gridpath.jit.record import Buffer, FloatBuffer, Vector

Mask = NDArray[np.bool_]


def _span(buffer: Buffer | FloatBuffer, at: int, lanes: int) -> Vector:
    if not 0 <= at <= len(buffer) - lanes:
        raise IndexError("a vector is outside its buffer")
    return np.asarray(buffer)[at : at + lanes]


def load(buffer: Buffer, at: int, like: Vector) -> Vector:
    """Read as many items as `like` has lanes, and make them as wide as its."""
    return _span(buffer, at, len(like)).astype(like.dtype)


def load_scaled(buffer: FloatBuffer, at: int, scale: float, most: int, like: Vector) -> Vector:
    """Read floats, and return the `whole_part` of each times `scale`. `most` is under 2^52."""
    with np.errstate(over="ignore"):
        return np.minimum(_span(buffer, at, len(like)) * scale, most).astype(like.dtype)


def whole_part(value: float, most: int) -> int:
    """Round a float from 0 up down to an integer, but to no more than `most`."""
    return int(min(value, most))


def store(buffer: Buffer, at: int, vector: Vector) -> None:
    """Write the lanes, made as wide as the buffer's items."""
    _span(buffer, at, len(vector))[:] = vector


def transpose(
    source: Buffer, start: int, step: int, target: Buffer, at: int, stride: int, like: Vector
) -> None:
    """Copy a square as wide as `like`: rows `step` apart, to the columns of rows `stride` apart."""
    square = np.array([load(source, start + row * step, like) for row in range(len(like))])
    for row, column in enumerate(square.T):
        store(target, at + row * stride, column)


def minimum(a: Vector, b: Vector | int) -> Vector:
    return np.minimum(a, b)


def maximum(a: Vector, b: Vector | int) -> Vector:
    return np.maximum(a, b)


def excess(a: Vector, b: Vector | int) -> Vector:
    """`a - b`, or 0 where that would be negative."""
    return a - np.minimum(a, b)


def select(mask: Mask, chosen: Vector, other: Vector | int) -> Vector:
    return np.where(mask, chosen, np.array(other, chosen.dtype))


def lanes_up(vector: Vector, fill: int) -> Vector:
    """Move each lane to the next. The first gets `fill`."""
    return np.insert(vector[:-1], 0, fill)


def lanes_down(vector: Vector, fill: int) -> Vector:
    """Move each lane to the one before. The last gets `fill`."""
    return np.insert(vector[1:], len(vector) - 1, fill)


def lowest(vector: Vector) -> int:
    return int(vector.min())


def highest(vector: Vector) -> int:
    return int(vector.max())


def total(vector: Vector) -> int:
    """The sum of the lanes, which must fit in one."""
    return int(vector.sum())


def any_lane(vector: Vector) -> bool:
    """Whether some lane is not 0."""
    return bool(vector.any())


def bits(mask: Mask) -> int:
    """A word with a bit for each lane. As in any int64, the 64th is the sign."""
    packed = np.packbits(mask, bitorder="little").tobytes()
    return int.from_bytes(packed, "little", signed=len(mask) == 64)


def prefetch(buffer: Buffer | FloatBuffer, at: int) -> None:
    """Start fetching an item into the CPU's cache. One outside the buffer is harmless."""


def load_word(buffer: Buffer, at: int) -> int:
    """Eight bytes from any place in a buffer of bytes, the first lowest, as an int64."""
    return int.from_bytes(_span(buffer, at, 8).tobytes(), "little", signed=True)


def count_bits(word: int) -> int:
    return (word % (1 << 64)).bit_count()


def lowest_bit(word: int) -> int:
    """The position of the lowest set bit. `word` is not 0."""
    return (word & -word).bit_length() - 1


def highest_bit(word: int) -> int:
    """The position of the highest set bit, which is 63 in a negative word. `word` is not 0."""
    return (word % (1 << 64)).bit_length() - 1
