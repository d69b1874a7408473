"""Turn files, folders and globs into a list of maps, in a stable order."""

import glob
import os
from collections.abc import Collection, Hashable, Iterable, Iterator

from gridpath.batching.files import head_of
from gridpath.batching.gallery import is_picture
from gridpath.batching.journal import SUFFIX, is_journal
from gridpath.batching.results_table import is_cut_short, is_table
from gridpath.errors import GridError
from gridpath.formats.guard import identity, named_files

_NOTICES = ("readme", "license", "licence", "copying", "changelog")
_CLUTTER = ("thumbs.db", "desktop.ini", "makefile", "__pycache__", "__macosx")
_OTHER_KINDS = (
    *(".md", ".rst", ".pdf", ".html", ".log", ".toml", ".ini", ".bak", "~"),
    *(".py", ".pyc", ".ipynb", ".sh", ".c", ".cpp", ".java", ".exe"),
    *(".scen", ".tsx", ".tsj", ".tx", ".tj", ".ans", ".out"),  # These accompany maps.
    *(".3dscen", ".prj", ".aux.xml", ".tiled-project", ".tiled-session"),
    *(".tfw", ".msk", ".ovr", ".geojson"),
)
_MAY_NAME_OTHERS = (".yaml", ".yml", ".tmx", ".tmj", ".json", ".ldtk")


def find_maps(paths: Iterable[str], ignore: Collection[Hashable]) -> tuple[list[str], list[str]]:
    """Return the maps, and the other files, which include those whose `identity` is in `ignore`.

    A missing path is listed as a map, so that it gets a row with its error. If every path is
    missing, the batch is refused.
    """
    found: dict[str, str | None] = {}  # Each absolute path gives the map's name, or None.
    paths, any_exist = list(paths), False
    for path in paths:
        is_literal = os.path.lexists(path)
        matches = [path] if is_literal else sorted(glob.glob(path, recursive=True))
        any_exist |= bool(matches)
        for match in matches or [path]:
            for file in _walk(match, set()):
                is_map = not _is_plainly_other(file, ignore, was_named=file == path)
                key = _key(file)
                found[key] = found.get(key) or (file if is_map else None)
    if paths and not any_exist:
        raise GridError(f"{paths[0]}: no such file or folder")

    for file in list(filter(None, found.values())):
        companions = named_files(file) if file.lower().endswith(_MAY_NAME_OTHERS) else []
        if file.endswith(SUFFIX):  # A journal shows that the file beside it is a results table.
            companions = [file, file.removesuffix(SUFFIX)]
        for key in found.keys() & set(map(_key, companions)):
            found[key] = None
    maps = list(filter(None, found.values()))
    if not maps:
        raise GridError(f"there is no map among the {len(found)} files in {', '.join(paths[:3])}")
    return maps, [key for key, file in found.items() if not file]


def is_ours(file: str) -> bool:
    """Whether this file's content shows that a batch wrote it, so that a batch may replace it."""
    if (head := head_of(file)) is None:
        return False
    written = head.rstrip(b"\0")  # A power cut may leave zeros at the end.
    return is_table(head) or is_picture(head) or is_cut_short(written) or is_journal(written)


def _key(file: str) -> str:
    return os.path.normcase(os.path.abspath(file))


def _walk(path: str, above: set[str]) -> Iterator[str]:
    """Yield the files under a path. A hidden or unreadable folder is yielded like a file."""
    if not os.path.isdir(path):
        yield path
    elif (real := os.path.realpath(path)) not in above:  # A link may lead to a parent folder.
        try:
            names = sorted(os.listdir(path))
        except OSError:
            yield path
            return
        for name in names:
            inner = os.path.join(path, name)
            yield from [inner] if _is_hidden(name) else _walk(inner, above | {real})


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _is_plainly_other(file: str, ignore: Collection[Hashable], was_named: bool) -> bool:
    name = os.path.basename(file).lower()
    if name.partition(".")[0] in _NOTICES:
        return True
    if not was_named and (_is_hidden(name) or name.endswith(_OTHER_KINDS)):
        return True
    key = identity(file)
    if key is None or key in ignore:  # It is a device, or this batch's own output or costs.
        return True
    head = head_of(file) if name.endswith((".csv", ".jsonl", ".json", ".png")) else None
    return head is not None and (is_table(head) or is_picture(head))
