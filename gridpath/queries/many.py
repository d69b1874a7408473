"""`solve_many`: answer many queries on one map, on threads that share it.

The kernels release the GIL, so long searches run in parallel.
"""

import _thread
import os
from collections.abc import Iterable
from typing import Any, Unpack

from gridpath.engine.engine import Engine
from gridpath.errors import GridError, quote
from gridpath.grid import Grid, Map, as_grid, with_engine
from gridpath.model.info import MapInfo
from gridpath.model.options import SolveKeywords, checked_options, shows_keywords
from gridpath.model.query import Ends, Query, budget_of, make_query
from gridpath.model.result import Result
from gridpath.model.values import whole_number
from gridpath.queries.paths import answer

# The Python part of a query holds the GIL, so threads only slow down queries with ends nearer than
# this.
LEAST_THREADED_DISTANCE = 64


@shows_keywords
def solve_many(
    grid: Map,
    pairs: Iterable[tuple[Ends, Ends]],
    k: float | None = None,
    *,
    jobs: int | None = None,
    **keywords: Unpack[SolveKeywords],
) -> list[Result]:
    """Return what `solve` finds for each (start, goal), in order.

    It uses up to `jobs` threads, and by default one for each core.

    >>> [r.length for r in solve_many([[0, 1, 0]], [((0, 0), (0, 1)), ((0, 0), (0, 2))], k=1)]
    [2, 3]
    """
    shared = as_grid(grid)
    shape, info = shared.shape, shared.info
    k = budget_of(info, k)
    jobs = job_count(jobs)
    if not isinstance(pairs, Iterable) or getattr(pairs, "ndim", 1) == 0:
        raise GridError(f"pairs is {quote(pairs)}; it must be a list of (start, goal)")
    options = checked_options(shared.surface, keywords, SolveKeywords)
    queries = []
    for number, pair in enumerate(pairs.tolist() if hasattr(pairs, "tolist") else pairs):
        try:
            queries.append(make_query(shape, info, k, *_pair(pair), options))
        except GridError as error:
            raise GridError(f"pair {number}: {error}") from None
    sample = queries[:: 1 + len(queries) // 32]
    is_worth_threads = jobs > 1 and any(map(_is_long, sample))
    return _answer_all(shared, queries, min(jobs, len(queries)) if is_worth_threads else 1)


def _is_long(query: Query) -> bool:
    gaps = (abs(a - b) for a, b in zip(query.starts[0], query.goals[0], strict=True))
    return sum(gaps) >= LEAST_THREADED_DISTANCE


def _answer(engine: Engine, info: MapInfo, query: Query) -> Result:
    return answer(engine, query)


def _answer_all(grid: Grid, queries: list[Query], threads: int) -> list[Result]:
    """Answer the queries on threads. If some are refused, raise for the first of them."""
    results: list[Any] = [None] * len(queries)
    refusals: dict[int, GridError] = {}
    failures: list[BaseException] = []
    waiting = enumerate(queries)  # all the threads take from this, in order

    def work() -> None:
        try:
            for number, query in waiting:
                try:
                    results[number] = with_engine(grid, _answer, query)
                except GridError as error:
                    refusals[number] = error
                if refusals or failures:
                    break
        except BaseException as error:
            failures.append(error)

    def work_then_release(done: _thread.LockType) -> None:
        try:
            work()
        finally:
            done.release()

    # Ctrl-C inside `threading` can leave one of its locks held, so this uses `_thread`.
    # The caller works too, so that it is always able to see Ctrl-C.
    try:
        locks = [_thread.allocate_lock() for _ in range(threads - 1)]
        for done in locks:
            done.acquire()
            _thread.start_new_thread(work_then_release, (done,))
        work()
        for done in [] if failures else locks:
            done.acquire()
    except BaseException as error:
        failures.append(error)
    if failures:
        raise failures[0]
    if refusals:
        raise GridError(f"pair {min(refusals)}: {refusals[min(refusals)]}")
    return results


def job_count(jobs: Any) -> int:
    """Return the caller's number of jobs, or else the cores that this process may use."""
    if jobs is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    count = whole_number(jobs, "jobs")
    if count < 1:
        raise GridError(f"jobs is {quote(count)}; it must be 1 or more")
    return count


def _pair(query: Any) -> tuple[Ends, Ends]:
    try:
        start, goal = query
    except (TypeError, ValueError):
        raise GridError(f"{quote(query)} is not (start, goal)") from None
    return start, goal
