"""The suite that times a query with an option against the nearest query without it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import gridpath
from bench.lab import Lab
from bench.measure import alternate, expect
from bench.real_maps import RealMap
from bench.table import Ratio, Table
from bench.task import Ends
from gridpath.generate import Walls

TURNS = 2
LINKS = 60
STRAIGHT = (0, 1), (1, 0), (0, -1), (-1, 0)


def _edges(walls: Walls, chance: np.random.Generator) -> dict[str, Any]:
    """Two cells in a hundred have a thin wall on one side. Half of those can be broken."""
    draw = partial(chance.choice, [0, 1, np.inf], walls.shape, p=[0.995, 0.0025, 0.0025])
    return {"edges": {move: draw() for move in STRAIGHT}}


def _links(walls: Walls, chance: np.random.Generator) -> dict[str, Any]:
    pairs = chance.choice(np.argwhere(walls == 0), (LINKS, 2)).tolist()
    return {"links": [(tuple(a), tuple(b)) for a, b in pairs]}


# Each gives keywords of a `Grid`.
LAYERS: dict[str, Callable[[Walls, np.random.Generator], dict[str, Any]]] = {
    "edges": _edges,
    "links": _links,
    "floats": lambda walls, chance: {"costs": 1 + 8 * chance.random(walls.shape)},
    "whole": lambda walls, chance: {"costs": (1 + 8 * chance.random(walls.shape)).round()},
    "hardness": lambda walls, chance: {"hardness": chance.integers(1, 50, walls.shape)},
    "slopes": lambda walls, chance: {
        "edge_costs": {m: chance.random(walls.shape) for m in STRAIGHT}
    },
    "hex": lambda *_: {"hex": "odd-r"},
    "wrap": lambda *_: {"wrap": True},
}
# Keywords of a query.
RULES: dict[str, Mapping[str, Any]] = {
    "octile": {"moves": "octile"},
    "size2": {"size": 2},
    "mean": {"step_cost": "mean"},
    "crossings": {"crossings": True},
    "turns": {"turn_cost": 1},
    "limit": {"limit": 10**7},
}


class Setup:
    """A map with some options, named by words from `LAYERS` and `RULES`."""

    def __init__(self, walls: Walls, words: str, seed: int) -> None:
        layers: dict[str, Any] = {}
        self.rules: dict[str, Any] = {}
        for word in words.split():
            if word in LAYERS:
                layers |= LAYERS[word](walls, np.random.default_rng(seed))
            else:
                self.rules |= RULES[word]
        self.grid = gridpath.Grid(walls, **layers)

    def path(self, k: int, ends: Ends, solver: Any = "auto") -> float:
        start, goal = ends
        return gridpath.solve(
            self.grid, k, start=start, goal=goal, solver=solver, **self.rules
        ).cost

    def frame(self, k: int, ends: Ends) -> float:
        """Make a field and take a step. Return the start's cost."""
        field = gridpath.distance_field(self.grid, k, goal=ends[1], **self.rules)
        field.step(ends[:1])
        return float(field.costs_at(ends[:1])[0])


def expect_cost(what: str, cost: float, expected: float) -> None:
    expect(what, cost, expected, within=2e-9 * abs(expected))


class Race(NamedTuple):
    query: Callable[[Setup, int, Ends], float]
    k: int
    option: str
    without: str = ""
    k_without: int | None = None


RACES = {
    "edges:0": Race(Setup.path, 0, "edges"),
    "edges:3": Race(Setup.path, 3, "edges"),
    "edges-octile:3": Race(Setup.path, 3, "edges octile", "octile"),
    "size2:6": Race(Setup.path, 6, "size2"),
    "size2-octile:6": Race(Setup.path, 6, "size2 octile", "octile"),
    "floats:3": Race(Setup.path, 3, "floats", "whole"),
    "floats-octile:3": Race(Setup.path, 3, "floats octile", "whole octile"),
    "hex:3": Race(Setup.path, 3, "hex"),
    "mean-octile:0": Race(Setup.path, 0, "mean floats octile", "floats octile"),
    "frame:16-over-15": Race(Setup.frame, 16, "", k_without=15),
    "frame-size2:6": Race(Setup.frame, 6, "size2"),
    "frame-links:3": Race(Setup.frame, 3, "links"),
    "frame-wrap:3": Race(Setup.frame, 3, "wrap"),
    "frame-crossings:3": Race(Setup.frame, 3, "crossings whole", "whole"),
}


def options(lab: Lab, races: Iterable[str] = RACES) -> Table:
    note = (
        "Columns are option:K, and a frame is a field and a `step`. Floats are set against whole "
        "costs. Each ratio is that of the times summed over a third of the map's queries."
    )
    table = Table("Real maps: times as long with an option as without", "Map", note)
    for name in races:
        for real_map in lab.maps:
            table.put(real_map.name, name, _race(lab, real_map, name))
    return table.summarise(is_slowdown=True)


def _race(lab: Lab, real_map: RealMap, name: str) -> Ratio:
    query, k, option, without, k_without = RACES[name]
    setup, plain = (Setup(real_map.walls, words, lab.seed) for words in (option, without))
    pairs, total, plain_total = list(real_map.queries), 0.0, 0.0
    for ends in pairs[1::3] or pairs:
        calls = partial(query, setup, k, ends), partial(query, plain, k_without or k, ends)
        (cost, ms), (_, plain_ms) = alternate(calls, TURNS)
        what = f"{real_map.name}, {name}, ends {ends}: against dijkstra"
        expect_cost(what, cost, setup.path(k, ends, "dijkstra"))
        total, plain_total = total + ms, plain_total + plain_ms
    return Ratio(total / plain_total)
