"""One input of a judge's problem."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridpath.judges import Judge


@dataclass(frozen=True, eq=False)
class Case:
    walls: NDArray[np.uint8]
    k: int
    """The budget. It is 0 if the problem has none, and -1 for LeetCode 3286 with no health."""

    @property
    def key(self) -> tuple[tuple[int, ...], int, bytes]:
        return self.walls.shape, self.k, self.walls.tobytes()


def allowed(judge: Judge, walls: NDArray[np.uint8], k: int) -> Case:
    """Return the most similar case within the judge's limits."""
    fewest_cells, most_cells = judge.cells
    walls = walls[: judge.max_side, : judge.max_side]
    walls = walls[: most_cells // walls.shape[1]]
    rows, columns = (max(walls.shape),) * 2 if judge.is_square else walls.shape
    columns = max(columns, -(-fewest_cells // rows))
    # Repeating the last row and column opens no new path, so the map still tests the same thing.
    walls = walls.take(range(rows), 0, mode="clip").take(range(columns), 1, mode="clip")
    if judge.has_open_ends:
        walls[0, 0] = walls[-1, -1] = 0
    least, most = judge.k_range(rows, columns) if judge.k_range else (0, 0)
    return Case(walls, min(max(k, least), most))
