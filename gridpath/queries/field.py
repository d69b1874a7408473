"""Distance fields: one search that finds the best path between some ends and every cell.

A field spreads from its goals or from its starts, and serves every budget up to its own. It follows
its grid: the first use after an edit searches again.
"""

import zlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridpath.engine.engine import Engine
from gridpath.engine.problem import MAX_BUDGET, Problem
from gridpath.errors import GridError, quote
from gridpath.grid import Grid, Map, as_grid, with_engine
from gridpath.model.arrays import size_text
from gridpath.model.body import POINT
from gridpath.model.info import MapInfo
from gridpath.model.lazy import lazy
from gridpath.model.options import FieldKeywords, checked_options, shows_keywords
from gridpath.model.positions import position_array, position_of
from gridpath.model.query import Ends, Query, budget_of, make_field_query
from gridpath.model.result import Result
from gridpath.model.stored import stored_query
from gridpath.model.values import flag
from gridpath.solvers.crowd import step_apart
from gridpath.solvers.field_search import FieldSearch

Answer = TypeVar("Answer")


class Field:
    """The best paths to the goal from everywhere, or from the start to everywhere.

    `distance_field` makes one.
    """

    k: int
    """The largest budget that it serves."""
    _answers: "_Answers | None" = None

    def __init__(self, grid: Grid, query: Query) -> None:
        """The query has starts or goals, whichever the field spreads from, but not both."""
        self.grid, self.query, self.k = grid, query, query.k or 0
        self._read(lambda answers: answers.search)  # search now, so that a refusal is raised here

    def _read(self, task: Callable[["_Answers"], Answer]) -> Answer:
        """Run a task on the answers for the map as it now is, during which it does not change."""

        def read(engine: Engine, info: MapInfo) -> Answer:
            if self._answers is None or self._answers.edits != engine.edits:
                self._answers = _Answers(engine, self.query)
            return task(self._answers)

        return with_engine(self.grid, read)

    @property
    def lengths(self) -> NDArray[Any]:
        """Each cell's path length, or its cost if steps do not all cost 1; -1 with no path."""
        return self._read(lambda answers: answers.lengths)

    @property
    def costs(self) -> NDArray[Any]:
        """Each cell's path cost, which counts steps if they all cost 1; -1 with no path."""
        return self._read(lambda answers: answers.costs)

    @property
    def sources(self) -> NDArray[np.int64]:
        """For each cell, the index of the goal that its path ends at, or of its start; or -1."""
        return self._read(lambda answers: answers.sources)

    def path_from(self, position: Sequence[int], k: float | None = None) -> Result:
        """Return what `solve` would find from `position`, with the field's `k` or a smaller one."""
        self._require_goal("path_from")
        return self._path(position, k)

    def path_to(self, position: Sequence[int], k: float | None = None) -> Result:
        """Return what `solve` would find to `position`, for a field that was given a start."""
        if not self.query.starts:
            raise GridError("this field leads to its goal: use path_from, or make one with start=")
        return self._path(position, k)

    def costs_at(self, positions: ArrayLike, k: float | ArrayLike | None = None) -> Any:
        """Return each position's path cost, or -1. `k` is one budget, or one for each position."""
        cells = position_array(self.query.shape, positions, "position")
        budgets = self._budgets(k, len(cells))
        costs = self._read(lambda answers: answers.search.costs_at(cells, budgets))
        return costs[0].item() if _is_one(positions, cells) else costs

    def step(
        self, positions: ArrayLike, k: float | ArrayLike | None = None, avoid: bool = False
    ) -> NDArray[np.int64]:
        """Return each agent's next position on a best path. One on a goal or with no path stays.

        `k` is one budget or one for each, and includes the cell stood on. With `avoid`, agents keep
        to cells of their own, and one that is held up goes round where there is room.

        >>> field = distance_field([[0, 1, 0],
        ...                         [0, 0, 0]], k=1, goal=(0, 2))
        >>> field.step([(0, 0), (0, 0), (0, 2)], k=[1, 0, 0]).tolist()
        [[0, 1], [1, 0], [0, 2]]
        """
        self._require_goal("step")
        agents = position_array(self.query.shape, positions, "position")
        budgets = self._budgets(k, len(agents))
        if not flag(avoid, "avoid"):
            self._read(lambda answers: answers.search.step(agents, budgets))
        elif self.query.options.body != POINT:
            raise GridError(
                "avoid is only for agents of one cell, not for a field with size or radius"
            )
        else:
            agents = self._read(
                lambda answers: step_apart(answers.problem, answers.search, agents, budgets)
            )
        return agents[0] if _is_one(positions, agents) else agents

    def _require_goal(self, name: str) -> None:
        if self.query.starts:
            raise GridError(f"{name} needs a field with a goal; this one has a start: use path_to")

    def _budget(self, k: Any) -> int:
        budget = self.k if k is None else budget_of(self.grid.info, k)
        if budget > self.k:
            most = quote(self.k)
            raise GridError(f"k is {quote(budget)}, but this field was made for {most} at most")
        return budget

    def _budgets(self, k: Any, count: int) -> NDArray[np.int64]:
        """Check one budget, or one for each of `count` agents, and return one for each."""
        if (
            not hasattr(k, "__len__")
            or isinstance(k, str | dict | set)
            or getattr(k, "ndim", 1) == 0
        ):
            return np.full(count, min(self._budget(k), MAX_BUDGET), np.int64)
        if len(k) != count:
            raise GridError(f"k has {len(k)} budgets; give one, or one for each of {count} agents")
        is_plain = type(k) is np.ndarray and k.dtype.kind in "iu" and k.ndim == 1 and count
        if is_plain and k.min() >= 0 and int(k.max()) <= min(self.k, MAX_BUDGET):
            return np.array(k, np.int64)
        return np.array([min(self._budget(each), MAX_BUDGET) for each in k], np.int64)

    def _path(self, position: Any, k: Any) -> Result:
        budget, end = self._budget(k), position_of(self.query.shape, position, "position")
        query = self.query._replace(k=budget)
        query = query._replace(goals=(end,)) if query.starts else query._replace(starts=(end,))
        return self._read(lambda answers: answers.search.path(end, budget)).result(query)

    def __repr__(self) -> str:
        return f"Field({size_text(self.query.shape)}, k={quote(self.k)})"

    def __getstate__(self) -> tuple[Any, ...]:
        """Store the lengths but not the search, which is made again when a path is wanted.

        Another thread may edit the grid before it is pickled in turn, so the checksum tells which
        cells the lengths are for.
        """
        lengths, checksum = self._read(lambda answers: (answers.lengths, answers.checksum()))
        return self.grid, self.query.to_dict(), lengths, checksum

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.grid, self.query = state[0], stored_query(state[1])
        self.k = self.query.k or 0
        if len(state) == 5:  # version 2 of the format kept both ends, and had no checksum
            is_outward, lengths, is_current = state[2:]
            unused: dict[str, Any] = {"goals" if is_outward else "starts": ()}
            self.query = self.query._replace(**unused)
        else:
            lengths, is_current = state[2], state[3] == self._read(_Answers.checksum)
        if is_current:
            self._read(lambda answers: vars(answers).update(lengths=lengths))


def _is_one(given: Any, positions: NDArray[np.int64]) -> bool:
    """Return whether the caller gave a bare position, and so expects a bare answer."""
    return len(positions) == 1 and np.shape(given) == positions.shape[1:]


class _Answers:
    """A field's search and arrays, each made on first use and valid until the next edit."""

    def __init__(self, engine: Engine, query: Query) -> None:
        self.edits = engine.edits
        self._engine, self._query = engine, query

    def checksum(self) -> int:
        costs = b"" if self._engine.costs is None else self._engine.costs.tobytes()
        return zlib.crc32(self._engine.tolls.tobytes(), zlib.crc32(costs))

    @lazy
    def problem(self) -> Problem:
        return self._engine.pose(self._query)

    @lazy
    def search(self) -> FieldSearch:
        return FieldSearch(self.problem if self._query.starts else self.problem.backward())

    @lazy
    def sources(self) -> NDArray[np.int64]:
        sources, places = self.search.sources(), self._query.places
        return sources if places is None else np.append(places, -1)[sources]

    @lazy
    def lengths(self) -> NDArray[Any]:
        return self.search.lengths()

    @lazy
    def costs(self) -> NDArray[Any]:
        lengths = self.lengths
        return lengths.copy() if lengths.dtype.kind == "f" else lengths - (lengths > 0)


@shows_keywords
def distance_field(
    grid: Map,
    k: float | None = None,
    *,
    goal: Ends = None,
    start: Ends = None,
    goal_costs: ArrayLike | None = None,
    **keywords: Unpack[FieldKeywords],
) -> Field:
    """Search once, for every cell and every budget up to `k`: to the goal, or from a `start`.

    >>> field = distance_field([[0, 1, 0],
    ...                         [0, 0, 0]], k=1, goal=(0, 2))
    >>> field.lengths.tolist()
    [[3, 2, 1], [4, 3, 2]]
    >>> field.path_from((0, 0), k=0).length
    5
    """
    grid = as_grid(grid)
    options = checked_options(grid.surface, keywords, FieldKeywords)
    budget = budget_of(grid.info, k)
    query = make_field_query(grid.shape, grid.info, budget, start, goal, options, goal_costs)
    return Field(grid, query)
