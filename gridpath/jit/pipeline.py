"""Compile a kernel to LLVM IR with only the parts of Numba that kernels use.

In its ordinary way Numba loads all that it knows of NumPy, runs twenty passes over each function,
and optimises and assembles each, and again inside each caller. A kernel is only integers, buffers
and vectors, and runs inlined into one entry point. Leaving out the rest saves most of the first
run's wait. This depends on Numba's internals, so `ordinary.py` is there as a fallback.
"""

import functools
import operator
from importlib import import_module
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba import types
from numba.core import callconv, compiler, cpu, imputils, typed_passes, typing, untyped_passes
from numba.core.compiler_machinery import PassManager
from numba.core.targetconfig import ConfigStack

from gridpath.jit.buffer_type import BufferType
from gridpath.jit.definitions import RULES, Rule, int64
from gridpath.jit.helpers import HELPERS, NEEDS, Kernel
from gridpath.jit.record import Layout
from gridpath.jit.record_type import RecordType, copy_in, copy_out, read_field, symbol_of
from gridpath.jit.vector_ir import WORD, VectorType

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
)
_ARITHMETIC = ("add", "sub", "mul", "floordiv", "mod", "lshift", "rshift", "and_", "or_", "xor")
_COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")

functions: dict[str, str] = {}  # This maps each compiled function's symbol to its IR.


class _Library:
    """A stand-in for Numba's code library. It collects IR, and makes no machine code."""

    recorded_timings = None

    def __init__(self) -> None:
        self._reload_init: set[object] = set()

    def create_ir_module(self, name: str) -> Any:
        return _target.create_module(name)

    def add_ir_module(self, module: Any) -> None:
        text = str(module)
        functions.update((f.name, text) for f in module.functions if not f.is_declaration)

    def add_linking_library(self, library: Any) -> None: ...


class _CallConv(callconv.CPUCallConv):
    def return_user_exc(self, builder: Any, *_: Any, **__: Any) -> None:
        self.return_exc(builder)  # Storing the exception's details would need a linker.


class _Typing(typing.context.BaseContext):
    def refresh(self) -> None:
        """Do nothing: the typing rules are installed by `entry_ir`."""


class _Target(cpu.CPUContext):
    def load_additional_registries(self) -> None:
        for module in ("builtins", "iterators", "numbers", "rangeobj", "tupleobj"):
            import_module(f"numba.cpython.{module}")

    def post_lowering(self, module: Any, library: Any) -> None:
        """Do nothing, since kernels do not use Numba's runtime."""

    @functools.cached_property
    def call_conv(self) -> Any:
        return _CallConv(self)


class _Compiler(compiler.CompilerBase):
    def define_pipelines(self) -> Any:
        manager = PassManager("kernel")
        for step in _PASSES:
            manager.add_pass(step)
        manager.finalize()
        return [manager]

    def _compile_core(self) -> Any:
        with ConfigStack().enter(self.state.flags):
            self.define_pipelines()[0].run(self.state)
        return self.state.cr.fndesc


@functools.cache
def _compile(function: Any, kinds: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.error_model, flags.forceinline, flags.no_compile = "numpy", True, True
    flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    return _Compiler(_typing, _target, _Library(), kinds, None, flags, {}).compile_extra(function)


def _call(context: Any, builder: Any, function: Any, kinds: Any, values: Any) -> tuple[Any, Any]:
    """Return the call's status and its result."""
    callee = _compile(function, kinds)
    status, result = context.call_internal_no_propagate(
        builder, callee, callee.restype(*kinds), values
    )
    return status, result


def _type_of(annotation: Any, arguments: Any) -> Any:
    """Return the type that a helper's annotation stands for. A vector is like its argument's."""
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types(
            [_type_of(each, arguments) for each in get_args(annotation)]
        )
    scalars = {None: types.none, bool: types.boolean, int: int64}
    return scalars.get(annotation) or next(k for k in arguments if isinstance(k, VectorType))


@functools.cache
def _teach_helper(helper: Any) -> None:
    def is_unreachable(kinds: Any) -> bool:
        return helper in NEEDS and bool(kinds[0].is_plain)

    def signature(arguments: Any) -> Any:
        kinds = tuple(map(types.unliteral, arguments))
        if is_unreachable(kinds):
            return _type_of(helper.__annotations__["return"], kinds)(*kinds)
        return _compile(helper, kinds).restype(*kinds)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if is_unreachable(signature.args):
            return context.get_constant_null(signature.return_type)
        status, result = _call(context, builder, helper, signature.args, values)
        if any(getattr(kind, "checked", False) for kind in signature.args):
            with builder.if_then(status.is_error, likely=False):
                context.call_conv.return_exc(builder)
        return result

    _declare(helper, signature)
    _registry.lower(helper, types.VarArg(types.Any))(lower)


def _teach_integers() -> None:
    """Every integer is an int64, so Numba need not rank its own rules for each operator."""

    def rule(result: Any) -> Any:
        def signature(arguments: Any) -> Any:
            is_whole = all(isinstance(kind, types.Integer | types.Boolean) for kind in arguments)
            return result(*[int64] * len(arguments)) if is_whole else None

        return signature

    def extreme(sign: str) -> Any:
        return lambda _, builder, __, values: functools.reduce(
            lambda a, b: builder.select(builder.icmp_signed(sign, a, b), a, b), values
        )

    for function, sign in (min, "<"), (max, ">"):
        _declare(function, rule(int64))
        _registry.lower(function, types.VarArg(int64))(extreme(sign))
    names = [*_ARITHMETIC, *(f"i{name.rstrip('_')}" for name in _ARITHMETIC), *_COMPARISONS]
    for name in names:
        function, result = getattr(operator, name), types.boolean if name in _COMPARISONS else int64
        _declare(function, rule(result))


def _declare(function: Any, rule: Rule) -> None:
    class Template(typing.templates.AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return rule(arguments)

    _rules.register_global(function, types.Function(Template))


def _teach_attributes() -> None:
    @_rules.register_attr
    class Fields(typing.templates.AttributeTemplate):
        key = RecordType

        def generic_resolve(self, record: RecordType, name: str) -> Any:
            return record.fields.get(name)

    @_rules.register_attr
    class Itemsize(typing.templates.AttributeTemplate):
        key = BufferType

        def resolve_itemsize(self, buffer: BufferType) -> Any:
            return int64

    _registry.lower_getattr_generic(RecordType)(read_field)
    _registry.lower_getattr(BufferType, "itemsize")(
        lambda context, builder, kind, buffer: WORD(kind.dtype.bitwidth // 8)
    )


def _teach_python() -> None:
    """Adopt Numba's typing rules, except for overloads, which would load the rest of Numba."""
    for module in ("builtins", "collections"):
        import_module(f"numba.core.typing.{module}")
    stock = typing.templates.builtin_registry
    _rules.functions += [rule for rule in stock.functions if not hasattr(rule, "_overload_func")]
    for value, kind in stock.globals:
        if not any(hasattr(rule, "_overload_func") for rule in getattr(kind, "templates", ())):
            _rules.globals.append((value, kind))


_typing, _rules, _registry = _Typing(), typing.templates.Registry(), imputils.Registry()
_target = _Target(_typing, "cpu")
_teach_integers()  # Rules are tried in order, so the commonest are added first.
for _function, _, _rule in RULES:
    _declare(_function, _rule)
_teach_attributes()
_teach_python()


def entry_ir(kernel: Kernel, layout: Layout, checked: bool) -> str:
    """Return IR for "entry", which runs the kernel on a record's address, or gives 0 on error."""
    for helper in HELPERS:
        _teach_helper(helper)
    _typing.install_registry(_rules)
    _target.install_registry(_registry)
    module = _target.create_module("entry")
    # Numba sees each constant as a symbol, whose value LLVM fills in later. It then compiles only
    # once for all the layouts that differ just in their constants.
    kinds = dict(layout)
    for name, (form, item, value) in layout:
        if form == "constant":
            kinds[name], known = ("symbol", item, 0), value
        elif form in ("buffer", "none") and value:
            kinds[name], known = ("optional", item, value), int(form == "none")
        else:
            continue
        symbol = symbol_of(module, name)
        symbol.initializer, symbol.global_constant = WORD(known), True
    needed = [
        NEEDS[each]
        for each in NEEDS
        if each.__module__.rpartition(".")[0] == kernel.__module__.rpartition(".")[0]
    ]
    is_plain = bool(needed) and all(
        form == "none" for name, (form, _, _) in layout if name in needed
    )
    record = RecordType(tuple(kinds.items()), checked, is_plain)
    entry = ir.Function(module, ir.FunctionType(WORD, [WORD]), "entry")
    builder, (address,) = ir.IRBuilder(entry.append_basic_block()), entry.args
    copy = copy_in(_target, builder, record, address)
    status, result = _call(_target, builder, kernel, (record,), [copy])
    copy_out(_target, builder, record, copy, address)
    builder.ret(builder.select(status.is_error, WORD(0), result))
    return str(module)
