"""The priority queue of `dijkstra`: a radix heap with 64 buckets at each level.

Nodes leave in order of their key, which is the f-value of A*, and then of their rank, which breaks
ties. Neither may be negative. No node may be added that precedes the last one taken. A consistent
estimate ensures that of the key, and the caller must ensure it of the rank where keys are equal.

Write the key and the rank as one number in base 64. A node waits at the level of the highest digit
in which it differs from the last node taken, in the bucket for its value of that digit. The first
occupied bucket of the lowest occupied level therefore holds the next node. When it is opened its
other nodes go to lower levels, so a node moves only a few times, however widely the keys vary.

Each bucket is a stack. A new node that equals the last one taken therefore leaves next, so A* goes
depth first through ties. Each move to a lower level reverses a stack, so other ties leave in a
mixed but repeatable order. A stack is a chain of *chunks*, each of which holds several nodes side
by side, for the sake of the CPU's cache. `BestFirstState` has `nodes`, `free` and `unused`.
"""

from gridpath.jit import Buffer, helper
from gridpath.jit.vectors import highest_bit, lowest_bit
from gridpath.kernels.parents import BestFirstState

DIGIT_BITS = 6
BUCKETS = 1 << DIGIT_BITS
RANK_LEVELS = 11  # enough digits for 64 bits. The levels of the key come after these.
LEVELS = 2 * RANK_LEVELS

# The items of a node, in `nodes`. PLACE and PARENT mean nothing to the queue.
KEY, RANK, PLACE, PARENT, NODE_SIZE = range(5)
# A chunk's first slot is a header, which links to the top node of the chunk below, or to the next
# free chunk. `queue.free` heads that list, and the chunks from `queue.unused` on are new. The first
# chunk is never used, so that 0 can mean none.
CHUNK_SIZE = 16 * NODE_SIZE  # a power of two


def room_for(count: int) -> int:
    """Return the most new items of `nodes` that a `dequeue` and `count` of `enqueue` can use."""
    # Besides the full chunks, each bucket may have one that is partly filled. Three more cover
    # rounding down, the chunk that is being emptied, and the one that `enqueue` keeps ready.
    return (count // (CHUNK_SIZE // NODE_SIZE - 1) + LEVELS * BUCKETS + 3) * CHUNK_SIZE


class RadixQueue(BestFirstState):
    buckets: Buffer  # the top node of each bucket that `occupied` marks
    occupied: Buffer  # for each level, a bit for each bucket that has a node
    levels: int  # a bit for each level that has a node
    last_key: int  # of the last node taken
    last_rank: int


@helper
def enqueue(queue: RadixQueue, key: int, rank: int, place: int, parent: int) -> None:
    """Put a node in the bucket where it belongs, given the last node taken."""
    by_key = key != queue.last_key
    number, last = (key, queue.last_key) if by_key else (rank, queue.last_rank)
    digit = highest_bit((number ^ last) | 1) * 43 >> 8  # a quick way to divide 0 to 63 by six
    level, bucket = digit + RANK_LEVELS * by_key, (number >> digit * DIGIT_BITS) & (BUCKETS - 1)
    # The CPU cannot foresee which buckets are empty or full, so masks take the place of branches.
    occupied = queue.occupied[level]
    top = queue.buckets[level * BUCKETS + bucket] & -(occupied >> bucket & 1)
    needs_chunk = -((top == 0) | ((top + NODE_SIZE) % CHUNK_SIZE == 0))
    nodes = queue.nodes
    if not queue.free:
        queue.free, nodes[queue.unused] = queue.unused, 0
        queue.unused += CHUNK_SIZE
    chunk = queue.free
    next_free = nodes[chunk]
    # If no chunk is needed, the next two writes change nothing.
    nodes[chunk] = choose(needs_chunk, top, next_free)
    queue.free = choose(needs_chunk, next_free, chunk)
    node = choose(needs_chunk, chunk, top) + NODE_SIZE
    nodes[node + KEY], nodes[node + RANK] = key, rank
    nodes[node + PLACE], nodes[node + PARENT] = place, parent
    queue.buckets[level * BUCKETS + bucket] = node
    queue.occupied[level] = occupied | signed_bit(bucket)
    queue.levels |= 1 << level


@helper
def choose(mask: int, if_set: int, if_clear: int) -> int:
    """Pick one of two numbers without a branch. `mask` is all ones or 0."""
    return if_clear ^ ((if_clear ^ if_set) & mask)


@helper
def signed_bit(position: int) -> int:
    """Return a word with one bit set. As in any int64, the last bit is the sign."""
    return (-1 if position == BUCKETS - 1 else 1) << position


@helper
def below(queue: RadixQueue, node: int, frees: bool) -> int:
    """Return the node under this one, or 0. With `frees`, free a chunk that this leaves empty."""
    node -= NODE_SIZE
    if node % CHUNK_SIZE:
        return node
    under = queue.nodes[node]
    if frees:
        queue.nodes[node], queue.free = queue.free, node
    return under


@helper
def dequeue(queue: RadixQueue) -> tuple[int, int]:
    """Take the first node into `last_key` and `last_rank`, and return its place and its parent.

    The queue must not be empty.
    """
    nodes, level = queue.nodes, lowest_bit(queue.levels)
    occupied = queue.occupied[level]
    at = level * BUCKETS + lowest_bit(occupied)
    first = top = queue.buckets[at]
    key, rank = nodes[top + KEY], nodes[top + RANK]
    node = below(queue, top, False)
    if node and not level:  # the nodes of such a bucket are all equal
        place, parent = nodes[top + PLACE], nodes[top + PARENT]
        queue.last_rank, queue.buckets[at] = rank, below(queue, top, True)
        return place, parent
    queue.occupied[level] = occupied = occupied ^ signed_bit(lowest_bit(occupied))
    queue.levels ^= (occupied == 0) << level
    while node:  # find the least (key, rank), and of equal ones the lowest in the stack
        # This is (KEY, RANK) <= (key, rank), without a branch.
        is_first = nodes[node + KEY] < key + (nodes[node + RANK] <= rank)
        first = node if is_first else first
        key, rank = nodes[first + KEY], nodes[first + RANK]
        node = below(queue, node, False)
    queue.last_key, queue.last_rank = key, rank
    place, parent, node = nodes[first + PLACE], nodes[first + PARENT], top
    while node:
        if node != first:
            enqueue(
                queue,
                nodes[node + KEY],
                nodes[node + RANK],
                nodes[node + PLACE],
                nodes[node + PARENT],
            )
        node = below(queue, node, True)
    return place, parent
