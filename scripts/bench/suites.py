"""The table of suites. Each takes the `Lab`, checks every answer and returns a `Table`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bench import against_peers, cliffs, options, rasters
from bench.against_cpp import MODELS, WORKLOADS, generated, real
from bench.among_solvers import generated_auto, real_auto, solvers
from bench.budgets import budgets
from bench.games import games
from bench.judges import judges
from bench.lab import Lab
from bench.other_queries import RACES, other_queries
from bench.short_queries import short
from bench.sieges import sieges
from bench.table import Table
from bench.whole_process import memory


class Suite(NamedTuple):
    about: str
    run: Callable[[Lab], Table]
    needs_maps: bool = False


SUITES = {
    "real": Suite("real maps against tuned C++, in nine models", real, True),
    "real-peers": Suite("real maps against pyastar2d, tcod, dijkstra3d", against_peers.paths, True),
    "real-auto": Suite("real maps: auto against bfs, and min_walls", real_auto, True),
    "options": Suite("real maps: each option against a query without it", options.options, True),
    "generated": Suite("generated maps against C++", generated),
    "auto": Suite("generated maps: auto against bfs, and min_walls", generated_auto),
    "short": Suite("many short queries on one Grid", partial(short, k=3)),
    "games": Suite("frames, crowds, flee maps, turns, limits and large agents", games),
    "budgets": Suite("large K with costs, octile and hardness", budgets),
    "sieges": Suite("K in the hundreds over costs and hard walls", sieges),
    "rasters": Suite("floating-point costs against scikit-image and dijkstra3d", rasters.rasters),
    "memory": Suite("peak memory, and the first run's time", memory),
    "judges": Suite("solve --problem 16933 against plain C++", judges),
    "solvers": Suite("each solver's time, K=10", partial(solvers, k=10)),
    "queries": Suite("trade-offs, fields and threads", other_queries),
    "cliffs": Suite("jumps in time as K and the map grow, with each option", cliffs.cliffs),
}
ON_REQUEST = "solvers", "queries", "cliffs"  # left out of the default run, to keep it short
# One column of a suite can be run alone, for tuning. Its `about` is the name of that suite.
COLUMNS = {
    **{name: Suite("real", partial(real, models=[name]), True) for name in MODELS},
    **{name: Suite("generated", partial(generated, workloads=[name])) for name in WORKLOADS},
    **{name: Suite("queries", partial(other_queries, races=[name])) for name in RACES},
    **{name: Suite("rasters", partial(rasters.rasters, races=[name])) for name in rasters.RACES},
    **{
        name: Suite("options", partial(options.options, races=[name]), True)
        for name in options.RACES
    },
    **{
        f"cliffs:{name}": Suite("cliffs", partial(cliffs.cliffs, options=[name]))
        for name in cliffs.OPTIONS
    },
}
CHARTED = "real"
