"""Find the code for a kernel: in this process, in the cache, or from the compiler."""

import contextlib
import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from functools import lru_cache, partial
from importlib import import_module
from typing import TypeVar

from gridpath.errors import GridError, printable, quote
from gridpath.jit import cache, target
from gridpath.jit.helpers import Kernel
from gridpath.jit.record import Layout, Record

Entry = Callable[[int], int]  # It takes a record's address, and returns the kernel's status.
State = TypeVar("State", bound=Record)

MODES = ("cached", "portable", "checked", "numba", "python")
HAS_SHORTCUT = sys.platform == "linux" and os.uname().machine == "x86_64" and sys.maxsize > 2**32

mode = (
    "python" if target.is_on("disable_jit", False) else os.environ.get("GRIDPATH_JIT") or "cached"
)
may_compile = ContextVar("may_compile", default=True)
_loading_seconds = ContextVar("loading_seconds", default=0.0)

_entries: dict[tuple[Kernel, Layout, str], Entry | None] = {}
_compiling = threading.RLock()
_said: set[str] = set()


class NotCachedError(BaseException):
    """Raised in place of compiling, for a caller who has turned `may_compile` off."""


def bind(kernel: Callable[[State], int], record: State) -> Callable[[], int]:
    """Return a function that runs the kernel on the record, without the GIL."""
    key = kernel, record.layout(), mode
    if key not in _entries:
        began = time.perf_counter()
        _shielded(lambda: _entries.setdefault(key, _load(*key)))
        _loading_seconds.set(_loading_seconds.get() + time.perf_counter() - began)
    if (entry := _entries[key]) is None:
        return partial(kernel, record)
    run = partial(entry, ctypes.addressof(record))  # type: ignore[arg-type]
    vars(run)["record"] = record  # The record must live as long as its address is used.
    return run


def clock() -> float:
    """Return seconds on a clock that stands still while this thread compiles or loads a kernel."""
    return time.perf_counter() - _loading_seconds.get()


def _shielded(task: Callable[[], object]) -> None:
    """Run a task on another thread, so that Ctrl-C ends the wait for it but not the task itself.

    If an import of Numba or llvmlite is interrupted, the process can never use them again.
    """
    failures: list[BaseException] = []
    running = threading.Lock()

    def work() -> None:
        try:
            task()
        except BaseException as error:
            failures.append(error)
        running.release()

    running.acquire()
    try:
        threading.Thread(target=copy_context().run, args=(work,)).start()
    except RuntimeError:  # Python is shutting down, or the system allows no more threads.
        work()
    running.acquire()  # Ctrl-C in `Thread.join` would make Python exit without waiting.
    if failures:
        raise failures[0]


def _load(kernel: Kernel, layout: Layout, mode: str) -> Entry | None:
    """Try each way to get machine code, the quickest first. Return None to run plain Python."""
    if mode not in MODES:
        raise GridError(f"GRIDPATH_JIT is {quote(mode)}; it may be {', '.join(MODES)}")
    if mode not in ("numba", "python"):
        try:
            entry = _stored(kernel, layout, mode)
        except Exception as error:
            _say_once("compiling in Numba's ordinary way, which is slow and stores nothing", error)
        else:
            return partial(_run_checked, entry) if mode == "checked" else entry
    if mode != "python":
        try:
            with _compiler_lock():
                from gridpath.jit import ordinary

                return ordinary.compiled(kernel, layout, mode == "checked")
        except Exception as error:
            _say_once("Numba cannot compile, so searches run as plain Python, very slowly", error)
    return None


def _stored(kernel: Kernel, layout: Layout, mode: str) -> Entry:
    is_portable, checked = mode == "portable" or not HAS_SHORTCUT, mode == "checked"
    name = f"{kernel.__module__.rpartition('.')[2]}.{kernel.__name__}"
    # Loading through llvmlite takes its lock, which a forked child must not inherit while held.
    with _lock_forks_out() if is_portable else contextlib.nullcontext():
        linker = import_module(f"gridpath.jit.{'portable' if is_portable else 'elf'}")
        path = cache.path_of(name, (layout, checked), is_portable)
        if (code := cache.fetch(path)) is None:
            with _compiler_lock():
                if (code := cache.fetch(path)) is None:  # Another thread may have stored it.
                    from gridpath.jit import machine, pipeline

                    ir = pipeline.entry_ir(kernel, layout, checked)
                    code = machine.emit(ir, pipeline.functions, machine.for_this_cpu(is_portable))
                    cache.store(path, code := linker.link(code))
        entry: Entry = linker.load(code)
    return entry


def _run_checked(entry: Entry, address: int) -> int:
    if status := entry(address):
        return status
    raise IndexError("a kernel reached outside a buffer, or stored a value too wide for one")


def _say_once(message: str, error: Exception | None = None) -> None:
    if message not in _said and sys.stderr is not None:
        _said.add(message)
        cause = f" ({printable(repr(error))[:120]})" if error else ""
        with contextlib.suppress(OSError):
            print(f"gridpath: {message}{cause}", file=sys.stderr, flush=True)


def _compiler_lock() -> "threading.RLock":
    if not may_compile.get():
        raise NotCachedError
    if sys.stderr is not None and sys.stderr.isatty():
        _say_once("compiling a solver for this machine...")
    return _lock_forks_out()


@lru_cache
def _lock_forks_out() -> "threading.RLock":
    """Return the lock for compiling. A fork waits for it, so that no child inherits it held."""
    if hasattr(os, "register_at_fork"):
        # Numba takes the lock of `logging` while it holds ours, so a fork must take them in that
        # order too. Fork handlers run in reverse, so `logging` has to register its own first.
        import logging  # noqa: F401

        take, release = _compiling.acquire, _compiling.release
        os.register_at_fork(before=take, after_in_parent=release, after_in_child=release)
    return _compiling
