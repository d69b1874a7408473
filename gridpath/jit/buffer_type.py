"""Teach Numba the `Buffer` of kernels: a pointer and a length.

Unlike Numba's arrays it has no reference count and no test for negative indices, and every item
reads as int64. So a kernel needs no casts, and means the same compiled as in plain Python.
"""

import operator
from typing import Any

from numba import types
from numba.extending import (
    make_attribute_wrapper,
    models,
    overload,
    overload_attribute,
    register_model,
)


class BufferType(types.Type):
    def __init__(self, dtype: Any, checked: bool) -> None:
        self.dtype, self.checked = dtype, checked
        super().__init__(f"{'CheckedBuffer' if checked else 'Buffer'}({dtype})")


@register_model(BufferType)
class BufferModel(models.StructModel):
    def __init__(self, manager: Any, buffer: BufferType) -> None:
        members = [("data", types.CPointer(buffer.dtype)), ("size", types.int64)]
        super().__init__(manager, buffer, members)


make_attribute_wrapper(BufferType, "data", "data")
make_attribute_wrapper(BufferType, "size", "size")


@overload(len)
def _length(buffer: Any) -> Any:
    return (lambda buffer: buffer.size) if isinstance(buffer, BufferType) else None


@overload_attribute(BufferType, "itemsize")
def _itemsize(buffer: Any) -> Any:
    itemsize = buffer.dtype.bitwidth // 8
    return lambda buffer: itemsize


@overload(operator.getitem)
def _read(buffer: Any, index: Any) -> Any:
    if not isinstance(buffer, BufferType):
        return None

    def fast(buffer: Any, index: Any) -> Any:
        return types.int64(buffer.data[index])

    def checked(buffer: Any, index: Any) -> Any:
        if not 0 <= index < buffer.size:
            raise IndexError("a kernel read outside its buffer")
        return types.int64(buffer.data[index])

    return checked if buffer.checked else fast


@overload(operator.setitem)
def _write(buffer: Any, index: Any, value: Any) -> Any:
    if not isinstance(buffer, BufferType):
        return None

    def fast(buffer: Any, index: Any, value: Any) -> None:
        buffer.data[index] = value

    def checked(buffer: Any, index: Any, value: Any) -> None:
        if not 0 <= index < buffer.size:
            raise IndexError("a kernel wrote outside its buffer")
        buffer.data[index] = value
        if buffer.data[index] != value:
            raise OverflowError("a kernel stored a value too wide for its buffer")

    return checked if buffer.checked else fast
