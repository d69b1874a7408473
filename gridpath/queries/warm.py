"""Compile ahead of time every kernel that some queries may come to."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from queue import SimpleQueue
from typing import Any, Unpack

import numpy as np

from gridpath.engine.engine import Engine
from gridpath.engine.graph import NOTHING
from gridpath.engine.problem import Problem
from gridpath.errors import GridError
from gridpath.grid import Grid, Map, with_engine
from gridpath.jit import loader
from gridpath.kernels.tiles import fields
from gridpath.model.info import MapInfo
from gridpath.model.options import SolveKeywords, checked_options, shows_keywords
from gridpath.model.query import budget_of, make_query
from gridpath.model.result import Result
from gridpath.queries.many import job_count
from gridpath.queries.paths import shortest_length, solve
from gridpath.queries.waypoints import waypoints
from gridpath.solvers import auto
from gridpath.solvers.bfs import Bfs, Scout
from gridpath.solvers.crowd import crowd_kernel
from gridpath.solvers.dijkstra import Dijkstra, Unlimited
from gridpath.solvers.jump import Jump
from gridpath.solvers.label_field import BfsField, LabelField
from gridpath.solvers.lanes import lanes_for
from gridpath.solvers.priced_walls import Relaxation
from gridpath.solvers.rescaling import coarser
from gridpath.solvers.sweep import Sweep
from gridpath.solvers.ties import straighten
from gridpath.solvers.tiles import Tiles
from gridpath.solvers.zero_one import WallsOnly

Part = Callable[[], object]
Progress = Callable[[int, int], object]

BUDGETS = 1, 300, 70_000  # which need counters of one byte, of two and of four
COSTS = None, [[1, 2, 3]], [[1, np.e, np.pi]]
EDGES = None, {(0, 1): [[0, 0, 0]]}  # a large agent with a budget needs the same kernels as edges
MOST_WORKERS = 8  # each holds a compiler of 200 MB
_WORKER = "import sys; from gridpath.queries.warm import work; work(sys.argv[1:])"


def _parts(problem: Problem, budgets: Sequence[int], is_thorough: bool) -> Iterator[Part]:
    """Yield what loads each search that `auto`, `min_walls` or a field may run on a problem."""
    if not Tiles.refusal(problem):
        readers = [fields.collect, fields.look_up, *[fields.find_sources] * is_thorough]
        for each in problem, problem.backward():
            rounded = each._replace(pricing=coarser(each, 0))  # as costs for goals may need
            for lanes in lanes_for(each) + lanes_for(rounded) * (
                is_thorough or bool(each.graph.costs)
            ):
                doubts = [fields.find_doubt] * (lanes.width.bits > 32)
                yield lambda each=each, lanes=lanes, doubts=doubts: Tiles(
                    each, [lanes]
                ).load_kernels(*readers, *doubts)  # type: ignore[misc]
        if Bfs.refusal(problem) and max(budgets) >= auto.PRICED_BUDGET:
            for expected in 1e3, 1e9:  # which price whole costs as such, and as floats
                yield lambda most=expected: Relaxation(problem, 1, most).load_kernels(
                    fields.collect
                )  # type: ignore[misc]
    if problem.graph.moves.is_octile and not Jump.refusal(problem._replace(budget=0)):
        yield lambda: Jump(problem).load_kernels()
    for budget, wants_path, solver in product(
        budgets, (True, False), (Bfs, Scout, Sweep, BfsField, Dijkstra, WallsOnly, Unlimited)
    ):
        each = problem._replace(budget=budget, wants_path=wants_path)
        if not solver.refusal(each):
            yield lambda solver=solver, each=each: solver(each).load_kernels()  # type: ignore[misc]
    yield lambda: LabelField(problem._replace(starts=NOTHING, goals=())).index().load_readers()
    yield partial(straighten, problem, np.zeros((1, len(problem.graph.padded.shape)), np.int64))
    if is_thorough:
        yield partial(crowd_kernel, problem)


def _pose(engine: Engine, info: MapInfo, k: Any, keywords: Any) -> Problem:
    options, corner = checked_options(engine.surface, keywords), (0,) * len(engine.shape)
    return engine.pose(make_query(engine.shape, info, budget_of(info, k), corner, corner, options))


def _usual(edges: Any, costs: Any, moves: Any) -> None:
    grid = Grid([[0, 0, 0]], costs=costs, edges=edges)
    for part in _parts(with_engine(grid, _pose, 1, {"moves": moves}), BUDGETS, False):
        part()
    waypoints(grid, Result(1, 0, 0, np.array([[0, 0]]), np.array([]), 0, ""))


def _judged() -> None:
    """The judges' rules are edges, with six offsets or twelve."""
    walls = np.zeros((1, 13), np.uint8)
    grid = Grid(walls, edges={(0, 1): walls})
    for count in 6, 12:
        moves = [(0, d + 1) for d in range(count)]
        for solver in "auto", "bfs":
            solve(grid, 1, moves=moves, solver=solver)
            shortest_length(grid, 1, moves=moves, solver=solver)


# Neighbours in this list share most of the compiler's work.
PARTS: list[Part] = [partial(_usual, *each) for each in product(EDGES, COSTS, (4, 8, "octile"))]
PARTS.insert(0, _judged)


def work(numbers: Sequence[str]) -> None:
    """Run in a process of its own, and write a line as each part is done."""
    for number in numbers:
        PARTS[int(number)]()
        print(flush=True)


@shows_keywords
def warm(
    grid: Map | None = None,
    k: float | None = None,
    *,
    progress: Progress | None = None,
    **keywords: Unpack[SolveKeywords],
) -> None:
    """Compile the solvers now, so that no later call waits for the compiler.

    Given a map, `k` and the keywords of a game's queries, it compiles what paths and fields like
    those may need, which takes about ten seconds. Given nothing, it covers every query with 4, 8 or
    octile moves and their usual corners, with or without costs, which takes about a minute on two
    cores. Either is needed only once on a machine.

    `progress(done, total)` is called after each part. Without it, a terminal shows the count.
    """
    tell = progress or _show
    if grid is not None:

        def compile_all(engine: Engine, info: MapInfo) -> None:
            problems = [_pose(engine, info, budget, keywords) for budget in (k, 0)]
            parts = [
                part
                for each in problems
                for part in _parts(each, [each.budget, 1, BUDGETS[2]], True)
            ]
            for done, part in enumerate(parts, 1):
                part()
                tell(done, len(parts))

        with_engine(grid, compile_all)
        return
    if k is not None or keywords:
        raise GridError("warm needs the map that k and the other keywords are for")
    missing = [number for number in range(len(PARTS)) if not _is_loaded(number)]
    workers = min(job_count(None), MOST_WORKERS, len(missing))
    is_shared = workers > 0 and loader.mode != "numba" and not getattr(sys, "frozen", False)
    finished: SimpleQueue[None] = SimpleQueue()
    with ThreadPoolExecutor(max(1, workers)) as pool:
        for share in np.array_split(missing, workers) if is_shared else ():
            pool.submit(_delegate, share.tolist(), finished)
        for done, number in enumerate(missing, 1):
            finished.get() if is_shared else PARTS[number]()
            tell(done, len(missing))
    for number in missing:  # now from the cache, unless the workers could not store them
        PARTS[number]()


def _show(done: int, total: int) -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        end = "\n" if done == total else ""
        print(f"\rgridpath: compiled {done} of {total}", end=end, file=sys.stderr)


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


def _delegate(numbers: list[int], finished: SimpleQueue[None]) -> None:
    """Compile some parts in another process. Report each as finished, even if the process fails."""
    command = [sys.executable, "-P", "-c", _WORKER, *map(str, numbers)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    waiting = len(numbers)
    try:
        with subprocess.Popen(command, env=environment, **pipes) as worker:  # type: ignore[call-overload]
            for _ in worker.stdout:
                waiting -= 1
                finished.put(None)
    finally:
        for _ in range(waiting):
            finished.put(None)
