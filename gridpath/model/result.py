"""`Result`, the public answer to one query, and how it is pickled."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.model.query import Query
from gridpath.model.stored import stored_query, version_1_query


@dataclass(slots=True, eq=False, repr=False)
class Result:
    """A path and its measures. It is true when a path was found; if not, each measure is -1."""

    length: int
    """Cells on the path, both ends included."""
    cost: float
    """The sum of the steps' costs. If every step costs 1, it is an int equal to `steps`."""
    walls: int
    """How much of the budget the path spends."""
    path: NDArray[np.int64]
    """One position a row, from start to goal."""
    broken: NDArray[np.int64]
    """The walls that it breaks, in order, one position a row."""
    k: int
    """The budget that was allowed."""
    solver: str
    """The solver that gave the answer."""
    query: Query | None = None
    """What was asked, for `draw` and `waypoints`. Its type is private."""

    @property
    def found(self) -> bool:
        return self.length > 0

    @property
    def steps(self) -> int:
        """Moves on the path: one fewer than its cells."""
        return self.length - 1 if self.length > 0 else -1

    @property
    def partial(self) -> bool:
        """Whether `closest=True` made the path end short of a goal."""
        if not (self and self.query and self.query.options.closest):
            return False
        return self.query.fell_short or tuple(self.path[-1].tolist()) not in self.query.goals

    def __bool__(self) -> bool:
        return self.length > 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        same = (self.cost, self.walls, self.k) == (other.cost, other.walls, other.k)
        return same and np.array_equal(self.path, other.path)

    def __repr__(self) -> str:
        cost = f"cost={self.cost:.10g}, " if self.cost != self.steps else ""
        answer = f"length={self.length}, {cost}walls={self.walls}" if self else "no path"
        answer = "partial, " * self.partial + answer
        k = self.k if self.k < 10**20 else "huge"
        return f"Result({answer}, k={k}, solver={self.solver!r})"

    def __getstate__(self) -> tuple[Any, ...]:
        measures = self.length, self.cost, self.walls, self.path, self.broken, self.k, self.solver
        return getattr(self, "__dict__", None), measures, self.query and self.query.to_dict()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if len(state) == 2:  # version 1 of the format
            asked = state[1].pop("_asked")
            Result.__init__(self, **state[1])
            self.query = asked and version_1_query(self.k, *asked)
        else:
            Result.__init__(self, *state[1])
            self.query = state[2] and stored_query(state[2])
        if state[0]:  # the attributes of a subclass
            vars(self).update(state[0])
