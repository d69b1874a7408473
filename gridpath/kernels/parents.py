"""The tape of a best-first search, and how a path is read from it.

The tape has one word for each label that the search settled: where the label is, and how many
labels back its parent is. A start's parent is itself.
"""

from gridpath.jit import Buffer, Kept, helper
from gridpath.kernels.labels import LabelState
from gridpath.kernels.protocol import CELL_BITS, CELL_MASK, EXHAUSTED, PAUSED


class BestFirstState(LabelState):
    tape: Buffer  # kept even if no path is wanted, since it lists the counters to clear
    back: int  # how far before the end of the unread tape `trace` finds its next label

    nodes: Buffer  # the labels that wait, as linked lists. Node 0 means none.
    free: int  # the first of the nodes that can be used again
    unused: Kept  # where the nodes that have never been used begin


@helper
def record(state: BestFirstState, place: int, back: int) -> None:
    state.tape[state.written] = back << CELL_BITS | place
    state.written += 1
    state.work += 1


def trace(state: BestFirstState) -> int:
    """Follow the parents back through one chunk of the tape, and write where they are."""
    position = state.written - state.back
    while state.untraced and position >= 0:
        state.untraced -= 1
        state.path[state.untraced] = state.tape[position] & CELL_MASK
        position -= state.tape[position] >> CELL_BITS
    state.back = -position
    return PAUSED if state.untraced else EXHAUSTED
