"""The one place that compiles, caches and loads kernels.

A kernel is a plain Python function of flat buffers, integers, tuples of integers and None. It
allocates nothing and returns a non-zero integer. It is compiled once for each mix of argument
kinds, so the width of a counter, the length of a tuple and a None all become constants.
"""

from gridpath.jit.call import Call
from gridpath.jit.marks import Buffer, helper, native

__all__ = ["Buffer", "Call", "helper", "native"]
