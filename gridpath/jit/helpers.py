"""The list of functions that kernels may call. Both `pipeline` and `ordinary` compile them."""

from collections.abc import Callable
from typing import Any, TypeVar

Kernel = Callable[[Any], int]
Function = TypeVar("Function", bound=Callable[..., Any])

HELPERS: list[Callable[..., Any]] = []
NEEDS: dict[Callable[..., Any], str] = {}


def helper(function: Function) -> Function:
    """Let kernels call this function."""
    HELPERS.append(function)
    return function


def helper_for(field: str) -> Callable[[Function], Function]:
    """Like `helper`, for a function that is never reached while this field of the state is None.

    It is then not compiled, so an option costs no compiling time for those who do not use it.
    """

    def register(function: Function) -> Function:
        NEEDS[function] = field
        return helper(function)

    return register
