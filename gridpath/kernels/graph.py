"""How a kernel reads the description of moves that `engine/graph.py` makes.

A *label* is one way to reach a cell. Its `remaining` is the budget that it has not spent, plus one.
So 0 can mean "not reached", and a move is possible exactly if it leaves `remaining` above 0.
"""

from gridpath.jit import Buffer, Kept, helper
from gridpath.kernels.protocol import SOLID, State

# `moves` has a row of MOVE_SIZE items for each move. Those up to WEIGHT_AT are relative to the cell
# that the search is leaving.
STEP = 0  # the cell that it comes to
SPEND_AT = 1  # where the move's spend is in `spends`
ONE_SIDE, OTHER_SIDE = 2, 3  # the two cells beside a diagonal
FREE_SIDES = 4  # how many of those two must be open
WEIGHT_AT = 5
FACTOR = 6
OFFSET = 7  # three items: how many columns, rows and layers it goes
MOVE_SIZE = 10


class GraphState(State):
    tolls: Buffer  # for each cell: 0 if it is open, a wall's hardness, or SOLID
    spends: Buffer | None  # a `SpendTable`, if a move does not just spend the toll that it enters
    moves: Buffer
    is_backward: Kept  # whether the search goes from the goals, against the direction of the moves
    origin: Kept  # the cell of the map's first position


class LabelState(GraphState):
    """The state of a search that keeps one counter a cell, and traces its path from a tape."""

    best_remaining: Buffer  # for each cell, the most `remaining` of any label there so far
    best: int  # the same for the goal. Labels with no more than this cannot improve on it.
    length: int  # of the path that reached `best`
    written: Kept  # items on the tape, which may tell the next search which counters to clear
    path: Buffer
    untraced: int  # cells of the path that `trace` has yet to write


@helper
def after_toll(state: LabelState, remaining: int, toll: int) -> int:
    """Return `remaining` after paying a toll."""
    # With one-byte counters SOLID is more than any budget, so the test is compiled away.
    return 0 if state.best_remaining.itemsize > 1 and toll == SOLID else remaining - toll


@helper
def after_spend(spends: Buffer, remaining: int, at: int) -> int:
    """Return `remaining` after paying an item of the table, whose largest number means never."""
    return 0 if spends[at] == (1 << 8 * spends.itemsize) - 1 else remaining - spends[at]


@helper
def after_move(state: LabelState, remaining: int, cell: int, row: int, near: int) -> int:
    """Return `remaining` after the move in this row of `moves`, from `cell` to `near`."""
    if state.spends is None:
        return after_toll(state, remaining, state.tolls[near])
    return after_spend(state.spends, remaining, cell + state.moves[row + SPEND_AT])


@helper
def after_start(state: LabelState, cell: int) -> int:
    """Return `remaining` for the label at a start."""
    if state.spends is None:
        return after_toll(state, state.budget + 1, state.tolls[cell])
    if state.is_backward:  # this is the path's last cell, which the move into it pays for
        return (state.budget + 1) * (state.tolls[cell] != SOLID)
    return after_spend(state.spends, state.budget + 1, cell)


@helper
def may_end(state: LabelState, remaining: int, cell: int) -> bool:
    """Return whether a label is a whole path. Backward over a table, its last cell is unpaid."""
    if state.spends is not None and state.is_backward:
        remaining = after_spend(state.spends, remaining, cell)
    return remaining > 0


@helper
def corner_allows(state: GraphState, cell: int, row: int) -> bool:
    """Return whether enough of the cells beside the move in this row of `moves` are open."""
    moves, tolls = state.moves, state.tolls
    if not moves[row + FREE_SIDES]:
        return True
    free = (tolls[cell + moves[row + ONE_SIDE]] == 0) + (tolls[cell + moves[row + OTHER_SIDE]] == 0)
    return free >= moves[row + FREE_SIDES]
