"""Find the code for a kernel: in this process, in the cache, or from the compiler."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from gridpath.errors import GridError, quote
from gridpath.jit import cache, image

Entry = Callable[[int], int]

MODES = ("cached", "numba", "checked", "python")

_entries: dict[tuple[object, tuple[str, ...], str], Entry] = {}
_lock = threading.Lock()
_announced = False


def _default_mode() -> str:
    known_to_load = (
        sys.platform == "linux" and os.uname().machine == "x86_64" and sys.maxsize > 2**32
    )
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return "python"
    return os.environ.get("GRIDPATH_JIT") or ("cached" if known_to_load else "numba")


mode = _default_mode()


def entry_point(kernel: Callable[..., int], kinds: tuple[str, ...]) -> Entry | None:
    """Return the kernel as a function of its frame's address, or None in plain Python mode."""
    key = kernel, kinds, mode
    entry = _entries.get(key)
    if entry is None and mode != "python":
        with _lock:
            entry = _entries[key] = _entries.get(key) or _load(kernel, kinds)
    return entry


def _load(kernel: Callable[..., int], kinds: tuple[str, ...]) -> Entry:
    if mode not in MODES:
        raise GridError(f"GRIDPATH_JIT is {quote(mode)}; it may be {', '.join(MODES)}")
    if mode == "cached":
        with contextlib.suppress(OSError, image.NotSelfContainedError):
            return image.load(_stored_or_compiled(kernel, kinds))
    entry: Entry = _compiler().in_process(kernel, kinds, checked=mode == "checked")
    return entry


def _stored_or_compiled(kernel: Callable[..., int], kinds: tuple[str, ...]) -> bytes:
    path = cache.path_of(f"{kernel.__module__.rpartition('.')[2]}.{kernel.__name__}", kinds)
    code = cache.fetch(path)
    if code is None:
        code = image.link(_compiler().object_code(kernel, kinds))
        cache.store(path, code)
    return code


def _compiler() -> Any:
    global _announced
    if not _announced and sys.stderr is not None and sys.stderr.isatty():
        print("gridpath: compiling a solver for this machine...", file=sys.stderr, flush=True)
    _announced = True

    from gridpath.jit import compiler

    return compiler
