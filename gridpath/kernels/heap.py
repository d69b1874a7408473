"""A binary min-heap of integers, whose top is at index 1. The caller must make sure of room."""

from gridpath.jit import Buffer, helper
from gridpath.kernels.graph import GraphState


class Heap(GraphState):
    heap: Buffer
    heap_size: int


@helper
def push(queue: Heap, entry: int) -> None:
    queue.heap_size += 1
    rise(queue.heap, queue.heap_size, entry)


@helper
def pop(queue: Heap) -> int:
    """Remove and return the least entry.

    The hole at the top moves to the bottom, and the last entry then rises from there (Floyd's
    method). Unlike the usual way, this has no branch that the CPU could mispredict on the way down.
    """
    heap, place = queue.heap, 1
    top, last = heap[1], heap[queue.heap_size]
    queue.heap_size -= 1
    while 2 * place <= queue.heap_size:
        child = 2 * place + (heap[2 * place + 1] < heap[2 * place])
        heap[place], place = heap[child], child
    rise(heap, place, last)
    return top


@helper
def rise(heap: Buffer, place: int, entry: int) -> None:
    """Put an entry in the hole at `place`, or as far above it as the heap's order requires."""
    while place > 1 and heap[place >> 1] > entry:
        heap[place] = heap[place >> 1]
        place >>= 1
    heap[place] = entry
