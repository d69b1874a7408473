"""Use a Dask cluster as an executor. Dask schedules the work and retries it if a worker is lost."""

import contextlib
import logging
from collections.abc import Iterator
from concurrent.futures import Executor

from gridpath.errors import GridError, quote

CONNECT_SECONDS = 10
LOST = "lost the connection to the Dask scheduler"


@contextlib.contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """Yield the cluster's executor, and how many threads its workers have."""
    try:
        from distributed import Client
    except ImportError:
        raise GridError("--scheduler needs Dask: install gridpath with its `dask` extra") from None
    if not address:  # With an empty address, Dask would start a cluster of its own.
        raise GridError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GridError(f"cannot reach the Dask scheduler {quote(address, 200)}: {error}") from None
    quiet = logging.root.manager.disable
    logging.disable()  # If the scheduler is lost, Dask logs a traceback for each task.
    try:
        with client:
            try:
                threads = sum(client.nthreads().values())
            except (OSError, RuntimeError):
                raise GridError(LOST) from None
            yield client.get_executor(pure=False), threads
    finally:
        logging.disable(quiet)


def is_lost(executor: Executor) -> bool:
    """Whether this is a Dask executor that lost its scheduler, so its futures may never finish."""
    if type(executor).__module__ != "distributed.cfexecutor":
        return False
    client = vars(executor)["_client"]
    stream = client.scheduler_comm
    return client.status != "running" or stream is None or stream.closed()
