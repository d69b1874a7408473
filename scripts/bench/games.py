"""The suite for what games and robots ask: frames, crowds, turns, limits and large agents."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

import gridpath
from bench.lab import Lab
from bench.measure import alternate, expect
from bench.table import Cell, Ratio, Table
from bench.task import Task

FAMILIES = "open", "random20", "rooms", "caves", "maze"
AGENTS = 200
CROWD = 300
TURN_COST = 2
LIMIT = 20
PAIRS = 8
TURNS = 9


def games(lab: Lab) -> Table:
    note = (
        f"The frame is a field and one `step` of {AGENTS} agents on 256x256, and tcod counts with "
        "the quicker of its two ways. The rows against tcod are times as fast. The others are "
        "times as slow as what they name."
    )
    table = Table("Games and robots", "Work", note)
    for family in FAMILIES:
        for name, race in RACES.items():
            table.put(name, family, race(lab, family))
    return table


def _slower(ours: Callable[[], Any], plain: Callable[[], Any]) -> tuple[Any, Any, Ratio]:
    (answer, ms), (expected, plain_ms) = alternate([ours, plain], TURNS)
    return answer, expected, Ratio(ms / plain_ms)


def _nearest_open(walls: NDArray[Any], share: float) -> tuple[int, int]:
    """Return an open cell that is not walled in, about `share` of the way along the diagonal."""
    cells = np.argwhere(walls == 0)
    for cell in cells[abs(cells - np.multiply(walls.shape, share)).sum(1).argsort()[:400]].tolist():
        if gridpath.distance_field(walls, goal=cell, limit=LIMIT).costs.max() == LIMIT:
            break
    return cell[0], cell[1]


def _level(lab: Lab, family: str) -> Task:
    return lab.task(family, 0, lab.shape(0.256, 0.256) if lab.size > 100 else None)


def _frame(lab: Lab, family: str) -> Cell:
    if not find_spec("tcod"):
        return "no tcod"
    import tcod.path

    task = _level(lab, family)
    goal, costs = _nearest_open(task.walls, 0.5), 1 - task.walls
    steps = gridpath.distance_field(task.grid, goal=goal).costs
    agents = np.random.default_rng(lab.seed).choice(np.argwhere(steps > 0), AGENTS)
    finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=costs, cardinal=1, diagonal=0))

    def climbing() -> list[Any]:
        distances = tcod.path.maxarray(costs.shape)
        distances[goal] = 0
        tcod.path.dijkstra2d(distances, costs, 1, None, out=distances)
        return [tcod.path.hillclimb2d(distances, tuple(each), True, False)[1] for each in agents]

    def finding() -> list[Any]:
        finder.clear()
        finder.add_root(goal)
        finder.resolve()
        return [finder.path_from(tuple(each))[1] for each in agents]

    def ours() -> Any:
        return gridpath.distance_field(task.grid, goal=goal).step(agents)

    runs = alternate([ours, climbing, finding], TURNS)
    for moved, _ in runs:
        gains = steps[tuple(agents.T)] - steps[tuple(np.transpose(moved))]
        expect(f"{task.name}: a frame's gains", set(gains.tolist()), {1})
    return Ratio(min(runs[1][1], runs[2][1]) / runs[0][1])


def _crowd(lab: Lab, family: str) -> Cell:
    """The agents stand packed round their goal, so that most of them are held up."""
    task = _level(lab, family)
    field = gridpath.distance_field(task.grid, 3, goal=_nearest_open(task.walls, 0.5))
    cells = np.argwhere((field.costs > 0) & (task.walls == 0))
    agents = cells[field.costs[tuple(cells.T)].argsort(kind="stable")[:CROWD]]
    budgets = np.random.default_rng(lab.seed).integers(4, size=len(agents))
    plain = partial(field.step, agents, budgets)
    moved, _, ratio = _slower(partial(plain, avoid=True), plain)
    expect(f"{task.name}: cells under the crowd", len(np.unique(moved, axis=0)), len(agents))
    expect(f"{task.name}: the crowd's longest stride", abs(moved - agents).sum(axis=1).max(), 1)
    return ratio


def _flee(lab: Lab, family: str) -> Cell:
    """Each cell is a goal that costs 1.2 for each step nearer the threat. tcod counts in fifths."""
    if not find_spec("tcod"):
        return "no tcod"
    import tcod.path

    task = _level(lab, family)
    threat = gridpath.distance_field(task.grid, goal=_nearest_open(task.walls, 0.5)).costs
    is_goal, nearness, costs = threat >= 0, threat.max() - threat, 1 - task.walls

    def ours() -> Any:
        return gridpath.distance_field(task.grid, goal=is_goal, goal_costs=1.2 * nearness).costs

    def theirs() -> Any:
        fifths = np.where(is_goal, 6 * nearness, 2**31 - 1).astype(np.int32)
        return tcod.path.dijkstra2d(fifths, costs, 5, None, out=fifths)

    (field, ms), (fifths, peer_ms) = alternate([ours, theirs], TURNS)
    is_same = np.allclose(field, np.where(is_goal, fifths / 5, -1), rtol=1e-9)
    expect(f"{task.name}: the flee maps agree", is_same, True)
    return Ratio(peer_ms / ms)


def _turning(lab: Lab, family: str) -> Cell:
    """tcod gets a layer of the map for each heading, and searches from the goal to the start."""
    if not find_spec("tcod"):
        return "no tcod"
    import tcod.path

    task, headings = _level(lab, family), [(0, 1), (1, 0), (0, -1), (-1, 0)]
    start, goal = (_nearest_open(task.walls, share) for share in (0.1, 0.9))
    costs = np.stack([1 - task.walls] * 4)
    graph = tcod.path.CustomGraph(costs.shape)
    for layer, (down, right) in enumerate(headings):
        is_layer = np.zeros_like(costs)
        is_layer[layer] = 1
        graph.add_edge((0, -down, -right), 1, cost=costs, condition=is_layer)
    for layers in 1, -1, 3, -3:
        graph.add_edge((layers, 0, 0), TURN_COST, cost=costs)
    graph.set_heuristic(cardinal=1)
    finder = tcod.path.Pathfinder(graph)

    def theirs() -> int:
        finder.clear()
        for layer in range(4):
            finder.add_root((layer, *goal))
        is_found = len(finder.path_from((0, *start))) > 1
        return int(finder.distance[0, *start]) if is_found else -1

    rules: Any = {"start": start, "goal": goal, "turn_cost": TURN_COST, "facing": headings[0]}
    ours = partial(gridpath.solve, task.grid, **rules)
    (result, ms), (cost, peer_ms) = alternate([ours, theirs], TURNS)
    expect(f"{task.name}: a path with turns", result.cost, cost)
    return Ratio(peer_ms / ms)


def _limited(lab: Lab, family: str, is_field: bool) -> Cell:
    """The small map is the middle of the large one, so both make the same search."""
    small = lab.task(family, 0, lab.shape(0.2, 0.2) if lab.size > 200 else (60, 60)).walls
    start, calls = _nearest_open(small, 0.5), []
    for copies in 21, 1:
        grid, shift = gridpath.Grid(np.tile(small, (copies, copies))), copies // 2 * len(small)
        here = start[0] + shift, start[1] + shift
        if is_field:
            calls.append(partial(_range, grid, here))
        else:
            goal = here[0] + LIMIT // 2, here[1] + LIMIT // 3
            calls.append(partial(gridpath.solve, grid, 3, start=here, goal=goal, limit=LIMIT))
    large, little, ratio = _slower(*calls)
    expect(f"{family}: a limit on two sizes", large.cost, little.cost)
    return ratio


def _range(grid: gridpath.Grid, start: tuple[int, int]) -> gridpath.Result:
    field = gridpath.distance_field(grid, 3, start=start, limit=LIMIT)
    return field.path_to((start[0] + 3, start[1] + 3))


def _each(grid: gridpath.Grid, pairs: list[Any], **rules: Any) -> list[float]:
    return [gridpath.solve(grid, start=start, goal=goal, **rules).cost for start, goal in pairs]


def _large_agent(lab: Lab, family: str, edits: bool) -> Cell:
    """Each cell is made 4x4, so that the agent fits the corridors."""
    walls = np.kron(lab.task(family, 0, lab.shape(0.25, 0.25)).walls, np.ones((4, 4), np.uint8))
    ringed = np.pad(walls, 1, constant_values=1)
    inflated = sliding_window_view(ringed, (3, 3)).max((2, 3))  # the disc overlaps nine cells
    pairs = Task(family, inflated, 0).random_ends(PAIRS, lab.seed)
    grid, point = gridpath.Grid(walls), gridpath.Grid(inflated)

    def ours() -> list[float]:
        for wall in (not walls[9, 9], walls[9, 9]) * edits:
            grid.edit([(9, 9)], wall)
        return _each(grid, pairs, moves="octile", radius=1)

    answer, expected, ratio = _slower(ours, partial(_each, point, pairs, moves="octile"))
    expect(f"{family}: a large agent", answer, expected)
    return ratio


def _closest(lab: Lab, family: str, k: int) -> Cell:
    """A solid row cuts the goal off. The start has the smaller side, which is searched in full."""
    walls = lab.task(family, k).walls
    solid = np.zeros(walls.shape, bool)
    solid[len(walls) // 3] = True
    ends: Any = {"start": _nearest_open(walls, 0.15), "goal": _nearest_open(walls, 0.7)}
    plain = partial(gridpath.solve, gridpath.Grid(walls, solid=solid), k, **ends)
    near, none, ratio = _slower(partial(plain, closest=True), plain)
    expect(f"{family}: closest", (near.partial, none.found), (True, False))
    return ratio


RACES: dict[str, Callable[[Lab, str], Cell]] = {
    "A frame, against tcod": _frame,
    "A flee map, against tcod": _flee,
    "`turn_cost`, against tcod's layered graph": _turning,
    f"{CROWD} agents with `avoid=True`, against a plain `step`": _crowd,
    f"`solve` with `limit={LIMIT}`, 4200x4200 against 200x200": partial(_limited, is_field=False),
    "Likewise a field and a path": partial(_limited, is_field=True),
    "`radius=1` at K=0, against an inflated map": partial(_large_agent, edits=False),
    f"Likewise, with two edits for {PAIRS} queries": partial(_large_agent, edits=True),
    "`closest`, against finding no path, K=0": partial(_closest, k=0),
    "Likewise, K=3": partial(_closest, k=3),
}
