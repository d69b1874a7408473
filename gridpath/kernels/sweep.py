"""Find a shortest path by vectorised passes over the anti-diagonals of a map.

Each cell has a *counter*: the most budget that a path to it has left, plus one, or 0 if it has not
been reached. A *block* is LANES neighbouring cells of one diagonal, which make one vector. The
search sees a *window* of the map, flipped or turned so that the goal lies down and to the right.

Assumes: four moves, one start, and one goal that lies neither above nor left of it.
Right because: a step down or right leads to the next diagonal, and a step up or left to the one
before. A pass visits the diagonals in order, so it takes any number of the first kind and one more
of the second. After pass p each cell holds the most budget left with at most p steps back, and a
path to the goal with p steps back has length distance + 1 + 2p.
Costs: a few instructions for a block, whatever K is. Only blocks beside a change are visited.

Cell (row, column) lives at `(row + column + MARGIN) * stride + row`, so the cells of a diagonal are
side by side, and none depends on another. To *lay out* a diagonal is to copy it there.

The *tape* takes the place of parent pointers. It has a record for each block that changed: its pass
and place, and two masks that say from which neighbour each cell took its value.
"""

from typing import Annotated

from gridpath.jit import Buffer, Vector, helper
from gridpath.jit.vectors import (
    bits,
    count_bits,
    excess,
    load,
    lowest_bit,
    maximum,
    prefetch,
    select,
    store,
    transpose,
)
from gridpath.kernels.labels import LabelState, after_toll
from gridpath.kernels.protocol import (
    EXHAUSTED,
    IMPROVED,
    OUTGROWN,
    PAUSED,
    SOLID,
    TAPE_FULL,
)

LANES = 64  # cells of a block; LLVM splits them over whatever registers the CPU has
SQUARE = 16  # the side of what is transposed at once
MARGIN = 3  # solid diagonals before the first and after the last
STRIP = 64  # diagonals laid out at a time, as the search comes to them
LOOKAHEAD = 4  # diagonals to prefetch, since a change tends to run on through the same block
WORD_BLOCKS = 32  # blocks marked in one item of `dirty`
RECORD = 3  # the items of one record on the tape


class SweepState(LabelState):
    # The window's cell (row, column) is in `tolls` at corner + row * row_step + column *
    # column_step, which can flip it or turn it.
    corner: int
    row_step: int
    column_step: int
    rows: int
    columns: int

    diagonals: int
    stride: int  # from one diagonal to the next
    start: int  # this and `goal` are places in the layout by diagonals
    goal: int
    laid_tolls: Buffer  # the tolls by diagonals, as `best_remaining` is
    laid: int  # how many diagonals have been laid out
    floor: Vector  # a counter must beat this: 0, or the maximum in lanes that a thin map lacks
    square_row: Vector  # only its type matters, which is that of one row of a transposed square
    tape: Annotated[Buffer | None, "int64"]

    this_pass: int
    last_pass: int  # the last pass whose paths are sure to lie within the window
    current: int  # the diagonal being relaxed
    flowing: int  # whether the last diagonal changed, so that the next is due
    dirty: Buffer  # a bit for each block beside a change
    words: int  # how many items of `dirty` each diagonal has
    # This is a ring of dirty diagonals. Those from `head` to `pass_end` are due in this pass, and
    # those from there to `end` in the next.
    agenda: Buffer
    head: int
    pass_end: int
    end: int

    traced: int  # the place that `trace` has come back to
    traced_pass: int  # the pass in which the path reached it


def advance(state: SweepState) -> int:
    stride, agenda, ring = state.stride, state.agenda, len(state.agenda) - 1
    blocks, goal_diagonal = (stride + LANES - 1) // LANES, state.goal // stride
    floor = maximum(state.floor, state.best)
    while state.work < state.stop:
        if state.laid <= state.current + 2:
            lay_strip(state)
            if not state.begun:
                begin(state)
                continue
        if state.tape is not None and state.written + RECORD * blocks > len(state.tape):
            return TAPE_FULL
        if state.flowing:
            state.current += 1
        else:
            while state.head < state.pass_end and agenda[state.head & ring] <= state.current:
                state.head += 1
            if state.head == state.pass_end:
                status = end_pass(state)
                if status != PAUSED:
                    return status
            state.current = agenda[state.head & ring]

        changes, work = 0, 1
        for word in range(state.words):
            mark = state.current * state.words + word
            pending, ahead, behind = state.dirty[mark], 0, 0
            state.dirty[mark] = 0
            while pending:
                block = lowest_bit(pending)
                pending &= pending - 1
                at = state.current * stride + (word * WORD_BLOCKS + block) * LANES
                changed = relax(state, at, floor)
                # Mark the blocks to visit on the next diagonal and on the one before. A change in
                # the first or last lane (the sign bit) also reaches the block beside. `behind` is
                # shifted up by one bit, to make room for the block before this word's first.
                ahead |= ((changed != 0) + 2 * (changed < 0)) << block
                behind |= (2 * (changed != 0) + (changed & 1)) << block
                changes += count_bits(changed)
                work += 1
            mark_dirty(state, mark, word, ahead, behind)
        state.flowing = changes != 0
        agenda[state.end & ring] = state.current - 1
        state.end += state.flowing
        state.work += work
        state.labels += changes * (state.current <= goal_diagonal)
    return PAUSED


@helper
def relax(state: SweepState, at: int, floor: Vector) -> int:
    """Give each cell of a block the best that its four neighbours offer, if that beats `floor`.

    Return a bit for each cell that changed.
    """
    counters, before, after = state.best_remaining, at - state.stride, at + state.stride
    prefetch(counters, at + LOOKAHEAD * state.stride)
    prefetch(state.laid_tolls, at + LOOKAHEAD * state.stride)
    west, north = load(counters, before, floor), load(counters, before - 1, floor)
    east, south = load(counters, after, floor), load(counters, after + 1, floor)
    forward, backward = maximum(west, north), maximum(east, south)
    tolls = load(state.laid_tolls, at, floor)
    old, new = load(counters, at, floor), excess(maximum(forward, backward), tolls)
    if counters.itemsize > 1:  # a one-byte counter can never afford SOLID, but a wider one could
        new = select(tolls != SOLID, new, 0)
    is_better = new > maximum(old, floor)
    store(counters, at, select(is_better, new, old))
    changed = bits(is_better)
    if state.tape is not None:
        is_back = backward > forward
        state.tape[state.written] = state.this_pass * state.diagonals * state.stride + at
        state.tape[state.written + 1] = bits(is_back)
        state.tape[state.written + 2] = bits(is_back & (south > east) | ~is_back & (north > west))
        state.written += RECORD * (changed != 0)
    return changed


@helper
def mark_dirty(state: SweepState, mark: int, word: int, ahead: int, behind: int) -> None:
    """Mark blocks on the diagonals after and before the one that owns `dirty[mark]`."""
    dirty, words = state.dirty, state.words
    dirty[mark + words] |= ahead & (1 << WORD_BLOCKS) - 1
    dirty[mark - words] |= behind >> 1
    if words > 1:
        dirty[mark + words + 1] |= ahead >> WORD_BLOCKS
        if word:
            dirty[mark - words - 1] |= (behind & 1) << WORD_BLOCKS - 1


@helper
def begin(state: SweepState) -> None:
    """Once its diagonal is laid out, enter the start as if pass 0 had just changed it."""
    if state.laid > state.current + 2:
        start, lane = state.start, state.start - state.current * state.stride
        word, block = divmod(lane // LANES, WORD_BLOCKS)
        state.best_remaining[start] = max(
            0, after_toll(state, state.budget + 1, state.laid_tolls[start])
        )
        ahead, behind = 1 + 2 * (lane % LANES == LANES - 1), 2 + (lane % LANES == 0)
        mark_dirty(state, state.current * state.words + word, word, ahead << block, behind << block)
        state.agenda[0] = state.current - 1
        state.begun = state.flowing = state.end = 1


@helper
def end_pass(state: SweepState) -> int:
    """Report what the pass found. Return PAUSED if the next pass should simply follow."""
    goal, stride = state.goal, state.stride
    if goal // stride < state.laid and state.best_remaining[goal] > state.best:
        state.best = state.best_remaining[goal]
        state.traced, state.traced_pass = goal, state.this_pass
        state.length = goal // stride - state.start // stride + 1 + 2 * state.this_pass
        return IMPROVED
    if state.pass_end == state.end:
        return EXHAUSTED
    if state.this_pass == state.last_pass:
        return OUTGROWN
    state.this_pass += 1
    state.pass_end = state.end
    return PAUSED


@helper
def lay_strip(state: SweepState) -> None:
    """Copy the next strip of diagonals from the map, and clear their counters.

    Only the lanes in and beside the window are prepared. A solid fence keeps the search inside, so
    it does not matter what the tolls beyond are.
    """
    stride, first = state.stride, state.laid
    state.laid = last = min(first + STRIP, state.diagonals)
    top = max(0, first - MARGIN - state.columns - 1) // LANES * LANES
    bottom = min(state.rows, last - MARGIN)
    for block in range(top, bottom, LANES):  # in this order, each cache line is finished at once
        for diagonal in range(first, last, SQUARE):
            for row in range(block, min(block + LANES, bottom), SQUARE):
                lay_square(state, row, diagonal)
    low, high = max(0, top - 1), min((bottom + 2) // LANES * LANES + LANES + 1, stride)
    for diagonal in range(first, last):
        at = diagonal * stride
        for i in range(at + low, at + high):
            state.best_remaining[i] = 0
        state.best_remaining[at + stride - 1] = 0  # which is also above the first row
        left_edge = diagonal - MARGIN + 1  # the row in which this diagonal has column -1
        state.laid_tolls[at + min(max(left_edge, 0), state.rows)] = SOLID
        if left_edge > state.columns:
            state.laid_tolls[at + min(left_edge - 1 - state.columns, state.rows)] = SOLID
        state.laid_tolls[at + state.rows] = state.laid_tolls[at + stride - 1] = SOLID
    state.work += STRIP * (1 + max(0, bottom - top) // LANES)


@helper
def lay_square(state: SweepState, top: int, diagonal: int) -> None:
    """Lay out SQUARE rows of SQUARE diagonals, by one transposition if the buffers allow it."""
    down, right, stride = state.row_step, state.column_step, state.stride
    column = diagonal - MARGIN - top  # of the first cell; each row starts one further left
    if not -SQUARE < column < state.columns + SQUARE:
        return
    flip = (SQUARE - 1) * (right < 0)  # memory is read upward, so from a flipped run's end
    source, skew = state.corner + top * down + (column + flip) * right, down - right
    end = source + (SQUARE - 1) * skew
    can_read = min(source, end) >= 0 and max(source, end) + SQUARE <= len(state.tolls)
    can_write = top + SQUARE <= stride and diagonal + SQUARE <= state.laid
    if can_read and can_write and abs(right) == 1:
        for row in range(LANES, LANES + SQUARE):  # prefetch the square that is a block further down
            prefetch(state.tolls, source + row * skew)
        target = (diagonal + flip) * stride + top
        laid, like = state.laid_tolls, state.square_row
        transpose(state.tolls, source, skew, laid, target, stride * right, like)
        return
    for row in range(top, min(top + SQUARE, state.rows)):
        first = diagonal - MARGIN - row
        source, target = state.corner + row * down, (row + MARGIN) * stride + row
        for column in range(max(first, 0), min(first + SQUARE, state.columns)):
            state.laid_tolls[target + column * stride] = state.tolls[source + column * right]


def trace(state: SweepState) -> int:
    """Read one chunk of the tape backwards, and write the cells of the path that it holds.

    Every label on a shortest path was new in its pass, so its block is on the tape.
    """
    position = state.written - RECORD
    while state.tape is not None:
        diagonal, row = divmod(state.traced, state.stride)
        column = diagonal - MARGIN - row
        cell = state.corner + row * state.row_step + column * state.column_step
        state.path[state.untraced - 1] = cell
        lane = row % LANES
        wanted = state.traced_pass * state.diagonals * state.stride + state.traced - lane
        while state.untraced > 1 and position >= 0 and state.tape[position] != wanted:
            position -= RECORD
        if state.untraced == 1 or position < 0:
            break
        backward = state.tape[position + 1] >> lane & 1
        vertical = state.tape[position + 2] >> lane & 1
        state.traced += (state.stride + vertical) * (2 * backward - 1)
        state.traced_pass -= backward
        state.untraced -= 1
    return PAUSED if state.untraced > 1 else EXHAUSTED
