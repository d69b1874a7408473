"""What the suites of one run share: the settings, the maps and the C++ rivals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench.cpp import Cpp
from bench.real_maps import RealMap
from bench.task import Task
from gridpath import generate

FAMILIES = [family for family in generate.FAMILIES if family != "random"]

Shape = tuple[int, int]


@dataclass
class Lab:
    size: int
    seed: int
    repeats: int
    build: Path
    maps: Sequence[RealMap] = ()

    @cached_property
    def cpp(self) -> Cpp:
        return Cpp(self.build)

    def shape(self, rows: float = 1, columns: float = 1) -> Shape:
        """A shape whose sides are these multiples of `size`."""
        return round(self.size * rows), round(self.size * columns)

    def task(self, family: str, k: int, shape: Shape | None = None) -> Task:
        shape = shape or self.shape()
        walls = generate.generate(family, shape, self.seed, k)
        return Task(f"{family} {sides(shape)}, K={k}", walls, k)

    def tasks(self, k: int, shape: Shape | None = None) -> Iterator[tuple[str, Task]]:
        return ((family, self.task(family, k, shape)) for family in FAMILIES)

    def real_tasks(self, model: str) -> Iterator[tuple[RealMap, Task]]:
        return ((real, Task.of(real.name, real.walls, model, self.seed)) for real in self.maps)

    def save(self, task: Task) -> Path:
        """Write the walls to a file. Each call overwrites the same file."""
        self.build.mkdir(parents=True, exist_ok=True)
        path = self.build / "map.txt"
        path.write_bytes(b"".join(generate.contest_text(task.walls, task.k)))
        return path


def sides(shape: Shape) -> str:
    return "{}x{}".format(*shape)
