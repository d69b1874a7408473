"""The folder with a picture for each row. Workers draw them, and the main process saves them."""

import contextlib
import hashlib
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import gridpath
from gridpath.batching.files import draft_of, head_of
from gridpath.errors import GridError, naming
from gridpath.grid import Grid
from gridpath.model.result import Result
from gridpath.pictures import PNG_LEVEL

# Each PNG has this text chunk, so that it is not mistaken for a map. The chunk ends with a stamp:
# a digest of the options and of the map, which shows whether the picture is out of date.
_KEY, _MARK = "Software", "gridpath batch "
_READABLE = 48  # A name keeps this many characters of the map's path, to stay within 255 bytes.


def png(grid: Grid, result: Result, waypoints: Any, world: bool, stamp: str) -> bytes | None:
    """Draw a result as a PNG file. Return None if it cannot be drawn, as for a 3-D map."""
    from PIL.PngImagePlugin import PngInfo

    file, info = io.BytesIO(), PngInfo()
    info.add_text(_KEY, _MARK + stamp)
    try:
        picture = gridpath.draw(grid, result, waypoints, world=world)
        picture.save(file, "PNG", pnginfo=info, compress_level=PNG_LEVEL)
    except (GridError, MemoryError):
        return None
    return file.getvalue()


def is_picture(head: bytes, stamp: str = "") -> bool:
    """Whether these first bytes are those of a batch's picture, with this stamp if one is given."""
    return head.startswith(b"\x89PNG") and f"tEXt{_KEY}\0{_MARK}{stamp}".encode() in head


class Gallery:
    def __init__(self, folder: str, budgets: Sequence[int | None]) -> None:
        if not folder:
            raise GridError("--images needs the name of a folder")
        self._folder, self._endings = folder, [_ending(k) for k in budgets]

    def paths(self, name: str) -> list[str]:
        """Return a path for each of a map's rows. A digest keeps similar map names distinct."""
        name = name.replace(os.sep, "/")
        # Dots are replaced too, since Windows takes a name such as `con.txt` for a device.
        words = re.sub(r"[^\w-]+", "_", name)[-_READABLE:].strip("_-") or "map"
        stem = os.path.join(self._folder, f"{words}-{_digest(name)}")
        return [stem + ending for ending in self._endings]

    def files(self, names: Iterable[str]) -> Iterator[str]:
        """Yield every path that may be written for these maps."""
        yield self._folder
        for name in names:
            for path in self.paths(name):
                yield from (path, draft_of(path))

    def create(self) -> None:
        if os.path.lexists(self._folder) and not os.path.isdir(self._folder):
            raise GridError(f"--images needs a folder, and {self._folder} is not one")
        os.makedirs(self._folder, exist_ok=True)

    def has(self, name: str, stamp: str) -> list[bool]:
        return [is_picture(head_of(path) or b"", stamp) for path in self.paths(name)]

    def save(self, name: str, pictures: Sequence[bytes | None]) -> None:
        """Write each picture atomically. A link at its path is replaced, not followed."""
        for path, picture in zip(self.paths(name), pictures, strict=True):
            if picture is None:
                if is_picture(head_of(path) or b""):  # It shows an older version of the map.
                    os.remove(path)
                continue
            with contextlib.suppress(FileNotFoundError):
                os.remove(draft_of(path))
            with naming(path), open(draft_of(path), "xb") as file:
                file.write(picture)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft_of(path), path)


def _ending(k: int | None) -> str:
    return ".png" if k is None else f"-k{k if k < 10**12 else '_' + _digest(hex(k))}.png"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]
