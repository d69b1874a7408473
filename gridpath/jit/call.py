"""A kernel bound to its arguments.

The arguments are written once into a frame of 64-bit words: a buffer as its address and length,
a tuple as its items. Compiled code takes only the frame's address, so resuming is nearly free.
"""

import ctypes
from array import array
from collections.abc import Callable
from functools import partial
from typing import Any

from gridpath.jit import loader

_BUFFER_KINDS = {
    ("B", 1): "uint8",
    ("H", 2): "uint16",
    ("I", 4): "uint32",
    ("L", 4): "uint32",
    ("l", 8): "int64",
    ("q", 8): "int64",
}
_first_byte = ctypes.c_char.from_buffer


def _describe(buffer: Any) -> tuple[str, int, int]:
    """Return a buffer's kind, address and length. It must be flat, contiguous and writable."""
    view = memoryview(buffer)
    kind = _BUFFER_KINDS.get((view.format, view.itemsize))
    if kind is None or view.ndim != 1:
        raise TypeError(f"a kernel cannot take a {view.ndim}-D buffer of {view.format!r}")
    length = len(view)
    return kind, ctypes.addressof(_first_byte(view)) if length else 0, length


class Call:
    """`Call(kernel, *arguments).run()` runs the kernel, without the GIL, as often as wanted."""

    __slots__ = ("_arguments", "_frame", "_kinds", "_names", "_offsets", "_run")

    _run: Callable[[], int]

    def __init__(self, kernel: Callable[..., int], *arguments: Any) -> None:
        kinds, offsets = [], []
        words: list[int] = []
        for argument in arguments:
            offsets.append(len(words))
            if argument is None:
                kinds.append("none")
            elif type(argument) is int:
                kinds.append("int")
                words.append(argument)
            elif type(argument) is tuple:
                kinds.append(f"tuple{len(argument)}")
                words += argument
            else:
                kind, address, length = _describe(argument)
                kinds.append(kind)
                words += address, length
        self._arguments = list(arguments)  # keeps alive the memory that the frame points to
        self._frame = array("q", words)  # raises where ctypes would wrap silently
        self._kinds, self._offsets = kinds, offsets
        self._names = kernel.__code__.co_varnames
        entry = loader.entry_point(kernel, tuple(kinds))
        if entry is None:
            self._run = partial(_interpret, kernel, self._arguments)
        else:
            self._run = partial(entry, self._frame.buffer_info()[0])

    def run(self) -> int:
        return self._run()  # as a method, which keeps the frame alive for as long as this takes

    def replace(self, name: str, buffer: Any) -> None:
        """Swap the buffer called `name` for another of the same kind."""
        position = self._names.index(name)
        kind, address, length = _describe(buffer)
        if kind != self._kinds[position]:
            raise TypeError(f"{name} is {self._kinds[position]}, not {kind}")
        offset = self._offsets[position]
        self._arguments[position] = buffer
        self._frame[offset], self._frame[offset + 1] = address, length


def _interpret(kernel: Callable[..., int], arguments: list[Any]) -> int:
    # A memoryview yields Python integers; NumPy's scalars would overflow at their own width.
    return kernel(
        *(a if a is None or isinstance(a, int | tuple) else memoryview(a) for a in arguments)
    )
