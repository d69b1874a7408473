"""A* over labels, in order of price, then walls, then steps.

Assumes: no price is negative, and the estimate falls by no more than a step's price.
Right because: no step lowers that order, so labels are settled in it. A later label at a cell costs
no less, and is worth keeping only with more budget left: one counter a cell drops the dominated.
Costs: O(moves + log queue) a label.

A label that enters a cell by the cheapest kind of step precedes all that are made for it later. Its
budget is then `promised`, which keeps most dominated labels out of the queue as well.

The tape is that of `zero_one`: each settled label's cell, and how many records back its parent is.
"""

from gridpath.jit import Buffer, helper
from gridpath.kernels.calendar import (
    CELL,
    LAPS,
    NODE_SIZE,
    PARENT,
    PRICE,
    RANK,
    UNUSED,
    clear,
    enqueue,
    next_node,
)
from gridpath.kernels.protocol import (
    BEGUN,
    BEST,
    BUDGET,
    CELL_BITS,
    CELL_MASK,
    EXHAUSTED,
    GAIN,
    IMPROVED,
    LENGTH,
    PAUSED,
    QUEUE_FULL,
    STOP,
    TAPE_FULL,
    WORK,
    WRITTEN,
    contains,
    corner_allows,
    pay,
)
from gridpath.kernels.zero_one import BACK

# A row of `moves`: the step, where its weight is from the cell left, the weight's factor, and the
# offset in columns, rows and layers. The last row is all zeros, and stands for no move.
STEP, WEIGHT, FACTOR, OFFSET, MOVE_SIZE = 0, 1, 2, 3, 6
# `guide`: the estimates are these multiples of the largest and the total gap to the goals' box.
PRICE_LARGEST, PRICE_TOTAL, STEPS_LARGEST, STEPS_TOTAL = range(4)
PRICE_FALL, STEPS_FALL = 4, 5  # the most that a straight step lowers them
STRAIGHT_FACTOR, ORIGIN, BOX = range(6, 9)

# Slots of `state`, after the calendar's. The driver sets the first two.
SEAL = BACK + 1  # the least counter that a settled cell gets; at its most, each is settled once
FIRST_ESTIMATE = BACK + 2  # of the steps
GOAL_PRICE = BACK + 3


def advance(
    tolls: Buffer,
    spare: Buffer,
    promised: Buffer,
    weights: Buffer | None,
    moves: Buffer,
    sides: Buffer | None,
    strides: tuple[int, ...],
    guide: Buffer,
    starts: Buffer,
    goals: Buffer,
    ring: Buffer,
    nodes: Buffer,
    heap: Buffer,
    tape: Buffer,
    arrivals: Buffer | None,
    state: Buffer,
) -> int:
    """`arrivals` gets two items a cell: the laps and the price at which it was first settled."""
    if not state[BEGUN]:
        wipe(spare, promised, nodes, tape, state)
        begin(tolls, spare, starts, ring, nodes, state)
    full, best = state[BUDGET] + 1, state[BEST]
    while state[WORK] < state[STOP]:
        if state[UNUSED] + NODE_SIZE * len(moves) > len(nodes):
            return QUEUE_FULL
        if state[WRITTEN] == len(tape):
            return TAPE_FULL
        node = next_node(spare, ring, nodes, heap, state)
        if not node:
            return EXHAUSTED
        price, rank, cell = nodes[node + PRICE], nodes[node + RANK], nodes[node + CELL]
        left, settled, parent = full - (rank >> CELL_BITS), state[WORK], nodes[node + PARENT]
        if arrivals is not None and not spare[cell]:
            arrivals[2 * cell], arrivals[2 * cell + 1] = state[LAPS], price
        spare[cell] = max(left, state[SEAL])
        promised[cell] = max(promised[cell], spare[cell])
        tape[state[WRITTEN]] = (settled - parent) * (parent >= 0) << CELL_BITS | cell
        state[WRITTEN] += 1
        state[WORK] += 1
        if contains(goals, cell):
            state[BEST], state[GOAL_PRICE], state[BACK] = left, price, 1
            state[LENGTH] = state[FIRST_ESTIMATE] + (rank & CELL_MASK) + 1
            return IMPROVED
        here = coordinates(strides, guide, cell)
        price_ahead, steps_ahead = estimates(strides, guide, here, moves, len(moves) - MOVE_SIZE)
        state[GAIN] = max(state[GAIN], state[FIRST_ESTIMATE] - steps_ahead)
        for move in range(len(moves) // MOVE_SIZE - 1):
            row = move * MOVE_SIZE
            near = cell + moves[row + STEP]
            new = pay(left, tolls[near], spare)
            if new > max(promised[near], best) and corner_allows(tolls, sides, cell, move):
                price_then, steps_then = estimates(strides, guide, here, moves, row)
                rise, least_rise = moves[row + FACTOR], guide[STRAIGHT_FACTOR]
                if weights is not None:
                    rise *= weights[cell + moves[row + WEIGHT]]
                    least_rise *= weights[near]
                rise += price_then - price_ahead
                detours = 1 + steps_then - steps_ahead
                if rise <= least_rise - guide[PRICE_FALL] and detours <= 1 - guide[STEPS_FALL]:
                    promised[near] = new
                child = enqueue(ring, nodes, state, price + rise)
                nodes[child + CELL], nodes[child + PARENT] = near, settled
                nodes[child + RANK] = rank + (left - new << CELL_BITS) + detours
    return PAUSED


@helper
def wipe(spare: Buffer, promised: Buffer, nodes: Buffer, tape: Buffer, state: Buffer) -> None:
    """Clear the marks of the last search, whose labels are all on the tape or still waiting."""
    for i in range(state[WRITTEN]):
        spare[tape[i] & CELL_MASK] = promised[tape[i] & CELL_MASK] = 0
    for i in range(1, state[UNUSED] // NODE_SIZE):
        promised[nodes[i * NODE_SIZE + CELL]] = 0


@helper
def begin(
    tolls: Buffer, spare: Buffer, starts: Buffer, ring: Buffer, nodes: Buffer, state: Buffer
) -> None:
    clear(ring, state)
    state[BEGUN], state[WRITTEN] = 1, 0
    for i in range(len(starts)):
        if pay(state[BUDGET] + 1, tolls[starts[i]], spare) > 0:
            node = enqueue(ring, nodes, state, 0)
            nodes[node + CELL], nodes[node + PARENT] = starts[i], -1
            nodes[node + RANK] = tolls[starts[i]] << CELL_BITS


@helper
def coordinates(strides: tuple[int, ...], guide: Buffer, cell: int) -> tuple[int, int, int]:
    """Column, row and layer. The masks tell the compiler that nothing is negative."""
    rest, layer = cell - guide[ORIGIN] & CELL_MASK, 0
    if len(strides) == 3:
        layer = rest // (strides[0] & CELL_MASK)
        rest = rest - layer * strides[0] & CELL_MASK
    row = rest // (strides[-2] & CELL_MASK)
    return rest - row * strides[-2], row, layer


@helper
def estimates(
    strides: tuple[int, ...], guide: Buffer, here: tuple[int, int, int], moves: Buffer, row: int
) -> tuple[int, int]:
    """The least price and steps that can remain after the move in `row`."""
    largest = total = 0
    for axis in range(len(strides)):
        index = here[axis] + moves[row + OFFSET + axis]
        below, above = guide[BOX + 2 * axis] - index, index - guide[BOX + 2 * axis + 1]
        gap = below if below > 0 else above if above > 0 else 0
        largest, total = gap if gap > largest else largest, total + gap
    return (
        guide[PRICE_LARGEST] * largest + guide[PRICE_TOTAL] * total,
        guide[STEPS_LARGEST] * largest + guide[STEPS_TOTAL] * total,
    )
