"""Run one variant of a peer in a process of its own, under a cap on time and memory."""

import multiprocessing
import os
import resource
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bench.lab import Lab
from bench.measure import best_of
from bench.peers import Task, Variant

WRONG = "wrong"


@dataclass(frozen=True)
class Timing:
    search_ms: float
    build_ms: float


def attempt(lab: Lab, variant: Variant, task: Task, expected: ArrayLike) -> Timing | str:
    """Return the times, or why there are none. `expected` has an answer for each pair of ends."""
    context = multiprocessing.get_context("spawn")
    inbox, outbox = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(outbox, variant, task, lab.repeats, lab.cap_mb))
    with inbox, outbox:
        process.start()
        outbox.close()  # or a crash would look like silence
        try:
            report = inbox.recv() if inbox.poll(lab.cap_seconds) else f"over {lab.cap_seconds} s"
        except EOFError:
            report = "crashed"
        finally:
            process.kill()
            process.join()
    if isinstance(report, str):
        return report
    answers, search_ms, build_ms = report
    # The tolerance is for costs. It is far too fine to pass a length that is one out.
    right = np.shape(answers) == np.shape(expected) and np.allclose(answers, expected, 1e-9, 0)
    return Timing(search_ms, build_ms) if right else WRONG


def _work(outbox: Connection, variant: Variant, task: Task, repeats: int, cap_mb: int) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads would take up the address space
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # a lower cap is in force already, or the system has none
        resource.setrlimit(resource.RLIMIT_AS, (cap_mb * 10**6,) * 2)
    try:
        outbox.send(_time(variant, task, repeats))
    except ModuleNotFoundError:
        outbox.send("not installed")
    except MemoryError:
        outbox.send(f"over {cap_mb} MB")


def _time(variant: Variant, task: Task, repeats: int) -> tuple[list[Any], float, float]:
    variant(task)  # so that importing is not counted as building
    search, build_ms = best_of(lambda: variant(task), 1)
    found, search_ms = best_of(lambda: [search.run(*ends) for ends in task.ends], repeats)
    return [search.answer(result) for result in found], search_ms, build_ms
