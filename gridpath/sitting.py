"""The use of a grid for the length of one query."""

from collections import deque

from numpy.typing import ArrayLike

from gridpath import arrays
from gridpath.grid import Grid
from gridpath.solvers.auto import release
from gridpath.solvers.search import Kept

# The grid last made from a bare array. A caller who passes arrays of one shape again and again
# then pays for one copy of the cells, and not for new buffers too.
_left_over: deque[Grid] = deque(maxlen=1)
MOST_CELLS_LEFT_OVER = 1 << 24


class Sitting:
    """Holds one of the grid's desks, which keeps `edit` waiting and lends its buffers."""

    __slots__ = ("_desk", "_is_borrowed", "grid", "kept")

    kept: Kept

    def __init__(self, grid: Grid | ArrayLike) -> None:
        self._is_borrowed = not isinstance(grid, Grid)
        self.grid = grid if isinstance(grid, Grid) else _borrow(grid)

    def __enter__(self) -> "Sitting":
        self._desk = self.grid._take_desk()
        self.kept = self._desk.kept
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            self.kept.clear()
        release(self.kept)
        self.grid._leave_desk(self._desk)
        if self._is_borrowed and self.grid._board.size <= MOST_CELLS_LEFT_OVER:
            _left_over.append(self.grid)


def _borrow(walls: ArrayLike) -> Grid:
    try:
        grid = _left_over.pop()
    except IndexError:
        return Grid(walls)
    cells = arrays.numbers(walls, "the map")
    if cells.shape != grid.shape:
        return Grid(cells)
    grid._refill(arrays.flags(cells, "the map"))
    return grid
