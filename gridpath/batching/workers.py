"""Hand maps out to an executor, a few at a time, and take their outcomes back in order."""

import concurrent.futures
import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from multiprocessing.connection import wait
from typing import Any

from gridpath.batching import cluster
from gridpath.batching.work import Outcome, Task, failed, gather, solve_maps
from gridpath.errors import GridError

# Small maps travel together, or sending them would cost more than solving them.
CHUNK_MAPS, CHUNK_BYTES = 64, 1 << 18
CHUNKS_PER_JOB = 8  # So many pending chunks keep workers busy past a slow one, in bounded memory.
MOST_ON_WINDOWS = 61  # Windows cannot wait on more processes than this in a pool.
POLL_SECONDS = 0.1  # One long wait would miss a lost scheduler and, on Windows, Ctrl-C.

Pending = Future[list[Outcome]]


class WorkersError(GridError):
    """The workers cannot go on, and no map is known to be at fault."""


def in_order(
    task: Task, names: Sequence[str], jobs: int, executor: Executor | None
) -> Generator[Outcome, None, None]:
    if executor is None and min(jobs, len(names)) <= 1:
        for name in names:
            yield from solve_maps(task, [(name, None)])
        return
    crew = _Borrowed(task, executor) if executor else _Processes(task, min(jobs, len(names)))
    under_way = crew.under_way
    try:
        for chunk in _chunks(names, min(CHUNK_MAPS, 1 + len(names) // (CHUNKS_PER_JOB * jobs))):
            under_way.append((chunk, crew.submit(chunk)))
            while len(under_way) >= CHUNKS_PER_JOB * jobs or (under_way and under_way[0][1].done()):
                yield from crew.collect(*under_way.popleft())
        while under_way:
            yield from crew.collect(*under_way.popleft())
    except WorkersError:
        for _, future in under_way:  # Keep the chunks that finished out of order.
            if future.done() and not future.cancelled() and not future.exception():
                yield from future.result()
        raise
    finally:
        crew.dismiss()


def _chunks(names: Sequence[str], most: int) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for name in names:
        chunk.append(name)
        with contextlib.suppress(OSError):
            size += os.path.getsize(name)
        if len(chunk) >= most or size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


class _Borrowed:
    """The caller's executor. Its workers may be on other machines, so they are sent the files."""

    def __init__(self, task: Task, executor: Executor) -> None:
        self._task, self._executor = task, executor
        self.under_way: deque[tuple[list[str], Pending]] = deque()

    def submit(self, chunk: list[str]) -> Pending:
        maps = [(name, gather(name)) for name in chunk]
        try:
            return self._executor.submit(solve_maps, self._task, maps)
        except Exception as error:
            raise self._fault(error) from error

    def collect(self, chunk: list[str], future: Pending) -> Iterator[Outcome]:
        if (outcomes := self._result(future)) is not None:
            yield from outcomes
            return
        # A map is blamed only if it kills a worker by itself, and an empty chunk kills none.
        for _, other in self.under_way:
            self._wait(other)
        if self._result(self.submit([])) is None:
            raise WorkersError("the workers die before they are given a map")
        for name in chunk:
            yield from self._result(self.submit([name])) or [
                failed(self._task, name, "the worker died, perhaps for lack of memory")
            ]

    def _wait(self, future: Pending) -> None:
        while not future.done():
            if cluster.is_lost(self._executor):
                raise WorkersError(cluster.LOST)
            concurrent.futures.wait([future], POLL_SECONDS)

    def _result(self, future: Pending) -> list[Outcome] | None:
        """Return a chunk's outcomes, or None if its worker died but the executor still works."""
        self._wait(future)
        try:
            return future.result()
        except Exception as error:
            if self._is_a_death(error):
                return None
            raise self._fault(error) from error

    def _is_a_death(self, error: Exception) -> bool:
        return type(error).__name__ == "KilledWorker"  # Dask raises this after its own retries.

    def _fault(self, error: Exception) -> WorkersError:
        if cluster.is_lost(self._executor):
            return WorkersError(cluster.LOST)
        if isinstance(error, BrokenExecutor):
            return WorkersError(
                "a worker died, perhaps for lack of memory, and that broke the executor "
                "(with jobs=N in its place, a map that kills its worker costs only its own rows)"
            )
        cause = ": ".join(filter(None, (type(error).__name__, " ".join(str(error).split()))))
        return WorkersError(f"the workers could not go on: {cause}")

    def dismiss(self) -> None:
        if not cluster.is_lost(self._executor):
            for _, future in self.under_way:
                future.cancel()


class _Processes(_Borrowed):
    """A pool of our own on this machine. It is replaced if a worker dies."""

    def __init__(self, task: Task, jobs: int) -> None:
        self._jobs = min(jobs, MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
        self._dismissed, self._dismiss = multiprocessing.Pipe(duplex=False)
        super().__init__(task, self._new_pool())

    def _new_pool(self) -> Executor:
        # A forked worker starts at once, but forking is only safe with no other thread.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if can_fork else "spawn")
        return ProcessPoolExecutor(self._jobs, context, _serve_until, (self._dismissed,))

    def submit(self, chunk: list[str]) -> Pending:
        try:
            return self._executor.submit(solve_maps, self._task, [(name, None) for name in chunk])
        except BrokenExecutor:
            self._executor.shutdown()
            self._executor = self._new_pool()
            return self.submit(chunk)

    def _is_a_death(self, error: Exception) -> bool:
        return isinstance(error, BrokenExecutor)

    def dismiss(self) -> None:
        if self.under_way:
            self._dismiss.send(None)
        self._executor.shutdown()


def _serve_until(dismissed: Any) -> None:
    """End this worker as soon as the run is given up, or its process is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        wait([dismissed, parent.sentinel])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
