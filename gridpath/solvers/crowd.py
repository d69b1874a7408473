"""Drives the kernel that moves a crowd along a field, so that no two agents end on one cell."""

import numpy as np
from numpy.typing import NDArray

from gridpath.engine import memory
from gridpath.engine.graph import NOTHING, Positions
from gridpath.engine.problem import Problem
from gridpath.jit import Buffer, bind
from gridpath.kernels import crowd
from gridpath.solvers.field_search import FieldSearch
from gridpath.solvers.kernel_search import BoundKernel
from gridpath.solvers.prices import set_links, set_pricing


def crowd_kernel(problem: Problem) -> BoundKernel:
    graph = problem.graph
    lists = [name for name, kind in crowd.Crowd.__annotations__.items() if kind is Buffer]
    others = {
        "occupied": memory.zeros(graph.padded.size, np.uint32, is_sparse=True),
        "price_rate": np.empty(1),
        "option_costs": np.empty(0),
        "width": 1 + len(graph.steps) + (graph.links.most_from_a_cell if graph.links else 0),
    }
    state = crowd.Crowd(**dict.fromkeys(lists, NOTHING) | graph.kernel_fields("costs") | others)
    bind(crowd.choose, state)  # so that `warm` compiles it too
    return BoundKernel(crowd.list_options, state)


def step_apart(
    problem: Problem, field: FieldSearch, positions: Positions, budgets: NDArray[np.int64]
) -> Positions:
    """Return each agent's next position. `field` is the search back from the problem's goals."""
    padded, spares = problem.graph.padded, problem.graph.spare_buffers[step_apart]
    try:
        bound = spares.pop()
    except IndexError:
        bound = crowd_kernel(problem)
    state = bound.state
    if bound.prepared_for is not problem.pricing:
        set_pricing(state, problem, problem.pricing)
        state.price_rate[0], bound.prepared_for = 1 / problem.pricing.straight, problem.pricing
    set_links(state, problem, problem.pricing)
    agents = padded.flat(positions)
    cells, allowed, prices = np.empty((3, len(agents) * state.width), np.int64)
    state.update(
        agents=agents,
        budgets=budgets,
        option_cells=cells,
        option_budgets=allowed,
        option_prices=prices,
    )
    bound.run()
    nexts = padded.positions(cells)
    costs = field.costs_at(nexts, allowed).astype(np.float64, copy=False)
    order = costs[:: state.width].argsort(kind="stable")
    state.update(option_costs=costs, option_nexts=padded.flat(nexts), order=order)
    bound.call(crowd.choose)
    spares.append(bound)
    return padded.positions(agents)
