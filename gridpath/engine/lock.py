"""A readers-writer lock for a map: any number of queries may run at once, or else one edit.

Ctrl-C can raise between any two lines of Python, and must not leave a lock held. So every lock is
taken directly by a `with` statement, which the interpreter never leaves half done. That is why the
work is passed in as a function.
"""

import os
import threading
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

Answer = TypeVar("Answer")


class _Reader:
    """A running query holds `busy`. A writer waits for each reader by taking that lock in turn."""

    __slots__ = ("__weakref__", "busy")

    def __init__(self) -> None:
        self.busy = threading.Lock()


class MapLock:
    def __init__(self) -> None:
        self.reset()
        _locks.add(self)

    def reset(self) -> None:
        """Start again with every lock free."""
        self._gate = threading.Lock()  # a writer holds this, so new queries cannot starve it
        self._building = threading.RLock()
        self._has_writer = False
        self._readers: weakref.WeakSet[_Reader] = weakref.WeakSet()
        self._idle: list[_Reader] = []

    def read(self, task: Callable[..., Answer], *arguments: Any) -> Answer:
        """Return `task(*arguments)`, during which the map does not change."""
        try:
            reader = self._idle.pop()
        except IndexError:
            with self._gate:
                self._readers.add(reader := _Reader())
        while True:
            with reader.busy:
                if not self._has_writer:  # a writer may already have passed this reader
                    answer = task(*arguments)
                    break
            with self._gate:  # wait for the writer to finish
                pass
        self._idle.append(reader)
        return answer

    def alone(self, task: Callable[[], Answer]) -> Answer:
        """Run a task while no other thread is in `alone`, as when building what readers share."""
        with self._building:
            return task()

    def write(self, change: Callable[[], None]) -> None:
        """Make a change once no query is running.

        If an exception such as Ctrl-C interrupts the change, it is made again from the beginning,
        so that the map is never left half edited. It must therefore be safe to make twice.
        """
        with self._gate:
            try:
                self._has_writer = True
                for reader in [*self._readers]:
                    with reader.busy:
                        pass
                with _editing:
                    try:
                        change()
                    except BaseException:
                        change()
                        raise
            finally:
                self._has_writer = False


def _after_fork() -> None:
    """Free every lock in the child, where the threads that held them do not exist."""
    _editing.release()
    for lock in _locks:
        lock.reset()


_locks: weakref.WeakSet[MapLock] = weakref.WeakSet()
_editing = threading.Lock()  # a fork waits for this, so that no child inherits half an edit
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_editing.acquire, after_in_parent=_editing.release, after_in_child=_after_fork
    )
