"""`tiles` with no goal. Once it has run to its end, it holds the way to every cell.

A *price* is a cost as a whole number. A *page* holds the prices of one square tile of the map at
one count of walls.
"""

import weakref
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine import memory
from gridpath.engine.graph import Positions
from gridpath.kernels.protocol import PAUSED
from gridpath.kernels.tiles import fields
from gridpath.model.positions import Position
from gridpath.solvers.search import Outcome
from gridpath.solvers.tiles import Tiles

STEPS_AT_ONCE = 1 << 20  # between returns to Python, where Ctrl-C is seen


class TiledField(Tiles):
    def lend_buffers(self) -> None:
        """Have the buffers go back to the graph when this object is freed, for the next field.

        The callback is made of built-ins, because Ctrl-C would be lost inside a Python function.
        """
        if self._prepare_reuse() and len(self._spares) < 2:
            appends = map(self._spares.append, [self._bound])  # lazy, so it waits for `next`
            self._loan = weakref.ref(self, partial(next, appends))

    def lengths(self) -> NDArray[Any]:
        """Return each cell's length, or its cost where steps are not unit, or -1."""
        shape = self.problem.graph.padded.shape
        held, (top, left) = self.least_prices()
        values: NDArray[Any]
        if self.problem.has_unit_steps:
            values = np.add(held, 1, dtype=np.int32)
        else:
            prices = np.right_shift(held, self.lanes.step_bits, dtype=np.int64)
            values = self.lanes.pricing.cost(prices)
        np.putmask(values, held > self.state.most_price, -1)
        if values.shape == shape:
            return values
        whole = np.full(shape, -1, values.dtype)
        whole[top:, left:][: len(values), : values.shape[1]] = values
        return whole

    def doubtful_price(self) -> int:
        """Return the highest price that rounding may have put too far out, plus one."""
        self.state.doubt_bits = self.lanes.pricing.doubt_bits
        self._bound.call(fields.find_doubt)
        return self.state.doubtful

    def look_up(self, positions: Positions, budgets: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return each position's price or -1, and move it one step towards a start, in place."""
        prices = np.empty(len(budgets), np.int64)
        self.state.update(agents=positions.ravel(), budgets=budgets, answers=prices)
        self._bound.call(fields.look_up)
        return prices

    def path(self, position: Position, budget: int) -> Outcome:
        if self.look_up(np.array([position], np.int64), np.array([budget], np.int64))[0] < 0:
            return Outcome("field")
        return self.measure(self.state.walls, self.state.price, True, "field")

    def sources(self, positions: Positions, budgets: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the number of the start that each position's path leads to, or -1."""
        state, sources = self.state, np.empty(len(budgets), np.int64)
        known = memory.zeros(state.page_count * self.lanes.page_size, np.uint32)
        state.update(agents=positions.ravel(), budgets=budgets, sources=sources)
        state.update(known_sources=known, seeded=0)  # here `seeded` counts the positions done
        while self._bound.call(fields.find_sources) == PAUSED:
            state.stop = state.work + STEPS_AT_ONCE
        state.known_sources = known[:0].copy()
        return sources - 1
