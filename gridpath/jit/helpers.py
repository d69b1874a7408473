"""The functions that kernels may call, for both compilers to read."""

from collections.abc import Callable
from typing import Any, TypeVar

Kernel = Callable[[Any], int]
Function = TypeVar("Function", bound=Callable[..., Any])

HELPERS: list[Callable[..., Any]] = []


def helper(function: Function) -> Function:
    """Let kernels call this function."""
    HELPERS.append(function)
    return function
