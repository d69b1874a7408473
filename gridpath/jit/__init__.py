"""The one place that compiles, caches and loads kernels.

A kernel is a plain Python function of one `Record`. It works on integers, flat buffers and the
vectors of `gridpath.jit.vectors`, allocates nothing, and returns a non-zero integer.
"""

from gridpath.jit.helpers import helper, helper_for
from gridpath.jit.loader import bind
from gridpath.jit.record import Buffer, Constant, FloatBuffer, Kept, Record, Vector

__all__ = [
    "Buffer",
    "Constant",
    "FloatBuffer",
    "Kept",
    "Record",
    "Vector",
    "bind",
    "helper",
    "helper_for",
]
