"""0-1 breadth-first search: by detours (Hadlock), and within one count of detours by walls.

Assumes: four moves and one goal, when counting detours.
Right because: a step toward the goal shortens the Manhattan distance by one and any other step
lengthens it by one, so length = distance + 1 + 2 * detours. Labels are settled by fewest detours
and then most budget left, so the first at the goal is the answer.
Costs: O(moves) a label. Ties go depth first, so an easy map is crossed touching little else.

With STRIDE 0 no step is a detour. What remains is the classic 0-1 BFS for the fewest walls, which
takes any moves and ends.

A toll can be up to 254, so the classic deque is a ring of 256 stacks, one for each `left`. Detours
wait in a queue for the next round; they join it in falling order of `left`, so it needs no sort.
The tape holds each settled label's cell, and how many records back its parent is.
"""

from gridpath.jit import Buffer, helper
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

RING = 256
# Stacks and queues are linked lists of nodes, each three items of `nodes`. Node 0 means none.
LABEL, PARENT, NEXT, NODE_SIZE = 0, 1, 2, 3

STRIDE = OWN  # of the board's rows, set by the driver
LEFT = OWN + 1  # of the labels being settled
STACKED = OWN + 2  # how many nodes the ring holds
DUE = OWN + 3  # detours taken in the last round, their tolls not yet paid
LATER = OWN + 4  # detours taken in this round
LATER_TAIL = OWN + 5
FREE = OWN + 6  # nodes to use again
UNUSED = OWN + 7  # where the nodes never used begin
BACK = OWN + 8  # how far before the end of the unread tape `trace` finds its next label


def advance(
    tolls: Buffer,
    spare: Buffer,
    steps: Buffer,
    sides: Buffer | None,
    starts: Buffer,
    goals: Buffer,
    ring: Buffer,
    nodes: Buffer,
    tape: Buffer,
    state: Buffer,
) -> int:
    stride = state[STRIDE]
    goal_row, goal_column = divmod(goals[0], max(stride, 1))
    start_row, start_column = divmod(starts[0], max(stride, 1))
    distance = abs(goal_row - start_row) + abs(goal_column - start_column)
    if not state[BEGUN]:
        begin(spare, starts, ring, nodes, tape, state)
        state[LENGTH] = distance + 1
    while state[WORK] < state[STOP]:
        if state[UNUSED] + NODE_SIZE * len(steps) > len(nodes):
            return QUEUE_FULL
        if state[WRITTEN] == len(tape):
            return TAPE_FULL
        node = next_node(tolls, spare, ring, nodes, state)
        if not node:
            return EXHAUSTED
        cell, left, settled = nodes[node + LABEL] & CELL_MASK, state[LEFT], state[WORK]
        spare[cell] = left
        tape[state[WRITTEN]] = (settled - nodes[node + PARENT]) << CELL_BITS | cell
        state[WRITTEN] += 1
        state[WORK] += 1
        if contains(goals, cell):
            state[BEST], state[BACK] = left, 1
            return IMPROVED
        down, right, turn = 0, 0, 0
        if stride:
            down, right = goal_row - cell // stride, goal_column - cell % stride
            state[GAIN] = max(state[GAIN], distance - abs(down) - abs(right))
            turn = abs(down) > abs(right)  # stack the longer way last, to try it first
        for i in range(len(steps)):
            move = i ^ turn  # the four moves are down, right, up, left
            near = cell + steps[move]
            new = pay(left, tolls[near], spare)
            if new > max(spare[near], state[BEST]) and corner_allows(tolls, sides, cell, move):
                ahead = right if move & 1 else down
                child = new_node(nodes, state, settled)
                if stride and (-ahead if move & 2 else ahead) <= 0:
                    postpone(nodes, state, child, left << CELL_BITS | near)
                else:
                    stack(ring, nodes, state, child, near, new)
    return PAUSED


@helper
def begin(
    spare: Buffer, starts: Buffer, ring: Buffer, nodes: Buffer, tape: Buffer, state: Buffer
) -> None:
    """Wipe the marks of the last search, whose labels are all on the tape, and queue the starts."""
    for i in range(state[WRITTEN]):
        spare[tape[i] & CELL_MASK] = 0
    for i in range(RING):
        ring[i] = 0
    state[BEGUN], state[UNUSED] = 1, NODE_SIZE
    state[WRITTEN] = state[LEFT] = state[STACKED] = state[LATER] = state[FREE] = 0
    for i in range(len(starts)):
        label = state[BUDGET] + 1 << CELL_BITS | starts[i]
        postpone(nodes, state, new_node(nodes, state, 0), label)
    state[DUE], state[LATER] = state[LATER], 0


@helper
def next_node(tolls: Buffer, spare: Buffer, ring: Buffer, nodes: Buffer, state: Buffer) -> int:
    """Take the next label that improves its cell, or return 0. The node is freed but intact."""
    while True:
        left, due = state[LEFT], state[DUE]
        node = ring[left % RING]
        if node:
            ring[left % RING] = nodes[node + NEXT]
            state[STACKED] -= 1
            nodes[node + NEXT], state[FREE] = state[FREE], node
            if left > max(spare[nodes[node + LABEL] & CELL_MASK], state[BEST]):
                return node
        elif due and nodes[due + LABEL] >> CELL_BITS == left:
            state[DUE], cell = nodes[due + NEXT], nodes[due + LABEL] & CELL_MASK
            new = pay(left, tolls[cell], spare)
            if new > 0:
                stack(ring, nodes, state, due, cell, new)
        elif state[STACKED]:
            state[LEFT] = left - 1
        elif due:
            state[LEFT] = nodes[due + LABEL] >> CELL_BITS
        elif state[LATER]:
            state[DUE], state[LATER] = state[LATER], 0
            state[LENGTH] += 2
        else:
            return 0


@helper
def new_node(nodes: Buffer, state: Buffer, parent: int) -> int:
    node = state[FREE]
    if node:
        state[FREE] = nodes[node + NEXT]
    else:
        node = state[UNUSED]
        state[UNUSED] += NODE_SIZE
    nodes[node + PARENT] = parent
    return node


@helper
def stack(ring: Buffer, nodes: Buffer, state: Buffer, node: int, cell: int, left: int) -> None:
    nodes[node + LABEL], nodes[node + NEXT] = cell, ring[left % RING]
    ring[left % RING] = node
    state[STACKED] += 1


@helper
def postpone(nodes: Buffer, state: Buffer, node: int, label: int) -> None:
    nodes[node + LABEL], nodes[node + NEXT] = label, 0
    if state[LATER]:
        nodes[state[LATER_TAIL] + NEXT] = node
    else:
        state[LATER] = node
    state[LATER_TAIL] = node


def trace(tape: Buffer, path: Buffer, state: Buffer) -> int:
    """Follow the parents back through one reel, and write their cells."""
    position, untraced = state[WRITTEN] - state[BACK], state[UNTRACED]
    while untraced and position >= 0:
        untraced -= 1
        path[untraced] = tape[position] & CELL_MASK
        position -= tape[position] >> CELL_BITS
    state[BACK], state[UNTRACED] = -position, untraced
    return PAUSED if untraced else EXHAUSTED
