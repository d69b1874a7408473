"""Random problems for the property tests. Hypothesis picks sizes and a seed; NumPy fills cells."""

import numpy as np
from hypothesis import strategies as st

SMALL = st.tuples(st.integers(1, 9), st.integers(1, 9))
_NEAR_A_VECTOR = st.sampled_from([15, 16, 17, 30, 31, 32, 33, 62, 63, 64, 65, 66, 127, 128, 129])
_THIN = st.tuples(_NEAR_A_VECTOR, st.integers(1, 5))
SHAPES = SMALL | _THIN | _THIN.map(lambda shape: shape[::-1])
WIDE = st.tuples(_NEAR_A_VECTOR, _NEAR_A_VECTOR)
BUDGETS = st.integers(0, 6)

generators = st.integers(0, 2**32).map(np.random.default_rng)


def positions(shape):
    return st.tuples(*(st.integers(0, side - 1) | st.just(side - 1) for side in shape))


@st.composite
def walls(draw, shapes=SHAPES):
    shape, rng = draw(shapes), draw(generators)
    cells = rng.random(shape) < draw(st.sampled_from([0.4, 0.3, 0.5, 0.1, 0.7]))
    if draw(st.booleans()):  # long walls with one gap, which force detours
        cells &= rng.random(shape) < 0.2
        lines = np.moveaxis(cells, draw(st.integers(0, 1)), 0)
        for line in lines[1 :: draw(st.integers(2, 7))]:
            line[...] = True
            line.flat[rng.integers(line.size)] = False
    return cells


@st.composite
def problems(draw, shapes=SHAPES, budgets=BUDGETS):
    """Walls, K, a start and a goal."""
    cells = draw(walls(shapes))
    k = draw(budgets)
    return cells, k, draw(positions(cells.shape)), draw(positions(cells.shape))
