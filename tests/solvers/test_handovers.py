"""Maps on which `auto` passes from one search to another, which are too large for the reference.

`dijkstra` stands in for it, and the other tests hold that to the reference.
"""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mixtures import examples, mixtures

import gridpath


@examples(25)
@given(mixtures(sides=[40, 64]), st.sampled_from([3, 16, 40, 64, 255, 10**6]))
def test_auto_agrees_with_dijkstra(case, k):
    grid, query = case.grid(), {"start": case.start, "closest": True, **case.to_goals}
    found, expected = (gridpath.solve(grid, k, solver=s, **query) for s in ("auto", "dijkstra"))
    assert found.cost == pytest.approx(expected.cost, rel=1e-9)
    assert (found.walls, found.length) == (expected.walls, expected.length)
    assert found.partial == expected.partial
