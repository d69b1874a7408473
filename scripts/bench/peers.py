"""Other ways to get the same answers, each used as well as we know how.

A variant takes a `Task`, converts the map, and returns a `Search`. Only `Search.run` is timed.
Variants import their library themselves, as they run in a process of their own.
"""

from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench.answers import Ends, Position
from gridpath.generate import Walls


class UnsuitedError(Exception):
    """This variant cannot be given the same problem."""


@dataclass(frozen=True)
class Task:
    """A map and the queries to ask of it. A wider model adds a field here."""

    walls: Walls
    k: int
    ends: Sequence[Ends]
    moves: int = 4
    costs: NDArray[Any] | None = None

    @property
    def has_fractions(self) -> bool:
        return self.costs is not None and self.costs.dtype.kind == "f"

    def measure(self, path: Any) -> float:
        """A path's length, or with costs its cost; -1 for no path."""
        if self.costs is None or cells(path) < 0:
            return cells(path)
        entered = np.asarray(path)[1:]
        return float(self.costs[entered[:, 0], entered[:, 1]].sum(dtype=np.float64))


def cells(path: Sized | None) -> int:
    return -1 if path is None else len(path) or -1


@dataclass(frozen=True)
class Search:
    run: Callable[[Position, Position], Any]
    answer: Callable[[Any], ArrayLike] = cells
    """Turns what `run` returned into what is checked: a length, a cost or a whole field."""


Variant = Callable[[Task], Search]


@dataclass(frozen=True)
class Peer:
    name: str
    variants: Mapping[str, Variant]


def _weights(task: Task) -> NDArray[np.float32]:
    return np.where(task.walls, np.inf, 1 if task.costs is None else task.costs).astype(np.float32)


def _pyastar2d(task: Task) -> Search:
    import pyastar2d

    run = partial(pyastar2d.astar_path, _weights(task), allow_diagonal=task.moves == 8)
    return Search(run, task.measure)


def _dijkstra3d(task: Task, **options: bool | float) -> Search:
    import dijkstra3d

    weights = np.asfortranarray(_weights(task))  # or each call would copy them
    run = partial(dijkstra3d.dijkstra, weights, connectivity=task.moves, **options)
    return Search(run, task.measure)


def _dijkstra3d_binary(task: Task) -> Search:
    import dijkstra3d

    if task.costs is not None:
        raise UnsuitedError
    free = np.asfortranarray(task.walls == 0)
    return Search(
        partial(dijkstra3d.binary_dijkstra, free, connectivity=task.moves, background_color=0)
    )


def _dijkstra3d_field(task: Task) -> Search:
    import dijkstra3d

    weights = np.asfortranarray(_weights(task))
    return Search(
        lambda _, goal: dijkstra3d.distance_field(weights, goal, connectivity=task.moves), _lengths
    )


def _lengths(steps: NDArray[Any]) -> NDArray[Any]:
    """Peers mark a cell with no path by a huge number."""
    return np.where(steps < steps.size, steps + 1, -1)


def _tcod_costs(task: Task, whole: bool = True) -> NDArray[Any]:
    if whole and task.has_fractions:
        raise UnsuitedError
    return (1 - task.walls) * (1 if task.costs is None else task.costs)


def _tcod_search(task: Task, run: Callable[[Position, Position], Any]) -> Search:
    """With no path, tcod returns one end alone."""
    return Search(run, lambda path: task.measure(path) if len(path) > 1 else -1)


def _tcod_astar(task: Task) -> Search:
    import tcod.path

    finder = tcod.path.AStar(_tcod_costs(task, whole=False), diagonal=int(task.moves == 8))
    return _tcod_search(task, lambda start, goal: [start, *finder.get_path(*start, *goal)])


def _tcod_pathfinder(task: Task, field: bool = False) -> Search:
    import tcod.path

    graph = tcod.path.SimpleGraph(cost=_tcod_costs(task), cardinal=1, diagonal=int(task.moves == 8))
    finder = tcod.path.Pathfinder(graph)

    def run(start: Position, goal: Position) -> Any:
        finder.clear()
        finder.add_root(goal if field else start)
        if not field:
            return finder.path_to(goal)
        finder.resolve()
        return finder.distance

    return Search(run, _lengths) if field else _tcod_search(task, run)


def _tcod_dijkstra2d(task: Task, field: bool = False) -> Search:
    import tcod.path

    costs, diagonal = _tcod_costs(task), task.moves == 8

    def run(start: Position, goal: Position) -> Any:
        distances = tcod.path.maxarray(costs.shape)
        distances[goal if field else start] = 0
        tcod.path.dijkstra2d(distances, costs, 1, 1 if diagonal else None, out=distances)
        return distances if field else tcod.path.hillclimb2d(distances, goal, True, diagonal)[::-1]

    return Search(run, _lengths) if field else _tcod_search(task, run)


def _scipy_layered(task: Task) -> Search:
    from scipy.sparse.csgraph import breadth_first_order

    graph, (rows, columns) = _layered_graph(task), task.walls.shape

    def run(start: Position, goal: Position) -> int:
        source = start[0] * columns + start[1]
        order, parents = breadth_first_order(graph, source)
        goals = goal[0] * columns + goal[1] + rows * columns * np.arange(task.k + 1)
        arrivals = order[np.isin(order, goals)]
        if not arrivals.size:
            return -1
        node, length, parent_of = int(arrivals[0]), 1, memoryview(parents)
        while node != source:
            node, length = parent_of[node], length + 1
        return length

    return Search(run, int)


def _layered_graph(task: Task) -> Any:
    """A node for each (walls broken, cell), in the form that SciPy searches without a copy."""
    from scipy.sparse import csr_array

    size = task.walls.size
    numbers = np.arange(size, dtype=np.int32).reshape(task.walls.shape)
    # Entering a wall leads to the next layer.
    entered = np.pad(numbers + task.walls.astype(np.int32) * size, 1, constant_values=-1)
    sides = entered[2:, 1:-1], entered[1:-1, 2:], entered[:-2, 1:-1], entered[1:-1, :-2]
    near = np.stack(sides, axis=-1).reshape(size, 4)
    inside = near >= 0
    free = inside & (near < size)
    floors = size * np.arange(task.k, dtype=np.int32)[:, None]
    targets = np.concatenate([(near[inside] + floors).ravel(), near[free] + size * task.k])
    degrees = np.concatenate([[0], np.tile(inside.sum(axis=1), task.k), free.sum(axis=1)])
    parts = np.ones(targets.size), targets, degrees.cumsum(dtype=np.int32)
    return csr_array(parts, shape=(size * (task.k + 1),) * 2)


def python_bfs(task: Task) -> Search:
    """The tuned C++ program in plain Python: one counter a cell. The start must be open."""
    stride = task.walls.shape[1] + 2
    tolls = np.pad(task.walls.astype(int), 1, constant_values=task.k + 1).ravel().tolist()

    def run(start: Position, goal: Position) -> int:
        source, target = ((row + 1) * stride + column + 1 for row, column in (start, goal))
        fewest = [task.k + 1] * len(tolls)
        fewest[source] = 0
        level, length = {source: 0}, 1
        while level and target not in level:
            following = {}
            for cell, used in level.items():
                for near in (cell + 1, cell + stride, cell - 1, cell - stride):
                    if (total := used + tolls[near]) < fewest[near]:
                        fewest[near] = following[near] = total
            level, length = following, length + 1
        return length if level else -1

    return Search(run, int)


PYASTAR2D = Peer("pyastar2d", {"astar_path": _pyastar2d})
TCOD = Peer(
    "tcod", {"AStar": _tcod_astar, "Pathfinder": _tcod_pathfinder, "dijkstra2d": _tcod_dijkstra2d}
)
DIJKSTRA3D = Peer(
    "dijkstra3d",
    {
        "dijkstra": _dijkstra3d,
        "compass": partial(_dijkstra3d, compass=True, compass_norm=1),
        "bidirectional": partial(_dijkstra3d, bidirectional=True),
        "binary_dijkstra": _dijkstra3d_binary,
    },
)
PATH_FINDERS = PYASTAR2D, TCOD, DIJKSTRA3D
FIELD_MAKERS = (
    Peer(
        "tcod",
        {
            "Pathfinder": partial(_tcod_pathfinder, field=True),
            "dijkstra2d": partial(_tcod_dijkstra2d, field=True),
        },
    ),
    Peer("dijkstra3d", {"distance_field": _dijkstra3d_field}),
)
SCIPY = Peer("SciPy", {"breadth_first_order": _scipy_layered})
PYTHON = Peer("Python BFS", {"one counter a cell": python_bfs})
