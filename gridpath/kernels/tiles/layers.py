"""Relax the moves that break walls, from a settled page to the same tile's higher layers.

A *tile* is a square of cells. A *page* holds their *prices*, which are path costs as whole numbers,
for one count of walls broken, its *layer*. The price `far` means not reached. A page is *settled*
once no free move can lower it. A move that is not free *spends* some budget: the *toll* of the wall
that it enters, or else what the table `state.spends` says for that move and cell.

The prices that such moves give are gathered in the scratch page ENTERED, and what each spends in
TOLLS. Then each amount in turn is passed to the page that many layers higher. Among such amounts,
SOLID means none. It is all ones, so `|` can force it. Each row of a page is one vector, with a cell
in each of its `state.lanes`. The scratch page SHUT holds a mask of the moves into each cell.
"""

from gridpath.jit import helper, helper_for
from gridpath.jit.vectors import any_lane, lowest, minimum, select, total
from gridpath.kernels.protocol import SOLID
from gridpath.kernels.tiles.describe import cell_at, entering, outside, spends_at
from gridpath.kernels.tiles.estimates import row_estimates
from gridpath.kernels.tiles.pages import (
    ENTERED,
    HEADER_SIZE,
    LAYER,
    LEFT,
    SHUT,
    SLOT,
    STRAIGHT_PRICE,
    TOLLS,
    TOP,
    TURNED,
    UNREACHED,
    TileState,
    enqueue,
    filled,
    infinite_where,
    open_page,
    row_of,
    set_row,
)
from gridpath.kernels.tiles.sweeps import by_move, by_tolls, leaving, sideways

UPRIGHT = 0  # tells `by_tolls` and `by_move` that the page is not transposed


@helper
def break_walls(state: TileState, page: int) -> None:
    """Take every move that the budget allows, in order of what they spend."""
    most = min(state.budget - state.headers[page * HEADER_SIZE + LAYER], SOLID - 1)
    spend = enter_walls(state, page) if state.spends is None else 1
    while spend <= most:
        # With a table, moves into one cell may spend different amounts, so each is gathered apart.
        is_useful, next_spend = True, SOLID
        if state.spends is not None:
            is_useful, next_spend = enter_by_table(state, page, spend)
        if is_useful:
            next_spend = min(next_spend, relax_wall_layer(state, page, spend))
        spend = next_spend


@helper
def enter_walls(state: TileState, page: int) -> int:
    """Gather the walls whose price a step would lower. Return the least of their tolls.

    On entry TOLLS holds every cell's toll. On return, the cells not gathered hold SOLID there.
    """
    last, zeros = len(state.lanes) - 1, filled(state, 0)
    least, above, prices = filled(state, SOLID), filled(state, state.far), row_of(state, page, 0)
    for row in range(last + 1):
        below = row_of(state, page, row + 1) if row < last else filled(state, state.far)
        # A step's price may have a part for the cell that it leaves, and one for the cell entered.
        into = sideways(state, leaving(state, prices, STRAIGHT_PRICE, row))
        into = into + entering(state, STRAIGHT_PRICE, row)
        # Add the moves from the rows above and below, diagonals too. The zeros shut no cell.
        into = minimum(into, by_tolls(state, above, max(row - 1, 0), row, UPRIGHT, zeros))
        into = minimum(into, by_tolls(state, below, min(row + 1, last), row, UPRIGHT, zeros))
        # The page is settled, so only the price of a wall can be lowered.
        tolls = row_of(state, TOLLS, row) | select(into >= prices, filled(state, SOLID), 0)
        set_row(state, ENTERED, row, into)
        set_row(state, TOLLS, row, tolls)
        least, above, prices = minimum(least, tolls), prices, below
    return lowest(least)


@helper_for("spends")
def enter_by_table(state: TileState, page: int, spend: int) -> tuple[bool, int]:
    """Gather the moves that spend just this much and would lower a price.

    Return whether there are any, and the next amount that such a move spends.
    """
    top, left = state.headers[page * HEADER_SIZE + TOP], state.headers[page * HEADER_SIZE + LEFT]
    solid = filled(state, SOLID)
    next_spend, gathered = solid, filled(state, 0)
    beyond = outside(state, left)  # all ones in the columns that are off the map
    for row in range(len(state.lanes)):
        into = prices = row_of(state, page, row)
        cell = cell_at(state, top, left, row)
        # The high bits of SHUT mark the moves that spend something. Most rows have none.
        has_spends = any_lane(row_of(state, SHUT, row) >> 8)
        for source in range(row - 1, row + 2):
            if has_spends and 0 <= source < len(state.lanes):
                before = row_of(state, page, source)
                for across in range(-1, 2):
                    # This counts the 3 by 3 offsets: 4 is the centre, and the odd are straight.
                    direction = 4 + 3 * (row - source) + across
                    if direction != 4 and (direction & 1 or state.has_diagonals):
                        offered = by_move(state, before, source, row, across, UPRIGHT, direction)
                        spends = spends_at(state, direction, cell) | beyond
                        spends = select(offered < prices, spends, SOLID)
                        into = select(spends == spend, minimum(into, offered), into)
                        next_spend = minimum(next_spend, select(spends > spend, spends, SOLID))
        set_row(state, ENTERED, row, into)
        set_row(state, TOLLS, row, select(into == prices, solid, spend))
        gathered = gathered | into ^ prices
    state.work += 1
    return any_lane(gathered), lowest(next_spend)


@helper
def relax_wall_layer(state: TileState, page: int, spend: int) -> int:
    """Pass the gathered prices to the page `spend` walls up. Return the next amount gathered."""
    headers, at = state.headers, page * HEADER_SIZE
    top, left, walls = headers[at + TOP], headers[at + LEFT], headers[at + LAYER] + spend
    # If the layer has not been allocated, read UNREACHED, which is all `far`, and write to the
    # scratch page TURNED. Only the key, the least price plus estimate, then matters. It is noted
    # in `overflow_key`, from which the search later tells whether it needs more layers.
    higher, target = UNREACHED, TURNED
    if walls < state.layers:
        higher = target = open_page(state, headers[at + SLOT] + spend, top, left, walls)
    least_key, next_spend = filled(state, 2 * state.far + 1), filled(state, SOLID)
    lowered = filled(state, 0)
    for row in range(len(state.lanes)):
        spends, known = row_of(state, TOLLS, row), row_of(state, higher, row)
        new = minimum(known, infinite_where(state, row_of(state, ENTERED, row), spends != spend))
        set_row(state, target, row, new)
        lowered = lowered + select(new == known, filled(state, 0), 1)
        ahead = row_estimates(state, top + row, left)
        least_key = minimum(least_key, infinite_where(state, new + ahead, new == known))
        next_spend = minimum(next_spend, select(spends > spend, spends, SOLID))
    state.work += 1
    state.labels += total(lowered)  # a count of the cells improved
    key = lowest(least_key)
    if key <= 2 * state.far:  # `infinite_where` gives more, for a cell that was not lowered
        if walls < state.layers:
            enqueue(state, higher, key, walls)
        else:
            state.overflow_key = min(state.overflow_key, key)
    return lowest(next_spend)
