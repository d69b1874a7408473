"""Checks that several readers make before they trust a file or an option."""

import zlib

from gridpath.errors import GridError, quote
from gridpath.formats.options import Options

_PIECE = 1 << 14  # which expands to 17 MB at most
_MOST_LISTED = 12


def refuse_options(options: Options, kind: str, *names: str) -> None:
    """An option that would change nothing is a mistake worth naming."""
    for name in names:
        if getattr(options, name) is not None:
            raise GridError(f"--{name} does not apply to {kind}")


def listed(names: list[str]) -> str:
    """The first few names that a user may choose from."""
    more = ", ..." if len(names) > _MOST_LISTED else ""
    return ", ".join(quote(name, 80) for name in names[:_MOST_LISTED]) + more


def inflated_size(stream: bytes, limit: int) -> int:
    """Measure a zlib or gzip stream without keeping it, stopping soon after `limit` bytes."""
    inflater, size = zlib.decompressobj(zlib.MAX_WBITS | 32), 0
    for begin in range(0, len(stream), _PIECE):
        size += len(inflater.decompress(stream[begin : begin + _PIECE], limit + 1 - size))
        if size > limit or inflater.eof:
            break
    return size
