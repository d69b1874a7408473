"""Batches: which files are maps, the table, resuming, and the ways to spread the work."""

import contextlib
import csv
import gzip
import io
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from os.path import normpath
from pathlib import Path

import pytest

import gridpath
from gridpath.batching import work
from gridpath.batching.journal import Journal, digest_of
from gridpath.jit import loader

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files and signals")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows this too ends a process at once
ROS = "image: floor.pgm\noccupied_thresh: 0.65\nfree_thresh: 0.2\nnegate: 0\n"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def maps(save):
    """Twelve maps, of which map n has length n + 3 with one wall, and a bad one."""
    for n in range(12):
        save("0" * (n + 1) + "10", f"maps/{n:02}.txt")
    save("00\n0\n00", "maps/05-bad.txt")


def table(path):
    """The rows of a results file, but for their times."""
    text = Path(path).read_bytes().decode()
    if str(path).endswith(".jsonl"):
        return timeless(map(json.loads, text.splitlines()))
    return timeless(csv.DictReader(io.StringIO(text, newline="")))


def timeless(rows):
    return [{name: value for name, value in row.items() if name != "seconds"} for row in rows]


def test_the_table(command, save):
    save("1 3 1\n010", "maps/a.txt")
    save("0x", "maps/deep/b.txt")
    status, out, err = command("batch", "maps", "--k", "0..1")
    lines = [line.split(",") for line in out.splitlines()]
    assert out.startswith("map,k,found,length,steps,cost,walls,seconds,error\n")
    assert [line[:7] for line in lines[1:4]] == [
        [normpath("maps/a.txt"), "0", "false", "-1", "-1", "-1", "-1"],
        [normpath("maps/a.txt"), "1", "true", "3", "2", "2", "1"],
        [normpath("maps/deep/b.txt"), "0", "", "", "", "", ""],
    ]
    assert "'x' is not a known symbol" in out
    assert (status, len(lines)) == (1, 5)
    assert "2 maps in" in err
    assert "1 failed" in err


def test_json_lines_with_paths_and_the_files_own_k(command, save):
    row = json.loads(command("batch", save("1 2 7\n01"), "--json", "--path")[1])
    assert (row["k"], row["found"], row["error"], row["path"]) == (7, True, None, [[0, 0], [0, 1]])


def test_what_is_plainly_no_map_is_passed_over(command, save):
    for name in ("README.md", "readme.txt", ".hidden", ".git/config", "solve.py"):
        save("00", f"maps/{name}")
    save(ROS, "maps/floor.yaml")
    save("P2 2 1 255 255 255", "maps/floor.pgm")
    save(gzip.compress(b"000"), "maps/z.gz")
    with contextlib.suppress(OSError):  # on Windows, links take a privilege
        os.symlink(".", "maps/again", target_is_directory=True)
    for flag in ("--resume", "--force"):
        status, _, err = command("batch", "maps", "maps/*.gz", "--out", "maps/out.csv", flag)
        rows = [(row["map"], row["length"]) for row in table("maps/out.csv")]
        assert (status, rows) == (
            0,
            [(normpath("maps/floor.yaml"), "2"), (normpath("maps/z.gz"), "3")],
        )
    assert "passed over 8 other files" in err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("nowhere", "no such file"),
        ("maps --k 3..1", "--k"),
        ("maps --k -1", "--k"),
        ("maps --k 0..99999999999", "k must be"),
        ("maps --solver quick", "no solver"),
        ("maps --jobs 0", "jobs is 0"),
        ("maps --resume", "needs --out"),
        ("maps --out nowhere/out.csv", "out.csv: there is no folder nowhere"),
        ("maps/01.txt --out maps/00.txt", "--resume to finish it, or --force"),
        ("maps/01.txt --out maps/00.txt --resume", "cannot be resumed"),
    ],
)
def test_refusals_change_nothing(refused, maps, flags, message):
    assert message in refused("batch", *flags.split())
    assert Path("maps/00.txt").read_text() == "010"
    assert len(os.listdir("maps")) == 13


@pytest.mark.parametrize("out", ["out.csv", "out.jsonl"])
def test_resuming_from_every_byte_with_awkward_names(save, out):
    names = ["=cmd().txt", "a,b.txt", "é;f.txt"]
    if sys.platform == "linux":  # where a name may hold any byte
        names += ['a,"b.txt', "c\nd\re.txt", os.fsdecode(b"\xff.txt")]
    shown = [name.replace("\udcff", "\\xff") for name in names]
    for name in names:
        save("010", name)
    whole = timeless(gridpath.batch(names, [0, 1], out=out))
    assert [row["map"] for row in whole[::2]] == shown
    assert table(out)[0]["map"] == "'" * out.endswith(".csv") + "=cmd().txt"
    saved = {path: Path(path).read_bytes() for path in (out, f"{out}.resume")}
    for cut_short, content in saved.items():
        first = content.index(b"\n") if cut_short != out else 0
        for size in range(first, len(content), 1 + len(content) // 150):
            for path in saved:
                Path(path).write_bytes(content[:size] if path == cut_short else saved[path])
            assert timeless(gridpath.batch(names, [0, 1], out=out, resume=True)) == whole


def test_resume_redoes_only_what_changed(command, maps, save):
    save(ROS, "maps/floor.yaml")
    save("P2 2 1 255 255 255", "maps/floor.pgm")
    command("batch", "maps", "--out", "out.csv")
    save("000", "maps/00.txt")
    save("P2 2 1 255 255 0  ", "maps/floor.pgm")
    save("00", "maps/03-new.txt")
    os.unlink("maps/07.txt")
    status, _, err = command("batch", "maps", "--out", "out.csv", "--resume")
    command("batch", "maps", "--out", "fresh.csv")
    assert (status, table("out.csv")) == (1, table("fresh.csv"))
    assert "11 done earlier, dropped the rows of 1 deleted map" in err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("maps --k 2", "k was [1] and is now [2]"),
        ("maps", "k was [1] and is now not given"),
        ("maps --k 1 --invert", "invert was not given"),
        ("maps --k 1 --moves 8", "moves"),
        ("maps --k 1 --threshold 0", "threshold"),
        ("maps/00.txt --k 1", f"has rows for maps{os.sep}01.txt"),
    ],
)
def test_resume_refuses_to_mix_runs(command, refused, maps, flags, message):
    command("batch", "maps", "--k", 1, "--out", "out.csv")
    before = Path("out.csv").read_bytes()
    assert message in refused("batch", *flags.split(), "--out", "out.csv", "--resume")
    assert Path("out.csv").read_bytes() == before


@pytest.mark.parametrize("out", ["results.csv", "results.jsonl"])
def test_results_of_format_1_still_resume(command, out):
    shutil.copytree(Path(__file__).parents[1] / "stored" / "batch-1", ".", dirs_exist_ok=True)
    before = Path(out).read_bytes()
    flags = "--k", "0,1", "--moves", 8, "--goal", "0,2", "--wall", 1
    status, _, err = command("batch", "maps", *flags, "--out", out, "--resume")
    assert (status, Path(out).read_bytes()) == (1, before)
    assert "2 done earlier" in err


def test_results_from_windows_resume_anywhere(command, refused, maps):
    command("batch", "maps", "--out", "out.csv", "--jobs", 1)
    header, *rows = Path("out.csv").read_bytes().replace(b"/", b"\\").splitlines(keepends=True)
    head, *entries = map(json.loads, Path("out.csv.resume").read_text().splitlines())
    for entry, row in zip(entries, rows, strict=True):
        entry[0], entry[2] = entry[0].replace("/", "\\"), digest_of(row)
    Path("out.csv").write_bytes(before := b"".join([header, *rows]))
    Path("out.csv.resume").write_text("".join(json.dumps(one) + "\n" for one in [head, *entries]))
    assert "has rows for" in refused("batch", "maps/00.txt", "--out", "out.csv", "--resume")
    assert "13 done earlier" in command("batch", "maps", "--out", "out.csv", "--resume")[2]
    assert Path("out.csv").read_bytes() == before


@pytest.mark.parametrize("out", ["out.csv", "out.jsonl"])
def test_the_summary_counts_maps_with_no_path_at_any_k(command, save, out):
    for name, text in {"a,1,true": "0110", "b,1,false": "010", "c": "00", "d": "0x"}.items():
        save(text, f"maps/{name}")
    for _ in ("solved", "resumed"):
        err = command("batch", "maps", "--k", "0,1", "--out", out, "--resume", "--jobs", 1)[2]
        assert "s, 1 with no path, 1 failed" in err


def test_seconds_leave_out_loading_kernels(save, monkeypatch):
    load, now, delays = loader._load, time.perf_counter, []
    monkeypatch.setattr(loader, "_entries", {})
    monkeypatch.setattr(loader, "_load", lambda *key: delays.append(1000) or load(*key))
    monkeypatch.setattr(time, "perf_counter", lambda: now() + sum(delays))
    assert 0 < next(gridpath.batch(save("010"), 1))["seconds"] < 1000
    assert delays


@pytest.mark.parametrize(
    ("out", "last"), [("out.csv", KILL), pytest.param("out.jsonl", signal.SIGINT, marks=posix)]
)
def test_killed_again_and_again(spawn, save, out, last):
    for n in range(1500):
        save("0" * (1 + n % 7) + "10", f"maps/{n}.txt")
    expected = timeless(gridpath.batch("maps", 1, out=f"whole-{out}"))
    for kill in (KILL, KILL, last):
        size = os.path.getsize(out) if os.path.exists(out) else 0
        wanted = size + random.Random(size).randrange(1, 9000)
        process = spawn("batch", "maps", "--k", 1, "--out", out, "--resume", "--jobs", 2)
        while process.poll() is None and not (
            os.path.exists(out) and os.path.getsize(out) > wanted
        ):
            time.sleep(0.001)
        process.send_signal(kill)
        errors = process.communicate()[1]  # returns once the workers are gone too
        # Python itself complains, if a worker that is still starting finds its parent gone.
        assert errors.count("Traceback") == errors.count("in spawn_main")
    assert timeless(gridpath.batch("maps", 1, out=out, resume=True)) == expected


def test_a_second_run_cannot_write_the_same_output(spawn, command, maps):
    command("batch", "maps", "--out", "out.csv", "--jobs", 1)
    before = Path("out.csv").read_bytes()
    with contextlib.closing(Journal("out.csv")):
        process = spawn("batch", "maps", "--out", "out.csv", "--force")
        assert process.communicate()[1] == "gridpath: out.csv is being written by another run\n"
    assert Path("out.csv").read_bytes() == before
    assert "13 done earlier" in command("batch", "maps", "--out", "out.csv", "--resume")[2]


def test_more_jobs_than_a_pool_on_windows_takes(save, monkeypatch):
    def pool(jobs, *rest):
        ProcessPoolExecutor(jobs, *rest).shutdown()  # it checks the number, and starts nothing
        return ThreadPoolExecutor(1)

    for n in range(70):
        save("000", f"maps/{n}.txt")
    monkeypatch.setattr("gridpath.batching.workers.ProcessPoolExecutor", pool)
    assert [row["length"] for row in gridpath.batch("maps", jobs=70)] == [3] * 70


@linux
def test_a_full_disk_is_an_error_and_the_run_resumes(spawn, maps):
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))

    expected = timeless(gridpath.batch("maps", 1))
    process = spawn("batch", "maps", "--k", 1, "--out", "out.csv", "--jobs", 1, preexec_fn=limit)
    assert process.communicate()[1] == "gridpath: out.csv: File too large\n"
    assert process.returncode == 2
    assert timeless(gridpath.batch("maps", 1, out="out.csv", resume=True)) == expected


def test_processes_and_threads_give_the_same_rows(maps):
    expected = timeless(gridpath.batch("maps", 1))
    assert [row["length"] for row in expected] == [3, 4, 5, 6, 7, None, 8, 9, 10, 11, 12, 13, 14]
    assert timeless(gridpath.batch("maps", 1, jobs=2)) == expected
    with ThreadPoolExecutor(3) as pool:
        assert timeless(gridpath.batch("maps", 1, executor=pool)) == expected


def test_workers_need_no_shared_disk(save, tmp_path):
    class Elsewhere(Executor):
        def submit(self, function, *arguments):
            os.rename("maps", "gone")
            future = Future()
            future.set_result(function(*arguments))
            os.rename("gone", "maps")
            return future

    save(ROS.replace("floor.pgm", "Floor.PGM"), "maps/floor.yaml")
    save("P2 2 1 255 255 255", "maps/floor.pgm")
    rows = gridpath.batch(
        "maps", executor=Elsewhere(), costs=save("3,4.5", "costs.csv"), images="maps/pics"
    )
    assert [row["cost"] for row in rows] == [4.5]
    assert len(os.listdir("maps/pics")) == 1


@pytest.fixture
def deadly(maps, monkeypatch):
    """Map 03 kills its worker."""

    def solve_or_die(grid, *arguments, **keywords):
        if grid.shape == (1, 6):
            os.kill(os.getpid(), signal.SIGKILL)
        return gridpath.solve(grid, *arguments, **keywords)

    monkeypatch.setattr(work, "solve", solve_or_die)
    monkeypatch.setattr("threading.active_count", lambda: 1)  # so workers fork, patch and all


@linux
def test_a_map_that_kills_its_worker_costs_only_its_own_row(deadly):
    errors = {row["map"]: row["error"] for row in gridpath.batch("maps", 1, jobs=2)}
    assert [name for name in errors if errors[name]] == ["maps/03.txt", "maps/05-bad.txt"]
    assert len(errors) == 13


@linux
def test_a_broken_pool_of_the_callers_keeps_what_is_done(deadly):
    with (
        ProcessPoolExecutor(1, get_context("fork")) as pool,
        pytest.raises(gridpath.GridError, match=r"a worker died.*out\.csv") as caught,
    ):
        gridpath.batch("maps", 1, out="out.csv", executor=pool, jobs=2)
    assert ".txt" not in str(caught.value)
    assert [row["length"] for row in table("out.csv")] == ["3", "4", "5"]
    rows = gridpath.batch("maps", 1, out="out.csv", resume=True, jobs=2)
    assert [row["length"] for row in rows] == [3, 4, 5, None, 7, None, *range(8, 15)]


@linux
def test_workers_that_cannot_start_blame_no_map(deadly, monkeypatch):
    monkeypatch.setattr("gridpath.batching.workers._serve_until", lambda _: os._exit(1))
    with pytest.raises(gridpath.GridError, match="before they are given a map"):
        gridpath.batch("maps", out="out.csv", jobs=2)
    assert table("out.csv") == []


def test_rows_finished_out_of_turn_outlive_a_fault(maps):
    class Faulty(Executor):
        first = None

        def submit(self, function, task, chunk):
            future = Future()
            if self.first is None:
                self.first = future
            elif "04" in chunk[0][0]:
                raise RuntimeError("gone\naway")
            else:
                future.set_result(function(task, chunk))
            return future

    with pytest.raises(gridpath.GridError, match="could not go on: RuntimeError: gone away"):
        gridpath.batch("maps", 1, out="out.csv", executor=Faulty(), jobs=2)
    assert [row["length"] for row in table("out.csv")] == ["4", "5", "6"]
    rows = gridpath.batch("maps", 1, out="out.csv", resume=True)
    assert timeless(rows) == timeless(gridpath.batch("maps", 1))


@pytest.fixture
def scheduler():
    """A Dask scheduler on loopback, with one worker: its process, and its address."""
    pytest.importorskip("distributed")
    flags = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --scheduler-file s"
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", *f"distributed.cli.dask_{line} {flags}".split()],
            stderr=subprocess.DEVNULL,
        )
        for line in ("scheduler --port 0", "worker --nthreads 1 --no-nanny")
    ]
    try:
        while not (os.path.exists("s") and Path("s").read_text().rstrip().endswith("\n}")):
            assert processes[0].poll() is None
            time.sleep(0.01)
        yield processes[0], json.loads(Path("s").read_text())["address"]
    finally:
        for process in processes:
            with process:
                process.kill()


@pytest.mark.parametrize("kill", [KILL, pytest.param(signal.SIGINT, marks=posix)])
def test_a_lost_scheduler_costs_no_row(scheduler, spawn, command, save, kill):
    for n in range(1500):
        save("0" * (1 + n % 7) + "10", f"maps/{n}.txt")
    line = "batch", "maps", "--k", "0..3", "--out", "out.csv", "--resume"
    process = spawn(*line, "--scheduler", scheduler[1], "--jobs", 1)
    while process.poll() is None and not (
        os.path.exists("out.csv") and os.path.getsize("out.csv") > 999
    ):
        time.sleep(0.001)
    scheduler[0].send_signal(kill)
    errors = process.communicate(timeout=60)[1]
    assert errors.removeprefix("gridpath: the cluster has no workers yet\n") == (
        "gridpath: lost the connection to the Dask scheduler; "
        "the finished rows are in out.csv, and --resume goes on from there\n"
    )
    assert process.returncode == 2
    finished = Path("out.csv").read_text().splitlines()
    assert f"{len(finished) // 4} done earlier" in command(*line, "--jobs", 1)[2]
    assert set(finished) < set(Path("out.csv").read_text().splitlines())
    list(gridpath.batch("maps", range(4), out="alone.csv"))
    assert table("out.csv") == table("alone.csv")


def test_a_dask_cluster_that_loses_a_worker(spawn, save):
    distributed = pytest.importorskip("distributed")
    for n in range(3000):
        save("0" * (1 + n % 7) + "10", f"maps/{n}.txt")
    list(gridpath.batch("maps", 1, out="alone.csv"))
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as cluster:
        process = spawn(
            "batch", "maps", "--k", 1, "--out", "out.csv", "--scheduler", cluster.scheduler_address
        )
        while process.poll() is None and not (
            os.path.exists("out.csv") and os.path.getsize("out.csv") > 999
        ):
            time.sleep(0.001)
        os.kill(cluster.workers[0].pid, KILL)
        assert "3000 maps" in process.communicate()[1]
    assert table("out.csv") == table("alone.csv")


@pytest.mark.parametrize("out", ["maps/old.csv", "maps/old.jsonl"])
def test_results_are_passed_over_without_their_journal(save, out):
    save("0,0\n0,0", "maps/a.csv")
    gridpath.batch("maps", out=out)
    os.remove(out + ".resume")
    assert [row["map"] for row in gridpath.batch("maps")] == [normpath("maps/a.csv")]


@pytest.mark.parametrize("stage", ["solve", "formats.read"])
def test_resuming_retries_a_lack_of_memory(save, monkeypatch, stage):
    def exhausted(*arguments, **keywords):
        raise MemoryError

    path = save("000")
    with monkeypatch.context() as patch:
        patch.setattr(f"gridpath.batching.work.{stage}", exhausted)
        assert "memory" in next(gridpath.batch(path, out="out.csv"))["error"]
    assert [row["length"] for row in gridpath.batch(path, out="out.csv", resume=True)] == [3]


def test_a_k_too_long_to_write_is_refused(save):
    with pytest.raises(gridpath.GridError, match="digits"):
        gridpath.batch(save("000"), 10**5000, out="out.csv")


class Elsewhere(Executor):
    """Runs each task where none of the sender's files are, beside another game's project."""

    def submit(self, function, *arguments):
        future = Future()
        os.rename("game", "hidden")
        Path("other.tiled-project").write_text('{"propertyTypes": []}')
        future.set_result(function(*arguments))
        os.rename("hidden", "game")
        return future


def test_a_worker_finds_the_tiled_project_among_the_files_it_was_sent(save):
    collides = [{"name": "collides", "value": True}]
    tiles = [{"id": 1, "type": "Rock"}, {"id": 2, "properties": collides}]
    size = {"width": 3, "height": 2}
    ground = size | {"type": "tilelayer", "data": [1, 2, 1, 3, 1, 1]}
    save(json.dumps(size | {"layers": [ground], "tilesets": [{"tiles": tiles}]}), "game/maps/a.tmj")
    rock = {"name": "Rock", "members": collides}
    save(json.dumps({"propertyTypes": [rock]}), "game/game.tiled-project")
    [row] = gridpath.batch("game/maps", executor=Elsewhere())
    assert (row["found"], row["error"]) == (False, None)
