"""The state that `tiles` and `jump` share. Both search 2-D maps, and write their own paths."""

from gridpath.jit import Buffer, Kept, helper
from gridpath.kernels.heap import Heap


class RouteState(Heap):
    rows: Kept
    columns: Kept
    stride: Kept  # from a cell to the one below it

    price: int  # of the best path found
    walls: int

    # A path is traced back from its goal, so these two are filled from their ends.
    path: Buffer  # a row and a column for each cell
    broken: Buffer  # the same, for the cells that are walls
    path_at: int  # where the items written so far begin
    broken_at: int


@helper
def write_cell(state: RouteState, row: int, column: int, is_wall: bool) -> None:
    """Put a cell before those that are already written. The caller has made sure of room."""
    state.path_at -= 2
    state.path[state.path_at], state.path[state.path_at + 1] = row, column
    if is_wall:
        state.broken_at -= 2
        state.broken[state.broken_at], state.broken[state.broken_at + 1] = row, column
