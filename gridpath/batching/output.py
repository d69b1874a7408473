"""The results file: written as the run goes, so that it can resume after a kill at any moment."""

import itertools
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from typing import Any, BinaryIO

from gridpath.batching.files import draft_of
from gridpath.batching.journal import SUFFIX, Entry, Journal, digest_of
from gridpath.batching.results_table import Table
from gridpath.batching.work import Outcome, fingerprint, gather
from gridpath.errors import GridError

Span = tuple[int, int]  # The offset and the size of one map's rows in the file, in bytes.
Found = list[bool | None]  # The `found` column of one map's rows, with None for an error.


def files_of(out: str) -> tuple[str, str, str]:
    """Return the paths of a table, of its journal, and of the draft in which it is sorted."""
    return out, out + SUFFIX, draft_of(os.path.realpath(out))


class Output:
    """New rows are always appended. If that leaves them out of order, `finish` sorts the file."""

    def __init__(self, path: str, table: Table, names: Sequence[str], rows_per_map: int) -> None:
        self._path, self._table, self._names, self._rows_per_map = path, table, names, rows_per_map
        self._journal = Journal(path)
        self._file: BinaryIO | None = None
        self._needs_sorting = False
        self.kept: dict[str, Span] = {}
        self.found: dict[str, Found] = {}  # This covers only the rows kept from earlier runs.
        self.dropped = 0

    def begin(self, options: dict[str, Any]) -> None:
        # Empty the table first, or a crash could leave old rows beside a new journal.
        self._open(0)
        self._journal.begin(options)
        self._append(self._table.header)

    def resume(self, options: dict[str, Any], is_done: Callable[[str, str, Found], bool]) -> None:
        """Keep the rows that are whole and whose map is unchanged, if `is_done` agrees."""
        entries = self._journal.read(options)
        # A table from another operating system may have other separators or letter case.
        wanted = {os.path.normcase(name): name for name in self._names}
        with open(self._path, "rb") as file:
            header = file.read(len(self._table.header))
            if not self._table.header.startswith(header.rstrip(b"\0")):
                raise GridError(
                    f"{self._path} was changed since gridpath wrote it; --force starts again"
                )
            strays, is_known = [], False
            for offset, records in self._groups(file):
                entry = entries.get(digest_of(rows := b"".join(records)))
                if entry is None:
                    continue
                spellings = str(entry.name), str(entry.name).replace("\\", "/")
                name = next(filter(None, map(wanted.get, map(os.path.normcase, spellings))), None)
                if name is None:
                    strays.append(next(filter(os.path.exists, spellings), entry.name))
                elif name not in self.kept and entry.fingerprint == fingerprint(gather(name)):
                    is_known, found = True, list(map(self._table.found, records))
                    if is_done(name, entry.fingerprint, found):
                        self.kept[name], self.found[name] = (offset, len(rows)), found
        self._check_strays(strays, is_known)

        end = len(header) + sum(size for _, size in self.kept.values())
        if header != self._table.header or any(
            offset + size > end for offset, size in self.kept.values()
        ):
            self._rewrite(list(self.kept))
        else:
            self._open(end)
        self._needs_sorting = list(self.kept) != self._names[: len(self.kept)]

    def _check_strays(self, names: list[str], knows_others: bool) -> None:
        """Refuse to drop the rows of maps that are not in this run, unless those were deleted.

        If no other map is recognised either, the run is more likely in the wrong folder.
        """
        stray = next(filter(os.path.exists, names), None) or (
            names[0] if names and not knows_others else None
        )
        if stray:
            raise GridError(
                f"{self._path} has rows for {stray}, which is not among these maps; "
                "--force starts again"
            )
        self.dropped = len(names)

    def _groups(self, file: BinaryIO) -> Iterator[tuple[int, list[bytes]]]:
        offset, records = file.tell(), self._records(file)
        while group := list(itertools.islice(records, self._rows_per_map)):
            yield offset, group
            offset += sum(map(len, group))

    def _records(self, file: BinaryIO) -> Iterator[bytes]:
        lines, quotes = [], 0
        for line in file:
            lines.append(line)
            quotes += line.count(b'"')
            if self._table.is_json or not quotes % 2:  # A quoted name may span lines.
                yield b"".join(lines)
                lines = []

    def write(self, outcome: Outcome) -> None:
        rows = self._table.encode(outcome.rows)
        self._journal.add(Entry(outcome.name, outcome.fingerprint, digest_of(rows), outcome.failed))
        if self._needs_sorting and self._file:
            self.kept[outcome.name] = self._file.tell(), len(rows)
        self._append(rows)

    def finish(self) -> None:
        if self._needs_sorting:
            self._rewrite(self._names)
        assert self._file is not None
        os.fsync(self._file.fileno())  # Some file systems report a full disk only now.

    def close(self) -> None:
        try:
            if self._file:
                self._file.close()
        finally:
            self._journal.close()

    def _open(self, keep: int) -> None:
        if self._file:
            self._file.close()
        self._file = open(self._path, "ab")  # noqa: SIM115
        self._file.truncate(keep)
        self._file.seek(keep)

    def _append(self, data: bytes) -> None:
        assert self._file is not None
        self._file.write(data)
        self._file.flush()

    def _rewrite(self, names: Sequence[str]) -> None:
        """Atomically replace the file with one that has just these maps' rows, in this order."""
        path = os.path.realpath(self._path)
        draft = draft_of(path)
        with open(path, "rb") as old, open(draft, "wb") as new:
            new.write(self._table.header)
            for name in names:
                offset, size = self.kept[name]
                old.seek(offset)
                self.kept[name] = new.tell(), size
                new.write(old.read(size))
            new.flush()
            os.fsync(new.fileno())
        if self._file:
            self._file.close()
        shutil.copymode(path, draft)
        os.replace(draft, path)
        self._open(os.path.getsize(path))
