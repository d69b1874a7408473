"""The table of suites. Each takes the `Lab`, checks every answer and returns a `Table`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bench.against_cpp import race
from bench.against_peers import with_breaking, without_breaking
from bench.among_solvers import shapes, solvers
from bench.lab import Lab
from bench.short_queries import short
from bench.table import Table
from bench.whole_process import memory, process
from bench.wider_model import costs, eight, field, threads, tradeoff


class Suite(NamedTuple):
    about: str
    run: Callable[[Lab], Table]


SUITES = {
    "length": Suite("shortest_length against tuned C++, K=10", partial(race, k=10)),
    "path": Suite("solve, with its path, against the same", partial(race, k=10, path=True)),
    "large": Suite("length, with ten times the cells", partial(race, k=10, scale=3.163)),
    "k100": Suite("length, with K=100", partial(race, k=100)),
    "k0": Suite("length, with K=0", partial(race, k=0)),
    "k1": Suite("length, with K=1", partial(race, k=1)),
    "process": Suite("the whole command against textbook C++", partial(process, k=10)),
    "solvers": Suite("auto beside each solver, and min_walls", partial(solvers, k=10)),
    "shapes": Suite("auto against bfs: random ends, long maps", partial(shapes, k=10)),
    "peers-k0": Suite("a path against pyastar2d, tcod and dijkstra3d", without_breaking),
    "peers-k10": Suite("against C++, SciPy and plain Python", partial(with_breaking, k=10)),
    "eight": Suite("peers-k0, with eight moves", eight),
    "costs": Suite("peers-k0, with terrain costs", costs),
    "field": Suite("a whole distance field against tcod and dijkstra3d", field),
    "tradeoff": Suite("tradeoff against one bfs search, K=10", partial(tradeoff, k=10)),
    "threads": Suite("solve_many with two jobs against one", partial(threads, k=10)),
    "short": Suite("many short queries on one Grid", partial(short, k=3)),
    "memory": Suite("peak memory, and the first run's time", memory),
}
CHARTED = "peers-k10"
