"""Dask as an executor. It does the scheduling, and the retries when a worker is lost."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import Executor

from gridpath.errors import GridError, quote

CONNECT_SECONDS = 10


@contextlib.contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """Yield the cluster's executor, and how many threads its workers have."""
    try:
        from distributed import Client
    except ImportError:
        raise GridError("--scheduler needs Dask: install gridpath with its `dask` extra") from None
    if not address:  # Dask would start a cluster of its own
        raise GridError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GridError(f"cannot reach the Dask scheduler {quote(address, 200)}: {error}") from None
    with client:
        yield client.get_executor(pure=False), sum(client.nthreads().values())
