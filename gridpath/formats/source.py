"""Unpack a file's bytes, and decode them into plain text with one kind of line end."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property

from gridpath.errors import GridError, naming

HEAD = 1 << 16  # A format is recognised from this many characters, which leaves room for prose.
MAX_UNPACKED = 1 << 28
MAX_UNPACKED_LINES = 1 << 20
_FEW_LINES = 1 << 16  # Up to this many lines, it does not matter how many are blank.
UNDECODED = "\ufffd"  # This stands for each byte that could not be decoded.
_DEFLATE_RATIO = 1032  # Deflate cannot shrink anything by more than this factor.
# Web pages and word processors leave unusual spaces, invisible marks and line ends in pasted text.
_PASTED = {
    **dict.fromkeys("\xa0\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\ufe0f", ""),
    **dict.fromkeys("\x85\u2028\u2029", "\n"),
}

files_read: ContextVar[list[str]] = ContextVar("files_read")  # `guard.guarding` collects these.


class Source:
    """One map's content, and a way to the files that it names."""

    def __init__(
        self, content: str | bytes, name: str = "", fetch: Callable[[str], bytes] | None = None
    ) -> None:
        """`fetch` returns the file at a path. Without it, the map can name no other file."""
        self.name, self.fetch, self._stored_size = name, fetch, len(content)
        self._content = _unpacked(content) if isinstance(content, bytes) else content
        self.data = self._content if isinstance(self._content, bytes) else b""

    @property
    def is_text(self) -> bool:
        # Only UTF-16 and UTF-32 text has zero bytes, and a binary file seldom decodes as either.
        return "\0" not in self._decoded and not (0 in self.data and UNDECODED in self._decoded)

    @cached_property
    def head(self) -> str:
        return self.text[:HEAD]

    @cached_property
    def text(self) -> str:
        if not self.is_text:
            raise GridError("this is a binary file of no kind that holds a map")
        text = self._decoded.removesuffix("\x1a")  # DOS ends a file with this.
        if not text.isascii():
            for pasted, plain in _PASTED.items():
                text = text.replace(pasted, plain)
        if "\r" in text:
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        if not text or text.isspace():
            raise GridError("the map is empty")
        breaks = text.count("\n") if len(text) > _FEW_LINES else 0
        if breaks > _FEW_LINES and 2 * breaks > len(text) - text.count(" ") - text.count("\t"):
            raise GridError(f"most of its {breaks} lines are blank; remove those lines")
        return text

    def lines(self) -> list[str]:
        """Return the text's lines, for a reader that spends time on each of them."""
        # Only compression lets a small file hold so many lines that reading them seems to hang.
        if self.text.count("\n") > max(MAX_UNPACKED_LINES, self._stored_size):
            raise GridError(f"it expands to more than {MAX_UNPACKED_LINES} lines; unpack it first")
        return self.text.split("\n")

    @cached_property
    def _decoded(self) -> str:
        if isinstance(self._content, str):
            return self._content
        if self.data.isascii() and 0 not in self.data:  # This saves the time to import `json`.
            return self.data.decode()
        import json

        return self.data.decode(json.detect_encoding(self.data), "replace")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Begin each error with the file or the part of it that is being read, if that has a name."""
    try:
        yield
    except GridError as error:
        raise type(error)(f"{place}: {error}" if place else str(error)) from None


def read_file(path: str) -> bytes:
    files_read.get([]).append(path)
    with naming(path), open(path, "rb") as file:
        return file.read()


def check_unpacked(size: int, what: str) -> None:
    if size > MAX_UNPACKED:
        raise GridError(f"{what} expands past the limit of {MAX_UNPACKED >> 20} MB")


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            # Seeking measures the stream without keeping any of it.
            if len(data) * _DEFLATE_RATIO > MAX_UNPACKED:
                check_unpacked(file.seek(MAX_UNPACKED + 1), "the gzip stream")
                file.seek(0)
            return file.read()
    except (OSError, EOFError, zlib.error) as error:
        raise GridError(f"the gzip stream is damaged: {error}") from None
