"""`tiles`: A* over pages of prices. This file drives the kernel in `kernels/tiles`.

A *price* is a cost as a whole number. A *page* holds the prices of one square tile of the map at
one count of walls, and the pages with the same count form a *layer*. Each row of a page is a
vector, with one price in each *lane*; `lanes.py` says how wide those are.

The search starts small. If it needs more layers or wider lanes it begins again with them, and if it
needs too much memory it gives up, so that another search can take over.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridpath.engine import memory
from gridpath.engine.graph import NOTHING
from gridpath.engine.problem import Problem
from gridpath.kernels.graph import LINK_PRICE, LINK_SPEND, MOVE_SIZE, NEVER
from gridpath.kernels.protocol import IMPROVED, OUTGROWN, QUEUE_FULL, SOLID
from gridpath.kernels.tiles import fields, pages, paths, search
from gridpath.model.body import POINT
from gridpath.solvers.lanes import Lanes, lanes_for
from gridpath.solvers.prices import least_prices, priced_outcome, set_end_prices, set_pricing
from gridpath.solvers.routes import RouteSearch
from gridpath.solvers.search import GENERAL, OVERFLOWED, Outcome, Window
from gridpath.solvers.ties import straighten

FIRST_PAGES = 1 << 11
FIRST_LAYERS = 128
FIELD_LAYERS = 4  # a field begins with so many times those
GROWTH = 8  # of the pages, or of the layers, when they run out
MOST_PAGE_BYTES = 700 << 20
MOST_TABLE_BYTES = 128 << 20
MOST_KEPT_BYTES = 96 << 20  # of pages that are left for the next query
LAG = 12  # steps by which each wall delays a page, so that the pages under it are final first
WALLS_FIRST_LAG = 1 << 22  # so long that, in effect, each layer is finished before the next


class Tiles(RouteSearch):
    name, ns_per_work = "tiles", 80
    kernel, trace_kernel = search.advance, paths.trace
    supports = GENERAL | {
        "octile moves",
        "costs",
        "edges",
        "edge_costs",
        "hex",
        "wrap",
        "links",
        "a link with a cost",
        "crossings",
        "goal_costs",
        "a large agent with a budget",
    }
    state: pages.TileState
    puts_walls_first = False  # whether fewer walls beat a lower cost
    prices_walls = False  # whether a wall adds to the price, and takes nothing from the budget

    def __init__(self, problem: Problem, lanes: Sequence[Lanes] | None = None) -> None:
        """`lanes` are those to try, narrowest first. By default they are chosen here."""
        self.problem, self._wider = problem, lanes_for(problem) if lanes is None else lanes
        self._layers, self._has_unit_steps = FIRST_LAYERS, problem.has_unit_steps
        if self._wider:
            self._take_lanes()
        else:
            self.has_given_up, self.state = True, pages.TileState()

    def _take_lanes(self) -> None:
        """Begin the search with the narrowest lanes that have not been tried."""
        lanes, *self._wider = self._wider
        self.lanes = lanes
        is_whole = lanes.width.bits < 32 and lanes.pricing.denominator
        self.costs_as = "whole_costs" if is_whole else "costs"
        self.ns_per_work = Tiles.ns_per_work * (1 if lanes.width.bits < 16 else 2)
        self._take_buffers()
        self._begin()

    def _buffer_key(self) -> object:
        return self.lanes.width, self.costs_as, self.prices_walls

    def _allocate(self) -> pages.TileState:
        graph, (dtype, side, _) = self.problem.graph, self.lanes.width
        has_cell_prices = graph.costs is not None or (self.prices_walls and not graph.table)
        # The kernel numbers the nine offsets from (-1, -1) to (1, 1) in reading order.
        rows_of_moves = np.full(9, -1, np.int64)
        for move, (down, right) in enumerate(graph.offsets):
            rows_of_moves[3 * (down + 1) + right + 1] = move * MOVE_SIZE
        # One page may open its four neighbours, and one for each amount spent and for each link.
        room = 4 + SOLID
        by_target = graph.links.targets.argsort(kind="stable") if graph.links else NOTHING
        if graph.links:
            room += min(len(by_target), side * side * graph.links.most_from_a_cell)
        count, layout = pages.FIRST_PAGE + room + FIRST_PAGES, graph.moves.hex or ""
        unused = "agents", "budgets", "answers", "sources"  # until a field is read
        return pages.TileState(
            **self._route_fields(),
            **dict.fromkeys(unused, NOTHING),
            lanes=np.arange(side, dtype=dtype),
            far=self.lanes.far,
            has_diagonals=len(graph.steps) > 4,
            free_sides=graph.free_sides,
            pays_entered=graph.is_mean or not (has_cell_prices and graph.is_backward),
            pays_left=graph.is_mean or (has_cell_prices and graph.is_backward),
            links_by_target=by_target,
            link_targets=graph.links.targets[by_target] if graph.links else NOTHING,
            prices_walls=self.prices_walls,
            staggered={"r": pages.ROWS, "q": pages.COLUMNS}.get(layout[-1:], 0),
            shifts_even=layout.startswith("even"),
            rows_of_moves=rows_of_moves,
            summary=graph.table.summary(graph.is_backward)
            if graph.table
            else np.empty(0, np.uint16),
            pages=memory.empty(count * self.lanes.page_size, dtype),
            headers=memory.empty(count * pages.HEADER_SIZE, np.int64),
            heap=np.empty(count, np.int64),
            room=room,
            table=np.empty(0, np.uint32),
            across=-(-graph.padded.shape[1] // (side - 1)),
            field=np.empty(0, dtype),
            known_sources=np.empty(0, np.uint32),
        )

    @property
    def tile_count(self) -> int:
        return -(-self.state.rows // (self.lanes.width.side - 1)) * self.state.across

    @property
    def page_count(self) -> int:
        return self.state.page_count - pages.FIRST_PAGE

    def _begin(self) -> None:
        super()._begin()
        state, problem, (_, pricing, step_bits) = self.state, self.problem, self.lanes
        if self._bound.prepared_for != self.lanes:
            self._set_prices()
        set_end_prices(state, problem, pricing, step_bits)
        if problem.graph.links:
            self._set_links()
        most = pricing.most + 1 if problem.limit is None else pricing.highest_within(problem.limit)
        state.is_near_limit = most > pricing.most
        state.most_price = (min(most, pricing.most) + 1 << step_bits) - 1
        state.walls_first = self.puts_walls_first
        if self.puts_walls_first:
            state.lag = WALLS_FIRST_LAG
        else:
            state.lag = LAG * (self._typical_step() >> state.shift)
        if not len(problem.goals):  # a field is likely to need more, and starting again is slow
            roomy = min(FIELD_LAYERS * FIRST_LAYERS, MOST_TABLE_BYTES // 16 // self.tile_count)
            self._layers = max(self._layers, roomy)
        state.layers = layers = min(problem.budget + 1, self._layers)
        if (slots := layers * self.tile_count) > len(state.table):
            if 4 * slots > MOST_TABLE_BYTES:
                self.give_up()
                return
            is_sparse = problem.limit is not None or layers > 4
            state.update(table=memory.zeros(slots, np.uint32, is_sparse), page_count=0)

    def _resume(self) -> None:
        """Have the kernel look at its pages again, since the budget or the goals have changed."""
        self.state.begun, self.state.unreviewed = 0, self.page_count

    def _set_links(self, wall_price: int = 0) -> None:
        """Give the kernel each link's target, spend and price, the last as a lane holds it."""
        graph, lanes = self.problem.graph, self.lanes
        rows = graph.link_rows(lanes.pricing).copy()
        spends, prices = rows[:, LINK_SPEND], rows[:, LINK_PRICE]
        if self.prices_walls and graph.links:
            # Without a table, a backward step pays for the cell that it leaves.
            walls = spends if graph.table else graph.padded.tolls[graph.links.sources].astype(int)
            prices += np.minimum(walls, SOLID) * wall_price
            spends[spends < NEVER] = 0
        np.minimum(prices, 2 * lanes.most_part, out=prices)
        prices[:] = (prices << lanes.step_bits) + self.state.step_count
        self.state.links = rows.ravel()

    def _typical_step(self) -> int:
        """Return the price of a typical step, as a lane holds it."""
        price = self.problem.cost_range.typical * self.lanes.pricing.straight
        return max(1, int(min(price, self.lanes.most_part))) << self.lanes.step_bits

    def _set_prices(self) -> None:
        state, lanes, step_bits = self.state, self.lanes, self.lanes.step_bits
        self._bound.prepared_for = None  # until all is set, in case of Ctrl-C
        set_pricing(state, self.problem, lanes.pricing, lanes.most_part)
        straight, diagonal = least_prices(self.problem, lanes.pricing, lanes.far >> step_bits >> 1)
        costs = self.problem.cost_range
        # Every step must raise a price, or a path could not be traced.
        cheapest = min(costs.least, costs.least_link) * lanes.pricing.straight
        count = int(step_bits > 0 or cheapest < 1 + self.problem.graph.is_mean)
        state.update(
            step_bits=step_bits,
            step_count=count,
            most_part=lanes.most_part,
            least_straight=(straight << step_bits) + count,
            least_diagonal=(diagonal << step_bits) + count,
            shift=max(0, self._typical_step().bit_length() - 3),
        )
        if len(self.problem.graph.steps) == 4:  # two straight steps make a diagonal
            state.least_diagonal = 2 * state.least_straight
        self._bound.prepared_for = lanes

    def measure(self, walls: int, held: int, wants_path: bool, name: str) -> Outcome:
        """Describe the path to the state's `goal`, whose price a lane holds as `held`."""
        problem, (_, pricing, step_bits) = self.problem, self.lanes
        price = held >> step_bits
        steps = held - (price << step_bits) if step_bits else sum(pricing.parts(price))
        if not wants_path:
            problem = problem._replace(pricing=pricing)
            return priced_outcome(name, problem, walls, steps + 1, price, None)
        graph = problem.graph
        path, broken = self._trace(steps + 1)
        if graph.links or not pricing.determines_cost(price):
            rows = path[:, 0]  # the kernel writes -1 - link for a cell that a link enters
            places = np.where(rows < 0, graph.padded.size - 1 - rows, graph.padded.flat(path))
            return priced_outcome(name, problem._replace(pricing=pricing), walls, 0, price, places)
        if graph.is_backward:
            path, broken = path[::-1].copy(), broken[::-1].copy()
        if graph.body != POINT:
            broken = graph.covered_walls(path)
        cost = price if self._has_unit_steps else pricing.cost(price)
        return Outcome(name, walls, len(path), cost, path, broken, price)

    def exact_cost(self, length: int) -> float | None:
        if self._has_unit_steps:
            return length - 1
        price, pricing = self.state.price >> self.lanes.step_bits, self.lanes.pricing
        return pricing.cost(price) if pricing.determines_cost(price) else None

    def _outcome(self) -> Outcome | None:
        state = self.state
        outcome = self.measure(state.walls, state.price, self.problem.wants_path, self.name)
        if self.lanes.step_bits and outcome.length > 1 << self.lanes.step_bits:
            self.give_up()  # the steps have carried into the price
            return None
        straighten(self.problem, outcome.path)
        state.budget = outcome.walls - 1  # for a caller who goes on to the next improvement
        self._resume()
        return outcome

    def _may_have_overflowed(self) -> bool:
        """Return whether a path may have been missed because its price does not fit a lane."""
        lanes = self.lanes
        # A step that was cut off at `most_part` can pass `far` without setting `was_cut`.
        dearest_step = self.problem.cost_range.most * lanes.pricing.diagonal
        has_huge_steps = dearest_step > lanes.far >> lanes.step_bits >> 2
        return bool(self.state.is_near_limit and (self.state.was_cut or has_huge_steps))

    def has_no_path(self) -> bool:
        return not self._may_have_overflowed()

    def _no_path(self) -> Outcome:
        return Outcome(self.name, price=OVERFLOWED * self._may_have_overflowed())

    def aim_at(self, goals: Sequence[int]) -> None:
        """After a search that found no path, let `advance` find the best one to other goals."""
        self.problem = self.problem._replace(goals=goals)
        self.state.goals = np.array(goals, np.int64)
        self._resume()

    def collect(self, field: NDArray[Any], top: int, left: int, stride: int) -> None:
        """Lower each cell of a flat window of the map to its least price in any page."""
        self.state.update(field=field, field_top=top, field_left=left, field_stride=stride)
        self._bound.call(fields.collect)
        self.state.field = field[:0].copy()  # so that the state does not keep it alive

    def least_prices(self) -> Window:
        """Return each cell's least price as a lane holds it, in a window round all the pages."""
        state, side = self.state, self.lanes.width.side
        headers = np.asarray(state.headers).reshape(-1, pages.HEADER_SIZE)
        corners = headers[pages.FIRST_PAGE : state.page_count, pages.TOP : pages.LEFT + 1].T
        top, left = corners.min(1).tolist() if corners.size else (0, 0)
        bottom, right = corners.max(1, initial=0).tolist()
        columns = right + side - left
        window = memory.empty((bottom + side - top) * columns, self.lanes.width.dtype)
        window.fill(self.lanes.far)
        self.collect(window, top, left, columns)
        return window.reshape(-1, columns)[: state.rows - top, : state.columns - left], (top, left)

    def reached(self) -> Window | None:
        if self.problem.limit is not None and len(self.problem.goals):
            return None  # the estimates may have hidden cells that are within the limit
        prices, corner = self.least_prices()
        return prices <= self.state.most_price, corner

    def bound(self) -> int:
        return self.state.order - self.state.budget * LAG

    def _handle_status(self, status: int) -> bool:
        state = self.state
        if status == QUEUE_FULL:
            try:
                self._grow()
            except MemoryError:  # the searches that take over need far less
                self.give_up()
            return True
        # With walls first, a path with fewer walls may be among those that overflowed.
        is_sure = status == IMPROVED and not (state.walls_first and state.walls)
        if status != OUTGROWN and (is_sure or not self._may_have_overflowed()):
            return False
        if status != OUTGROWN and not self.problem.pricing.denominator and status != IMPROVED:
            return False  # the caller will try a coarser pricing
        # Begin again with more layers or wider lanes, but go on counting the work.
        work = state.work
        self.problem = self.problem._replace(budget=state.budget)
        if status == OUTGROWN:
            self._layers *= GROWTH
            self._begin()
        elif self._wider:
            self._take_lanes()
        else:
            self.give_up()
        self.state.work = work
        return True

    def _grow(self) -> None:
        """Enlarge the heap or the store of pages, whichever is full, or else give up."""
        state, size = self.state, self.lanes.page_size
        if state.heap_size + state.room >= len(state.heap):
            state.heap = memory.grown(state.heap)
            return
        page_bytes = size * state.pages.itemsize + 8 * pages.HEADER_SIZE
        count = min(GROWTH * len(state.pages) // size, MOST_PAGE_BYTES // page_bytes)
        if count * page_bytes > MOST_KEPT_BYTES:  # take all at once, so no large copy follows
            count = MOST_PAGE_BYTES // page_bytes
        if count < state.page_count + state.room:
            self.give_up()
        else:
            state.pages = memory.grown(state.pages, count * size)
            state.headers = memory.grown(state.headers, count * pages.HEADER_SIZE)

    def _prepare_reuse(self) -> bool:
        used = self.state.page_count * self.lanes.page_size * self.state.pages.itemsize
        return used <= MOST_KEPT_BYTES


class TilesByWalls(Tiles):
    """Finds the path with the fewest walls and, of those, the cheapest."""

    puts_walls_first = True
