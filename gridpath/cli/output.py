"""What commands print: results on stdout, everything else on stderr."""

from __future__ import annotations

import contextlib
import errno
import os
import signal
import stat
import sys
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TextIO

import gridpath
from gridpath.errors import GridError, naming, printable, quote

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from gridpath.grid import Grid
    from gridpath.model.result import Result
    from gridpath.queries.field import Field

COORDINATE = "%.15g"  # This keeps every digit of an index or a point, and drops ".0".


def say(message: str) -> None:
    if sys.stderr is not None:
        try:
            print(f"gridpath: {printable(message)}", file=sys.stderr, flush=True)
        except OSError:  # a lost note must not cost the answer or change the status
            abandon(sys.stderr)


def is_closed_pipe(error: OSError) -> bool:
    """Return whether the reader of stdout has left. Windows calls that an invalid argument."""
    if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
        with contextlib.suppress(OSError):
            return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def abandon(stream: TextIO) -> None:
    """If a stream cannot be written, stop Python from trying again at exit with a traceback."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextlib.contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C raise, for a command that must tidy up. Otherwise it ends the process at once."""
    before = signal.getsignal(signal.SIGINT)
    if not callable(before) or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def number_text(number: float | str) -> str:
    """Return every digit of a cost, but no `.0` on a whole one."""
    return str(number).removesuffix(".0")


def count_text(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def check_targets(targets: list[str | int | None], name: str | None, costs: str | None) -> None:
    """Refuse output files that cannot be written, or that are also the map or its costs."""
    from gridpath.formats import guard

    is_piped = name is None or name == "-"
    maps = [file for file in (None if is_piped else name, costs) if file]
    guard.check_outputs(targets, [guard.STDIN] * is_piped, maps)
    for target in targets:
        if isinstance(target, str):
            check_writable(target)


def check_writable(target: str) -> None:
    """Raise now any error that writing would raise after the search. Change nothing on disk."""
    if os.path.isfile(target) or os.path.isdir(target):
        with naming(target):
            open(target, "ab").close()
    elif not os.path.lexists(target):
        open(target, "xb").close()
        os.remove(target)


def check_png(target: str) -> None:
    if not target.lower().endswith(".png") and not os.path.isdir(target):
        raise GridError(f"--image {quote(target)} must end in .png")


def check_drawable(grid: Grid) -> None:
    from gridpath.pictures.scene import check_flat

    check_flat(grid)


def write_image(
    target: str, grid: Grid, result: Result | Field, waypoints: NDArray[Any] | None, world: bool
) -> None:
    from gridpath.pictures import PNG_LEVEL

    picture = gridpath.draw(grid, result, waypoints, world=world)
    with naming(target):
        picture.save(target, "PNG", compress_level=PNG_LEVEL)


def write_file(target: str, content: bytes) -> None:
    with naming(target), open(target, "wb") as file:
        file.write(content)


def position_text(position: Iterable[float]) -> str:
    return ",".join(COORDINATE % part for part in position)
