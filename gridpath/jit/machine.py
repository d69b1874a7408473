"""Turn a kernel's LLVM IR into object code for this CPU."""

import llvmlite.binding as llvm
from numba.core import codegen, config

# A Numba function takes pointers for its result and its exception. One that raises sets no result.
# Without builtins LLVM leaves loops as loops, and so the code calls nothing in the C library.
_ENTRY = """
declare i32 @kernel(ptr, ptr, i64)
define i64 @entry(i64 %frame) nounwind "no-builtins" {
  %result = alloca i64
  %exception = alloca ptr
  store i64 0, ptr %result
  call i32 @kernel(ptr %result, ptr %exception, i64 %frame)
  %status = load i64, ptr %result
  ret i64 %status
}
"""


def emit(ir: str, name: str) -> bytes:
    """Return an object file with one symbol, "entry", which calls the function `name`."""
    cpu, features = config.CPU_NAME or llvm.get_host_cpu_name(), config.CPU_FEATURES
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu,
        codegen.get_host_cpu_features() if features is None else features,
        opt=3,
        reloc="pic",
        codemodel="small",
    )
    module = llvm.parse_assembly(ir)
    module.get_function(name).name = "kernel"
    module.link_in(llvm.parse_assembly(_ENTRY))
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name != "entry" and not symbol.is_declaration:
            symbol.linkage = "internal"
            if symbol.is_function:
                symbol.add_function_attribute("alwaysinline")
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(module)
    return code
