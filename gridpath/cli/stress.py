from __future__ import annotations

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from gridpath.cli.output import count_text, interruptible, say

if TYPE_CHECKING:
    from gridpath.stress.judges import Case, Judge
    from gridpath.stress.verdict import Failure

PROBLEMS = ("14442", "2206", "1261", "1293")
TIME_LIMIT = 10
LARGE_TIME_LIMIT = 300  # a right solution in plain Python can take a minute on the largest map
SHRINK_SECONDS = 15


@click.command("stress", context_settings={"allow_interspersed_args": False})
@click.argument("program", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option(
    "--problem",
    type=click.Choice(PROBLEMS),
    default=PROBLEMS[0],
    show_default=True,
    help="Whose format, limits and answer to use.",
)
@click.option(
    "--maps",
    type=click.IntRange(1, 10**9),
    default=200,
    metavar="N",
    show_default=True,
    help="How many maps to try, none over 100x100.",
)
@click.option("--large", is_flag=True, help="Then try a few maps at the judge's size limit.")
@click.option(
    "--time-limit",
    type=float,
    metavar="SECONDS",
    help=f"For each run.  [default: {TIME_LIMIT}; with --large, {LARGE_TIME_LIMIT}]",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    default=1,
    metavar="S",
    show_default=True,
    help="Another seed gives other maps.",
)
def command(
    program: tuple[str, ...],
    problem: str,
    maps: int,
    large: bool,
    time_limit: float | None,
    seed: int,
) -> int:
    """Find a small map on which your solution is wrong.

    COMMAND gets each map on stdin and must print one integer. The first wrong answer, crash,
    time-out or unreadable output is shrunk and shown, and makes the status 1. No shell is used.

    \b
    Problems:
      14442  N M K, then N rows of digits; print the cells on the path, or -1
      2206   N M, then the rows; the same with K = 1
      1261   M N (columns first), then the rows; print the fewest walls
      1293   LeetCode: a JSON grid, then k on a new line; print the steps, or -1

    \b
    Example:
      gridpath stress -- python solution.py
      gridpath stress --problem 2206 --large --time-limit 2 -- ./a.out
    """
    from gridpath.stress.judges import JUDGES
    from gridpath.stress.maps import cases
    from gridpath.stress.report import report
    from gridpath.stress.shrink import shrink

    if time_limit is None:
        time_limit = LARGE_TIME_LIMIT if large else TIME_LIMIT
    elif not time_limit > 0:  # NaN too
        raise click.UsageError("--time-limit must be above 0.")
    judge = JUDGES[problem]
    with contextlib.closing(_Trials(judge, program, time_limit)) as trials:
        failure = next(filter(None, map(trials.run, cases(judge, seed, maps, large))), None)
        if failure is not None:
            trials.stage = "shrinking a failure"
            seconds = max(SHRINK_SECONDS, time_limit)
            failure, is_finished = shrink(judge, failure, trials.run, seconds)
    if failure is None:
        more = "" if large else " --large adds maps at the judge's size limit."
        print(
            f"No counterexample in {count_text(trials.count, 'map')} ({judge.title}); "
            f"the slowest run took {trials.slowest:.2f} s.{more}"
        )
        return 0
    print(report(judge, failure, time_limit))
    if not is_finished:
        say("shrinking stopped at its limit, so a smaller map may fail too")
    return 1


class _Trials:
    """Runs the program on one case after another, and shows progress on a terminal."""

    def __init__(self, judge: Judge, program: tuple[str, ...], time_limit: float) -> None:
        self.judge, self.program, self.time_limit = judge, program, time_limit
        self.stage, self.count, self.slowest = "searching", 0, 0.0

    def run(self, case: Case) -> Failure | None:
        from gridpath.stress.process import execute
        from gridpath.stress.verdict import mark

        self.count += 1
        self._show("{}: run {}, {}x{}".format(self.stage, self.count, *case.walls.shape))
        with interruptible(), _terminable():
            run = execute(self.program, self.judge.text(case), self.time_limit)
        self.slowest = max(self.slowest, run.seconds)
        return mark(self.judge, case, run)

    def close(self) -> None:
        self._show("")

    def _show(self, text: str) -> None:
        if sys.stderr is not None and sys.stderr.isatty():
            print(f"\r{text:50}\r", end="", file=sys.stderr, flush=True)


@contextlib.contextmanager
def _terminable() -> Iterator[None]:
    """Tidy up after `kill` or a closed terminal too: neither reaches the program's own group."""
    is_main = threading.current_thread() is threading.main_thread()
    names = ("SIGTERM", "SIGHUP") if is_main else ()
    numbers = [
        number
        for number in signal.Signals
        if number.name in names and signal.getsignal(number) is signal.SIG_DFL
    ]
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
