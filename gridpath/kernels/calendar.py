"""The priority queue of `dijkstra`, a calendar queue: by price, then rank.

A ring of buckets, each a short range of prices, holds what waits. Only the current bucket is put in
order, by a heap in which equal nodes share one place. Waiting prices lie within half a lap of each
other, so they are kept modulo one lap, and a path's total may be of any size.
"""

from gridpath.jit import Buffer, Kept, helper
from gridpath.jit.vectors import lowest_bit
from gridpath.kernels.parents import BestFirstState
from gridpath.kernels.protocol import CELL_BITS

RING, WORD_BITS, SLOTS = 1024, 32, 256

# A node, in `nodes`. Its RANK is `walls << CELL_BITS | steps`.
PRICE, RANK, CELL, PARENT, NEXT, NODE_SIZE = range(6)


class Calendar(BestFirstState):
    shift: Kept  # a bucket spans 1 << shift prices
    filled: Buffer  # a bit for each bucket that has a node
    bucket: int
    laps: int
    heap: Buffer  # its top is at 1
    heap_size: int
    leaders: Buffer  # by a hash, the nodes in the heap that their equals may join


@helper
def clear(queue: Calendar) -> None:
    for i in range(RING):
        queue.ring[i] = 0
    for i in range(RING // WORD_BITS):
        queue.filled[i] = 0
    for i in range(SLOTS):
        queue.leaders[i] = 0
    queue.unused = NODE_SIZE


@helper
def enqueue(queue: Calendar, price: int, rank: int, cell: int, parent: int) -> None:
    """Put a new node in the bucket for its price."""
    price &= (RING << queue.shift) - 1
    nodes, node, bucket = queue.nodes, queue.free, price >> queue.shift
    if node:
        queue.free = nodes[node + NEXT]
    else:
        node = queue.unused
        queue.unused += NODE_SIZE
    nodes[node + PRICE], nodes[node + RANK] = price, rank
    nodes[node + CELL], nodes[node + PARENT] = cell, parent
    nodes[node + NEXT], queue.ring[bucket] = queue.ring[bucket], node
    queue.filled[bucket // WORD_BITS] |= 1 << bucket % WORD_BITS


@helper
def next_node(queue: Calendar) -> int:
    """Take the next label that improves its cell, or return 0. The node is freed but intact."""
    nodes = queue.nodes
    while True:
        node = queue.ring[queue.bucket]
        is_new = node != 0
        if is_new:
            queue.ring[queue.bucket] = nodes[node + NEXT]
        elif queue.heap_size:
            node = take(queue)
        elif next_bucket(queue):
            continue
        else:
            return 0
        remaining = queue.budget + 1 - (nodes[node + RANK] >> CELL_BITS)
        is_useful = remaining > max(queue.best_remaining[nodes[node + CELL]], queue.best)
        if is_useful and is_new:
            put(queue, node)
        else:
            nodes[node + NEXT], queue.free = queue.free, node
            if is_useful:
                return node


@helper
def next_bucket(queue: Calendar) -> bool:
    """Go on from an empty bucket to the next that has a node, if there is one."""
    word, bit = queue.bucket // WORD_BITS, queue.bucket % WORD_BITS
    queue.filled[word] &= ~(1 << bit)
    filled = queue.filled[word] >> bit << bit
    for _ in range(RING // WORD_BITS):
        if filled:
            queue.bucket = word * WORD_BITS + lowest_bit(filled)
            return True
        word = (word + 1) % (RING // WORD_BITS)
        queue.laps += word == 0
        filled = queue.filled[word]
    return False


@helper
def precedes(nodes: Buffer, a: int, b: int) -> bool:
    # One comparison: the rank counts as half a unit of price.
    return 2 * (nodes[a + PRICE] - nodes[b + PRICE]) < (nodes[a + RANK] < nodes[b + RANK])


@helper
def slot(nodes: Buffer, node: int) -> int:
    rank = nodes[node + RANK]
    return (nodes[node + PRICE] ^ rank ^ (rank >> CELL_BITS) * 37) & SLOTS - 1


@helper
def put(queue: Calendar, node: int) -> None:
    """Stack the node on an equal one, so that ties are followed depth first, or let it rise."""
    nodes, heap = queue.nodes, queue.heap
    leader = queue.leaders[slot(nodes, node)]
    differs = (
        nodes[leader + PRICE] ^ nodes[node + PRICE] | nodes[leader + RANK] ^ nodes[node + RANK]
    )
    if leader and not differs:
        nodes[node + NEXT], nodes[leader + NEXT] = nodes[leader + NEXT], node
        return
    queue.leaders[slot(nodes, node)], nodes[node + NEXT] = node, 0
    place = queue.heap_size = queue.heap_size + 1
    while place > 1 and not precedes(nodes, heap[place >> 1], node):
        heap[place] = heap[place >> 1]
        place >>= 1
    heap[place] = node


@helper
def take(queue: Calendar) -> int:
    """Take a node stacked on the heap's top; or the top, and let the last sink."""
    nodes, heap = queue.nodes, queue.heap
    top = heap[1]
    stacked = nodes[top + NEXT]
    if stacked:
        nodes[top + NEXT] = nodes[stacked + NEXT]
        return stacked
    queue.leaders[slot(nodes, top)] = 0
    size = queue.heap_size = queue.heap_size - 1
    last, place = heap[size + 1], 1
    while 2 * place <= size:
        child = 2 * place + precedes(nodes, heap[2 * place + 1], heap[2 * place])
        if not precedes(nodes, heap[child], last):
            break
        heap[place], place = heap[child], child
    heap[place] = last
    return top
