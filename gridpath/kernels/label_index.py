"""Index the whole tape of a finished search by cell, so that any cell's best path can be read.

A label is one way to reach a cell, and is known here by its number on the tape. A cell's labels
were settled in order of rising price and falling walls. So the best of them within a budget is the
earliest that fits it.
"""

from gridpath.jit import Buffer, Record
from gridpath.kernels.protocol import CELL_BITS, EXHAUSTED, PAUSED


class LabelIndex(Record):
    tape: Buffer  # see `parents.py`
    label_cells: Buffer
    label_walls: Buffer
    # These two chain each cell's labels, the latest first. They hold a label's number plus one.
    latest: Buffer  # by cell
    earlier: Buffer  # by label
    indexed: int  # how many labels are in the chains
    stop: int

    cells: Buffer  # the questions for `find`
    budgets: Buffer
    labels: Buffer  # its answers, or the chain that `follow` writes


def extend(index: LabelIndex) -> int:
    """Add the labels up to `stop` to the chains."""
    for label in range(index.indexed, index.stop):
        cell = index.label_cells[label]
        index.earlier[label], index.latest[cell] = index.latest[cell], label + 1
    index.indexed = index.stop
    return PAUSED


def find(index: LabelIndex) -> int:
    """Write each cell's best label within its budget, or -1 if it has none."""
    for i in range(len(index.cells)):
        label, following = -1, index.latest[index.cells[i]]
        while following and index.label_walls[following - 1] <= index.budgets[i]:
            label, following = following - 1, index.earlier[following - 1]
        index.labels[i] = label
    return EXHAUSTED


def follow(index: LabelIndex) -> int:
    """Write the ancestors of `labels[0]` after it, as many as fit. Return the path's length."""
    label, length = index.labels[0], 1
    while index.tape[label] >> CELL_BITS:
        label -= index.tape[label] >> CELL_BITS
        if length < len(index.labels):
            index.labels[length] = label
        length += 1
    return length
