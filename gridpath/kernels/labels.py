"""The state and the arithmetic of the searches that keep one counter for each cell.

A *label* is one way to reach a cell. Its `remaining` is the budget that it has not spent, plus one.
So 0 can mean "not reached", and a move is possible exactly if it leaves `remaining` above 0. These
searches make labels in order of cost, so a later one is of use only if it has more `remaining`.
"""

from gridpath.jit import Buffer, Kept, helper
from gridpath.kernels.graph import GraphState, move_spend
from gridpath.kernels.protocol import SOLID


class LabelState(GraphState):
    best_remaining: Buffer  # for each cell, the most `remaining` of any label there so far
    best: int  # the same for the goal. Labels with no more than this cannot improve on it.
    length: int  # of the path that reached `best`

    # The search writes a *tape*, from which its `trace` kernel later reads the path backwards.
    written: Kept  # items on the tape, which may tell the next search which counters to clear
    path: Buffer
    untraced: int  # cells of the path that `trace` has yet to write


@helper
def after_toll(state: LabelState, remaining: int, toll: int) -> int:
    """Return `remaining` after paying a toll."""
    # With one-byte counters SOLID is more than any budget, so the test is compiled away.
    return 0 if state.best_remaining.itemsize > 1 and toll == SOLID else remaining - toll


@helper
def after_move(state: LabelState, remaining: int, cell: int, row: int, near: int) -> int:
    """Return `remaining` after the move in this row of `moves`, from `cell` to `near`."""
    if state.spends is None:
        return after_toll(state, remaining, state.tolls[near])
    return remaining - move_spend(state, cell, row)
