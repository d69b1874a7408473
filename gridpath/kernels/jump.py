"""Jump points: the search by detours, crossing the open part of a row in one go.

Assumes: four moves, one start and one goal, no budget, and a board of at least SPAN cells.
Right because: a step along a row and then a vertical one can be swapped, unless a wall is in the
way. So some shortest path turns out of a run along a row only at the first cell past a wall on that
side. Labels are settled by fewest detours, as in `zero_one`.
Costs: a label for each vertical step, and a few instructions for SPAN cells of a row. Among
scattered walls, runs are short and repeat each other, and any other search is quicker.

A node's RANK is the mask of the moves that may follow it, and `marks[cell]` of those already taken.
The tape is that of `zero_one`, with a record for each run's end too, so that it lists every mark.
"""

from gridpath.jit import Buffer, helper
from gridpath.kernels.bits import lowest_bit
from gridpath.kernels.calendar import (
    BUCKET,
    CELL,
    FREE,
    LAPS,
    NEXT,
    NODE_SIZE,
    PARENT,
    RANK,
    RING,
    UNUSED,
    clear,
    enqueue,
    turn,
)
from gridpath.kernels.lanes import SPAN, glance
from gridpath.kernels.protocol import (
    BEGUN,
    BEST,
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
    UNTRACED,
    WORK,
    WRITTEN,
)
from gridpath.kernels.zero_one import BACK

DOWN, RIGHT, UP, LEFT = 1, 2, 4, 8  # bit `move` of a mask; the opposite move is `move ^ 2`
ANY_MOVE = DOWN | RIGHT | UP | LEFT
RUN_ENDED = 16  # times a run's move: the mark of a cell at which such a run has ended
RECORDS = 3  # the most that one label puts on the tape: itself and two runs' ends
CHILDREN = 4  # and in the calendar: one a move
MOST_GAIN = 64  # for a run, so that one empty hall cannot vouch for many repeated runs
LONGEST_RUN = RING // 2  # so that its detours stay within the calendar's lap


def advance(
    tolls: Buffer,
    marks: Buffer,
    stride: int,
    starts: Buffer,
    goals: Buffer,
    ring: Buffer,
    nodes: Buffer,
    tape: Buffer,
    state: Buffer,
) -> int:
    goal = goals[0]
    goal_row, goal_column = divmod(goal, stride)
    if not state[BEGUN]:
        begin(tolls, marks, starts[0], ring, nodes, tape, state)
    while state[WORK] < state[STOP]:
        if state[UNUSED] + CHILDREN * NODE_SIZE > len(nodes):
            return QUEUE_FULL
        if state[WRITTEN] + RECORDS > len(tape):
            return TAPE_FULL
        if not ring[state[BUCKET]] and not turn(ring, state):
            return EXHAUSTED
        detours, settled = state[BUCKET], state[WORK]
        node = ring[detours]
        ring[detours], nodes[node + NEXT], state[FREE] = nodes[node + NEXT], state[FREE], node
        cell = nodes[node + CELL]
        moves = nodes[node + RANK] & ~marks[cell]
        if not moves:
            continue
        marks[cell] |= moves
        record(tape, state, (settled - nodes[node + PARENT]) << CELL_BITS | cell)
        if cell == goal:
            row, column = divmod(starts[0], stride)
            distance = abs(goal_row - row) + abs(goal_column - column)
            state[LENGTH] = distance + 1 + 2 * (state[LAPS] * RING + detours)
            state[BEST] = state[BACK] = 1
            return IMPROVED
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            sign = 1 - (move & 2)
            if move & 1:
                steps = run(tolls, stride, cell, sign, goal)
                near, ahead = cell + sign * steps, goal_column - cell % stride
                onward = forced(tolls, stride, near, sign) if not tolls[near] else 0
                # Two runs the same way overlap only if they end together: count just the first.
                state[GAIN] += min(steps, MOST_GAIN) * (marks[near] & RUN_ENDED << move == 0)
                marks[near] |= RUN_ENDED << move
                record(tape, state, near)
            else:
                steps, onward = 1, LEFT | RIGHT
                near, ahead = cell + sign * stride, goal_row - cell // stride
            if not tolls[near]:
                child = enqueue(ring, nodes, state, detours + max(0, steps - max(0, sign * ahead)))
                nodes[child + CELL], nodes[child + PARENT] = near, settled
                nodes[child + RANK] = onward | 1 << move
    return PAUSED


@helper
def begin(
    tolls: Buffer,
    marks: Buffer,
    start: int,
    ring: Buffer,
    nodes: Buffer,
    tape: Buffer,
    state: Buffer,
) -> None:
    """Wipe the marks of the last search, and queue the start."""
    for i in range(state[WRITTEN]):
        marks[tape[i] & CELL_MASK] = 0
    clear(ring, state)
    state[BEGUN], state[WRITTEN] = 1, 0
    node = enqueue(ring, nodes, state, 0)
    nodes[node + CELL], nodes[node + PARENT] = start, 0
    nodes[node + RANK] = 0 if tolls[start] else ANY_MOVE


@helper
def record(tape: Buffer, state: Buffer, item: int) -> None:
    tape[state[WRITTEN]] = item
    state[WRITTEN] += 1
    state[WORK] += 1


@helper
def run(tolls: Buffer, stride: int, cell: int, sign: int, goal: int) -> int:
    """Count the steps along the row to a wall, the goal, or a cell where a turn is forced."""
    # Ending on a multiple makes the long runs of one row end together.
    most, steps = LONGEST_RUN - sign * cell % LONGEST_RUN, 0
    if sign * (goal - cell) > 0:
        most = min(most, sign * (goal - cell))
    while steps < most:
        at = cell + sign * steps
        above, below = walls_from(tolls, at - stride, sign), walls_from(tolls, at + stride, sign)
        stops = walls_from(tolls, at, sign) | above << 1 & ~above | below << 1 & ~below
        if stops & (1 << SPAN) - 1:
            return min(most, steps + lowest_bit(stops))
        steps += SPAN - 1  # the next glance needs the cell before its first new one
    return most


@helper
def walls_from(tolls: Buffer, cell: int, sign: int) -> int:
    """A `glance` that stays on the board. The border stops a run before the bits it lacks."""
    excess = max(0, cell + SPAN - len(tolls) if sign > 0 else SPAN - 1 - cell)
    return glance(tolls, cell - sign * excess, sign) >> excess


@helper
def forced(tolls: Buffer, stride: int, cell: int, sign: int) -> int:
    """The vertical moves that a wall kept the run from taking one cell earlier."""
    return DOWN * (tolls[cell - sign + stride] != 0) | UP * (tolls[cell - sign - stride] != 0)


def trace(stride: int, tape: Buffer, path: Buffer, state: Buffer) -> int:
    """Follow the parents back through one reel, and write their cells and those between."""
    position, untraced = state[WRITTEN] - state[BACK], state[UNTRACED]
    while untraced and position >= 0:
        cell = tape[position] & CELL_MASK
        gap = path[untraced] - cell if untraced < len(path) else stride
        steps, sign = abs(gap) if abs(gap) < stride else 1, 1 if gap > 0 else -1
        untraced -= steps
        for i in range(steps):
            path[untraced + i] = cell + sign * i
        position -= tape[position] >> CELL_BITS
    state[BACK], state[UNTRACED] = -position, untraced
    return PAUSED if untraced else EXHAUSTED
