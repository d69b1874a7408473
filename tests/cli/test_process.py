"""What only a real process shows: imports, pipes and signals."""

import os
import signal
import sys

import pytest

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def test_stdin_is_the_default(spawn):
    assert spawn("solve").communicate("1 3 1\n010\n") == ("3\n", "")


def test_help_imports_nothing_heavy(spawn):
    out, imports = spawn("--help", python=["-X", "importtime"]).communicate()
    assert "solve" in out
    assert "click" in imports
    assert "numpy" not in imports
    assert "numba" not in imports


def test_a_closed_pipe_ends_quietly(spawn, save):
    process = spawn("solve", save("0" * 100_000), "--path")
    assert process.stdout.readline() == "100000\n"
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error(spawn):
    with open("/dev/full", "w") as full:
        process = spawn("solve", stdout=full)
    assert process.communicate("00")[1] == "gridpath: No space left on device\n"
    assert process.returncode == 2


@posix
def test_ctrl_c_ends_a_search(spawn, save):
    path = save("1000 1000\n" + ("0" * 1000 + "\n") * 1000)
    process = spawn(
        *("solve", path, "--solver", "layered"),
        env={"GRIDPATH_JIT": "python"},  # so that the search is sure to be running still
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert "K = 1" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert (*process.communicate(), process.returncode) == ("", "", 130)


@pytest.mark.parametrize(
    ("typed", "offer"),
    [
        ("tr", "plain,tradeoff"),
        ("solve --solver sw", "plain,sweep"),
        ("solve --format ti", "plain,tiled"),
        ("generate ca", "plain,caves"),
        ("solve ma", "file,ma"),
    ],
)
def test_shell_completion(spawn, typed, offer):
    words = {"COMP_WORDS": f"gridpath {typed}", "COMP_CWORD": len(typed.split())}
    process = spawn(env={"_GRIDPATH_COMPLETE": "bash_complete", **words})
    assert process.communicate() == (offer + "\n", "")
