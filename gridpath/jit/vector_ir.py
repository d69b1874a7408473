"""Teach Numba the vectors and primitives of `vectors`, in LLVM's portable vector IR.

No instruction here is tied to a CPU: LLVM picks AVX-512, AVX2, SSE2 or NEON for the host.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from gridpath.jit import vectors
from gridpath.jit.buffer_type import BufferType, address
from gridpath.jit.definitions import define, int64

INDEX, WORD = ir.IntType(32), ir.IntType(64)
DOUBLE = ir.DoubleType()
ADDRESS = ir.IntType(8).as_pointer()
NOT_ZERO = ir.IntType(1)(1)  # tells LLVM that a word has some bit set
HALF = 128  # bits that both AVX2 and NEON shuffle in one instruction


class VectorType(types.Type):
    """A mask is a vector whose lanes have one bit."""

    def __init__(self, lanes: int, width: int) -> None:
        self.lanes, self.width = lanes, width
        self.llvm = ir.VectorType(ir.IntType(width), lanes)
        super().__init__(f"Vector({lanes}x{width})")


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.llvm)


def _shuffle(builder: Any, a: Any, b: Any, picks: Any) -> Any:
    picks = list(picks)
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(INDEX, len(picks)), picks))


def _splat(builder: Any, value: Any, kind: Any) -> Any:
    if value.type == kind:
        return value
    item = value if value.type == kind.element else builder.trunc(value, kind.element)
    first = builder.insert_element(kind(None), item, INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INDEX, kind.count)(None))


def _resize(builder: Any, vector: Any, width: int) -> Any:
    cast = builder.zext if width > vector.type.element.width else builder.trunc
    return cast(vector, ir.VectorType(ir.IntType(width), vector.type.count))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    if isinstance(kind := values[0].type, ir.VectorType):
        name += f".v{kind.count}i{kind.element.width}"
    function = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    return builder.call(function, values)


def _lanewise(function: Any, emit: Callable[..., Any], is_test: bool = False) -> None:
    """Define `function(vector, vector or integer)`."""

    def result(a: VectorType, b: Any) -> VectorType | None:
        return VectorType(a.lanes, 1 if is_test else a.width) if b in (a, int64) else None

    for other in (VectorType, int64):
        define(function, (VectorType, other), result)(
            lambda _, builder, __, a, b: emit(builder, a, _splat(builder, b, a.type))
        )


def _intrinsic(name: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        is_signed = _is_signed(a) and name != "sub.sat"
        return _call(builder, f"llvm.{'s' if is_signed else 'u'}{name}", a.type, a, b)

    return emit


def _comparison(sign: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return (builder.icmp_signed if _is_signed(a) else builder.icmp_unsigned)(sign, a, b)

    return emit


def _is_signed(vector: Any) -> bool:
    """AVX2 compares 64-bit lanes only as signed numbers, so kernels keep those under 2^63."""
    return bool(vector.type.element.width == 64)


for _name in ("add", "sub", "mul", "and_", "or_", "xor"):
    for _form in (_name, f"i{_name.rstrip('_')}"):
        _lanewise(getattr(operator, _form), getattr(ir.IRBuilder, _name))
_lanewise(operator.lshift, ir.IRBuilder.shl)
_lanewise(operator.rshift, ir.IRBuilder.lshr)
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _lanewise(getattr(operator, _name), _comparison(_sign), is_test=True)
_lanewise(vectors.minimum, _intrinsic("min"))
_lanewise(vectors.maximum, _intrinsic("max"))
_lanewise(vectors.excess, _intrinsic("sub.sat"))


@define(operator.invert, (VectorType,), lambda vector: vector)
def _invert(context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
    return builder.not_(vector)


@define(len, (VectorType,), int64)
def _length(context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
    return WORD(vector.type.count)


@define(vectors.load, (BufferType, int64, VectorType), lambda buffer, at, like: like)
def _load(context: Any, builder: Any, kinds: Any, buffer: Any, at: Any, like: Any) -> Any:
    stored = VectorType(like.type.count, kinds[0].dtype.bitwidth)
    first = address(context, builder, kinds[0], buffer, at, stored.lanes)
    vector = builder.load(builder.bitcast(first, stored.llvm.as_pointer()), align=1)
    return _resize(builder, vector, like.type.element.width)


def _at_most(builder: Any, value: Any, most: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", value, most), value, most)


@define(vectors.whole_part, (types.float64, int64), int64)
def _whole_part(context: Any, builder: Any, kinds: Any, value: Any, most: Any) -> Any:
    return builder.fptosi(_at_most(builder, value, builder.sitofp(most, DOUBLE)), WORD)


@define(
    vectors.load_scaled, (BufferType, int64, types.float64, int64, VectorType), lambda *k: k[-1]
)
def _load_scaled(context: Any, builder: Any, kinds: Any, *values: Any) -> Any:
    """AVX2 cannot convert doubles to 64-bit integers. Adding 2^52 leaves one in the low bits."""
    buffer, at, scale, most, like = values
    doubles, words = ir.VectorType(DOUBLE, like.type.count), ir.VectorType(WORD, like.type.count)
    first = address(context, builder, kinds[0], buffer, at, doubles.count)
    loaded = builder.load(builder.bitcast(first, doubles.as_pointer()), align=1)
    scaled = builder.fmul(loaded, _splat(builder, scale, doubles))
    scaled = _at_most(builder, scaled, _splat(builder, builder.sitofp(most, DOUBLE), doubles))
    bias = _splat(builder, DOUBLE(2.0**52), doubles)
    biased = builder.fadd(scaled, bias)
    nearest = builder.sub(builder.bitcast(biased, words), builder.bitcast(bias, words))
    went_up = builder.fcmp_ordered(">", builder.fsub(biased, bias), scaled)
    return _resize(
        builder, builder.add(nearest, builder.sext(went_up, words)), like.type.element.width
    )


@define(vectors.store, (BufferType, int64, VectorType), types.none)
def _store(context: Any, builder: Any, kinds: Any, buffer: Any, at: Any, vector: Any) -> None:
    vector = _resize(builder, vector, kinds[0].dtype.bitwidth)
    first = address(context, builder, kinds[0], buffer, at, vector.type.count)
    builder.store(vector, builder.bitcast(first, vector.type.as_pointer()), align=1)


@define(vectors.transpose, (*(BufferType, int64, int64) * 2, VectorType), types.none)
def _transpose(context: Any, builder: Any, kinds: Any, *values: Any) -> None:
    """Transpose squares of one HALF a side, by interleaving, and put each in its mirror place."""
    source, start, step, target, at, stride, like = values
    lanes, item = like.type.count, like.type.element
    side = min(lanes, HALF // item.width)
    piece = ir.VectorType(item, side)(None)

    def place(first: Any, gap: Any, row: int, lane: int = 0) -> Any:
        return builder.add(builder.add(first, builder.mul(gap, WORD(row))), WORD(lane))

    def gather(row: int, lane: int) -> Any:
        """Loading the pieces into place spares the shuffles between halves, which are slow."""
        pieces = [
            _load(context, builder, kinds, source, place(start, step, below, lane), piece)
            for below in range(row, lanes, side)
        ]
        while len(pieces) > 1:
            both = range(2 * pieces[0].type.count)
            pairs = zip(pieces[::2], pieces[1::2], strict=True)
            pieces = [_shuffle(builder, a, b, both) for a, b in pairs]
        return pieces[0]

    def interleave(a: Any, b: Any, first: int) -> Any:
        picks = (i // side * side + first + i % side // 2 + i % 2 * lanes for i in range(lanes))
        return _shuffle(builder, a, b, picks)

    for lane in range(0, lanes, side):
        rows, half = [gather(row, lane) for row in range(side)], side // 2
        for _ in range(side.bit_length() - 1):
            pairs = zip(rows[:half], rows[half:], strict=True)
            rows = [interleave(a, b, first) for a, b in pairs for first in (0, half)]
        for row, vector in enumerate(rows, lane):
            _store(context, builder, kinds[3:], target, place(at, stride, row), vector)


def _select(context: Any, builder: Any, kinds: Any, mask: Any, chosen: Any, other: Any) -> Any:
    return builder.select(mask, chosen, _splat(builder, other, chosen.type))


for _other in (VectorType, int64):
    define(vectors.select, (VectorType, VectorType, _other), lambda _, chosen, __: chosen)(_select)


@define(vectors.lanes_up, (VectorType, int64), lambda vector, fill: vector)
def _lanes_up(context: Any, builder: Any, kinds: Any, vector: Any, fill: Any) -> Any:
    lanes, edge = vector.type.count, _splat(builder, fill, vector.type)
    return _shuffle(builder, edge, vector, range(lanes - 1, 2 * lanes - 1))


@define(vectors.lanes_down, (VectorType, int64), lambda vector, fill: vector)
def _lanes_down(context: Any, builder: Any, kinds: Any, vector: Any, fill: Any) -> Any:
    lanes, edge = vector.type.count, _splat(builder, fill, vector.type)
    return _shuffle(builder, vector, edge, range(1, lanes + 1))


def _reduction(name: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
        operation = name.replace("u", "s") if _is_signed(vector) else name
        value = _call(builder, f"llvm.vector.reduce.{operation}", vector.type.element, vector)
        return builder.zext(value, WORD)

    return emit


define(vectors.lowest, (VectorType,), int64)(_reduction("umin"))
define(vectors.highest, (VectorType,), int64)(_reduction("umax"))
define(vectors.total, (VectorType,), int64)(_reduction("add"))


@define(vectors.any_lane, (VectorType,), types.boolean)
def _any_lane(context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
    union = _call(builder, "llvm.vector.reduce.or", vector.type.element, vector)
    return builder.icmp_unsigned("!=", union, union.type(0))


@define(vectors.bits, (VectorType,), int64)
def _bits(context: Any, builder: Any, kinds: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(mask.type.count)), WORD)


@define(vectors.prefetch, (BufferType, int64), types.none)
def _prefetch(context: Any, builder: Any, kinds: Any, buffer: Any, at: Any) -> None:
    item = builder.gep(builder.extract_value(buffer, 0), [at])
    settings = INDEX(0), INDEX(3), INDEX(1)  # to read, to keep, and of data
    byte = builder.bitcast(item, ADDRESS)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), byte, *settings)


@define(vectors.load_word, (BufferType, int64), int64)
def _load_word(context: Any, builder: Any, kinds: Any, buffer: Any, at: Any) -> Any:
    first = address(context, builder, kinds[0], buffer, at, 8)
    return builder.load(builder.bitcast(first, WORD.as_pointer()), align=1)


@define(vectors.count_bits, (int64,), int64)
def _count_bits(context: Any, builder: Any, kinds: Any, word: Any) -> Any:
    return builder.ctpop(word)


@define(vectors.lowest_bit, (int64,), int64)
def _lowest_bit(context: Any, builder: Any, kinds: Any, word: Any) -> Any:
    return builder.cttz(word, NOT_ZERO)


@define(vectors.highest_bit, (int64,), int64)
def _highest_bit(context: Any, builder: Any, kinds: Any, word: Any) -> Any:
    return builder.xor(builder.ctlz(word, NOT_ZERO), WORD(63))
