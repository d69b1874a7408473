"""A decorator for an attribute that is worked out when it is first read, and then kept."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """Like `functools.cached_property`, but with no lock that a forked child could find held.

    Two threads may both work out the value. Both then get the one that was stored first.
    """

    def __init__(self, make: Callable[[Any], Value]) -> None:
        self._make, self.__doc__ = make, make.__doc__

    def __get__(self, owner: object, kind: object = None) -> Value:
        if owner is None:
            return self  # type: ignore[return-value]
        value: Value = vars(owner).setdefault(self._make.__name__, self._make(owner))
        return value
