"""Compile a kernel in this process by Numba's public API alone, for when `pipeline` cannot."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numba
from numba.extending import intrinsic, overload_attribute, register_jitable, type_callable

from gridpath.jit.buffer_type import BufferType
from gridpath.jit.definitions import RULES, Rule, int64
from gridpath.jit.helpers import HELPERS, Kernel
from gridpath.jit.record import Layout
from gridpath.jit.record_type import RecordType, copy_in, copy_out, read_field

_INLINED = {"error_model": "numpy", "forceinline": True}


def _teach_rule(function: Any, count: int, rule: Rule) -> None:
    def typer(*arguments: Any, **_: Any) -> Any:
        return rule(arguments)

    names = (inspect.Parameter(f"a{i}", inspect.Parameter.POSITIONAL_ONLY) for i in range(count))
    vars(typer)["__signature__"] = inspect.Signature([*names])
    type_callable(function)(lambda context: typer)


@functools.cache
def _teach_field(name: str) -> None:
    @intrinsic
    def read(typing_context: Any, record: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return read_field(context, builder, record, values[0], name)

        return record.fields[name](record), emit

    @overload_attribute(RecordType, name, strict=False, jit_options=_INLINED)
    def field(record: Any) -> Any:
        return (lambda record: read(record)) if name in record.fields else None


@overload_attribute(BufferType, "itemsize", strict=False, jit_options=_INLINED)
def _itemsize(buffer: Any) -> Any:
    itemsize = buffer.dtype.bitwidth // 8
    return lambda buffer: itemsize


_teach_helper = functools.cache(register_jitable(**_INLINED))
for _rule in RULES:
    _teach_rule(*_rule)


def compiled(kernel: Kernel, layout: Layout, checked: bool) -> Callable[[int], int]:
    record = RecordType(layout, checked)
    for helper in (*HELPERS, kernel):
        _teach_helper(helper)
    for name in record.fields:
        _teach_field(name)

    @intrinsic
    def enter(typing_context: Any, address: Any) -> Any:
        return record(int64), lambda context, b, _, values: copy_in(context, b, record, *values)

    @intrinsic
    def leave(typing_context: Any, copy: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
            copy_out(context, builder, record, *values)

        return numba.none(record, int64), emit

    def entry(address: int) -> int:
        copy = enter(address)
        status = kernel(copy)
        leave(copy, address)
        return status

    function: Callable[[int], int] = numba.njit("int64(int64)", nogil=True)(entry)
    return function
