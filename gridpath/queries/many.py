"""Many queries on one map, on threads."""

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

# Threads take turns at the Python part of each query, so they only slow down paths this short.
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
    """`solve` each (start, goal), on `jobs` threads: by default, one a core. Keeps their order.

    >>> [r.length for r in solve_many([[0, 1, 0]], [((0, 0), (0, 1)), ((0, 0), (0, 2))], k=1)]
    [2, 3]
    """
    shared = as_grid(grid)
    shape, info = shared.shape, shared.info
    k, jobs = budget_of(info, k), job_count(jobs)
    if not isinstance(pairs, Iterable) or getattr(pairs, "ndim", 1) == 0:
        raise GridError(f"pairs is {quote(pairs)}; it must be a list of (start, goal)")
    queries, options = [], checked_options(shared.surface, keywords, SolveKeywords)
    for number, pair in enumerate(pairs.tolist() if hasattr(pairs, "tolist") else pairs):
        try:
            queries.append(make_query(shape, info, k, *_pair(pair), options))
        except GridError as error:
            raise GridError(f"pair {number}: {error}") from None
    is_worth_threads = jobs > 1 and any(map(_is_long, queries[:: 1 + len(queries) // 32]))
    return _answer_all(shared, queries, min(jobs, len(queries)) if is_worth_threads else 1)


def _is_long(query: Query) -> bool:
    gaps = (abs(a - b) for a, b in zip(query.starts[0], query.goals[0], strict=True))
    return sum(gaps) >= LEAST_THREADED_DISTANCE


def _answer(engine: Engine, info: MapInfo, query: Query) -> Result:
    return answer(engine, query)


def _answer_all(grid: Grid, queries: list[Query], threads: int) -> list[Result]:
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

    def help_out(done: _thread.LockType) -> None:
        try:
            work()
        finally:
            done.release()

    # Ctrl-C inside `threading` can leave one of its locks held, so these threads are bare ones.
    # The caller works too, so that it is always able to see Ctrl-C.
    try:
        locks = [_thread.allocate_lock() for _ in range(threads - 1)]
        for done in locks:
            done.acquire()
            _thread.start_new_thread(help_out, (done,))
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
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )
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
