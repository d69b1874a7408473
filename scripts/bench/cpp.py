"""Build and run the C++ rivals: two programs, and the library `rival.cpp`."""

import ctypes
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from bench.measure import PATIENCE_MS, BenchmarkError
from bench.task import Ends, Task
from gridpath.generate import contest_text

COMPILER = "g++", "-O3", "-march=native"


@dataclass
class Cpp:
    build: Path

    @cached_property
    def baseline(self) -> Path:
        return self._compile("baseline.cpp", "baseline")

    @cached_property
    def day_night(self) -> Path:
        return self._compile("day_night.cpp", "day_night")

    @cached_property
    def _rival(self) -> ctypes.CDLL:
        library = ctypes.CDLL(str(self._compile("rival.cpp", "rival.so", "-shared", "-fPIC")))
        for search in library.bfs, library.astar:
            search.argtypes = [ctypes.c_void_p] * 2 + [ctypes.c_long] * 6
            search.restype = ctypes.c_double
        return library

    def search(self, task: Task, ends: Ends) -> Callable[[], float]:
        """Return a call that gives the least cost, or -1. K must be under 255."""
        is_unit = task.costs is None and task.moves != "octile"
        walls = np.pad(task.walls, 1)
        costs = walls if task.costs is None else np.pad(task.costs, 1)  # unread if all are 1
        layers = (layer.ctypes.data_as(ctypes.c_void_p) for layer in (walls, costs))
        cells = ((row + 1) * walls.shape[1] + column + 1 for row, column in ends)
        search = self._rival.bfs if is_unit else self._rival.astar
        moves = 4 if task.moves == 4 else 8
        return partial(search, *layers, *task.walls.shape, *cells, task.k, moves)

    def length(self, task: Task) -> int:
        """The right answer from corner to corner, by the tuned program."""
        return self._run(task, 1)[0]

    def length_and_ms(self, task: Task, repeats: int) -> tuple[int, float]:
        """Like `length`, with the best time of the program's search."""
        length, ms = self._run(task, 1)
        # Repeats share one process, so that its memory is as warm as gridpath's.
        repeats = min(repeats, 1 + int(PATIENCE_MS / ms))
        return length, min(ms, self._run(task, repeats)[1]) if repeats > 1 else ms

    def _run(self, task: Task, repeats: int) -> tuple[int, float]:
        command = str(self.baseline), "tuned", str(repeats)
        text = b"".join(contest_text(task.walls, task.k))
        done = subprocess.run(command, input=text, capture_output=True)
        if done.returncode:
            raise BenchmarkError(f"the tuned C++ program ended with status {done.returncode}")
        return int(done.stdout), max(float(done.stderr), 0.001)  # it prints three decimals

    def _compile(self, source: str, name: str, *flags: str) -> Path:
        self.build.mkdir(parents=True, exist_ok=True)
        made = self.build / name
        try:
            subprocess.run(
                [*COMPILER, *flags, "-o", made, Path(__file__).parent / source], check=True
            )
        except (OSError, subprocess.CalledProcessError) as error:
            raise BenchmarkError(f"cannot build {source}: {error}") from None
        return made
