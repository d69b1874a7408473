"""A grid stays whole and usable through Ctrl-C, forks and other threads' edits."""

import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import gridpath

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

INTERRUPTED = """
import faulthandler, signal, numpy as np, gridpath
faulthandler.dump_traceback_later(60, exit=True)
grid, doors = gridpath.Grid(np.zeros((2, 40))), [(r, c) for r in (0, 1) for c in (5, 15, 25)]
still = gridpath.distance_field(np.zeros((2, 5000)))

def turn():
    for wall in (True, False):
        gridpath.solve(grid, 9), gridpath.solve(grid, 0, moves="octile"), grid.walls
        grid.edit(doors, wall=wall)
    still.path_from((0, 0))

turn()
signal.signal(signal.SIGALRM, signal.default_int_handler)
for attempt in range(600):
    try:
        signal.setitimer(signal.ITIMER_REAL, 1e-5 + attempt * 7e-7)
        while True:
            turn()
    except KeyboardInterrupt:
        walls = int(grid.walls.sum())
        assert walls in (0, 6), walls
        assert gridpath.solve(grid, 9).walls == walls // 2
        assert gridpath.solve(grid, 0, moves="octile").found == (not walls)
        assert still.path_from((0, 0)).length == 5001
print("whole")
"""

FORKED = """
import os, signal, sys, threading, time, warnings, numpy as np, gridpath
warnings.simplefilter("ignore", DeprecationWarning)
grid, solve, done = gridpath.Grid(np.zeros((300, 300))), gridpath.solve, threading.Event()

def ask():
    while not done.is_set():
        solve(grid, solver="bfs")

def fork():
    if not (child := os.fork()):
        signal.alarm(40)
        grid.edit([(0, 1)], wall=True)
        os._exit(solve(grid, solver="bfs").length != 599)
    return os.waitpid(child, 0)[1]

threading.Thread(target=ask).start()
while "numba" not in sys.modules:
    time.sleep(0.01)
statuses = [fork()]  # while the other thread compiles
solve(grid, solver="bfs")
statuses += [fork() for _ in range(3)]  # and while it searches
done.set()
print(statuses)
"""


def run(code, **env):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | env
    )
    return done.stdout, done.stderr


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
def test_ctrl_c_at_any_moment_leaves_no_lock_held_and_no_edit_half_made():
    assert run(INTERRUPTED)[0] == "whole\n"


@needs_fork
def test_a_child_forked_while_another_thread_works(tmp_path):
    assert run(FORKED, GRIDPATH_CACHE_DIR=str(tmp_path)) == ("[0, 0, 0, 0]\n", "")


def test_a_pickle_holds_all_of_an_edit_or_none():
    grid, done = gridpath.Grid(np.zeros((1, 3000)), np.zeros((1, 3000))), threading.Event()
    doors = [(0, column) for column in range(3000)]

    def toggle():
        while not done.is_set():
            grid.edit(doors, wall=True)
            grid.edit(doors, wall=False)

    editor, counts, interval = threading.Thread(target=toggle), set(), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    editor.start()
    try:
        while len(counts) < 2:
            counts |= {int(pickle.loads(pickle.dumps(grid)).walls.sum()) for _ in range(50)}
    finally:
        done.set()
        editor.join()
        sys.setswitchinterval(interval)
    assert counts == {0, 3000}


def test_drawing_an_unpickled_result_changes_no_solver():
    cells = [[0, 1, 0]]
    grid, result = gridpath.Grid(cells), pickle.loads(pickle.dumps(gridpath.solve(cells)))
    gridpath.draw(grid, result)
    assert gridpath.solve(grid, 1, solver="sweep").length == 3
