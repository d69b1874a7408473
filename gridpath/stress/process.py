"""Run a program once, whatever it does: hang, flood, ignore its input or leave children."""

import contextlib
import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from gridpath.errors import GridError, quote

KEPT_BYTES = 1 << 16
_POLL_SECONDS = 0.02


@dataclass
class Run:
    status: int | None = None
    """Negative for a signal. None if the program had to be stopped."""
    stdout: bytearray = field(default_factory=bytearray)
    stderr: bytearray = field(default_factory=bytearray)
    """Only its end."""
    seconds: float = 0

    @property
    def flooded(self) -> bool:
        return len(self.stdout) > KEPT_BYTES


def execute(command: Sequence[str], text: str, seconds: float) -> Run:
    """Give `text` to the program on stdin. Its whole process group ends with this call."""
    run, began = Run(), time.monotonic()
    with _start(command, text) as process, selectors.DefaultSelector() as pipes:
        try:
            for pipe, kept in (process.stdout, run.stdout), (process.stderr, run.stderr):
                assert pipe is not None
                pipes.register(pipe, selectors.EVENT_READ, kept)
            _watch(process, pipes, run, began + seconds)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):  # already gone
                os.killpg(process.pid, signal.SIGKILL)
    run.seconds = time.monotonic() - began
    return run


def _start(command: Sequence[str], text: str) -> subprocess.Popen[bytes]:
    if os.name != "posix":
        raise GridError("stress needs process groups; on Windows, run it in WSL")
    # A file, as on the judges: fast input routines ask for its size or map it into memory.
    with tempfile.TemporaryFile() as stdin:
        stdin.write(text.encode())
        stdin.seek(0)
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                command, stdin=stdin, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            name = command[0]
            raise GridError(
                f"cannot start {quote(name, 200)}: {error.strerror}{_hint(name)}"
            ) from None


def _hint(name: str) -> str:
    if os.path.isfile(name):
        if os.sep not in name and os.access(name, os.X_OK):
            return f"; write ./{name}"
        return "; compile it, or put its interpreter first, as in -- python solution.py"
    return "; no shell is used, so give each word separately" if " " in name else ""


def _watch(
    process: subprocess.Popen[bytes], pipes: selectors.BaseSelector, run: Run, deadline: float
) -> None:
    # The program's end is what counts, not its pipes': a child may hold those open.
    while process.poll() is None and not run.flooded and time.monotonic() < deadline:
        if pipes.get_map():
            _read(pipes, run, _POLL_SECONDS)
        else:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
    run.status = process.returncode
    _read(pipes, run, 0)  # one read empties a pipe


def _read(pipes: selectors.BaseSelector, run: Run, seconds: float) -> None:
    for pipe, _ in pipes.select(seconds):
        if part := os.read(pipe.fd, KEPT_BYTES):
            pipe.data.extend(part)
        else:
            pipes.unregister(pipe.fileobj)
    del run.stderr[:-KEPT_BYTES]
