"""Keep a map's arrays as the caller gave them, and work out each cell's toll from them.

A *toll* is what entering a cell takes from the budget: 0 if it is open, a wall's hardness, or 255
if it is solid. Searches read only the tolls. The arrays are kept so that an edit can change one and
leave the others: a wall that is made solid and then not solid is as hard as before.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.errors import GridError
from gridpath.model import arrays
from gridpath.model.edits import Edit

Flags = NDArray[np.bool_]


class Layers:
    """Each array is a checked copy, or None. `walls` is None only while it equals the tolls."""

    walls: Flags | None = None
    hardness: NDArray[np.uint8] | None = None
    marked: Flags | None = None  # the cells that the caller marked as solid, or masked
    solid: Flags | None = None  # those, and also the cells of infinite cost

    def take(self, walls: Any, hardness: Any, solid: Any, costs: Any) -> tuple[NDArray[Any], Any]:
        """Check and keep the arguments of `Grid`. Return the tolls, and a copy of the costs."""
        if walls is None and solid is None and costs is None:
            raise GridError("a Grid needs walls, solid or costs")
        walls, walls_mask = arrays.unmasked(walls, 0)
        hardness, hardness_mask = arrays.unmasked(hardness, 1)
        solid, _ = arrays.unmasked(solid, 1)
        costs, _ = arrays.unmasked(costs, np.inf)
        if walls is None:
            given = (costs, "costs") if solid is None else (solid, "solid")
            walls = np.zeros(arrays.numbers(*given).shape, bool)
        walls = arrays.flags(walls, "the map")
        for marks, name in (solid, "solid"), (walls_mask, "the map"), (hardness_mask, "hardness"):
            if marks is not None:
                marks = arrays.flags(arrays.like(walls, marks, name), name) != 0
                marks = marks if self.marked is None else marks | self.marked
                self.marked = np.ascontiguousarray(marks)
                self.solid = self.marked.copy()
        if costs is not None:
            costs = arrays.like(walls, costs, "costs")
            if self.marked is not None and not costs.min() >= 0:  # a solid cell needs no cost
                costs = np.where(self.marked & ~(costs >= 0), np.inf, costs)
            costs = arrays.costs(costs)
            if costs.max() == np.inf:
                self.solid = np.isinf(costs) if self.solid is None else np.isinf(costs) | self.solid
        tolls = walls
        if hardness is not None or self.solid is not None:
            tolls = self.walls = walls.astype(bool, "C")
        if hardness is not None:
            breakable = tolls if self.solid is None else tolls & ~self.solid
            self.hardness = arrays.hardness(arrays.like(walls, hardness, "hardness"), breakable)
            tolls = tolls * self.hardness
        if self.solid is not None:
            tolls = np.where(self.solid, np.uint8(arrays.NEVER), tolls)
        return tolls, costs

    def change(self, edit: Edit, tolls: NDArray[np.uint8], costs: Any) -> NDArray[np.uint8]:
        """Return the new tolls of the edited cells. `costs` are the map's, already edited."""
        cells, shape = edit.cells, tolls.shape
        if all(part is None for part in (self.walls, edit.solid, edit.hardness, edit.cost)):
            assert edit.wall is not None
            return edit.wall.astype(np.uint8)
        if self.walls is None:
            self.walls = tolls != 0
        if edit.wall is not None:
            self.walls[cells] = edit.wall
        if edit.hardness is not None:
            self.hardness = np.ones(shape, np.uint8) if self.hardness is None else self.hardness
            self.hardness[cells] = edit.hardness
        if edit.solid is not None and (self.marked is not None or edit.solid.any()):
            self.marked = np.zeros(shape, bool) if self.marked is None else self.marked
            self.marked[cells] = edit.solid
        walls = self.walls[cells]
        solid = np.zeros_like(walls) if self.marked is None else self.marked[cells]
        if costs is not None:
            solid |= np.isinf(costs[cells])
        if self.solid is not None or solid.any():
            self.solid = np.zeros(shape, bool) if self.solid is None else self.solid
            self.solid[cells] = solid
        new = walls.astype(np.uint8)
        if self.hardness is not None:  # a new wall that was given no hardness gets 1
            self.hardness[cells] = np.maximum(self.hardness[cells], walls & ~solid)
            new = new * self.hardness[cells]
        return np.where(solid, np.uint8(arrays.NEVER), new)
