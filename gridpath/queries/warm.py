"""Compile ahead of time every kernel that the usual queries may come to."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from gridpath.engine.engine import Engine
from gridpath.engine.problem import Problem
from gridpath.grid import Grid, with_engine
from gridpath.jit import loader
from gridpath.model.info import MapInfo
from gridpath.model.options import checked_options
from gridpath.model.query import make_query
from gridpath.model.result import Result
from gridpath.queries.many import job_count
from gridpath.queries.paths import shortest_length, solve
from gridpath.queries.waypoints import waypoints
from gridpath.solvers.bfs import Bfs, Scout
from gridpath.solvers.dijkstra import Dijkstra
from gridpath.solvers.field_search import BfsField, Labels, TiledField
from gridpath.solvers.jump import Jump
from gridpath.solvers.lanes import lanes_for
from gridpath.solvers.sweep import Sweep
from gridpath.solvers.zero_one import WallsOnly, ZeroOne

BUDGETS = 1, 300, 70_000  # counters of one byte, of two and of four
COSTS = None, [[1, 2, 3]], [[1, np.e, np.pi]]  # no weights, weights of 32 bits, and of 64
EDGES = {(0, 1): [[0, 0, 0]]}  # a large agent with a budget needs the same kernels
MOST_WORKERS = 8  # each holds a compiler of 200 MB
_WORKER = "import sys; from gridpath.queries.warm import work; work(sys.argv[1:])"


def _tiled(problem: Problem) -> None:
    if problem.graph.moves.is_octile and not Jump.refusal(problem._replace(budget=0)):
        Jump(problem).advance()
    for each, width in product((problem, problem.backward()), range(len(lanes_for(problem.graph)))):
        if (field := TiledField(each, width)).advance():
            field.lengths()
            field.path(each.goals[0], 0)


def _labelled(problem: Problem) -> None:
    for budget, wants_path in product(BUDGETS, (True, False)):
        each = problem._replace(budget=budget, wants_path=wants_path)
        for solver in Bfs, Scout, Sweep, ZeroOne, WallsOnly, Dijkstra, BfsField:
            if not solver.refusal(each):
                solver(each).advance()
    Labels(problem._replace(goals=()), 3)


def _usual(search: Callable[[Problem], None], edges: Any, costs: Any, moves: Any) -> None:
    def pose(engine: Engine, info: MapInfo) -> Problem:
        options = checked_options(engine.shape, {"moves": moves})
        return engine.pose(make_query(engine.shape, info, 1, None, None, options))

    grid = Grid([[0, 0, 0]], costs=costs, edges=edges)
    search(with_engine(grid, pose))
    waypoints(grid, Result(1, 0, 0, np.array([[0, 0]]), np.array([]), 0, ""))


def _judged() -> None:
    """The judges' rules are edges, with six offsets or twelve."""
    walls = np.zeros((1, 13), np.uint8)
    grid = Grid(walls, edges={(0, 1): walls})
    for count in 6, 12:
        moves = [(0, d + 1) for d in range(count)]
        solve(grid, 1, moves=moves)
        shortest_length(grid, 1, moves=moves)


# Neighbours in this list share most of the compiler's work.
SEARCHES = (_tiled, None), (_labelled, None), (_labelled, EDGES)
PARTS: list[Callable[[], None]] = [
    partial(_usual, *search, costs, moves)
    for search, costs, moves in product(SEARCHES, COSTS, (4, 8, "octile"))
] + [_judged]


def work(numbers: Sequence[str]) -> None:
    """In a process of its own: write a line as each part is done."""
    for number in numbers:
        PARTS[int(number)]()
        print(flush=True)


def warm() -> None:
    """Compile the solvers now, on all cores, so that no later call waits for the compiler.

    It covers every query with 4, 8 or octile moves and their usual corners, with or without costs.
    That takes about a minute, once. On a terminal it shows its progress.
    """
    missing = [number for number in range(len(PARTS)) if not _is_loaded(number)]
    done: list[None] = []

    def count() -> None:
        done.append(None)
        if sys.stderr is not None and sys.stderr.isatty():
            end = "\n" if len(done) == len(missing) else ""
            print(f"\rgridpath: compiled {len(done)} of {len(missing)}", end=end, file=sys.stderr)

    workers = min(job_count(None), MOST_WORKERS, len(missing))
    if workers and loader.mode != "numba" and not getattr(sys, "frozen", False):
        with ThreadPoolExecutor(workers) as pool:
            for share in np.array_split(missing, workers):
                pool.submit(_delegate, share.tolist(), count)
    for number in missing:  # now from the cache, unless the workers could not store them
        PARTS[number]()


def _is_loaded(number: int) -> bool:
    """Load a part if the cache has all of it."""
    token = loader.may_compile.set(False)
    try:
        with contextlib.suppress(loader.NotCachedError):
            PARTS[number]()
            return True
        return False
    finally:
        loader.may_compile.reset(token)


def _delegate(numbers: list[int], count: Callable[[], None]) -> None:
    command = [sys.executable, "-P", "-c", _WORKER, *map(str, numbers)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, **pipes) as worker:  # type: ignore[call-overload]
        for _ in worker.stdout:
            count()
