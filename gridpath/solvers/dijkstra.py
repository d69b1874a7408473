"""`dijkstra`: A* over (cell, walls) with exact prices. It takes every model."""

import numpy as np

from gridpath.engine import memory
from gridpath.engine.problem import MAX_BUDGET, Problem
from gridpath.kernels import calendar, dijkstra, parents
from gridpath.kernels.protocol import QUEUE_FULL
from gridpath.solvers.bfs import Bfs
from gridpath.solvers.labels import NOWHERE, LabelSearch
from gridpath.solvers.search import FOREVER, Outcome, Window
from gridpath.solvers.tape import first_chunk
from gridpath.solvers.ties import straighten

NODES = 1 << 14


class Dijkstra(LabelSearch):
    name, ns_per_work = "dijkstra", 80
    kernel, trace_kernel = dijkstra.advance, parents.trace
    supports = Bfs.supports | {"costs", "octile moves", "more than 32 moves"}
    state: dijkstra.DijkstraState

    def _allocate(self) -> dijkstra.DijkstraState:
        padded, prices = self.problem.graph.padded, self.problem.graph.prices
        nodes = NODES + self._room_for_starts()
        return dijkstra.DijkstraState(
            best_remaining=self._counters(),
            promised=self._counters(),
            weights=prices.weights,
            strides=padded.strides,
            straight_factor=prices.factors[0],
            arrivals=np.empty(0, np.int64),
            walls=np.empty(0, np.uint32),
            box=np.empty(2 * len(padded.shape), np.int64),
            # A step raises price plus estimate by at most twice the most, which is half the ring.
            shift=(4 * prices.most // calendar.RING).bit_length(),
            ring=np.empty(calendar.RING, np.int64),
            filled=np.empty(calendar.RING // calendar.WORD_BITS, np.int64),
            leaders=np.empty(calendar.SLOTS, np.int64),
            nodes=memory.empty(nodes * calendar.NODE_SIZE, np.int64),
            heap=memory.empty(nodes + 1, np.int64),
            tape=first_chunk(np.int64),
        )

    def _begin(self) -> None:
        """Estimate what remains as the cheapest steps across an empty map to the goals' box."""
        super()._begin()
        problem, graph, state = self.problem, self.problem.graph, self.state
        padded, prices = graph.padded, graph.prices
        # Starts with different estimates would not fit the ring together.
        if len(problem.starts) > 1 or problem.goals == NOWHERE or not any(graph.step_estimate):
            # Going backward a step's weight is that of the cell left, so nothing can be promised.
            never = graph.is_backward and prices.weights is not None
            price, steps = (0, 0, FOREVER * never), (0, 0, 0)
        else:
            price, steps = (
                (*graph.moves.estimate(*prices.least), prices.least[0]),
                (*graph.step_estimate, 1),
            )
        state.price_of_largest, state.price_of_total, state.price_fall = price
        state.steps_of_largest, state.steps_of_total, state.steps_fall = steps
        start, gaps = padded.position(problem.starts[0])[::-1], []
        goals = [*zip(*map(padded.position, problem.goals), strict=True)][::-1]
        for axis, indices in enumerate(goals):
            state.box[2 * axis], state.box[2 * axis + 1] = low, high = min(indices), max(indices)
            gaps.append(max(low - start[axis], start[axis] - high, 0))
        self._first_price = price[0] * max(gaps) + price[1] * sum(gaps)
        state.first_steps = steps[0] * max(gaps) + steps[1] * sum(gaps)
        state.last_lap = FOREVER
        if problem.limit is not None:
            most = prices.within(problem.limit) - self._first_price
            laps, state.last_price = divmod(most, self.lap)
            state.last_lap = max(-1, min(laps, FOREVER))

    @property
    def lap(self) -> int:
        """The span of prices in one turn of the ring."""
        return calendar.RING << self.state.shift

    def _cost(self) -> float:
        rise = self.state.laps * self.lap + self.state.goal_price
        return self.problem.graph.prices.cost(self._first_price + rise)

    def _outcome(self) -> Outcome:
        outcome = super()._outcome()
        straighten(self.problem.graph, outcome.path)
        return outcome

    def _handle_status(self, status: int) -> bool:
        if status == QUEUE_FULL:
            self.state.update(
                nodes=memory.grown(self.state.nodes), heap=memory.grown(self.state.heap)
            )
        return super()._handle_status(status)

    def reached(self) -> Window | None:
        return self._marks()

    def _prepare_reuse(self) -> bool:
        # Past an improvement, labels are dropped without a trace of what they promised.
        return self.problem.wants_path and not (self._tape.has_turned or self._floor)


class Unlimited(Dijkstra):
    """Ignores the budget, so that each cell needs only its first label, and hopes that it fits."""

    def __init__(self, problem: Problem, floor: None = None) -> None:
        super().__init__(problem._replace(budget=MAX_BUDGET))
        self.state.least_counter = MAX_BUDGET + 1

    def advance(self, until: int = FOREVER) -> Outcome | None:
        outcome = super().advance(until)
        self.has_given_up = outcome is not None
        return outcome
