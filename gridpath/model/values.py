"""Check the single values that callers give: whole numbers, flags and amounts."""

import math
import operator
import sys
from typing import Any

import numpy as np

from gridpath.errors import GridError, quote


def whole_number(value: Any, name: str) -> int:
    try:
        if not isinstance(value, bool):
            return operator.index(value)
    except TypeError:
        pass
    raise GridError(f"{name} must be a whole number, not {quote(value)}")


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise GridError(f"{name} is {quote(value)}; it must be True or False")
    return bool(value)


def amount(value: Any, name: str) -> float:
    """Check a number from 0 up, which may be infinite."""
    if isinstance(value, np.floating):  # take it as it prints, so a float32 0.3 is not 0.30000001
        value = float(str(value))
    is_real = isinstance(value, int | float | np.integer) or hasattr(value, "denominator")
    if isinstance(value, bool) or not is_real or not value >= 0:
        raise GridError(f"{name} is {quote(value)}; it must be a number from 0 up")
    return math.inf if value > sys.float_info.max else float(value)
