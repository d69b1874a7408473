"""Breadth-first search over labels.

Assumes: every move is one step.
Right because: labels leave the queue in order of length, so a later one at the same cell is worth
keeping only if it has more budget left. One counter a cell therefore replaces K + 1 layers.
Costs: O(moves) a label, and at most K + 1 labels a cell.

Given `seen`, a table of cells by budgets, it keeps every new (cell, left) instead: the textbook's
layered search.

The tape holds one mask a label: which of its moves joined the queue. That is the whole search
tree, since the n-th bit set on the tape made the n-th label after the starts.
"""

from gridpath.jit import Buffer, helper
from gridpath.kernels.bits import count_bits, lowest_bit
from gridpath.kernels.protocol import (
    BEGUN,
    BEST,
    BUDGET,
    CELL_BITS,
    CELL_MASK,
    EXHAUSTED,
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

HEAD = OWN  # queue[HEAD:END] waits; up to LEVEL_END its labels have length LENGTH
LEVEL_END = OWN + 1
END = OWN + 2
TRACED = OWN + 3  # the label that `trace` has come back to, by its number in the search
TRACED_CELL = OWN + 4
MADE = OWN + 5  # how many labels the starts and the unread tape made
UNREAD = OWN + 6  # how many labels have their mask on the unread tape

# A level is steady if its size follows the trend this much more closely than chance would have it.
STEADINESS = 16


def advance(
    tolls: Buffer,
    spare: Buffer,
    seen: Buffer | None,
    steps: tuple[int, ...] | Buffer,
    sides: Buffer | None,
    starts: Buffer,
    goals: Buffer,
    queue: Buffer,
    tape: Buffer | None,
    lengths: Buffer | None,
    state: Buffer,
) -> int:
    """`lengths` starts at its largest value, and gets the length at which each cell is reached."""
    if not state[BEGUN]:
        begin(tolls, spare, starts, queue, state)
    best, length, size, growth, steady = state[BEST], state[LENGTH], 0, 0, False
    only_goal = goals[0] if len(goals) == 1 else -1
    while state[WORK] < state[STOP]:
        if 2 * state[END] > len(queue):
            slide(queue, state)
        head, level_end, end = state[HEAD], state[LEVEL_END], state[END]
        # Work out how many labels are sure to fit, so that the loop need not ask again.
        room = min((len(queue) - end) // len(steps), state[STOP] - state[WORK])
        if 2 * end > len(queue):
            return QUEUE_FULL
        if tape is not None:
            room = min(room, len(tape) - state[WRITTEN])
            if room == 0:
                return TAPE_FULL
        first, on_tape, status = head, state[WRITTEN] - head, 0
        while head < first + room:
            if head == level_end:
                if head == end:
                    status = EXHAUSTED
                    break
                if end - head != size:  # in a corridor, even this sum would be felt
                    surprise = end - head - size - growth
                    size, growth = end - head, end - head - size
                    steady = surprise * surprise * STEADINESS <= size + STEADINESS
                else:
                    steady, growth = True, 0
                level_end, length = end, length + 1
                if lengths is not None:
                    for i in range(head, end):
                        lengths[queue[i] & CELL_MASK] = min(lengths[queue[i] & CELL_MASK], length)
                if only_goal < 0 or spare[only_goal] > best:
                    found = best_at_goal(spare, goals, queue, head, end, best)
                    if found >= 0:
                        state[BEST] = queue[found] >> CELL_BITS
                        state[TRACED_CELL] = queue[found] & CELL_MASK
                        state[TRACED] = state[WORK] + found - first
                        state[MADE] = state[WORK] + end - first
                        state[UNREAD] = state[WORK] + head - first
                        status = IMPROVED
                        break
            stop = min(level_end, first + room)
            # Two loops, so that each is compiled for its own form of `expand`.
            while steady and head < stop:
                end, kept = expand(
                    tolls, spare, seen, steps, sides, queue, queue[head], end, best, True
                )
                if tape is not None:
                    tape[on_tape + head] = kept
                head += 1
            while head < stop:
                end, kept = expand(
                    tolls, spare, seen, steps, sides, queue, queue[head], end, best, False
                )
                if tape is not None:
                    tape[on_tape + head] = kept
                head += 1
        state[HEAD], state[LEVEL_END], state[END], state[LENGTH] = head, level_end, end, length
        state[WORK] += head - first
        state[WRITTEN] += head - first
        if status:
            return status
    return PAUSED


@helper
def expand(
    tolls: Buffer,
    spare: Buffer,
    seen: Buffer | None,
    steps: tuple[int, ...] | Buffer,
    sides: Buffer | None,
    queue: Buffer,
    label: int,
    end: int,
    best: int,
    branch: bool,
) -> tuple[int, int]:
    """Queue the labels that one more step makes. Return the queue's end, and their moves' mask.

    Both forms give the same result. Where the front moves regularly the CPU predicts a branch, and
    skipping is quickest. Elsewhere it is quicker to write every label and keep only the better.
    """
    cell, left, kept = label & CELL_MASK, label >> CELL_BITS, 0
    if left > best:
        for move in range(len(steps)):
            near = cell + steps[move]
            new, old = pay(left, tolls[near], spare), spare[near]
            new *= corner_allows(tolls, sides, cell, move)
            keep = new > old
            if seen is not None:
                keep = first_visit(seen, near * (len(seen) // len(spare)), new)
            if keep or not branch:
                spare[near], queue[end] = max(old, new), new << CELL_BITS | near
                end += keep
                kept |= keep << move
    return end, kept


@helper
def begin(tolls: Buffer, spare: Buffer, starts: Buffer, queue: Buffer, state: Buffer) -> None:
    """Wipe the marks of the last search, whose labels are all in the queue. Queue the starts."""
    for i in range(state[END]):
        spare[queue[i] & CELL_MASK] = 0
    end = 0
    for i in range(len(starts)):
        left = pay(state[BUDGET] + 1, tolls[starts[i]], spare)
        if left > spare[starts[i]]:
            spare[starts[i]], queue[end] = left, left << CELL_BITS | starts[i]
            end += 1
    state[BEGUN], state[END] = 1, end
    state[WRITTEN] = state[LENGTH] = state[HEAD] = state[LEVEL_END] = 0


@helper
def slide(queue: Buffer, state: Buffer) -> None:
    """Move the waiting labels to the front, if that frees enough to be worth the copy."""
    head = state[HEAD]
    if 2 * head >= state[END]:
        for i in range(state[END] - head):
            queue[i] = queue[head + i]
        state[HEAD], state[LEVEL_END], state[END] = 0, state[LEVEL_END] - head, state[END] - head


@helper
def first_visit(seen: Buffer, row: int, left: int) -> bool:
    if left <= 0 or seen[row + left - 1]:
        return False
    seen[row + left - 1] = 1
    return True


@helper
def best_at_goal(
    spare: Buffer, goals: Buffer, queue: Buffer, head: int, end: int, best: int
) -> int:
    """Return where this level's best label at a goal is queued, or -1 if none beats `best`."""
    if len(goals) < end - head:  # then asking the goals is quicker than asking the labels
        most = 0
        for i in range(len(goals)):
            most = max(most, spare[goals[i]])
        if most <= best:
            return -1
    found = -1
    for i in range(head, end):
        if queue[i] >> CELL_BITS > best and contains(goals, queue[i] & CELL_MASK):
            found, best = i, queue[i] >> CELL_BITS
    return found


def trace(steps: Buffer, tape: Buffer, path: Buffer, state: Buffer) -> int:
    """Read one reel backwards, and write the cells of the path that it holds."""
    label, cell, made = state[TRACED], state[TRACED_CELL], state[MADE]
    untraced = state[UNTRACED]
    position, before_reel = state[WRITTEN], state[UNREAD] - state[WRITTEN]
    path[untraced - 1] = cell
    while untraced > 1 and position > 0:
        position -= 1
        kept = tape[position]
        made -= count_bits(kept)
        if made <= label:  # this is the parent
            for _ in range(label - made):
                kept &= kept - 1
            label, cell = before_reel + position, cell - steps[lowest_bit(kept)]
            untraced -= 1
            path[untraced - 1] = cell
    state[TRACED], state[TRACED_CELL], state[MADE] = label, cell, made
    state[UNREAD], state[UNTRACED] = before_reel, untraced
    return PAUSED if untraced > 1 else EXHAUSTED
