"""The priority queue of `dijkstra`: a radix heap with 64 buckets at each level.

Nodes leave in order of their key, and then of their rank. No node may be added that precedes the
last one taken, which holds for A* with a consistent estimate.

Write the key and the rank as one number in base 64. A node waits at the level of the highest digit
in which it differs from the last node taken, in the bucket for its value of that digit. The first
bucket of the lowest level therefore holds the next node. When that bucket is opened its other nodes
go down to lower levels, so a node moves only a few times, however widely the keys vary. Equal nodes
leave last in, first out, which makes ties depth first.
"""

from gridpath.jit import Buffer, helper
from gridpath.jit.vectors import highest_bit, lowest_bit
from gridpath.kernels.parents import BestFirstState

DIGIT_BITS = 6
BUCKETS = 1 << DIGIT_BITS
RANK_LEVELS = 11  # enough digits for 64 bits. The levels of the key come after these.
LEVELS = 2 * RANK_LEVELS

# A node, in `nodes`. The queue reads only the first three items.
KEY, RANK, NEXT, PLACE, PARENT, NODE_SIZE = range(6)


class RadixQueue(BestFirstState):
    buckets: Buffer  # the first node of a linked list, for each bucket that `filled` marks
    filled: Buffer  # for each level that `levels` marks, a bit for each bucket that has a node
    levels: int  # a bit for each level that has a node
    last_key: int
    last_rank: int


@helper
def enqueue(queue: RadixQueue, key: int, rank: int, place: int, parent: int) -> None:
    nodes, node = queue.nodes, queue.free
    if node:
        queue.free = nodes[node + NEXT]
    else:
        node = queue.unused
        queue.unused += NODE_SIZE
    nodes[node + KEY], nodes[node + RANK] = key, rank
    nodes[node + PLACE], nodes[node + PARENT] = place, parent
    file_node(queue, node, key, rank)


@helper
def file_node(queue: RadixQueue, node: int, key: int, rank: int) -> None:
    """Put a node in the bucket where it belongs, given the last node taken."""
    by_key = key != queue.last_key
    number, last = (key, queue.last_key) if by_key else (rank, queue.last_rank)
    digit = highest_bit(number ^ last | 1) * 43 >> 8  # divides by DIGIT_BITS
    level, bucket = digit + RANK_LEVELS * by_key, number >> digit * DIGIT_BITS & BUCKETS - 1
    # Nothing is cleared between searches, so these masks hide what an unmarked item still holds.
    filled = queue.filled[level] & -(queue.levels >> level & 1)
    queue.nodes[node + NEXT] = queue.buckets[level * BUCKETS + bucket] & -(filled >> bucket & 1)
    queue.buckets[level * BUCKETS + bucket] = node
    queue.filled[level] = filled | signed_bit(bucket)
    queue.levels |= 1 << level


@helper
def signed_bit(position: int) -> int:
    """Return a word with one bit set. As in any int64, the last bit is the sign."""
    return (-1 if position == BUCKETS - 1 else 1) << position


@helper
def dequeue(queue: RadixQueue) -> int:
    """Take the first node, or return 0 if there is none. The node is freed, but still intact."""
    if not queue.levels:
        return 0
    nodes, level = queue.nodes, lowest_bit(queue.levels)
    filled = queue.filled[level]
    at = level * BUCKETS + lowest_bit(filled)
    first = head = queue.buckets[at]
    node = nodes[head + NEXT]
    if node and not level:  # the nodes of such a bucket are all equal
        queue.buckets[at] = node
    else:
        queue.filled[level] = filled = filled ^ signed_bit(lowest_bit(filled))
        queue.levels ^= (filled == 0) << level
        while node:
            is_lower = nodes[node + RANK] < nodes[first + RANK]
            first = node if nodes[node + KEY] < nodes[first + KEY] + is_lower else first
            node = nodes[node + NEXT]
    queue.last_key, queue.last_rank = nodes[first + KEY], nodes[first + RANK]
    node = head if level else 0
    while node:
        after = nodes[node + NEXT]
        if node != first:
            file_node(queue, node, nodes[node + KEY], nodes[node + RANK])
        node = after
    nodes[first + NEXT], queue.free = queue.free, first
    return first
