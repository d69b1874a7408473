"""Jump point search (Harabor and Grastien): A* whose nodes are the cells where a path may turn.

A *price* is a cost as a whole number, and a node's *key* is its price plus its estimate. Nodes are
found by position in a hash table. The map is read as one bit a cell, set where it is blocked.

Assumes: octile moves that cut no corner, no costs, no budget, and one start and one goal.
Right because: of equal paths it is enough to follow those that take their diagonals first, and
these leave a straight line only just past a blocked cell beside it. A jump may stop anywhere short
of that if it leaves a node there. The heap may round its keys, since a node that improves is
queued again, and the search ends only when no key is below the goal's exact price.
Costs: a heap operation for each jump point, and three loads for each 56 cells scanned.
"""

from gridpath.jit import Buffer, Kept, helper
from gridpath.jit.vectors import load_word, lowest_bit
from gridpath.kernels.heap import pop, push
from gridpath.kernels.protocol import CELL_BITS, CELL_MASK, EXHAUSTED, IMPROVED, PAUSED, QUEUE_FULL
from gridpath.kernels.routes import RouteState, write_cell

# Headings go clockwise from east, so the odd ones are diagonal. These two tables have two bits
# for each heading, which hold one more than the rows or the columns that it goes. See `along`.
DOWNS, RIGHTS = 0b00_00_00_01_10_10_10_01, 0b10_01_00_00_00_01_10_10
EVERY_WAY = 8  # takes the place of a heading at the start
CLOSED = 9  # takes the place of a heading once a node has been expanded
STRAIGHT_WAYS, DIAGONAL_WAYS = 0b01010101, 0b10101010  # masks with a bit for each heading

# A node. PLACE is `row << CELL_BITS | column`, KEY is its price plus its estimate, ARRIVAL is
# `parent << 4 | heading`, and NEXT is the node after it in its bucket.
PLACE, KEY, ARRIVAL, NEXT, NODE_SIZE = range(5)
GOAL = 1  # the goal is the first node, since node 0 marks the end of a bucket
NODE_BITS = 24  # a heap entry is a rounded key and then a node, the newest first
NODE_MASK = (1 << NODE_BITS) - 1
BUCKET_BITS = 2  # cells side by side share a bucket, which keeps the table small

SPAN = 56  # cells scanned at once: what a 64-bit load is sure to hold past its first byte
SPAN_MASK = (1 << SPAN) - 1

# So that a short query on open ground does not scan the whole map, jumps are cut short.
LEAST_REACH = 2 * SPAN  # a straight one may go this much further than the ends are apart
LEAST_SLACK = 4  # a diagonal one may add this many steps to its key, and a share of the key
SLACK_SHIFT = 4  # that share is a sixteenth


class JumpState(RouteState):
    bits: Buffer  # the map, once for each straight heading, so that a step ahead is the next bit
    # For each straight heading: the first cell's bit, and how many bits on are the next row, the
    # next column and the cell on the right hand. `engine/bit_rows.py` makes both.
    axes: Buffer
    far: Kept  # more than any shortest path costs, so no key need reach it
    shift: Kept  # low bits of a key that the heap has no room for

    nodes: Buffer
    node_count: Kept  # the next search empties the buckets of these nodes
    buckets: Buffer  # the hash table: the first node of each bucket
    room: Kept  # the most nodes that expanding one node can make

    goal_row: int
    goal_column: int
    goal_bits: Buffer  # where the goal is, for each straight heading
    reach: int  # how far a straight jump may go
    parent: int  # the node being expanded
    effort: int  # the work spent on that node, in eighths of a unit
    expanded: int  # how many nodes have been expanded
    scanned: int  # how many cells have been scanned
    meetings: int  # how often a jump has landed on a node that another had reached
    diagonals: int  # the diagonal steps of the traced path


@helper
def begin(state: JumpState) -> None:
    """Empty the buckets that the last search used, and take in the next query's ends."""
    nodes = state.nodes
    for node in range(GOAL, state.node_count):
        place = nodes[node * NODE_SIZE + PLACE]
        state.buckets[bucket_of(state, place >> CELL_BITS, place & CELL_MASK)] = 0
    state.begun, state.node_count = 1, GOAL
    start, goal = state.starts[0], state.goals[0]
    row, column = divmod(goal - state.origin, state.stride)
    state.goal_row, state.goal_column = row, column
    for heading in range(4):
        state.goal_bits[heading] = bit_of(state, 2 * heading, row, column)
    node_at(state, row, column)
    if state.tolls[start] | state.tolls[goal] == 0:
        row, column = divmod(start - state.origin, state.stride)
        state.reach = LEAST_REACH + abs(row - state.goal_row) + abs(column - state.goal_column)
        relax(state, row, column, 0, EVERY_WAY)


def advance(state: JumpState) -> int:
    if not state.begun:
        begin(state)
    nodes = state.nodes
    while state.heap_size:
        best = nodes[GOAL * NODE_SIZE + KEY]
        if state.heap[1] >> NODE_BITS << state.shift >= best:
            break
        if state.work >= state.stop:
            return PAUSED
        has_room = (state.node_count + state.room) * NODE_SIZE <= len(nodes)
        if not has_room or state.heap_size + state.room >= len(state.heap):
            return QUEUE_FULL
        state.parent = NODE_MASK - (pop(state) & NODE_MASK)
        at = state.parent * NODE_SIZE
        arrival, key, place = nodes[at + ARRIVAL], nodes[at + KEY], nodes[at + PLACE]
        if arrival & 15 != CLOSED and key < best:
            nodes[at + ARRIVAL] = arrival & ~15 | CLOSED
            expand(state, place >> CELL_BITS, place & CELL_MASK, key, arrival & 15)
    state.price = nodes[GOAL * NODE_SIZE + KEY]
    return IMPROVED if state.price < state.far else EXHAUSTED


@helper
def expand(state: JumpState, row: int, column: int, key: int, arrival: int) -> None:
    price = key - estimate(state, row, column)
    ways = headings_to_try(state, row, column, arrival)
    state.effort = 0
    straights, diagonals = ways & STRAIGHT_WAYS, ways & DIAGONAL_WAYS
    while straights:
        heading = lowest_bit(straights)
        straights &= straights - 1
        jump(state, row, column, price, heading, bit_of(state, heading, row, column))
    most_key = key + LEAST_SLACK * state.straight + (key >> SLACK_SHIFT)
    while diagonals:
        heading = lowest_bit(diagonals)
        diagonals &= diagonals - 1
        jump_diagonally(state, row, column, price, heading, most_key)
    state.work += 1 + (state.effort >> 3)
    state.expanded += 1


@helper
def headings_to_try(state: JumpState, row: int, column: int, arrival: int) -> int:
    """Return a bit for each heading in which a path with this arrival may have to leave."""
    if arrival == EVERY_WAY:
        return 255
    # The five bits go from a right angle to the left, to one to the right. After a diagonal
    # step, the middle three are needed.
    ways = 0b01110
    if not arrival & 1:  # a straight path turns only to a side that was blocked one step back
        behind, side = bit_of(state, arrival, row, column) - 1, state.axes[2 * arrival + 3]
        left, right = bits_from(state, behind - side), bits_from(state, behind + side)
        is_open = ~bits_from(state, behind) >> 2 & 1
        to_left, to_right = left & ~left >> 1 & 1, right & ~right >> 1 & 1
        ways = to_left | is_open << 2 | to_right << 4
        ways |= (to_left & is_open & ~left >> 2) << 1 | (to_right & is_open & ~right >> 2) << 3
    return ways * 0x10101 << arrival >> 10 & 255  # rotates the middle bit to `arrival`


@helper
def jump(state: JumpState, row: int, column: int, price: int, heading: int, bit: int) -> None:
    """Scan straight ahead from a cell, for the goal or a cell just past a blocked one beside it."""
    bits, side = state.bits, state.axes[2 * heading + 3] >> 3  # in bytes, as `at` is
    at, length = bit >> 3, 0
    while True:
        left, right = load_word(bits, at - side), load_word(bits, at + side)
        ahead = load_word(bits, at) >> 1
        stops = (ahead | left & ~left >> 1 | right & ~right >> 1) >> (bit & 7) & SPAN_MASK
        state.effort += 1
        if stops or length >= state.reach:
            break
        at, length = at + SPAN // 8, length + SPAN
    last = lowest_bit(stops | 1 << SPAN - 1)
    length += last + 1
    state.scanned += length
    to_goal = state.goal_bits[heading >> 1] - bit
    if 0 < to_goal <= length:
        length = to_goal
    elif ahead >> (bit & 7) + last & 1:  # the scan ran into a blocked cell
        return
    row, column = row + length * along(DOWNS, heading), column + length * along(RIGHTS, heading)
    relax(state, row, column, price + length * state.straight, heading)


@helper
def jump_diagonally(
    state: JumpState, row: int, column: int, price: int, heading: int, most_key: int
) -> None:
    """Jump both straight ways from each cell of a diagonal. Those cells need no nodes."""
    left, right = heading - 1, heading + 1 & 7
    left_bit, right_bit = bit_of(state, left, row, column), bit_of(state, right, row, column)
    left_side, right_side = state.axes[2 * left + 3], state.axes[2 * right + 3]
    while not (bits_from(state, left_bit) | bits_from(state, left_bit + left_side)) & 3:
        row, column = row + along(DOWNS, heading), column + along(RIGHTS, heading)
        left_bit, right_bit = left_bit + left_side + 1, right_bit - right_side + 1
        price += state.diagonal
        rest = estimate(state, row, column)
        if price + rest > most_key or not rest:
            relax(state, row, column, price, heading)
            return
        jump(state, row, column, price, left, left_bit)
        jump(state, row, column, price, right, right_bit)


@helper
def relax(state: JumpState, row: int, column: int, price: int, heading: int) -> None:
    node, key = node_at(state, row, column), price + estimate(state, row, column)
    at = node * NODE_SIZE
    state.effort += 2
    state.meetings += state.nodes[at + KEY] < state.far
    if key < state.nodes[at + KEY]:
        state.nodes[at + KEY], state.nodes[at + ARRIVAL] = key, state.parent << 4 | heading
        push(state, key >> state.shift << NODE_BITS | NODE_MASK - node)


@helper
def node_at(state: JumpState, row: int, column: int) -> int:
    """Find a cell's node, or else make it."""
    nodes, bucket, place = state.nodes, bucket_of(state, row, column), row << CELL_BITS | column
    node = state.buckets[bucket]
    while node and nodes[node * NODE_SIZE + PLACE] != place:
        node = nodes[node * NODE_SIZE + NEXT]
    if not node:
        node, at = state.node_count, state.node_count * NODE_SIZE
        nodes[at + PLACE], nodes[at + KEY], nodes[at + ARRIVAL] = place, state.far, CLOSED
        nodes[at + NEXT] = state.buckets[bucket]
        state.buckets[bucket], state.node_count = node, node + 1
    return node


def trace(state: JumpState) -> int:
    """Write the path to the goal, and count its diagonal steps."""
    nodes = state.nodes
    node = nodes[GOAL * NODE_SIZE + ARRIVAL] >> 4
    state.diagonals = 0
    if 2 * (state.price // state.straight) + 2 > state.path_at:
        return QUEUE_FULL
    write_cell(state, state.goal_row, state.goal_column, False)
    while node:
        trace_leg(state, nodes[node * NODE_SIZE + PLACE])
        node = nodes[node * NODE_SIZE + ARRIVAL] >> 4
    return EXHAUSTED


@helper
def trace_leg(state: JumpState, place: int) -> None:
    """Write the cells back to a parent node. A jump from it took its diagonal steps first."""
    row, column = place >> CELL_BITS, place & CELL_MASK
    down, across = state.path[state.path_at] - row, state.path[state.path_at + 1] - column
    rise, run = down >> 63 | 1, across >> 63 | 1  # their signs
    down, across = abs(down), abs(across)
    step = max(down, across)
    while step:
        step -= 1
        write_cell(state, row + rise * min(step, down), column + run * min(step, across), False)
    state.diagonals += min(down, across)


@helper
def estimate(state: JumpState, row: int, column: int) -> int:
    """Return the octile distance to the goal, as a price."""
    down, across = abs(row - state.goal_row), abs(column - state.goal_column)
    return abs(down - across) * state.straight + min(down, across) * state.diagonal


@helper
def along(axis: int, heading: int) -> int:
    """Return how many rows (for DOWNS) or columns (for RIGHTS) a step in this heading goes."""
    return (axis >> 2 * heading & 3) - 1


@helper
def bit_of(state: JumpState, heading: int, row: int, column: int) -> int:
    """Return a position's bit in the copy of the map for a straight heading."""
    axes, at = state.axes, 2 * heading
    return axes[at] + row * axes[at + 1] + column * axes[at + 2]


@helper
def bits_from(state: JumpState, bit: int) -> int:
    """Return a word whose lowest bit is this one."""
    return load_word(state.bits, bit >> 3) >> (bit & 7)


@helper
def bucket_of(state: JumpState, row: int, column: int) -> int:
    return row * state.stride + column >> BUCKET_BITS
