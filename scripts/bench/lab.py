"""What the suites of one run share: the settings, the maps and the C++ baselines."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench.measure import PATIENCE_MS, BenchmarkError
from gridpath import generate
from gridpath.generate import Walls

FAMILIES = [family for family in generate.FAMILIES if family != "random"]
COMPILER = "g++", "-O3", "-march=native"


@dataclass(frozen=True)
class Case:
    """One map and its budget."""

    family: str
    shape: tuple[int, int]
    k: int
    seed: int

    @cached_property
    def walls(self) -> Walls:
        return generate.generate(self.family, self.shape, self.seed, self.k)

    @property
    def size(self) -> str:
        return "{}x{}".format(*self.shape)

    def text(self, k: int | None = None) -> bytes:
        return b"".join(generate.contest_text(self.walls, self.k if k is None else k))

    def __str__(self) -> str:
        return f"{self.family} {self.size}, K={self.k}"


@dataclass
class Lab:
    size: int
    seed: int
    repeats: int
    cap_seconds: int
    cap_mb: int
    build: Path

    def case(self, family: str, k: int, scale: tuple[float, float] = (1, 1)) -> Case:
        """A map whose sides are `scale` times the size."""
        return Case(
            family, (round(self.size * scale[0]), round(self.size * scale[1])), k, self.seed
        )

    def cases(self, k: int, scale: tuple[float, float] = (1, 1)) -> Iterator[Case]:
        return (self.case(family, k, scale) for family in FAMILIES)

    def caption(self, k: int, scale: tuple[float, float] = (1, 1)) -> str:
        return f"{self.case('open', k, scale).size}, K={k}"

    def save(self, case: Case) -> Path:
        """Write the map to a file, which lasts until the next is saved."""
        self.build.mkdir(parents=True, exist_ok=True)
        path = self.build / "map.txt"
        path.write_bytes(case.text())
        return path

    @cached_property
    def baseline(self) -> Path:
        self.build.mkdir(parents=True, exist_ok=True)
        binary, source = self.build / "baseline", Path(__file__).with_name("baseline.cpp")
        try:
            subprocess.run([*COMPILER, "-o", binary, source], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise BenchmarkError(f"cannot build the C++ baselines: {error}") from None
        return binary

    def cpp(self, program: str, case: Case) -> tuple[int, float]:
        """Return the length that `tuned` or `textbook` finds, and its search's best time in ms."""
        length, ms = self._search(program, case.text(), 1)
        # Repeats share one process, so that its memory is as warm as gridpath's.
        repeats = min(self.repeats, 1 + int(PATIENCE_MS / ms))
        if repeats > 1:
            ms = min(ms, self._search(program, case.text(), repeats)[1])
        return length, ms

    def length(self, case: Case, k: int | None = None) -> int:
        """The right answer from corner to corner, by the tuned C++ program."""
        return self._search("tuned", case.text(k), 1)[0]

    def _search(self, program: str, text: bytes, repeats: int) -> tuple[int, float]:
        command = str(self.baseline), program, str(repeats)
        done = subprocess.run(command, input=text, capture_output=True)
        if done.returncode:
            raise BenchmarkError(f"the {program} C++ program ended with status {done.returncode}")
        return int(done.stdout), max(float(done.stderr), 0.001)  # it prints three decimals
