"""An answer depends only on the cells and the call, whatever happened to the grid before."""

import inspect
import io
import itertools
import math
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from reference import FOUR, World, check_shortest, disc, square
from strategies import generators

import gridpath
from gridpath import Grid

SHAPE = 35, 37  # A tile has at most 32 cells a side.
AROUND = [move for move in itertools.product((-1, 0, 1), repeat=2) if any(move)]
COSTS = [[1, 2, 5], [0, 1], [0.1, 0.3, 1], [0.25, 1000], [1, 1, math.inf]]


def assert_same(result, other):
    assert (result.cost, result.walls) == (other.cost, other.walls)
    assert result.path.tolist() == other.path.tolist()


def interrupt(call, *counts):
    """Run `call`, and press Ctrl-C on entry to the gridpath functions with these numbers.

    Return whether it was stopped. Python looks for signals whenever a function begins.
    """
    calls = itertools.count()

    def trace(frame, event, argument):
        is_ours = frame.f_globals.get("__name__", "").startswith("gridpath.")
        is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
        if is_ours and not is_generator and next(calls) in counts:
            raise KeyboardInterrupt

    def rearm(frame, event, argument):  # Python removes a tracer that raises.
        if sys.gettrace() is None:
            sys.settrace(trace)

    tracer, profiler = sys.gettrace(), sys.getprofile()
    sys.setprofile(rearm)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(profiler)
        sys.settrace(tracer)
    return False


class LongLivedGrid(RuleBasedStateMachine):
    """One Grid takes edits and queries. A `World` holds the cells that it ought to have."""

    @initialize(rng=generators)
    def make(self, rng):
        self.rng, self.fields, self.undo = rng, [], None
        self.world = world = World(rng.random(SHAPE) < rng.choice([0.05, 0.3]))
        world.hardness, world.solid = np.ones(SHAPE, int), np.zeros(SHAPE, bool)
        if rng.random() < 0.4:
            world.costs = rng.choice(COSTS[rng.integers(4)], SHAPE).astype(float)
        if rng.random() < 0.25:
            world.edges = {move: rng.choice([0] * 9 + [2, math.inf], SHAPE) for move in FOUR[1:]}
        self.grid = Grid(world.walls, costs=world.costs, edges=world.edges)
        # A few kinds of query come again and again, so that what the grid keeps for them is reused.
        agents = [{}, {}, {}, {"size": 2}, {"radius": 1.2}]
        self.kinds = [{"moves": self.pick([4, 4, 8, "octile"]), **self.pick(agents)} for _ in "ab"]

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def position(self):
        return tuple(self.rng.integers(1, np.subtract(SHAPE, 1)).tolist())

    def query(self):
        k = self.pick([0, 1, 2, 16, 300, 1000])
        return {"k": k, "start": self.position(), "goal": self.position(), **self.pick(self.kinds)}

    def fresh(self):
        world = self.world
        return Grid(world.walls, world.hardness, world.solid, world.costs, world.edges)

    def change(self):
        """Return the arguments of a random edit."""
        mask = self.rng.random(SHAPE) < self.pick([0.002, 0.1])
        name = self.pick(["wall", "wall", "solid", "hardness", "cost"])
        values = {"hardness": [1, 3, 200], "cost": self.pick(COSTS)}.get(name, [False, True])
        return mask, name, self.rng.choice(values, mask.sum())

    def record(self, mask, name, values):
        if name == "cost" and self.world.costs is None:
            if (values == 1).all():
                return
            self.world.costs = np.ones(SHAPE)
        layer = getattr(self.world, {"wall": "walls", "cost": "costs"}.get(name, name))
        self.undo = mask, name, layer[mask]
        layer[mask] = values

    def apply(self, mask, name, values):
        self.grid.edit(mask, **{name: values})
        self.record(mask, name, values)

    @rule()
    def edit(self):
        self.apply(*self.change())

    @precondition(lambda self: self.undo)
    @rule()
    def undo_the_last_edit(self):
        self.apply(*self.undo)

    @rule(count=st.integers(0, 40))
    def interrupt_an_edit(self, count):
        """The edit is made whole or not at all."""
        mask, name, values = self.change()
        before = pickle.dumps(self.grid)
        interrupt(lambda: self.grid.edit(mask, **{name: values}), count)
        if pickle.dumps(self.grid) != before:
            self.record(mask, name, values)
        elif name == "hardness":  # That of an open cell cannot be seen, but is remembered.
            self.apply(mask, name, values)

    @rule(count=st.integers(0, 120))
    def interrupt_a_query(self, count):
        query = self.query()
        interrupt(lambda: gridpath.solve(self.grid, **query), count)
        assert_same(gridpath.solve(self.grid, **query), gridpath.solve(self.fresh(), **query))

    @rule()
    def edit_while_threads_ask(self):
        """Each answer is that of the map before the edit, or of the map after it."""
        queries, before = [self.query() for _ in range(3)], self.fresh()
        with ThreadPoolExecutor(3) as pool:
            asked = [pool.submit(gridpath.solve, self.grid, **query) for query in queries]
            self.apply(*self.change())
        for query, answer in zip(queries, asked, strict=True):
            assert answer.result() in [gridpath.solve(g, **query) for g in (before, self.fresh())]

    @rule()
    def solve_many(self):
        rules, fresh = self.query(), self.fresh()
        pairs = [(rules.pop("start"), rules.pop("goal")), (self.position(), self.position())] * 2
        results = gridpath.solve_many(self.grid, pairs, jobs=2, **rules)
        for (start, goal), result in zip(pairs, results, strict=True):
            assert_same(result, gridpath.solve(fresh, start=start, goal=goal, **rules))

    @rule()
    def compare_with_the_reference(self):
        query, world = self.query(), self.world
        world.has_corners, world.octile = query["moves"] != 4, query["moves"] == "octile"
        world.offsets, world.free_sides = AROUND if world.has_corners else FOUR, 2 * world.octile
        world.body = square(2) if "size" in query else disc(query.get("radius", 0))
        result = gridpath.solve(self.grid, **query)
        check_shortest(result, world, [query["start"]], [query["goal"]], query["k"])

    @rule()
    def make_a_field(self):
        query = self.query()
        del query["start"]
        self.fields = [*self.fields[-1:], (gridpath.distance_field(self.grid, **query), query)]

    @precondition(lambda self: self.fields)
    @rule(is_pickled=st.booleans())
    def read_a_field(self, is_pickled):
        (field, query), start = self.pick(self.fields), self.position()
        field = pickle.loads(pickle.dumps(field)) if is_pickled else field
        fresh = gridpath.distance_field(self.fresh(), **query)
        assert np.array_equal(field.lengths, fresh.lengths)
        assert_same(field.path_from(start), fresh.path_from(start))
        cost = gridpath.solve(self.grid, start=start, **query).cost
        assert field.costs[start] == pytest.approx(cost, rel=1e-9)

    @invariant()
    def agrees_with_a_fresh_grid(self):
        query = self.query()
        assert np.array_equal(self.grid.walls, self.world.walls)
        assert_same(gridpath.solve(self.grid, **query), gridpath.solve(self.fresh(), **query))


TestLongLivedGrid = LongLivedGrid.TestCase
TestLongLivedGrid.settings = settings(
    max_examples=settings().max_examples // 5, stateful_step_count=25
)


def test_a_cost_edit_is_seen_after_two_threads_began_at_once():
    for _ in range(20):
        costs = np.ones((300, 300))
        costs[-1, -1] = 9
        grid = Grid(costs=costs)
        gridpath.solve_many(grid, [((0, 0), (0, 2))] * 20, jobs=2)
        grid.edit([(0, 1)], cost=9)
        assert gridpath.solve(grid, goal=(0, 2)).cost == 4


def test_ctrl_c_twice_in_an_edit_leaves_no_stale_map_for_a_large_agent():
    mask = np.zeros((5, 5), bool)
    mask[2] = True
    for first in itertools.count():
        stops = []
        for second in range(first + 1, first + 14):
            grid = Grid(np.zeros((5, 5), bool))
            gridpath.solve(grid, size=2)
            stops.append(interrupt(lambda grid=grid: grid.edit(mask, wall=True), first, second))
            assert_same(gridpath.solve(grid, size=2), gridpath.solve(Grid(grid), size=2))
        if not any(stops):
            break
    assert first > 5


def test_an_undone_edit_does_not_change_the_path():
    rng = np.random.default_rng(0)
    walls = rng.random((200, 200)) < 0.1
    costs = np.where(rng.random((200, 200)) < 0.05, 5.0, 1.0)
    costs[0, 0] = 1
    grid, fresh = Grid(walls, costs=costs), Grid(walls, costs=costs)
    grid.edit([(0, 0)], cost=0)
    grid.edit([(0, 0)], cost=1)
    for start in rng.integers(100, size=(20, 2)):
        assert_same(*(gridpath.solve(g, 1, start=start, goal=start + 90) for g in (grid, fresh)))


def test_a_repeated_call_gives_the_same_path():
    grid = Grid(np.random.default_rng(0).random((30, 30, 30)) < 0.7)
    assert_same(gridpath.solve(grid, 100), gridpath.solve(grid, 100))


def test_a_field_pickled_during_another_thread_s_edit_matches_its_own_grid():
    class Pickler(pickle.Pickler):
        def reducer_override(self, value):
            if value is grid:  # The field has handed over its state, and the grid has yet to.
                editor = threading.Thread(target=grid.edit, args=([(0, 2)], True))
                editor.start()
                editor.join()
            return NotImplemented

    grid, file = Grid([[0] * 5]), io.BytesIO()
    Pickler(file).dump((gridpath.distance_field(grid), grid))
    field, copy = pickle.loads(file.getvalue())
    assert copy.walls[0, 2]
    assert field.lengths.tolist() == [[-1, -1, -1, 2, 1]]


CTRL_C_IN_SOLVE_MANY = """
import faulthandler, random, signal, numpy as np, gridpath
faulthandler.dump_traceback_later(90, exit=True)
grid, pairs, rng = gridpath.Grid(np.zeros((30, 30))), [((0, 0), (9, 9))] * 8, random.Random(0)
gridpath.solve_many(grid, pairs, jobs=3)
signal.signal(signal.SIGALRM, signal.default_int_handler)
for _ in range(3000):
    try:
        signal.setitimer(signal.ITIMER_REAL, rng.uniform(1e-5, 6e-4))
        gridpath.solve_many(grid, pairs, jobs=3)
        signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt:
        pass
grid.edit([(0, 1)], wall=True)
print("done")
"""

NO_MEMORY_FOR_A_LIMIT = """
import resource, numpy as np, gridpath
gridpath.solve(np.zeros((9, 9)), 1, limit=5, solver="dijkstra")
grid = gridpath.Grid(np.zeros((6000, 6000), bool))
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**23,) * 2)
try:
    gridpath.solve(grid, 1, goal=(2, 2), limit=5, solver="dijkstra")
except MemoryError:
    print("done")
"""


def run(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    return done.stdout or done.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a timer's signal")
def test_ctrl_c_in_solve_many_leaves_no_lock_held():
    assert run(CTRL_C_IN_SOLVE_MANY) == "done\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_a_query_with_a_limit_that_runs_out_of_memory_raises_memory_error():
    assert run(NO_MEMORY_FOR_A_LIMIT) == "done\n"
