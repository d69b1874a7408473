"""File helpers that both the results table and the pictures need."""

import contextlib
import os


def head_of(file: str) -> bytes | None:
    """Return a file's first bytes, or None if it is not an ordinary file that can be read."""
    with contextlib.suppress(OSError):
        if os.path.isfile(file):
            with open(file, "rb") as opened:
                return opened.read(1 << 14)
    return None


def draft_of(path: str) -> str:
    """Return the temporary path at which a file is written before it is renamed to `path`."""
    return os.path.join(os.path.dirname(path), f".{os.path.basename(path)}.draft")
