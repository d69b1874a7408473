"""Breadth-first search over labels.

Assumes: every move is one step.
Right because: labels leave the queue in order of length, so a later one at the same cell is worth
keeping only if it has more budget left. One counter a cell therefore replaces K + 1 layers.
Costs: O(moves) a label, and at most K + 1 labels a cell.

Given `seen`, a table of cells by budgets, it keeps every new (cell, remaining) instead: the
textbook's layered search.

The tape holds one mask a label: which of its moves joined the queue, the first move highest. That
is the whole search tree, since the n-th bit set on the tape made the n-th label after the starts.
"""

from typing import Annotated

from gridpath.jit import Buffer, Constant, Kept, helper
from gridpath.jit.vectors import count_bits, load_word, lowest_bit, prefetch
from gridpath.kernels.graph import MOVE_SIZE, corner_allows, end_spend, start_spend
from gridpath.kernels.labels import LabelState, after_move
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

# A level is steady if its size follows the trend this much more closely than chance would have it.
STEADINESS = 4
MOST_RAGGED_MOVES = 6  # with more, so few labels are kept that skipping always pays
STINT = 128  # small levels run on for this many labels, or choosing would cost more than they do


class BfsState(LabelState):
    steps: tuple[int, ...] | Buffer
    step_of_bit: Buffer  # indexing a tuple by a variable would cost a jump
    reach: Kept  # how far from a cell to prefetch
    has_corner_rule: Constant
    seen: Buffer | None
    tape: Buffer | None
    lengths: Annotated[Buffer | None, "uint32"]  # gets each cell's length in place of 0
    most_length: int  # 0 for any
    drops_beaten: Kept  # whether to look through each level for labels that a later one beat

    queue: Buffer  # a label is `remaining << CELL_BITS | cell`
    head: int  # labels from here to `end` wait; up to `level_end` they have length `length`
    level_end: int
    end: Kept  # the next search clears the counters of the labels up to here

    traced: int  # the label that `trace` has come back to, by its number in the search
    traced_cell: int
    made: int  # how many labels the starts and the unread tape made
    unread: int  # how many labels have their mask on the unread tape


def advance(state: BfsState) -> int:
    if not state.begun:
        begin(state)
    capacity, size, growth, noise = len(state.queue), 0, 0, 0
    only_goal = state.goals[0] if len(state.goals) == 1 else -1
    # Stints may pass from level to level unless each level must be looked through.
    is_watched = state.lengths is not None or state.drops_beaten or state.most_length
    runs_on = only_goal >= 0 and not is_watched
    while state.work < state.stop:
        if 2 * state.end > capacity:
            slide(state)
            if 2 * state.end > capacity:
                return QUEUE_FULL
        # Work out how many labels are sure to fit, so that the loop need not ask again.
        room = min((capacity - state.end) // len(state.steps), state.stop - state.work)
        if state.tape is not None:
            room = min(room, len(state.tape) - state.written)
            if room == 0:
                return TAPE_FULL
        first, status = state.head, 0
        on_tape = state.written - first
        while state.head < first + room:
            is_at_limit = state.head == state.level_end and 0 < state.most_length <= state.length
            if state.head == state.end or is_at_limit:
                status = EXHAUSTED
                break
            stop, may_arrive = state.level_end, False
            if state.head == stop:
                count = state.end - state.head
                surprise = count - size - growth
                size, growth = count, count - size
                # A running mean in sixteenths, in which no one surprise counts for long.
                noise += (16 * min(surprise * surprise, size + 16) - noise) >> 2
                begin_level(state)
                stop, may_arrive = max(state.end, state.head + STINT * runs_on), only_goal < 0
            may_arrive |= is_arrival(state, only_goal)
            if may_arrive and arrives(state, state.work - first):
                status = IMPROVED
                break
            if only_goal >= 0 and state.best_remaining[only_goal] > state.best:
                stop = state.head + 1  # an arrival is in the queue, and must be met as it leaves
            stop = min(stop, first + room)
            if STEADINESS * noise <= 16 * (size + 1) or len(state.steps) > MOST_RAGGED_MOVES:
                run_steady(state, stop, only_goal, on_tape)
            else:
                run_ragged(state, stop, only_goal, on_tape)
        state.work += state.head - first
        state.written += state.head - first
        if status:
            return status
    return PAUSED


@helper
def run_steady(state: BfsState, stop: int, goal: int, on_tape: int) -> None:
    """Where the front moves regularly the CPU predicts branches, and skipping is quickest."""
    while True:
        last = min(stop, state.level_end)
        while state.head < last:
            expand(state, on_tape, True)
        if state.head == stop or state.head == state.end or state.best_remaining[goal] > state.best:
            return
        state.level_end, state.length = state.end, state.length + 1


@helper
def run_ragged(state: BfsState, stop: int, goal: int, on_tape: int) -> None:
    """The same result without branches, not even one for the end of a level."""
    while not is_arrival(state, goal):
        expand(state, on_tape, False)
        if state.head == stop or state.head == state.end:
            return
        if state.head == state.level_end:  # compiled to conditional moves
            state.level_end, state.length = state.end, state.length + 1


@helper
def is_arrival(state: BfsState, goal: int) -> bool:
    return (
        state.queue[state.head] & CELL_MASK == goal
        and state.queue[state.head] >> CELL_BITS > state.best
    )


@helper
def expand(state: BfsState, on_tape: int, branch: bool) -> None:
    """Take the next label, and queue those that one more step makes.

    Without `branch` it writes every label, and keeps only the better.
    """
    queue, best_remaining, moves = state.queue, state.best_remaining, len(state.steps)
    cell, remaining, kept = queue[state.head] & CELL_MASK, queue[state.head] >> CELL_BITS, 0
    if remaining > state.best:
        # The CPU cannot foresee which rows a corridor will enter.
        prefetch(best_remaining, cell + state.reach)
        prefetch(best_remaining, cell - state.reach)
        prefetch(state.tolls, cell + state.reach)
        prefetch(state.tolls, cell - state.reach)
        for move in range(moves):
            near, row = cell + state.steps[move], move * MOVE_SIZE
            new, old = after_move(state, remaining, cell, row, near), best_remaining[near]
            if state.has_corner_rule:
                new *= corner_allows(state, cell, row)
            keep, queued = new > old, max(old, new)
            if state.seen is not None:
                keep, queued = first_visit(state.seen, near * (state.budget + 1), new), max(new, 0)
            if keep or not branch:
                best_remaining[near] = max(old, new)
                queue[state.end] = queued << CELL_BITS | near
                state.end += keep
                kept = kept | 1 << (moves - 1 - move) if branch else 2 * kept + keep
    if state.tape is not None:
        state.tape[on_tape + state.head] = kept
    state.head += 1


@helper
def begin(state: BfsState) -> None:
    """Wipe the marks of the last search, whose labels are all in the queue. Queue the starts."""
    for i in range(state.end):
        state.best_remaining[state.queue[i] & CELL_MASK] = 0
    state.written = state.end = 0
    state.begun = 1
    for i in range(len(state.starts)):
        start = state.starts[i]
        remaining = state.budget + 1 - start_spend(state, start)
        if remaining > state.best_remaining[start]:
            state.best_remaining[start] = remaining
            state.queue[state.end] = remaining << CELL_BITS | start
            state.end += 1


@helper
def begin_level(state: BfsState) -> None:
    state.level_end = state.end
    state.length += 1
    if state.drops_beaten or state.lengths is not None:
        for i in range(state.head, state.end):
            cell = state.queue[i] & CELL_MASK
            # With hard walls a cell improves many times in one level, and each would breed.
            if state.queue[i] >> CELL_BITS < state.best_remaining[cell] and state.seen is None:
                state.queue[i] = cell
            if state.lengths is not None and state.queue[i] >> CELL_BITS > end_spend(state, cell):
                state.lengths[cell] = state.lengths[cell] or state.length


@helper
def slide(state: BfsState) -> None:
    """Move the waiting labels to the front, if that frees enough to be worth the copy."""
    head = state.head
    if 2 * head >= state.end:
        for i in range(state.end - head):
            state.queue[i] = state.queue[head + i]
        state.head, state.level_end, state.end = 0, state.level_end - head, state.end - head


@helper
def first_visit(seen: Buffer, row: int, remaining: int) -> bool:
    if remaining <= 0 or seen[row + remaining - 1]:
        return False
    seen[row + remaining - 1] = 1
    return True


@helper
def arrives(state: BfsState, numbering: int) -> bool:
    """Note this level's best label at a goal, if one beats `best`. Label i is `numbering + i`."""
    goals, before = state.goals, state.best
    if (
        len(goals) < state.level_end - state.head
    ):  # then asking the goals is quicker than the labels
        most = 0
        for i in range(len(goals)):
            most = max(most, state.best_remaining[goals[i]])
        if most <= before:
            return False
    for i in range(state.head, state.level_end):
        cell, remaining = state.queue[i] & CELL_MASK, state.queue[i] >> CELL_BITS
        if remaining > state.best and contains(goals, cell):
            state.best, state.traced_cell, state.traced = remaining, cell, numbering + i
            state.made, state.unread = numbering + state.end, numbering + state.head
    return state.best > before


def trace(state: BfsState) -> int:
    """Read one chunk of the tape backwards, and write the cells of the path that it holds."""
    position = state.written
    state.unread -= position
    state.path[state.untraced - 1] = state.traced_cell
    while state.tape is not None and state.untraced > 1 and position > 0:
        # In a wide search the parent is far back, so pass over eight masks at a time.
        while state.tape.itemsize == 1 and position > 8 and state.made - state.traced > 8:
            made = state.made - count_bits(load_word(state.tape, position - 8))
            if made <= state.traced:
                break
            state.made, position = made, position - 8
        position -= 1
        kept, younger = state.tape[position], state.made - 1 - state.traced
        state.made -= count_bits(kept)
        if state.made <= state.traced:  # this is the parent
            for _ in range(younger):
                kept &= kept - 1
            state.traced = state.unread + position
            state.traced_cell -= state.step_of_bit[lowest_bit(kept)]
            state.untraced -= 1
            state.path[state.untraced - 1] = state.traced_cell
    return PAUSED if state.untraced > 1 else EXHAUSTED
