"""One search that serves every cell of the map."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridpath.engine.engine import Engine
from gridpath.engine.problem import MAX_BUDGET
from gridpath.engine.workspace import Workspace
from gridpath.errors import GridError, quote
from gridpath.grid import Grid, Map, as_grid, engine_of, info_of
from gridpath.model.arrays import size_text
from gridpath.model.lazy import lazy
from gridpath.model.positions import position_array, position_of
from gridpath.model.query import Ends, MoveSet, Query, budget_of, checked
from gridpath.model.result import Result
from gridpath.solvers.flood import Flood

Answer = TypeVar("Answer")


class Field:
    """The way to the goal from everywhere, or from the start to everywhere.

    `distance_field` makes one.
    """

    k: int
    """The largest budget that it serves."""
    _answers: "_Answers | None" = None

    def __init__(
        self, grid: Grid, k: Any, goal: Any, moves: Any, corners: Any, *more: Any, start: Any = None
    ) -> None:
        if start is not None and goal is not None:
            raise GridError("give a field a start or a goal, not both")
        self._grid, self._is_outward, self.k = grid, start is not None, budget_of(info_of(grid), k)
        self._query = checked(grid.shape, info_of(grid), self.k, start, goal, moves, corners, *more)
        self._read(lambda answers: answers.flood)

    def _read(self, task: Callable[["_Answers"], Answer]) -> Answer:
        """Run a task on the answers for the map as it now is, during which it does not change."""
        engine = engine_of(self._grid)

        def read(workspace: Workspace) -> Answer:
            if self._answers is None or self._answers.edits != engine.edits:
                self._answers = _Answers(engine, self._query, self._is_outward)
            return task(self._answers)

        return engine.pool.share(read)

    @property
    def lengths(self) -> NDArray[Any]:
        """Each cell's length, or its cost where steps are not unit; -1 with no path."""
        return self._read(lambda answers: answers.lengths)

    @property
    def costs(self) -> NDArray[Any]:
        """Each cell's cost, so its steps where steps are unit; -1 with no path."""
        return self._read(lambda answers: answers.costs)

    def path_from(self, position: Sequence[int], k: int | None = None) -> Result:
        """What `solve` would find from `position`, with the field's budget or a smaller `k`."""
        self._require_inward("path_from")
        return self._path(position, k)

    def path_to(self, position: Sequence[int], k: int | None = None) -> Result:
        """Likewise for a field that was given a start: what `solve` would find to `position`."""
        if not self._is_outward:
            raise GridError("this field leads to its goal: use path_from, or make one with start=")
        return self._path(position, k)

    def step(self, positions: ArrayLike, k: int | ArrayLike | None = None) -> NDArray[np.int64]:
        """The next position of each agent on a best path. One on a goal, or with no path, stays.

        `k` is one budget or one for each, and includes the cell stood on.

        >>> field = distance_field([[0, 1, 0],
        ...                         [0, 0, 0]], k=1, goal=(0, 2))
        >>> field.step([(0, 0), (0, 0), (0, 2)], k=[1, 0, 0]).tolist()
        [[0, 1], [1, 0], [0, 2]]
        """
        self._require_inward("step")
        agents = position_array(self._query.shape, positions, "position")
        budgets = self._budgets(k, len(agents))
        self._read(lambda answers: answers.flood.step_back(agents, budgets))
        is_one = len(agents) == 1 and np.shape(positions) == agents.shape[1:]
        return agents[0] if is_one else agents

    def _require_inward(self, name: str) -> None:
        if self._is_outward:
            raise GridError(f"{name} needs a field with a goal; this one has a start: use path_to")

    def _budget(self, k: Any) -> int:
        budget = self.k if k is None else budget_of(info_of(self._grid), k)
        if budget > self.k:
            most = quote(self.k)
            raise GridError(f"k is {quote(budget)}, but this field was made for {most} at most")
        return budget

    def _budgets(self, k: Any, count: int) -> NDArray[np.int64]:
        if not hasattr(k, "__len__") or isinstance(k, str) or getattr(k, "ndim", 1) == 0:
            return np.full(count, min(self._budget(k), MAX_BUDGET), np.int64)
        if len(k) != count:
            raise GridError(f"k has {len(k)} budgets; give one, or one for each of {count} agents")
        is_plain = type(k) is np.ndarray and k.dtype.kind in "iu" and k.ndim == 1 and count
        if is_plain and k.min() >= 0 and int(k.max()) <= min(self.k, MAX_BUDGET):
            return k.astype(np.int64)  # type: ignore[no-any-return]
        return np.array([min(self._budget(each), MAX_BUDGET) for each in k], np.int64)

    def _path(self, position: Any, k: Any) -> Result:
        budget, end = self._budget(k), position_of(self._query.shape, position, "position")
        query = self._query._replace(k=budget)
        query = query._replace(goals=(end,)) if self._is_outward else query._replace(starts=(end,))
        return self._read(lambda answers: answers.flood.path(end, budget, query))

    def __repr__(self) -> str:
        return f"Field({size_text(self._query.shape)}, k={quote(self.k)})"

    def __getstate__(self) -> tuple[Any, ...]:
        """Not the search, which is made again when a path is wanted."""
        while True:
            edits, lengths = self._read(lambda answers: (answers.edits, answers.lengths))
            cells = Grid(self._grid)
            if engine_of(self._grid).edits == edits:
                return self._grid, self._query.plain(), self._is_outward, lengths, cells

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._grid, query, self._is_outward, lengths, cells = state
        self._query, self.k = Query.from_plain(query), query[1]
        engine = engine_of(self._grid)
        if not isinstance(cells, Grid) or engine.has_cells_of(engine_of(cells)):
            self._answers = _Answers(engine, self._query, self._is_outward)
            vars(self._answers)["lengths"] = lengths


class _Answers:
    """What a field knows between one edit and the next."""

    def __init__(self, engine: Engine, query: Query, is_outward: bool) -> None:
        self.edits = engine.edits
        self._engine, self._query, self._is_outward = engine, query, is_outward

    @lazy
    def flood(self) -> Flood:
        return Flood(self._engine.pose_field(self._query, self._is_outward))

    @lazy
    def lengths(self) -> NDArray[Any]:
        return self.flood.lengths()

    @lazy
    def costs(self) -> NDArray[Any]:
        lengths = self.lengths
        return lengths.copy() if lengths.dtype.kind == "f" else lengths - (lengths > 0)


def query_of_field(field: Field) -> Query:
    """What was asked. Only the ends that the field spreads from are there."""
    return (
        field._query._replace(goals=()) if field._is_outward else field._query._replace(starts=())
    )


def is_of(field: Field, grid: Grid) -> bool:
    """Whether the field was made on a map with these walls."""
    return np.array_equal(field._grid.walls, grid.walls)


def distance_field(
    grid: Map,
    k: int | None = None,
    *,
    goal: Ends = None,
    start: Ends = None,
    moves: MoveSet = None,
    corners: str | None = None,
    limit: float | None = None,
    size: int | None = None,
    radius: float | None = None,
) -> Field:
    """Search once, for every cell and every budget up to `k`: to the goal, or from a `start`.

    >>> field = distance_field([[0, 1, 0],
    ...                         [0, 0, 0]], k=1, goal=(0, 2))
    >>> field.lengths.tolist()
    [[3, 2, 1], [4, 3, 2]]
    >>> field.path_from((0, 0), k=0).length
    5
    """
    return Field(as_grid(grid), k, goal, moves, corners, limit, size, radius, start=start)
