"""`auto`: which search gets the next turn. All of that policy is in this file.

No search is quickest everywhere. `COURSE` lists them in order of preference, each with an
*allowance*: the work that it may have done, given the progress that it reports. Times are estimated
from counted work, never read from a clock, so a query takes the same course on every machine.
"""

import math
from functools import lru_cache

from gridpath.engine.problem import LARGE_BUDGET, Problem
from gridpath.solvers.bfs import Bfs, Scout
from gridpath.solvers.course import Course, Row
from gridpath.solvers.dijkstra import Dijkstra, Unaimed, Unlimited
from gridpath.solvers.jump import Jump
from gridpath.solvers.pairs import Sweeps
from gridpath.solvers.priced_walls import PricedWalls
from gridpath.solvers.search import FOREVER, Search
from gridpath.solvers.tiles import Tiles

FIRST_TURN = 500  # work, which is enough for a short query by any search
LEAST_TURN = 150_000  # ns; changing turns takes Python several microseconds
SCOUT_DELAY = 400_000  # ns; most queries end sooner, and so never pay for the scout
SCOUT_SHARE = 32  # the scout gets one part in so many of the time, since it seldom succeeds
PROBE_REWARD = 3  # labels that `dijkstra` may take for each step by which it nears the goal
AIMED_LABEL = 3  # a label of A* takes as long as so many of a search with no estimate
BFS_LABEL = 9  # ns that `bfs` takes for a label in corridors, where vector searches lose to it
HEAD_START = 3500  # work of `tiles`, about what a sweep of a large map takes at the least
LENGTH_WORK = 60  # work of `tiles`, about what a cheap pass of `sweep` takes to rule out a length
PAGE_WORK = 7  # `tiles` takes more work than this a page among scattered walls, which suit `sweep`
HORIZON = 4  # a path is guessed to have so many times the detours that are known so far
TRAILING_SHARE = 16  # the rival that is behind still gets one part in so many of the time
LEAD = 2  # how much better a rival must promise to be, since work that is split is partly lost
PRICED_BUDGET = 16  # from here up, pricing walls may be quicker than a layer for each count
PRICED_LAYERS = 4  # pricing walls takes about as long as so many whole layers of `tiles`
FIELD_BYTES = 192 << 20  # a field whose layers could take more first tries to do without them


def _to_the_end(search: Search, course: Course) -> float:
    """Turns grow with the time taken, so that there are few, but the scout still gets some."""
    return (
        search.work
        + max(LEAST_TURN, course.nanoseconds // 3) / search.ns_per_work
        + search.work // 8
        + 2
    )


def _scout(scout: Scout, course: Course) -> float:
    share = course.nanoseconds // SCOUT_SHARE // scout.ns_per_work
    return share if share > 2 * scout.work else 0


def _jump(jump: Jump, course: Course) -> float:
    """Allow about the work that `tiles` would need for the same ground.

    That is two units for each node and one for each 16 cells scanned. Where jumps keep meeting, as
    among scattered walls, it is far less, and it never passes a quarter of the map's cells.
    """
    state = jump.state
    ground = 2 * state.expanded + state.scanned // 16 - 4 * state.meetings
    return FIRST_TURN + max(0, min(ground, state.rows * state.columns // 4))


def _probe(probe: Dijkstra, course: Course) -> float:
    """On an easy map, A* walks straight to the goal, where `bfs` would visit every cell."""
    return FIRST_TURN + PROBE_REWARD * max(0, course.least_length - probe.state.nearest)


def _while_aiming_pays(aimed: Dijkstra, course: Course) -> float:
    """Allow A* the time that a search with no estimate would have taken to come as far."""
    problem, reach = course.problem, max(0, course.least_length - aimed.state.nearest)
    padded = problem.graph.padded
    start = zip(padded.position(problem.starts[0]), padded.shape, strict=True)
    cells = math.prod(min(at + reach, side) - max(at - reach, 0) for at, side in start)
    return FIRST_TURN + cells * (problem.budget + 1) // AIMED_LABEL


def beside_bfs(search: Search) -> float:
    """Allow the time that `bfs` would have taken to come as far."""
    return FIRST_TURN + BFS_LABEL * search.labels / search.ns_per_work


def _before_bfs(tiles: Tiles, course: Course) -> float:
    return min(beside_bfs(tiles), _to_the_end(tiles, course))


def _before_sweep(tiles: Tiles, course: Course) -> float:
    """Allow the time that `sweep` would have taken to come as far, unless the walls suit `sweep`."""
    if Sweeps in course.searches:
        return 0
    state = tiles.state
    lengths, covered = state.order - state.first_order, course.least_length - state.nearest
    if lengths < 8 and tiles.work * course.least_length > 2 * HEAD_START * max(covered, 1):
        return FIRST_TURN  # it is stuck among paths that all tie, which a sweep takes in one pass
    by_lengths = HEAD_START + LENGTH_WORK * lengths
    return min(beside_bfs(tiles), by_lengths, FIRST_TURN + PAGE_WORK * tiles.page_count)


def _race(search: Search, course: Course) -> float:
    """Give the turn to whichever of `tiles` and `sweep` promises to end sooner, if it beats `bfs`.

    Both rule out lengths from the shortest up, so each one's time so far foretells the rest.
    """
    if not search.work:
        return _to_the_end(search, course)
    least, rivals = course.least_length, [course.searches[each] for each in (Tiles, Sweeps)]
    detours = {rival: max(0, rival.bound() - least) for rival in rivals if not rival.has_given_up}
    most = max(detours.values())
    # While a path may yet be nearly direct, `bfs` needs far more labels than these have made.
    margin = 4 if 5 * most < min(least, 2000) else 1

    def forecast(rival: Search) -> float:
        time, (last_time, last_labels) = (
            rival.work * rival.ns_per_work,
            course.last_turns.get(rival, (0, 0)),
        )
        if (
            max(
                time - margin * BFS_LABEL * rival.labels,
                last_time - 2 * margin * BFS_LABEL * last_labels,
            )
            > margin * LEAST_TURN
        ):
            return FOREVER
        if time * TRAILING_SHARE < course.nanoseconds:  # its early pace may have been misleading
            return 0
        lengths = HORIZON * most + 8 + least - rival.bound()
        return time * lengths / (detours[rival] + 6) / (LEAD if rival is course.latest else 1)

    if forecast(search) == min(map(forecast, detours)) < FOREVER:
        return min(_to_the_end(search, course), 2 * search.work + FIRST_TURN)
    return 0


def _before_pricing(tiles: Tiles, course: Course) -> float:
    """`tiles` goes first, and gets its turns back if pricing takes as long as all its layers might."""
    layers = PRICED_LAYERS * PAGE_WORK * tiles.tile_count // 2
    pricing = course.searches.get(PricedWalls)
    is_slow = (
        pricing and pricing.work > tiles.problem.budget * layers * tiles.ns_per_work / PRICED_LAYERS
    )
    return min(FOREVER if is_slow else FIRST_TURN + layers, _to_the_end(tiles, course))


# What decides whether a row applies, besides its solver's support for the problem.
SWEEP, BFS, NO_BFS, NO_SWEEP, NO_TILES, OCTILE, PRICED, LARGE = range(8)

COURSE = (
    # A search from the goal may soon show that it is walled in. Others would need the whole map.
    Row(Scout, _scout, delay=SCOUT_DELAY),
    Row(Jump, _jump, {OCTILE}),
    Row(Tiles, _before_sweep, {SWEEP}),
    Row(Sweeps, _race, {SWEEP}),
    Row(Tiles, _race, {SWEEP}),
    Row(Tiles, _before_bfs, {BFS, NO_SWEEP}),
    Row(Dijkstra, _probe, {BFS, NO_TILES}),
    Row(Tiles, _before_pricing, {NO_BFS, PRICED}),
    Row(PricedWalls, _to_the_end, {NO_BFS, PRICED}),
    # The best path of all needs only one label a cell, and may happen to fit the budget.
    Row(Unlimited, _to_the_end, {LARGE, NO_SWEEP}),
    Row(Bfs, _to_the_end),
    Row(Tiles, _to_the_end),
    Row(Dijkstra, _while_aiming_pays, {NO_TILES}),
    Row(Unaimed, _to_the_end, {NO_TILES}),
    Row(Dijkstra, _to_the_end),
)


def rows_for(problem: Problem) -> tuple[Row, ...]:
    """Return the rows of `COURSE` that apply to a problem."""
    budget = problem.budget * (problem.wants_path or problem.has_unit_steps)
    return rows_with(problem.features(), budget >= PRICED_BUDGET, budget >= LARGE_BUDGET)


@lru_cache(256)
def rows_with(features: frozenset[str], is_priced: bool, is_large: bool) -> tuple[Row, ...]:
    # Without a budget `tiles` has only one layer, and is as quick as a sweep.
    may_sweep = "a budget" in features and features <= Sweeps.supports
    facts = {SWEEP if may_sweep else NO_SWEEP, BFS if features <= Bfs.supports else NO_BFS}
    tests = {
        NO_TILES: not features <= Tiles.supports,
        OCTILE: "octile moves" in features,
        PRICED: is_priced,
        LARGE: is_large,
    }
    facts |= {fact for fact, holds in tests.items() if holds}
    return tuple(row for row in COURSE if features <= row.solver.supports and row.needs <= facts)


def by_walls(tiles: Tiles) -> float:
    """In `min_walls`, allow `tiles` about the time of the classic 0-1 BFS that would take over."""
    return 6 * FIRST_TURN + min(beside_bfs(tiles), 5 * PAGE_WORK * tiles.tile_count)


def for_field(tiles: Tiles) -> float:
    """In a field with unit steps, allow `tiles` the time of the `bfs` that would take over."""
    return 6 * FIRST_TURN + beside_bfs(tiles)


def has_many_layers(problem: Problem, tiles: Tiles | None) -> bool:
    """Return whether a field should first try one label a cell, in case its budget never binds."""
    if not PRICED_BUDGET <= problem.budget < 256 or not tiles or tiles.has_given_up:
        return problem.budget >= LARGE_BUDGET
    page_bytes = tiles.lanes.page_size * tiles.state.pages.itemsize
    return tiles.tile_count * (problem.budget + 1) * page_bytes > FIELD_BYTES


def before_unbound(tiles: Tiles) -> float:
    """Such a field may still use only a few layers, so allow `tiles` the work for those."""
    return FIRST_TURN + PRICED_LAYERS * PAGE_WORK * tiles.tile_count
