"""A Numba pipeline that stops at LLVM IR.

Numba optimises and assembles every function it meets, and again inside each caller. A kernel and
its helpers only run inlined into one entry point, so doing that once halves the first run's wait.
"""

import copy
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_HOOKS = ("_optimize_functions", "_optimize_final_module", "_finalize_final_module")


class _IrLibrary(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._final_module.data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class IrOnly(Compiler):
    """What this compiles can be called from other compiled code, but not from Python."""

    def define_pipelines(self) -> Any:
        # A Numba without these hooks compiles in its ordinary way, which is only slower.
        if all(hasattr(JITCodeLibrary, hook) for hook in _HOOKS):
            codegen = copy.copy(self.state.targetctx.codegen())
            codegen.set_env = lambda name, environment: None  # there is no machine code to patch
            self.state.library = _IrLibrary(codegen, self.state.func_id.func_qualname)
        return super().define_pipelines()
