"""Read the pages of a search that had no goal, and so holds the way to every cell."""

from gridpath.jit.vectors import load, minimum, store
from gridpath.kernels.protocol import EXHAUSTED
from gridpath.kernels.tiles.pages import (
    FIRST_PAGE,
    HEADER_SIZE,
    LEFT,
    TOP,
    TileState,
    beats_best,
    row_of,
    start_of,
)
from gridpath.kernels.tiles.paths import walk_back


def collect(state: TileState) -> int:
    """Give each cell of `field` its least price in any page."""
    for page in range(FIRST_PAGE, state.page_count):
        header = page * HEADER_SIZE
        top = state.headers[header + TOP] - state.field_top
        left = state.headers[header + LEFT] - state.field_left
        for row in range(len(state.lanes)):
            at = (top + row) * state.field_stride + left
            known = load(state.field, at, state.lanes)
            store(state.field, at, minimum(known, row_of(state, page, row)))
    return EXHAUSTED


def step_back(state: TileState) -> int:
    """Move each agent one step towards a start. The last one's cell is left as the arrival."""
    side, step = len(state.lanes), len(state.lanes) - 1
    for i in range(len(state.budgets)):
        row, column = state.agents[2 * i], state.agents[2 * i + 1]
        slot = (row // step * state.across + column // step) * state.layers
        state.price, state.walls = state.far, state.budget + 1
        for walls in range(min(state.budgets[i] + 1, state.layers)):
            at = start_of(state, state.table[slot + walls]) + row % step * side + column % step
            if state.pages[at] < state.far and beats_best(state, state.pages[at], walls):
                state.price, state.walls = state.pages[at], walls
        if state.price < state.far:
            state.goal = state.origin + row * state.stride + column
            state.path_at = state.broken_at = 4  # room for two cells
            if not walk_back(state):
                return 0
            state.agents[2 * i] = state.path[state.path_at]
            state.agents[2 * i + 1] = state.path[state.path_at + 1]
    return EXHAUSTED
