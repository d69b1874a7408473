"""The state of the tiled search, and its store of pages."""

from gridpath.jit import Buffer, Constant, Kept, Vector, helper
from gridpath.jit.vectors import excess, load, maximum, minimum, prefetch, store
from gridpath.kernels.heap import push
from gridpath.kernels.routes import RouteState

# The first pages are scratch. UNREACHED stands for every page that does not exist. From TOLLS on
# they describe the tile in hand, and from SHUT on each is followed by its transpose.
UNREACHED, TURNED, ENTERED, TOLLS = range(4)
SHUT, STRAIGHT_PRICE, DIAGONAL_PRICE, FIRST_PAGE = 4, 6, 8, 10

# A row of `headers`: the page's place in `table`, its tile's first cell, its count of walls, and
# the key under which it waits.
SLOT, TOP, LEFT, LAYER, KEY, HEADER_SIZE = range(6)
IDLE = (1 << 63) - 1  # the key of a page that has nothing new

PAGE_BITS = 24  # an entry of the heap is an order, and then the page: the newest first
PAGE_MASK = (1 << PAGE_BITS) - 1
LAYER_BY_LAYER = 1 << 26  # a lag that no key is likely to make up
LAST_ORDER = (1 << 38) - 1


class TileState(RouteState):
    lanes: Vector  # 0, 1, 2 and so on: as many as a tile's side, and as wide as a price
    far: Constant  # the price of a cell not reached: all ones but the highest, so that sums fit
    limit: Kept  # prices under this are exact
    most_price: int  # a path that costs more counts as none

    has_diagonals: Constant
    free_sides: Constant
    pays_left: Constant  # whether a step pays for the cell that it leaves, as a backward one does
    weights: Buffer | None
    straight: Kept  # a step's price is its weight times one of these, plus 1 if there are weights
    diagonal: Kept
    step_bits: Kept  # the low bits of a price, which count its steps if there are weights
    least_straight: Kept
    least_diagonal: Kept

    pages: Buffer  # each has a tile's rows, and then its first and last column
    headers: Buffer
    page_count: Kept
    table: Buffer  # the page of each tile and count of walls, or 0
    across: Kept  # tiles
    tile_count: Kept
    layers: int  # counts of walls that the table has room for

    shift: Kept  # keys are ordered without this many low bits
    lag: Kept  # added to the order for each wall, so that the pages below are mostly final first
    walls_first: int  # whether fewer walls beat a lower price

    first_order: int  # the order of the first page that was taken from the heap
    order: int  # and the highest order of any

    seeded: int  # how many of the starts have been given their price
    unreviewed: int  # how many pages must be looked at again, since the budget or goals changed
    goal_top: int  # the box around the goals
    goal_bottom: int
    goal_left: int
    goal_right: int
    goal: int
    overflow_key: int  # the least key of what found no layer

    field: Buffer  # what `collect` fills: a window of the map, whose first cell is at these two
    field_top: int
    field_left: int
    field_stride: int
    agents: Buffer  # a row and a column for each that `step_back` moves
    budgets: Buffer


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
def page_within(state: TileState, slot: int, walls: int) -> int:
    """The page of this slot, or else the tile's page with the most walls under its."""
    lowest_slot = slot - walls
    while slot > lowest_slot and not state.table[slot]:
        slot -= 1
    return state.table[slot]


@helper
def open_page(state: TileState, slot: int, top: int, left: int, walls: int) -> int:
    """A new page starts as a copy of the one below, so that only what beats that is news."""
    page = state.table[slot]
    if not page:
        below, page = page_within(state, slot, walls), state.page_count
        for row in range(len(state.lanes) + 2):
            set_row(state, page, row, row_of(state, below, row))
        headers, at = state.headers, page * HEADER_SIZE
        headers[at + SLOT], headers[at + TOP], headers[at + LEFT] = slot, top, left
        headers[at + LAYER], headers[at + KEY] = walls, IDLE
        state.table[slot] = page
        state.page_count += 1
        # Between queries the caches go cold: fetch this tile's cells, and room for a later page.
        for row in range(len(state.lanes) * (below == UNREACHED)):
            prefetch(state.tolls, state.origin + (top + row) * state.stride + left + 8)
        for row in range(0, len(state.lanes) + 2, 2):
            prefetch(state.pages, start_of(state, page + 3) + row * len(state.lanes))
    return page


@helper
def beats_best(state: TileState, price: int, walls: int) -> bool:
    """In the order of cost, walls and steps, or with `walls_first` of walls, cost and steps."""
    if price > state.most_price:
        return False
    if walls == state.walls:
        return price < state.price
    if state.walls_first or state.walls > state.budget:
        return walls < state.walls
    return price >> state.step_bits < (state.price >> state.step_bits) + (walls < state.walls)


@helper
def entry_of(state: TileState, page: int, key: int, walls: int) -> int:
    order = min(
        (key >> state.shift) + walls * (LAYER_BY_LAYER if state.walls_first else state.lag),
        LAST_ORDER,
    )
    return order << PAGE_BITS | PAGE_MASK - page


@helper
def enqueue(state: TileState, page: int, key: int, walls: int) -> None:
    if key < state.headers[page * HEADER_SIZE + KEY]:
        state.headers[page * HEADER_SIZE + KEY] = key
        push(state, entry_of(state, page, key, walls))


@helper
def gap(index: int, low: int, high: int) -> int:
    return max(0, low - index, index - high)


@helper
def gaps(state: TileState, first: int, low: int, high: int) -> Vector:
    """How far each of a tile's rows or columns lies outside a range."""
    indices = state.lanes + first
    return maximum(indices, low) - indices + excess(indices, high)


@helper
def estimate(state: TileState, one_way: Vector, other_way: int) -> Vector:
    """The least price of crossing these gaps."""
    if state.has_diagonals:
        longer, shorter = maximum(one_way, other_way), minimum(one_way, other_way)
        straight = state.least_straight
        return longer * straight + shorter * (state.least_diagonal - straight)
    return (one_way + other_way) * state.least_straight
