from __future__ import annotations

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from gridpath.cli.judge import PROBLEMS, listing
from gridpath.cli.output import check_writable, count_text, interruptible, say
from gridpath.errors import naming
from gridpath.judges import JUDGES, Judge

if TYPE_CHECKING:
    from gridpath.judges.cases import Case
    from gridpath.stress.verdict import Failure

USUAL_PROBLEM = "14442"
TIME_LIMIT = 10
LARGE_TIME_LIMIT = 300  # a right solution in plain Python can take a minute on the largest map
SHRINK_SECONDS = 15


@click.command("stress", epilog=listing(), context_settings={"allow_interspersed_args": False})
@click.argument("program", metavar="[-- COMMAND...]", nargs=-1)
@click.option(
    "--problem",
    type=PROBLEMS,
    metavar="P",
    help=f"Whose format, limits and answer to use.  [default: {USUAL_PROBLEM}]",
)
@click.option(
    "--leetcode",
    type=click.Path(readable=False),
    metavar="FILE",
    help="In place of COMMAND, a Python class Solution. Its method tells the problem.",
)
@click.option(
    "--save", type=click.Path(readable=False), metavar="FILE", help="Write the failing input here."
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
    problem: str | None,
    leetcode: str | None,
    save: str | None,
    maps: int,
    large: bool,
    time_limit: float | None,
    seed: int,
) -> int:
    """Find a small map on which your solution is wrong.

    COMMAND gets each map on stdin and must print the answer. The first wrong answer, crash,
    time-out or unreadable output is shrunk and shown, and makes the status 1. No shell is used.

    \b
    Examples:
      gridpath stress -- python solution.py
      gridpath stress --problem 2206 --large --time-limit 2 -- ./a.out
      gridpath stress --leetcode solution.py --save failing.txt
    """
    from gridpath.judges import text
    from gridpath.stress.leetcode import pasted_class
    from gridpath.stress.maps import cases
    from gridpath.stress.report import report
    from gridpath.stress.shrink import shrink

    if time_limit is None:
        time_limit = LARGE_TIME_LIMIT if large else TIME_LIMIT
    elif not time_limit > 0:  # NaN too
        raise click.UsageError("--time-limit must be above 0.")
    if bool(program) == (leetcode is not None):
        raise click.UsageError("Give either -- COMMAND or --leetcode FILE.")
    if leetcode is not None:
        program, problem = _leetcode_command(leetcode, problem)
    if save is not None:
        _check_save(save, program)
    judge = JUDGES[problem or USUAL_PROBLEM]
    with contextlib.closing(_Trials(judge, program, time_limit)) as trials:
        failure = next(filter(None, map(trials.run, cases(judge, seed, maps, large))), None)
        if failure is not None:
            trials.stage = "shrinking a failure"
            seconds = max(SHRINK_SECONDS - failure.run.seconds, time_limit)
            failure, is_finished = shrink(judge, failure, trials.run, seconds)
    if failure is None:
        more = "" if large else " --large adds maps at the judge's size limit."
        print(
            f"No counterexample in {count_text(trials.count, 'map')} ({judge.title}); "
            f"the slowest run took {trials.slowest:.2f} s.{more}"
        )
        return 0
    try:
        print(report(judge, failure, time_limit, is_method=leetcode is not None))
    finally:  # even if the reader of a pipe has left
        if save is not None:
            with naming(save), open(save, "wb") as file:
                file.write(text.write(judge, failure.case).encode())
    if leetcode is None and not failure.run.stdout and (file_name := pasted_class(program)):
        say(f"{file_name} only defines a class; run it with --leetcode {file_name}")
    if not is_finished:
        say("shrinking stopped at its limit, so a smaller map may fail too")
    return 1


def _leetcode_command(file: str, problem: str | None) -> tuple[tuple[str, ...], str]:
    from gridpath.stress import leetcode

    if problem not in (None, *leetcode.PROBLEMS):
        choices = ", ".join(leetcode.PROBLEMS)
        raise click.UsageError(f"--leetcode is for the problems {choices}, and not {problem}.")
    return leetcode.command_for(file, problem)


def _check_save(target: str, program: tuple[str, ...]) -> None:
    from gridpath.formats.guard import STDOUT, check_outputs
    from gridpath.stress.saving import named_by

    if target in ("", "-"):
        raise click.UsageError("--save needs a file's name.")
    check_outputs([target], named_by(program))
    check_outputs([target, STDOUT])
    check_writable(target)


class _Trials:
    """Runs the program on one case after another, and shows progress on a terminal."""

    def __init__(self, judge: Judge, program: tuple[str, ...], time_limit: float) -> None:
        self.judge, self.program, self.time_limit = judge, program, time_limit
        self.stage, self.count, self.slowest = "searching", 0, 0.0

    def run(self, case: Case) -> Failure | None:
        from gridpath.judges import text
        from gridpath.stress.process import execute
        from gridpath.stress.verdict import mark

        self.count += 1
        self._show("{}: run {}, {}x{}".format(self.stage, self.count, *case.walls.shape))
        with interruptible(), _terminable():
            run = execute(self.program, text.write(self.judge, case), self.time_limit)
        self.slowest = max(self.slowest, run.seconds)
        return mark(self.judge, case, run)

    def close(self) -> None:
        self._show("")

    def _show(self, text: str) -> None:
        if sys.stderr is not None and sys.stderr.isatty():
            print(f"\r{text:50}\r", end="", file=sys.stderr, flush=True)


@contextlib.contextmanager
def _terminable() -> Iterator[None]:
    """Exit cleanly on `kill` or a closed terminal, since the tested program sees neither."""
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
