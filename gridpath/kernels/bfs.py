"""Breadth-first search over labels.

A *label* is one way to reach a cell. Its `remaining` is its unspent budget plus one, so 0 can mean
"not reached". A *level* is all the labels whose paths have the same length.

`best` is the most `remaining` with which a goal has been reached. The search can go on after an
arrival, to find longer paths that break fewer walls. A `Kept` field lasts from one search to the
next, a `Constant` is compiled in, and the other integers begin each search at 0.

Assumes: every move is one step, and the map has a solid border.
Right because: labels leave the queue in order of length, so a later one at the same cell is worth
keeping only if it has more budget left. So one counter per cell, `best_remaining`, replaces the
textbook's K + 1 layers.
Costs: O(moves) per label, and at most K + 1 labels per cell.

A cell's *toll* is the budget that entering it takes. A label joins the queue with that toll unpaid,
and pays it on leaving. Each counter begins at its cell's toll, and holds the most `remaining` that
has been offered to the cell. So a move takes one comparison, and never reads the map. Where the
amount depends on the move too, it is in the table `spends`: a move then pays at once, and the
counters begin at 0.

Given `seen`, a table of cells by budgets, it keeps every new (cell, remaining) instead, which is
the textbook's layered search.

The *tape* takes the place of parent pointers. It holds a mask for each label, with a bit for each
move that added a label to the queue, the first move highest. That is the whole search tree, since
the n-th bit set on the tape made the n-th label after the starts.
"""

from typing import Annotated

from gridpath.jit import Buffer, Constant, Kept, helper
from gridpath.jit.vectors import count_bits, load_word, lowest_bit, prefetch
from gridpath.kernels.graph import (
    MOVE_SIZE,
    SPEND_AT,
    corner_allows,
    end_spend,
    move_spend,
    standing_spend,
    start_spend,
)
from gridpath.kernels.labels import LabelState
from gridpath.kernels.protocol import (
    CELL_BITS,
    CELL_MASK,
    EXHAUSTED,
    IMPROVED,
    PAUSED,
    QUEUE_FULL,
    SOLID,
    TAPE_FULL,
    contains,
)

# There are two inner loops: one for a front that grows steadily, and one for a ragged front. It is
# steady if the mean squared error in forecasting a level's size is under size / STEADINESS.
STEADINESS = 4
MOST_RAGGED_MOVES = 8  # with more moves, so few labels are kept that the steady loop always wins
LOOK_AHEAD = 8  # labels, which take about as long as a fetch from memory
LEAST_RUN = 128  # labels that are expanded before the loop is chosen again, since choosing is slow


class BfsState(LabelState):
    steps: tuple[int, ...] | Buffer  # what each move adds to a cell
    step_of_bit: Buffer  # the same by bit of a mask, since a tuple is slow to index by a variable
    reach: Kept  # how far from a cell to prefetch
    has_corner_rule: Constant
    seen: Buffer | None
    tape: Buffer | None
    lengths: Annotated[Buffer | None, "uint32"]  # if given, gets each cell's length, in cells
    most_length: int  # the most cells that a path may have, or 0 for no limit
    drops_beaten: Kept  # whether to drop labels that a later one in the same level has beaten

    queue: Buffer  # a label is `remaining << CELL_BITS | cell`
    head: int  # the labels from here to `end` are waiting
    level_end: int  # those before this have length `length`, and the rest are one step longer
    end: Kept  # the next search clears the counters of the labels up to here

    traced: int  # the label that `trace` has come back to, by its number in the search
    traced_cell: int
    made: int  # how many labels existed at the point to which `trace` has rewound the search
    unread: int  # how many labels have their mask on the unread tape


def advance(state: BfsState) -> int:
    """Expand labels until one beats `best` at a goal, a buffer fills, or `work` reaches `stop`."""
    if not state.begun:
        begin(state)
    capacity = len(state.queue)
    size = growth = noise = 0  # the last level's size, its change, and how erratic that change is
    only_goal = state.goals[0] if len(state.goals) == 1 else -1
    # An inner loop may run on into the next level, unless each level must be inspected first.
    inspects_levels = state.lengths is not None or state.drops_beaten or state.most_length
    may_span_levels = only_goal >= 0 and not inspects_levels
    # A label that is queued at the only goal must have more than this. At a solid goal none can.
    to_beat = state.best + unpaid(state, max(only_goal, 0))
    if state.tolls[max(only_goal, 0)] == SOLID:
        to_beat = CELL_MASK
    while state.work < state.stop:
        if 2 * state.end > capacity:
            compact_queue(state)
            if 2 * state.end > capacity:
                return QUEUE_FULL
        # Work out how many labels are sure to fit, so that the loop need not ask again.
        room = min((capacity - state.end) // len(state.steps), state.stop - state.work)
        if state.tape is not None:
            room = min(room, len(state.tape) - state.written)
            if room == 0:
                return TAPE_FULL
        first, status = state.head, 0
        tape_offset = state.written - first
        while state.head < first + room:
            is_at_limit = state.head == state.level_end and 0 < state.most_length <= state.length
            if state.head == state.end or is_at_limit:
                status = EXHAUSTED
                break
            run_end, may_arrive = state.level_end, False
            if state.head == run_end:
                count = state.end - state.head
                surprise = count - size - growth
                size, growth = count, count - size
                # This is a running mean, in sixteenths. The cap stops one surprise from ruling it.
                noise += (16 * min(surprise * surprise, size + 16) - noise) >> 2
                begin_level(state)
                run_end = max(state.end, state.head + LEAST_RUN * may_span_levels)
                may_arrive = only_goal < 0
            may_arrive |= is_arrival(state, only_goal, to_beat)
            if may_arrive and note_arrival(state, state.work - first):
                status = IMPROVED
                break
            if only_goal >= 0 and state.best_remaining[only_goal] > to_beat:
                run_end = state.head + 1  # a label at the goal is queued, so check each label
            run_end = min(run_end, first + room)
            if STEADINESS * noise <= 16 * (size + 1) or len(state.steps) > MOST_RAGGED_MOVES:
                run_steady(state, run_end, only_goal, to_beat, tape_offset)
            else:
                run_ragged(state, run_end, only_goal, to_beat, tape_offset)
        state.work += state.head - first
        state.written += state.head - first
        if status:
            return status
    return PAUSED


@helper
def run_steady(state: BfsState, run_end: int, goal: int, to_beat: int, tape_offset: int) -> None:
    """Expand labels up to `run_end` with branches, which the CPU predicts well on a regular front.

    With several goals, `goal` is -1 and `run_end` is within this level, so it returns before
    it would read that counter.
    """
    while True:
        last = min(run_end, state.level_end)
        while state.head < last:
            expand(state, tape_offset, True)
        if state.head == run_end or state.head == state.end or state.best_remaining[goal] > to_beat:
            return
        state.level_end, state.length = state.end, state.length + 1


@helper
def run_ragged(state: BfsState, run_end: int, goal: int, to_beat: int, tape_offset: int) -> None:
    """Do what `run_steady` does, but without branches, not even one for the end of a level."""
    while not is_arrival(state, goal, to_beat):
        expand(state, tape_offset, False)
        if state.head == run_end or state.head == state.end:
            return
        if state.head == state.level_end:  # compiled to conditional moves
            state.level_end, state.length = state.end, state.length + 1


@helper
def is_arrival(state: BfsState, goal: int, to_beat: int) -> bool:
    """Return whether the next label is at this goal, with more budget left than any before it."""
    label = state.queue[state.head]
    return label & CELL_MASK == goal and label >> CELL_BITS > to_beat


@helper
def unpaid(state: BfsState, cell: int) -> int:
    """Return what a queued label has yet to pay for its own cell. With a table, it has paid."""
    return state.tolls[cell] if state.spends is None else 0


@helper
def expand(state: BfsState, tape_offset: int, branch: bool) -> None:
    """Take the next label, and queue those that one more step makes.

    Without `branch` it writes every new label, but moves the queue's end only past the useful ones.
    """
    queue, best_remaining, moves = state.queue, state.best_remaining, len(state.steps)
    cell = queue[state.head] & CELL_MASK
    remaining = (queue[state.head] >> CELL_BITS) - unpaid(state, cell)
    mask = 0  # the label's mask for the tape
    if remaining > state.best:
        if not branch:  # the CPU cannot foresee which rows a winding corridor will enter
            prefetch(best_remaining, cell + state.reach)
            prefetch(best_remaining, cell - state.reach)
        later = queue[min(state.head + LOOK_AHEAD, state.end - 1)] & CELL_MASK
        for move in range(moves):
            near, row = cell + state.steps[move], move * MOVE_SIZE
            new = remaining
            if state.spends is not None:
                # Each move's spends lie apart from the others', so fetch them for a later label.
                prefetch(state.spends, later + state.moves[row + SPEND_AT])
                new = max(0, remaining - move_spend(state, cell, row))
            if state.has_corner_rule:
                new *= corner_allows(state, cell, row)
            old = best_remaining[near]
            keep = new > old
            if state.seen is not None:
                left = new - (standing_spend(state, near) if state.spends is None else 0)
                keep = first_visit(state.seen, near * (state.budget + 1), left)
            if keep or not branch:
                best_remaining[near] = max(old, new)
                queue[state.end] = (new << CELL_BITS) + near
                state.end += keep
                mask = mask | 1 << (moves - 1 - move) if branch else 2 * mask + keep
    if state.tape is not None:
        state.tape[tape_offset + state.head] = mask
    state.head += 1


@helper
def begin(state: BfsState) -> None:
    """Reset the counters of the last search's labels, and queue the starts.

    If some of those labels have left the buffer, Python has reset every counter instead.
    """
    for i in range(state.end):
        cell = state.queue[i] & CELL_MASK
        state.best_remaining[cell] = unpaid(state, cell)
    state.written = state.end = 0
    state.begun = 1
    for i in range(len(state.starts)):
        start = state.starts[i]
        remaining = state.budget + 1 - start_spend(state, start) + unpaid(state, start)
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
            # With tolls above 1 a cell may improve many times in one level. Only its best label
            # need be expanded, so the others get a `remaining` of 0.
            if state.queue[i] >> CELL_BITS < state.best_remaining[cell] and state.seen is None:
                state.queue[i] = cell
            # In a backward search, `end_spend` is for the wall that a path from here begins on.
            owed = unpaid(state, cell) + end_spend(state, cell)
            if state.lengths is not None and state.queue[i] >> CELL_BITS > owed:
                state.lengths[cell] = state.lengths[cell] or state.length


@helper
def compact_queue(state: BfsState) -> None:
    """Move the waiting labels to the front, if that frees enough to be worth the copy."""
    head = state.head
    if 2 * head >= state.end:
        for i in range(state.end - head):
            state.queue[i] = state.queue[head + i]
        state.head, state.level_end, state.end = 0, state.level_end - head, state.end - head


@helper
def first_visit(seen: Buffer, row: int, remaining: int) -> bool:
    """Mark a label in its cell's row of `seen`. Return whether it is both possible and new."""
    if remaining <= 0 or seen[row + remaining - 1]:
        return False
    seen[row + remaining - 1] = 1
    return True


@helper
def note_arrival(state: BfsState, numbering: int) -> bool:
    """Note this level's best label at a goal, and return whether it beats `best`.

    The label at place i of the queue is number `numbering + i` in the whole search.
    """
    goals, before = state.goals, state.best
    # If there are fewer goals than labels, the goals' counters are the quicker way to rule it out.
    if len(goals) < state.level_end - state.head:
        most = 0
        for i in range(len(goals)):
            most = max(most, state.best_remaining[goals[i]] - unpaid(state, goals[i]))
        if most <= before:
            return False
    for i in range(state.head, state.level_end):
        cell = state.queue[i] & CELL_MASK
        remaining = (state.queue[i] >> CELL_BITS) - unpaid(state, cell)
        if remaining > state.best and contains(goals, cell):
            state.best, state.traced_cell, state.traced = remaining, cell, numbering + i
            state.made, state.unread = numbering + state.end, numbering + state.head
    return state.best > before


def trace(state: BfsState) -> int:
    """Read one chunk of the tape backwards, and write the cells of the path that it holds.

    Python supplies the chunks, the last first, until no cell of the path is `untraced`.
    """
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
        mask, later_siblings = state.tape[position], state.made - 1 - state.traced
        state.made -= count_bits(mask)
        if state.made <= state.traced:  # this is the parent
            for _ in range(later_siblings):
                mask &= mask - 1
            state.traced = state.unread + position
            state.traced_cell -= state.step_of_bit[lowest_bit(mask)]
            state.untraced -= 1
            state.path[state.untraced - 1] = state.traced_cell
    return PAUSED if state.untraced > 1 else EXHAUSTED
