"""Make a path of 8 or 26 moves look natural.

A diagonal then costs no more than a straight step, so whole regions tie, and a search that heads
for its goal takes the first way through them that it meets. Here a stretch of the path is replaced
by one that does not swerve, where that has the same steps and cost and neither spends anything.
"""

from gridpath.jit import Buffer, helper
from gridpath.kernels.graph import FREE_SIDES, MOVE_SIZE, SPEND_AT, STEP, GraphState, corner_allows
from gridpath.kernels.protocol import EXHAUSTED


class Ties(GraphState):
    weights: Buffer | None
    strides: tuple[int, ...]
    path: Buffer  # one item for each axis of each cell
    last: int  # cell


def straighten(state: Ties) -> int:
    """Try the whole path first, then shorter stretches where that fails and longer where not."""
    first, span = 0, state.last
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
    """Take the diagonals first and then go straight, if that ties with the next `span` steps."""
    axes = len(state.strides)
    old = new = cell_of(state, first, span, 0, False)
    saved = 0
    for i in range(1, span + 1):
        old_step = cell_of(state, first, span, i, False) - old
        new_step = cell_of(state, first, span, i, True) - new
        if not new_step or not is_free(state, new, new_step) or not is_free(state, old, old_step):
            return False
        old, new = old + old_step, new + new_step
        if state.weights is not None:
            saved += state.weights[old] - state.weights[new]
    for at in range(axes, span * axes * (not saved)):
        state.path[first * axes + at] = toward(state, first, span, at // axes, at % axes)
    return not saved


@helper
def toward(state: Ties, first: int, span: int, steps: int, axis: int) -> int:
    """A coordinate so many steps along the new stretch."""
    start = state.path[first * len(state.strides) + axis]
    gap = state.path[(first + span) * len(state.strides) + axis] - start
    return start + max(-steps, min(gap, steps))


@helper
def cell_of(state: Ties, first: int, span: int, steps: int, is_new: bool) -> int:
    cell = state.origin
    for axis in range(len(state.strides)):
        old = state.path[(first + steps) * len(state.strides) + axis]
        cell += state.strides[axis] * (toward(state, first, span, steps, axis) if is_new else old)
    return cell


@helper
def is_free(state: Ties, cell: int, step: int) -> bool:
    """Whether a step is allowed, and spends nothing."""
    row = 0
    has_rules = (
        state.spends is not None or state.moves[len(state.moves) - MOVE_SIZE + FREE_SIDES] > 0
    )
    while has_rules and state.moves[row + STEP] != step:
        row += MOVE_SIZE
    if state.spends is None:
        return not state.tolls[cell + step] and corner_allows(state, cell, row)
    return not state.spends[cell + state.moves[row + SPEND_AT]]
