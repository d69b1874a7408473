"""Many queries on one map, on threads."""

import os
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from gridpath.errors import GridError, quote
from gridpath.grid import Grid
from gridpath.positions import whole_number
from gridpath.problem import budget_of
from gridpath.queries import Ends, Map, MoveSet, solve
from gridpath.result import Result


def solve_many(
    grid: Map,
    pairs: Iterable[tuple[Ends, Ends]],
    k: int | None = None,
    *,
    jobs: int | None = None,
    solver: str = "auto",
    moves: MoveSet = None,
    corners: str | None = None,
) -> list[Result]:
    """`solve` each (start, goal), on `jobs` threads: by default, one a core. Keeps their order.

    >>> [r.length for r in solve_many([[0, 1, 0]], [((0, 0), (0, 1)), ((0, 0), (0, 2))], k=1)]
    [2, 3]
    """
    shared = grid if isinstance(grid, Grid) else Grid(grid)
    k, jobs = budget_of(shared, k), job_count(jobs)
    if not isinstance(pairs, Iterable) or getattr(pairs, "ndim", 1) == 0:
        raise GridError(f"pairs is {quote(pairs)}; it must be a list of (start, goal)")
    queries = list(pairs)
    results: list[Any] = [None] * len(queries)
    waiting, stop = iter(range(len(queries))), threading.Event()

    def work() -> None:
        try:
            for number in waiting:
                start, goal = _pair(queries[number])
                results[number] = solve(
                    shared, k, start=start, goal=goal, solver=solver, moves=moves, corners=corners
                )
                if stop.is_set():
                    break
        except GridError as error:
            results[number] = GridError(f"pair {number}: {error}")
        finally:
            stop.set()  # on an error or Ctrl-C; otherwise none is waiting

    # The caller works too, so that it is never deaf to Ctrl-C.
    with ThreadPoolExecutor(jobs) as pool:
        helpers = [pool.submit(work) for _ in range(min(jobs, len(queries)) - 1)]
        work()
        for helper in helpers:
            helper.result()
    if failure := next((result for result in results if isinstance(result, GridError)), None):
        raise failure
    return results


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
