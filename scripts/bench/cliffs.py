"""The suite that looks for sudden jumps in time, as K or the map grows, with each option."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial

import gridpath
from bench.lab import Lab
from bench.measure import BenchmarkError, at_most
from bench.options import LAYERS, RULES, Setup, expect_cost
from bench.table import Cell, Ratio, Table
from bench.task import Ends

OPTIONS = ["plain", *LAYERS, *RULES]
BUDGETS = 0, 1, 2, 4, 8, 15, 16, 32, 64, 128, 256, 10**6
SCALES = 0.125, 0.25, 0.5, 1
BUDGETS_SCALE, SCALES_BUDGET = 0.25, 8  # what each sweep keeps fixed
PATIENCE_MS = 5000

Sweep = tuple[dict[str, Cell], dict[str, float]]  # the table's cells, and the answers


def cliffs(lab: Lab, options: Iterable[str] = OPTIONS) -> Table:
    note = (
        "Each cell is a time over the one to its left, and the first of each sweep is in ms. The "
        f"maps are 20% walls, crossed from corner to corner. K grows on a side of "
        f"{_side(lab, BUDGETS_SCALE)}, and then the side doubles at K={SCALES_BUDGET}, so that 4 "
        "means a steady time for each cell. A frame is a field and a `step`."
    )
    table = Table("Jumps in time as K and the map grow", "Work", note)
    for option in options:
        maps = {_side(lab, scale): _pose(lab, option, scale) for scale in SCALES}
        setup, ends = maps[_side(lab, BUDGETS_SCALE)]
        queries = {"path": Setup.path, "frame": Setup.frame}
        if option == "turns":  # Fields refuse it.
            del queries["frame"]
        costs: dict[str, float] = {}
        for name, query in queries.items():
            calls = {f"K={k}": partial(query, setup, k, ends) for k in BUDGETS}
            by_budget, answers = _sweep(calls)
            _check_falling(f"{option}, {name}", answers.values())
            calls = {f"side {n}": partial(query, s, SCALES_BUDGET, e) for n, (s, e) in maps.items()}
            by_size, more_answers = _sweep(calls)
            table.rows[f"{option}: {name}"] = by_budget | by_size
            for column, cost in (answers | more_answers).items():
                what = f"{option}, {column}: a field against `solve`"
                expect_cost(what, cost, costs.setdefault(column, cost))
        calls = {f"side {side}": partial(_min_walls, *posed) for side, posed in maps.items()}
        table.rows[f"{option}: `min_walls`"], _ = _sweep(calls)
    return table


def _side(lab: Lab, scale: float) -> int:
    return max(round(lab.size * scale), 4)


def _pose(lab: Lab, option: str, scale: float) -> tuple[Setup, Ends]:
    """The goal leaves room for a large agent, and on a map that wraps it is half way round."""
    side = _side(lab, scale)
    words = {"plain": "", "mean": "mean floats", "hardness": "hardness whole"}.get(option, option)
    setup = Setup(lab.task("random20", 0, (side, side)).walls, words, lab.seed)
    last = side // 2 if option == "wrap" else side - 2
    return setup, ((0, 0), (last, last))


def _min_walls(setup: Setup, ends: Ends) -> float:
    return gridpath.min_walls(setup.grid, start=ends[0], goal=ends[1], **setup.rules).walls


def _sweep(calls: Mapping[str, Callable[[], float]]) -> Sweep:
    """Time each call in turn. After one that is refused or stopped, start again in ms."""
    cells: dict[str, Cell] = {}
    answers, previous = {}, None
    for column, call in calls.items():
        try:  # The first run may have to compile.
            runs = [run for _ in range(2) if (run := at_most(PATIENCE_MS, call))]
            cells[column] = f"over {PATIENCE_MS} ms"
        except gridpath.GridError:
            runs, cells[column] = [], "refused"
        ms = min((ms for _, ms in runs), default=None)
        if ms is not None:
            answers[column], cells[column] = runs[0][0], Ratio(ms / previous) if previous else ms
        previous = ms
    return cells, answers


def _check_falling(what: str, costs: Iterable[float]) -> None:
    for before, after in itertools.pairwise(math.inf if cost < 0 else cost for cost in costs):
        if after > before * (1 + 2e-9):
            raise BenchmarkError(f"{what}: a larger budget gave {after} in place of {before}")
