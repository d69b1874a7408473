"""The priority queue of `dijkstra`: by price, then rank.

A ring of buckets, each a short range of prices, holds what waits. Only the current bucket is put in
order, by a heap in which equal nodes share one place. Waiting prices lie within half a lap of each
other, so they are kept modulo one lap, and a path's total may be of any size.
"""

from gridpath.jit import Buffer, helper
from gridpath.kernels.bits import lowest_bit
from gridpath.kernels.protocol import BEST, BUDGET, CELL_BITS, OWN

RING, WORD_BITS, SLOTS = 1024, 32, 256
# `ring` holds each bucket's first node; a bit for each bucket that has one; and by a hash, the
# nodes in the heap that their equals may join.
FILLED = RING
LEADERS = FILLED + RING // WORD_BITS
RING_SIZE = LEADERS + SLOTS

# A node, in `nodes`. Its RANK is `walls << CELL_BITS | steps`. Node 0 means none.
PRICE, RANK, CELL, PARENT, NEXT, NODE_SIZE = range(6)

SHIFT = OWN  # a bucket spans 1 << SHIFT prices
BUCKET, LAPS, HEAP_SIZE, FREE, UNUSED = range(OWN + 1, OWN + 6)


@helper
def clear(ring: Buffer, state: Buffer) -> None:
    for i in range(RING_SIZE):
        ring[i] = 0
    state[BUCKET] = state[LAPS] = state[HEAP_SIZE] = state[FREE] = 0
    state[UNUSED] = NODE_SIZE


@helper
def enqueue(ring: Buffer, nodes: Buffer, state: Buffer, price: int) -> int:
    """Put a new node in the bucket for its price."""
    price &= (RING << state[SHIFT]) - 1
    node, bucket = state[FREE], price >> state[SHIFT]
    if node:
        state[FREE] = nodes[node + NEXT]
    else:
        node = state[UNUSED]
        state[UNUSED] += NODE_SIZE
    nodes[node + PRICE], nodes[node + NEXT], ring[bucket] = price, ring[bucket], node
    ring[FILLED + bucket // WORD_BITS] |= 1 << bucket % WORD_BITS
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
            node = take(ring, nodes, heap, state)
        elif turn(ring, state):
            continue
        else:
            return 0
        left = state[BUDGET] + 1 - (nodes[node + RANK] >> CELL_BITS)
        is_useful = left > max(spare[nodes[node + CELL]], state[BEST])
        if is_useful and is_new:
            put(ring, nodes, heap, state, node)
        else:
            nodes[node + NEXT], state[FREE] = state[FREE], node
            if is_useful:
                return node


@helper
def turn(ring: Buffer, state: Buffer) -> bool:
    """Go on from an empty bucket to the next that has a node, if there is one."""
    word, bit = state[BUCKET] // WORD_BITS, state[BUCKET] % WORD_BITS
    ring[FILLED + word] &= ~(1 << bit)
    filled = ring[FILLED + word] >> bit << bit
    for _ in range(RING // WORD_BITS):
        if filled:
            state[BUCKET] = word * WORD_BITS + lowest_bit(filled)
            return True
        word = (word + 1) % (RING // WORD_BITS)
        state[LAPS] += word == 0
        filled = ring[FILLED + word]
    return False


@helper
def precedes(nodes: Buffer, a: int, b: int) -> bool:
    # One comparison: the rank counts as half a unit of price.
    return 2 * (nodes[a + PRICE] - nodes[b + PRICE]) < (nodes[a + RANK] < nodes[b + RANK])


@helper
def slot(nodes: Buffer, node: int) -> int:
    rank = nodes[node + RANK]
    return LEADERS + ((nodes[node + PRICE] ^ rank ^ (rank >> CELL_BITS) * 37) & SLOTS - 1)


@helper
def put(ring: Buffer, nodes: Buffer, heap: Buffer, state: Buffer, node: int) -> None:
    """Stack the node on an equal one, so that ties are followed depth first, or let it rise."""
    leader = ring[slot(nodes, node)]
    differs = (
        nodes[leader + PRICE] ^ nodes[node + PRICE] | nodes[leader + RANK] ^ nodes[node + RANK]
    )
    if leader and not differs:
        nodes[node + NEXT], nodes[leader + NEXT] = nodes[leader + NEXT], node
        return
    ring[slot(nodes, node)], nodes[node + NEXT] = node, 0
    place = state[HEAP_SIZE] = state[HEAP_SIZE] + 1
    while place > 1 and not precedes(nodes, heap[place >> 1], node):
        heap[place] = heap[place >> 1]
        place >>= 1
    heap[place] = node


@helper
def take(ring: Buffer, nodes: Buffer, heap: Buffer, state: Buffer) -> int:
    """Take a node stacked on the heap's top, which is at 1; or the top, and let the last sink."""
    top = heap[1]
    stacked = nodes[top + NEXT]
    if stacked:
        nodes[top + NEXT] = nodes[stacked + NEXT]
        return stacked
    ring[slot(nodes, top)] = 0
    size = state[HEAP_SIZE] = state[HEAP_SIZE] - 1
    last, place = heap[size + 1], 1
    while 2 * place <= size:
        child = 2 * place + precedes(nodes, heap[2 * place + 1], heap[2 * place])
        if not precedes(nodes, heap[child], last):
            break
        heap[place], place = heap[child], child
    heap[place] = last
    return top
