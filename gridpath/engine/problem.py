"""The one form in which every solver takes a query."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridpath.engine.graph import Graph

MAX_BUDGET = (1 << 31) - 2  # so that a count of walls fits beside a cell in 64 bits
MOST_SWEPT_PAIRS = 8


class Problem(NamedTuple):
    graph: Graph
    starts: Sequence[int]  # flat indices into the padded map, ascending, each once
    goals: Sequence[int]  # empty for a field, which is a search to every cell
    budget: int
    limit: float | None  # the most that a path may cost, with a little room for rounding
    options: frozenset[str]  # the names of the query's options that are not at their defaults
    wants_path: bool = True  # a search that need not give the path can keep less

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

    def backward(self) -> "Problem":
        """Return the same problem as a search from the goals to the starts."""
        return self._replace(graph=self.graph.backward, starts=self.goals, goals=self.starts)

    def least_length(self) -> int:
        """Count the cells of a path across an empty map, from a start to the goals' box."""
        padded = self.graph.padded
        if len(self.starts) == 1 == len(self.goals):  # the usual case, too small for NumPy to pay
            ends = padded.position(self.starts[0]), padded.position(self.goals[0])
            gaps = [abs(a - b) for a, b in zip(*ends, strict=True)]
            largest, total = max(gaps), sum(gaps)
        else:
            starts, goals = (padded.positions(np.array(each)) for each in (self.starts, self.goals))
            all_gaps = abs(starts - starts.clip(goals.min(0), goals.max(0)))
            largest, total = int(all_gaps.max(1).min()), int(all_gaps.sum(1).min())
        of_largest, of_total = self.graph.step_estimate
        return 1 + of_largest * largest + of_total * total
