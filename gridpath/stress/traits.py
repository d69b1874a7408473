"""What makes a map telling. Testing for that here is far cheaper than starting a program."""

from collections import deque
from collections.abc import Callable
from random import Random

import gridpath
from gridpath.stress.judges import Case, Judge

Trait = Callable[[Judge, Case, Random], bool]

_MOVES = (1, 0), (0, 1), (-1, 0), (0, -1)


def anything(judge: Judge, case: Case, chance: Random) -> bool:
    return True


def needs_exact_budget(judge: Judge, case: Case, chance: Random) -> bool:
    """K - 1, K and K + 1 give three answers. With no budget: some wall has to be broken."""
    if judge.max_k is None:
        return judge.answer(case) > 0
    return len({gridpath.shortest_length(case.walls, case.k + more) for more in (-1, 0, 1)}) == 3


def needs_detour(judge: Judge, case: Case, chance: Random) -> bool:
    """The right path goes up or left somewhere."""
    return judge.solve(case).length >= sum(case.walls.shape)


def needs_revisit(judge: Judge, case: Case, chance: Random) -> bool:
    """A BFS that enters each cell once goes wrong, with its neighbours in some order."""
    rows, columns = case.walls.shape
    cells, moves = case.walls.tolist(), chance.sample(_MOVES, len(_MOVES))
    budget = case.k if judge.max_k else case.walls.size
    reached, queue = {(0, 0): (1, 0)}, deque([(0, 0)])
    while queue:
        here = queue.popleft()
        length, broken = reached[here]
        for down, right in moves:
            row, column = there = here[0] + down, here[1] + right
            is_new = 0 <= row < rows and 0 <= column < columns and there not in reached
            if is_new and broken + cells[row][column] <= budget:
                reached[there] = length + 1, broken + cells[row][column]
                queue.append(there)
    length, broken = reached.get((rows - 1, columns - 1), (-1, -1))
    best = judge.solve(case)
    return length != best.length if judge.max_k else broken != best.walls


# Taken in turn. Revisits come up most, as they catch the commonest mistake and its many variants.
TRAITS: tuple[Trait, ...] = (
    needs_revisit,
    needs_exact_budget,
    needs_revisit,
    needs_detour,
    anything,
)
