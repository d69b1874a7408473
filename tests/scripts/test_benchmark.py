import dataclasses
import gzip
import shutil
import signal
import sys
import time

import numpy as np
import pytest

if sys.platform == "win32" or not shutil.which("g++"):
    pytest.skip("needs g++ and POSIX", allow_module_level=True)

import benchmark
import gridpath
from bench import against_cpp, against_peers, among_solvers, cliffs, games, peers, short_queries
from bench import lab as lab_module
from bench.measure import BenchmarkError, at_most, run_process
from bench.peers import Search
from bench.suites import SUITES
from bench.table import Ratio, Table
from bench.task import Task

HEADER = "map\tstart\tgoal\toctile_cost\n"
QUERIES = "hook.map.gz\t0,0\t2,0\t8\nhook.map.gz\t0,0\t0,2\t2\nyard.map.gz\t0,0\t2,3\t3.83\n"
TIMES = "\N{MULTIPLICATION SIGN}"


@pytest.fixture
def maps(save):
    """Write two tiny maps and a list of queries. Returns the option that names their folder."""

    def write(listing=HEADER + QUERIES):
        for name, middle in ("hook", "@@@."), ("yard", "...."):
            text = f"type octile\nheight 3\nwidth 4\nmap\n....\n{middle}\n....\n"
            save(gzip.compress(text.encode()), f"maps/{name}.map.gz")
        save(gzip.compress(b"type octile\nheight 3\nwidth 4\nmap\n..\n"), "maps/cut.map.gz")
        return f"--maps={save(listing, 'maps/queries.tsv').parent}"

    return write


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run the benchmark on one tiny family. Returns its status, stdout and stderr."""
    monkeypatch.setattr(lab_module, "FAMILIES", ["random35"])
    monkeypatch.setattr(games, "FAMILIES", ["open"])
    monkeypatch.setattr(short_queries, "QUERIES", 10)

    def main(*words):
        status = benchmark.main([*words, "--size=20", "--repeats=1", f"--build={tmp_path}"])
        return status, *capsys.readouterr()

    return main


def row(out, name):
    line = next(line for line in out.splitlines() if line.startswith(f"| {name} |"))
    return line.strip("| ").split(" | ")[1:]


def test_the_suites_run(run, maps):
    names = [name for name in SUITES if name != "memory"]  # that one compiles from nothing
    status, out, err = run(*names, maps())
    assert (status, err) == (0, "")
    assert out.count("\n### ") == len(names)
    assert row(out, "Map") == list(against_cpp.MODELS)
    assert "a field and 5 of its paths" in out


def test_the_default_run_has_the_real_maps_only_when_given_them(maps):
    others = ["generated", "auto", "short", "games", "budgets", "sieges", "rasters"]
    others += ["memory", "judges"]
    assert benchmark.parse([]).suites == others
    assert benchmark.parse([maps()]).suites == [
        "real",
        "real-peers",
        "real-auto",
        "options",
        *others,
    ]


@pytest.mark.parametrize("word", ["real", "real-peers", "real-auto", "4:0", "--chart=chart.svg"])
def test_real_maps_must_be_given_to_what_needs_them(capsys, word):
    with pytest.raises(SystemExit, match="2"):
        benchmark.parse([word])
    assert "needs --maps FOLDER" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("listing", "fault"),
    [
        ("", "line 1: it must name the columns"),
        (HEADER.replace("\t", ","), "line 1: it must name the columns"),
        (HEADER, "lists no queries"),
        (HEADER + QUERIES + "lost.map.gz\t0,0\t0,1\t1", "lost.map.gz"),
        (HEADER + "cut.map.gz\t0,0\t0,1\t1", "cut.map.gz"),
        (HEADER + "hook.map.gz\t0,0", "line 2: '' is not ROW,COLUMN"),
        (HEADER + "hook.map.gz\t0,0\t3,0\t1", "3,0 is not an open cell"),
        (HEADER + "hook.map.gz\t-1,0\t0,0\t1", "-1,0 is not an open cell"),
        (HEADER + "hook.map.gz\t1,0\t0,0\t1", "1,0 is not an open cell"),
        (HEADER + "hook.map.gz\t0,0\t0,1\tfar", "'far'"),
    ],
)
def test_a_bad_folder_gets_one_line(run, maps, listing, fault):
    status, out, err = run("real", maps(listing))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert fault in err


def test_a_missing_folder_gets_one_line(run, tmp_path):
    message = f"benchmark: {tmp_path}/lost/queries.tsv: No such file or directory\n"
    assert run(f"--maps={tmp_path}/lost") == (2, "", message)


def test_the_chart_names_the_maps_and_what_it_covers(run, maps, tmp_path):
    pytest.importorskip("matplotlib")
    assert run("real", maps(), f"--chart={tmp_path / 'chart.svg'}")[0] == 0
    drawing = (tmp_path / "chart.svg").read_text()
    for text in ">hook<", ">yard<", "tuned C++", "2 Moving AI maps, 3 published queries":
        assert text in drawing


def test_a_wrong_length_fails_the_run(run, monkeypatch):
    monkeypatch.setattr(gridpath, "shortest_length", lambda *_, **__: 7)
    status, out, err = run("length")
    assert (status, "###" in out) == (1, False)
    assert "random35 20x20, K=10: got 7, expected" in err


def test_a_legal_path_that_is_not_the_best_fails_the_run(run, maps, monkeypatch):
    solve = gridpath.solve
    monkeypatch.setattr(gridpath, "solve", lambda grid, k, **rest: solve(grid, 0, **rest))
    status, _, err = run("4:3", maps())
    assert status == 1
    assert "hook, 4:3, ends ((0, 0), (2, 0)): against C++: got 8, expected 2" in err


def test_a_cost_other_than_the_published_one_fails_the_run(run, maps):
    status, _, err = run("octile:0", maps(HEADER + QUERIES.replace("3.83", "3.85")))
    assert status == 1
    assert "against the published cost" in err


@pytest.mark.parametrize(
    ("rules", "claims", "fault"),
    [
        ({}, {"path": [(0, 0), (0, 1), (1, 1)]}, "walls: got 0, expected 1"),
        ({}, {"path": [(0, 0), (0, 1), (1, 1)], "walls": 1}, "breaks 1 walls"),
        ({}, {"path": [(0, 0), (0, 0), (1, 1)]}, "jumps"),
        ({}, {"path": [(0, 0), (-1, 0), (1, 1)]}, "leaves the map"),
        ({}, {"path": [(0, 0), (1, 0), (0, 0)]}, "path's ends"),
        ({}, {"path": [(0, 0), (1, 1)]}, "cells"),
        ({"moves": "octile"}, {"path": [(0, 0), (1, 1)], "length": 2}, "cuts a corner"),
        ({"costs": np.full((2, 2), 3)}, {"path": [(0, 0), (1, 0), (1, 1)]}, "costs 6.0, not 2"),
        (
            {"k": 9, "hardness": np.full((2, 2), 5)},
            {"path": [(0, 0), (0, 1), (1, 1)], "walls": 1},
            "walls: got 1, expected 5",
        ),
    ],
)
def test_a_false_path_is_caught(rules, claims, fault):
    task = Task("map", np.array([[0, 1], [0, 0]], np.uint8), 0)
    result = gridpath.solve(task.walls)
    task.replay(result, task.corners)
    false = dataclasses.replace(result, **claims | {"path": np.array(claims["path"])})
    with pytest.raises(BenchmarkError, match=fault):
        dataclasses.replace(task, **rules).replay(false, task.corners)


def test_a_maps_ratio_is_that_of_its_summed_times(run, maps, monkeypatch):
    times = iter([10, 1, 20, 9, 1, 2])
    monkeypatch.setattr(against_cpp, "alternate", lambda calls: [(c(), next(times)) for c in calls])
    out = run("4:0", maps())[1]
    assert row(out, "hook") + row(out, "yard") == [f"3.00{TIMES}", f"0.500{TIMES}"]


def test_auto_counts_with_its_worst_pair(run, maps, monkeypatch):
    times = iter([1, 2, 8, 2] * 100)  # auto and then bfs, whose allowance is 4
    monkeypatch.setattr(
        among_solvers, "alternate", lambda calls: [(c(), next(times)) for c in calls]
    )
    assert row(run("real-auto", maps())[1], "hook")[0] == f"0.500{TIMES}"


def test_a_peer_counts_with_its_fastest_right_variant(monkeypatch):
    clock = [0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])

    def taking(seconds, cost):
        def search(start, goal):
            clock[0] += seconds
            return cost

        return Search(search, lambda found, ends: found)

    task = Task("line", np.zeros((1, 3), np.uint8), 0)
    wrong, slow, quick = taking(1, cost=1), taking(3, cost=2), taking(2, cost=2)
    variants = [lambda _: wrong, lambda _: None, lambda _: slow, lambda _: quick]
    assert against_peers.fastest("peer", variants, task, {task.corners: 2}) is quick
    with pytest.raises(BenchmarkError, match="every variant of peer gave a wrong answer"):
        against_peers.fastest("peer", variants[:2], task, {task.corners: 2})


def test_a_missing_peer_is_shown_in_the_table(run, maps, monkeypatch):
    monkeypatch.setattr(peers, "PATH_FINDERS", {"no_such_peer": []})
    assert row(run("real-peers", maps())[1], "hook") == ["not installed"] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory accounts")
def test_peak_memory_is_the_childs_own(save):
    ballast = np.ones(200 * 10**6, np.uint8)
    child = run_process([sys.executable, "-c", "print(len(b'x' * 50_000_000))"], save(""))
    assert 50e6 == child.answer < child.peak_mb * 1e6 < ballast.nbytes


@pytest.mark.parametrize("column", ["octile-float64:scikit-image", "8-float32:dijkstra3d"])
def test_a_path_that_a_peer_beats_fails_the_run(run, monkeypatch, column):
    for module in "scipy", "skimage", "dijkstra3d":
        pytest.importorskip(module)
    solve = gridpath.solve
    monkeypatch.setattr(gridpath, "solve", lambda grid, **rest: solve(grid, **rest | {"moves": 4}))
    status, _, err = run(column)
    assert status == 1
    assert "the peer's path costs" in err


@pytest.mark.parametrize(
    ("column", "fault"), [("hex:3", "against dijkstra"), ("cliffs:hex", "a field against `solve`")]
)
def test_an_option_that_gives_a_wrong_cost_fails_the_run(run, maps, monkeypatch, column, fault):
    solve = gridpath.solve

    def wrong(*arguments, solver, **rest):
        result = solve(*arguments, solver=solver, **rest)
        return dataclasses.replace(result, cost=result.cost + (solver == "auto" and result.found))

    monkeypatch.setattr(gridpath, "solve", wrong)
    status, _, err = run(column, maps())
    assert status == 1
    assert fault in err


def test_a_cliff_is_a_time_over_the_one_before(run, monkeypatch):
    runs = [2, 1, 8, 8, None, None, 3, 3]  # two for each K; None is a run that was stopped

    def timing(_, call):
        ms = runs.pop(0) if runs else 1
        return ms and (call(), ms)

    monkeypatch.setattr(cliffs, "at_most", timing)
    cells = row(run("cliffs:plain")[1], "plain: path")
    assert cells[:4] == ["1.00", f"8.00{TIMES}", "over 5000 ms", "3.00"]


def test_a_call_that_never_ends_is_stopped():
    assert at_most(50, lambda: time.sleep(600)) is None
    assert at_most(1e6, lambda: 7)[0] == 7
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_the_worst_slowdown_is_the_largest():
    rows = {name: {"slower": Ratio(ratio)} for name, ratio in {"a": 1, "b": 2, "c": 32}.items()}
    out = Table("title", "Map", rows=rows).summarise(is_slowdown=True).markdown()
    assert row(out, "**typical**") + row(out, "**worst on**") == [f"4.00{TIMES}", "c"]


def test_one_map_cannot_carry_the_summary_and_none_hides_from_it():
    table = Table("title", "Map")
    for name, ratios in {"a": (4, 4), "b": (0.5, 4), "c": (32000, 1 / 16)}.items():
        table.rows[name] = {"carried": Ratio(ratios[0]), "sunk": Ratio(ratios[1]), "ms": 1.0}
    out = table.summarise(with_mean=True).markdown()
    assert row(out, "**typical**") == [f"4.00{TIMES}", f"1.00{TIMES}"]
    assert row(out, "**geometric mean**") == [f"40.0{TIMES}", f"1.00{TIMES}"]
    assert row(out, "**worst**") == [f"0.500{TIMES}", f"0.0625{TIMES}"]
    assert row(out, "**worst on**") == ["b", "c"]
