"""Compile ahead of time every kernel that some queries may need.

A *kernel* is a search's inner loop, which is compiled apart for each kind of map, moves and budget.
A *part* is a function that sets up some searches, which compiles their kernels or loads them from
the cache. A *field* is the best path from every cell to a goal.

Given no map, `warm` shares a fixed list of *batches* of parts among worker processes.
"""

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
from gridpath.solvers.bfs import Bfs, Scout
from gridpath.solvers.crowd import crowd_kernel
from gridpath.solvers.dijkstra import Dijkstra, Unlimited
from gridpath.solvers.jump import Jump
from gridpath.solvers.kernel_search import KernelSearch
from gridpath.solvers.label_field import BfsField, LabelField
from gridpath.solvers.lanes import lanes_for
from gridpath.solvers.relaxation import Relaxation
from gridpath.solvers.rescaling import coarser
from gridpath.solvers.sweep import Sweep
from gridpath.solvers.ties import straighten
from gridpath.solvers.tiles import Tiles
from gridpath.solvers.zero_one import WallsOnly

Part = Callable[[], object]
Progress = Callable[[int, int], object]

# These are compiled for each width of the counter that holds a cell's budget.
COUNTING_SOLVERS: list[type[KernelSearch]]
COUNTING_SOLVERS = [Bfs, Scout, Sweep, BfsField, Dijkstra, WallsOnly, Unlimited]
BUDGETS = 1, 300, 70_000  # these need counters of one, two and four bytes
COSTS = None, [[1, 2, 3]], [[1, np.e, np.pi]]  # none, whole numbers and arbitrary floats
EDGES = None, {(0, 1): [[0, 0, 0]]}  # the second also covers large agents, by the same kernels
MOST_WORKERS = 8  # each holds a compiler of 200 MB
_WORKER = "import sys; from gridpath.queries.warm import work; work(sys.argv[1:])"


def _parts(problem: Problem, budgets: Sequence[int], is_thorough: bool) -> Iterator[Part]:
    """Yield what loads each search that `auto`, `min_walls` or a field may run on a problem.

    With `is_thorough`, also cover what few callers use: `avoid`, `sources` and `goal_costs`.
    """
    if not Tiles.refusal(problem):
        yield from _tiles_parts(problem, is_thorough)
        yield from _tiles_parts(problem.backward(), is_thorough)
        if Bfs.refusal(problem):  # steps differ in cost, so a large budget may need `Relaxation`
            for expected in 1e3, 1e9:  # path costs that select the integer kernel, then the float
                yield partial(_load, partial(Relaxation, problem, 1, expected), fields.collect)
    if problem.graph.moves.is_octile and not Jump.refusal(problem._replace(budget=0)):
        yield partial(_load, partial(Jump, problem))
    for budget, wants_path, solver in product(budgets, (True, False), COUNTING_SOLVERS):
        variant = problem._replace(budget=budget, wants_path=wants_path)
        if not solver.refusal(variant):
            yield partial(_load, partial(solver, variant))
    yield lambda: LabelField(problem._replace(starts=(), goals=())).index().load_readers()
    yield partial(straighten, problem, np.zeros((1, len(problem.graph.padded.shape)), np.int64))
    if is_thorough:
        yield partial(crowd_kernel, problem)


def _tiles_parts(problem: Problem, is_thorough: bool) -> Iterator[Part]:
    """`tiles` is compiled for each width of price, along with the kernels that read a field."""
    # A price is a cost as a whole number, and `lanes` are the type of integer that holds it.
    choices = lanes_for(problem)
    if is_thorough or problem.graph.costs:  # an overflow, or costs for goals, may need rounding
        choices += lanes_for(problem._replace(pricing=coarser(problem, overflows=0)))
    for lanes in choices:
        readers = [fields.collect, fields.look_up]
        if is_thorough:
            readers.append(fields.find_sources)
        if lanes.width.bits > 32:  # only the widest prices are ever rounded
            readers.append(fields.find_doubt)
        yield partial(_load, partial(Tiles, problem, [lanes]), *readers)


def _load(make_search: Callable[[], KernelSearch], *others: Callable[[Any], int]) -> None:
    make_search().load_kernels(*others)


def _pose(engine: Engine, info: MapInfo, k: Any, keywords: Any) -> Problem:
    options, corner = checked_options(engine.surface, keywords), (0,) * len(engine.shape)
    return engine.pose(make_query(engine.shape, info, budget_of(info, k), corner, corner, options))


def _load_usual(edges: Any, costs: Any, moves: Any) -> None:
    """Load the kernels for one mix of edges, costs and moves, by posing it on a tiny map."""
    grid = Grid([[0, 0, 0]], costs=costs, edges=edges)
    for part in _parts(with_engine(grid, _pose, 1, {"moves": moves}), BUDGETS, is_thorough=False):
        part()
    # Any path will do to compile the kernel for waypoints.
    waypoints(grid, Result(1, 0, 0, np.array([[0, 0]]), np.array([]), 0, ""))


def _load_for_judges() -> None:
    """Load the kernels for contest problems with special moves, which have 6 or 12 offsets."""
    walls = np.zeros((1, 13), np.uint8)
    grid = Grid(walls, edges={(0, 1): walls})
    for count in 6, 12:
        moves = [(0, d + 1) for d in range(count)]
        for solver in "auto", "bfs":
            solve(grid, 1, moves=moves, solver=solver)
            shortest_length(grid, 1, moves=moves, solver=solver)


# Neighbours in this list share most of the compiler's work, so each worker gets a run of them.
BATCHES: list[Part] = [
    partial(_load_usual, *each) for each in product(EDGES, COSTS, (4, 8, "octile"))
]
BATCHES.insert(0, _load_for_judges)


def work(numbers: Sequence[str]) -> None:
    """Compile these batches in a worker process, and write a line as each is done."""
    for number in numbers:
        BATCHES[int(number)]()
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

    Given a map, a budget of walls `k` and the keywords of a game's queries, it compiles all that
    paths and fields like those may need, which takes about ten seconds. Given nothing, it covers
    paths and fields with 4, 8 or octile moves and their usual corners, with or without costs, edges
    or a large agent, which takes about a minute on two cores. The results are cached on disk.

    `progress(done, total)` is called after each part. Without it, a terminal shows the count.
    """
    report = progress or _show
    if grid is not None:

        def compile_all(engine: Engine, info: MapInfo) -> None:
            parts: list[Part] = []
            for budget in k, 0:  # with no budget, some options need other kernels
                problem = _pose(engine, info, budget, keywords)
                # Besides its own budget, a query may search with a small one or an unlimited one.
                parts += _parts(problem, [problem.budget, 1, BUDGETS[2]], is_thorough=True)
            for done, part in enumerate(parts, 1):
                part()
                report(done, len(parts))

        with_engine(grid, compile_all)
        return
    if k is not None or keywords:
        raise GridError("warm needs the map that k and the other keywords are for")
    missing = [number for number in range(len(BATCHES)) if not _load_if_cached(number)]
    workers = min(job_count(None), MOST_WORKERS, len(missing))
    # Workers hand over their kernels through the cache, and a frozen program cannot start one.
    # The mode "numba" has no cache.
    uses_workers = workers > 0 and loader.mode != "numba" and not getattr(sys, "frozen", False)
    finished: SimpleQueue[None] = SimpleQueue()
    with ThreadPoolExecutor(max(1, workers)) as pool:
        for share in np.array_split(missing, workers) if uses_workers else ():
            pool.submit(_compile_in_worker, share.tolist(), finished)
        for done, number in enumerate(missing, 1):
            if uses_workers:
                finished.get()
            else:
                BATCHES[number]()
            report(done, len(missing))
    for number in missing:  # now from the cache, unless the workers could not store them
        BATCHES[number]()


def _show(done: int, total: int) -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        end = "\n" if done == total else ""
        print(f"\rgridpath: compiled {done} of {total}", end=end, file=sys.stderr)


def _load_if_cached(number: int) -> bool:
    """Load a batch if the cache has all of it, and return whether it did."""
    token = loader.may_compile.set(False)
    try:
        with contextlib.suppress(loader.NotCachedError):
            BATCHES[number]()
            return True
        return False
    finally:
        loader.may_compile.reset(token)


def _compile_in_worker(numbers: list[int], finished: SimpleQueue[None]) -> None:
    """Compile some batches in another process. Report each as finished, even if that fails."""
    # The worker must import just what this process does. -P stops it adding the current folder.
    command = [sys.executable, "-P", "-c", _WORKER, *map(str, numbers)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stderr"), subprocess.DEVNULL)
    waiting = len(numbers)
    try:
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, **pipes) as worker:
            for _ in worker.stdout or ():
                waiting -= 1
                finished.put(None)
    finally:
        for _ in range(waiting):
            finished.put(None)
