"""Index a whole search's tape by cell, so that any cell's best path for any budget can be read off.

A cell's labels were settled in order of rising price and falling walls. So the best within a budget
is the earliest that fits.
"""

from gridpath.jit import Buffer
from gridpath.kernels.protocol import CELL_BITS, CELL_MASK


def index(
    tolls: Buffer,
    tape: Buffer,
    walls: Buffer,
    earlier: Buffer,
    latest: Buffer,
    first: int,
    end: int,
) -> int:
    """Chain each cell's labels, the latest first. A link is a label's number plus one."""
    for label in range(first, end):
        cell, back = tape[label] & CELL_MASK, tape[label] >> CELL_BITS
        walls[label] = tolls[cell] + (walls[label - back] if back else 0)
        earlier[label], latest[cell] = latest[cell], label + 1
    return 1


def follow(
    tape: Buffer, walls: Buffer, earlier: Buffer, link: int, budget: int, path: Buffer
) -> int:
    """Write as much of the best label's path as fits. Return its length, or -1 if there is none."""
    label = -1
    while link and walls[link - 1] <= budget:
        label, link = link - 1, earlier[link - 1]
    if label < 0:
        return -1
    length, back = 0, 1
    while back:
        if length < len(path):
            path[length] = tape[label] & CELL_MASK
        back = tape[label] >> CELL_BITS
        label, length = label - back, length + 1
    return length
