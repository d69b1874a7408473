"""Find the code for a kernel: in this process, in the cache, or from the compiler."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from gridpath.errors import GridError, quote
from gridpath.jit import cache

Entry = Callable[[int], int]

MODES = ("cached", "numba", "checked", "python")

_entries: dict[tuple[object, tuple[str, ...], str], Entry] = {}
_engines: list[object] = []  # code is unmapped when its engine is collected
_lock = threading.Lock()
_announced = False


def _default_mode() -> str:
    known_to_load = sys.platform == "linux" and os.uname().machine == "x86_64"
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
    if mode != "cached":
        return _in_process(kernel, kinds)

    from gridpath.jit import machine

    name = f"{kernel.__module__.rpartition('.')[2]}.{kernel.__name__}"
    path = cache.path_of(name, kinds, machine.target())
    code = cache.fetch(path)
    if code is None:
        try:
            code = _compiler().object_code(kernel, kinds)
        except machine.NeedsRuntimeError:
            return _in_process(kernel, kinds)
        cache.store(path, code)
    engine, address = machine.link(code)
    _engines.append(engine)
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(address)  # releases the GIL


def _in_process(kernel: Callable[..., int], kinds: tuple[str, ...]) -> Entry:
    entry: Entry = _compiler().in_process(kernel, kinds, checked=mode == "checked")
    return entry


def _compiler() -> Any:
    global _announced
    if not _announced and sys.stderr is not None and sys.stderr.isatty():
        print("gridpath: compiling a solver for this machine...", file=sys.stderr, flush=True)
    _announced = True

    from gridpath.jit import compiler

    return compiler
