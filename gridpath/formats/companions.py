"""Find a file that a map names, though the path was written on another machine."""

import os

from gridpath.errors import GridError, quote
from gridpath.formats.source import Source


def paths(source: Source, name: str) -> list[str]:
    """Every path that `find` may fetch."""
    return [source.path_beside(spelling) for spelling in _spellings(source, name)]


def find(source: Source, name: str, notes: list[str]) -> Source:
    """Open the file as named, or else the one of that base name beside the map."""
    errors = []
    for spelling in _spellings(source, name):
        try:
            found = source.beside(spelling)
        except GridError as error:
            errors.append(error)
            continue
        if spelling != name.replace("\\", "/"):
            notes.append(f"{quote(name, 200)} is not there; read {quote(spelling, 200)} instead")
        return found
    raise errors[0] if errors else GridError(f"it names {quote(name, 200)}, which is not a file")


def _spellings(source: Source, name: str) -> list[str]:
    path = name.replace("\\", "/")
    spellings = dict.fromkeys((path, path.rpartition("/")[2]))
    return [spelling for spelling in spellings if spelling and _is_safe(source, spelling)]


def _is_safe(source: Source, spelling: str) -> bool:
    """A map must not make its reader call on another host, or wait on a device or a pipe."""
    if spelling.startswith("//") or "\0" in spelling:
        return False
    path = source.path_beside(spelling)
    return os.path.isfile(path) or not os.path.exists(path)
