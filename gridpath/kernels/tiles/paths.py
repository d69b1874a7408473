"""Trace a path back through the pages. No record is needed: a cell's price names the cell before.

The path's last cell has the fewest walls for its price. So has every part of the path, and so each
cell's price is in the page for exactly the walls that the path has broken by then.
"""

from gridpath.jit import helper, helper_for
from gridpath.kernels.graph import (
    LINK_PRICE,
    LINK_SIZE,
    LINK_SPEND,
    MOVE_SIZE,
    NEVER,
    OFFSET,
    STEP,
    corner_allows,
    move_price,
    move_spend,
)
from gridpath.kernels.protocol import EXHAUSTED, QUEUE_FULL, bisect
from gridpath.kernels.routes import write_cell
from gridpath.kernels.tiles.describe import has_cell_prices
from gridpath.kernels.tiles.pages import TileState, locate, start_of

# A step's `way` is its move's number, or the number of moves plus its link's, or one of these.
AT_START, LOST = -1, -2


def trace(state: TileState) -> int:
    """Write the path of the best arrival. A cell that a link enters gets -1 - link as its row."""
    row, column = divmod(state.goal - state.origin, state.stride)
    walls, way, moves = state.walls, 0, len(state.moves) // MOVE_SIZE
    price, state.spent = price_at(state, row, column, walls), 0
    while state.path_at:
        here = row, column
        # A lone path looks best going straight on. A field's must agree with its single steps.
        preferred = way if len(state.goals) and way < 4 else 0
        way, row, column, walls, price = step_back(state, row, column, walls, price, preferred)
        is_wall = state.tolls[state.origin + here[0] * state.stride + here[1]] > 0
        write_cell(state, here[0] if way < moves else moves - 1 - way, here[1], is_wall)
        if way < 0:
            return EXHAUSTED if way == AT_START else 0
        is_plain = not len(state.start_prices) and state.spends is None
        if way < 4 and len(state.goals) and is_plain and not has_cell_prices(state):
            row, column, price = go_straight_back(state, row, column, walls, price, way)
    return QUEUE_FULL


@helper
def go_straight_back(
    state: TileState, row: int, column: int, walls: int, price: int, way: int
) -> tuple[int, int, int]:
    """Repeat a straight step over open cells of one price, which is most of a typical path."""
    side, at = len(state.lanes), way * MOVE_SIZE
    down, right = state.moves[at + OFFSET + 1], state.moves[at + OFFSET]
    step = state.moves[at + STEP]
    paid = (state.straight << state.step_bits) + state.step_count
    slot, place = locate(state, row, column)
    # It stays in one page, and leaves room in `path` for the cell after.
    along = place // side if down else place % side
    count = min(along if down + right > 0 else side - 1 - along, (state.path_at >> 1) - 1)
    place += start_of(state, state.table[slot + walls])
    cell = state.origin + row * state.stride + column
    while (
        count > 0
        and not state.tolls[cell]
        and state.pages[place - down * side - right] == price - paid
    ):
        write_cell(state, row, column, False)
        row, column, price, count = row - down, column - right, price - paid, count - 1
        cell, place = cell - step, place - down * side - right
    return row, column, price


@helper
def price_at(state: TileState, row: int, column: int, walls: int) -> int:
    """Return a position's price at a count of walls. On a tile's edge, up to four pages hold it."""
    side, table, pages = len(state.lanes), state.table, state.pages
    slot, place = locate(state, row, column)
    slot += walls
    price = pages[start_of(state, table[slot]) + place]
    is_shared_above, is_shared_left = place < side and row > 0, place % side == 0 and column > 0
    if is_shared_left:
        price = min(price, pages[start_of(state, table[slot - state.layers]) + place + side - 1])
    if is_shared_above:
        slot, place = slot - state.across * state.layers, place + (side - 1) * side
        price = min(price, pages[start_of(state, table[slot]) + place])
        if is_shared_left:
            above_left = start_of(state, table[slot - state.layers])
            price = min(price, pages[above_left + place + side - 1])
    return price


@helper
def start_number(state: TileState, cell: int, price: int) -> int:
    """Return which start a path of this price begins at, if it has no steps yet, or else -1."""
    if price & (1 << state.step_bits) - 1 if len(state.start_prices) else price:
        return -1
    i = bisect(state.starts, cell, 0, len(state.starts) - 1)
    own = state.start_prices[i] if len(state.start_prices) else 0
    return i if state.starts[i] == cell and own == price else -1


@helper
def step_back(
    state: TileState, row: int, column: int, walls: int, price: int, preferred: int
) -> tuple[int, int, int, int, int]:
    """Find the step that gave a position its price. Return its way, and the same four before it.

    Straight moves are tried before diagonals, so that a path does not swerve.
    """
    cell, moves = state.origin + row * state.stride + column, state.moves
    if start_number(state, cell, price) >= 0:
        return AT_START, row, column, walls, price
    for attempt in range(8 if state.has_diagonals else 4):
        way = attempt ^ preferred if attempt < 4 else attempt
        at = way * MOVE_SIZE
        source = cell - moves[at + STEP]
        down, right = row - moves[at + OFFSET + 1], column - moves[at + OFFSET]
        if 0 <= down < state.rows and 0 <= right < state.columns:
            spend = move_spend(state, source, at)
            paid, layer = move_price(state, source, at), walls - spend
            if state.prices_walls and spend < NEVER:
                # Without a table, a wall's price is part of its cell's, as `describe` gives it.
                spend = spend if state.spends is not None else state.tolls[source]
                paid, layer = paid + spend * state.wall_price, walls
            paid = min(paid, state.far >> state.step_bits)
            before = price - (paid << state.step_bits) - state.step_count
            fits = layer >= 0 and price_at(state, down, right, layer) == before
            if fits and (not state.free_sides or corner_allows(state, source, at)):
                state.spent += spend
                return way, down, right, layer, before
    if state.is_linked is not None:
        return link_back(state, cell, walls, price)
    return LOST, row, column, walls, price


@helper_for("is_linked")
def link_back(
    state: TileState, cell: int, walls: int, price: int
) -> tuple[int, int, int, int, int]:
    i = bisect(state.link_targets, cell, 0, len(state.link_targets))
    while i < len(state.link_targets) and state.link_targets[i] == cell:
        link = state.links_by_target[i]
        row, column = divmod(state.link_sources[link] - state.origin, state.stride)
        layer = walls - state.links[link * LINK_SIZE + LINK_SPEND]
        before = price - state.links[link * LINK_SIZE + LINK_PRICE]
        if layer >= 0 and price_at(state, row, column, layer) == before:
            return len(state.moves) // MOVE_SIZE + link, row, column, layer, before
        i += 1
    return LOST, 0, 0, walls, price
