"""The estimates of A*: the least price from a cell to the box round the goals, on an empty map.

A *gap* is how far a cell lies outside that box along one axis. Most of these functions give a whole
row or column of a tile at once, as a vector.
"""

from gridpath.jit import Vector, helper, helper_for
from gridpath.jit.vectors import excess, maximum, minimum
from gridpath.kernels.tiles.pages import ROWS, TileState, filled, gap


@helper
def cell_estimate(state: TileState, row: int, column: int) -> int:
    down = gap(row, state.goal_top, state.goal_bottom)
    across = gap(column, state.goal_left, state.goal_right)
    turning = state.least_diagonal - state.least_straight
    ahead = max(down, across) * state.least_straight + min(down, across) * turning
    return min(ahead, state.most_ahead)


@helper
def row_estimates(state: TileState, row: int, left: int) -> Vector:
    columns = state.lanes + left
    if state.staggered:
        return over_hexagons(state, filled(state, row), columns)
    across = gaps(columns, state.goal_left, state.goal_right)
    return over_squares(state, across, gap(row, state.goal_top, state.goal_bottom))


@helper
def column_estimates(state: TileState, top: int, column: int) -> Vector:
    rows = state.lanes + top
    if state.staggered:
        return over_hexagons(state, rows, filled(state, column))
    down = gaps(rows, state.goal_top, state.goal_bottom)
    return over_squares(state, down, gap(column, state.goal_left, state.goal_right))


@helper
def gaps(indices: Vector, low: int, high: int) -> Vector:
    return maximum(indices, low) - indices + excess(indices, high)


@helper
def over_squares(state: TileState, along: Vector, other: int) -> Vector:
    """Price the gaps along one axis, with the one gap that they share on the other."""
    straight = state.least_straight
    ahead = along * straight + other * straight
    if state.has_diagonals:  # the longer gap pays for straight steps, and the shorter for turning
        turning = state.least_diagonal - straight
        ahead = maximum(along * straight + other * turning, along * turning + other * straight)
    return ahead if state.is_linked is None else minimum(ahead, state.most_ahead)


@helper_for("spends")
def over_hexagons(state: TileState, rows: Vector, columns: Vector) -> Vector:
    """A step goes two half cells along a line of hexagons, or one as it goes to the next line."""
    lines, first, last = columns, state.goal_left, state.goal_right
    along, low, high = rows, state.goal_top, state.goal_bottom
    if state.staggered == ROWS:
        lines, first, last, along, low, high = along, low, high, lines, first, last
    halves = (along << 1) + ((lines ^ state.shifts_even) & 1)
    shift = (first ^ state.shifts_even) & 1  # of the goals' line, if they have only one
    low, high = 2 * low + min(shift, first == last), 2 * high + max(shift, first < last)
    across = gaps(lines, first, last)
    steps = maximum(across, (across + gaps(halves, low, high) + 1) >> 1)
    ahead = steps * state.least_straight
    return ahead if state.is_linked is None else minimum(ahead, state.most_ahead)
