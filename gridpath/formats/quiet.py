"""Silence Pillow's and NumPy's warnings about a file, since readers give notes and errors."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_FILTERS = threading.Lock()  # `catch_warnings` is not thread-safe.


@contextmanager
def quiet() -> Iterator[None]:
    with _FILTERS, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"PIL\.|numpy\.lib|gridpath\.formats|<unknown>")
        yield
