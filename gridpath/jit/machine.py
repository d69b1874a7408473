"""Object code for this CPU: made from LLVM IR, and loaded again, by llvmlite alone."""

import os
from functools import cache
from typing import Any

import llvmlite
import llvmlite.binding as llvm

# All that a process without Numba can be trusted to provide.
_LINKABLE = ("llvm.", "memset", "memcpy", "memmove")

# A Numba function takes pointers for its result and its exception. One that raises sets no result.
_ENTRY = """
declare i32 @kernel(ptr, ptr, i64)
define i64 @entry(i64 %frame) {
  %result = alloca i64
  %exception = alloca ptr
  store i64 0, ptr %result
  call i32 @kernel(ptr %result, ptr %exception, i64 %frame)
  %status = load i64, ptr %result
  ret i64 %status
}
"""


class NeedsRuntimeError(Exception):
    """The code calls into Numba or Python, so loading it without them would crash."""


@cache
def target() -> tuple[str, str, str, str]:
    """The triple, CPU, features and llvmlite version, chosen as Numba chooses them."""
    cpu, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")
    if features is None and cpu and cpu.lower() == "generic":
        features = ""
    if features is None:
        features = llvm.get_host_cpu_features().flatten()
        if os.environ.get("NUMBA_ENABLE_AVX") == "0":
            features = features.replace("+avx", "-avx")
    triple = llvm.get_process_triple()
    return triple, cpu or llvm.get_host_cpu_name(), features, llvmlite.__version__


def _target_machine() -> Any:
    """A new one each time, because an engine takes ownership of the one it is given."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features, _ = target()
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu, features, opt=3, reloc="static", codemodel="jitdefault", jit=True
    )


def emit(ir: str, name: str) -> bytes:
    """Turn IR into an object file with one symbol, "entry", which calls the function `name`."""
    module, machine = llvm.parse_assembly(ir), _target_machine()
    module.get_function(name).name = "kernel"
    module.link_in(llvm.parse_assembly(_ENTRY))
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name != "entry" and not symbol.is_declaration:
            symbol.linkage = "internal"
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    missing = [
        symbol.name
        for symbol in (*module.functions, *module.global_variables)
        if symbol.is_declaration and not symbol.name.startswith(_LINKABLE)
    ]
    if missing:
        raise NeedsRuntimeError(", ".join(missing))
    code: bytes = machine.emit_object(module)
    return code


def link(code: bytes) -> tuple[object, int]:
    """Map an object file. Return the engine that owns the memory, and the entry's address."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine, engine.get_function_address("entry")
