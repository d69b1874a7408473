"""The tape of a best-first search: each settled label's cell, and how far back its parent is.

A whole search's tape can also be indexed by cell, so that any cell's best path for any budget can
be read off. A cell's labels were settled in order of rising price and falling walls. So the best
within a budget is the earliest that fits.
"""

from gridpath.jit import Buffer, Kept, Record, helper
from gridpath.kernels.graph import LabelState
from gridpath.kernels.protocol import CELL_BITS, CELL_MASK, EXHAUSTED, PAUSED


class BestFirstState(LabelState):
    tape: Buffer  # kept even with no path wanted: it lists the marks to wipe
    back: int  # how far before the end of the unread tape `trace` finds its next label

    ring: Buffer  # of linked lists
    nodes: Buffer  # the labels that wait; node 0 means none
    free: int  # nodes to use again
    unused: Kept  # where the nodes never used begin


@helper
def record(state: BestFirstState, cell: int, back: int) -> None:
    state.tape[state.written] = back << CELL_BITS | cell
    state.written += 1
    state.work += 1


def trace(state: BestFirstState) -> int:
    """Follow the parents back through one chunk of the tape, and write their cells."""
    position = state.written - state.back
    while state.untraced and position >= 0:
        state.untraced -= 1
        state.path[state.untraced] = state.tape[position] & CELL_MASK
        position -= state.tape[position] >> CELL_BITS
    state.back = -position
    return PAUSED if state.untraced else EXHAUSTED


class Index(Record):
    """A link is a label's number plus one."""

    tape: Buffer
    walls: Buffer  # by label
    earlier: Buffer  # by label: a link to the one before at its cell
    latest: Buffer  # by cell: a link
    indexed: int
    stop: int

    cell: int  # from which `follow` starts
    budget: int
    path: Buffer
    path_walls: int
    cells: Buffer  # that `step_back` moves
    budgets: Buffer


def extend(index: Index) -> int:
    """Chain each cell's labels, the latest first, as far as label `stop`."""
    for label in range(index.indexed, index.stop):
        cell = index.tape[label] & CELL_MASK
        index.earlier[label], index.latest[cell] = index.latest[cell], label + 1
    index.indexed = index.stop
    return PAUSED


@helper
def best_label(index: Index, cell: int, budget: int) -> int:
    """Or -1 if there is none."""
    label, link = -1, index.latest[cell]
    while link and index.walls[link - 1] <= budget:
        label, link = link - 1, index.earlier[link - 1]
    return label


def step_back(index: Index) -> int:
    """Move each cell to that of its best label's parent."""
    for i in range(len(index.cells)):
        label = best_label(index, index.cells[i], index.budgets[i])
        if label >= 0:
            index.cells[i] = index.tape[label - (index.tape[label] >> CELL_BITS)] & CELL_MASK
    return EXHAUSTED


def follow(index: Index) -> int:
    """Write as much of the best label's path as fits. Return its length, or -1 if there is none."""
    label = best_label(index, index.cell, index.budget)
    if label < 0:
        return -1
    length, back, index.path_walls = 0, 1, index.walls[label]
    while back:
        if length < len(index.path):
            index.path[length] = index.tape[label] & CELL_MASK
        back = index.tape[label] >> CELL_BITS
        label, length = label - back, length + 1
    return length
