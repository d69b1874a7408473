"""Drives the kernel that makes a path of 8 or 26 moves look direct."""

from gridpath.engine.graph import NOTHING, Positions
from gridpath.engine.problem import Problem
from gridpath.kernels import ties
from gridpath.solvers.kernel_search import BoundKernel
from gridpath.solvers.prices import set_pricing


def needs_straightening(problem: Problem) -> bool:
    """Only diagonals that are no longer than straight steps make whole regions tie."""
    graph = problem.graph
    has_other_prices = graph.moves.is_octile or graph.links or problem.turn_cost
    return "diagonal moves" in graph.features and not has_other_prices


def ties_kernel(problem: Problem) -> BoundKernel:
    graph = problem.graph
    state = ties.Ties(path=NOTHING, strides=graph.padded.strides, **graph.kernel_fields("costs"))
    state.is_uniform = not (graph.costs or graph.table or graph.free_sides)
    set_pricing(state, problem, problem.pricing)
    bound = BoundKernel(ties.straighten, state)
    bound.prepared_for = problem.pricing
    return bound


def straighten(problem: Problem, path: Positions | None) -> None:
    """Change a path in place, if it needs it."""
    if path is None or not needs_straightening(problem):
        return
    spares = problem.graph.spare_buffers[straighten]
    try:
        bound = spares.pop()
    except IndexError:
        bound = None
    if not bound or bound.prepared_for != problem.pricing:
        bound = ties_kernel(problem)
    bound.state.path, bound.state.last = path.ravel(), len(path) - 1
    bound.run()
    spares.append(bound)
