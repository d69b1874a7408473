"""Run one variant of a peer in a process of its own, under a cap on time and memory."""

import multiprocessing
import os
import resource
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bench.lab import Lab
from bench.measure import best_of
from bench.peers import Task, UnsuitedError, Variant

WRONG = "wrong"

Tasks = Mapping[str, tuple[Task, ArrayLike]]  # for each row, with an answer for each pair of ends
Report = tuple[list[Any], float, float] | str  # answers, search ms and build ms; or why not


@dataclass(frozen=True)
class Timing:
    search_ms: float
    build_ms: float


def attempt(lab: Lab, variant: Variant, tasks: Tasks) -> dict[str, Timing | str]:
    """Return each row's times, or why there are none."""
    in_order = [task for task, _ in tasks.values()]
    reports: list[Report] = []
    while len(reports) < len(in_order):
        reports += _until_failure(lab, variant, in_order[len(reports) :])
    return {row: _judge(report, *tasks[row]) for row, report in zip(tasks, reports, strict=True)}


def _until_failure(lab: Lab, variant: Variant, tasks: Sequence[Task]) -> list[Report]:
    """One process serves many maps, as starting it takes longer than most searches."""
    context = multiprocessing.get_context("spawn")
    inbox, outbox = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(outbox, variant, tasks, lab.repeats, lab.cap_mb))
    reports: list[Report] = []
    with inbox, outbox:
        process.start()
        outbox.close()  # or a crash would look like silence
        try:
            for _ in tasks:
                is_in_time = inbox.poll(lab.cap_seconds)
                reports.append(inbox.recv() if is_in_time else f"over {lab.cap_seconds} s")
                if isinstance(reports[-1], str):
                    break
        except EOFError:
            reports.append("crashed")
        finally:
            process.kill()
            process.join()
    return reports


def _judge(report: Report, task: Task, expected: ArrayLike) -> Timing | str:
    if isinstance(report, str):
        return report
    answers, search_ms, build_ms = report
    # Peers add fractions in float32, so there they may miss the best path by a hair.
    tolerance = 1e-5 if task.has_fractions else 0
    right = np.shape(answers) == np.shape(expected) and np.allclose(answers, expected, tolerance, 0)
    return Timing(search_ms, build_ms) if right else WRONG


def _work(
    outbox: Connection, variant: Variant, tasks: Sequence[Task], repeats: int, cap_mb: int
) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads would take up the address space
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # a lower cap is in force already, or the system has none
        resource.setrlimit(resource.RLIMIT_AS, (cap_mb * 10**6,) * 2)
    try:
        variant(tasks[0])  # so that importing is not counted as building
        for task in tasks:
            outbox.send(_time(variant, task, repeats))
    except UnsuitedError:
        outbox.send("cannot")
    except ModuleNotFoundError:
        outbox.send("not installed")
    except MemoryError:
        outbox.send(f"over {cap_mb} MB")


def _time(variant: Variant, task: Task, repeats: int) -> Report:
    search, build_ms = best_of(lambda: variant(task), 1)
    found, search_ms = best_of(lambda: [search.run(*ends) for ends in task.ends], repeats)
    return [search.answer(result) for result in found], search_ms, build_ms
