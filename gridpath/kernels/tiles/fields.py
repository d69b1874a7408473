"""Read the pages of a search that had no goal, and so holds the way to every cell."""

from gridpath.jit import helper
from gridpath.jit.vectors import highest, load, maximum, minimum, select, store
from gridpath.kernels.protocol import EXHAUSTED, PAUSED
from gridpath.kernels.tiles.describe import cell_at
from gridpath.kernels.tiles.pages import (
    FIRST_PAGE,
    HEADER_SIZE,
    LAYER,
    LEFT,
    TOP,
    TileState,
    beats_best,
    filled,
    locate,
    row_of,
    start_of,
)
from gridpath.kernels.tiles.paths import LOST, start_number, step_back


def collect(state: TileState) -> int:
    """Give each cell of `field` its least price in any page."""
    for page in range(FIRST_PAGE, state.page_count):
        header = page * HEADER_SIZE
        top, left = state.headers[header + TOP], state.headers[header + LEFT]
        for row in range(len(state.lanes)):
            prices = row_of(state, page, row)
            if state.spends is not None and state.is_backward and not state.prices_walls:
                # The path has yet to pay for the cell that it begins on.
                standing = load(state.spends, cell_at(state, top, left, row), state.lanes)
                most = min(state.budget - state.headers[header + LAYER], 254)
                prices = select(standing <= most, prices, state.far)
            at = (top - state.field_top + row) * state.field_stride + left - state.field_left
            store(state.field, at, minimum(load(state.field, at, state.lanes), prices))
    return EXHAUSTED


def find_doubt(state: TileState) -> int:
    """Find the highest price, plus one, that has too few digits for its number of steps."""
    doubtful = filled(state, 0)
    for page in range(FIRST_PAGE, state.page_count):
        for row in range(len(state.lanes)):
            prices = row_of(state, page, row)
            steps, costs = prices & (1 << state.step_bits) - 1, prices >> state.step_bits
            is_doubtful = (costs >> state.doubt_bits <= steps) & (prices <= state.most_price)
            doubtful = maximum(doubtful, select(is_doubtful, costs + 1, 0))
    state.doubtful = highest(doubtful)
    return EXHAUSTED


@helper
def arrive(state: TileState, row: int, column: int, budget: int) -> bool:
    """Make a position's best price within a budget the best arrival. Return whether it has one."""
    slot, place = locate(state, row, column)
    state.price, state.walls = state.far, state.budget + 1
    state.goal = state.origin + row * state.stride + column
    for walls in range(min(budget + 1, state.layers)):
        price = state.pages[start_of(state, state.table[slot + walls]) + place]
        if price < state.far and beats_best(state, price, walls):
            state.price, state.walls = price, walls
    return state.price < state.far


def look_up(state: TileState) -> int:
    """Write each agent's price in `answers`, or -1, and move it one step towards a start."""
    for i in range(len(state.budgets)):
        row, column = state.agents[2 * i], state.agents[2 * i + 1]
        state.answers[i] = -1
        if arrive(state, row, column, state.budgets[i]):
            state.answers[i] = state.price >> state.step_bits
            way, row, column, _, _ = step_back(state, row, column, state.walls, state.price, 0)
            if way == LOST:
                return 0
            state.agents[2 * i], state.agents[2 * i + 1] = row, column
    return EXHAUSTED


def find_sources(state: TileState) -> int:
    """Write in `sources` which start each agent's path leads to, plus one, or 0 if it has no path.

    `known_sources` is laid out like the pages, and remembers the answer for every cell on the way.
    """
    while state.seeded < len(state.budgets):
        if state.work >= state.stop:
            return PAUSED
        i, source = state.seeded, 0
        state.seeded += 1
        if arrive(state, state.agents[2 * i], state.agents[2 * i + 1], state.budgets[i]):
            for is_known in range(2):  # the first walk finds the source, and the second writes it
                row, column = state.agents[2 * i], state.agents[2 * i + 1]
                walls, price = state.walls, state.price
                while True:
                    slot, place = locate(state, row, column)
                    at = start_of(state, state.table[slot + walls]) + place
                    if state.known_sources[at]:
                        source = state.known_sources[at]
                        break
                    state.known_sources[at] = source * is_known
                    cell = state.origin + row * state.stride + column
                    way, row, column, walls, price = step_back(state, row, column, walls, price, 0)
                    state.work += 1
                    if way < 0:
                        source = start_number(state, cell, price) + 1
                        break
        state.sources[i] = source
    return EXHAUSTED
