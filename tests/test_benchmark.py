import dataclasses
import os
import shutil
import sys
import time

import numpy as np
import pytest

if sys.platform == "win32" or not shutil.which("g++"):
    pytest.skip("needs g++ and POSIX", allow_module_level=True)

import benchmark
import gridpath
from bench import lab as lab_module
from bench import peers, short_queries
from bench.against_peers import add_peer
from bench.answers import check_path
from bench.capped import attempt
from bench.lab import Lab
from bench.measure import BenchmarkError, run_process
from bench.peers import Peer, Search, Task
from bench.suites import SUITES
from bench.table import Table, summarise

TASK = Task(np.zeros((1, 3), np.uint8), 0, [((0, 0), (0, 2))])
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory accounts")


@pytest.fixture
def lab(tmp_path):
    return Lab(size=20, seed=1, repeats=1, cap_seconds=60, cap_mb=4096, build=tmp_path)


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run the benchmark on one tiny map. Returns its status, stdout and stderr."""
    monkeypatch.setattr(lab_module, "FAMILIES", ["random35"])
    monkeypatch.setattr(short_queries, "QUERIES", 10)

    def main(*words):
        status = benchmark.main([*words, "--size=20", "--repeats=1", f"--build={tmp_path}"])
        return status, *capsys.readouterr()

    return main


def test_the_suites_run(run):
    names = [name for name in SUITES if name != "memory"]  # that one compiles from nothing
    status, out, err = run(*names)
    assert (status, err) == (0, "")
    assert out.count("\n### ") == len(names)
    assert "crashed" not in out


def test_the_chart_names_families_and_rivals(run, tmp_path):
    pytest.importorskip("matplotlib")
    assert run("k0", f"--chart={tmp_path / 'chart.svg'}")[0] == 0
    drawing = (tmp_path / "chart.svg").read_text()
    assert all(f">{text}<" in drawing for text in ("random35", "gridpath", "tuned C++"))


def test_a_wrong_length_fails_the_run(run, monkeypatch):
    monkeypatch.setattr(gridpath, "shortest_length", lambda *_, **__: 7)
    status, out, err = run("length")
    assert (status, "###" in out) == (1, False)
    assert "random35 20x20, K=10: auto: got 7, expected" in err


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ([(0, 0), (0, 1), (1, 1)], "walls: got 0, expected 1"),
        ([(0, 0), (0, 0), (1, 1)], "jumps"),
        ([(0, 0), (1, 0), (0, 0)], "ends"),
        ([(0, 0), (1, 1)], "cells"),
    ],
)
def test_a_false_path_is_caught(path, fault):
    walls = np.array([[0, 1], [0, 0]], np.uint8)
    result = dataclasses.replace(gridpath.solve(walls), path=np.array(path))
    with pytest.raises(BenchmarkError, match=fault):
        check_path("map", result, walls, 0, ((0, 0), (1, 1)))


def missing(task):
    import no_such_peer  # noqa: F401


def crashing(task):
    os._exit(3)


def greedy(task):
    np.empty(8 * 10**9, np.uint8)


def stalling(task):
    time.sleep(60)


def lying(task):
    return Search(lambda start, goal: [start, goal])


@pytest.mark.parametrize(
    ("variant", "shown"),
    [
        (missing, "not installed"),
        (crashing, "crashed"),
        pytest.param(greedy, "over 4096 MB", marks=linux),
    ],
)
def test_a_peer_that_fails_is_shown_in_the_table(lab, variant, shown):
    table = Table("title", rows={"line": {}})
    add_peer(lab, table, Peer("peer", {"only": variant}), {"line": (TASK, [3])})
    assert f"| line | {shown} |" in table.markdown()


def test_a_slow_peer_is_stopped(lab):
    hasty = dataclasses.replace(lab, cap_seconds=1)
    assert attempt(hasty, stalling, {"line": (TASK, [3])}) == {"line": "over 1 s"}


def fussy(task):
    return crashing(task) if task.k else peers.python_bfs(task)


def test_a_failure_costs_a_peer_only_that_map(lab):
    tasks = {row: (dataclasses.replace(TASK, k=row == "b"), [3]) for row in "abc"}
    outcomes = attempt(lab, fussy, tasks)
    assert [outcome == "crashed" for outcome in outcomes.values()] == [False, True, False]


def test_only_right_variants_count_and_a_peer_needs_one(lab):
    table, tasks = Table("title", rows={"line": {}}), {"line": (TASK, [3])}
    add_peer(lab, table, Peer("peer", {"lying": lying, "right": peers.python_bfs}), tasks)
    assert "`right` on 1. Not counted: lying: wrong on line." in table.markdown()
    with pytest.raises(BenchmarkError, match="wrong answers"):
        add_peer(lab, table, Peer("peer", {"lying": lying}), tasks)


@linux
def test_peak_memory_is_the_childs_own(save):
    ballast = np.ones(200 * 10**6, np.uint8)
    child = run_process([sys.executable, "-c", "print(len(b'x' * 50_000_000))"], save(""))
    assert 50e6 == child.answer < child.peak_mb * 1e6 < ballast.nbytes


def test_one_family_cannot_carry_the_summary_and_instant_maps_cannot_sink_it():
    times = [(4, 2), (8, 2), (8, 2), (64000, 2), (0.5, 0.5)]
    assert summarise(times) == pytest.approx((4, 1024000**0.2, 2))
