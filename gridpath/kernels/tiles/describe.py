"""Load what a tile's cells spend and cost into the scratch pages, as vectors.

A *direction* numbers the nine offsets from (-1, -1) to (1, 1) in reading order. The scratch pages
for moves are laid out by the cell that the search enters.
"""

from gridpath.jit import Vector, helper, helper_for
from gridpath.jit.vectors import any_lane, load, load_scaled, minimum, select
from gridpath.kernels.graph import DIAGONAL, EXTRA, EXTRA_AT, SPEND_AT, STEP, STRAIGHT
from gridpath.kernels.protocol import SOLID
from gridpath.kernels.tiles.pages import (
    CORNERS,
    DIAGONAL_PRICE,
    MOVE_PRICES,
    SHUT,
    STRAIGHT_PRICE,
    TOLLS,
    TileState,
    filled,
    row_of,
    set_row,
    turn,
)


@helper
def cell_at(state: TileState, top: int, left: int, row: int) -> int:
    """Return the first cell of a tile's row. Rows below the map read as its solid border."""
    first = state.origin + left
    return min(first + top * state.stride + row * state.stride, first + state.rows * state.stride)


@helper
def outside(state: TileState, left: int) -> Vector:
    """Return SOLID in the lanes that lie past the map's right edge."""
    return select(state.lanes < state.columns - left, filled(state, 0), SOLID)


@helper
def has_cell_prices(state: TileState) -> bool:
    has_costs = state.costs is not None or state.whole_costs is not None
    return has_costs or (state.prices_walls > 0 and state.spends is None)


@helper
def has_move_prices(state: TileState) -> bool:
    return state.extra_costs is not None or (state.prices_walls > 0 and state.spends is not None)


@helper
def is_simple(state: TileState) -> bool:
    """Return whether a step depends only on the cell entered. SHUT then holds its price too."""
    return state.spends is None and not state.has_diagonals and not state.pays_left


@helper
def entering(state: TileState, plane: int, row: int) -> Vector:
    """Return what a step pays for entering a row."""
    if has_cell_prices(state):
        return row_of(state, plane, row) if state.pays_entered else filled(state, 0)
    factor = state.straight if plane < DIAGONAL_PRICE else state.diagonal
    return filled(state, (factor << state.step_bits) + state.step_count)


@helper
def describe(state: TileState, top: int, left: int) -> bool:
    """Fill the scratch pages for a tile. Return whether some move in it may not be free."""
    if state.spends is None:
        has_walls = describe_tolls(state, top, left)
    else:
        has_walls = describe_table(state, top, left)
    if has_cell_prices(state):
        describe_prices(state, top, left)
    for row in range(len(state.lanes) * is_simple(state)):
        set_row(state, SHUT, row, row_of(state, SHUT, row) | entering(state, STRAIGHT_PRICE, row))
    turn(state, SHUT, SHUT + 1)
    return has_walls


@helper
def describe_tolls(state: TileState, top: int, left: int) -> bool:
    blocked = zeros = filled(state, 0)
    beyond = outside(state, left)
    for row in range(len(state.lanes)):
        tolls = load(state.tolls, cell_at(state, top, left, row), state.lanes) | beyond
        set_row(state, TOLLS, row, tolls)
        blocked = blocked | tolls
        plane = CORNERS if state.prices_walls else SHUT
        set_row(state, plane, row, select(tolls == 0, zeros, state.far))
        if state.prices_walls:
            set_row(state, SHUT, row, select(tolls != SOLID, zeros, state.far))
    if state.prices_walls and state.free_sides:
        turn(state, CORNERS, CORNERS + 1)
    return any_lane(blocked)


@helper
def spends_at(state: TileState, direction: int, cell: int) -> Vector:
    """Return what the move in a direction spends to enter each of a row of cells."""
    row = state.rows_of_moves[direction]
    at = cell + state.moves[row + SPEND_AT] - state.moves[row + STEP]
    return filled(state, SOLID) if state.spends is None else load(state.spends, at, state.lanes)


@helper_for("spends")
def describe_table(state: TileState, top: int, left: int) -> bool:
    breakable = filled(state, 0)
    is_inside = outside(state, left) == 0
    for row in range(len(state.lanes)):
        words = load(state.summary, cell_at(state, top, left, row), state.lanes)
        words = select(is_inside, words, 0xFF)
        set_row(state, SHUT, row, words ^ words >> 8 if state.prices_walls else words)
        breakable = breakable | words >> 8
    for direction in range(9 * has_move_prices(state)):
        if state.rows_of_moves[direction] >= 0:
            describe_move(state, top, left, direction)
    return any_lane(breakable)


@helper
def describe_move(state: TileState, top: int, left: int, direction: int) -> None:
    """Fill the scratch pages of what the move in one direction adds to a step's price."""
    plane, move = MOVE_PRICES + 2 * direction, state.rows_of_moves[direction]
    for row in range(len(state.lanes)):
        cell, prices = cell_at(state, top, left, row), filled(state, 0)
        if state.extra_costs is not None:
            at = cell + state.moves[move + EXTRA_AT] - state.moves[move + STEP]
            prices = load_scaled(state.extra_costs, at, state.rates[EXTRA], state.most_part, prices)
        if state.prices_walls:
            for_walls = spends_at(state, direction, cell) * state.wall_price
            prices = minimum(prices + for_walls, state.most_part)
        set_row(state, plane, row, prices << state.step_bits)
    turn(state, plane, plane + 1)


@helper
def describe_prices(state: TileState, top: int, left: int) -> None:
    for row in range(len(state.lanes)):
        cell = cell_at(state, top, left, row)
        set_row(state, STRAIGHT_PRICE, row, cell_prices(state, cell, row, STRAIGHT, state.straight))
        if state.has_diagonals:
            prices = cell_prices(state, cell, row, DIAGONAL, state.diagonal)
            set_row(state, DIAGONAL_PRICE, row, prices)
    for plane in range(1 + state.has_diagonals - is_simple(state)):
        turn(state, STRAIGHT_PRICE + 2 * plane, STRAIGHT_PRICE + 2 * plane + 1)


@helper
def cell_prices(state: TileState, cell: int, row: int, rate: int, factor: int) -> Vector:
    """Return what a straight or a diagonal step pays for each of a row of cells."""
    if state.costs is not None:
        prices = load_scaled(state.costs, cell, state.rates[rate], state.most_part, state.lanes)
    elif state.whole_costs is not None:
        prices = load(state.whole_costs, cell, state.lanes) * factor
    else:
        prices = filled(state, factor)
    if state.prices_walls and state.spends is None:
        prices = minimum(prices + row_of(state, TOLLS, row) * state.wall_price, state.most_part)
    return (prices << state.step_bits) + state.step_count
