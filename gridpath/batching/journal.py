"""The small file beside an output that lets a run resume. Users keep these with their results.

It is JSON Lines. The first line has the format's version and the run's options. Each further line
records one finished map: [name, fingerprint of the map, digest of its rows, whether it failed].
Rows are matched by their digest, so the table and the journal need not be updated atomically.
"""

import contextlib
import hashlib
import json
import os
from typing import Any, NamedTuple

from gridpath.errors import GridError, quote

SUFFIX = ".resume"
VERSION = 1


class Entry(NamedTuple):
    name: str
    fingerprint: str
    digest: str
    failed: bool


def is_journal(head: bytes) -> bool:
    """Whether these first bytes are those of a journal, even of one that was cut short."""
    start = b'{"version": %d, "options": ' % VERSION
    return start.startswith(head[: len(start)])


def digest_of(rows: bytes) -> str:
    return hashlib.sha256(rows).hexdigest()[:20]


class Journal:
    def __init__(self, out: str) -> None:
        """Open the journal of the table `out`, and lock it against a second run."""
        from filelock import lock_descriptor

        self._out = out
        self._file = open(out + SUFFIX, "a+b")  # noqa: SIM115
        with contextlib.suppress(OSError):  # Some file systems have no locks.
            if not lock_descriptor(self._file.fileno(), blocking=False):
                self._file.close()
                raise GridError(f"{out} is being written by another run")

    def begin(self, options: dict[str, Any]) -> None:
        self._file.truncate(0)
        self._write({"version": VERSION, "options": options})
        os.fsync(self._file.fileno())

    def read(self, options: dict[str, Any]) -> dict[str, Entry]:
        """Return the entries by digest. Refuse a journal that was made with other options."""
        self._file.seek(0)
        try:
            head = json.loads(self._file.readline())
            version, theirs = head["version"], dict(head["options"])
        except (ValueError, TypeError, KeyError):
            raise GridError(f"{self._out}{SUFFIX} is damaged; --force starts again") from None
        if version != VERSION:
            raise GridError(f"{self._out} was written by a later gridpath")
        ours = json.loads(json.dumps(options))
        for name in sorted(ours.keys() | theirs.keys()):
            if ours.get(name) != theirs.get(name):
                was, now = (_shown(each.get(name)) for each in (theirs, ours))
                raise GridError(
                    f"{self._out} was made with other options: {name} was {was} and is now {now}; "
                    "give the same to resume, or --force in place of --resume to start again"
                )
        entries = {}
        for line in self._file:
            with contextlib.suppress(ValueError, TypeError):  # A line may be half written.
                entry = Entry(*json.loads(line))
                entries[entry.digest] = entry
        self._file.write(b"\n")  # The last line may have been cut short.
        return entries

    def add(self, entry: Entry) -> None:
        self._write(entry)

    def _write(self, value: object) -> None:
        self._file.write(json.dumps(value).encode() + b"\n")
        self._file.flush()

    def close(self) -> None:
        from filelock import unlock_descriptor

        with contextlib.suppress(OSError):  # A forked worker would otherwise keep the lock.
            unlock_descriptor(self._file.fileno())
        self._file.close()


def _shown(value: Any) -> str:
    return "not given" if value in (None, [None]) else quote(value)
