"""The fast forms of `bits` and `lanes`, in LLVM's portable vector IR.

No instruction here is tied to a CPU: LLVM picks AVX-512, AVX2, SSE2 or NEON for the host.
Only the compiler imports this module.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from gridpath.kernels.lanes import LANES, SPAN, TILE
from gridpath.kernels.protocol import SOLID

BYTE, INDEX, WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
LOOKAHEAD = 4  # diagonals: a change tends to run on through the same block of the next ones


class Vectors:
    """Emits operations on vectors of `width` items."""

    def __init__(self, builder: Any, width: int) -> None:
        self.builder, self.width = builder, width

    def _pointer(self, buffer: Any, index: Any, vector: Any) -> Any:
        data = self.builder.extract_value(buffer, 0)
        return self.builder.bitcast(self.builder.gep(data, [index]), vector.as_pointer())

    def load(self, buffer: Any, index: Any, item: Any) -> Any:
        vector = ir.VectorType(item, self.width)
        return self.builder.load(self._pointer(buffer, index, vector), align=1)

    def store(self, buffer: Any, index: Any, value: Any) -> None:
        self.builder.store(value, self._pointer(buffer, index, value.type), align=1)

    def prefetch(self, buffer: Any, index: Any) -> None:
        """Start fetching a cache line. An address past the buffer's end is harmless."""
        address = self._pointer(buffer, index, BYTE)
        signature = ir.FunctionType(ir.VoidType(), [address.type, INDEX, INDEX, INDEX])
        function = cgutils.get_or_insert_function(
            self.builder.module, signature, "llvm.prefetch.p0"
        )
        self.builder.call(function, [address, INDEX(0), INDEX(3), INDEX(1)])  # read, keep, data

    def constant(self, item: Any, values: Any) -> Any:
        return ir.Constant(ir.VectorType(item, self.width), [item(value) for value in values])

    def shuffle(self, a: Any, b: Any, picks: Any) -> Any:
        return self.builder.shuffle_vector(a, b, self.constant(INDEX, picks))

    def splat(self, word: Any, item: Any) -> Any:
        empty = ir.Constant(ir.VectorType(item, self.width), ir.Undefined)
        first = self.builder.insert_element(empty, self.builder.trunc(word, item), INDEX(0))
        return self.shuffle(first, empty, [0] * self.width)

    def call(self, operation: str, a: Any, b: Any) -> Any:
        name = f"llvm.{operation}.v{self.width}i{a.type.element.width}"
        signature = ir.FunctionType(a.type, [a.type, a.type])
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.builder.call(function, [a, b])

    def greater(self, a: Any, b: Any) -> Any:
        return self.builder.icmp_unsigned(">", a, b)


@intrinsic
def count_bits(typing_context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic
def lowest_bit(typing_context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.int64(types.int64), emit


@intrinsic
def relax(typing_context: Any, spare: Any, tolls: Any, at: Any, stride: Any, best: Any) -> Any:
    counter = ir.IntType(spare.dtype.bitwidth)
    masks = types.UniTuple(types.int64, 3)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        spare, tolls, at, stride, best = values
        v = Vectors(builder, LANES)
        most = v.constant(counter, [-1] * LANES)

        before, after = builder.sub(at, stride), builder.add(at, stride)
        west, east = v.load(spare, before, counter), v.load(spare, after, counter)
        north = v.load(spare, builder.sub(before, WORD(1)), counter)
        south = v.load(spare, builder.add(after, WORD(1)), counter)
        ahead, behind = v.call("umax", west, north), v.call("umax", east, south)

        soon = builder.add(at, builder.mul(stride, WORD(LOOKAHEAD)))
        v.prefetch(spare, soon)
        v.prefetch(tolls, soon)

        toll = v.load(tolls, at, BYTE)
        if counter.width > 8:
            solid = builder.icmp_unsigned("==", toll, v.constant(BYTE, [SOLID] * LANES))
            toll = builder.select(solid, most, builder.zext(toll, most.type))
        new = v.call("usub.sat", v.call("umax", ahead, behind), toll)

        # The same in every call, so LLVM lifts it out of the caller's loops.
        in_use = builder.select(builder.icmp_signed("<", stride, WORD(LANES)), stride, WORD(LANES))
        inside = v.greater(v.splat(in_use, counter), v.constant(counter, range(LANES)))
        floor = builder.select(inside, v.splat(best, counter), most)

        old = v.load(spare, at, counter)
        changed = v.greater(new, v.call("umax", old, floor))
        v.store(spare, at, builder.select(changed, new, old))
        backward = v.greater(behind, ahead)
        vertical = builder.select(backward, v.greater(south, east), v.greater(north, west))
        words = [builder.bitcast(mask, WORD) for mask in (changed, backward, vertical)]
        return context.make_tuple(builder, masks, words)

    return masks(spare, tolls, types.int64, types.int64, types.int64), emit


@intrinsic
def transpose(
    typing_context: Any, source: Any, start: Any, step: Any, target: Any, at: Any, stride: Any
) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source, start, step, target, at, stride = values
        v, half = Vectors(builder, TILE), TILE // 2

        def nth(first: Any, gap: Any, n: int) -> Any:
            return builder.add(first, builder.mul(gap, WORD(n)))

        rows = [v.load(source, nth(start, step, n), BYTE) for n in range(TILE)]
        for n in range(2 * TILE, 3 * TILE):  # tiles are laid downward, and each row is a miss
            v.prefetch(source, nth(start, step, n))
        # Interleaving each row with the one half a tile below, log2(TILE) times, transposes.
        for _ in range(TILE.bit_length() - 1):
            rows = [
                v.shuffle(a, b, [first + i // 2 + i % 2 * TILE for i in range(TILE)])
                for a, b in zip(rows[:half], rows[half:], strict=True)
                for first in (0, half)
            ]
        for n, row in enumerate(rows):
            v.store(target, nth(at, stride, n), row)
        return context.get_dummy_value()

    word = types.int64
    return types.none(source, word, word, target, word, word), emit


@intrinsic
def glance(typing_context: Any, tolls: Any, cell: Any, sign: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        tolls, cell, sign = values
        v, leftward = Vectors(builder, SPAN), builder.icmp_signed("<", sign, WORD(0))
        row = v.load(tolls, builder.select(leftward, builder.sub(cell, WORD(SPAN - 1)), cell), BYTE)
        row = builder.select(leftward, v.shuffle(row, row, reversed(range(SPAN))), row)
        walls = v.greater(row, v.constant(BYTE, [0] * SPAN))
        return builder.zext(builder.bitcast(walls, ir.IntType(SPAN)), WORD)

    return types.int64(tolls, types.int64, types.int64), emit
