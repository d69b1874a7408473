"""Teach Numba the `Buffer` of kernels: a pointer and a length.

Unlike Numba's arrays it has no reference count and no test for negative indices, and every item
reads as int64. So a kernel needs no casts, and means the same compiled as in plain Python.
"""

import operator
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, overload_attribute, register_model

int64 = types.int64


class BufferType(types.Type):
    def __init__(self, dtype: Any, checked: bool) -> None:
        self.dtype, self.checked = dtype, checked
        super().__init__(f"{'CheckedBuffer' if checked else 'Buffer'}({dtype})")


@register_model(BufferType)
class BufferModel(models.StructModel):
    def __init__(self, manager: Any, buffer: BufferType) -> None:
        super().__init__(manager, buffer, [("data", types.CPointer(buffer.dtype)), ("size", int64)])


def _declare(operation: Any, result: Any, *parameters: Any) -> None:
    @infer_global(operation)
    class Signature(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            buffer = arguments[0]
            return result(buffer, *parameters) if isinstance(buffer, BufferType) else None


_declare(len, int64)
_declare(operator.getitem, int64, int64)
_declare(operator.setitem, types.none, int64, int64)


@overload_attribute(BufferType, "itemsize", strict=False, jit_options={"forceinline": True})
def _itemsize(buffer: Any) -> Any:
    itemsize = buffer.dtype.bitwidth // 8
    return lambda buffer: itemsize


@lower_builtin(len, BufferType)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@lower_builtin(operator.getitem, BufferType, int64)
def _read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    buffer = signature.args[0]
    item = builder.load(_address(context, builder, buffer, *values))
    return context.cast(builder, item, buffer.dtype, int64)


@lower_builtin(operator.setitem, BufferType, int64, int64)
def _write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    buffer, (pair, index, value) = signature.args[0], values
    item = context.cast(builder, value, int64, buffer.dtype)
    if buffer.checked:
        cut = builder.icmp_signed("!=", context.cast(builder, item, buffer.dtype, int64), value)
        _raise_if(context, builder, cut, OverflowError, "a value is too wide for its buffer")
    builder.store(item, _address(context, builder, buffer, pair, index))
    return context.get_dummy_value()


def _address(context: Any, builder: Any, buffer: BufferType, pair: Any, index: Any) -> Any:
    if buffer.checked:
        outside = builder.icmp_unsigned(">=", index, builder.extract_value(pair, 1))
        _raise_if(context, builder, outside, IndexError, "an index is outside its buffer")
    return builder.gep(builder.extract_value(pair, 0), [index], inbounds=True)


def _raise_if(context: Any, builder: Any, condition: Any, error: type, message: str) -> None:
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, error, (message,))
