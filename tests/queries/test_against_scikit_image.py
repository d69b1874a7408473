"""With mean costs and octile moves, gridpath poses the problem that `MCP_Geometric` solves."""

import numpy as np
import pytest

import gridpath

graph = pytest.importorskip("skimage.graph")

RULES = {"moves": "octile", "corners": "any", "step_cost": "mean"}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("spread", [0.1, 1, 4])
@pytest.mark.parametrize("no_data", [0, 0.3])
def test_fields_and_routes_agree(dtype, spread, no_data):
    rng = np.random.default_rng(1)
    costs = rng.lognormal(0, spread, (70, 95)).astype(dtype)
    ends = [(3, 4), (60, 90)]
    is_missing = rng.random(costs.shape) < no_data
    is_missing[tuple(np.transpose(ends))] = False
    theirs, _ = graph.MCP_Geometric(np.where(is_missing, np.inf, costs).astype(float)).find_costs(
        ends
    )
    expected = np.where(np.isinf(theirs), -1, theirs)

    grid = gridpath.Grid(costs=np.ma.masked_array(costs, is_missing))
    for end in "start", "goal":
        field = gridpath.distance_field(grid, **{end: ends}, **RULES)
        np.testing.assert_allclose(field.costs, expected, rtol=1e-7)
    farthest = divmod(int(expected.argmax()), costs.shape[1])
    route = gridpath.solve(grid, start=ends, goal=farthest, **RULES)
    assert route.cost == pytest.approx(expected.max(), rel=1e-7)
