"""Compile kernels with Numba. A warm run never imports this module."""

import importlib
from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from gridpath.jit import machine, marks
from gridpath.jit.buffer_type import BufferType
from gridpath.jit.pipeline import IrOnly

# No Python errors (a division by zero is not tested for), and no wrappers that nothing calls.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {"forceinline": True, "pipeline_class": IrOnly, "no_cpython_wrapper": True, **_OPTIONS}
_registered: set[object] = set()


def object_code(kernel: Callable[..., int], kinds: tuple[str, ...]) -> bytes:
    """Return the kernel as an object file that runs without Numba."""
    function = numba.njit("int64(int64)", **_INLINED)(_entry(kernel, kinds, checked=False))
    (compiled,) = function.overloads.values()
    return machine.emit(compiled.library.get_llvm_str(), compiled.fndesc.mangled_name)


def in_process(
    kernel: Callable[..., int], kinds: tuple[str, ...], checked: bool
) -> Callable[[int], int]:
    """Return the kernel as an ordinary Numba function, which can raise."""
    entry: Callable[[int], int] = numba.njit("int64(int64)", nogil=True, **_OPTIONS)(
        _entry(kernel, kinds, checked)
    )
    return entry


def _entry(kernel: Callable[..., int], kinds: tuple[str, ...], checked: bool) -> Any:
    _register([*marks.HELPERS, kernel], _register_helper)
    natives = dict(marks.NATIVES)
    _register(list(natives), lambda twin: _register_native(twin, natives[twin]))
    unpack = _frame_reader([_numba_type(kind, checked) for kind in kinds])
    return lambda frame: kernel(*unpack(frame))


def _register(functions: list[Any], register: Callable[[Any], None]) -> None:
    for function in functions:
        if function not in _registered:
            register(function)
            _registered.add(function)


def _register_helper(function: Any) -> None:
    register_jitable(**_INLINED)(function)


def _register_native(twin: Any, module: str) -> None:
    fast = getattr(importlib.import_module(module), twin.__name__)

    def call_fast(*arguments: Any) -> Any:
        return fast(*arguments)

    def choose(*arguments: Any) -> Any:
        checked = any(isinstance(kind, BufferType) and kind.checked for kind in arguments)
        return call_plain if checked else call_fast

    plain = numba.njit(twin, **_INLINED)

    def call_plain(*arguments: Any) -> Any:
        return plain(*arguments)

    overload(twin, strict=False, jit_options=_INLINED)(choose)


def _numba_type(kind: str, checked: bool) -> Any:
    if kind.startswith("tuple"):
        return types.UniTuple(types.int64, int(kind.removeprefix("tuple")))
    scalars = {"none": types.none, "int": types.int64}
    return scalars.get(kind) or BufferType(getattr(types, kind), checked)


def _frame_reader(parameters: list[Any]) -> Any:
    """Return an intrinsic that rebuilds a kernel's arguments from the address of their frame."""
    arguments = types.Tuple(parameters)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = context.get_value_type(types.int64)
        frame = builder.inttoptr(values[0], word.as_pointer())
        words = (builder.load(builder.gep(frame, [word(i)])) for i in range(1 << 16))

        def read(parameter: Any) -> Any:
            if parameter is types.none:
                return context.get_dummy_value()
            if isinstance(parameter, types.UniTuple):
                return context.make_tuple(builder, parameter, [next(words) for _ in parameter])
            if isinstance(parameter, BufferType):
                buffer = cgutils.create_struct_proxy(parameter)(context, builder)
                buffer.data = builder.inttoptr(next(words), buffer.data.type)
                buffer.size = next(words)
                return buffer._getvalue()
            return next(words)

        return context.make_tuple(builder, arguments, [read(p) for p in parameters])

    @intrinsic
    def unpack(typing_context: Any, frame: Any) -> Any:
        return arguments(types.int64), emit

    return unpack
