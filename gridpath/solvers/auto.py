"""`auto`: which search gets the next turn. All of that policy is in this file.

No search is quickest everywhere. `tiles` is best on open and winding maps, `sweep` among scattered
walls with a budget, and `bfs` in corridors. `COURSE` lists them in order of preference, each with a
function that gives its *allowance*: the work up to which it may now run, or 0. Each turn goes to
the first row whose allowance is over an eighth more than the work that it has done.

*Work* is a search's count of its own operations, and a *label* is one way to reach a cell. Times
are in nanoseconds. They are estimated from work, never read from a clock, so a query takes the same
course on every machine. A *tile* is 16 by 16 cells, and a *page* is a tile at one count of walls.
A *detour* is a step beyond `least_length`, the length of a path across an empty map. A search's
`bound` is a lower bound on the length, and `nearest` is how close it has come to the goal. It
*aims* if it prefers cells near the goal, as A* does. *Pricing* walls charges a cost for each.

The constants, and the plain numbers in the formulas, were fitted to the benchmark's maps.
"""

import math
from functools import lru_cache

from gridpath.engine.problem import PRICED_BUDGET, Problem
from gridpath.kernels.protocol import SOLID
from gridpath.solvers.bfs import Bfs, Scout
from gridpath.solvers.course import Course, Row
from gridpath.solvers.dijkstra import Dijkstra, Unaimed, Unlimited
from gridpath.solvers.jump import Jump
from gridpath.solvers.pairs import Sweeps
from gridpath.solvers.priced_walls import PricedWalls
from gridpath.solvers.search import Search
from gridpath.solvers.sweep import FIRST_MARGIN
from gridpath.solvers.tiles import Tiles

FIRST_TURN = 1200  # work, which is enough for a short query by any search
LEAST_TURN = 150_000  # ns, which is about what Python takes to begin another search
LONG_QUERY = 3_000_000  # ns; most queries end sooner, and so never pay for the scout
LONG_SHOT = 64  # a search that is unlikely to win still gets one part in so many of the time
PROBE_REWARD = 3  # labels that `dijkstra` may take for each step by which it nears the goal
AIMED_SHARE = 12  # A* pays if it needs one in so many of the labels of a search with no estimate
BFS_LABEL = 5  # ns that `bfs` takes for a label in corridors
SWEEP_CELL = 0.4  # ns that the first pass of `sweep` takes for each cell of its window
SWEEP_DIAGONAL = 6  # ns that a later pass takes for each diagonal, for each length it rules out
FEW_DETOURS = 40  # below this, the time of `tiles` is extrapolated from its progress to the goal
PAGE_WORK = 6  # work per page above which a map counts as cluttered, with corridors or noise
LEAD = 2  # how much better a rival must promise to be, since work that is split is partly lost
LARGE_BUDGET = 64  # from here up, a search may reach each cell with many different counts of walls
LAYER_WORK = 3  # that `tiles` takes for each tile in a layer, which is one count of walls
PRICED_LAYERS = 4  # pricing walls takes about as long as so many whole layers of `tiles`
UNIT_LAYERS = 40  # the same with unit steps, whose layers are cheap and mostly soon run dry
FIELD_BYTES = 192 << 20  # a distance field whose layers could take more first tries without them


def _to_the_end(search: Search, course: Course) -> float:
    """Turns grow with the time taken, so that there are few, but other searches still get some."""
    turn = max(4 * LEAST_TURN, course.nanoseconds // 2) / search.ns_per_work
    return search.work + max(turn, search.work // 4) + 2  # always over an eighth more


def _long_shot(search: Search, course: Course) -> float:
    """Allow a small share of the time, in turns that each double the search's work."""
    share = course.nanoseconds // LONG_SHOT // search.ns_per_work
    return share if share > 2 * search.work else 0


def _is_long(course: Course) -> bool:
    return course.nanoseconds >= LONG_QUERY


def _may_be_walled_in(course: Course) -> bool:
    """Return whether to begin the scout: early if `tiles` came near the goal without arriving."""
    tiles = course.latest
    nearest = tiles.state.nearest if isinstance(tiles, Tiles) and not tiles.has_given_up else None
    is_near = nearest is not None and 32 * nearest < course.least_length
    set_up = course.problem.graph.padded.size // 8  # ns to clear the scout's counter for each cell
    return course.nanoseconds >= max(set_up, LEAST_TURN * (1 if is_near else 4))


def _jump(jump: Jump, course: Course) -> float:
    """Allow about the work that `tiles` would need for the same ground.

    That is two units for each node and one for each 16 cells scanned. A jump that meets a known
    node, as is common among scattered walls, covers no new ground and so counts against it.
    """
    state = jump.state
    ground = 2 * state.expanded + state.scanned // 16 - 4 * state.meetings
    return FIRST_TURN + max(0, min(ground, state.rows * state.columns // 4))


def _probe(probe: Dijkstra, course: Course) -> float:
    """On an easy map, A* walks straight to the goal, where `bfs` would visit every cell."""
    return FIRST_TURN + PROBE_REWARD * max(0, course.least_length - probe.state.nearest)


def _while_aiming_pays(aimed: Dijkstra, course: Course) -> float:
    """Allow A* a share of the labels that a search with no estimate needs to come as far."""
    problem, reach = course.problem, max(0, course.least_length - aimed.state.nearest)
    padded = problem.graph.padded
    start = zip(padded.position(problem.starts[0]), padded.shape, strict=True)
    cells = math.prod(min(at + reach, side) - max(at - reach, 0) for at, side in start)
    return FIRST_TURN + cells * (problem.budget + 1) // AIMED_SHARE


def _beats_bfs(search: Search, course: Course, bound: int) -> bool:
    """Return whether a search makes labels faster than `bfs` would, given the best known bound."""
    # While a path may yet be nearly direct, or where there is room to aim, `bfs` would need more
    # labels than this search to come as far.
    is_direct = 5 * (bound - course.least_length) < min(course.least_length, 2000)
    is_roomy = isinstance(search, Tiles) and search.work < PAGE_WORK * search.page_count
    allowed = BFS_LABEL * (1 + (is_direct or is_roomy)) / search.ns_per_work
    work, labels = course.last_turns.get(search, (0, 0))  # one turn is erratic, so it gets slack
    return search.work <= allowed * search.labels and work <= 1.3 * allowed * labels


def _before_bfs(tiles: Tiles, course: Course) -> float:
    """Let `tiles` go on while it beats `bfs`. Its first turns are short, in case it does not."""
    if tiles.work and not _beats_bfs(tiles, course, tiles.bound()):
        return _long_shot(tiles, course)
    return min(_to_the_end(tiles, course), 4 * tiles.work or FIRST_TURN)


def _first_pass(course: Course) -> float:
    """Estimate the time of the first pass of `sweep`, whose window has a margin round the ends."""
    side = course.least_length / 2 + 2 * FIRST_MARGIN
    return SWEEP_CELL * min(side * side, course.problem.graph.padded.size)


def _before_sweep(tiles: Tiles, course: Course) -> float:
    """Let `tiles` go first, while it may finish in part of the time that `sweep` would need."""
    if Sweeps in course.searches or tiles.work > FIRST_TURN + PAGE_WORK * tiles.page_count:
        return 0
    state, least, time = tiles.state, course.least_length, tiles.work * tiles.ns_per_work
    detours = state.order - state.first_order  # how far the f-value of its A* has risen
    allowed = (LEAST_TURN + _first_pass(course)) / 4 + SWEEP_DIAGONAL * detours * (least + detours)
    if detours < FEW_DETOURS:
        time = time * least // max(least - state.nearest, 1)
    if time >= allowed:
        return 0
    return min(_before_bfs(tiles, course), max(allowed / tiles.ns_per_work, 1.3 * tiles.work))


def _race(search: Search, course: Course) -> float:
    """Give the turn to whichever of `tiles` and `sweep` promises to end sooner, if it beats `bfs`.

    Both rule out lengths from the shortest up, so each one's time so far foretells the rest.
    """
    if not search.work:
        return (LEAST_TURN + _first_pass(course)) / search.ns_per_work
    least, rivals = course.least_length, (course.searches[Tiles], course.searches[Sweeps])
    detours = {rival: max(0, rival.bound() - least) for rival in rivals if not rival.has_given_up}
    known = max(detours.values())
    length = least + 2 * known + 8  # a guess at the answer

    def forecast(rival: Search) -> float:
        pace = rival.work * rival.ns_per_work / (detours[rival] + 4)
        return pace * (length - rival.bound()) / (LEAD if rival is course.latest else 1)

    runners = [rival for rival in detours if _beats_bfs(rival, course, least + known)]
    if search is min(runners, key=forecast, default=None):
        return min(_to_the_end(search, course), 2 * search.work + FIRST_TURN)
    return _long_shot(search, course)


def few_layers_allowance(tiles: Tiles) -> float:
    """Even a large budget may use only a few layers, so allow `tiles` the work for those."""
    layers = UNIT_LAYERS if tiles.problem.has_unit_steps else PRICED_LAYERS
    return FIRST_TURN + layers * LAYER_WORK * tiles.tile_count


def _before_pricing(tiles: Tiles, course: Course) -> float:
    """Let `tiles` go first, and again once pricing has taken as long as all its layers might."""
    pricing, turn = course.searches.get(PricedWalls), _to_the_end(tiles, course)
    all_layers = tiles.problem.budget * LAYER_WORK * tiles.tile_count * tiles.ns_per_work
    is_slow = pricing and pricing.work * pricing.ns_per_work > all_layers
    return turn if is_slow else min(turn, few_layers_allowance(tiles))


# A row applies if its solver can take the problem, and its conditions hold. For example,
# `when={"bfs"}` means that `bfs` can take the problem too.
COURSE = (
    # A search from the goal may soon show that it is walled in. Others would need the whole map.
    Row(Scout, _long_shot, when={"bfs"}, begins_if=_may_be_walled_in),
    Row(Scout, _long_shot, unless={"bfs"}, begins_if=_is_long),
    Row(Jump, _jump, when={"octile moves"}),  # jump point search
    Row(Tiles, _before_sweep, when={"sweep"}),
    Row(Sweeps, _race, when={"sweep"}),
    Row(Tiles, _race, when={"sweep"}),
    Row(Tiles, _before_bfs, when={"bfs"}, unless={"sweep"}),
    Row(Dijkstra, _probe, when={"bfs"}, unless={"tiles"}),
    # With costs and a large budget, Lagrangian relaxation rules out most labels.
    Row(Tiles, _before_pricing, when={"a budget worth pricing"}, unless={"bfs"}),
    Row(PricedWalls, _to_the_end, when={"a budget worth pricing"}, unless={"bfs"}),
    # The best path with no budget at all needs only one label a cell, and may happen to fit.
    Row(Unlimited, _to_the_end, when={"a large budget"}, unless={"sweep"}),
    Row(Bfs, _to_the_end),
    Row(Tiles, _to_the_end),
    Row(Dijkstra, _while_aiming_pays, unless={"tiles"}),
    Row(Unaimed, _to_the_end, unless={"tiles"}),  # `dijkstra` without its estimate
    Row(Dijkstra, _to_the_end),
)


def rows_for(problem: Problem) -> tuple[Row, ...]:
    """Return the rows of `COURSE` that apply to a problem."""
    # With costs, only `tradeoff` wants no path. It needs an answer for every budget, so it skips
    # the rows that solve for a single large one.
    budget = problem.budget if problem.wants_path or problem.has_unit_steps else 0
    return rows_with(problem.features(), budget >= PRICED_BUDGET, budget >= LARGE_BUDGET)


@lru_cache(256)
def rows_with(features: frozenset[str], is_priced: bool, is_large: bool) -> tuple[Row, ...]:
    tests = {
        "bfs": features <= Bfs.supports,
        "tiles": features <= Tiles.supports,
        # Without a budget `tiles` has only one layer, and is as quick as a sweep.
        "sweep": features <= Sweeps.supports and "a budget" in features,
        "a budget worth pricing": is_priced,
        "a large budget": is_large,
    }
    facts = features | {fact for fact, holds in tests.items() if holds}
    able = (row for row in COURSE if features <= row.solver.supports)
    return tuple(row for row in able if row.when <= facts and facts.isdisjoint(row.unless))


def min_walls_allowance(tiles: Tiles) -> float:
    """In `min_walls`, allow `tiles` about the time of the classic 0-1 BFS that would take over."""
    return min(field_allowance(tiles), 4 * FIRST_TURN + 5 * PAGE_WORK * tiles.tile_count)


def field_allowance(tiles: Tiles) -> float:
    """In a field with unit steps, allow `tiles` the time of the `bfs` that would take over."""
    return 4 * FIRST_TURN + 1.5 * BFS_LABEL * tiles.labels / tiles.ns_per_work


def has_many_layers(problem: Problem, tiles: Tiles | None) -> bool:
    """Return whether a field should first try one label a cell, in case its budget never binds."""
    # For budgets from 16 to SOLID (255), go by the memory that `tiles` might take for its layers.
    if not PRICED_BUDGET <= problem.budget <= SOLID or not tiles or tiles.has_given_up:
        return problem.budget >= LARGE_BUDGET
    page_bytes = tiles.lanes.page_size * tiles.state.pages.itemsize
    return tiles.tile_count * (problem.budget + 1) * page_bytes > FIELD_BYTES
