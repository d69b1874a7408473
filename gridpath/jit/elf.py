"""Run an x86-64 ELF object file in place, as one block of memory.

llvmlite can load object code too, but importing it and starting its engine is a quarter of a warm
command's time. A kernel calls nothing outside itself, so linking it only means filling in the
relative addresses of its constants. That is done before it is stored, and it then runs anywhere.
"""

import ctypes
import mmap
import struct
from collections.abc import Callable
from typing import NamedTuple

_ENTRY_FIELD = 24  # This is the offset of e_entry, which an object file leaves unused.
_SYMBOL_TABLE, _RELOCATIONS = 2, 4
_WRITABLE = 1
_FUNCTION, _GLOBAL = 2, 1
_RELATIVE_32 = (2, 4)  # R_X86_64_PC32 and R_X86_64_PLT32

_mapped: list[object] = []  # These references keep the garbage collector from unmapping code.


class NotSelfContainedError(Exception):
    """The code needs something from Numba, Python or a real linker."""


class _Section(NamedTuple):
    kind: int
    flags: int
    offset: int
    size: int
    patched: int  # For a relocation table, this is the index of the section that it changes.


def link(code: bytes) -> bytes:
    """Resolve an object's references to itself, and note where its one global function begins."""
    table, count = struct.unpack_from("<Q12xH", code, 40)
    sections = [
        _Section(*struct.unpack_from("<4xIQ8xQQ4xI", code, table + 64 * i)) for i in range(count)
    ]

    def rows(section: _Section, layout: str) -> list[tuple[int, ...]]:
        return list(struct.iter_unpack(layout, code[section.offset :][: section.size]))

    image = bytearray(code)
    (symbols,) = (rows(s, "<4xBxHQ8x") for s in sections if s.kind == _SYMBOL_TABLE)
    for section in sections:
        if section.flags & _WRITABLE and section.size:
            raise NotSelfContainedError("it has variables of its own")
        if section.kind != _RELOCATIONS:
            continue
        for place, kind, symbol, addend in rows(section, "<QIIq"):
            _, home, value = symbols[symbol]
            if kind not in _RELATIVE_32 or not 0 < home < count:
                raise NotSelfContainedError(f"it has a relocation of kind {kind}")
            place += sections[section.patched].offset
            struct.pack_into("<i", image, place, sections[home].offset + value + addend - place)
    (entry,) = (sections[h].offset + v for i, h, v in symbols if i == _GLOBAL << 4 | _FUNCTION)
    struct.pack_into("<Q", image, _ENTRY_FIELD, entry)
    return bytes(image)


def load(image: bytes) -> Callable[[int], int]:
    """Map a linked image permanently, and return its function. Calling it releases the GIL."""
    memory = mmap.mmap(-1, len(image), mmap.MAP_PRIVATE)
    memory.write(image)
    first_byte = ctypes.c_char.from_buffer(memory)
    protect = ctypes.CDLL(None).mprotect
    if protect(ctypes.byref(first_byte), len(image), mmap.PROT_READ | mmap.PROT_EXEC):
        raise OSError("this system does not let a process run code that it wrote")
    _mapped.append(first_byte)
    address = ctypes.addressof(first_byte) + struct.unpack_from("<Q", image, _ENTRY_FIELD)[0]
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(address)
