"""Read a map: `source` cleans it, a reader makes a `Sheet` of it, and `meaning` makes a `Grid`."""

import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, Unpack

from gridpath.errors import GridError, quote
from gridpath.formats import detect, not_grids
from gridpath.formats.choice import ALL
from gridpath.formats.meaning import to_grid
from gridpath.formats.options import Options, Reading, check
from gridpath.formats.source import Source, read_file, within
from gridpath.grid import Grid

# Each format's module, which has `read(source, options) -> Sheet`, and how to recognise it.
# The first that matches is taken, and only then is its module imported.
FORMATS: dict[str, tuple[str, Callable[[Source, Options], bool]]] = {
    "numpy": ("npy", detect.numpy),
    "geotiff": ("geotiff", detect.geotiff),
    "image": ("images.picture", detect.image),
    "movingai": ("text.movingai", detect.movingai),
    "3dmap": ("text.voxels", detect.voxels),
    "asc": ("text.esri", detect.esri),
    "ldtk": ("ldtk", detect.ldtk),
    "tiled": ("tiled.walls", detect.tiled),
    "ros": ("images.ros", detect.ros),
    "list": ("text.lists", detect.lists),
    # Any other text is rows. Their one reader finds which of these formats they are in.
    "contest": ("text.plain", lambda source, options: True),
    "table": ("text.plain", lambda source, options: True),
    "drawn": ("text.plain", lambda source, options: True),
}


def load(path: str | os.PathLike[str], **options: Unpack[Reading]) -> Grid:
    """Read the map in a file. Its content decides the format; `options` settle what it cannot."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise GridError(f"load takes a file's path, not {quote(path)}")
    name = os.fsdecode(path)
    return read(read_file(name), name, check(options), read_file)


def load_argument(name: str, options: Options) -> Grid:
    """Read the map that a command names, where `-` is stdin."""
    if name != "-":
        return read(read_file(name), name, options, read_file)
    return read(sys.stdin.buffer.read() if sys.stdin else b"", "stdin", options, read_file)


def parse(text: str | bytes, **options: Unpack[Reading]) -> Grid:
    r"""Read a map from text, or from the bytes of a file.

    >>> parse("2 3 1\n010\n110\n")
    Grid(2x3, k=1)
    >>> parse("S#.\n..E").goals
    ((1, 2),)
    """
    if not isinstance(text, str | bytes):
        raise GridError(f"parse takes text, not {quote(text)}")
    return read(text, "", check(options))


def read(
    content: str | bytes, name: str, options: Options, fetch: Callable[[str], bytes] | None = None
) -> Grid:
    with within(name), not_grids.named(source := Source(content, name, fetch), options):
        matches = (name for name, (_, test) in FORMATS.items() if test(source, options))
        found = options.format or next(matches)
        sheet = reader(found).read(source, options)
        found = sheet.format or found
        if found in ("list", "table", "contest"):
            not_grids.refuse_coordinates(sheet, source.head, options)
        if options.layer and options.layer not in ("1", ALL) and not sheet.choice.names:
            if options.layer.isdecimal():
                raise GridError(f"it has no map {quote(options.layer)}, since it holds only one")
            sheet.notes.append(f"--layer means nothing in the format {found}, with one map")
        if options.unknown is not None and found != "ros":
            sheet.notes.append(f"--unknown means nothing in the format {found}")
        is_line_art = sheet.is_packed and "+" in (sheet.symbols or ())
        if options.cell or found in ("image", "drawn") or is_line_art:
            from gridpath.formats.lattice import sampling

            (sampling.shrink if options.cell else sampling.advise)(sheet, options, found)
        return to_grid(sheet, options, found)


def reader(format_name: str) -> Any:
    if format_name not in FORMATS:
        raise GridError(f"there is no format {quote(format_name)}; choose {', '.join(FORMATS)}")
    return import_module(f"{__name__}.{FORMATS[format_name][0]}")
