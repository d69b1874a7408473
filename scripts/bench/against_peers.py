"""Suites that set gridpath beside other libraries, at K=0 since they break no walls."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

import gridpath
from bench import peers
from bench.lab import Lab
from bench.measure import BenchmarkError, alternate, best_of, expect
from bench.peers import Search, Variant
from bench.table import Ratio, Table
from bench.task import Ends, Task

ABSENT = "not installed"


def installed(libraries: Mapping[str, Sequence[Variant]]) -> dict[str, Sequence[Variant]]:
    return {name: variants for name, variants in libraries.items() if find_spec(name)}


def fastest(
    name: str, variants: Sequence[Variant], task: Task, answers: Mapping[Ends, Any]
) -> Search:
    """Return the quickest of a peer's variants that gives all these answers."""
    right = {}
    for search in filter(None, (variant(task) for variant in variants)):
        runs = {ends: best_of(partial(search.run, *ends), 1) for ends in answers}
        if all(np.array_equal(search.answer(runs[ends][0], ends), answers[ends]) for ends in runs):
            right[search] = sum(ms for _, ms in runs.values())
    if not right:
        raise BenchmarkError(f"{task.name}: every variant of {name} gave a wrong answer")
    return min(right, key=right.__getitem__)


def paths(lab: Lab) -> Table:
    note = (
        "Costs are whole, from 1 to 9, with 4 moves. Each library has its own form of the map "
        "beforehand, returns the path, and counts with its fastest right variant on each map. "
        "A turn is all of a map's queries."
    )
    table = Table("Real maps, K=0: times as fast as other pathfinders", "Map", note)
    for model, label in ("4:0", "4 moves"), ("costs:0", "costs"):
        for real_map, task in lab.real_tasks(model):
            ratios = _race(lab, task, list(real_map.queries))
            for name in peers.PATH_FINDERS:
                table.put(real_map.name, f"{label}: {name}", ratios.get(name, ABSENT))
            table.put(real_map.name, f"{label}: fastest", min(ratios.values(), default=ABSENT))
    return table.summarise(with_mean=True)


def _race(lab: Lab, task: Task, pairs: Sequence[Ends]) -> dict[str, Ratio]:
    costs = {ends: lab.cpp.search(task, ends)() for ends in pairs}
    libraries = installed(peers.PATH_FINDERS)
    rivals = [fastest(name, variants, task, costs) for name, variants in libraries.items()]
    calls: list[Sequence[Callable[[], Any]]] = [[task.solve(ends) for ends in pairs]]
    calls += [[partial(rival.run, *ends) for ends in pairs] for rival in rivals]
    # Each library runs all the map's queries in a row, so that its data stays in the CPU's caches.
    (results, ours), *runs = alternate([partial(_call_each, side) for side in calls])
    for result, ends in zip(results, pairs, strict=True):
        task.check(result, ends, costs[ends])
    return {name: Ratio(ms / ours) for name, (_, ms) in zip(libraries, runs, strict=True)}


def _call_each(calls: Sequence[Callable[[], Any]]) -> list[Any]:
    return [call() for call in calls]


def field(lab: Lab, task: Task) -> Ratio | str:
    """The peers must agree with gridpath on every cell. pyastar2d makes no fields."""
    ends = task.random_ends(1, lab.seed)[0]  # a corner is often walled in
    make = partial(gridpath.distance_field, task.grid, goal=ends[1])
    lengths = make().lengths
    steps = lab.cpp.search(task, ends)()
    expect(f"{task.name}: the field", lengths[ends[0]], steps + 1 if steps >= 0 else -1)
    libraries = installed(peers.FIELD_MAKERS).items()
    rivals = [fastest(name, variants, task, {ends: lengths}) for name, variants in libraries]
    (_, ours), *runs = alternate([make, *(partial(rival.run, *ends) for rival in rivals)])
    return min((Ratio(ms / ours) for _, ms in runs), default=ABSENT)
