"""Drives the kernel that makes a path of 8 or 26 moves look direct."""

import numpy as np

from gridpath.engine.graph import Graph, Positions
from gridpath.jit import bind
from gridpath.kernels import ties


def straighten(graph: Graph, path: Positions | None) -> None:
    """Change the path in place. Only diagonals that are no longer than straight steps need it."""
    if (
        path is None
        or len(path) < 3
        or "diagonal moves" not in graph.features
        or graph.moves.is_octile
    ):
        return
    spares = graph.spare_buffers[straighten]
    try:
        state, run = spares.pop()
    except IndexError:
        nothing = np.empty(0, np.int64)
        state = ties.Ties(starts=nothing, goals=nothing, path=nothing, **graph.kernel_fields)
        state.update(weights=graph.prices.weights, strides=graph.padded.strides)
        run = bind(ties.straighten, state)
    state.path, state.last = path.ravel(), len(path) - 1
    run()
    spares.append((state, run))
