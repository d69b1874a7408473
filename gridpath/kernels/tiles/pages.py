"""The state of the tiled search, its store of pages, and its queue of pages whose prices fell.

A page holds the least known price of each cell of one square tile, within one count of walls. Each
row of a page is one vector. See the package's docstring for the algorithm.
"""

from gridpath.jit import Buffer, Constant, Kept, Vector, helper
from gridpath.jit.vectors import load, prefetch, select, store, transpose
from gridpath.kernels.heap import push
from gridpath.kernels.routes import RouteState

# The first pages are scratch space.
UNREACHED = 0  # stands for every page that does not exist
TURNED = 1  # the transpose of the page in hand
ENTERED = 2  # the prices of steps that break a wall, and in TOLLS how much each spends
TOLLS = 3
# These describe the tile in hand, and each is followed by its transpose.
SHUT = 4  # `far` where a cell is not open. With a table, the cells' words of `summary`.
CORNERS = 6  # `far` where a cell is not open, if walls have a price and so are not in SHUT
STRAIGHT_PRICE, DIAGONAL_PRICE = 8, 10
MOVE_PRICES = 12  # for each of nine directions, what a move adds to those two
FIRST_PAGE = 30

# A row of `headers`: the page's place in `table`, its tile's first position, its count of walls,
# and the key under which it waits. A key is a price plus the estimate of the rest of the path.
SLOT, TOP, LEFT, LAYER, KEY, TIE, HEADER_SIZE = range(7)
IDLE = (1 << 63) - 1  # the key of a page that has nothing new

# An entry of the heap is an order, a distance from the goals, and a page. A header's TIE holds the
# last two. Of the pages that tie, the nearest is first, so a search heads straight for its goal.
PAGE_BITS, DISTANCE_BITS = 21, 11
PAGE_MASK = (1 << PAGE_BITS) - 1
ORDER_SHIFT = PAGE_BITS + DISTANCE_BITS
LAST_ORDER = (1 << 63 - ORDER_SHIFT) - 1

ROWS, COLUMNS = 1, 2


class TileState(RouteState):
    lanes: Vector  # 0, 1, 2 and so on: as many as a tile's side, and as wide as a price
    far: Constant  # the price of a cell not reached: all ones but the highest, so that sums fit

    has_diagonals: Constant
    free_sides: Constant  # the corner rule, if there is no table
    pays_entered: Constant  # whether a step pays for the cell that the search enters
    pays_left: Constant  # and for the one that it leaves, as a backward or a mean step does
    prices_walls: Constant  # whether a wall adds `wall_price` for each unit, and takes no budget
    wall_price: int
    staggered: Constant  # on a map of hexagons, ROWS or COLUMNS, whichever are shifted; or else 0
    shifts_even: Kept  # whether the even ones of those are shifted, rather than the odd
    summary: Buffer  # with a table of spends, see `SpendTable.summary`
    rows_of_moves: Buffer  # for each of nine directions, its row in `moves`, or -1

    # A price in a page is `price << step_bits | steps`, so one comparison orders by both.
    step_bits: Kept
    step_count: Kept  # what a step adds to the low bits: 1, or 0 if steps are not counted
    most_part: Kept  # a cell's or a move's price stops here, so that no sum overflows
    least_straight: Kept  # the cheapest steps, from which the estimates are made
    least_diagonal: Kept
    most_ahead: int  # the estimate from the best end of a link, which no cell's may exceed
    is_near_limit: int  # whether a price may have been lost by passing `far`

    pages: Buffer  # each has a tile's rows, and then its first and last column
    headers: Buffer
    page_count: Kept  # the next search removes these pages from the table
    room: Kept  # the most pages that one page can open
    table: Buffer  # the page of each tile and count of walls, or 0
    across: Kept  # how many tiles make a row of the map
    layers: int  # the counts of walls that the table has room for
    overflow_key: int  # the least key of anything that found no layer

    shift: Kept  # keys are ordered without this many low bits
    lag: int  # added to the order for each wall, so that the pages below are mostly final first
    walls_first: int  # whether fewer walls beat a lower price
    first_order: int  # the order of the first page that was taken from the heap
    order: int  # and the highest order of any
    nearest: int  # the least gap, along both axes, from a settled tile to the goals' box

    seeded: int  # how many of the starts have been given their price
    unreviewed: int  # how many pages must be looked at again, since the budget or goals changed
    goal_top: int  # the box around the goals
    goal_bottom: int
    goal_left: int
    goal_right: int
    goal: int  # the best arrival's cell. Its `price` includes what the goal itself costs.

    # These are for `paths.py` and `fields.py`.
    link_targets: Buffer  # in ascending order
    links_by_target: Buffer  # the link that has each of those
    spent: int  # by the steps that have been traced
    field: Buffer  # a window of the map, whose first position and stride follow
    field_top: int
    field_left: int
    field_stride: int
    doubt_bits: int  # see `Pricing.doubt_bits`
    doubtful: int
    agents: Buffer  # a row and a column for each question
    budgets: Buffer
    answers: Buffer
    sources: Buffer
    known_sources: Buffer


@helper
def filled(state: TileState, value: int) -> Vector:
    """Return a vector with this value in every lane."""
    return (state.lanes & 0) + value


@helper
def start_of(state: TileState, page: int) -> int:
    return page * len(state.lanes) * (len(state.lanes) + 2)


@helper
def row_of(state: TileState, page: int, row: int) -> Vector:
    return load(state.pages, start_of(state, page) + row * len(state.lanes), state.lanes)


@helper
def set_row(state: TileState, page: int, row: int, prices: Vector) -> None:
    store(state.pages, start_of(state, page) + row * len(state.lanes), prices)


@helper
def turn(state: TileState, page: int, target: int) -> None:
    """Write the transpose of a page to another."""
    pages, side = state.pages, len(state.lanes)
    transpose(pages, start_of(state, page), side, pages, start_of(state, target), side, state.lanes)


@helper
def locate(state: TileState, row: int, column: int) -> tuple[int, int]:
    """Return the first slot of a position's tile in `table`, and the position's place in a page."""
    side = len(state.lanes)
    # Neither is negative, and saying so makes the divisions cheaper.
    down, across = (row & 0x7FFFFFFF) // (side - 1), (column & 0x7FFFFFFF) // (side - 1)
    place = (row - down * (side - 1)) * side + column - across * (side - 1)
    return (down * state.across + across) * state.layers, place


@helper
def page_within(state: TileState, slot: int, walls: int) -> int:
    """Return the tile's page for `walls`, which has this slot, or its nearest page with fewer."""
    lowest_slot = slot - walls
    while slot > lowest_slot and not state.table[slot]:
        slot -= 1
    return state.table[slot]


@helper
def open_page(state: TileState, slot: int, top: int, left: int, walls: int) -> int:
    """Return a slot's page. A new one copies the page below, so only lower prices queue it."""
    page = state.table[slot]
    if not page:
        below, page = page_within(state, slot, walls), state.page_count
        for row in range(len(state.lanes) + 2):
            set_row(state, page, row, row_of(state, below, row))
        headers, at = state.headers, page * HEADER_SIZE
        headers[at + SLOT], headers[at + TOP], headers[at + LEFT] = slot, top, left
        headers[at + LAYER], headers[at + KEY] = walls, IDLE
        headers[at + TIE] = tie_breaker(state, top, left) << PAGE_BITS | PAGE_MASK - page
        state.table[slot] = page
        state.page_count += 1
        # Between queries the caches go cold, so fetch this tile's cells and room for a later page.
        for row in range(len(state.lanes) * (below == UNREACHED)):
            middle = state.origin + (top + row) * state.stride + left + 8
            if state.spends is None:
                prefetch(state.tolls, middle)
            else:
                prefetch(state.summary, middle)
        for row in range(0, len(state.lanes) + 2, 2):
            prefetch(state.pages, start_of(state, page + 3) + row * len(state.lanes))
    return page


@helper
def tie_breaker(state: TileState, top: int, left: int) -> int:
    """Return a rough measure of the straight distance from a tile to the box round the goals."""
    down = gap(top, state.goal_top - len(state.lanes), state.goal_bottom)
    across = gap(left, state.goal_left - len(state.lanes), state.goal_right)
    return min(down + across + 2 * max(down, across) >> 4, (1 << DISTANCE_BITS) - 1)


@helper
def beats_best(state: TileState, price: int, walls: int) -> bool:
    """Compare with the best arrival by cost, walls and steps, or by walls first if asked to."""
    if price > state.most_price:
        state.was_cut = 1
        return False
    if walls == state.walls:
        return price < state.price
    if state.walls_first or state.walls > state.budget:
        return walls < state.walls
    return price >> state.step_bits < (state.price >> state.step_bits) + (walls < state.walls)


@helper
def entry_of(state: TileState, page: int, key: int, walls: int) -> int:
    order = min((key >> state.shift) + walls * state.lag, LAST_ORDER)
    return order << ORDER_SHIFT | state.headers[page * HEADER_SIZE + TIE]


@helper
def enqueue(state: TileState, page: int, key: int, walls: int) -> None:
    if key < state.headers[page * HEADER_SIZE + KEY]:
        state.headers[page * HEADER_SIZE + KEY] = key
        push(state, entry_of(state, page, key, walls))


@helper
def infinite_where(state: TileState, keys: Vector, is_unchanged: Vector) -> Vector:
    """Return the keys, but more than any key in the lanes whose prices did not change."""
    return keys | select(is_unchanged, filled(state, 2 * state.far + 1), 0)


@helper
def gap(index: int, low: int, high: int) -> int:
    return max(0, low - index, index - high)
