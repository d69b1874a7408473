"""Make a path of 8 or 26 moves look direct.

With those moves a diagonal costs no more than a straight step, so a whole region of paths ties, and
a search that heads for its goal takes the first of them that it meets. Here a stretch of the path
is replaced by one that takes its diagonals first and then goes straight, if the new stretch has the
same steps and price and neither of the two breaks a wall.
"""

from gridpath.jit import Buffer, helper
from gridpath.kernels.graph import (
    MOVE_SIZE,
    STEP,
    GraphState,
    corner_allows,
    move_price,
    move_spend,
)
from gridpath.kernels.protocol import EXHAUSTED


class Ties(GraphState):
    strides: tuple[int, ...]
    path: Buffer  # one item for each axis of each position
    first: int  # the numbers of the path's first and last position in that buffer
    last: int
    is_uniform: int  # whether all moves have the same rules and price, so any row stands for all


def straighten(state: Ties) -> int:
    """Try the whole path first, then shorter stretches where that fails and longer where not."""
    first, span = state.first, state.last
    while first + 1 < state.last:
        span = min(span, state.last - first)
        if reroute(state, first, span):
            first += span if first + span == state.last else span >> 1  # so that the next overlaps
            span *= 2
        elif span > 2:
            span = span + 1 >> 1
        else:
            first += 1
    return EXHAUSTED


@helper
def reroute(state: Ties, first: int, span: int) -> bool:
    """Replace the `span` steps from position `first`, if the direct way ties with them."""
    axes = len(state.strides)
    old = new = cell_of(state, first, span, 0, False)
    saved = 0
    for i in range(1, span + 1):
        old_step = cell_of(state, first, span, i, False) - old
        new_step = cell_of(state, first, span, i, True) - new
        old_price, new_price = free_price(state, old, old_step), free_price(state, new, new_step)
        if min(old_price, new_price) < 0:
            return False
        old, new, saved = old + old_step, new + new_step, saved + old_price - new_price
    if not saved:
        for at in range(axes, span * axes):
            state.path[first * axes + at] = toward(state, first, span, at // axes, at % axes)
    return not saved


@helper
def toward(state: Ties, first: int, span: int, steps: int, axis: int) -> int:
    """Return one coordinate of the position that lies so many steps along the direct way."""
    start = state.path[first * len(state.strides) + axis]
    gap = state.path[(first + span) * len(state.strides) + axis] - start
    return start + max(-steps, min(gap, steps))


@helper
def cell_of(state: Ties, first: int, span: int, steps: int, is_direct: bool) -> int:
    """Return the cell that lies so many steps along the direct way, or along the path."""
    cell = state.origin
    for axis in range(len(state.strides)):
        old = state.path[(first + steps) * len(state.strides) + axis]
        index = toward(state, first, span, steps, axis) if is_direct else old
        cell += state.strides[axis] * index
    return cell


@helper
def free_price(state: Ties, cell: int, step: int) -> int:
    """Return the price of a step, or -1 if it is not allowed, spends anything or enters a wall."""
    if not step or state.tolls[cell + step]:
        return -1
    if state.is_uniform:
        return 1
    row = 0
    while state.moves[row + STEP] != step:
        row += MOVE_SIZE
    is_free = not move_spend(state, cell, row) and corner_allows(state, cell, row)
    return move_price(state, cell, row) if is_free else -1
