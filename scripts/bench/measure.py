"""Time a call or a whole process, and check what it answered."""

import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

PATIENCE_MS = 1000  # a run this long is steady enough without repeats
ROUNDS = 4
ROUNDS_PATIENCE_S = 6


class BenchmarkError(Exception):
    """A wrong answer, or a program that would not build or run."""


def expect(what: str, answer: object, expected: object) -> None:
    if answer != expected:
        raise BenchmarkError(f"{what}: got {answer}, expected {expected}")


def best_of(call: Callable[[], T], repeats: int) -> tuple[T, float]:
    """Return the last answer and the least milliseconds. Slow calls get fewer repeats."""
    times: list[float] = []
    while True:
        began = time.perf_counter()
        answer = call()
        times.append((time.perf_counter() - began) * 1e3)
        if len(times) >= repeats or sum(times) > PATIENCE_MS:
            return answer, min(times)


def warm_best_of(call: Callable[[], T], repeats: int) -> tuple[T, float]:
    """The same after one untimed call, which may have to compile."""
    call()
    return best_of(call, repeats)


def in_turns(timers: Sequence[Callable[[], tuple[T, float]]], most: int) -> list[tuple[T, float]]:
    """Return each timer's quickest (answer, ms). Taking turns, they share the slow spells."""
    rounds, deadline = [], time.perf_counter() + ROUNDS_PATIENCE_S
    for _ in range(min(most, ROUNDS)):
        rounds.append([timer() for timer in timers])
        if time.perf_counter() > deadline:
            break
    return [min(runs, key=lambda run: run[1]) for runs in zip(*rounds, strict=True)]


def rival_calls(calls: Sequence[Callable[[], Any]], repeats: int) -> list[tuple[Any, float]]:
    """`warm_best_of` for calls that are to be compared."""
    return in_turns([partial(warm_best_of, call, repeats) for call in calls], repeats)


@dataclass(frozen=True)
class Run:
    """One whole process."""

    answer: int
    ms: float
    peak_mb: float


def run_process(
    command: Sequence[str | Path], stdin: Path, environment: Mapping[str, str] | None = None
) -> Run:
    """Run a program whose first line is its answer."""
    launcher = sys.executable, "-I", "-S", Path(__file__).with_name("launch.py")
    with stdin.open("rb") as source:
        done = subprocess.run(
            [*launcher, *command], stdin=source, env=environment, capture_output=True
        )
    errors = done.stderr.decode(errors="replace")
    if done.returncode:
        raise BenchmarkError(f"{' '.join(map(str, command))} failed: {errors.strip()}")
    ms, peak_bytes = map(float, errors.split()[-2:])
    return Run(int(done.stdout[: done.stdout.index(b"\n")]), ms, peak_bytes / 1e6)
