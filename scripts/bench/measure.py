"""Time a call or a whole process, and check what it answered."""

import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

PATIENCE_MS = 250  # a run this long is steady enough without repeats
TURNS = 3
ROUNDS = 4
ROUNDS_PATIENCE_S = 1


class BenchmarkError(Exception):
    """A wrong answer, a bad folder of maps, or a program that would not build or run."""


def expect(what: str, answer: Any, expected: Any, within: float = 0) -> None:
    if not (abs(answer - expected) <= within if within else answer == expected):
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
    """Like `best_of`, after one untimed call, which may have to compile."""
    call()
    return best_of(call, repeats)


class _OutOfTime(KeyboardInterrupt):
    """Stops a search as Ctrl-C would, but can be told apart from it."""


def at_most(ms: float, call: Callable[[], T]) -> tuple[T, float] | None:
    """Time one call, or stop it and return None if it takes longer than `ms`."""

    def stop(*_: object) -> None:
        raise _OutOfTime

    previous = signal.signal(signal.SIGALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_REAL, ms / 1e3)
        return best_of(call, 1)
    except _OutOfTime:
        return None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def alternate(calls: Sequence[Callable[[], Any]], turns: int = TURNS) -> list[tuple[Any, float]]:
    """Return each call's quickest (answer, ms). They take turns, so a busy machine slows all."""
    return _quickest([[best_of(call, 1) for call in calls] for _ in range(turns)])


def in_rounds(
    timers: Sequence[Callable[[int], tuple[Any, float]]], repeats: int
) -> list[tuple[Any, float]]:
    """Like `alternate`, for rivals that time themselves as the best of `repeats` runs in a row."""
    rounds, deadline = [], time.perf_counter() + ROUNDS_PATIENCE_S
    for _ in range(min(repeats, ROUNDS)):
        rounds.append([timer(repeats) for timer in timers])
        if time.perf_counter() > deadline:
            break
    return _quickest(rounds)


def _quickest(rounds: Sequence[Sequence[tuple[T, float]]]) -> list[tuple[T, float]]:
    return [min(runs, key=lambda run: run[1]) for runs in zip(*rounds, strict=True)]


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
