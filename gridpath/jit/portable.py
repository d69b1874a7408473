"""Run an object file through llvmlite's linker, which exists wherever Numba does."""

import ctypes
import struct
from collections.abc import Callable, Iterator
from typing import Any

import llvmlite.binding as llvm

from gridpath.jit.elf import NotSelfContainedError

_engines: list[object] = []  # These references keep the garbage collector from unmapping code.


def target_machine(cpu: str, features: str, triple: str | None = None) -> Any:
    """Set up a target machine as Numba does, since the linker is known to work with such code."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple = triple or llvm.get_process_triple()
    reloc = {"x86": "static", "pow": "pic"}.get(triple[:3], "default")
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu, features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True
    )


def link(code: bytes) -> bytes:
    """Refuse an object that needs an outside symbol: LLVM would end the process over it."""
    if any(_undefined_in_elf(code) if code.startswith(b"\x7fELF") else _undefined_in_mach_o(code)):
        raise NotSelfContainedError("it needs a symbol from outside")
    return code


def _undefined_in_elf(code: bytes) -> Iterator[bool]:
    order = "<" if code[5] == 1 else ">"
    table, count = struct.unpack_from(f"{order}Q12xH", code, 40)
    for section in range(count):
        kind, offset, size = struct.unpack_from(f"{order}4xI16xQQ", code, table + 64 * section)
        if kind == 2:  # SHT_SYMTAB
            for name, home in struct.iter_unpack(f"{order}I2xH16x", code[offset:][:size]):
                yield bool(name) and not home


def _undefined_in_mach_o(code: bytes) -> Iterator[bool]:
    at, (commands,) = 32, struct.unpack_from("<I", code, 16)
    for _ in range(commands):
        kind, size, offset, count = struct.unpack_from("<4I", code, at)
        if kind == 2:  # LC_SYMTAB
            for (flags,) in struct.iter_unpack("<4xB11x", code[offset:][: 16 * count]):
                yield flags & 0x0E == 0  # N_UNDF
        at += size


def load(code: bytes) -> Callable[[int], int]:
    """Load an object file permanently, and return its function. Calling it releases the GIL."""
    machine = target_machine("", "")
    llvm.check_jit_execution()
    module = llvm.parse_assembly("")
    module.triple = machine.triple
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    if not (address := engine.get_function_address("entry")):
        raise OSError("the stored code has no entry")
    _engines.append(engine)
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(address)
