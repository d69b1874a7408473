"""Suites that set gridpath beside other libraries."""

from collections import Counter
from collections.abc import Sequence

from bench import peers
from bench.answers import corners, length_ms, path_ms
from bench.capped import WRONG, Tasks, Timing, attempt
from bench.lab import Lab
from bench.measure import BenchmarkError, expect
from bench.peers import Peer, Task
from bench.table import Table, show


def add_peer(lab: Lab, table: Table, peer: Peer, tasks: Tasks, build: bool = False) -> None:
    """Add a column: on each map, the fastest of the variants that were wrong on none."""
    tried = {name: attempt(lab, variant, tasks) for name, variant in peer.variants.items()}
    honest = {name: outcomes for name, outcomes in tried.items() if WRONG not in outcomes.values()}
    faults = [
        f"{name}: {outcome} on {row}"
        for name, outcomes in tried.items()
        for row, outcome in outcomes.items()
        if outcome in (WRONG, "crashed")
    ]
    if not honest:
        raise BenchmarkError(f"{peer.name} gave wrong answers ({'; '.join(faults)})")

    wins: Counter[str] = Counter()
    for row in tasks:
        outcomes = {name: honest[name][row] for name in honest}
        timed = {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Timing)}
        if not timed:
            table.rows[row][peer.name] = ", ".join(sorted(set(map(str, outcomes.values()))))
            continue
        fastest = min(timed, key=lambda name: timed[name].search_ms)
        wins[fastest] += 1
        table.rows[row][peer.name] = timed[fastest].search_ms
        if build:
            table.rows[row][f"{peer.name} build"] = timed[fastest].build_ms
    if len(tried) > 1 and wins:
        used = ", ".join(f"`{name}` on {count}" for name, count in wins.most_common())
        left_out = f" Not counted: {'; '.join(faults)}." if faults else ""
        table.notes.append(f"{peer.name} is its fastest variant on each map: {used}.{left_out}")


def without_breaking(lab: Lab) -> Table:
    table, tasks = Table(f"A path, {lab.caption(0)} (ms)"), {}
    for case in lab.cases(0):
        expected = lab.length(case)
        table.rows[case.family] = {
            "gridpath, from an array": path_ms(lab, case, expected),
            "gridpath": path_ms(lab, case, expected, on_grid=True),
        }
        tasks[case.family] = Task(case.walls, 0, [corners(case)]), [expected]
    return add_fastest(lab, table, peers.PATH_FINDERS, tasks)


def add_fastest(lab: Lab, table: Table, rivals: Sequence[Peer], tasks: Tasks) -> Table:
    """Add a column for each peer, and compare the best of them with the column `gridpath`."""
    for peer in rivals:
        add_peer(lab, table, peer, tasks)

    lags = []
    for row in table.rows.values():
        times = [ms for peer in rivals if not isinstance(ms := row[peer.name], str)]
        row["fastest peer"] = min(times) if times else "none"
        if times:
            lags.append(float(row["gridpath"]) - min(times))
    table.compare("fastest peer", "gridpath")
    table.notes.append(
        "Each library's own form of the map, a `Grid` for gridpath, is made untimed."
    )
    if lags and max(lags) > 0:
        table.notes.append(f"gridpath is at most {show(max(lags))} ms behind the fastest peer.")
    return table


def with_breaking(lab: Lab, k: int) -> Table:
    table, tasks = Table(f"Corner to corner, {lab.caption(k)} (ms)"), {}
    for case in lab.cases(k):
        expected, tuned = lab.cpp("tuned", case)
        length, textbook = lab.cpp("textbook", case)
        expect(f"{case}: textbook C++", length, expected)
        table.rows[case.family] = {
            "gridpath": length_ms(lab, case, expected),
            "gridpath with path": path_ms(lab, case, expected),
            "tuned C++": tuned,
            "textbook C++": textbook,
        }
        tasks[case.family] = Task(case.walls, k, [corners(case)]), [expected]
    add_peer(lab, table, peers.SCIPY, tasks, build=True)
    add_peer(lab, table, peers.PYTHON, tasks)
    table.notes.append(
        "SciPy runs `breadth_first_order` on the layered graph; building that is shown apart."
    )
    return table
