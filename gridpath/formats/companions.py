"""Find the files that go with a map. No reader looks at the disk except through this module."""

import errno
import glob
import os
import posixpath
from pathlib import Path

from gridpath.errors import GridError, quote
from gridpath.formats.source import Source


class Sent(dict[str, bytes | OSError]):
    """A map and its companions by path, as a batch sends them to a worker.

    Given as a source's `fetch`, it takes the place of the disk, which may be another machine's.
    """

    def __call__(self, path: str) -> bytes:
        if path not in self:  # The sender may have found it under another spelling.
            path = next((sent for sent in self if _folded(sent) == _folded(path)), path)
        content = self.get(path, OSError(errno.ENOENT, os.strerror(errno.ENOENT)))
        if isinstance(content, OSError):
            raise content
        return content


def _folded(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/").lower())


def paths(source: Source, name: str) -> list[str]:
    """Return every path at which `find` may look for this name."""
    return list(_candidates(source, name).values())


def find(source: Source, name: str, notes: list[str]) -> Source:
    """Open the file as named, or else the one of that base name beside the map."""
    named = quote(name, 200)
    if source.fetch is None:
        raise GridError(f"it names the file {named}, so it must be read from a file too")
    fault = None
    for spelling, path in _candidates(source, name).items():
        try:
            found = Source(source.fetch(path), path, source.fetch)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            fault = fault or f"it names the file {quote(spelling, 200)}: {cause}"
            continue
        if spelling != name.replace("\\", "/"):
            notes.append(f"{named} is not there; read {quote(spelling, 200)} instead")
        return found
    raise GridError(fault or f"it names {named}, which is not a file")


def beside(source: Source, suffix: str) -> list[str]:
    """Return the path of the file that has the map's name and this suffix, if there is one."""
    name = posixpath.basename(source.name.replace("\\", "/")).removesuffix(".gz")
    found = paths(source, os.path.splitext(name)[0] + suffix) if source.fetch else []
    if isinstance(source.fetch, Sent):
        return [sent for sent in source.fetch if _folded(sent) in map(_folded, found)]
    return list(filter(os.path.isfile, found))


def beside_tiff(source: Source) -> dict[str, str]:
    """Return the files that may give a TIFF its place, no-data value or mask, by usual suffix."""
    own = os.path.splitext(source.name.removesuffix(".gz"))[1]
    suffixes = {".tfw": ".tfw", ".tif.aux.xml": f"{own}.aux.xml", ".tif.msk": f"{own}.msk"}
    return {usual: path for usual, suffix in suffixes.items() for path in beside(source, suffix)}


def nearest(source: Source, suffix: str) -> list[str]:
    """Return the files with this suffix in the nearest folder, from the map's up, that has any."""
    if isinstance(source.fetch, Sent):
        return [sent for sent in source.fetch if sent.endswith(suffix)]
    for folder in Path(os.path.abspath(source.name)).parents if source.fetch else ():
        found = glob.glob(os.path.join(glob.escape(str(folder)), f"*{suffix}"))
        if found := sorted(filter(os.path.isfile, found)):
            return found
    return []


def _candidates(source: Source, name: str) -> dict[str, str]:
    """Map the name and its base name to paths, leaving out network shares, devices and pipes."""
    name, found = name.replace("\\", "/"), {}
    for spelling in (name, name.rpartition("/")[2]):
        if not spelling or spelling.startswith("//") or "\0" in spelling:
            continue
        if isinstance(source.fetch, Sent):
            folder = os.path.dirname(source.name.replace("\\", "/"))
            found[spelling] = os.path.join(folder, spelling)
            continue
        path = _in_any_case(os.path.dirname(source.name), spelling)
        if os.path.isfile(path) or not os.path.exists(path):
            found[spelling] = path
    return found


def _in_any_case(folder: str, spelling: str) -> str:
    """Windows and macOS ignore letter case. Here a name may differ in it, if only one does."""
    written = os.path.join(folder, spelling)
    if os.path.lexists(written):
        return written
    path = "/" if spelling.startswith("/") else folder
    for part in spelling.split("/"):
        alike = [part]
        if not os.path.lexists(os.path.join(path, part)):
            try:
                alike = [name for name in os.listdir(path or ".") if name.lower() == part.lower()]
            except (OSError, ValueError):
                return written
        if len(alike) != 1:
            return written
        path = os.path.join(path, alike[0])
    return path
