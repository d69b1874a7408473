"""Take the pages in order, and pass on what each has learnt."""

from gridpath.jit import Vector, helper
from gridpath.jit.vectors import Mask, any_lane, lowest, minimum, select, total
from gridpath.kernels.heap import pop, push
from gridpath.kernels.protocol import (
    EXHAUSTED,
    IMPROVED,
    OUTGROWN,
    PAUSED,
    QUEUE_FULL,
    SOLID,
    bisect,
)
from gridpath.kernels.tiles.pages import (
    ENTERED,
    FIRST_PAGE,
    HEADER_SIZE,
    IDLE,
    KEY,
    LAYER,
    LEFT,
    PAGE_BITS,
    PAGE_MASK,
    SLOT,
    TOLLS,
    TOP,
    TURNED,
    UNREACHED,
    TileState,
    beats_best,
    enqueue,
    entry_of,
    estimate,
    gap,
    gaps,
    open_page,
    page_within,
    row_of,
    set_row,
    start_of,
)
from gridpath.kernels.tiles.sweeps import describe, enter_walls, settle

ROOM = 4 + SOLID  # the most pages that one can open: its neighbours, and one for each toll


def advance(state: TileState) -> int:
    if not state.begun:
        begin(state)
    status = search(state)
    if status != EXHAUSTED:
        return status
    if not is_exact(state):
        return OUTGROWN
    return IMPROVED if state.price < state.far else EXHAUSTED


@helper
def begin(state: TileState) -> None:
    """Wipe the last search's pages from the table, or else review this search's own pages."""
    if not state.unreviewed:
        for page in range(FIRST_PAGE, state.page_count):
            state.table[state.headers[page * HEADER_SIZE + SLOT]] = 0
        for row in range(len(state.lanes) + 2):
            set_row(state, UNREACHED, row, state.lanes | state.far)
        state.page_count, state.overflow_key = FIRST_PAGE, IDLE
    state.begun, state.heap_size = 1, 0
    state.price, state.walls = state.far, state.budget + 1
    state.goal_top, state.goal_bottom = 0, state.rows  # with no goal, every estimate is 0
    state.goal_left, state.goal_right = 0, state.columns
    for i in range(len(state.goals)):
        row, column = divmod(state.goals[i] - state.origin, state.stride)
        if i == 0:
            state.goal_top, state.goal_left, state.goal_right = row, column, column
        state.goal_bottom, state.goal_left = row, min(state.goal_left, column)
        state.goal_right = max(state.goal_right, column)


@helper
def search(state: TileState) -> int:
    headers = state.headers
    while state.work < state.stop:
        has_room = (state.page_count + ROOM) * HEADER_SIZE <= len(headers)
        if not has_room or state.heap_size + ROOM >= len(state.heap):
            return QUEUE_FULL
        if state.seeded < len(state.starts):
            seed(state, state.starts[state.seeded])
            state.seeded += 1
            continue
        if state.unreviewed:
            page, entry = state.page_count - state.unreviewed, -1
            state.unreviewed -= 1
        elif state.heap_size:
            entry = pop(state)
            page = PAGE_MASK - (entry & PAGE_MASK)
            state.order = max(state.order, entry >> PAGE_BITS)
            state.first_order = state.first_order or state.order
        else:
            return EXHAUSTED
        at = page * HEADER_SIZE
        key, walls = headers[at + KEY], headers[at + LAYER]
        if walls > state.budget:
            continue
        if entry < 0:
            headers[at + KEY] = IDLE
            enqueue(state, page, key, walls)
        elif key != IDLE and entry == entry_of(state, page, key, walls):
            if not beats_best(state, key, walls):
                continue
            if key >= state.limit:
                push(state, entry)  # a caller may ask again before it widens
                return OUTGROWN
            headers[at + KEY] = IDLE
            expand(state, page, headers[at + SLOT], headers[at + TOP], headers[at + LEFT], walls)
        else:
            continue
        note_goals(state, page, headers[at + TOP], headers[at + LEFT], walls)
    return PAUSED


@helper
def seed(state: TileState, cell: int) -> None:
    walls, step = state.tolls[cell], len(state.lanes) - 1
    if walls == SOLID or walls > state.budget:
        return
    if walls >= state.layers:
        state.overflow_key = 0
        return
    row, column = divmod(cell - state.origin, state.stride)
    slot = (row // step * state.across + column // step) * state.layers + walls
    page = open_page(state, slot, row - row % step, column - column % step, walls)
    state.pages[start_of(state, page) + row % step * len(state.lanes) + column % step] = 0
    enqueue(state, page, 0, walls)


@helper
def expand(state: TileState, page: int, slot: int, top: int, left: int, walls: int) -> None:
    """Settle a page. Hand its edges to its neighbours, and its walls to the pages above it."""
    side, step = len(state.lanes), len(state.lanes) - 1
    has_walls = describe(state, top, left)
    settle(state, page)
    row_gaps = gaps(state, top, state.goal_top, state.goal_bottom)
    column_gaps = gaps(state, left, state.goal_left, state.goal_right)
    below, beside = state.across * state.layers, state.layers
    for last in range(2):
        sign, row, column = 2 * last - 1, top + last * step, left + last * step
        if 0 < row < state.rows:
            ahead = estimate(state, column_gaps, gap(row, state.goal_top, state.goal_bottom))
            prices, edge = row_of(state, page, last * step), step - last * step
            hand(state, prices, ahead, edge, slot + sign * below, top + sign * step, left, walls)
        if 0 < column < state.columns:
            ahead = estimate(state, row_gaps, gap(column, state.goal_left, state.goal_right))
            prices, edge = row_of(state, page, side + last), side + 1 - last
            hand(state, prices, ahead, edge, slot + sign * beside, top, left + sign * step, walls)
    if has_walls and walls < state.budget:
        toll = enter_walls(state, page)
        while toll != SOLID and walls + toll <= state.budget:
            toll = lift(state, slot, top, left, walls, toll, column_gaps)


@helper
def hand(
    state: TileState,
    prices: Vector,
    ahead: Vector,
    edge: int,
    slot: int,
    top: int,
    left: int,
    walls: int,
) -> None:
    """Offer prices to an edge of a neighbour's page. `ahead` is the estimate from each."""
    below = page_within(state, slot - 1, walls - 1) if walls else UNREACHED
    known = minimum(row_of(state, state.table[slot], edge), row_of(state, below, edge))
    new = minimum(prices, known)
    if any_lane(new ^ known):
        page = open_page(state, slot, top, left, walls)
        set_row(state, page, edge, new)
        enqueue(state, page, lowest((prices + ahead) | never(state, new == known)), walls)


@helper
def never(state: TileState, mask: Mask) -> Vector:
    """More than any key where the mask is set, and elsewhere 0."""
    return select(mask, state.lanes | 2 * state.far + 1, 0)


@helper
def lift(
    state: TileState, slot: int, top: int, left: int, walls: int, toll: int, column_gaps: Vector
) -> int:
    """Give the entered walls of one toll to the page so far above. Return the next toll."""
    fits = walls + toll < state.layers
    above = open_page(state, slot + toll, top, left, walls + toll) if fits else UNREACHED
    target = above if fits else TURNED
    least_key, next_toll = state.lanes | 2 * state.far + 1, state.lanes | SOLID
    lowered = state.lanes & 0
    for row in range(len(state.lanes)):
        tolls, known = row_of(state, TOLLS, row), row_of(state, above, row)
        new = minimum(known, row_of(state, ENTERED, row) | never(state, tolls != toll))
        set_row(state, target, row, new)
        lowered = lowered + select(new == known, state.lanes & 0, 1)
        ahead = estimate(state, column_gaps, gap(top + row, state.goal_top, state.goal_bottom))
        least_key = minimum(least_key, (new + ahead) | never(state, new == known))
        next_toll = minimum(next_toll, select(tolls > toll, tolls, SOLID))
    state.work += 1
    state.labels += total(lowered)
    key = lowest(least_key)
    if key <= 2 * state.far:
        if fits:
            enqueue(state, above, key, walls + toll)
        else:
            state.overflow_key = min(state.overflow_key, key)
    return lowest(next_toll)


@helper
def note_goals(state: TileState, page: int, top: int, left: int, walls: int) -> None:
    side = len(state.lanes)
    if left > state.goal_right or left + side <= state.goal_left:
        return
    i, end = 0, len(state.goals)
    for row in range(max(top, state.goal_top), min(top + side, state.goal_bottom + 1)):
        first = state.origin + row * state.stride + left
        i = bisect(state.goals, first, i, end)
        while i < end and state.goals[i] < first + min(side, state.columns - left):
            price = state.pages[start_of(state, page) + (row - top) * side + state.goals[i] - first]
            if price < state.far and beats_best(state, price, walls):
                state.price, state.walls, state.goal = price, walls, state.goals[i]
            i += 1


@helper
def is_exact(state: TileState) -> bool:
    """Whether nothing that could matter was lost for want of a layer, or of a wider lane."""
    could_need_layers = state.overflow_key != IDLE and state.budget >= state.layers
    if could_need_layers and beats_best(state, state.overflow_key, state.layers):
        return False
    if state.price < state.limit and not (state.walls_first and state.walls):
        return True
    highest = state.lanes & 0  # a price that was lost came from one near the limit
    for page in range(FIRST_PAGE, state.page_count):
        for row in range(len(state.lanes)):
            prices = row_of(state, page, row)
            highest = highest | select(prices >= state.limit, prices ^ state.far, 0)
    return not any_lane(highest)
