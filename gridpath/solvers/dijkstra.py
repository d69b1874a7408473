"""`dijkstra`: A* over (cell, walls), which takes any problem. A price is a cost as an integer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine import memory
from gridpath.engine.graph import NOTHING
from gridpath.engine.pricing import MOST_PATH_PRICE
from gridpath.engine.problem import MAX_BUDGET, Problem
from gridpath.errors import GridError
from gridpath.kernels import dijkstra, parents, radix_queue
from gridpath.kernels.graph import MOST_PRICE
from gridpath.kernels.protocol import CELL_MASK, OUTGROWN, QUEUE_FULL
from gridpath.model.moves import eighths_turned
from gridpath.solvers.bfs import Bfs
from gridpath.solvers.labels import NOWHERE, LabelSearch, counter_type
from gridpath.solvers.prices import (
    least_prices,
    priced_outcome,
    set_end_prices,
    set_links,
    set_pricing,
)
from gridpath.solvers.search import FOREVER, GENERAL, OVERFLOWED, Outcome, Window
from gridpath.solvers.tape import first_chunk
from gridpath.solvers.ties import straighten
from gridpath.solvers.tiles import Tiles

NODES = 1 << 14
MOST_CLEARED_SPOTS = 1 << 21  # past this, the system clears memory only as the search comes to it


class Dijkstra(LabelSearch):
    name, ns_per_work, costs_as = "dijkstra", 80, "costs"
    kernel, trace_kernel = dijkstra.advance, parents.trace
    supports = Bfs.supports | Tiles.supports | {"more than 32 moves", "turn_cost", "facing"}
    state: dijkstra.DijkstraState
    has_estimate = True
    _outcomes = 0

    def _allocate(self) -> dijkstra.DijkstraState:
        graph = self.problem.graph
        headings = len(graph.steps) if self.problem.turn_cost else 1
        if (spots := graph.padded.size * headings) > CELL_MASK:
            raise GridError("the map is too large for turn_cost")
        links = graph.links.most_from_a_cell if graph.links else 0
        room = radix_queue.room_for(len(graph.steps) + links + 1)
        nodes = room + (NODES + 2 * headings * self._room_for_starts()) * radix_queue.NODE_SIZE
        is_sparse = self.problem.limit is not None or spots > MOST_CLEARED_SPOTS
        return dijkstra.DijkstraState(
            **dict.fromkeys(("path", "label_prices", "cell_prices"), NOTHING),
            **dict.fromkeys(("label_walls", "bound_planes"), np.empty(0, np.uint32)),
            bound_rates=np.empty(0),
            best_remaining=self._counters(headings),
            waiting_price=memory.zeros(spots, np.int64, is_sparse),
            waiting_remaining=memory.zeros(spots, counter_type(self.problem.budget), is_sparse),
            strides=graph.padded.strides,
            turn_prices=NOTHING if self.problem.turn_cost else None,
            turn_bits=headings.bit_length() - 1,
            room=room,
            box=np.zeros(6, np.int64),
            buckets=np.empty(radix_queue.LEVELS * radix_queue.BUCKETS, np.int64),
            occupied=np.zeros(radix_queue.LEVELS, np.int64),
            nodes=memory.empty(nodes, np.int64),
            tape=first_chunk(np.int64),
        )

    def _begin(self) -> None:
        super()._begin()
        problem, state, pricing = self.problem, self.state, self.problem.pricing
        set_pricing(state, problem, pricing)
        set_links(state, problem, pricing)
        set_end_prices(state, problem, pricing)
        state.first_move = problem.graph.offsets.index(problem.facing) if problem.facing else -1
        if problem.turn_cost:
            moves = np.array(problem.graph.offsets)
            eighths = eighths_turned(moves[:, None], moves).ravel()
            eighth_price = min(int(pricing.prices(problem.turn_cost / 2)), MOST_PRICE)
            state.turn_prices = eighths * eighth_price
        most = FOREVER if problem.limit is None else pricing.highest_within(problem.limit)
        self._is_near_limit, state.most_price = most > pricing.most, min(most, pricing.most)
        state.tie_gap = problem.has_varied_costs
        state.most_walls = state.nearest = FOREVER
        state.most_price_ahead = state.most_steps_ahead = FOREVER
        if problem.goals is not NOWHERE and self.has_estimate:
            self._aim()
        else:
            is_by_entered_cell = not (problem.graph.is_backward and problem.graph.costs)
            is_uniform = problem.features() <= Unaimed.supports and problem.start_costs is None
            state.first_is_best = is_by_entered_cell and is_uniform

    def _aim(self) -> None:
        """Estimate what remains as the cheapest steps across an empty map to the goals' box."""
        problem, state, graph = self.problem, self.state, self.problem.graph
        least = least_prices(problem, problem.pricing, MOST_PATH_PRICE)
        state.price_of_largest, state.price_of_total = graph.moves.estimate(*least)
        state.steps_of_largest, state.steps_of_total = graph.moves.estimate(1, 1)
        if len(problem.goals) == 1:
            lows = highs = graph.padded.position(problem.goals[0])
        else:
            goals = graph.padded.positions(np.asarray(state.goals))
            lows, highs = goals.min(0).tolist(), goals.max(0).tolist()
        for axis, bounds in enumerate(zip(lows[::-1], highs[::-1], strict=True)):
            state.box[2 * axis], state.box[2 * axis + 1] = bounds

    def _outcome(self) -> Outcome | None:
        problem, state = self.problem, self.state
        self._outcomes += 1
        places, walls = self._trace() if problem.wants_path else None, state.budget + 1 - state.best
        outcome = priced_outcome(self.name, problem, walls, state.length, state.price, places)
        straighten(problem, outcome.path)
        return outcome

    def _trace(self) -> NDArray[np.int64]:
        return super()._trace() >> self.state.turn_bits

    def _no_path(self) -> Outcome:
        self._outcomes += 1
        return Outcome(self.name, price=OVERFLOWED * (self._is_near_limit and self.state.was_cut))

    def _handle_status(self, status: int) -> bool:
        if status == QUEUE_FULL:
            self.state.nodes = memory.grown(self.state.nodes)
        elif status == OUTGROWN:
            self.give_up()
        return status in (QUEUE_FULL, OUTGROWN) or super()._handle_status(status)

    def reached(self) -> Window | None:
        if self.problem.limit is not None:  # the estimates may have hidden cells within the limit
            return None
        padded = self.problem.graph.padded
        marks = np.asarray(self.state.best_remaining).reshape(padded.size, -1) != 0
        marks = marks.any(1) if self.problem.turn_cost else marks.ravel()
        return padded.inner(marks), (0,) * len(padded.shape)

    def _prepare_reuse(self) -> bool:
        """After its first path, a search drops labels without clearing the marks that they made."""
        has_gone_on = self.state.best and (self._outcomes > 1 or not self.problem.wants_path)
        return not (has_gone_on or self._tape.has_turned or self._floor)


class Unaimed(Dijkstra):
    """Dijkstra's own algorithm. Without an estimate it makes more labels, but each is quicker."""

    ns_per_work, has_estimate = 40, False
    supports = (GENERAL - {"step_cost"}) | {
        "a 3-D map",
        "moves as offsets",
        "more than 32 moves",
        "costs",
    }


class Unlimited(Dijkstra):
    """Ignores the budget, so that each cell needs only its first label, and hopes that it fits."""

    def __init__(self, problem: Problem, floor: tuple[NDArray[Any], int] | None = None) -> None:
        super().__init__(problem._replace(budget=MAX_BUDGET))
        self.state.ignores_budget = 1

    def _outcome(self) -> Outcome | None:
        outcome = super()._outcome()
        self.give_up()  # it has no labels with fewer walls to go on with
        return outcome

    def reached(self) -> None:
        return None  # it has also been where the budget does not reach
