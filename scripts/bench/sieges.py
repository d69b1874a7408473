"""The suite for budgets in the hundreds over costs and hard walls."""

from dataclasses import replace
from functools import partial

import numpy as np

import gridpath
from bench.lab import Lab, sides
from bench.measure import BenchmarkError, at_most, warm_best_of
from bench.table import Ratio, Table
from bench.task import Ends, Task

PATIENCE = 1500  # in fields
HARDEST = 49


def sieges(lab: Lab) -> Table:
    note = (
        "Columns end with K. Costs are whole, from 1 to 9, hardness is from 1 to "
        f"{HARDEST}, and the scattered maps are 35% walls. A query that takes over {PATIENCE} "
        "fields is stopped, and counts as that."
    )
    title = "Large budgets with costs: times as long as a field over the same costs with no walls"
    table = Table(title, "Map", note)
    walls = (np.random.default_rng(lab.seed).random(lab.shape()) < 0.35).astype(np.uint8)
    rows, columns = part = lab.shape(0.4, 0.4)
    soft = Task.of(sides(lab.shape()), walls, "costs:200", lab.seed)
    table.put(sides(lab.shape()), "scattered:200", _in_fields(soft, soft.corners))
    hard = _harden(Task.of(sides(part), walls[:rows, :columns], "costs:1000", lab.seed), lab.seed)
    table.put(sides(part), "scattered-hardness:1000", _in_fields(hard, hard.corners))
    for real_map, task in lab.real_tasks("costs:500"):
        ends = list(real_map.queries)[-2:][0]
        table.put(real_map.name, "real-hardness:500", _in_fields(_harden(task, lab.seed), ends))
    return table.summarise(is_slowdown=True)


def _harden(task: Task, seed: int) -> Task:
    chance = np.random.default_rng(seed + 1)  # The costs were drawn with the seed itself.
    return replace(task, hardness=chance.integers(1, HARDEST + 1, task.walls.shape, np.uint8))


def _in_fields(task: Task, ends: Ends) -> Ratio:
    """No second solver is quick enough here, so the answer is only replayed and bounded."""
    outward = partial(gridpath.distance_field, gridpath.Grid(costs=task.costs), start=ends[0])
    costs, field_ms = warm_best_of(lambda: outward().costs, 3)
    times = [PATIENCE * field_ms]
    for _ in range(2):  # The first run may have to compile.
        if run := at_most(max(times[0], 1000), task.solve(ends)):
            result, ms = run
            times.append(ms)
            task.replay(result, ends)
            if result.cost < costs[ends[1]] and result.found:
                raise BenchmarkError(f"{task.name}: the walls made the path cheaper")
    return Ratio(min(times) / field_ms)
