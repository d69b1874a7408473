"""Jump point search, with which `auto` begins where moves are octile and there is no budget."""

import numpy as np

from gridpath.engine import memory
from gridpath.engine.pricing import ROOT_TWO, ROOT_TWO_RATIOS
from gridpath.kernels import jump
from gridpath.kernels.protocol import QUEUE_FULL
from gridpath.solvers.routes import RouteSearch
from gridpath.solvers.search import BASICS, Outcome

FIRST_NODES = 1 << 12
MOST_NODES = 1 << jump.NODE_BITS
MOST_KEPT_NODES = 1 << 20
KEY_BITS = 63 - jump.NODE_BITS


class Jump(RouteSearch):
    name, ns_per_work = "jump", 110
    kernel, trace_kernel = jump.advance, jump.trace
    supports = BASICS | {"diagonal moves", "octile moves"}
    state: jump.JumpState

    def _allocate(self) -> jump.JumpState:
        padded = self.problem.graph.padded
        rows, columns = padded.shape
        # A shortest path has fewer steps than the map has cells, and a ratio with larger terms than
        # that orders any two such paths as √2 does.
        straight, diagonal = next(r for r in ROOT_TWO_RATIOS if r[0] > rows * columns)
        far = rows * columns * diagonal
        # One expansion may open two nodes from each cell of four diagonals, and one each way.
        room = 8 * min(rows, columns) + 8
        count = jump.GOAL + room + FIRST_NODES + 1
        bit_rows = padded.bit_rows()
        return jump.JumpState(
            **self._route_fields(),
            bits=bit_rows.bits,
            axes=bit_rows.axes,
            straight=straight,
            diagonal=diagonal,
            far=far,
            shift=max(0, far.bit_length() - KEY_BITS),
            nodes=memory.empty(count * jump.NODE_SIZE, np.int64),
            heap=memory.empty(count, np.int64),
            buckets=np.zeros((padded.size >> jump.BUCKET_BITS) + 1, np.uint32),
            room=room,
            goal_bits=np.empty(4, np.int64),
        )

    def _handle_status(self, status: int) -> bool:
        state, most = self.state, MOST_NODES * jump.NODE_SIZE
        if status != QUEUE_FULL:
            return False
        if state.heap_size + state.room >= len(state.heap):
            state.heap = memory.grown(state.heap)
        elif len(state.nodes) < most:
            state.nodes = memory.grown(state.nodes, min(2 * len(state.nodes), most))
        else:
            self.give_up()
        return True

    def exact_cost(self, length: int) -> float:
        return length - 1 - self.state.diagonals + self.state.diagonals * ROOT_TWO

    def _outcome(self) -> Outcome:
        path, broken = self._trace(self.state.price // self.state.straight + 1)
        return Outcome(self.name, 0, len(path), self.exact_cost(len(path)), path, broken)

    def _prepare_reuse(self) -> bool:
        return len(self.state.nodes) <= MOST_KEPT_NODES * jump.NODE_SIZE
