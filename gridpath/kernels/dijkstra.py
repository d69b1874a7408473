"""A* over labels, in order of price, then walls, then steps.

Assumes: no price is negative, and the estimate falls by no more than a step's price.
Right because: no step lowers that order, so labels are settled in it. A later label at a cell costs
no less, and is worth keeping only with more budget left: one counter a cell drops the dominated.
Costs: O(moves + log queue) a label.

The queue is a calendar: a ring of buckets, each a short range of prices, and a heap that orders
only the current one. Waiting prices lie within two steps of each other, so they are kept modulo one
lap of the ring, and a path's total may be of any size.

The tape is that of `zero_one`: each settled label's cell, and how many records back its parent is.
"""

from gridpath.jit import Buffer, helper
from gridpath.kernels.bits import lowest_bit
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
    OWN,
    PAUSED,
    QUEUE_FULL,
    STOP,
    TAPE_FULL,
    UNTRACED,
    WORK,
    WRITTEN,
    contains,
    corner_allows,
    pay,
)
from gridpath.kernels.zero_one import BACK

RING = 1024  # `ring` holds each bucket's first node, then a bit for each bucket that has one
WORD_BITS = 32
RING_SIZE = RING + RING // WORD_BITS
# A node. Its PRICE and RANK (walls, then steps) include the estimates. Node 0 means none.
PRICE, RANK, CELL, PARENT, NEXT, NODE_SIZE = range(6)
# A row of `moves`: the step, where its weight is from the cell left, and the weight's factor.
STEP, WEIGHT, FACTOR, MOVE_SIZE = range(4)
# `guide`: the estimates are these multiples of the largest and the total gap to the goals' box.
PRICE_LARGEST, PRICE_TOTAL, STEPS_LARGEST, STEPS_TOTAL, ORIGIN, BOX = range(6)

SHIFT = OWN  # a bucket spans 1 << SHIFT prices. The driver sets this and the next.
SEAL = OWN + 1  # the least counter that a settled cell gets; at its most, each is settled once
BUCKET, LAPS, HEAP_SIZE, FREE, UNUSED, GOAL_PRICE = range(OWN + 2, OWN + 8)
FIRST_ESTIMATE = BACK + 1


def advance(
    tolls: Buffer,
    spare: Buffer,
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
        begin(tolls, spare, starts, ring, nodes, tape, state)
        state[FIRST_ESTIMATE] = steps_estimate(guide, gaps(strides, guide, starts[0]))
        for node in range(NODE_SIZE, state[UNUSED], NODE_SIZE):
            nodes[node + RANK] += state[FIRST_ESTIMATE]
    full, best, shift = state[BUDGET] + 1, state[BEST], state[SHIFT]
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
        tape[state[WRITTEN]] = (settled - parent) * (parent >= 0) << CELL_BITS | cell
        state[WRITTEN] += 1
        state[WORK] += 1
        if contains(goals, cell):
            state[BEST], state[LENGTH], state[GOAL_PRICE] = left, (rank & CELL_MASK) + 1, price
            state[BACK] = 1
            return IMPROVED
        here = gaps(strides, guide, cell)
        state[GAIN] = max(state[GAIN], state[FIRST_ESTIMATE] - steps_estimate(guide, here))
        for move in range(len(moves) // MOVE_SIZE):
            row = move * MOVE_SIZE
            near = cell + moves[row + STEP]
            new = pay(left, tolls[near], spare)
            if new > max(spare[near], best) and corner_allows(tolls, sides, cell, move):
                there = gaps(strides, guide, near)
                change = there[0] - here[0], there[1] - here[1]
                rise = moves[row + FACTOR]
                if weights is not None:
                    rise *= weights[cell + moves[row + WEIGHT]]
                rise += guide[PRICE_LARGEST] * change[0] + guide[PRICE_TOTAL] * change[1]
                child = enqueue(ring, nodes, state, price + rise & (RING << shift) - 1)
                nodes[child + CELL], nodes[child + PARENT] = near, settled
                nodes[child + RANK] = (
                    rank + (left - new << CELL_BITS) + 1 + steps_estimate(guide, change)
                )
    return PAUSED


@helper
def begin(
    tolls: Buffer,
    spare: Buffer,
    starts: Buffer,
    ring: Buffer,
    nodes: Buffer,
    tape: Buffer,
    state: Buffer,
) -> None:
    """Wipe the marks of the last search, whose labels are all on the tape, and queue the starts."""
    for i in range(state[WRITTEN]):
        spare[tape[i] & CELL_MASK] = 0
    for i in range(RING_SIZE):
        ring[i] = 0
    state[BEGUN], state[UNUSED], state[UNTRACED] = 1, NODE_SIZE, 0
    state[WRITTEN] = state[BUCKET] = state[LAPS] = state[HEAP_SIZE] = state[FREE] = 0
    for i in range(len(starts)):
        if pay(state[BUDGET] + 1, tolls[starts[i]], spare) > 0:
            node = enqueue(ring, nodes, state, state[LAPS])
            nodes[node + CELL], nodes[node + PARENT] = starts[i], -1
            nodes[node + RANK] = tolls[starts[i]] << CELL_BITS


@helper
def gaps(strides: tuple[int, ...], guide: Buffer, cell: int) -> tuple[int, int]:
    """How far the cell is from the goals' box: along the axis where that is most, and in all."""
    rest, largest, total = cell - guide[ORIGIN], 0, 0
    if guide[ORIGIN]:  # 0 when there is no estimate
        for axis in range(len(strides)):
            index = rest if axis == len(strides) - 1 else rest // strides[axis]
            rest -= index * strides[axis]
            gap = max(max(guide[BOX + 2 * axis] - index, index - guide[BOX + 2 * axis + 1]), 0)
            largest, total = max(largest, gap), total + gap
    return largest, total


@helper
def steps_estimate(guide: Buffer, gap: tuple[int, int]) -> int:
    return guide[STEPS_LARGEST] * gap[0] + guide[STEPS_TOTAL] * gap[1]


@helper
def enqueue(ring: Buffer, nodes: Buffer, state: Buffer, price: int) -> int:
    """Put a new node in the bucket for its price."""
    node, bucket = state[FREE], price >> state[SHIFT]
    if node:
        state[FREE] = nodes[node + NEXT]
    else:
        node = state[UNUSED]
        state[UNUSED] += NODE_SIZE
    nodes[node + PRICE], nodes[node + NEXT], ring[bucket] = price, ring[bucket], node
    ring[RING + bucket // WORD_BITS] |= 1 << bucket % WORD_BITS
    return node


@helper
def next_node(spare: Buffer, ring: Buffer, nodes: Buffer, heap: Buffer, state: Buffer) -> int:
    """Take the next label that improves its cell, or return 0. The node is freed but intact."""
    while True:
        node = ring[state[BUCKET]]
        is_new = node != 0
        if is_new:
            ring[state[BUCKET]] = nodes[node + NEXT]
        elif state[HEAP_SIZE]:
            node = pop(nodes, heap, state)
        elif turn(ring, state):
            continue
        else:
            return 0
        left = state[BUDGET] + 1 - (nodes[node + RANK] >> CELL_BITS)
        is_useful = left > max(spare[nodes[node + CELL]], state[BEST])
        if is_useful and is_new:
            state[HEAP_SIZE] += 1
            rise(nodes, heap, state[HEAP_SIZE], node)
        else:
            nodes[node + NEXT], state[FREE] = state[FREE], node
            if is_useful:
                return node


@helper
def turn(ring: Buffer, state: Buffer) -> bool:
    """Go on from an empty bucket to the next that has a node, if there is one."""
    word, bit = state[BUCKET] // WORD_BITS, state[BUCKET] % WORD_BITS
    ring[RING + word] &= ~(1 << bit)
    filled = ring[RING + word] >> bit << bit
    for _ in range(RING // WORD_BITS):
        if filled:
            state[BUCKET] = word * WORD_BITS + lowest_bit(filled)
            return True
        word = (word + 1) % (RING // WORD_BITS)
        state[LAPS] += word == 0
        filled = ring[RING + word]
    return False


@helper
def precedes(nodes: Buffer, a: int, b: int) -> bool:
    # One comparison: the rank counts as half a unit of price.
    return 2 * (nodes[a + PRICE] - nodes[b + PRICE]) < (nodes[a + RANK] < nodes[b + RANK])


@helper
def rise(nodes: Buffer, heap: Buffer, place: int, node: int) -> None:
    """The newest of equals goes on top, so that ties are followed depth first."""
    while place > 1 and not precedes(nodes, heap[place >> 1], node):
        heap[place] = heap[place >> 1]
        place >>= 1
    heap[place] = node


@helper
def pop(nodes: Buffer, heap: Buffer, state: Buffer) -> int:
    """Take the heap's top, which is at 1, and let the last node sink from there."""
    size = state[HEAP_SIZE] = state[HEAP_SIZE] - 1
    top, last, place = heap[1], heap[size + 1], 1
    while 2 * place <= size:
        child = 2 * place + precedes(nodes, heap[2 * place + 1], heap[2 * place])
        if not precedes(nodes, heap[child], last):
            break
        heap[place], place = heap[child], child
    heap[place] = last
    return top
