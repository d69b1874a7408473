"""Take the pages in order, settle each, and pass what it has learnt to the pages round it.

A page holds the least known price of each cell of one square tile, within one count of walls. It
waits in a heap under its *key*: the least price plus estimate among the cells that were lowered.
This is A* with pages for nodes. `__init__.py` says why it is exact, and `pages.py` has the state.
"""

from gridpath.jit import Vector, helper, helper_for
from gridpath.jit.vectors import any_lane, bits, load, lowest, lowest_bit, minimum, select
from gridpath.kernels.graph import (
    LINK_PRICE,
    LINK_SIZE,
    LINK_SPEND,
    TARGET,
    links_from,
    start_spend,
)
from gridpath.kernels.heap import pop
from gridpath.kernels.protocol import EXHAUSTED, IMPROVED, OUTGROWN, PAUSED, QUEUE_FULL, bisect
from gridpath.kernels.tiles.describe import cell_at, describe
from gridpath.kernels.tiles.estimates import cell_estimate, column_estimates, row_estimates
from gridpath.kernels.tiles.layers import break_walls
from gridpath.kernels.tiles.pages import (
    FIRST_PAGE,
    HEADER_SIZE,
    IDLE,
    KEY,
    LAYER,
    LEFT,
    ORDER_SHIFT,
    PAGE_MASK,
    SLOT,
    TOP,
    UNREACHED,
    TileState,
    beats_best,
    enqueue,
    entry_of,
    filled,
    gap,
    infinite_where,
    locate,
    open_page,
    page_within,
    row_of,
    set_row,
    start_of,
)
from gridpath.kernels.tiles.sweeps import settle


def advance(state: TileState) -> int:
    if not state.begun:
        begin(state)
    status = search(state)
    if status != EXHAUSTED:
        return status
    lacks_layers = state.overflow_key != IDLE and state.budget >= state.layers
    if lacks_layers and beats_best(state, state.overflow_key, state.layers):
        return OUTGROWN
    if state.price == state.far or (state.walls_first and state.walls):
        look_for_losses(state)
    return IMPROVED if state.price < state.far else EXHAUSTED


@helper
def begin(state: TileState) -> None:
    """Remove the last search's pages from the table, unless this search is being resumed."""
    if not state.unreviewed:
        for page in range(FIRST_PAGE, state.page_count):
            state.table[state.headers[page * HEADER_SIZE + SLOT]] = 0
        for row in range(len(state.lanes) + 2):
            set_row(state, UNREACHED, row, filled(state, state.far))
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
    state.most_ahead, state.nearest = state.far, state.rows + state.columns
    if state.is_linked is not None:
        cap_estimates(state)


@helper_for("is_linked")
def cap_estimates(state: TileState) -> None:
    """A path that takes a link has at least the estimate from that link's end still to go."""
    for link in range(len(state.link_targets) * (len(state.goals) > 0)):
        row, column = divmod(state.link_targets[link] - state.origin, state.stride)
        state.most_ahead = cell_estimate(state, row, column)


@helper
def search(state: TileState) -> int:
    headers = state.headers
    while state.work < state.stop:
        has_room = (state.page_count + state.room) * HEADER_SIZE <= len(headers)
        if not has_room or state.heap_size + state.room >= len(state.heap):
            return QUEUE_FULL
        if state.seeded < len(state.starts):
            cell, price = state.starts[state.seeded], 0
            if len(state.start_prices):
                price = state.start_prices[state.seeded]
            walls = start_spend(state, cell)  # where walls have a price, they take no budget
            relax_cell(state, cell, price, 0 if state.prices_walls and walls < 255 else walls)
            state.seeded += 1
            continue
        if state.unreviewed:
            page, entry = state.page_count - state.unreviewed, -1  # it is to be queued again
            state.unreviewed -= 1
        elif state.heap_size:
            entry = pop(state)
            page = PAGE_MASK - (entry & PAGE_MASK)
            state.order = max(state.order, entry >> ORDER_SHIFT)
            state.first_order = state.first_order or state.order
        else:
            return EXHAUSTED
        at = page * HEADER_SIZE
        key, walls = headers[at + KEY], headers[at + LAYER]
        if walls > state.budget:
            continue
        is_current = key != IDLE and entry == entry_of(state, page, key, walls)
        if entry < 0:
            headers[at + KEY] = IDLE
            enqueue(state, page, key, walls)
        elif is_current and beats_best(state, key, walls):
            headers[at + KEY] = IDLE
            expand(state, page, headers[at + SLOT], headers[at + TOP], headers[at + LEFT], walls)
        else:
            continue  # the entry is out of date, or the page can no longer matter
        note_goals(state, page, headers[at + TOP], headers[at + LEFT], walls)
    return PAUSED


@helper
def relax_cell(state: TileState, cell: int, price: int, walls: int) -> None:
    """Lower the price of one cell, which is a start or the end of a link."""
    if walls > state.budget:
        return
    row, column = divmod(cell - state.origin, state.stride)
    key = price + cell_estimate(state, row, column)
    if walls >= state.layers:
        state.overflow_key = min(state.overflow_key, key)
        return
    slot, place = locate(state, row, column)
    if price < state.pages[start_of(state, page_within(state, slot + walls, walls)) + place]:
        top, left = row - place // len(state.lanes), column - place % len(state.lanes)
        page = open_page(state, slot + walls, top, left, walls)
        state.pages[start_of(state, page) + place] = price
        enqueue(state, page, key, walls)


@helper
def expand(state: TileState, page: int, slot: int, top: int, left: int, walls: int) -> None:
    """Settle a page. Pass its edges to its neighbours, and its walls to the pages above it."""
    side, step = len(state.lanes), len(state.lanes) - 1
    has_walls = describe(state, top, left)
    settle(state, page)
    across = gap(left, state.goal_left - step, state.goal_right)
    state.nearest = min(state.nearest, gap(top, state.goal_top - step, state.goal_bottom) + across)
    below, beside = state.across * state.layers, state.layers
    for last in range(2):
        sign, row, column = 2 * last - 1, top + last * step, left + last * step
        if 0 < row < state.rows:
            ahead = row_estimates(state, row, left)
            prices, edge = row_of(state, page, last * step), step - last * step
            near_slot, near_top = slot + sign * below, top + sign * step
            relax_neighbour(state, prices, ahead, edge, near_slot, near_top, left, walls)
        if 0 < column < state.columns:
            ahead = column_estimates(state, top, column)
            prices, edge = row_of(state, page, side + last), side + 1 - last
            near_slot, near_left = slot + sign * beside, left + sign * step
            relax_neighbour(state, prices, ahead, edge, near_slot, top, near_left, walls)
    if has_walls and walls < state.budget:
        break_walls(state, page)
    if state.is_linked is not None:
        relax_links(state, page, top, left, walls)


@helper
def relax_neighbour(
    state: TileState,
    prices: Vector,
    ahead: Vector,
    edge: int,
    slot: int,
    top: int,
    left: int,
    walls: int,
) -> None:
    """Lower the prices on one edge of a neighbour's page. `ahead` is the estimate from each."""
    below = page_within(state, slot - 1, walls - 1) if walls else UNREACHED
    known = minimum(row_of(state, state.table[slot], edge), row_of(state, below, edge))
    new = minimum(prices, known)
    if any_lane(new ^ known):
        page = open_page(state, slot, top, left, walls)
        set_row(state, page, edge, new)
        enqueue(state, page, lowest(infinite_where(state, prices + ahead, new == known)), walls)


@helper_for("is_linked")
def relax_links(state: TileState, page: int, top: int, left: int, walls: int) -> None:
    for row in range(len(state.lanes)):
        first, linked = cell_at(state, top, left, row), 0
        if state.is_linked is not None:
            is_reached = row_of(state, page, row) < state.far
            linked = bits((load(state.is_linked, first, state.lanes) != 0) & is_reached)
        while linked:
            lane = lowest_bit(linked)
            linked &= linked - 1
            price = state.pages[start_of(state, page) + row * len(state.lanes) + lane]
            begin, end = links_from(state, first + lane)
            for link in range(begin, end):
                at = link * LINK_SIZE
                total = min(price + state.links[at + LINK_PRICE], state.far - 1)
                walls_after = walls + state.links[at + LINK_SPEND]
                relax_cell(state, state.links[at + TARGET], total, walls_after)


@helper
def note_goals(state: TileState, page: int, top: int, left: int, walls: int) -> None:
    """See whether a goal in this page beats the best arrival."""
    side, i, end = len(state.lanes), 0, len(state.goals)
    if left > state.goal_right or left + side <= state.goal_left or not end:
        return
    for row in range(max(top, state.goal_top), min(top + side, state.goal_bottom + 1)):
        first = state.origin + row * state.stride + left
        i = bisect(state.goals, first, i, end)
        while i < end and state.goals[i] < first + min(side, state.columns - left):
            price = state.pages[start_of(state, page) + (row - top) * side + state.goals[i] - first]
            total = price + (state.goal_prices[i] if len(state.goal_prices) else 0)
            if price < state.far and beats_best(state, total, walls):
                state.price, state.walls, state.goal = total, walls, state.goals[i]
            i += 1


@helper
def look_for_losses(state: TileState) -> None:
    """Note whether a price is over `most_price`, since a step from it may have passed `far`."""
    over = filled(state, 0)
    for page in range(FIRST_PAGE, state.page_count * state.is_near_limit):
        for row in range(len(state.lanes)):
            prices = row_of(state, page, row)
            over = over | select(prices > state.most_price, prices ^ state.far, 0)
    state.was_cut |= any_lane(over)
