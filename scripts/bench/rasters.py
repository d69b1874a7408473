"""The suite for floating-point costs, against scikit-image and dijkstra3d."""

from collections.abc import Callable, Iterable
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import gridpath
from bench.against_peers import ABSENT
from bench.lab import Lab
from bench.measure import BenchmarkError, alternate, expect
from bench.table import Ratio, Table

Raster = NDArray[Any]
Position = tuple[int, ...]

TURNS = 2
# Each makes costs from smooth noise, whose standard deviation is 1.
TERRAINS: dict[str, Callable[[Raster, np.random.Generator], Raster]] = {
    "gentle": lambda noise, _: 1 + abs(noise),
    "lognormal": lambda noise, _: np.exp(2 * noise),
    "valleys": lambda noise, _: 1e-3 + noise**2,
    "barriers": lambda noise, _: np.where(noise > 1, 1e6, 1 + abs(noise)),
    "speckled": lambda noise, chance: 1 + 8 * chance.random(noise.shape),
}


def _route(moves: Any, costs: Raster, start: Position, goal: Position) -> Ratio:
    if moves == "octile":
        from skimage.graph import route_through_array

        def theirs() -> Any:
            return route_through_array(costs, start, goal)[0]
    else:
        import dijkstra3d

        theirs = partial(dijkstra3d.dijkstra, costs, start, goal, connectivity=moves)

    def ours() -> gridpath.Result:
        return gridpath.solve(gridpath.Grid(costs=costs), start=start, goal=goal, moves=moves)

    def cost(path: Any) -> float:
        cells = np.array(path, np.int64)
        strides = np.diff(cells, axis=0)
        legal = tuple(cells[0]), tuple(cells[-1]), abs(strides).max()
        expect("a path's ends and longest stride", legal, (start, goal, 1))
        lengths = np.hypot(*strides.T) if moves == "octile" else 1
        return float((lengths * costs[tuple(cells[1:].T)].astype(float)).sum())

    (result, ms), (path, peer_ms) = alternate([ours, theirs], TURNS)
    expect("the path's cost", result.cost, cost(result.path), within=1e-9 * result.cost)
    # One peer charges mean costs and the other adds in float32, so either's path may cost more.
    if result.cost > cost(path) * (1 + 1e-9):
        raise BenchmarkError(f"the peer's path costs {cost(path)}, and ours {result.cost}")
    return Ratio(peer_ms / ms)


def _field(costs: Raster, start: Position, _: Position) -> Ratio:
    import dijkstra3d

    def ours() -> Raster:
        return gridpath.distance_field(gridpath.Grid(costs=costs), start=start, moves=8).costs

    theirs = partial(dijkstra3d.distance_field, costs, start, connectivity=8)
    (field, ms), (expected, peer_ms) = alternate([ours, theirs], TURNS)
    expect("the fields agree", np.allclose(field, expected, rtol=1e-3), True)
    return Ratio(peer_ms / ms)


class Race(NamedTuple):
    peer: str  # the name that it is imported by
    dtype: type
    run: Callable[[Raster, Position, Position], Ratio]
    dimensions: int = 2


RACES = {
    "octile-float64:scikit-image": Race("skimage", np.float64, partial(_route, "octile")),
    "8-float32:dijkstra3d": Race("dijkstra3d", np.float32, partial(_route, 8)),
    "field-float32:dijkstra3d": Race("dijkstra3d", np.float32, _field),
    "26-float32:dijkstra3d": Race("dijkstra3d", np.float32, partial(_route, 26), dimensions=3),
}


def rasters(lab: Lab, races: Iterable[str] = RACES) -> Table:
    depth = round(0.8 * lab.size ** (2 / 3))
    note = (
        f"Maps are {lab.size} cells a side, or {depth} in 3-D. Each side begins with the bare "
        "array and returns the path or the field, so gridpath's time includes making its `Grid`."
    )
    table = Table("Floating-point costs: times as fast as the peer", "Terrain", note)
    for name in races:
        race = RACES[name]
        if not (find_spec(race.peer) and find_spec("scipy")):
            for terrain in TERRAINS:
                table.put(terrain, name, ABSENT)
            continue
        from scipy.ndimage import gaussian_filter

        chance, side = np.random.default_rng(lab.seed), depth if race.dimensions == 3 else lab.size
        noise = gaussian_filter(chance.standard_normal((side,) * race.dimensions), 6)
        noise = (noise - noise.mean()) / noise.std()
        start, goal = (2,) * race.dimensions, (side - 3,) * race.dimensions
        for terrain, make in TERRAINS.items():
            table.put(terrain, name, race.run(make(noise, chance).astype(race.dtype), start, goal))
    return table.summarise()
