"""A map and its rules, which every rival in a race is given, and the check of a path on it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridpath
from bench.measure import BenchmarkError, expect
from gridpath.generate import Walls

Position = tuple[int, int]
Ends = tuple[Position, Position]

MOVES: dict[str, int | str] = {"4": 4, "8": 8, "octile": "octile", "costs": 4}


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    walls: Walls
    k: int
    moves: Any = 4
    costs: NDArray[np.uint8] | None = None
    hardness: NDArray[np.uint8] | None = None

    @classmethod
    def of(cls, name: str, walls: Walls, model: str, seed: int) -> "Task":
        """`model` is like `octile:3`. `costs` is four moves over whole costs from 1 to 9."""
        kind, k = model.split(":")
        chance = np.random.default_rng(seed)
        costs = chance.integers(1, 10, walls.shape, np.uint8) if kind == "costs" else None
        return cls(f"{name}, {model}", walls, int(k), MOVES[kind], costs)

    @cached_property
    def grid(self) -> gridpath.Grid:
        return gridpath.Grid(self.walls, hardness=self.hardness, costs=self.costs)

    @property
    def corners(self) -> Ends:
        return (0, 0), (self.walls.shape[0] - 1, self.walls.shape[1] - 1)

    def random_ends(self, count: int, seed: int) -> list[Ends]:
        """Pairs of open cells. A search from inside a wall would often end at once."""
        cells = np.random.default_rng(seed).choice(np.argwhere(self.walls == 0), (count, 2))
        return [(tuple(start), tuple(goal)) for start, goal in cells.tolist()]

    def solve(self, ends: Ends, solver: Any = "auto") -> Callable[[], gridpath.Result]:
        """Return the query as a call that can be timed."""
        grid, k, moves, (start, goal) = self.grid, self.k, self.moves, ends
        return lambda: gridpath.solve(grid, k, start=start, goal=goal, moves=moves, solver=solver)

    def cost(self, path: NDArray[Any]) -> float:
        strides = np.diff(path.astype(np.int64), axis=0)
        steps = np.hypot(*strides.T) if self.moves == "octile" else np.ones(len(strides))
        if self.costs is not None:
            steps *= self.costs[path[1:, 0], path[1:, 1]]
        return float(steps.sum())

    def replay(self, result: gridpath.Result, ends: Ends) -> None:
        """Check that the path is legal, and that its measures are the ones reported."""
        what, path = f"{self.name}, ends {ends}", result.path
        expect(f"{what}: cells on the path", len(path), max(result.length, 0))
        if not result.found:
            return
        expect(f"{what}: the path's ends", tuple(map(tuple, path[[0, -1]].tolist())), ends)
        if (path < 0).any() or (path >= self.walls.shape).any():
            raise BenchmarkError(f"{what}: the path leaves the map")
        strides = np.abs(np.diff(path, axis=0))
        if ((strides.sum(axis=1) if self.moves == 4 else strides.max(axis=1)) != 1).any():
            raise BenchmarkError(f"{what}: the path jumps")
        rows, columns = path.T
        beside = self.walls[rows[:-1], columns[1:]] | self.walls[rows[1:], columns[:-1]]
        if self.moves == "octile" and beside[strides.all(axis=1)].any():
            raise BenchmarkError(f"{what}: the path cuts a corner")
        tolls = self.walls[rows, columns].astype(np.int64)
        if self.hardness is not None:
            tolls *= self.hardness[rows, columns]
        expect(f"{what}: walls", result.walls, int(tolls.sum()))
        if result.walls > self.k:
            raise BenchmarkError(f"{what}: the path breaks {result.walls} walls")
        if not math.isclose(result.cost, self.cost(path)):
            raise BenchmarkError(f"{what}: the path costs {self.cost(path)}, not {result.cost}")

    def check(self, result: gridpath.Result, ends: Ends, cpp_cost: float) -> None:
        self.replay(result, ends)
        # The C++ search takes 8119/5741 for the root of two.
        expect(f"{self.name}, ends {ends}: against C++", result.cost, cpp_cost, within=1e-3)
