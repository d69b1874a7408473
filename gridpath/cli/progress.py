"""Show a person at a terminal that a long search is still running."""

import contextlib
import sys
import time
from collections.abc import Iterator

PATIENCE = 2.0  # seconds before the first line
INTERVAL = 0.25


@contextlib.contextmanager
def shown() -> Iterator[None]:
    """Show progress on one line of stderr, and wipe that line before the answer is printed."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    from gridpath.solvers.search import watcher

    began, line = time.monotonic(), ""
    due = began + PATIENCE

    def write(text: str) -> None:
        nonlocal line
        with contextlib.suppress(OSError):
            print(f"\r{text:{len(line)}}\r", end="", file=sys.stderr, flush=True)
        line = text

    def show(solver: str, work: int) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            write(f"gridpath: searching for {now - began:.0f} s; {solver} has taken {work:,} steps")
            due = now + INTERVAL

    token = watcher.set(show)
    try:
        yield
    finally:
        watcher.reset(token)
        if line:
            write("")
