"""Explain why there is no path, or why the path may not be the one that the user meant."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import gridpath
from gridpath.cli import progress
from gridpath.cli.output import number_text, position_text, say

if TYPE_CHECKING:
    from gridpath.cli.options import Setup
    from gridpath.grid import Grid
    from gridpath.model.body import Body
    from gridpath.model.positions import Position
    from gridpath.model.query import Query

_ANY_K = sys.maxsize


def offer(grid: Grid, setup: Setup, k: int | None) -> None:
    """Say why there is no path within the budget `k`, which is None if any was allowed.

    A blocked end is always named. Advice that takes another search is given only to a terminal.
    """
    from gridpath.formats.legend import DRAWN
    from gridpath.model.body import POINT

    if name_gaps(grid, setup, "no path from corner to corner"):
        return
    sys.stdout.flush()
    query, k = setup.checked(grid), _ANY_K if k is None else k
    ends = (
        {"start": query.starts}
        if query.options.closest
        else {"start": query.starts, "goal": query.goals}
    )
    blocked = [_blocked_end(grid, setup, query, name, each) for name, each in ends.items()]
    hints = [hint for _, hint in blocked if hint]
    toll = max(toll for toll, _ in blocked)
    # If a large agent cannot stand at an end, the cure is to move that end, and not a huge K.
    may_break = toll <= (_ANY_K if query.options.body == POINT else k)
    if may_break and sys.stderr is not None and sys.stderr.isatty():
        if query.options.closest:  # Any start that can be stood on then has a path.
            hints.append(f"--k {toll} is the least that works")
        else:
            with progress.shown():
                hints += _remedies(grid, setup, query, k)
    is_drawn = not DRAWN.isdisjoint(grid.info.symbols[0])  # A `#` is never the floor.
    may_be_swapped = not (setup.invert or setup.wall or setup.values or is_drawn)
    if hints and may_be_swapped and all(grid.walls[end] for end in (*query.starts, *query.goals)):
        hints.append("if walls and open cells are swapped, give --invert")
    if hints:
        say("no path: " + "; ".join(hints))


def name_blocked_source(grid: Grid, setup: Setup, name: str, k: int) -> None:
    """Say so if a field is empty because the agent cannot stand at its "start" or "goal"."""
    query = setup.checked(grid)
    ends = query.starts if name == "start" else query.goals
    toll, hint = _blocked_end(grid, setup, query, name, ends)
    if toll > k:
        say(f"no cell has a path: {hint}")


def name_gaps(grid: Grid, setup: Setup, fault: str = "the ends are the map's corners") -> bool:
    """If the ends default to corners of a border with two gaps, name the gaps and return True.

    This is said even when there is a path, since a large K joins the wrong ends too.
    """
    from gridpath.formats.gaps import unused_gaps

    if gaps := unused_gaps(grid):
        start, goal = (position_text(setup.units(grid).points(gap[len(gap) // 2])) for gap in gaps)
        sys.stdout.flush()
        say(f"{fault}; for the two gaps in the border, give --start {start} --goal {goal}")
    return bool(gaps)


def _blocked_end(
    grid: Grid, setup: Setup, query: Query, name: str, ends: Sequence[Position]
) -> tuple[float, str]:
    """Return the least budget needed to stand on one of these ends, and a hint unless that is 0."""
    from gridpath.model.body import POINT

    toll, end = _cheapest_end(grid, query.options.body, ends)
    if not toll:
        return 0, ""
    units = setup.units(grid)
    where = f"the {name} {position_text(units.points(end))}"
    if query.options.body == POINT:
        fault = f"{where} is solid" if toll == math.inf else f"{where} is itself a wall"
    elif toll == math.inf:
        fault = f"the agent does not fit at {where}"
    else:
        fault = f"{where} is too near a wall for the agent"
    if (nearest := _nearest_fit(grid, query.options.body, end)) is None:
        return toll, f"{fault} (no position on the map is clear)"
    return (
        toll,
        f"{fault} (the nearest that fits is --{name} {position_text(units.points(nearest))})",
    )


def _cheapest_end(grid: Grid, body: Body, ends: Sequence[Position]) -> tuple[float, Position]:
    """Return the least budget needed to stand on an end, and that end. It may be infinite."""
    import numpy as np

    from gridpath.model.body import POINT, offsets_of

    offsets = np.zeros((1, 1), int) if body == POINT else offsets_of(body)
    best = math.inf, ends[0]
    for end in ends:
        covered = offsets + end
        if covered.min() < 0 or (covered >= grid.shape).any():
            continue
        cells = tuple(covered.T)
        if grid.solid is None or not grid.solid[cells].any():
            tolls = grid.walls[cells] * (1 if grid.hardness is None else grid.hardness[cells])
            best = min(best, (int(tolls.sum()), end))
            if not best[0]:
                break
    return best


def _nearest_fit(grid: Grid, body: Body, end: Position) -> Position | None:
    """Return the position nearest to `end` at which the agent covers only open cells."""
    import numpy as np

    from gridpath.model.body import margins
    from gridpath.pictures.masks import covered

    mirrored = tuple((-row, -last, -first) for row, first, last in reversed(body))
    before, after = margins(body)
    reach = max(grid.shape) if any(grid.wrap) else 8
    while True:  # Look in ever larger boxes, so that a near answer is quick on a huge map.
        box = tuple(slice(max(0, at - reach - before), at + reach + after + 1) for at in end)
        blocked = grid.walls[box] if grid.solid is None else grid.walls[box] | grid.solid[box]
        inside = tuple(slice(before, max(0, side - after)) for side in blocked.shape)
        fits = np.argwhere(~covered(blocked, mirrored)[inside])
        fits += [side.start + before for side in box]
        points, weights = grid.surface.points(np.vstack([end, fits]))
        gaps = abs(points[1:] - points[0])
        gaps = np.where(grid.wrap, np.minimum(gaps, grid.shape - gaps), gaps)
        squares = gaps**2 @ weights / weights.max()
        is_whole_map = reach >= max(grid.shape)
        if len(fits) and (is_whole_map or squares.min() <= reach**2):
            return tuple(fits[squares.argmin()].tolist())
        if is_whole_map:
            return None
        reach *= 2


def _remedies(grid: Grid, setup: Setup, query: Query, k: int) -> Iterator[str]:
    """Yield the changes that would give a path. Each is tried alone, to keep the searches quick."""
    from gridpath.model.body import POINT, ROUNDING

    units = setup.units(grid)
    rules: dict[str, Any] = {"start": query.starts, "goal": query.goals, **setup.query(grid)}
    unlimited: dict[str, Any] = rules | {"limit": None}
    point: dict[str, Any] = rules | {"size": None, "radius": None}
    if query.options.limit is not None and (best := gridpath.solve(grid, k, **unlimited)):
        yield f"--limit {number_text(units.cost(best.cost))} is the least that works"
        return
    if query.options.body != POINT and gridpath.solve(grid, k, **point):
        yield "an agent of one cell has a path"
    if k < _ANY_K and (fewest := gridpath.min_walls(grid, **unlimited)):
        is_over = query.options.limit is not None and fewest.cost > query.options.limit * ROUNDING
        yield f"--k {fewest.walls} is the least that works" + " without --limit" * is_over
    else:
        yield "no K helps"
