"""Move a crowd of agents one step along a field, so that no two end on one cell.

A *field* holds the cost of the best path from every cell to a goal. `list_options` lists the cells
that each agent could move to. Python then looks up their costs in the field, and `choose` gives
each agent a cell. An agent only moves into a cell that is empty at that moment, so no two can swap.

An agent that cannot get any nearer steps aside, if the way forward is clear from there. Half of the
agents prefer their left and half their right, and each keeps its side when it next goes forward. So
they flow round an obstacle or a jam, and fill the gaps on its far side.
"""

from gridpath.jit import Buffer, FloatBuffer, Kept, helper
from gridpath.kernels.graph import (
    LINK_PRICE,
    LINK_SIZE,
    LINK_SPEND,
    MOVE_SIZE,
    OFFSET,
    STEP,
    TARGET,
    GraphState,
    corner_allows,
    links_from,
    move_price,
    move_spend,
    standing_spend,
)
from gridpath.kernels.protocol import EXHAUSTED

STRANDED = 1 << 31  # in `occupied`, marks an agent that has no path, and so will never move
TIE = 1e-9  # costs this near each other, relatively, count as equal


class Crowd(GraphState):
    agents: Buffer  # each one's cell
    budgets: Buffer  # each includes the cell stood on
    order: Buffer  # the agents, nearest the goal first
    occupied: Buffer  # for each cell, how many agents are on it. It is all 0 between calls.
    price_rate: FloatBuffer  # one item: the cost of a unit of price

    # Each agent has so many options: to stay, to make each move, and to take each link of its cell.
    width: Kept
    option_cells: Buffer
    option_budgets: Buffer  # the budget from that cell on, or -1 if the option is not allowed
    option_prices: Buffer  # of the step there
    option_costs: FloatBuffer  # of the best path from there, or -1
    option_nexts: Buffer  # the second cell of that path
    gap: int  # the option with the lowest cost whose cell is empty, or -1


def list_options(crowd: Crowd) -> int:
    moves = len(crowd.moves) // MOVE_SIZE
    for agent in range(len(crowd.agents)):
        cell, at = crowd.agents[agent], agent * crowd.width
        spare = crowd.budgets[agent] - standing_spend(crowd, cell)
        for option in range(at, at + crowd.width):
            crowd.option_cells[option], crowd.option_budgets[option] = cell, -1
        add_option(crowd, at, cell, spare, 0)
        for move in range(moves):
            row = move * MOVE_SIZE
            if corner_allows(crowd, cell, row):
                near, spend = cell + crowd.moves[row + STEP], move_spend(crowd, cell, row)
                add_option(crowd, at + 1 + move, near, spare - spend, move_price(crowd, cell, row))
        first, end = links_from(crowd, cell)
        for link in range(first, end):
            row = link * LINK_SIZE
            near, spend = crowd.links[row + TARGET], crowd.links[row + LINK_SPEND]
            option = at + 1 + moves + link - first
            add_option(crowd, option, near, spare - spend, crowd.links[row + LINK_PRICE])
    return EXHAUSTED


@helper
def add_option(crowd: Crowd, option: int, cell: int, spare: int, price: int) -> None:
    if spare >= 0:  # a path from that cell will count its toll, which the step has already paid
        crowd.option_cells[option], crowd.option_prices[option] = cell, price
        crowd.option_budgets[option] = spare + standing_spend(crowd, cell)


def choose(crowd: Crowd) -> int:
    """Replace each cell in `agents` with the cell that the agent moves to."""
    for agent in range(len(crowd.agents)):
        has_path = crowd.option_costs[agent * crowd.width] >= 0
        cell = crowd.agents[agent]
        crowd.occupied[cell] = crowd.occupied[cell] + 1 if has_path else STRANDED
    for may_step_aside in range(2):
        take_turns(crowd, may_step_aside > 0)
        while take_turns(crowd, False):  # each move leaves a cell that another agent may want
            pass
        crowd.gap = -1
        for option in range(len(crowd.option_cells)):
            cost = crowd.option_costs[option]
            is_empty = cost >= 0 and not crowd.occupied[crowd.option_cells[option]]
            if is_empty and (crowd.gap < 0 or cost < crowd.option_costs[crowd.gap]):
                crowd.gap = option
    for agent in range(len(crowd.agents)):
        crowd.occupied[crowd.agents[agent]] = 0
    return EXHAUSTED


@helper
def take_turns(crowd: Crowd, may_step_aside: bool) -> bool:
    """Give a turn to each agent that has not moved yet. Return whether any did."""
    has_moved = False
    for turn in range(len(crowd.order)):
        agent = crowd.order[turn]
        stay = agent * crowd.width  # the agent's first option
        side = 2 * (agent & 1) - 1  # the side that it prefers: -1 or 1
        if crowd.agents[agent] == crowd.option_cells[stay] and crowd.option_costs[stay] >= 0:
            option = best_way_forward(crowd, stay, side)
            if option == stay and may_step_aside:
                option = best_way_aside(crowd, stay, side)
            crowd.occupied[crowd.agents[agent]] -= 1
            crowd.agents[agent] = crowd.option_cells[option]
            crowd.occupied[crowd.agents[agent]] += 1
            has_moved |= option != stay
    return has_moved


@helper
def is_forward(crowd: Crowd, stay: int, option: int) -> bool:
    """Return whether an option has a lower cost, or is the next cell of the agent's own path."""
    cost = crowd.option_costs[option]
    is_next = crowd.option_cells[option] == crowd.option_nexts[stay]
    return cost >= 0 and (is_next or cost < crowd.option_costs[stay])


@helper
def is_on_side(crowd: Crowd, move: int, other: int, side: int) -> bool:
    """Return whether a move lies to an agent's preferred side of another. Links lie to neither."""
    moves, a, b = crowd.moves, move * MOVE_SIZE + OFFSET, other * MOVE_SIZE + OFFSET
    return max(a, b) < len(moves) and side * (moves[a] * moves[b + 1] - moves[a + 1] * moves[b]) > 0


@helper
def best_way_forward(crowd: Crowd, stay: int, side: int) -> int:
    """Return the best of the empty cells that lead nearer the goal, or else `stay`."""
    best, least, best_is_clear = stay, 0.0, False
    for option in range(stay + 1, stay + crowd.width):
        cell = crowd.option_cells[option]
        if is_forward(crowd, stay, option) and not crowd.occupied[cell]:
            is_clear = not crowd.occupied[crowd.option_nexts[option]]
            if is_clear and cell == crowd.option_nexts[stay]:
                return option
            total = crowd.option_costs[option] + crowd.option_prices[option] * crowd.price_rate[0]
            is_better = best == stay or total < least * (1 - TIE)
            if not is_better and total <= least * (1 + TIE):
                move, best_move = option - stay - 1, best - stay - 1
                is_preferred = not is_clear and is_on_side(crowd, move, best_move, side)
                is_better = is_preferred if is_clear == best_is_clear else is_clear
            if is_better:
                best, least, best_is_clear = option, total, is_clear
    return best


@helper
def best_way_aside(crowd: Crowd, stay: int, side: int) -> int:
    """Return an empty cell from which a move that is blocked here is possible, or else `stay`."""
    best, moves = stay, len(crowd.moves) // MOVE_SIZE
    for blocked in range(moves):
        ahead, row = stay + 1 + blocked, blocked * MOVE_SIZE
        # A crowd that has closed all its gaps comes to rest.
        has_gap = crowd.gap >= 0 and crowd.option_costs[crowd.gap] < crowd.option_costs[stay]
        is_worthwhile = has_gap or crowd.occupied[crowd.option_cells[ahead]] >= STRANDED // 2
        if is_worthwhile and is_forward(crowd, stay, ahead):
            if crowd.option_nexts[ahead] == crowd.option_cells[ahead]:
                return stay  # it is beside the end of its path, and can do no better
            for move in range(moves):
                option = stay + 1 + move
                cell = crowd.option_cells[option]
                is_free = crowd.option_costs[option] >= 0 and not crowd.occupied[cell]
                if is_free and move_spend(crowd, cell, row) <= crowd.option_budgets[option]:
                    is_clear = not crowd.occupied[cell + crowd.moves[row + STEP]]
                    if is_clear and (best == stay or is_on_side(crowd, move, blocked, side)):
                        best = option
    return best
