"""What every search kernel shares: the statuses that it returns, and the common part of its state.

A kernel runs until it has something to tell Python, and carries on when it is called again. It only
reports its progress. `solvers/auto.py` decides whether that progress is good enough.
"""

from gridpath.jit import Buffer, Record, helper

# A cell's toll is how much of the budget entering it spends: 0 if it is open, or a wall's hardness.
SOLID = 255  # the toll of a cell that can never be entered, such as the map's border

# The statuses. Compiled code that fails returns 0.
IMPROVED = 1  # a goal was reached with fewer walls than before
EXHAUSTED = 2  # there is nothing left to do
PAUSED = 3  # `work` reached `stop`
QUEUE_FULL = 4  # Python must enlarge a buffer
TAPE_FULL = 5  # Python must give an empty buffer for the record from which the path is traced
OUTGROWN = 6  # the search cannot be exact within the sizes that it was given

CELL_BITS = 32  # a cell's index takes the low bits of a word that also holds something else
CELL_MASK = (1 << CELL_BITS) - 1


class State(Record):
    """Plain `int` fields are one search's progress, and are 0 when it starts."""

    starts: Buffer  # cells, in ascending order
    goals: Buffer
    budget: int
    begun: int  # whether the kernel has queued the starts
    work: int  # a count of the kernel's own steps, so it is the same on every machine
    stop: int  # the `work` at which to pause
    labels: int  # how many times the way to some cell has been improved


@helper
def bisect(ordered: Buffer, cell: int, low: int, high: int) -> int:
    """Return the first place from `low` to `high` whose item is at least `cell`, or else `high`."""
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < cell:
            low = middle + 1
        else:
            high = middle
    return low


@helper
def contains(ordered: Buffer, cell: int) -> bool:
    """Return whether a cell is in an ascending buffer, which must not be empty."""
    return ordered[bisect(ordered, cell, 0, len(ordered) - 1)] == cell
