"""Teach Numba the `Buffer` of kernels: a pointer and a length.

Unlike Numba's arrays it has no reference count and no test for negative indices, and every item
reads as int64 or float64. So a kernel needs no casts, and means the same compiled as in Python.
"""

import operator
from typing import Any

from numba import types
from numba.extending import models, register_model

from gridpath.jit.definitions import define, int64


class BufferType(types.Type):
    """A buffer that is None has a negative size, which is known when the kernel is linked.

    A kernel can then use it in any way in code that is never reached, and LLVM drops that code.
    """

    def __init__(self, dtype: Any, checked: bool) -> None:
        self.dtype, self.checked = dtype, checked
        super().__init__(f"{'Checked' * checked}Buffer({dtype})")


@register_model(BufferType)
class BufferModel(models.StructModel):
    def __init__(self, manager: Any, buffer: BufferType) -> None:
        super().__init__(manager, buffer, [("data", types.CPointer(buffer.dtype)), ("size", int64)])


@define(operator.is_, (BufferType, types.none), types.boolean)
def _is_none(context: Any, builder: Any, kinds: Any, buffer: Any, none: Any) -> Any:
    return builder.icmp_signed("<", size := builder.extract_value(buffer, 1), size.type(0))


@define(operator.is_not, (BufferType, types.none), types.boolean)
def _is_given(context: Any, builder: Any, kinds: Any, buffer: Any, none: Any) -> Any:
    return builder.icmp_signed(">=", size := builder.extract_value(buffer, 1), size.type(0))


@define(len, (BufferType,), int64)
def _length(context: Any, builder: Any, kinds: Any, buffer: Any) -> Any:
    return builder.extract_value(buffer, 1)


def _read_as(buffer: BufferType, index: Any = None) -> Any:
    return types.float64 if isinstance(buffer.dtype, types.Float) else int64


@define(operator.getitem, (BufferType, int64), _read_as)
def _read(context: Any, builder: Any, kinds: Any, buffer: Any, index: Any) -> Any:
    item = builder.load(address(context, builder, kinds[0], buffer, index))
    return context.cast(builder, item, kinds[0].dtype, _read_as(kinds[0]))


@define(operator.setitem, (BufferType, int64, int64), types.none)
def _write(context: Any, builder: Any, kinds: Any, buffer: Any, index: Any, value: Any) -> None:
    dtype = kinds[0].dtype
    item = context.cast(builder, value, int64, dtype)
    if kinds[0].checked:
        cut = builder.icmp_signed("!=", context.cast(builder, item, dtype, int64), value)
        _raise_if(context, builder, cut, "a value is too wide for its buffer")
    builder.store(item, address(context, builder, kinds[0], buffer, index))


def address(
    context: Any, builder: Any, kind: BufferType, buffer: Any, index: Any, items: int = 1
) -> Any:
    """Where a run of items begins."""
    if kind.checked:
        last, size = builder.add(index, index.type(items - 1)), builder.extract_value(buffer, 1)
        outside = builder.or_(*(builder.icmp_unsigned(">=", end, size) for end in (index, last)))
        _raise_if(context, builder, outside, "an index is outside its buffer")
    return builder.gep(builder.extract_value(buffer, 0), [index], inbounds=True)


def _raise_if(context: Any, builder: Any, condition: Any, message: str) -> None:
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, IndexError, (message,))
