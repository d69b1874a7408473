"""The list of functions that kernels may call. Both `pipeline` and `ordinary` compile them."""

from collections.abc import Callable
from typing import Any, TypeVar

Kernel = Callable[[Any], int]
Function = TypeVar("Function", bound=Callable[..., Any])

HELPERS: list[Callable[..., Any]] = []


def helper(function: Function) -> Function:
    """Let kernels call this function."""
    HELPERS.append(function)
    return function
