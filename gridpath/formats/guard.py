"""Stop a command from overwriting one of its inputs, however the path is spelt or linked."""

import contextlib
import os
import stat
from collections.abc import Hashable, Iterable, Iterator, Sequence

from gridpath import formats
from gridpath.errors import GridError
from gridpath.formats.options import Options
from gridpath.formats.source import Source, files_read, read_file

File = str | int  # This is a path or a descriptor, since stdin and stdout have no path on Windows.
STDIN, STDOUT = 0, 1


def check_outputs(
    outputs: Iterable[File | None], files: Iterable[File | None] = (), maps: Iterable[str] = ()
) -> None:
    """Refuse an output that is another output, one of `files` or `maps`, or a map's companion."""
    written: dict[Hashable, str] = {}
    for output in outputs:
        if output is not None and (key := identity(output)):
            name = output if isinstance(output, str) else "stdout"
            if key in written:
                raise GridError(f"{written[key]} and {name} are one file; give each its own")
            written[key] = name

    inputs = [*files, *(maps := list(maps))]
    if any(isinstance(key, tuple) for key in written):  # Only an existing output can clash.
        inputs += [file for name in maps if _can_reread(name) for file in named_files(name)]
    for file in inputs:
        if file is not None and (clash := written.get(identity(file))):
            alias = "" if file == clash else f", as {'stdin' if file == STDIN else file}"
            raise GridError(f"{clash} is also read by this command{alias}; write to another file")


def _can_reread(name: str) -> bool:
    """Whether a file can be read twice. On macOS, reading a descriptor by name uses it up."""
    return os.path.isfile(name) and not name.startswith(("/dev/stdin", "/dev/fd/"))


@contextlib.contextmanager
def guarding(outputs: Sequence[File | None]) -> Iterator[None]:
    """Refuse outputs that the block reads, as a piped map's companions are not known before."""
    token = files_read.set(read := list[str]())
    try:
        yield
    finally:
        files_read.reset(token)
    check_outputs(outputs, read)


def identity(file: File) -> Hashable:
    """Return a key that all names of a file share, or None for a device or a pipe.

    The key is a tuple if the file exists, and a string if it is yet to be made.
    """
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        status = None
    if status and not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return None
    if status and status.st_ino:
        return status.st_dev, status.st_ino
    if isinstance(file, int) or "\0" in file:
        return None
    path = os.path.realpath(file).casefold()  # The disk may ignore letter case.
    return (path,) if status else path  # Some network disks have no inode numbers.


def named_files(name: str, content: bytes | None = None) -> list[str]:
    """Return every path at which a map may look for a companion, such as its image or tileset."""
    with contextlib.suppress(GridError, OSError, MemoryError):  # Reading the map reports these.
        content = read_file(name) if content is None else content
        if content[:1].isdigit():  # Most maps are rows of digits, which name no file.
            return []
        source = Source(content, name, read_file)
        for kind in "geotiff", "asc", "ldtk", "tiled", "ros":
            if formats.FORMATS[kind][1](source, Options()):
                named: list[str] = formats.reader(kind).named_files(source)
                return named
    return []
