"""Teach Numba the `Record`.

A kernel works on a copy on its stack, and the integers are copied back when it returns. No buffer
can overlap that copy, so LLVM keeps the fields in registers, as it would local variables.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_setattr_generic, models, register_model

from gridpath.jit.buffer_type import BufferType
from gridpath.jit.definitions import int64
from gridpath.jit.record import Kind, Layout
from gridpath.jit.vector_ir import ADDRESS, INDEX, WORD, VectorType


class RecordType(types.Type):
    def __init__(self, layout: Layout, checked: bool, is_plain: bool = False) -> None:
        """With `is_plain`, no function that is marked `helper_for` can be reached."""
        self.kinds, self.checked, self.is_plain = dict(layout), checked, is_plain
        self.fields = {name: _type_of(kind, checked) for name, kind in layout}
        self.offsets, self.size = {}, 0  # in the copy, in bytes
        for name, (form, _, count) in layout:
            self.offsets[name] = self.size
            self.size += 8 * count if form in ("tuple", "vector") else 16
        super().__init__(f"Record{_numbers.setdefault((layout, checked, is_plain), len(_numbers))}")


_numbers: dict[object, int] = {}  # a type's name is its identity, and is in every symbol


def _type_of(kind: Kind, checked: bool) -> Any:
    form, item, count = kind[0], getattr(types, kind[1]), kind[2]
    if form in ("buffer", "none", "optional"):
        return BufferType(item, checked)
    if form == "vector":
        return VectorType(count, item.bitwidth)
    return types.UniTuple(int64, count) if form == "tuple" else int64


@register_model(RecordType)
class RecordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, record: RecordType) -> None:
        super().__init__(manager, record, ADDRESS)


def symbol_of(module: Any, name: str) -> Any:
    name = f"constant.{name}"
    return module.globals.get(name) or ir.GlobalVariable(module, WORD, name)


def _field(context: Any, builder: Any, record: RecordType, copy: Any, name: str) -> Any:
    kind, offset = context.get_value_type(record.fields[name]), record.offsets[name]
    return builder.bitcast(builder.gep(copy, [INDEX(offset)]), kind.as_pointer())


def read_field(context: Any, builder: Any, record: RecordType, copy: Any, name: str) -> Any:
    form, _, value = record.kinds[name]
    if form == "constant":
        return WORD(value)
    if form == "symbol":  # a constant that is given its value when the kernel is linked
        return builder.load(symbol_of(builder.module, name))
    field = builder.load(_field(context, builder, record, copy, name), align=8)
    if form in ("buffer", "none", "optional") and value:  # it may be None, which its size then says
        is_none = (
            builder.load(symbol_of(builder.module, name))
            if form == "optional"
            else WORD(int(form == "none"))
        )
        size = builder.and_(builder.extract_value(field, 1), WORD((1 << 63) - 1))
        return builder.insert_value(field, builder.or_(size, builder.neg(is_none)), 1)
    return field


@lower_setattr_generic(RecordType)
def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (record, kind), (copy, value) = signature.args, values
    if record.kinds[name][0] != "int":
        raise TypeError(f"a kernel cannot assign to {name}")
    value = context.cast(builder, value, kind, int64)
    builder.store(value, _field(context, builder, record, copy, name))


def _words(builder: Any, record: RecordType, address: Any) -> Iterator[tuple[str, str, Any]]:
    """Each field's name and form, and where its first word is in Python's record."""
    words, number = builder.inttoptr(address, WORD.as_pointer()), 0
    for name, (form, _, _) in record.kinds.items():
        yield name, form, builder.gep(words, [INDEX(number)])
        number += 1 if form == "int" else 2


def copy_in(context: Any, builder: Any, record: RecordType, address: Any) -> Any:
    """Make a kernel's copy of the record at this address."""
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(WORD, record.size // 8))
    copy = builder.bitcast(space, ADDRESS)
    for name, form, word in _words(builder, record, address):
        field = _field(context, builder, record, copy, name)
        if form in ("tuple", "vector"):
            word = builder.inttoptr(builder.load(word), field.type)
        builder.store(builder.load(builder.bitcast(word, field.type), align=1), field, align=8)
    return copy


def copy_out(context: Any, builder: Any, record: RecordType, copy: Any, address: Any) -> None:
    for name, form, word in _words(builder, record, address):
        if form == "int":
            builder.store(read_field(context, builder, record, copy, name), word)
