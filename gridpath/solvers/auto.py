"""`auto`: which search gets the next turn. All of that policy is in this file.

No search is quickest everywhere. `COURSE` lists them in order of preference, each with an
allowance: the work that it may have done, given the progress that it reports. Times are estimated
from counted work, never read from a clock, so a query takes the same course on every machine.
"""

from functools import lru_cache
from typing import Any

from gridpath.solvers.bfs import Bfs, Scout
from gridpath.solvers.course import Course, Row
from gridpath.solvers.dijkstra import Dijkstra, Unlimited
from gridpath.solvers.jump import Jump
from gridpath.solvers.pairs import Sweeps
from gridpath.solvers.search import FOREVER, Search
from gridpath.solvers.tiles import Tiles

LEAST_TURN = 200_000  # ns; changing turns takes Python a few microseconds
BFS_LABEL = 9  # ns that `bfs` takes for a label in corridors, where the vector searches lose to it

SCOUT_DELAY = 400_000  # ns; most queries end sooner, and so never pay for the scout
SCOUT_SHARE = 32  # the scout gets one part in so many of the time, since it seldom succeeds

JUMP_START = 300  # work, enough for a short query
PROBE_START = 500  # labels of `dijkstra`, enough to get round a small obstacle
PROBE_REWARD = 3  # more labels for each step by which it has come nearer the goal

TILES_START = 500  # work, enough for a short query
HEAD_START = 3000  # work, about what a sweep of a large map takes at the least
WORK_PER_LENGTH = 60  # half of what a pass of `sweep` takes to rule out a length
WORK_PER_PAGE = 7  # a page takes more than this among scattered walls, which suit `sweep`

HORIZON = 4  # the path is guessed to have so many times the detours that are known so far
LEAD = 2  # how much better a rival must promise to be, since work that is split is partly lost
LARGE_BUDGET = 64  # from here up, a budget makes many labels a cell


def _to_the_end(search: Search, course: Course) -> float:
    """Turns grow with the time taken, so that there are few, but the scout still gets some."""
    return search.work + max(LEAST_TURN, course.nanoseconds // 2) / search.ns_per_work


def _scout(scout: Scout, course: Course) -> float:
    return course.nanoseconds // SCOUT_SHARE // scout.ns_per_work


def _jump(jump: Jump, course: Course) -> float:
    """Allow about the work that `tiles` would need for the same ground.

    That is two units for each node and one for each 16 cells scanned. Where jumps keep meeting, as
    among scattered walls, it is far less, and it never passes a quarter of the map's cells.
    """
    state = jump.state
    ground = 2 * state.expanded + state.scanned // 16 - 4 * state.meetings
    return JUMP_START + max(0, min(ground, state.rows * state.columns // 4))


def _probe(probe: Dijkstra, course: Course) -> float:
    """On an easy map, A* walks straight to the goal, where `bfs` would visit every cell."""
    return PROBE_START + PROBE_REWARD * probe.state.nearer


def beside_bfs(search: Search, course: Any = None) -> float:
    """Allow the time that `bfs` would have taken to come as far."""
    return (TILES_START * Tiles.ns_per_work + BFS_LABEL * search.labels) / search.ns_per_work


def _before_sweep(tiles: Tiles, course: Course) -> float:
    if Sweeps in course.searches:
        return 0
    state = tiles.state
    by_lengths = HEAD_START + WORK_PER_LENGTH * (state.order - state.first_order)
    return min(beside_bfs(tiles), TILES_START + min(by_lengths, WORK_PER_PAGE * state.page_count))


def _race(search: Search, course: Course) -> float:
    """Give the turn to whichever of `tiles` and `sweep` promises to end sooner.

    Both rule out lengths from the shortest up, so each one's time so far foretells the rest.
    """
    if not search.work:
        return _to_the_end(search, course)
    rivals = [course.searches[solver] for solver in (Tiles, Sweeps)]
    rivals = [rival for rival in rivals if not rival.has_given_up]
    least = course.problem.least_length()
    guess = least + HORIZON * max(0, *(rival.bound() - least for rival in rivals)) + 8

    def forecast(rival: Search) -> float:
        if rival.work > 3 * beside_bfs(rival):
            return FOREVER
        rate = rival.work * rival.ns_per_work / (max(0, rival.bound() - least) + 6)
        return rate * (guess - rival.bound()) / (LEAD if rival is course.latest else 1)

    is_best = forecast(search) == min(map(forecast, rivals)) < FOREVER
    return _to_the_end(search, course) if is_best else 0


def _may_sweep(features: frozenset[str]) -> bool:
    """Without a budget, `tiles` has only one layer, and is as quick as a sweep."""
    return "a budget" in features and features - {"a large budget"} <= Sweeps.supports


def _may_bfs(features: frozenset[str]) -> bool:
    return features - {"a large budget"} <= Bfs.supports


COURSE = (
    # A search from the goal may soon show that it is walled in. Others would need the whole map.
    Row(Scout, _scout, delay=SCOUT_DELAY),
    Row(Jump, _jump, lambda features: "octile moves" in features),
    Row(Tiles, _before_sweep, _may_sweep),
    Row(Sweeps, _race, _may_sweep),
    Row(Tiles, _race, _may_sweep),
    Row(
        Tiles,
        lambda tiles, course: min(beside_bfs(tiles), _to_the_end(tiles, course)),
        lambda f: _may_bfs(f) and not _may_sweep(f),
    ),
    Row(
        Dijkstra,
        _probe,
        lambda f: (
            _may_bfs(f)
            and not f - {"a large budget"} <= Tiles.supports
            and "moves as offsets" not in f
        ),
    ),
    Row(Tiles, lambda tiles, course: 30_000, lambda features: not _may_bfs(features)),
    # The best path of all needs only one label a cell, and may happen to fit the budget.
    Row(
        Unlimited,
        _to_the_end,
        lambda features: "a large budget" in features and not _may_sweep(features),
    ),
    Row(Bfs, _to_the_end),
    Row(Tiles, _to_the_end),
    Row(Dijkstra, _to_the_end),
)


@lru_cache(256)
def rows_for(features: frozenset[str], has_large_budget: bool) -> tuple[Row, ...]:
    """Return the rows of `COURSE` that apply to a problem with these features."""
    facts = features | {"a large budget"} if has_large_budget else features
    return tuple(row for row in COURSE if features <= row.solver.supports and row.applies(facts))


def by_walls(tiles: Tiles) -> float:
    """Return the allowance of `tiles` in `min_walls`, before the classic 0-1 BFS takes over."""
    cells = tiles.problem.graph.padded.size
    return min(HEAD_START + beside_bfs(tiles), HEAD_START + 20 * cells / tiles.ns_per_work)


def for_field(tiles: Tiles) -> float:
    """Return the allowance of `tiles` in a field with unit steps, before `bfs` takes over."""
    return HEAD_START + beside_bfs(tiles)
