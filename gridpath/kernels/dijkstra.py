"""A* over labels, in order of price, then walls, then steps.

Assumes: no price is negative, and the estimate falls by no more than a step's price.
Right because: no step lowers that order, so labels are settled in it. A later label at a cell costs
no less, and is worth keeping only with more budget left: one counter a cell drops the dominated.
Costs: O(moves + log queue) a label.

A label that enters a cell by the cheapest kind of step precedes all that are made for it later. Its
budget is then `promised`, which keeps most dominated labels out of the queue as well. That
holds only while every way into a cell spends the same.
"""

from gridpath.jit import Buffer, Kept, helper
from gridpath.kernels.calendar import (
    CELL,
    NODE_SIZE,
    PARENT,
    PRICE,
    RANK,
    Calendar,
    clear,
    enqueue,
    next_node,
)
from gridpath.kernels.graph import (
    FACTOR,
    MOVE_SIZE,
    OFFSET,
    STEP,
    WEIGHT_AT,
    after_move,
    after_start,
    corner_allows,
    may_end,
)
from gridpath.kernels.parents import record
from gridpath.kernels.protocol import (
    CELL_BITS,
    CELL_MASK,
    EXHAUSTED,
    IMPROVED,
    PAUSED,
    QUEUE_FULL,
    TAPE_FULL,
    contains,
)


class DijkstraState(Calendar):
    promised: Buffer
    weights: Buffer | None
    strides: tuple[int, ...]
    straight_factor: Kept
    least_counter: int  # that a settled cell gets; at its most, each is settled once
    arrivals: Buffer  # if not empty, two items a cell: the laps and price when it was first settled
    walls: Buffer  # if not empty, those of each label
    goal_price: int
    last_lap: int  # and the last price in it, within the limit
    last_price: int

    # The estimates are these multiples of the largest and the total gap to the box.
    box: Buffer  # the goals' lowest and highest column, row and layer
    price_of_largest: int
    price_of_total: int
    steps_of_largest: int
    steps_of_total: int
    price_fall: int  # the most that a straight step lowers them
    steps_fall: int
    first_steps: int  # the estimate at the start
    nearer: int  # the most by which a label's estimate has been below that


def advance(state: DijkstraState) -> int:
    if not state.begun:
        begin(state)
    nodes, moves = state.nodes, state.moves
    while state.work < state.stop:
        if state.unused + NODE_SIZE * len(moves) > len(nodes):
            return QUEUE_FULL
        if state.written == len(state.tape):
            return TAPE_FULL
        node = next_node(state)
        if not node:
            return EXHAUSTED
        price, rank, cell = nodes[node + PRICE], nodes[node + RANK], nodes[node + CELL]
        if state.laps + (price > state.last_price) > state.last_lap:
            return EXHAUSTED
        if len(state.walls):
            state.walls[state.written] = rank >> CELL_BITS
        remaining = state.budget + 1 - (rank >> CELL_BITS)
        settled, parent = state.work, nodes[node + PARENT]
        if len(state.arrivals) and not state.arrivals[2 * cell] and may_end(state, remaining, cell):
            state.arrivals[2 * cell], state.arrivals[2 * cell + 1] = state.laps + 1, price
        state.best_remaining[cell] = max(remaining, state.least_counter)
        state.promised[cell] = max(state.promised[cell], state.best_remaining[cell])
        record(state, cell, (settled - parent) * (parent >= 0))
        if contains(state.goals, cell):
            state.best, state.goal_price, state.back = remaining, price, 1
            state.length = state.first_steps + (rank & CELL_MASK) + 1
            return IMPROVED
        here = coordinates(state, cell)
        price_ahead, steps_ahead = estimates(state, here, -1)
        state.nearer = max(state.nearer, state.first_steps - steps_ahead)
        for move in range(len(moves) // MOVE_SIZE):
            row = move * MOVE_SIZE
            near = cell + moves[row + STEP]
            new = after_move(state, remaining, cell, row, near)
            is_useful = new > max(state.promised[near], state.best)
            if is_useful and corner_allows(state, cell, row):
                price_then, steps_then = estimates(state, here, row)
                rise, least_rise = moves[row + FACTOR], state.straight_factor
                if state.weights is not None:
                    rise *= state.weights[cell + moves[row + WEIGHT_AT]]
                    least_rise *= state.weights[near]
                rise += price_then - price_ahead
                detours = 1 + steps_then - steps_ahead
                is_first = rise <= least_rise - state.price_fall and detours <= 1 - state.steps_fall
                if is_first and state.spends is None:
                    state.promised[near] = new
                new_rank = rank + (remaining - new << CELL_BITS) + detours
                enqueue(state, price + rise, new_rank, near, settled)
    return PAUSED


@helper
def begin(state: DijkstraState) -> None:
    """Wipe the marks of the last search, whose labels are on the tape or still waiting."""
    for i in range(state.written):
        cell = state.tape[i] & CELL_MASK
        state.best_remaining[cell] = state.promised[cell] = 0
    for i in range(1, state.unused // NODE_SIZE):
        state.promised[state.nodes[i * NODE_SIZE + CELL]] = 0
    clear(state)
    state.begun, state.written = 1, 0
    for i in range(len(state.starts)):
        remaining = after_start(state, state.starts[i])
        if remaining > 0:
            enqueue(state, 0, state.budget + 1 - remaining << CELL_BITS, state.starts[i], -1)


@helper
def coordinates(state: DijkstraState, cell: int) -> tuple[int, int, int]:
    """Column, row and layer. The masks tell the compiler that nothing is negative."""
    strides, rest, layer = state.strides, cell - state.origin & CELL_MASK, 0
    if len(strides) == 3:
        layer = rest // (strides[0] & CELL_MASK)
        rest = rest - layer * strides[0] & CELL_MASK
    row = rest // (strides[-2] & CELL_MASK)
    return rest - row * strides[-2], row, layer


@helper
def estimates(state: DijkstraState, here: tuple[int, int, int], row: int) -> tuple[int, int]:
    """The least price and steps that can remain after the move in `row`."""
    largest = total = 0
    for axis in range(len(state.strides)):
        index = here[axis] + (state.moves[row + OFFSET + axis] if row >= 0 else 0)
        below, above = state.box[2 * axis] - index, index - state.box[2 * axis + 1]
        gap = below if below > 0 else above if above > 0 else 0
        largest, total = gap if gap > largest else largest, total + gap
    return (
        state.price_of_largest * largest + state.price_of_total * total,
        state.steps_of_largest * largest + state.steps_of_total * total,
    )
