"""Read a map from a file or from text."""

import os
from collections.abc import Callable

from gridpath.errors import GridError, quote
from gridpath.formats import contest
from gridpath.formats.text import clean
from gridpath.grid import Grid

READERS: dict[str, Callable[[str], Grid]] = {"contest": contest.read}


def load(path: str | os.PathLike[str]) -> Grid:
    """Read the map in a file."""
    if not isinstance(path, str | os.PathLike):
        raise GridError(f"load takes a file's path, not {quote(path)}")
    with open(path, "rb") as file:
        return read(file.read(), os.fspath(path))


def parse(text: str) -> Grid:
    r"""Read a map from text.

    >>> parse("2 3 1\n010\n110\n")
    Grid(2x3, k=1)
    """
    if not isinstance(text, str | bytes):
        raise GridError(f"parse takes text, not {quote(text)}")
    return read(text, None)


def read(content: str | bytes, name: str | None) -> Grid:
    try:
        return READERS["contest"](clean(content))
    except GridError as error:
        raise GridError(f"{name}: {error}" if name else str(error)) from None
