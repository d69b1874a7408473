"""Vectorised passes over the anti-diagonals of a map.

Assumes: four moves, one start, and one goal that lies neither above nor left of it.
Right because: a step down or right leads to the next diagonal, and a step up or left to the one
before. A pass visits the diagonals in order, so it takes any number of the first kind and one more
of the second. After pass p each cell holds the most budget left with at most p steps back, and a
path to the goal with p steps back has length distance + 1 + 2p.
Costs: a few instructions for LANES cells, whatever K is. Only blocks beside a change are visited.

Cell (row, column) lives at `(row + column + MARGIN) * stride + row`, so the cells of a diagonal
are side by side, and none depends on another.

The tape has three items for each block that changed: its pass and place, and two masks that say
from which neighbour each lane took its value.
"""

from gridpath.jit import Buffer, helper
from gridpath.kernels.bits import count_bits, lowest_bit
from gridpath.kernels.lanes import LANES, TILE, relax, transpose
from gridpath.kernels.protocol import (
    BEGUN,
    BEST,
    BUDGET,
    EXHAUSTED,
    GAIN,
    IMPROVED,
    LENGTH,
    OWN,
    PAUSED,
    SOLID,
    STOP,
    TAPE_FULL,
    UNTRACED,
    WORK,
    WRITTEN,
    pay,
)

OUTGROWN = 6  # returned when the passes that are exact in this window have been made

MARGIN = 3  # solid diagonals before the first and after the last
STRIP = 64  # diagonals laid out at a time, as the search comes to them
WORD_BLOCKS = 32  # blocks marked in one item of `dirty`
RECORD = 3
MOST_GAIN = 6  # for a unit of work, so that a rich first pass cannot vouch for many poor ones

# Set by the driver. The window's cell (row, column) is on the board at
# ORIGIN + row * ROW_STEP + column * COLUMN_STEP, which can flip it or turn it.
ORIGIN, ROW_STEP, COLUMN_STEP, ROWS, COLUMNS = range(OWN, OWN + 5)
STRIDE, START, GOAL, LAST_PASS = range(OWN + 5, OWN + 9)

PASS, DIAGONAL, LAID = range(OWN + 9, OWN + 12)
# `agenda` is a ring of diagonals with dirty blocks: HEAD to PASS_END now, then to END next pass.
HEAD, PASS_END, END = range(OWN + 12, OWN + 15)
FLOWING = OWN + 15  # whether the last diagonal changed, so that the next is due
TRACED, TRACED_PASS = OWN + 16, OWN + 17


def advance(
    board: Buffer,
    tolls: Buffer,
    spare: Buffer,
    dirty: Buffer,
    agenda: Buffer,
    tape: Buffer | None,
    state: Buffer,
) -> int:
    stride, goal, best, stop = state[STRIDE], state[GOAL], state[BEST], state[STOP]
    blocks = (stride + LANES - 1) // LANES
    words, ring = blocks // WORD_BLOCKS + 1, len(agenda) - 1
    diagonals, goal_diagonal = len(dirty) // words, goal // stride
    if not state[BEGUN]:
        while state[LAID] <= state[START] // stride:
            if state[WORK] >= stop:
                return PAUSED
            state[WORK] += lay(board, tolls, spare, state, diagonals)
        begin(tolls, spare, dirty, agenda, state, words)

    diagonal, flowing, head, end = state[DIAGONAL], state[FLOWING], state[HEAD], state[END]
    work, gain, written, status = state[WORK], state[GAIN], state[WRITTEN], PAUSED
    while work < stop:
        if tape is not None and written + RECORD * blocks > len(tape):
            status = TAPE_FULL
            break
        if flowing:
            diagonal += 1
        else:
            while head < state[PASS_END] and agenda[head & ring] <= diagonal:
                head += 1
            if head == state[PASS_END]:
                status = end_pass(spare, state, end)
                if status != PAUSED:
                    break
            diagonal = agenda[head & ring]
        if diagonal + 1 >= state[LAID]:
            work += lay(board, tolls, spare, state, diagonals)

        changes, work_before = 0, work
        for word in range(words):
            mark = diagonal * words + word
            pending, ahead, behind = dirty[mark], 0, 0
            dirty[mark] = 0
            while pending:
                block = lowest_bit(pending)
                pending &= pending - 1
                at = diagonal * stride + (word * WORD_BLOCKS + block) * LANES
                changed, backward, vertical = relax(spare, tolls, at, stride, best)
                # A change in an end lane also reaches the block beside. `behind` is a bit high.
                ahead |= ((changed != 0) + 2 * (changed < 0)) << block
                behind |= (2 * (changed != 0) + (changed & 1)) << block
                changes += count_bits(changed)
                work += 1
                if tape is not None:
                    tape[written] = state[PASS] * len(spare) + at
                    tape[written + 1], tape[written + 2] = backward, vertical
                    written += RECORD * (changed != 0)
            spread(dirty, mark, word, words, ahead, behind)
        flowing = min(changes, 1)
        agenda[end & ring] = diagonal - 1
        end += flowing
        work += 1
        gain += min(changes, MOST_GAIN * (work - work_before)) * (diagonal <= goal_diagonal)
    state[DIAGONAL], state[FLOWING], state[HEAD], state[END] = diagonal, flowing, head, end
    state[WORK], state[GAIN], state[WRITTEN] = work, gain, written
    return status


@helper
def spread(dirty: Buffer, mark: int, word: int, words: int, ahead: int, behind: int) -> None:
    """Mark blocks on the diagonals after and before the one that owns `dirty[mark]`."""
    dirty[mark + words] |= ahead & (1 << WORD_BLOCKS) - 1
    dirty[mark - words] |= behind >> 1
    if words > 1:
        dirty[mark + words + 1] |= ahead >> WORD_BLOCKS
        if word:
            dirty[mark - words - 1] |= (behind & 1) << WORD_BLOCKS - 1


@helper
def begin(
    tolls: Buffer, spare: Buffer, dirty: Buffer, agenda: Buffer, state: Buffer, words: int
) -> None:
    """Enter the start as if pass 0 had just changed it."""
    diagonal, lane = divmod(state[START], state[STRIDE])
    word, block = divmod(lane // LANES, WORD_BLOCKS)
    spare[state[START]] = max(0, pay(state[BUDGET] + 1, tolls[state[START]], spare))
    ahead, behind = 1 + 2 * (lane % LANES == LANES - 1), 2 + (lane % LANES == 0)
    spread(dirty, diagonal * words + word, word, words, ahead << block, behind << block)
    agenda[0] = diagonal - 1
    state[BEGUN], state[DIAGONAL], state[FLOWING], state[END] = 1, diagonal, 1, 1


@helper
def end_pass(spare: Buffer, state: Buffer, end: int) -> int:
    """Report what the pass found. Return PAUSED if the next pass should simply follow."""
    goal, stride = state[GOAL], state[STRIDE]
    if goal // stride < state[LAID] and spare[goal] > state[BEST]:
        state[BEST], state[TRACED], state[TRACED_PASS] = spare[goal], goal, state[PASS]
        state[LENGTH] = goal // stride - state[START] // stride + 1 + 2 * state[PASS]
        return IMPROVED
    if state[PASS_END] == end:
        return EXHAUSTED
    if state[PASS] == state[LAST_PASS]:
        return OUTGROWN
    state[PASS] += 1
    state[PASS_END] = end
    return PAUSED


@helper
def lay(board: Buffer, tolls: Buffer, spare: Buffer, state: Buffer, diagonals: int) -> int:
    """Copy the next strip of diagonals from the board. Return the work that took."""
    stride, first = state[STRIDE], state[LAID]
    state[LAID] = last = min(first + STRIP, diagonals)
    for i in range(first * stride, last * stride):
        tolls[i] = SOLID
    for i in range(first * stride, last * stride):
        spare[i] = 0
    top = max(0, first - MARGIN - state[COLUMNS] + 1) // TILE * TILE
    bottom = min(state[ROWS], last - MARGIN)
    for row in range(top, bottom, TILE):
        for diagonal in range(first, last, TILE):
            lay_tile(board, tolls, state, row, diagonal)
    return STRIP * (1 + max(0, bottom - top) // LANES)


@helper
def lay_tile(board: Buffer, tolls: Buffer, state: Buffer, top: int, diagonal: int) -> None:
    down, right, stride = state[ROW_STEP], state[COLUMN_STEP], state[STRIDE]
    column = diagonal - MARGIN - top  # of the tile's first cell; each row starts one further left
    inside = top + TILE <= state[ROWS] and TILE - 1 <= column <= state[COLUMNS] - TILE
    if inside and abs(right) == 1:
        flip = (TILE - 1) * (right < 0)  # memory is read upward, so a flipped run starts at its end
        source = state[ORIGIN] + top * down + (column + flip) * right
        target = (diagonal + flip) * stride + top
        transpose(board, source, down - right, tolls, target, stride * right)
        return
    for row in range(top, min(top + TILE, state[ROWS])):
        first = diagonal - MARGIN - row
        source, target = state[ORIGIN] + row * down, (row + MARGIN) * stride + row
        for column in range(max(first, 0), min(first + TILE, state[COLUMNS])):
            tolls[target + column * stride] = board[source + column * right]


def trace(size: int, tape: Buffer, path: Buffer, state: Buffer) -> int:
    """Read one reel backwards, and write the cells of the path that it holds.

    Every label on a shortest path was new in its pass, so its block is on the tape.
    """
    stride, at, this_pass = state[STRIDE], state[TRACED], state[TRACED_PASS]
    position, untraced = state[WRITTEN] - RECORD, state[UNTRACED]
    while True:
        diagonal, row = divmod(at, stride)
        column = diagonal - MARGIN - row
        path[untraced - 1] = state[ORIGIN] + row * state[ROW_STEP] + column * state[COLUMN_STEP]
        lane = row % LANES
        while untraced > 1 and position >= 0 and tape[position] != this_pass * size + at - lane:
            position -= RECORD
        if untraced == 1 or position < 0:
            break
        backward, vertical = tape[position + 1] >> lane & 1, tape[position + 2] >> lane & 1
        at += (stride + vertical) * (2 * backward - 1)
        this_pass -= backward
        untraced -= 1
    state[TRACED], state[TRACED_PASS], state[UNTRACED] = at, this_pass, untraced
    return PAUSED if untraced > 1 else EXHAUSTED
