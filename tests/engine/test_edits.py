"""What an edit must keep current, and what it must leave alone."""

import itertools
import math
import sys

import numpy as np
import pytest

import gridpath
from gridpath import Grid
from gridpath.engine import spends

RAGGED = np.random.default_rng(0).random((6, 7)) + 1  # costs with every digit


def interrupted(call, line):
    """Raise Ctrl-C at that line of the engine's. Return whether the call had so many."""
    lines = itertools.count()

    def trace(frame, event, argument):
        is_ours = frame.f_globals["__name__"].startswith(("gridpath.engine", "gridpath.model"))
        is_locking = frame.f_code.co_name == "write"  # a tracer could stop where no signal does
        if event == "line" and is_ours and not is_locking and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
    return False


@pytest.mark.parametrize("cost", [2, 0.5])
@pytest.mark.parametrize("rules", [{}, {"size": 2, "k": 1}])
def test_ctrl_c_at_any_line_of_an_edit_leaves_no_stale_cost(cost, rules):
    rules = {"start": (0, 0), "goal": (0, 2), **rules}
    for line in itertools.count():
        grid = Grid(costs=[[1, 1, 1, 3], [3, 3, 3, 3]])
        gridpath.solve(grid, **rules)
        was_stopped = interrupted(lambda grid=grid: grid.edit([(0, 1)], cost=cost), line)
        assert gridpath.solve(grid, **rules).cost == 1 + grid.costs[0, 1]
        if not was_stopped:
            break
    assert line > 20


@pytest.mark.parametrize("replacement", [1, math.inf])
@pytest.mark.parametrize("huge", [1e15, 1e17, 1e300])
def test_a_huge_cost_can_be_taken_back(huge, replacement):
    grid = Grid(costs=np.ones((3, 3)))
    grid.edit([(0, 2)], cost=huge)
    assert gridpath.solve(grid, goal=(0, 2), moves="octile").cost == 1 + huge
    grid.edit([(0, 2)], cost=replacement)
    assert gridpath.solve(grid, moves="octile", corners="any").cost == pytest.approx(8**0.5)


@pytest.mark.parametrize("moves", ["octile", [(0, 2), (1, 0), (0, 1)]])
def test_a_new_cost_reaches_the_next_query(moves):
    grid = Grid(costs=RAGGED)
    cells = gridpath.solve(grid, moves=moves).path[1:]
    grid.edit(cells, cost=RAGGED.max() - 0.01)
    expected = gridpath.solve(Grid(costs=grid.costs), moves=moves).cost
    assert gridpath.solve(grid, moves=moves).cost == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("change", [{"cost": 9}, {"wall": True, "hardness": 3}])
def test_what_moves_spend_outlasts_a_dearer_cell_or_a_harder_wall(change, monkeypatch):
    grid = Grid(np.zeros((2, 5)))
    gridpath.solve(grid, 5, size=2)
    monkeypatch.delattr(spends.SpendTable, "__init__")
    grid.edit([(0, 2)], **change)
    result = gridpath.solve(grid, 5, size=2)
    assert (result.cost, result.walls) == ((11, 0) if "cost" in change else (3, 3))


def test_what_moves_spend_is_widened_for_a_wall_that_needs_it():
    grid = Grid(np.zeros((2, 5)))
    gridpath.solve(grid, 600, size=2)
    grid.edit([(0, 2), (1, 2)], wall=True, hardness=200)
    assert gridpath.solve(grid, 600, size=2).walls == 400


def test_the_hardness_of_an_open_cell_does_not_choose_the_solver():
    hardness = np.full((9, 9), 200)
    results = (gridpath.solve(Grid(np.zeros((9, 9)), h), 300, size=2) for h in (None, hardness))
    assert len({result.solver for result in results}) == 1
