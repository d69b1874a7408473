"""Relax the moves within one page that spend nothing, until no price falls.

A row of a page is one vector, so a whole row takes a step down or up at once. Steps to the left and
right are taken in the page's transpose, for which `turned` is 1. `describe.py` has filled the
scratch pages that say what the tile's cells allow and cost.
"""

from gridpath.jit import Vector, helper, helper_for
from gridpath.jit.vectors import any_lane, lanes_down, lanes_up, minimum, select, total
from gridpath.kernels.tiles.describe import entering, has_move_prices, is_simple
from gridpath.kernels.tiles.pages import (
    CORNERS,
    DIAGONAL_PRICE,
    MOVE_PRICES,
    SHUT,
    STRAIGHT_PRICE,
    TURNED,
    TileState,
    filled,
    row_of,
    set_row,
    turn,
)


@helper
def leaving(state: TileState, prices: Vector, plane: int, row: int) -> Vector:
    """Add what a step pays for leaving a row. `plane` holds the prices of that kind of step."""
    if not state.pays_left:
        return prices
    # If a step pays for both its cells, only the one entered counts the step.
    paid = row_of(state, plane, row) - state.step_count * state.pays_entered
    return minimum(prices + paid, state.far)


@helper
def sideways(state: TileState, prices: Vector) -> Vector:
    """Give each lane the lower price of the two beside it."""
    return minimum(lanes_up(prices, state.far), lanes_down(prices, state.far))


@helper
def by_tolls(
    state: TileState, prices: Vector, source: int, target: int, turned: int, shut: Vector
) -> Vector:
    """Return the prices that a row's moves give the row beside it: `far` or more where `shut`."""
    plane = STRAIGHT_PRICE + turned
    straight = leaving(state, prices, plane, source) + (entering(state, plane, target) | shut)
    if not state.has_diagonals:
        return straight
    plane, corners = DIAGONAL_PRICE + turned, (CORNERS if state.prices_walls else SHUT) + turned
    prices = leaving(state, prices, plane, source)
    diagonal = sideways(state, prices)
    if state.free_sides:
        # The cells beside a diagonal are in its source's column, and in its source's row.
        by_column = sideways(state, prices | row_of(state, corners, target))
        in_row = row_of(state, corners, source)
        diagonal = (
            by_column | in_row if state.free_sides == 2 else minimum(by_column, diagonal | in_row)
        )
    return minimum(straight, diagonal + (entering(state, plane, target) | shut))


@helper
def by_move(
    state: TileState,
    prices: Vector,
    source: int,
    target: int,
    across: int,
    turned: int,
    direction: int,
) -> Vector:
    """Return the prices that one move gives a row, whether or not the move is allowed.

    The move goes from row `source` to row `target`, and `across` lanes.
    """
    plane = (STRAIGHT_PRICE if direction & 1 else DIAGONAL_PRICE) + turned
    prices = leaving(state, prices, plane, source)
    if across:
        prices = lanes_up(prices, state.far) if across > 0 else lanes_down(prices, state.far)
    prices = prices + entering(state, plane, target)
    if has_move_prices(state):
        prices = prices + row_of(state, MOVE_PRICES + 2 * direction + turned, target)
    return prices


@helper
def by_free_move(
    state: TileState, prices: Vector, source: int, target: int, across: int, turned: int
) -> Vector:
    down = target - source
    direction = 4 + (3 * across + down if turned else 3 * down + across)
    is_free = row_of(state, SHUT + turned, target) & 1 << direction - (direction > 4) == 0
    offered = by_move(state, prices, source, target, across, turned, direction)
    return select(is_free, offered, state.far)


@helper_for("spends")
def by_table(state: TileState, prices: Vector, source: int, target: int, turned: int) -> Vector:
    """Return the prices that a row's free moves give the row beside it."""
    straight = by_free_move(state, prices, source, target, 0, turned)
    if not state.has_diagonals:
        return straight
    left = by_free_move(state, prices, source, target, -1, turned)
    return minimum(straight, minimum(left, by_free_move(state, prices, source, target, 1, turned)))


@helper
def relax(
    state: TileState, page: int, prices: Vector, source: int, target: int, turned: int
) -> tuple[Vector, Vector]:
    """Lower the target row's prices from the source's. Return them, and 1 for each that stayed."""
    shut = row_of(state, SHUT + turned, target)
    if is_simple(state):
        offered = prices + shut
    elif state.spends is None:
        offered = by_tolls(state, prices, source, target, turned, shut)
    else:
        offered = by_table(state, prices, source, target, turned)
    old = row_of(state, page, target)
    new = minimum(old, offered)
    set_row(state, page, target, new)
    return new, select(new == old, filled(state, 1), 0)


@helper
def sweep(state: TileState, page: int, turned: int) -> bool:
    """Relax each row from the one above and the one below. Return whether a price fell.

    Each row must wait for the last, so the two directions are interleaved to keep the CPU busy.
    """
    last = len(state.lanes) - 1
    down, up, stayed = row_of(state, page, 0), row_of(state, page, last), filled(state, 0)
    for row in range(last):
        down, going_down = relax(state, page, down, row, row + 1, turned)
        up, going_up = relax(state, page, up, last - row, last - row - 1, turned)
        stayed = stayed + going_down + going_up
    state.labels += 2 * last * len(state.lanes) - total(stayed)
    return any_lane(stayed ^ 2 * last)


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
