"""How a kernel reads the description of moves that `engine/graph.py` makes.

A move *spends* some of the budget of walls, and has a *price*: its cost as a whole number. A *link*
is a move that only one cell has, such as a teleporter or a step across the seam of a wrapped map.
"""

from typing import Annotated

from gridpath.jit import Buffer, FloatBuffer, Kept, helper
from gridpath.jit.vectors import whole_part
from gridpath.kernels.protocol import SOLID, State, bisect

NEVER = 1 << 40  # the spend of a move that is not allowed: more than any budget
MOST_PRICE = 1 << 58  # a part of a step's price stops here, so that no sum overflows

# `moves` has a row of MOVE_SIZE items for each move. The first seven are added to the cell that the
# search is leaving.
STEP = 0  # gives the cell that it comes to
ENTERED = 1  # gives the cell that the walker enters
LEFT = 2  # gives the cell that the walker leaves; a backward search swaps these two
ONE_SIDE, OTHER_SIDE = 3, 4  # give the two cells beside a diagonal
SPEND_AT, EXTRA_AT = 5, 6  # give the move's places in `spends` and in `extra_costs`
FREE_SIDES = 7  # how many of the two cells beside it must be open
RATE = 8  # which of `rates` it uses: STRAIGHT or DIAGONAL
OFFSET = 9  # three items: how many columns, rows and layers the search goes
MOVE_SIZE = 12

STRAIGHT, DIAGONAL, EXTRA = range(3)  # the items of `rates`
TARGET, LINK_SPEND, LINK_PRICE, LINK_SIZE = range(4)  # a row of `links`


class GraphState(State):
    tolls: Buffer  # for each cell: 0 if it is open, a wall's hardness, or SOLID
    spends: Buffer | None  # a `SpendTable`, if a move does not just spend the toll that it enters
    moves: Buffer
    is_backward: Kept  # whether the search goes from the goals, against the direction of the moves
    origin: Kept  # the cell of the map's first position

    is_linked: Buffer | None  # for each cell, whether a link leaves it
    link_sources: Buffer  # the cell that each link leaves, in ascending order
    links: Buffer

    # A step's price is its cell's cost times one of `rates`, rounded down, and then times one of
    # the three factors. Costs that are given as `whole_costs`, or are all 1, need no rate.
    costs: FloatBuffer | None
    whole_costs: Annotated[Buffer | None, "uint16"]
    extra_costs: FloatBuffer | None  # a plane for each move, added to its cost
    rates: FloatBuffer
    straight: Kept
    diagonal: Kept
    extra: Kept
    is_mean: Kept  # whether a step also pays for the cell that it leaves, each at half the rate
    start_prices: Buffer  # what a path pays for using each start, or empty if all are free
    goal_prices: Buffer  # likewise for each goal
    most_price: int  # a path with a higher price counts as none
    was_cut: int  # whether the search dropped anything for having too high a price


@helper
def table_spend(spends: Buffer, at: int) -> int:
    """Read an item of the table, whose largest number means never."""
    return NEVER if spends[at] == (1 << 8 * spends.itemsize) - 1 else spends[at]


@helper
def standing_spend(state: GraphState, cell: int) -> int:
    """Return what a path spends by beginning on this cell."""
    if state.spends is None:
        return NEVER if state.tolls[cell] == SOLID else state.tolls[cell]
    return table_spend(state.spends, cell)


@helper
def move_spend(state: GraphState, cell: int, row: int) -> int:
    """Return what the move in this row of `moves` spends from a cell, apart from the corner rule.

    Without a table, a backward search pays the toll of the cell that it comes to, like a forward
    one. The total is the same, since every cell of a path pays its toll once.
    """
    if state.spends is None:
        return standing_spend(state, cell + state.moves[row + STEP])
    return table_spend(state.spends, cell + state.moves[row + SPEND_AT])


@helper
def start_spend(state: GraphState, cell: int) -> int:
    """Return what the search spends by starting at this cell."""
    if state.spends is not None and state.is_backward:
        # This is the path's last cell, which the move into it pays for. See `end_spend`.
        return NEVER if state.tolls[cell] == SOLID else 0
    return standing_spend(state, cell)


@helper
def end_spend(state: GraphState, cell: int) -> int:
    """Return what a way to this cell has yet to spend, in order to be a whole path."""
    return standing_spend(state, cell) if state.spends is not None and state.is_backward else 0


@helper
def corner_allows(state: GraphState, cell: int, row: int) -> bool:
    """Return whether enough of the cells beside the move in this row of `moves` are open."""
    moves, tolls = state.moves, state.tolls
    if not moves[row + FREE_SIDES]:
        return True
    free = (tolls[cell + moves[row + ONE_SIDE]] == 0) + (tolls[cell + moves[row + OTHER_SIDE]] == 0)
    return free >= moves[row + FREE_SIDES]


@helper
def cell_price(state: GraphState, cell: int, rate: int) -> int:
    factor = state.diagonal if rate == DIAGONAL else state.straight
    if state.costs is not None:
        return whole_part(state.costs[cell] * state.rates[rate], MOST_PRICE) * factor
    return factor if state.whole_costs is None else factor * state.whole_costs[cell]


@helper
def move_price(state: GraphState, cell: int, row: int) -> int:
    """Return the price of the move in this row of `moves` from a cell."""
    moves = state.moves
    price = cell_price(state, cell + moves[row + ENTERED], moves[row + RATE])
    if state.is_mean:
        price += cell_price(state, cell + moves[row + LEFT], moves[row + RATE])
    if state.extra_costs is not None:
        extra = state.extra_costs[cell + moves[row + EXTRA_AT]]
        price += whole_part(extra * state.rates[EXTRA], MOST_PRICE) * state.extra
    return price


@helper
def links_from(state: GraphState, cell: int) -> tuple[int, int]:
    """Return the range of the links that leave a cell."""
    if state.is_linked is None or not state.is_linked[cell]:
        return 0, 0
    first = bisect(state.link_sources, cell, 0, len(state.link_sources))
    return first, bisect(state.link_sources, cell + 1, first, len(state.link_sources))
