"""Search from some cells until every cell has its best path, for every budget.

`tiles` is tried first, and its pages then hold all the paths. Otherwise `bfs` or `dijkstra` finds
just the lengths, which takes little memory, and the paths are found later if someone asks for one.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridpath.engine import memory
from gridpath.engine.graph import Positions
from gridpath.engine.lock import MapLock
from gridpath.engine.problem import Problem
from gridpath.errors import GridError
from gridpath.jit import bind
from gridpath.kernels import parents
from gridpath.kernels.tiles import fields
from gridpath.model.lazy import lazy
from gridpath.model.positions import Position
from gridpath.solvers import auto
from gridpath.solvers.bfs import Bfs
from gridpath.solvers.dijkstra import Dijkstra
from gridpath.solvers.search import FOREVER, Outcome, Window
from gridpath.solvers.tiles import Tiles

Answer = TypeVar("Answer")
Cells = NDArray[np.int64]

MOST_LABELS = 1 << 26  # at 16 bytes each
LABELS_AT_ONCE = 1 << 20  # between returns to Python, where Ctrl-C is seen
MOST_TILED_BUDGET = 15  # with unit steps; past it `bfs` saves the memory of so many layers


class FieldSearch:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem._replace(goals=())
        self._lock = MapLock()  # reading a path uses the search's buffers, so threads take turns
        self._paths: TiledField | Labels | None = self._by_tiles(is_racing=True)
        self._search = self._paths or (BfsField if self._has_unit_steps() else DijkstraField)(
            self._problem
        )

    def _has_unit_steps(self) -> bool:
        return not Bfs.refusal(self._problem)

    def _by_tiles(self, is_racing: bool) -> "TiledField | None":
        """Return None if `tiles` gives up or, with `is_racing`, if `bfs` would be quicker."""
        problem, has_rival = self._problem, self._has_unit_steps()
        if Tiles.refusal(problem) or (has_rival and problem.budget > MOST_TILED_BUDGET):
            return None
        tiles = TiledField(problem)
        while not tiles.has_given_up:
            until = int(auto.for_field(tiles)) if has_rival and is_racing else FOREVER
            if until <= tiles.work:
                break
            if tiles.advance(until):
                return tiles
        return None

    def lengths(self) -> NDArray[Any]:
        """Return a new array of each cell's length, or its cost if steps are not unit, or -1."""
        return self._lock.alone(self._search.lengths)

    def reached(self) -> Window:
        tiled = self._search.reached() if isinstance(self._search, Tiles) else None
        return tiled or (self.lengths() >= 0, (0,) * len(self._problem.graph.padded.shape))

    def path(self, position: Position, budget: int) -> Outcome:
        """Return the best path within a budget between a position and the search's starts."""
        graph = self._problem.graph
        (cell,) = graph.padded.cells([position])
        allowed = int(
            graph.budgets_for_moves(np.array([cell]), min(budget, self._problem.budget))[0]
        )
        outcome = self._read(lambda paths: paths.path(cell, allowed))
        if outcome.path is None:
            return Outcome("field")
        path = outcome.path[::-1].copy() if graph.is_backward else outcome.path
        walls = outcome.walls + min(budget, self._problem.budget) - allowed
        return Outcome("field", walls, len(path), outcome.cost, path, graph.broken_walls(path))

    def step_back(self, positions: Positions, budgets: NDArray[np.int64]) -> None:
        """Move each position one step along its best path to the starts, if it has one."""
        graph = self._problem.graph
        if graph.table:
            budgets = graph.budgets_for_moves(np.array(graph.padded.cells(positions), int), budgets)
        self._read(lambda paths: paths.step_back(positions, budgets))

    def _read(self, task: Callable[["TiledField | Labels"], Answer]) -> Answer:
        def read() -> Answer:
            paths, self._paths = self._paths, None  # so that Ctrl-C cannot leave them half changed
            paths = paths or self._by_tiles(False) or Labels(self._problem, self._search.work)
            answer, self._paths = task(paths), paths
            return answer

        return self._lock.alone(read)


class TiledField(Tiles):
    def lengths(self) -> NDArray[Any]:
        graph, (least, (top, left)) = self.problem.graph, self.least_prices()
        prices, values = graph.prices, np.add(least, 1, dtype=np.int32)
        if not prices.is_unit:
            straight, diagonal = self.lanes.weights_of(least)
            values = prices.costs(
                straight * float(prices.factors[0]) + diagonal * float(prices.factors[1])
            )
        np.putmask(values, least > min(self.lanes.far - 1, self.state.most_price), -1)
        if values.shape == graph.padded.shape:
            return values
        whole = np.full(graph.padded.shape, -1, values.dtype)
        whole[top:, left:][: len(values), : values.shape[1]] = values
        return whole

    @lazy
    def _step_back(self) -> Callable[[], int]:
        return bind(fields.step_back, self.state)

    def step_back(self, positions: Positions, budgets: NDArray[np.int64]) -> None:
        self.state.update(agents=positions.ravel(), budgets=budgets)
        if not self._step_back():
            raise RuntimeError("the tiles kernel failed")

    def path(self, cell: int, budget: int) -> Outcome:
        state, graph = self.state, self.problem.graph
        self.step_back(np.array(graph.padded.position(cell)), np.array([budget]))
        if state.price == self.lanes.far:
            return Outcome(self.name)
        steps, cost = self.lanes.steps_and_cost(graph.prices, state.price)
        return Outcome(self.name, state.walls, steps + 1, cost, *self._trace(steps + 1))


class BfsField(Bfs):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem._replace(wants_path=False))
        self.advance()

    def _extra_buffers(self) -> dict[str, NDArray[Any]]:
        size, is_sparse = self.problem.graph.padded.size, self.problem.limit is not None
        return {"lengths": memory.zeros(size, np.uint32, is_sparse)}

    def lengths(self) -> NDArray[Any]:
        lengths = self.problem.graph.padded.inner(np.asarray(self.state.lengths).view(np.int32))
        return np.subtract(lengths, lengths == 0)  # type: ignore[no-any-return]


class DijkstraField(Dijkstra):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem._replace(wants_path=False))
        size = 2 * problem.graph.padded.size
        self.state.arrivals = memory.zeros(size, np.int64, problem.limit is not None)
        self.advance()

    def lengths(self) -> NDArray[Any]:
        graph, arrivals = self.problem.graph, np.asarray(self.state.arrivals)
        laps, rests = (graph.padded.inner(arrivals[part::2].copy()) for part in (0, 1))
        if graph.prices.is_unit:
            return np.where(laps, (laps - 1) * self.lap + rests + 1, -1).astype(np.int32)
        return np.where(laps, graph.prices.costs((laps - 1) * float(self.lap) + rests), -1)


class _Recording(Dijkstra):
    """A class of its own gets buffers of its own, which `Labels` may then replace."""


class Labels:
    """Every label that no other beats in both cost and walls, indexed by cell."""

    def __init__(self, problem: Problem, count: int) -> None:
        """`count` is the number of labels that the search for lengths made, which is no fewer."""
        if count > MOST_LABELS:
            raise GridError(
                f"this field's paths take {count} labels, past the limit of 2^26; "
                "use a smaller k, or solve"
            )
        self._graph, padded = problem.graph, problem.graph.padded
        search = _Recording(problem)
        tape, walls = np.empty(count + 1, np.int64), np.empty(count + 1, np.uint32)
        search.state.update(tape=tape, walls=walls)
        search.advance()
        self._index = index = parents.Index(
            tape=tape,
            walls=walls,
            earlier=np.empty(search.work, np.uint32),
            latest=memory.zeros(padded.size, np.uint32, problem.limit is not None),
            cells=np.empty(0, np.int64),
            budgets=np.empty(0, np.int64),
            path=np.empty(sum(padded.shape), np.int64),
        )
        extend = bind(parents.extend, index)
        self._follow, self._step_back = bind(parents.follow, index), bind(parents.step_back, index)
        while index.indexed < search.work:
            index.stop = min(index.indexed + LABELS_AT_ONCE, search.work)
            extend()

    def path(self, cell: int, budget: int) -> Outcome:
        graph, index = self._graph, self._index.update(cell=cell, budget=budget)
        while (length := self._follow()) > len(index.path):
            index.path = np.empty(length, np.int64)
        if length < 0:
            return Outcome("field")
        cells = np.asarray(index.path)[:length][::-1]
        forward = cells[::-1] if graph.is_backward else cells
        cost = graph.prices.cost(graph.prices.total(forward, graph.padded.positions(forward)))
        return Outcome("field", index.path_walls, length, cost, graph.padded.positions(cells))

    def step_back(self, positions: Positions, budgets: NDArray[np.int64]) -> None:
        padded = self._graph.padded
        cells = np.array(padded.cells(positions), np.int64)
        self._index.update(cells=cells, budgets=budgets)
        self._step_back()
        positions[...] = padded.positions(cells)
