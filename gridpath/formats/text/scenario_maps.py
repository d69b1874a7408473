"""Make the map for a scenario's query: scaled to the query's size, and for land or for water."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from gridpath.errors import GridError
from gridpath.formats import load
from gridpath.formats.legend import Mask
from gridpath.formats.source import within
from gridpath.formats.text.movingai import Query, check_ends
from gridpath.grid import Grid
from gridpath.model.arrays import MAX_CELLS, check_size, size_text
from gridpath.model.positions import Position


class ScenarioMap:
    def __init__(self, path: str, grid: Grid, note: Callable[[str], None]) -> None:
        self._path, self._grid, self._note = path, grid, note
        self._made = {(grid.shape, False): grid}

    def grid_for(self, query: Query) -> Grid:
        own = self._grid.shape
        shape = query.shape or own
        if len(own) != 2 or (shape != own and shape == own[::-1]):  # Swapped sides are a mistake.
            sizes = f"a map of {size_text(shape)}" if query.shape else "a 2-D map"
            raise GridError(f"line {query.line} is for {sizes}, but the map is {size_text(own)}")
        check_ends(query, shape)
        start = tuple(at * old // new for at, old, new in zip(query.start, own, shape, strict=True))
        is_afloat = bool(self._grid.walls[start] and self._water[start])
        if (shape, is_afloat) not in self._made:
            with within(f"line {query.line}"):
                self._made[shape, is_afloat] = self._make(shape, is_afloat, query.line)
        return self._made[shape, is_afloat]

    @cached_property
    def _water(self) -> Mask:
        if self._grid.info.format != "movingai":
            return np.zeros(self._grid.shape, bool)
        return load(self._path, format="movingai", wall="W").walls

    def _make(self, shape: Position, is_afloat: bool, line: int) -> Grid:
        grid = self._grid
        check_size(shape)
        if sum(rows * columns for (rows, columns), _ in [*self._made, (shape, 0)]) > MAX_CELLS:
            raise GridError("the scaled maps together are past the limit of 2^30 cells")
        if shape != grid.shape:
            sizes = f"{size_text(grid.shape)} to {size_text(shape)}"
            self._note(f"scaled {self._path} from {sizes}, as line {line} asks")
        if is_afloat:
            self._note(f"line {line} starts on water: for such queries, all but water is a wall")
        # As in the benchmarks' own code, a new cell copies the old one at its top left corner.
        rows, columns = (
            np.arange(new) * old // new for old, new in zip(grid.shape, shape, strict=True)
        )
        walls, hardness = (~self._water, None) if is_afloat else (grid.walls, grid.hardness)
        layers = {"walls": walls, "hardness": hardness, "solid": grid.solid, "costs": grid.costs}
        scaled: dict[str, Any] = {
            name: cells[np.ix_(rows, columns)]
            for name, cells in layers.items()
            if cells is not None
        }
        return Grid(**scaled)
