"""Many queries on one map, on threads."""

import _thread
import os
from collections.abc import Iterable
from typing import Any

from gridpath import solvers
from gridpath.engine.engine import Engine
from gridpath.engine.workspace import Workspace
from gridpath.errors import GridError, quote
from gridpath.grid import Map, as_grid, consult, info_of
from gridpath.model.info import MapInfo
from gridpath.model.positions import whole_number
from gridpath.model.query import Ends, MoveSet, Query, budget_of, checked
from gridpath.model.result import Result

LONGEST_RUN = 64  # queries that a thread takes at a time


def solve_many(
    grid: Map,
    pairs: Iterable[tuple[Ends, Ends]],
    k: int | None = None,
    *,
    jobs: int | None = None,
    solver: str = "auto",
    moves: MoveSet = None,
    corners: str | None = None,
    limit: float | None = None,
    size: int | None = None,
    radius: float | None = None,
    closest: bool = False,
) -> list[Result]:
    """`solve` each (start, goal), on `jobs` threads: by default, one a core. Keeps their order.

    >>> [r.length for r in solve_many([[0, 1, 0]], [((0, 0), (0, 1)), ((0, 0), (0, 2))], k=1)]
    [2, 3]
    """
    shared = as_grid(grid)
    shape, info = shared.shape, info_of(shared)
    k, jobs = budget_of(info, k), job_count(jobs)
    if not isinstance(pairs, Iterable) or getattr(pairs, "ndim", 1) == 0:
        raise GridError(f"pairs is {quote(pairs)}; it must be a list of (start, goal)")
    queries, options = [], (moves, corners, limit, size, radius, closest)
    checked(shape, info, k, None, None, *options)  # so that a fault in them is blamed on no pair
    for number, pair in enumerate(pairs.tolist() if hasattr(pairs, "tolist") else pairs):
        try:
            queries.append(checked(shape, info, k, *_pair(pair), *options))
        except GridError as error:
            raise GridError(f"pair {number}: {error}") from None
    results: list[Any] = [None] * len(queries)
    refusals: dict[int, GridError] = {}
    # Several runs a thread, so that none is left with all the long queries.
    run = max(1, min(LONGEST_RUN, len(queries) // (8 * jobs)))
    firsts = range(0, len(queries), run)
    waiting = iter(firsts)
    failures: list[BaseException] = []

    def work() -> None:
        try:
            for first in waiting:
                if refusals and first > min(refusals.copy()):
                    break
                end = min(first + run, len(queries))
                while first < end and not failures:
                    try:
                        some = consult(shared, _solve_some, solver, queries[first:end])
                    except GridError as error:
                        refusals[first] = error
                        break
                    results[first : first + len(some)] = some
                    first += len(some)
        except BaseException as error:
            failures.append(error)

    def help_out(done: _thread.LockType) -> None:
        try:
            work()
        finally:
            done.release()

    # Ctrl-C inside `threading` can leave one of its locks held, so these threads are bare ones.
    # The caller works too, so that it is never deaf to Ctrl-C.
    try:
        locks = [_thread.allocate_lock() for _ in range(min(jobs, len(firsts)) - 1)]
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


def _solve_some(
    workspace: Workspace, engine: Engine, info: MapInfo, solver: str, queries: list[Query]
) -> list[Result]:
    return solvers.solve_some(solver, queries, engine.pose, workspace)


def job_count(jobs: Any) -> int:
    """The caller's number, or else the cores that this process may use."""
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
