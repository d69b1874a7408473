import os
import signal
import subprocess
import sys
from pathlib import Path

import advice
import pytest
from hypothesis import HealthCheck, settings

from gridpath import GridError, cli, formats
from gridpath.engine import engine
from gridpath.jit import loader
from gridpath.solvers import (
    auto,
    bfs,
    dijkstra,
    jump,
    kernel_search,
    pairs,
    routes,
    sweep,
    tape,
    tiles,
    zero_one,
)

ROOT = Path(__file__).parent.parent

pytest.register_assert_rewrite("mixtures", "reference")  # so that their failures show the values

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=3000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# Kept between runs, and away from the user's own.
os.environ.setdefault("GRIDPATH_CACHE_DIR", str(ROOT / "build" / "test-cache"))


@pytest.fixture(autouse=True, scope="session")
def hear_ctrl_c():
    """A shell starts a background job with SIGINT ignored, and children would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def advice_is_followed(request, monkeypatch):
    """A refusal in the formats' tests may suggest an option only if a test follows it: this one,
    by reading the same file with that option, or a case in `advice.py`."""
    read, refusals, given = formats.read, set(), set()

    def listening(content, name, options, *rest):
        try:
            grid = read(content, name, options, *rest)
        except GridError as error:
            refusals.add((hash(content), str(error)))
            raise
        given.update((hash(content), key) for key, value in options._asdict().items() if value)
        return grid

    if ROOT / "tests" / "formats" in request.path.parents:
        monkeypatch.setattr(formats, "read", listening)
    yield
    monkeypatch.undo()
    for file, message in refusals:
        offered = {(file, option) for option in advice.suggested(message)}
        assert not offered or offered & given or advice.is_followed(message), message


@pytest.fixture
def cramped(monkeypatch):
    """Make every buffer and allowance so small that kernels must resume, grow and replay."""
    for module, name, value in [
        (kernel_search, "SLICE", 300),
        (routes, "PATH_CELLS", 2),
        (tiles, "FIRST_PAGES", 1),
        (tiles, "FIRST_LAYERS", 2),
        (jump, "FIRST_NODES", 1),
        (bfs, "QUEUE_SIZE", 1),
        (zero_one, "NODES", 2),
        (dijkstra, "NODES", 2),
        (pairs, "LEAST_TURN", 3),
        (auto, "LARGE_BUDGET", 2),
        (tape, "FIRST_CHUNK_BYTES", 8),
        (tape, "CHUNK_BYTES", 512),
        (tape, "CHUNKS_HELD", 3),
        (sweep, "FIRST_MARGIN", 1),
        (auto, "PRICED_BUDGET", 2),
        (engine, "PRICED_BUDGET", 2),
        (auto, "PRICED_LAYERS", 0.01),
        (auto, "UNIT_LAYERS", 0.01),
        (auto, "FIELD_BYTES", 9000),
        (auto, "FIRST_TURN", 2),
        (auto, "LEAST_TURN", 8),
        (auto, "BFS_LABEL", 3),
    ]:
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(auto, "COURSE", [row._replace(begins_if=None) for row in auto.COURSE])
    monkeypatch.setattr(auto, "rows_with", auto.rows_with.__wrapped__)


@pytest.fixture(params=["checked", "python"])
def careful(request, monkeypatch):
    """Run kernels in each of the two ways that check every index."""
    monkeypatch.setattr(loader, "mode", request.param)


@pytest.fixture
def command(capsys):
    """Run a command in this process. Returns its status, stdout and stderr."""

    def run(*arguments):
        status = cli.main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def refused(command):
    """Run a command that must fail with one line, and return that line."""

    def run(*arguments):
        status, out, err = command(*arguments)
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err

    return run


@pytest.fixture
def spawn():
    """Start `python -m gridpath` in a process of its own, which is ended with the test."""
    processes = []

    def start(*arguments, python=(), env=None, **keywords):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        line = [sys.executable, *python, "-m", "gridpath", *map(str, arguments)]
        environment = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
        processes.append(subprocess.Popen(line, env=environment, text=True, **pipes | keywords))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a new file, and return its path."""

    def write(content, name="map.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
