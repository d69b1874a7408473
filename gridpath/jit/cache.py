"""The folder of compiled kernels. Any trouble with it reads as a miss, never as an error.

A file is named KERNEL-ARGUMENTS-BUILD.kernel and holds a SHA-256 checksum, then object code.
BUILD covers all that shapes the code: the sources, the CPU, the compiler and its settings.
"""

import contextlib
import functools
import hashlib
import importlib.util
import os
import threading
from pathlib import Path

SUFFIX = ".kernel"
BUILDS_KEPT = 4  # several, so that environments which share a home do not evict each other


def _read_sources() -> bytes:
    package = Path(__file__).parent.parent
    files = [file for part in ("jit", "kernels") for file in sorted((package / part).glob("*.py"))]
    return b"\0".join(file.read_bytes() for file in files)


# Read on import, so that the key describes the kernels this process holds.
_SOURCES = _read_sources()


def folder() -> Path:
    """Where kernels are kept: a private folder of gridpath's own, since its files are executed."""
    if chosen := os.environ.get("GRIDPATH_CACHE_DIR"):
        return Path(os.path.expanduser(chosen), "kernels")
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(base, "gridpath", "kernels")


def path_of(kernel: str, kinds: tuple[str, ...], target: tuple[str, ...]) -> Path:
    arguments = hashlib.sha256(repr(kinds).encode()).hexdigest()[:12]
    return folder() / f"{kernel}-{arguments}-{_build(target)}{SUFFIX}"


@functools.cache
def _build(target: tuple[str, ...]) -> str:
    numba = importlib.util.find_spec("numba")  # finds the package without importing it
    version = b""
    if numba and numba.origin:
        with contextlib.suppress(OSError):
            version = Path(numba.origin).with_name("_version.py").read_bytes()
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    return hashlib.sha256(_SOURCES + version + repr((target, settings)).encode()).hexdigest()[:24]


def _checksum(path: Path, code: bytes) -> bytes:
    # The name is included, so that one kernel's file cannot stand in for another's.
    return hashlib.sha256(path.name.encode() + code).digest()


def _is_private(directory: Path) -> bool:
    status = directory.stat()
    return status.st_uid == os.geteuid() and not status.st_mode & 0o022


def fetch(path: Path) -> bytes | None:
    """Return the stored code, or None if it is absent, damaged or open to other users."""
    try:
        stored = path.read_bytes() if _is_private(path.parent) else b""
    except OSError:
        return None
    checksum, code = stored[:32], stored[32:]
    return code if checksum == _checksum(path, code) else None


def store(path: Path, code: bytes) -> None:
    """Rename the file into place, so that a racing reader sees all of it or none."""
    draft = path.with_name(f"{os.getpid()}.{threading.get_ident()}.{path.name}")
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if _is_private(path.parent) and _read_sources() == _SOURCES:
            draft.write_bytes(_checksum(path, code) + code)
            draft.replace(path)
            _drop_old_builds()
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()


def files() -> list[Path]:
    return sorted(folder().glob(f"*{SUFFIX}"))


def _drop_old_builds() -> None:
    newest_first = sorted(files(), key=lambda file: file.stat().st_mtime, reverse=True)
    builds = [file.stem.rpartition("-")[2] for file in newest_first]
    kept = list(dict.fromkeys(builds))[:BUILDS_KEPT]
    for file, build in zip(newest_first, builds, strict=True):
        if build not in kept:
            file.unlink(missing_ok=True)
