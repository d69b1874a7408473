"""Fields from `bfs` and `dijkstra`, for where `tiles` cannot make one or would be slower.

A label is one way to reach a cell. Each cell's best length takes little memory. Paths for every
budget take all the labels that no other beats in both cost and walls. Those are kept on the
search's *tape*, where each word holds a label's cell and how many labels back its parent is.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine import memory
from gridpath.engine.graph import NOTHING, Positions
from gridpath.engine.problem import MAX_BUDGET, Problem
from gridpath.errors import GridError
from gridpath.jit import bind
from gridpath.kernels import label_index
from gridpath.kernels.protocol import CELL_BITS, CELL_MASK, TAPE_FULL
from gridpath.model.positions import Position
from gridpath.solvers.bfs import Bfs
from gridpath.solvers.dijkstra import Dijkstra
from gridpath.solvers.kernel_search import BoundKernel
from gridpath.solvers.prices import priced_outcome
from gridpath.solvers.search import Outcome

MOST_KEPT_LABELS = 1 << 26  # at 28 bytes each
MOST_LABELS = 1 << 31  # which would take several minutes
LABELS_AT_ONCE = 1 << 20  # between returns to Python, where Ctrl-C is seen


class BfsField(Bfs):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem._replace(wants_path=False))

    def _extra_buffers(self) -> dict[str, NDArray[Any]]:
        size, is_sparse = self.problem.graph.padded.size, self.problem.limit is not None
        return {"lengths": memory.zeros(size, np.uint32, is_sparse)}

    def lengths(self) -> NDArray[Any]:
        lengths = self.problem.graph.padded.inner(np.asarray(self.state.lengths).view(np.int32))
        values: NDArray[Any] = lengths - (lengths == 0)
        return values


class DijkstraField(Dijkstra):
    """Finds each cell's least price, and keeps no labels."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem._replace(wants_path=False))
        size, is_sparse = problem.graph.padded.size, problem.limit is not None
        self.state.cell_prices = memory.zeros(size, np.int64, is_sparse)
        self.state.doubt_bits = problem.pricing.doubt_bits

    def finish(self) -> Outcome | None:
        """Run to the end, but refuse as soon as it is plain that this would take too long."""
        until, size = 16 * LABELS_AT_ONCE, self.problem.graph.padded.size
        while not (outcome := self.advance(until)) and not self.has_given_up:
            # Cells that are further out have more labels each, so this guess is a low one.
            reached = int(np.count_nonzero(np.asarray(self.state.cell_prices)))
            labels = self.work * size // max(1, reached)
            if labels > MOST_LABELS and self.problem.limit is None:
                raise GridError(
                    f"this field has about {labels:.0e} ways to reach a cell that no other beats "
                    "in both cost and walls; use a smaller k, a limit, or solve"
                )
            until *= 2
        return outcome

    def lengths(self) -> NDArray[Any]:
        held = self.problem.graph.padded.inner(np.asarray(self.state.cell_prices))  # price plus one
        is_unit, pricing = self.problem.has_unit_steps, self.problem.pricing
        values: NDArray[Any] = held.astype(np.int32) if is_unit else pricing.cost(held - 1)
        np.putmask(values, held == 0, -1)
        return values

    def doubtful_price(self) -> int:
        """Return the highest price that rounding may have put too far out, plus one."""
        return self.state.doubtful


class LabelField(DijkstraField):
    """Also keeps every label, and so every path."""

    def __init__(self, problem: Problem, ignores_budget: bool = False) -> None:
        """With `ignores_budget`, keep one label a cell, and give up if one is over it."""
        budget = problem.budget
        if ignores_budget:  # there must be room for the label that is over the budget
            problem = problem._replace(budget=min(2 * budget + (1 << 24), MAX_BUDGET))
        super().__init__(problem)
        count = len(self.state.tape)
        self.state.label_prices = np.empty(count, np.int64)
        self.state.label_walls = np.empty(count, np.uint32)
        self.state.update(ignores_budget=ignores_budget, most_walls=budget)

    def _handle_status(self, status: int) -> bool:
        if status != TAPE_FULL:
            return super()._handle_status(status)
        state = self.state
        if state.work >= MOST_KEPT_LABELS:
            raise GridError(
                "this field's paths take more than 2^26 labels; use a smaller k, or solve"
            )
        size = min(4 * state.work, MOST_KEPT_LABELS)
        for name in "tape", "label_prices", "label_walls":
            setattr(state, name, memory.grown(getattr(state, name), size))
        return True

    def index(self) -> "LabelField":
        """Prepare a finished search for questions."""
        state, padded = self.state, self.problem.graph.padded
        self.most_spent = int(np.asarray(state.label_walls)[: state.work].max(initial=0))
        self._tape_words = np.asarray(state.tape)[: state.work]
        places = (self._tape_words & CELL_MASK) >> state.turn_bits
        self._cells = self.problem.graph.cells_of(places).astype(np.uint32)
        index = label_index.LabelIndex(
            **dict.fromkeys(("cells", "budgets", "labels"), NOTHING),
            tape=self._tape_words,
            label_cells=self._cells,
            label_walls=state.label_walls,
            earlier=np.empty(state.work, np.uint32),
            latest=memory.zeros(padded.size, np.uint32, self.problem.limit is not None),
        )
        self._index = BoundKernel(label_index.extend, index)
        while index.indexed < state.work:
            index.stop = min(index.indexed + LABELS_AT_ONCE, state.work)
            self._index.run()
        return self

    def load_readers(self) -> None:
        for kernel in label_index.find, label_index.follow:
            bind(kernel, self._index.state)

    def _find(self, positions: Any, budgets: Any) -> NDArray[np.int64]:
        """Return each position's best label within its budget, or -1."""
        labels, cells = np.empty(len(budgets), np.int64), self.problem.graph.padded.cells(positions)
        self._index.state.update(cells=np.array(cells, np.int64), budgets=budgets, labels=labels)
        self._index.call(label_index.find)
        return labels

    def look_up(self, positions: Positions, budgets: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return each position's price or -1, and move it one step towards a start, in place."""
        prices = self._find(positions, budgets)
        is_found = prices >= 0
        labels = prices[is_found]
        parents = labels - (self._tape_words[labels] >> CELL_BITS)
        next_cells = self._cells[parents].astype(np.int64)
        positions[is_found] = self.problem.graph.padded.positions(next_cells)
        prices[is_found] = np.asarray(self.state.label_prices)[labels]
        return prices

    def path(self, position: Position, budget: int) -> Outcome:
        problem, index = self.problem, self._index.state
        (label,) = self._find([position], np.array([budget], np.int64)).tolist()
        if label < 0:
            return Outcome("field")
        length = self._index.call(label_index.follow)  # with no room, it only counts the labels
        index.labels = np.full(length, label, np.int64)
        self._index.call(label_index.follow)
        places = self._tape_words[np.asarray(index.labels)[::-1]] & CELL_MASK
        price, walls = self.state.label_prices[label], self.state.label_walls[label]
        return priced_outcome("field", problem, walls, len(places), price, places)

    def sources(self, positions: Positions, budgets: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the number of the start that each position's path leads to, or -1."""
        roots = np.arange(self.state.work) - (self._tape_words >> CELL_BITS)
        while not np.array_equal(further := roots[roots], roots):  # each turn goes twice as far
            roots = further
        numbers = np.searchsorted(self.problem.starts, self._cells[roots])
        sources: NDArray[np.int64] = np.append(numbers, -1)[self._find(positions, budgets)]
        return sources
