"""The kernel cache: whatever happens to it, the answer stays right."""

import functools
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import gridpath
from gridpath.jit import Buffer, Record, bind, cache, loader, target
from gridpath.solvers import SOLVERS

pytestmark = pytest.mark.skipif(loader.mode != "cached", reason="kernels are not cached here")
LOADERS = ["cached", "portable"] if loader.HAS_SHORTCUT else ["cached"]
each_loader = pytest.mark.parametrize("mode", LOADERS)
SOLVE = "import gridpath; print(gridpath.shortest_length([[0, 1, 0]], 1, solver='bfs'))"


def some_path():
    return cache.path_of("kernel", (), not loader.HAS_SHORTCUT)


@pytest.fixture
def start(spawn, save, tmp_path):
    """Start a run whose answer is 3, on a cache of this test's own."""
    path = save("1 3 1\n010\n")

    def run(mode="cached", **keywords):
        env = {"GRIDPATH_CACHE_DIR": tmp_path / "cache", "GRIDPATH_JIT": mode}
        return spawn(
            "solve", path, "--solver", "bfs", env=env | keywords.pop("env", {}), **keywords
        )

    return run


def python(code, **keywords):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **keywords)
    return done.stdout, done.stderr


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GRIDPATH_CACHE_DIR", str(tmp_path / "cache"))
    return Path(cache.folder())


@each_loader
def test_racing_processes_fill_an_empty_cache_and_the_next_needs_no_numba(start, folder, mode):
    racers = [start(mode) for _ in range(3)]
    assert [racer.communicate() for racer in racers] == [("3\n", "")] * 3
    assert len(list(folder.iterdir())) == 1
    out, imports = start(mode, python=["-X", "importtime"]).communicate()
    assert out == "3\n"
    assert "numba" not in imports
    assert ("llvmlite" in imports) == (mode == "portable" or not loader.HAS_SHORTCUT)


@each_loader
def test_a_damaged_file_is_compiled_again(start, folder, mode):
    start(mode).communicate()
    (file,) = folder.iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert start(mode).communicate() == ("3\n", "")
    assert cache.fetch(file)


def test_every_flipped_bit_and_every_truncation_is_noticed(folder):
    path = Path(some_path())
    cache.store(path, b"code")
    whole = path.read_bytes()
    assert cache.fetch(path) == b"code"
    number = int.from_bytes(whole)
    flipped = [(number ^ 1 << bit).to_bytes(len(whole)) for bit in range(8 * len(whole))]
    for damaged in flipped + [whole[:size] for size in range(len(whole))]:
        path.write_bytes(damaged)
        assert cache.fetch(path) is None


def test_an_unwritable_cache(start, save):
    assert start(env={"GRIDPATH_CACHE_DIR": save("", "file") / "cache"}).communicate() == (
        "3\n",
        "",
    )


@pytest.mark.skipif(os.name == "nt", reason="test_folder.py covers access lists")
def test_a_folder_that_others_can_write_is_not_trusted(folder):
    path = Path(some_path())
    cache.store(path, b"code")
    folder.chmod(0o777)
    assert cache.fetch(path) is None


def test_old_builds_do_not_pile_up(folder):
    for build in range(10):
        path = str(folder / f"kernel-0-{build}.kernel")
        cache.store(path, b"code")
        os.utime(path, (build, build))
    assert len(cache.files()) == cache.BUILDS_KEPT
    assert path in cache.files()


@pytest.mark.parametrize("is_zipped", [False, True])
def test_an_edited_helper_takes_effect(folder, tmp_path, is_zipped):
    def answer():
        home = shutil.make_archive(tmp_path / "zipped", "zip", copy.parent) if is_zipped else "copy"
        return python(f"import sys; sys.path[0] = {home!r}; {SOLVE}", cwd=tmp_path)

    copy = shutil.copytree(Path(gridpath.__file__).parent, tmp_path / "copy" / "gridpath")
    assert answer() == ("3\n", "")
    assert len(cache.files()) == 1
    helpers, line = copy / "kernels" / "graph.py", "return standing_spend(state, cell)\n"
    assert line in helpers.read_text()  # in `start_spend`, which every search calls
    helpers.write_text(helpers.read_text().replace(line, "return NEVER\n"))
    assert answer() == ("-1\n", "")


def test_numbas_ordinary_route_stores_nothing(start, folder):
    assert start("numba").communicate() == ("3\n", "")
    assert not folder.exists()


def test_no_kernel_needs_numbas_runtime():
    for solver in SOLVERS:
        gridpath.solve([[0, 1]], 1, solver=solver)
    entries = [
        entry
        for (kernel, _, mode), entry in loader._entries.items()
        if mode == "cached" and kernel.__module__.startswith("gridpath")
    ]
    assert {type(entry).__name__ for entry in entries} == {"CFunctionType"}


class Holder(Record):
    items: Buffer


def call_the_c_library(state):
    return 1 + int(math.lgamma(state.items[0]))


@each_loader
def test_code_that_calls_out_runs_but_is_never_stored(folder, monkeypatch, mode):
    monkeypatch.setattr(loader, "mode", mode)
    assert bind(call_the_c_library, Holder(items=np.array([10])))() == 13
    assert cache.files() == []


@pytest.mark.skipif(not (shutil.which("objdump") and loader.HAS_SHORTCUT), reason="needs objdump")
def test_generic_code_holds_no_avx(spawn, folder):
    process = spawn("solve", "--solver", "sweep", env={"NUMBA_CPU_NAME": "generic"})
    assert process.communicate("1 3 1\n010") == ("3\n", "")
    listing = subprocess.check_output(["objdump", "-d", *cache.files()], text=True)
    assert "\tpsubusb" in listing
    assert "\tv" not in listing


def read_past_the_end(state):
    return state.items[len(state.items)]


def test_the_careful_modes_catch_a_bad_index(careful):
    with pytest.raises(IndexError):
        bind(read_past_the_end, Holder(items=np.zeros(4, np.uint8)))()


def test_cache_commands(command, folder):
    cache.store(some_path(), b"code")
    (folder / "mine.txt").touch()
    assert command("cache", "info")[1].split() == f"folder {folder} kernels 1 bytes 12".split()
    assert command("cache", "clear")[1] == "removed 1 kernels\n"
    assert [file.name for file in folder.iterdir()] == ["mine.txt"]


@pytest.fixture
def key(monkeypatch, tmp_path):
    """Work out the key afresh, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    for name in ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"):
        monkeypatch.delenv(name, raising=False)

    def build():
        monkeypatch.setattr(target, "settings", functools.cache(target.settings.__wrapped__))
        return cache._build.__wrapped__(True)

    return build


def test_the_key_names_the_system_and_numbas_settings_file(key, monkeypatch):
    keys = [key(), key()]
    Path(".numba_config.yaml").write_text("cpu_name: generic")
    keys.append(key())
    assert target.cpu() == ("generic", "")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "another")
        keys.append(key())
    with monkeypatch.context() as patch:
        patch.setattr(os, "uname", lambda: type("Name", (), {"machine": "another"}), raising=False)
        keys.append(key())
    assert keys[0] == keys[1]
    assert len(set(keys)) == 4


@pytest.mark.parametrize("name", ["", "generic"])
def test_the_key_names_the_cpu_only_if_the_code_is_for_it(key, monkeypatch, name):
    monkeypatch.setenv("NUMBA_CPU_NAME", name)
    here = key()
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: "another")
    assert (key() == here) == bool(name)


def test_without_sources_nothing_is_stored(key, monkeypatch):
    monkeypatch.setattr(cache, "_SOURCES", None)
    assert key() is None


@pytest.mark.parametrize(
    ("damage", "note"),
    [
        ("import numba.core.untyped_passes as p; del p.FixupArgs", "ordinary way"),
        ("import llvmlite.binding as b; del b.create_mcjit_compiler", "plain Python"),
    ],
)
def test_a_route_that_fails_falls_back_and_says_so_once(folder, monkeypatch, damage, note):
    monkeypatch.setenv("GRIDPATH_JIT", "portable")
    out, err = python(f"{damage}; {SOLVE}; {SOLVE.replace('bfs', 'layered')}")
    assert out == "3\n3\n"
    assert err.count("ordinary way") == err.count(note) == 1
    assert err.count("\n") == 1 + (note == "plain Python")


INTERRUPTED_IMPORT = """
import signal, sys, threading, gridpath

def press_ctrl_c(event, arguments):
    if event == "import" and arguments[0] == "numba.core.typing" and not presses:
        presses.append(signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))

presses = []
sys.addaudithook(press_ctrl_c)
try:
    gridpath.solve([[0, 1, 0]], 1, solver="bfs")
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_while_numba_is_imported_does_not_stop_later_compiling(folder):
    assert python(INTERRUPTED_IMPORT + SOLVE) == ("interrupted\n3\n", "")
    assert cache.files()


def test_a_kernel_loads_where_no_thread_can_start(monkeypatch):
    monkeypatch.setattr(loader, "_entries", {})
    monkeypatch.setattr("threading.Thread.start", mock.Mock(side_effect=RuntimeError))
    assert gridpath.solve(gridpath.Grid([[0, 1, 0]]), 1, solver="bfs").length == 3


def test_the_portable_loader_runs_the_vector_searches(monkeypatch):
    cells = np.random.default_rng(0).random((40, 70)) < 0.3
    expected = [gridpath.solve(gridpath.Grid(cells), 3, solver=s) for s in ("tiles", "sweep")]
    monkeypatch.setattr(loader, "mode", "portable")
    assert [
        gridpath.solve(gridpath.Grid(cells), 3, solver=s) for s in ("tiles", "sweep")
    ] == expected


@pytest.mark.parametrize(
    ("triple", "cpu"),
    [("arm64-apple-macosx11.0", "apple-m1"), ("x86_64-apple-macosx10.15", "haswell")],
)
@pytest.mark.skipif(sys.platform == "win32", reason="llvmlite there emits ELF for every target")
def test_code_for_macos_needs_no_outside_symbol(triple, cpu):
    import llvmlite.binding as llvm

    from gridpath.jit import elf, machine, pipeline, portable

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        mac = portable.target_machine(cpu, "", triple)
    except RuntimeError:
        pytest.skip("this llvmlite has no such target")
    outside = (
        "declare i64 @far()\ndefine i64 @entry(i64 %a)\n{\n%b = call i64 @far()\nret i64 %b\n}"
    )
    with pytest.raises(elf.NotSelfContainedError):
        portable.link(machine.emit(outside, {}, mac))
    for solver in ("tiles", "sweep", "bfs"):
        gridpath.solve([[0, 1]], 1, solver=solver)
    gridpath.solve([[0, 0]], moves="octile")
    one_of_each = {k: layout for k, layout, _ in loader._entries if "gridpath" in k.__module__}
    for kernel, layout in one_of_each.items():
        code = machine.emit(pipeline.entry_ir(kernel, layout, False), pipeline.functions, mac)
        assert portable.link(code).startswith(b"\xcf\xfa\xed\xfe")
