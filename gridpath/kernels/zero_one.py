"""0-1 breadth-first search: by detours (Hadlock), and within one count of detours by walls.

A *label* is one way to reach a cell. Its `remaining` is its unspent budget plus one. A *detour* is
a step away from the goal, and a *round* settles all the labels with the same number of detours.

Assumes: four moves and one goal, when counting detours.
Right because: a step toward the goal shortens the Manhattan distance by one and any other step
lengthens it by one, so length = distance + 1 + 2 * detours. Labels are settled by fewest detours
and then most budget left, so the first at the goal is the answer.
Costs: O(moves) a label. Ties go depth first, so an easy map is crossed touching little else.

With `stride` 0 no step is a detour. What remains is the classic 0-1 BFS for the fewest walls, which
takes any moves and ends.

A move can spend up to 254, so the classic deque becomes a ring of 256 stacks, one for each value of
`remaining`. Detours wait in a queue for the next round. They join it in falling order of
`remaining`, so it needs no sorting.
"""

from gridpath.jit import Buffer, Kept, helper
from gridpath.kernels.graph import (
    LINK_SIZE,
    LINK_SPEND,
    MOVE_SIZE,
    STEP,
    TARGET,
    corner_allows,
    links_from,
    standing_spend,
)
from gridpath.kernels.labels import after_move
from gridpath.kernels.parents import BestFirstState, record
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

RING = 256
LABEL, PARENT, NEXT, NODE_SIZE = range(4)  # a node, in `nodes`


class ZeroOneState(BestFirstState):
    ring: Buffer  # the first node of a stack, for each `remaining` modulo RING
    stride: Kept  # of the map's rows
    remaining: int  # of the labels being settled
    stacked: int  # how many nodes the ring holds
    # These are linked lists of detours, whose labels have not yet paid for the cell entered.
    due: int  # the first of those that were taken in the last round
    later: int  # the first of those taken in this round
    later_tail: int  # and the last


def advance(state: ZeroOneState) -> int:
    stride, nodes = state.stride, state.nodes
    goal_row, goal_column = divmod(state.goals[0], max(stride, 1))
    start_row, start_column = divmod(state.starts[0], max(stride, 1))
    distance = abs(goal_row - start_row) + abs(goal_column - start_column)
    if not state.begun:
        begin(state)
        state.length = distance + 1
    while state.work < state.stop:
        if state.unused + NODE_SIZE * (len(state.moves) + len(state.link_sources)) > len(nodes):
            return QUEUE_FULL
        if state.written == len(state.tape):
            return TAPE_FULL
        node = next_node(state)
        if not node:
            return EXHAUSTED
        cell, remaining, settled = nodes[node + LABEL] & CELL_MASK, state.remaining, state.work
        state.best_remaining[cell] = remaining
        record(state, cell, settled - nodes[node + PARENT])
        if contains(state.goals, cell):
            state.best, state.back = remaining, 1
            return IMPROVED
        down, right, turn = 0, 0, 0
        if stride:
            down, right = goal_row - cell // stride, goal_column - cell % stride
            turn = abs(down) > abs(right)  # stack the longer way last, to try it first
        for i in range(len(state.moves) // MOVE_SIZE):
            move = i ^ turn  # the four moves are down, right, up, left
            near = cell + state.moves[move * MOVE_SIZE + STEP]
            new = after_move(state, remaining, cell, move * MOVE_SIZE, near)
            is_useful = new > max(state.best_remaining[near], state.best)
            if is_useful and corner_allows(state, cell, move * MOVE_SIZE):
                to_goal = right if move & 1 else down
                child = new_node(state, settled)
                if stride and (-to_goal if move & 2 else to_goal) <= 0:
                    postpone(state, child, remaining << CELL_BITS | near)
                else:
                    stack(state, child, near, new)
        first, end = links_from(state, cell)
        for link in range(first, end):
            new = remaining - state.links[link * LINK_SIZE + LINK_SPEND]
            if new > 0:
                stack(state, new_node(state, settled), state.links[link * LINK_SIZE + TARGET], new)
    return PAUSED


@helper
def begin(state: ZeroOneState) -> None:
    """Clear the counters of the last search, whose labels are all on the tape. Queue the starts."""
    for i in range(state.written):
        state.best_remaining[state.tape[i] & CELL_MASK] = 0
    for i in range(RING):
        state.ring[i] = 0
    state.begun, state.unused = 1, NODE_SIZE
    state.written = 0
    for i in range(len(state.starts)):
        postpone(state, new_node(state, 0), state.budget + 1 << CELL_BITS | state.starts[i])
    state.due, state.later = state.later, 0


@helper
def next_node(state: ZeroOneState) -> int:
    """Take the next label that improves its cell, or return 0. The node is freed but intact."""
    nodes = state.nodes
    while True:
        remaining, due = state.remaining, state.due
        node = state.ring[remaining % RING]
        if node:
            state.ring[remaining % RING] = nodes[node + NEXT]
            state.stacked -= 1
            nodes[node + NEXT], state.free = state.free, node
            if remaining > max(state.best_remaining[nodes[node + LABEL] & CELL_MASK], state.best):
                return node
        elif due and nodes[due + LABEL] >> CELL_BITS == remaining:
            state.due, cell = nodes[due + NEXT], nodes[due + LABEL] & CELL_MASK
            new = remaining - standing_spend(state, cell)
            if new > 0:
                stack(state, due, cell, new)
        elif state.stacked:
            state.remaining -= 1
        elif due:
            state.remaining = nodes[due + LABEL] >> CELL_BITS
        elif state.later:
            state.due, state.later = state.later, 0
            state.length += 2
        else:
            return 0


@helper
def new_node(state: ZeroOneState, parent: int) -> int:
    node = state.free
    if node:
        state.free = state.nodes[node + NEXT]
    else:
        node = state.unused
        state.unused += NODE_SIZE
    state.nodes[node + PARENT] = parent
    return node


@helper
def stack(state: ZeroOneState, node: int, cell: int, remaining: int) -> None:
    """Add a label to this round."""
    state.nodes[node + LABEL], state.nodes[node + NEXT] = cell, state.ring[remaining % RING]
    state.ring[remaining % RING] = node
    state.stacked += 1


@helper
def postpone(state: ZeroOneState, node: int, label: int) -> None:
    """Add a label to the next round."""
    state.nodes[node + LABEL], state.nodes[node + NEXT] = label, 0
    if state.later:
        state.nodes[state.later_tail + NEXT] = node
    else:
        state.later = node
    state.later_tail = node
