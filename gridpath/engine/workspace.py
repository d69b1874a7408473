"""Who may use a map when: any number of queries, each with buffers of its own, or else one edit.

Ctrl-C can raise between any two lines of Python. So every lock is taken by `with`, directly, which
the interpreter never leaves half done; and whatever an exception interrupts is dropped, not mended.
"""

import os
import threading
import weakref
from collections.abc import Callable, Collection
from typing import Any, TypeVar

Answer = TypeVar("Answer")

MOST_SEARCHES = 12


class Workspace:
    """Lends one running query the buffers that earlier ones left."""

    __slots__ = ("__weakref__", "busy", "is_trim", "repeat", "searches")

    def __init__(self) -> None:
        self.busy = threading.Lock()
        self.searches: dict[object, Any] = {}
        self.is_trim = True
        self.repeat: Any = None  # a search that stands ready for another query like the last

    def recall(self, key: object) -> Any:
        """The search kept under this key, or None. The caller will use it, or keep another."""
        self.is_trim, self.repeat = False, None
        return self.searches.get(key)

    def trim(self) -> None:
        """Let go of searches that grew too large to use again, and of the oldest of too many."""
        searches, self.is_trim = self.searches, True
        for key, search in [*searches.items()]:
            if len(searches) > MOST_SEARCHES or not search.is_reusable():
                del searches[key]


class WorkspacePool:
    def __init__(self) -> None:
        self.reset()
        _pools.add(self)

    def reset(self) -> None:
        self._gate = threading.Lock()  # held while a writer waits, so that queries cannot starve it
        self._building = threading.Lock()
        self._is_wanted = False
        self._all: weakref.WeakSet[Workspace] = weakref.WeakSet()
        self._idle: list[Workspace] = []

    def share(self, task: Callable[..., Answer], *arguments: Any) -> Answer:
        """Return `task(workspace, *arguments)`, during which the map does not change."""
        try:
            workspace = self._idle.pop()
        except IndexError:
            with self._gate:
                self._all.add(workspace := Workspace())
        while True:
            with workspace.busy:
                if not self._is_wanted:  # else a writer may have passed this workspace already
                    answer = task(workspace, *arguments)
                    if not workspace.is_trim:
                        workspace.trim()
                    break
            with self._gate:
                pass
        self._idle.append(workspace)
        return answer

    def alone(self, task: Callable[..., Answer], *arguments: Any) -> Answer:
        """Run a task while no other of its kind runs: a plain lock, but one that a fork resets."""
        with self._gate:
            return task(*arguments)

    def build(self, make: Callable[[], Answer]) -> Answer:
        """Derive something from the map while no other thread does."""
        with self._building:
            return make()

    def keep_only(self, stencils: Collection[object]) -> None:
        """For a writer: let go of the searches that were made for any other stencil."""
        for workspace in [*self._all]:
            workspace.repeat = None
            workspace.searches = {
                key: search
                for key, search in workspace.searches.items()
                if search.problem.stencil in stencils
            }

    def write(self, change: Callable[[], None]) -> None:
        """Make a change, whole, once no query is running. It must be safe to make twice."""
        with self._gate:
            try:
                self._is_wanted = True
                for workspace in [*self._all]:
                    with workspace.busy:
                        pass
                with _no_fork:
                    try:
                        change()
                    except BaseException:
                        change()
                        raise
            finally:
                self._is_wanted = False


def _after_fork() -> None:
    """The threads that held a parent's locks do not exist in its child."""
    _no_fork.release()
    for pool in _pools:
        pool.reset()


_pools: weakref.WeakSet[WorkspacePool] = weakref.WeakSet()
_no_fork = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_no_fork.acquire, after_in_parent=_no_fork.release, after_in_child=_after_fork
    )
