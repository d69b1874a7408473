"""`tiles`: A* over pages. It widens its lanes and adds layers as it must, within its memory."""

from collections.abc import Sequence

import numpy as np

from gridpath.engine import memory
from gridpath.engine.problem import Problem
from gridpath.jit import bind
from gridpath.kernels.protocol import OUTGROWN, QUEUE_FULL
from gridpath.kernels.tiles import fields, pages, paths, search
from gridpath.solvers.lanes import lanes_for
from gridpath.solvers.routes import RouteSearch
from gridpath.solvers.search import BASICS, Outcome, Window
from gridpath.solvers.ties import straighten

FIRST_PAGES = 1 << 11
FIRST_LAYERS = 128
GROWTH = 8
MOST_PAGE_BYTES = 700 << 20
MOST_TABLE_BYTES = 128 << 20
MOST_KEPT_BYTES = 96 << 20
LAG = 12  # steps by which each wall delays a page, so that the pages under it are final first


class Tiles(RouteSearch):
    name, ns_per_work = "tiles", 100
    kernel, trace_kernel = search.advance, paths.trace
    supports = BASICS | {
        "a budget",
        "limit",
        "several starts or goals",
        "more than 8 pairs of start and goal",
        "diagonal moves",
        "cut corners",
        "octile moves",
        "costs",
    }
    state: pages.TileState
    puts_walls_first = False

    def __init__(self, problem: Problem, width: int = 0) -> None:
        prices, self._widths = problem.graph.prices, lanes_for(problem.graph)
        if not self._widths or (prices.weights is not None and prices.weights.itemsize > 4):
            self.has_given_up = True
            return
        self.lanes = self._widths[width]
        super().__init__(problem)

    def _buffer_key(self) -> object:
        return self.lanes

    def _allocate(self) -> pages.TileState:
        graph, prices, lanes = self.problem.graph, self.problem.graph.prices, self.lanes
        down, across = (-(-side // (lanes.side - 1)) for side in graph.padded.shape)
        straight, diagonal = (factor << lanes.step_bits for factor in lanes.factors)
        least, typical, _ = prices.weight_range
        counted = prices.weights is not None
        shift = max(0, (typical * straight).bit_length() - 3)
        count = pages.FIRST_PAGE + search.ROOM + FIRST_PAGES
        return pages.TileState(
            lanes=np.arange(lanes.side, dtype=lanes.dtype),
            far=lanes.far,
            limit=lanes.limit,
            has_diagonals=len(graph.steps) > 4,
            free_sides=graph.free_sides,
            pays_left=graph.is_backward and counted,
            weights=prices.weights,
            straight=straight,
            diagonal=diagonal,
            step_bits=lanes.step_bits,
            least_straight=least * straight + counted,
            least_diagonal=least * diagonal + counted,
            pages=memory.empty(count * lanes.page_size, lanes.dtype),
            headers=memory.empty(count * pages.HEADER_SIZE, np.int64),
            heap=np.empty(count, np.int64),
            table=np.empty(0, np.uint32),
            across=across,
            tile_count=down * across,
            shift=shift,
            lag=LAG * typical * straight >> shift,
            field=np.empty(0, lanes.dtype),
            agents=np.empty(0, np.int64),
            budgets=np.empty(0, np.int64),
        )

    def _begin(self, layers: int = 0) -> None:
        super()._begin()
        state, problem = self.state, self.problem
        state.walls_first, state.most_price = self.puts_walls_first, pages.IDLE
        if problem.limit is not None:
            state.most_price = self.lanes.most_price(problem.graph.prices, problem.limit)
        state.layers = layers = min(problem.budget + 1, layers or FIRST_LAYERS)
        if (slots := layers * state.tile_count) > len(state.table):
            self.has_given_up = 4 * slots > MOST_TABLE_BYTES
            if not self.has_given_up:
                is_sparse = problem.limit is not None or layers > 4
                state.update(table=memory.zeros(slots, np.uint32, is_sparse), page_count=0)

    def _outcome(self) -> Outcome:
        state, graph = self.state, self.problem.graph
        walls, price = state.walls, state.price
        steps, cost = self.lanes.steps_and_cost(graph.prices, price)
        path = broken = None
        if self.problem.wants_path:
            path, broken = self._trace(steps + 1)
            straighten(graph, path)
        state.budget = walls - 1  # for the caller who goes on to the next improvement
        state.begun, state.unreviewed = 0, state.page_count - pages.FIRST_PAGE
        return Outcome(self.name, walls, steps + 1, cost, path, broken)

    def aim_at(self, goals: Sequence[int]) -> None:
        """After a search that found no path, let `advance` find the best one to other goals."""
        self.problem, state = self.problem._replace(goals=goals), self.state
        state.goals = np.array(goals, np.int64)
        state.begun, state.unreviewed = 0, state.page_count - pages.FIRST_PAGE

    def least_prices(self) -> Window:
        """Return each cell's least price in any page, for a window that holds all the pages."""
        state, side = self.state, self.lanes.side
        headers = np.asarray(state.headers).reshape(-1, pages.HEADER_SIZE)
        used = headers[pages.FIRST_PAGE : state.page_count]
        tops, lefts = (
            (used[:, pages.TOP], used[:, pages.LEFT]) if len(used) else np.zeros((2, 1), int)
        )
        top, left = int(tops.min()), int(lefts.min())
        rows, columns = int(tops.max()) + side - top, int(lefts.max()) + side - left
        window = memory.empty(rows * columns, self.lanes.dtype)
        window.fill(self.lanes.far)
        state.update(field=window, field_top=top, field_left=left, field_stride=columns)
        bind(fields.collect, state)()
        state.field = window[:0].copy()
        return window.reshape(rows, columns)[: state.rows - top, : state.columns - left], (
            top,
            left,
        )

    def reached(self) -> Window | None:
        if self.problem.limit is not None and len(self.problem.goals):
            return None  # the estimates may have hidden cells that are within the limit
        prices, corner = self.least_prices()
        return prices <= min(self.lanes.far - 1, self.state.most_price), corner

    def bound(self) -> int:
        return self.state.order - self.state.budget * LAG

    def _handle_status(self, status: int) -> bool:
        state = self.state
        if status == OUTGROWN:
            self._widen()
        elif status != QUEUE_FULL:
            return False
        elif state.heap_size + search.ROOM >= len(state.heap):
            state.heap = memory.grown(state.heap)
        else:
            try:
                self._add_pages()
            except MemoryError:  # the searches that take over need far less
                self.has_given_up = True
        return True

    def _add_pages(self) -> None:
        state, size = self.state, self.lanes.page_size
        page_bytes = size * state.pages.itemsize + 8 * pages.HEADER_SIZE
        count = min(GROWTH * len(state.pages) // size, MOST_PAGE_BYTES // page_bytes)
        if count * page_bytes > MOST_KEPT_BYTES:  # take all at once, so no large copy follows
            count = MOST_PAGE_BYTES // page_bytes
        self.has_given_up = count < state.page_count + search.ROOM
        if not self.has_given_up:
            state.pages = memory.grown(state.pages, count * size)
            state.headers = memory.grown(state.headers, count * pages.HEADER_SIZE)

    def _widen(self) -> None:
        """Begin again, with more layers or else with wider lanes."""
        old, wider = self.state, self._widths[self._widths.index(self.lanes) + 1 :]
        work, layers = old.work, old.layers
        self.problem = self.problem._replace(budget=old.budget)
        if old.overflow_key != pages.IDLE and old.budget >= layers:
            layers *= GROWTH
        elif wider:
            self.lanes = wider[0]
            self._spares = self.problem.graph.spare_buffers[self.lanes]
            self._attach(self._allocate())
        else:
            self.has_given_up = True
            return
        self._begin(layers)
        self.state.work = work

    def _prepare_reuse(self) -> bool:
        state = self.state
        used = state.page_count * self.lanes.page_size * state.pages.itemsize
        return used <= MOST_KEPT_BYTES and not self._spares


class TilesByWalls(Tiles):
    """Finds the path with the fewest walls and, of those, the cheapest."""

    puts_walls_first = True
