"""The vector steps, written a cell at a time. `vector_ir` holds their fast forms."""

from gridpath.jit import Buffer, native
from gridpath.kernels.protocol import pay

LANES = 64  # cells relaxed at once; LLVM splits them over whatever registers the CPU has
TILE = 16
SPAN = 32  # cells of a row seen at a glance


@native("gridpath.kernels.vector_ir")
def relax(spare: Buffer, tolls: Buffer, at: int, stride: int, best: int) -> tuple[int, int, int]:
    """Give each of LANES cells the best that its four neighbours offer, if that beats `best`.

    Returns three masks, a bit a lane: which cells changed, and for those whether the offer came
    from the next diagonal, and whether it came from another row.
    """
    changed = backward = vertical = 0
    for lane in range(min(LANES, stride)):  # on a thin map, the rest belong to later diagonals
        cell = at + lane
        west, north = spare[cell - stride], spare[cell - stride - 1]
        east, south = spare[cell + stride], spare[cell + stride + 1]
        new = pay(max(west, north, east, south), tolls[cell], spare)
        if new > max(spare[cell], best):
            spare[cell] = new
            bit = 1 << lane if lane < 63 else -(1 << 62) * 2  # the sign bit, as int64 has it
            changed |= bit
            if max(east, south) > max(west, north):
                backward |= bit
                vertical |= bit * (south > east)
            else:
                vertical |= bit * (north > west)
    return changed, backward, vertical


@native("gridpath.kernels.vector_ir")
def transpose(source: Buffer, start: int, step: int, target: Buffer, at: int, stride: int) -> None:
    """Copy TILE runs of TILE bytes, `step` apart, to as many columns of rows `stride` apart."""
    for run in range(TILE):
        for i in range(TILE):
            target[at + i * stride + run] = source[start + run * step + i]


@native("gridpath.kernels.vector_ir")
def glance(tolls: Buffer, cell: int, sign: int) -> int:
    """A bit for each wall among SPAN cells, from `cell` to the right or, with `sign` -1, left."""
    walls = 0
    for lane in range(SPAN):
        walls |= (tolls[cell + sign * lane] != 0) << lane
    return walls
