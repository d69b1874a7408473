"""Single instructions that Python has no operator for. `vector_ir` holds their fast forms."""

from gridpath.jit import native


@native("gridpath.kernels.vector_ir")
def count_bits(word: int) -> int:
    count = 0
    for bit in range(64):
        count += word >> bit & 1
    return count


@native("gridpath.kernels.vector_ir")
def lowest_bit(word: int) -> int:
    """The position of the lowest set bit. `word` is not 0."""
    bit = 0
    while not word >> bit & 1:
        bit += 1
    return bit
