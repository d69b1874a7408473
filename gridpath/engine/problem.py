"""The one form in which every solver takes a query.

A *cell* is an index into the flat, padded map. The *budget* is how much a path may spend on walls.
A *feature* is the name of something that not every solver supports, worded to fit in a refusal.
"""

import math
from collections.abc import Sequence
from operator import sub
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridpath.engine.costs import CostRange
from gridpath.engine.graph import Graph
from gridpath.engine.pricing import Pricing
from gridpath.model.moves import eighths_turned

MAX_BUDGET = (1 << 31) - 2  # so that a count of walls fits beside a cell in 64 bits
PRICED_BUDGET = 16  # from here up, charging for each wall may beat keeping a layer for each count
MOST_SWEPT_PAIRS = 8  # the most pairs of start and goal that the `sweep` solver takes
VARIED_COSTS = frozenset({"costs", "edge_costs", "a link with a cost", "turn_cost", "goal_costs"})
UNEQUAL_STEPS = VARIED_COSTS | {"octile moves"}


class Problem(NamedTuple):
    graph: Graph
    starts: Sequence[int]  # flat indices into the padded map, ascending, each once
    goals: Sequence[int]  # empty for a field, which is a search to every cell
    budget: int
    limit: float | None  # the most that a path may cost, with a little room for rounding
    options: frozenset[str]  # the names of the query's options that are not at their defaults
    cost_range: CostRange
    pricing: Pricing
    wants_path: bool = True  # a search that need not give the path can keep less
    start_costs: NDArray[Any] | None = None  # what a path pays for using each start
    goal_costs: NDArray[Any] | None = None
    turn_cost: float = 0  # for each right angle
    facing: tuple[int, ...] | None = None  # the agent's heading at the start, as a move's offset

    def features(self) -> frozenset[str]:
        """Name all that a solver must support in order to take this problem."""
        features = self.graph.features | self.options
        if self.budget:
            features |= {"a budget"}
        if (pairs := len(self.starts) * len(self.goals)) != 1:
            features |= {"several starts or goals"}
            if not 0 < pairs <= MOST_SWEPT_PAIRS:
                features |= {f"more than {MOST_SWEPT_PAIRS} pairs of start and goal"}
        return features

    @property
    def has_unit_steps(self) -> bool:
        return UNEQUAL_STEPS.isdisjoint(self.graph.features | self.options)

    @property
    def has_varied_costs(self) -> bool:
        """Whether two paths can have the same cost and yet not the same number of steps."""
        return not VARIED_COSTS.isdisjoint(self.graph.features | self.options)

    def cost_of(self, places: NDArray[np.int64]) -> float:
        """Add up the cost of the path that a search traced, for when its price was rounded."""
        graph, cells = self.graph, self.graph.cells_of(places)
        terms = graph.cost_terms(places).tolist()
        for costs, ends, cell in (
            (self.start_costs, self.starts, cells[0]),
            (self.goal_costs, self.goals, cells[-1]),
        ):
            if costs is not None:
                terms.append(float(costs[np.searchsorted(ends, cell)]))
        if self.turn_cost:
            headings = np.diff(graph.padded.positions(cells), axis=0)
            if self.facing:
                headings = np.vstack([self.facing, headings])
            eighths = int(eighths_turned(headings[:-1], headings[1:]).sum())
            terms.append(self.turn_cost / 2 * eighths)
        # `fsum` is exact, but raises where a plain sum would overflow to infinity.
        return math.fsum(terms) if sum(terms) < 1e308 else float(sum(terms))

    def backward(self) -> "Problem":
        """Return the same problem as a search from the goals to the starts."""
        return self._replace(
            graph=self.graph.backward,
            starts=self.goals,
            goals=self.starts,
            start_costs=self.goal_costs,
            goal_costs=self.start_costs,
        )

    def least_length(self) -> int:
        """Estimate a path's cells as if the map were empty, up to the goals' bounding box."""
        padded = self.graph.padded
        if len(self.starts) == 1 == len(self.goals):  # the usual case is quicker without NumPy
            start, goal = padded.position(self.starts[0]), padded.position(self.goals[0])
            gaps: list[int] = [*map(abs, map(sub, start, goal))]
            largest, total = max(gaps), sum(gaps)
        else:
            starts, goals = (padded.positions(np.array(each)) for each in (self.starts, self.goals))
            all_gaps = abs(starts - starts.clip(goals.min(0), goals.max(0)))
            largest, total = int(all_gaps.max(1).min()), int(all_gaps.sum(1).min())
        of_largest, of_total = self.graph.moves.estimate(1, 1)
        return 1 + of_largest * largest + of_total * total
