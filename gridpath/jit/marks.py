"""What kernel modules import. Nothing here loads Numba: the marks are read at compile time."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

HELPERS: list[Callable[..., Any]] = []
NATIVES: list[tuple[Callable[..., Any], str]] = []


class Buffer(Protocol):
    """A flat array inside a kernel. Every item reads as a signed 64-bit integer."""

    @property
    def itemsize(self) -> int: ...

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> int: ...

    def __setitem__(self, index: int, value: int, /) -> None: ...


def helper(function: Function) -> Function:
    """Let kernels call this function."""
    HELPERS.append(function)
    return function


def native(module: str) -> Callable[[Function], Function]:
    """Mark the plain twin of the Numba intrinsic that has the same name in `module`.

    Fast code calls the intrinsic. The checked and plain Python modes run the twin.
    """

    def mark(twin: Function) -> Function:
        NATIVES.append((twin, module))
        return twin

    return mark
