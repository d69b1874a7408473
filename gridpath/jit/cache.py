"""The folder of compiled kernels. Any trouble with it counts as a cache miss, never as an error.

A file is named KERNEL-ARGUMENTS-BUILD.kernel and holds object code, then a checksum. BUILD covers
all that shapes the code: the sources, the system, the architecture, the CPU and the compiler.

Every command passes through here, so it avoids the slow imports `pathlib` and `hashlib`.
"""

import contextlib
import functools
import os
import sys
import threading
from importlib.util import find_spec, source_hash

from gridpath.jit import folder as home
from gridpath.jit import target

SUFFIX = ".kernel"
BUILDS_KEPT = 6  # Programs that share the folder then seldom delete each other's kernels.

_CHECKSUM_BYTES = 8


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _read_sources() -> bytes:
    """Return the kernels' and compiler's source, or nothing if only bytecode was shipped."""
    if archive := getattr(__spec__.loader, "archive", None):  # The package is in a zip file.
        return _read(archive)
    package, paths = os.path.dirname(os.path.dirname(__file__)), []
    for part in ("jit", "kernels"):
        for directory, _, names in os.walk(os.path.join(package, part)):
            paths += [os.path.join(directory, name) for name in names if name.endswith(".py")]
    return b"\0".join(map(_read, sorted(paths)))


# The sources are hashed on import, since they may be edited while this process runs the old ones.
_SOURCES = source_hash(_sources) if (_sources := _read_sources()) else None
del _sources


def folder() -> str:
    chosen = os.environ.get("GRIDPATH_CACHE_DIR")
    return os.path.join(os.path.expanduser(chosen) if chosen else home.default(), "kernels")


def files() -> list[str]:
    names = os.listdir(folder()) if os.path.isdir(folder()) else []
    return [os.path.join(folder(), name) for name in sorted(names) if name.endswith(SUFFIX)]


def path_of(kernel: str, arguments: object, is_portable: bool = False) -> str | None:
    """Return a kernel's file name, or None if the sources, CPU or compiler are unknown."""
    build, kinds = _build(is_portable), source_hash(repr(arguments).encode()).hex()
    return build and os.path.join(folder(), f"{kernel}-{kinds}-{build}{SUFFIX}")


@functools.cache
def _build(is_portable: bool) -> str | None:
    # Windows has no `uname`, but there Python's version names the architecture that it runs as.
    machine = os.uname().machine if hasattr(os, "uname") else sys.version
    facts: list[object] = [_SOURCES, sys.platform, machine, sys.maxsize, is_portable]
    try:
        facts.append(target.identity(without_llvm=not is_portable))
        for package in ("numba", "llvmlite"):
            found = find_spec(package)  # This does not import it.
            origin = found.origin if found and found.origin else ""
            facts.append(_read(os.path.join(os.path.dirname(origin), "_version.py")))
    except OSError:
        return None
    return source_hash(ascii(facts).encode()).hex() if _SOURCES else None


def _checksum(path: str, code: bytes) -> bytes:
    # The name is included, so that one kernel's file cannot stand in for another's.
    return source_hash(os.path.basename(path).encode() + code)


def fetch(path: str | None) -> bytes | None:
    """Return the stored code, or None if it is absent, damaged or open to other users."""
    if path is None:
        return None
    try:
        stored = _read(path) if home.is_private(os.path.dirname(path)) else b""
    except OSError:
        return None
    code, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
    return code if checksum == _checksum(path, code) else None


def store(path: str | None, code: bytes) -> None:
    """Rename the file into place, so that a racing reader sees all of it or none."""
    if path is None:
        return
    directory, name = os.path.split(path)
    draft = os.path.join(directory, f"{os.getpid()}.{threading.get_ident()}.{name}")
    try:
        os.makedirs(directory, 0o700, exist_ok=True)
        if home.is_private(directory) and source_hash(_read_sources()) == _SOURCES:
            with open(draft, "wb") as file:
                file.write(code + _checksum(path, code))
            os.replace(draft, path)
            _drop_old_builds()
    except OSError:
        with contextlib.suppress(OSError):
            os.unlink(draft)


def _drop_old_builds() -> None:
    newest_first = sorted(files(), key=os.path.getmtime, reverse=True)
    builds = [file.rpartition("-")[2] for file in newest_first]
    kept = list(dict.fromkeys(builds))[:BUILDS_KEPT]
    for file, build in zip(newest_first, builds, strict=True):
        if build not in kept:
            os.unlink(file)
