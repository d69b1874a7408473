"""What every search kernel shares: its state, its answers, and the arithmetic of a label.

A label is a way to reach a cell. What matters of it is `left`: the budget not yet spent, plus one.
`spare[cell]` holds the greatest `left` seen there, so zeroed memory means "not reached", and a
label is worth keeping only if it beats that.
"""

from gridpath.jit import Buffer, helper

SOLID = 255  # the toll of a cell that can never be entered, the border's among them

# What a kernel returns. Compiled code that fails returns 0.
IMPROVED = 1  # a goal was reached with fewer walls than before
EXHAUSTED = 2  # there is nothing left to do
PAUSED = 3  # WORK reached STOP
QUEUE_FULL = 4
TAPE_FULL = 5

# Slots of `state` that the drivers use. Each kernel keeps its own from OWN up.
BEGUN = 0  # set to 0 to start a new search
BUDGET = 1
WORK = 2  # counted, so that it is the same on every machine
STOP = 3
GAIN = 4  # progress, by which `auto` judges whether the work is well spent
BEST = 5  # `left` at the goal; labels with no more than this are useless
LENGTH = 6  # of the path that reached BEST
WRITTEN = 7  # items on the tape's current reel
UNTRACED = 8  # cells of the path that `trace` has yet to write
OWN = 9
STATE_SIZE = 32

CELL_BITS = 32  # a queued label is `left << CELL_BITS | cell`
CELL_MASK = (1 << CELL_BITS) - 1


@helper
def pay(left: int, toll: int, spare: Buffer) -> int:
    """Return `left` after a toll: 0 or less if it cannot be paid."""
    # With one-byte counters SOLID is more than any `left`, so the test is compiled away.
    return 0 if spare.itemsize > 1 and toll == SOLID else left - toll


@helper
def corner_allows(tolls: Buffer, sides: Buffer | None, cell: int, move: int) -> bool:
    """`sides` has three items a move: the two cells beside it, and how many must be free."""
    if sides is None:
        return True
    free = (tolls[cell + sides[3 * move]] == 0) + (tolls[cell + sides[3 * move + 1]] == 0)
    return free >= sides[3 * move + 2]


@helper
def contains(ordered: Buffer, cell: int) -> bool:
    low, high = 0, len(ordered)
    while high - low > 1:
        middle = (low + high) >> 1
        if ordered[middle] <= cell:
            low = middle
        else:
            high = middle
    return ordered[low] == cell
