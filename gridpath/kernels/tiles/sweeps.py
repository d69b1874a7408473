"""Relax one page. A row is one vector, so a step down or up is taken by a whole row at once."""

from gridpath.jit import Vector, helper
from gridpath.jit.vectors import (
    any_lane,
    lanes_down,
    lanes_up,
    load,
    lowest,
    minimum,
    select,
    total,
    transpose,
)
from gridpath.kernels.protocol import SOLID
from gridpath.kernels.tiles.pages import (
    DIAGONAL_PRICE,
    ENTERED,
    SHUT,
    STRAIGHT_PRICE,
    TOLLS,
    TURNED,
    UNREACHED,
    TileState,
    row_of,
    set_row,
    start_of,
)


@helper
def cell_at(state: TileState, top: int, left: int, row: int) -> int:
    """Rows below the map read as its solid border."""
    first = state.origin + left
    return min(first + top * state.stride + row * state.stride, first + state.rows * state.stride)


@helper
def turn(state: TileState, page: int, target: int) -> None:
    pages, side = state.pages, len(state.lanes)
    transpose(pages, start_of(state, page), side, pages, start_of(state, target), side, state.lanes)


@helper
def describe(state: TileState, top: int, left: int) -> bool:
    """Fill the scratch pages that describe a tile. Return whether any cell is not open."""
    blocked = zeros = state.lanes & 0
    outside = select(state.lanes < state.columns - left, zeros, SOLID)
    for row in range(len(state.lanes)):
        cell = cell_at(state, top, left, row)
        tolls = load(state.tolls, cell, state.lanes) | outside
        set_row(state, TOLLS, row, tolls)
        blocked = blocked | tolls
        set_row(state, SHUT, row, select(tolls == 0, zeros, state.far))
        if state.weights is not None:
            weights = load(state.weights, cell, state.lanes)
            set_row(state, STRAIGHT_PRICE, row, weights * state.straight + 1)
            if state.has_diagonals:
                set_row(state, DIAGONAL_PRICE, row, weights * state.diagonal + 1)
    for plane in range(1 if state.weights is None else 2 + state.has_diagonals):
        turn(state, SHUT + 2 * plane, SHUT + 2 * plane + 1)
    return any_lane(blocked)


@helper
def price_of(state: TileState, plane: int, row: int, factor: int) -> Vector:
    return (state.lanes & 0) + factor if state.weights is None else row_of(state, plane, row)


@helper
def sideways(state: TileState, prices: Vector, steps: Vector) -> Vector:
    """The cheaper way into each lane from the two beside it, where a step costs `steps`."""
    if state.pays_left:
        prices = minimum(prices + steps, state.far)
    beside = minimum(lanes_up(prices, state.far), lanes_down(prices, state.far))
    return beside if state.pays_left else beside + steps


@helper
def diagonally(state: TileState, prices: Vector, source: int, target: int, turned: int) -> Vector:
    """What a row's diagonal moves offer the row beside it."""
    paying = source if state.pays_left else target
    steps = price_of(state, DIAGONAL_PRICE + turned, paying, state.diagonal)
    if not state.free_sides:
        return sideways(state, prices, steps)
    # The cells beside a diagonal are in its source's column, and in its source's row.
    by_column = sideways(state, prices | row_of(state, SHUT + turned, target), steps)
    shut = row_of(state, SHUT + turned, source)
    if state.free_sides == 2:
        return by_column | shut
    return minimum(by_column, sideways(state, prices, steps) | shut)


@helper
def offer(
    state: TileState, prices: Vector, source: int, target: int, turned: int, shut: Vector
) -> Vector:
    """What a row's moves offer the row beside it: at least `far` where that is `shut`."""
    paying = source if state.pays_left else target
    offered = prices + (price_of(state, STRAIGHT_PRICE + turned, paying, state.straight) | shut)
    if state.has_diagonals:
        return minimum(offered, diagonally(state, prices, source, target, turned) | shut)
    return offered


@helper
def relax(
    state: TileState, page: int, prices: Vector, source: int, target: int, turned: int
) -> tuple[Vector, Vector]:
    """Return the target row's prices, and 1 for each that stayed."""
    old, shut = row_of(state, page, target), row_of(state, SHUT + turned, target)
    new = minimum(old, offer(state, prices, source, target, turned, shut))
    set_row(state, page, target, new)
    return new, select(new == old, (old & 0) + 1, 0)


@helper
def sweep(state: TileState, page: int, turned: int) -> bool:
    """Go down and up at once, since each waits on its last row. Return whether a price fell."""
    last = len(state.lanes) - 1
    down, up, stayed = row_of(state, page, 0), row_of(state, page, last), state.lanes & 0
    for row in range(last):
        down, going_down = relax(state, page, down, row, row + 1, turned)
        up, going_up = relax(state, page, up, last - row, last - row - 1, turned)
        stayed = stayed + going_down + going_up
    lowered = 2 * last * len(state.lanes) - total(stayed)
    state.labels += lowered
    return lowered > 0


@helper
def settle(state: TileState, page: int) -> None:
    """Sweep the page and its transpose in turn, until one has nothing to add to the other."""
    side, passes, turned, merged = len(state.lanes), 0, 0, False
    here, there = page, TURNED
    while sweep(state, here, turned) or merged or not passes:
        turn(state, here, there)
        here, there, turned, merged = there, here, 1 - turned, False
        if not passes:  # take in the columns that the neighbours handed over
            for edge in range(2):
                old = row_of(state, TURNED, edge * (side - 1))
                new = minimum(old, row_of(state, page, side + edge))
                set_row(state, TURNED, edge * (side - 1), new)
                merged |= any_lane(new ^ old)
        passes += 1
    for edge in range(2):
        set_row(state, page, side + edge, row_of(state, TURNED, edge * (side - 1)))
    state.work += passes + 1


@helper
def enter_walls(state: TileState, page: int) -> int:
    """Leave in ENTERED and TOLLS the walls that a step would lower. Return their least toll."""
    last, zeros = len(state.lanes) - 1, state.lanes & 0
    least, above, prices = zeros + SOLID, zeros + state.far, row_of(state, page, 0)
    for row in range(last + 1):
        below = row_of(state, page if row < last else UNREACHED, row + 1)
        into = sideways(state, prices, price_of(state, STRAIGHT_PRICE, row, state.straight))
        into = minimum(into, offer(state, above, max(row - 1, 0), row, 0, zeros))
        into = minimum(into, offer(state, below, min(row + 1, last), row, 0, zeros))
        # The page is settled, so only a cell that is not open can be lowered.
        tolls = row_of(state, TOLLS, row) | select(into >= prices, zeros + SOLID, 0)
        set_row(state, ENTERED, row, into)
        set_row(state, TOLLS, row, tolls)
        least, above, prices = minimum(least, tolls), prices, below
    return lowest(least)
