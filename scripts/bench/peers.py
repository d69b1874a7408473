"""Other ways to get the same answers, each used as well as we know how.

A variant takes a `Task` with four moves and K=0, converts the map, and returns a `Search`, or None
if it cannot be given the same problem. Only `Search.run` is timed. Variants import their library
themselves, as it may not be installed.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench.task import Ends, Position, Task


class Search(NamedTuple):
    run: Callable[[Position, Position], Any]
    answer: Callable[[Any, Ends], ArrayLike]
    """Turns what `run` returned into what is checked: a cost or a whole field."""


Variant = Callable[[Task], Search | None]


def _path_search(task: Task, run: Callable[[Position, Position], Any]) -> Search:
    def cost(path: Any, ends: Ends) -> float:
        """With no path, a peer returns None, no cells, or one end alone."""
        if path is None or not len(path) or (tuple(path[0]), tuple(path[-1])) != ends:
            return -1
        return task.cost(np.asarray(path))

    return Search(run, cost)


def _lengths(steps: NDArray[Any], _: Ends) -> NDArray[Any]:
    """Peers mark a cell with no path by a huge number."""
    return np.where(steps < steps.size, steps + 1, -1)


def _weights(task: Task) -> NDArray[np.float32]:
    return np.where(task.walls, np.inf, 1 if task.costs is None else task.costs).astype(np.float32)


def _pyastar2d(task: Task) -> Search:
    import pyastar2d

    return _path_search(task, partial(pyastar2d.astar_path, _weights(task), allow_diagonal=False))


def _dijkstra3d(task: Task, **options: bool | float) -> Search:
    import dijkstra3d

    weights = np.asfortranarray(_weights(task))  # or each call would copy them
    return _path_search(task, partial(dijkstra3d.dijkstra, weights, connectivity=4, **options))


def _dijkstra3d_binary(task: Task) -> Search | None:
    import dijkstra3d

    free = np.asfortranarray(task.walls == 0)
    run = partial(dijkstra3d.binary_dijkstra, free, connectivity=4, background_color=0)
    return _path_search(task, run) if task.costs is None else None


def _dijkstra3d_field(task: Task) -> Search:
    import dijkstra3d

    weights = np.asfortranarray(_weights(task))
    return Search(
        lambda _, goal: dijkstra3d.distance_field(weights, goal, connectivity=4), _lengths
    )


def _tcod_costs(task: Task) -> NDArray[Any]:
    return (1 - task.walls) * (1 if task.costs is None else task.costs)


def _tcod_astar(task: Task) -> Search:
    import tcod.path

    finder = tcod.path.AStar(_tcod_costs(task), diagonal=0)
    return _path_search(task, lambda start, goal: [start, *finder.get_path(*start, *goal)])


def _tcod_pathfinder(task: Task, field: bool = False) -> Search:
    import tcod.path

    graph = tcod.path.SimpleGraph(cost=_tcod_costs(task), cardinal=1, diagonal=0)
    finder = tcod.path.Pathfinder(graph)

    def run(start: Position, goal: Position) -> Any:
        finder.clear()
        finder.add_root(goal if field else start)
        if not field:
            return finder.path_to(goal)
        finder.resolve()
        return finder.distance

    return Search(run, _lengths) if field else _path_search(task, run)


def _tcod_dijkstra2d(task: Task, field: bool = False) -> Search:
    import tcod.path

    costs = _tcod_costs(task)

    def run(start: Position, goal: Position) -> Any:
        distances = tcod.path.maxarray(costs.shape)
        distances[goal if field else start] = 0
        tcod.path.dijkstra2d(distances, costs, 1, None, out=distances)
        return distances if field else tcod.path.hillclimb2d(distances, goal, True, False)[::-1]

    return Search(run, _lengths) if field else _path_search(task, run)


# The keys are the names that the libraries are imported by.
PATH_FINDERS: dict[str, Sequence[Variant]] = {
    "pyastar2d": [_pyastar2d],
    "tcod": [_tcod_astar, _tcod_pathfinder, _tcod_dijkstra2d],
    "dijkstra3d": [
        _dijkstra3d,
        partial(_dijkstra3d, compass=True, compass_norm=1),
        partial(_dijkstra3d, bidirectional=True),
        _dijkstra3d_binary,
    ],
}
FIELD_MAKERS: dict[str, Sequence[Variant]] = {
    "tcod": [partial(_tcod_pathfinder, field=True), partial(_tcod_dijkstra2d, field=True)],
    "dijkstra3d": [_dijkstra3d_field],
}
