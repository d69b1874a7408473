"""A* over labels, in order of price, then walls, then steps. It takes every graph.

A label is one way to reach a cell, and its `remaining` is its unspent budget plus one.

Assumes: no price is negative, and the estimate falls by no more than a step's price.
Right because: no step lowers that order, so labels are settled in it. A later label at a cell costs
no less, and is worth keeping only with more budget left. So one counter a cell drops the rest.
Costs: O(moves) a label, and a few moves in the queue.

Where turns have a price, the search goes over *spots*: a cell together with the move that entered
it. Otherwise a spot is just a cell.
"""

from typing import Annotated

from gridpath.jit import Buffer, FloatBuffer, Kept, helper
from gridpath.jit.vectors import lowest_bit, prefetch
from gridpath.kernels.graph import (
    LINK_PRICE,
    LINK_SIZE,
    LINK_SPEND,
    MOVE_SIZE,
    OFFSET,
    STEP,
    TARGET,
    corner_allows,
    end_spend,
    links_from,
    move_price,
    start_spend,
)
from gridpath.kernels.labels import after_move
from gridpath.kernels.parents import record
from gridpath.kernels.protocol import (
    CELL_BITS,
    CELL_MASK,
    EXHAUSTED,
    IMPROVED,
    OUTGROWN,
    PAUSED,
    QUEUE_FULL,
    TAPE_FULL,
    bisect,
)
from gridpath.kernels.radix_queue import (
    BUCKETS,
    CHUNK_SIZE,
    LEVELS,
    PLACE,
    RadixQueue,
    below,
    dequeue,
    enqueue,
    signed_bit,
)

# A node's KEY is its price plus the estimate of the rest. Its RANK is `walls << CELL_BITS | steps`,
# where the steps include their estimate too. Its PLACE is its spot, or the number of spots plus the
# link that it came by, or else this:
FINISH = -1  # the node stands for its parent, once that has paid the price of its goal

MOVES_AT_ONCE = 62  # so that a word has a bit for each


class DijkstraState(RadixQueue):
    strides: tuple[int, ...]
    turn_prices: Annotated[Buffer | None, "int64"]  # for each last move and each next one
    turn_bits: Kept  # a spot is `cell << turn_bits | last move`
    first_move: int  # the move that counts as made before the start, or -1 if the first is free
    room: Kept  # the most items of `nodes` that one label can take

    # For each spot, the price and the `remaining` of the cheapest label that waits for it. They
    # keep most labels that would be useless out of the queue.
    waiting_price: Buffer
    waiting_remaining: Buffer
    # If there is no estimate and every way into a cell costs the same, then the first label that is
    # offered to a cell is its cheapest, and `waiting_price` is not needed.
    first_is_best: int
    tie_gap: int  # 1 if a label of the same price may have fewer steps, and so must be let in

    # The estimates are multiples of the largest gap to the goals' bounding box and of all the gaps.
    box: Buffer  # the lowest and highest column, row and layer
    price_of_largest: int
    price_of_total: int
    steps_of_largest: int
    steps_of_total: int
    most_price_ahead: int  # the estimates from the best end of a link, which no cell's may exceed
    most_steps_ahead: int
    nearest: int  # the lowest estimate of steps that a label has had

    # Lower bounds from `solvers/priced_walls.py`: for each, a plane of prices to the goal, and two
    # rates that turn a price and a label's unspent budget into this search's prices.
    bound_planes: Buffer
    bound_stride: int
    bound_rates: FloatBuffer

    ignores_budget: int  # whether each spot gets only its first label, whatever that has spent
    most_walls: int  # a label that has spent more then ends the search, with OUTGROWN
    label_prices: Buffer  # if not empty, these get each label's price and walls
    label_walls: Buffer
    cell_prices: Buffer  # if not empty, it gets each cell's least price, plus one
    doubt_bits: int  # see `Pricing.doubt_bits`
    doubtful: int  # the highest price of a label that rounding may have put too far out, plus one
    price: int  # of the path that reached `best`


def advance(state: DijkstraState) -> int:
    if not state.begun:
        begin(state)
    while state.work < state.stop:
        if state.unused + state.room > len(state.nodes):
            return QUEUE_FULL
        if state.written == len(state.tape):
            return TAPE_FULL
        if not state.levels:
            return EXHAUSTED
        place, parent = dequeue(state)
        key, rank = state.last_key, state.last_rank
        remaining = state.budget + 1 - (rank >> CELL_BITS)
        if remaining <= state.best:
            continue
        if place == FINISH:
            state.best, state.price, state.length = remaining, key, (rank & CELL_MASK) + 1
            state.back = state.work - parent
            return IMPROVED
        spot = spot_of(state, place)
        if remaining > state.best_remaining[spot]:
            if state.ignores_budget:
                walls = (rank >> CELL_BITS) + end_spend(state, spot >> state.turn_bits)
                if walls > state.most_walls:
                    return OUTGROWN
            record(state, place, (state.work - parent) * (parent >= 0))
            settle(state, spot, key, rank)
    return PAUSED


@helper
def spot_of(state: DijkstraState, place: int) -> int:
    if state.is_linked is None or place < len(state.best_remaining):
        return place
    return state.links[(place - len(state.best_remaining)) * LINK_SIZE + TARGET]


@helper
def settle(state: DijkstraState, spot: int, key: int, rank: int) -> None:
    """Make a label final, and queue the labels that one more step makes of it."""
    cell = spot if state.turn_prices is None else spot >> state.turn_bits
    if len(state.strides) == 3 and state.costs is not None:  # the rows around are far apart
        for row in range(9):
            prefetch(
                state.costs,
                cell + (row // 3 - 1) * state.strides[0] + (row % 3 - 1) * state.strides[1],
            )
    here = coordinates(state, cell)
    price_ahead, steps_ahead = estimates(state, here)
    price, rank = key - price_ahead, rank - steps_ahead
    remaining = state.budget + 1 - (rank >> CELL_BITS)
    state.nearest = min(state.nearest, steps_ahead)
    state.best_remaining[spot] = counter = state.budget + 1 if state.ignores_budget else remaining
    if state.waiting_remaining[spot] <= counter:
        state.waiting_remaining[spot] = counter
        if not state.first_is_best:
            state.waiting_price[spot] = 0
    if not steps_ahead:
        note_arrival(state, cell, price, rank)

    count, first, label = len(state.moves) // MOVE_SIZE, 0, state.work - 1
    while first < count:
        useful = useful_moves(state, spot, cell, first, remaining, price)
        while useful:
            move = first + lowest_bit(useful)
            useful &= useful - 1
            row = move * MOVE_SIZE
            near, new, total = try_move(state, spot, cell, move, remaining, price)
            if corner_allows(state, cell, row):
                moves, at = state.moves, row + OFFSET
                there = here[0] + moves[at], here[1] + moves[at + 1], here[2] + moves[at + 2]
                offer(state, near, there, total, rank + (remaining - new << CELL_BITS) + 1, label)
        first += MOVES_AT_ONCE
    first, end = links_from(state, cell)
    for link in range(first, end):
        at = link * LINK_SIZE
        if state.links[at + LINK_SPEND] < remaining:
            there = coordinates(state, state.links[at + TARGET])
            new_rank = rank + (state.links[at + LINK_SPEND] << CELL_BITS) + 1
            total = price + state.links[at + LINK_PRICE]
            offer(state, len(state.best_remaining) + link, there, total, new_rank, label)


@helper
def useful_moves(
    state: DijkstraState, spot: int, cell: int, first: int, remaining: int, price: int
) -> int:
    """Return a bit for each move, from `first` on, that may beat the label waiting at its end.

    The CPU cannot foresee which moves those are, so these loops have no branches.
    """
    useful, end = 0, min(first + MOVES_AT_ONCE, len(state.moves) // MOVE_SIZE)
    if state.first_is_best:
        for move in range(first, end):
            near = cell + state.moves[move * MOVE_SIZE + STEP]
            new = after_move(state, remaining, cell, move * MOVE_SIZE, near)
            useful |= (new > state.waiting_remaining[near]) << move - first
        return useful
    for move in range(first, end):
        near, new, total = try_move(state, spot, cell, move, remaining, price)
        is_cheaper = (total < state.waiting_price[near]) & (new > 0)
        useful |= ((new > state.waiting_remaining[near]) | is_cheaper) << move - first
    return useful


@helper
def try_move(
    state: DijkstraState, spot: int, cell: int, move: int, remaining: int, price: int
) -> tuple[int, int, int]:
    """Return the spot, the `remaining` and the price that a move leads to."""
    row = move * MOVE_SIZE
    near = cell + state.moves[row + STEP]
    new, total = after_move(state, remaining, cell, row, near), price + move_price(state, cell, row)
    if state.turn_prices is not None:
        last_move = spot - (cell << state.turn_bits)
        total += state.turn_prices[last_move << state.turn_bits | move]
        near = near << state.turn_bits | move
    return near, new, total


@helper
def offer(
    state: DijkstraState,
    place: int,
    there: tuple[int, int, int],
    price: int,
    rank: int,
    parent: int,
) -> None:
    """Queue a label, unless a settled one beats it or it cannot lead to a path within the limit."""
    spot, remaining = spot_of(state, place), state.budget + 1 - (rank >> CELL_BITS)
    if remaining <= max(state.best_remaining[spot], state.best):
        return
    price_ahead, steps_ahead = estimates(state, there)
    is_over = price + price_ahead > state.most_price
    bounds = len(state.bound_rates) >> 1
    for i in range(bounds):
        at = i * state.bound_stride + (spot >> state.turn_bits)
        ahead = state.bound_planes[at] * state.bound_rates[2 * i]
        ahead -= (remaining - 1) * state.bound_rates[2 * i + 1]
        is_over |= ahead > state.most_price + 1 - price  # `most_price` may have been rounded down
    if is_over:
        state.was_cut = 1
        return
    if state.first_is_best:
        state.waiting_remaining[spot] = remaining
    elif not state.waiting_price[spot] or price + state.tie_gap <= state.waiting_price[spot]:
        state.waiting_price[spot], state.waiting_remaining[spot] = price + state.tie_gap, remaining
    enqueue(state, price + price_ahead, rank + steps_ahead, place, parent)


@helper
def note_arrival(state: DijkstraState, cell: int, price: int, rank: int) -> None:
    """Write down what a field needs of a label, and let a path end here if the cell is a goal."""
    walls = rank >> CELL_BITS
    if len(state.label_prices):
        state.label_prices[state.work - 1], state.label_walls[state.work - 1] = price, walls
    if len(state.cell_prices):
        is_whole = walls + end_spend(state, cell) <= state.budget
        if is_whole and not state.cell_prices[cell]:
            state.cell_prices[cell] = price + 1
        if price >> state.doubt_bits <= rank & CELL_MASK:
            state.doubtful = price + 1
    i = bisect(state.goals, cell, 0, len(state.goals) - 1)
    if state.goals[i] == cell:
        total = price + (state.goal_prices[i] if len(state.goal_prices) else 0)
        state.was_cut |= total > state.most_price
        if total <= state.most_price:
            enqueue(state, total, rank, FINISH, state.work - 1)


@helper
def clear(state: DijkstraState, place: int) -> None:
    spot = spot_of(state, max(place, 0))
    state.best_remaining[spot] = state.waiting_price[spot] = state.waiting_remaining[spot] = 0


@helper
def begin(state: DijkstraState) -> None:
    """Clear the marks of the last search, whose labels are on the tape or in the queue."""
    for i in range(state.written):
        clear(state, state.tape[i] & CELL_MASK)
    for level in range(LEVELS):
        while state.occupied[level]:
            bucket = lowest_bit(state.occupied[level])
            node = state.buckets[level * BUCKETS + bucket]
            state.occupied[level] ^= signed_bit(bucket)
            while node:
                clear(state, state.nodes[node + PLACE])
                node = below(state, node, False)
    state.begun, state.written, state.unused = 1, 0, CHUNK_SIZE
    # A path that takes a link has at least the estimate from that link's end still to go.
    for link in range(len(state.link_sources)):
        there = coordinates(state, state.links[link * LINK_SIZE + TARGET])
        state.most_price_ahead, state.most_steps_ahead = estimates(state, there)
    for i in range(len(state.starts) << state.turn_bits):
        start, last_move = state.starts[i >> state.turn_bits], i & (1 << state.turn_bits) - 1
        walls = start_spend(state, start)
        if walls <= state.budget and (state.first_move < 0 or state.first_move == last_move):
            price = state.start_prices[i >> state.turn_bits] if len(state.start_prices) else 0
            spot = start << state.turn_bits | last_move
            offer(state, spot, coordinates(state, start), price, walls << CELL_BITS, -1)


@helper
def coordinates(state: DijkstraState, cell: int) -> tuple[int, int, int]:
    """Return a cell's column, row and layer. The masks tell the compiler that none is negative."""
    strides, rest, layer = state.strides, cell - state.origin & CELL_MASK, 0
    if len(strides) == 3:
        layer = rest // (strides[0] & CELL_MASK)
        rest = rest - layer * strides[0] & CELL_MASK
    row = rest // (strides[-2] & CELL_MASK)
    return rest - row * strides[-2], row, layer


@helper
def estimates(state: DijkstraState, position: tuple[int, int, int]) -> tuple[int, int]:
    """Return the least price and the fewest steps that can remain from a position."""
    if not state.steps_of_largest | state.steps_of_total:
        return 0, 0
    box, (column, row, layer) = state.box, position
    across, down = max(0, box[0] - column, column - box[1]), max(0, box[2] - row, row - box[3])
    deep = max(0, box[4] - layer, layer - box[5]) if len(state.strides) == 3 else 0
    largest, total = max(across, down, deep), across + down + deep
    price = state.price_of_largest * largest + state.price_of_total * total
    steps = state.steps_of_largest * largest + state.steps_of_total * total
    return min(price, state.most_price_ahead), min(steps, state.most_steps_ahead)
