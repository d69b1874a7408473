from __future__ import annotations

import contextlib
import itertools
import re
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from gridpath.cli import options
from gridpath.cli.output import count_text, interruptible, say
from gridpath.errors import GridError, quote

if TYPE_CHECKING:
    from gridpath.batching.run import Run
    from gridpath.batching.work import Outcome


@click.command("batch")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False)
)
@click.option(
    "-k", "--k", metavar="K", help="Also a list or range, such as 0,1,5 or 0..10: a row for each."
)
@click.option(
    "--out", type=click.Path(), metavar="FILE", help="CSV, or JSON Lines if it ends in .jsonl."
)
@click.option("--images", type=click.Path(), metavar="DIR", help="Draw a picture for each row.")
@click.option(
    "--resume", is_flag=True, help="Finish an output that was cut short, and redo changed maps."
)
@click.option("--force", is_flag=True, help="Replace an output that exists.")
@click.option(
    "-j", "--jobs", type=int, metavar="N", help="Processes to use.  [default: one a core]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--path", "with_path", is_flag=True, help="Add a column with the path.")
@options.waypoints_option
@click.option(
    "--json", "is_json", is_flag=True, help="Write JSON Lines, whatever the output's name."
)
@click.option(
    "--steps", is_flag=True, expose_value=False, help="Changes nothing: each row has both counts."
)
@options.solver_option
@options.closest_option
@options.turn_options
@options.search_options
@options.setup_options
def command(
    paths: tuple[str, ...],
    k: str | None,
    out: str | None,
    images: str | None,
    resume: bool,
    force: bool,
    jobs: int | None,
    scheduler: str | None,
    with_path: bool,
    waypoints: bool,
    is_json: bool,
    solver: str,
    setup: options.Setup,
) -> int:
    """Solve every map in some files, folders and globs.

    Writes a row for each map and each K. A bad map becomes a row with its error, and makes the
    status 1.

    \b
    Example:
      gridpath batch maps --k 0..3 --out results.csv --resume
    """
    from gridpath.batching.run import Run, make_task
    from gridpath.queries.many import job_count

    if resume and out is None:
        raise click.UsageError("--resume needs --out.")
    began, jobs = time.perf_counter(), job_count(jobs)
    query, routes = (
        {"solver": solver, **setup.rules},
        ["path"] * with_path + ["waypoints"] * waypoints,
    )
    task = make_task(_budgets(k), setup.reading, query, setup.load_costs(), setup.world, routes)
    run = Run(task, paths, out, images, setup.costs, streams=(1, 2))
    with interruptible(), contextlib.ExitStack() as stack:
        executor = None
        if scheduler is not None:
            from gridpath.batching.cluster import connect

            executor, threads = stack.enter_context(connect(scheduler))
            if not threads:
                say("the cluster has no workers yet")
            jobs = max(jobs, threads)
        if out is not None:
            stack.enter_context(
                run.writing(is_json or out.lower().endswith(".jsonl"), resume, force)
            )
        outcomes = stack.enter_context(contextlib.closing(run.outcomes(jobs, executor)))
        shown = _printed(run, outcomes, is_json) if out is None else outcomes
        noted = _follow(run, shown, hidden=out is None and sys.stdout.isatty())
    _summarise(run, noted, time.perf_counter() - began)
    return 1 if run.failures else 0


def _budgets(text: str | None) -> Iterable[int] | None:
    if text is None:
        return None
    parts = [re.fullmatch(r" *([0-9]+)(?:\.\.([0-9]+))? *", part) for part in text.split(",")]
    try:
        ranges = [range(int(part[1]), int(part[2] or part[1]) + 1) for part in parts if part]
    except ValueError:  # more digits than this Python will read
        ranges = []
    if len(ranges) < len(parts) or not all(ranges):
        raise GridError(
            f"--k {quote(text)} must be from 0 up, and written like 3 or 0,1,5 or 0..10"
        )
    return itertools.chain(*ranges)


def _printed(run: Run, outcomes: Iterator[Outcome], is_json: bool) -> Iterator[Outcome]:
    from gridpath.batching.results_table import Table

    table = Table(run.task.columns, is_json, sys.stdout.isatty())
    sys.stdout.buffer.write(table.header)
    sys.stdout.flush()  # before any worker is forked with it still in the buffer
    for outcome in outcomes:
        sys.stdout.buffer.write(table.encode(outcome.rows))
        sys.stdout.flush()
        yield outcome


def _follow(run: Run, outcomes: Iterator[Outcome], hidden: bool) -> tuple[int, str]:
    """Show progress on a terminal. Return how many maps had notes, and the first of them."""
    count, first, hidden = 0, "", hidden or not sys.stderr.isatty()
    total = len(run.names)
    with click.progressbar(
        length=total,
        file=sys.stderr,
        hidden=hidden,
        show_pos=True,
        update_min_steps=1 + total // 1000,
    ) as bar:
        bar.update(run.resumed)
        for outcome in outcomes:
            if outcome.has_notes:
                count, first = count + 1, first or outcome.name
            bar.update(1)
    return count, first


def _summarise(run: Run, noted: tuple[int, str], seconds: float) -> None:
    parts = [f"{count_text(len(run.names), 'map')} in {seconds:.1f} s"]
    if run.pathless:
        parts.append(f"{run.pathless} with no path")
    parts.append(f"{run.failures} failed")
    if run.undrawn:
        parts.append(f"{run.undrawn} could not be drawn")
    if run.resumed:
        parts.append(f"{run.resumed} done earlier")
    if run.dropped:
        parts.append(f"dropped the rows of {count_text(run.dropped, 'deleted map')}")
    if run.passed_over:
        parts.append(f"passed over {count_text(run.passed_over, 'other file')}")
    if noted[0]:
        say(
            f"something was skipped or assumed in {count_text(noted[0], 'map')}; "
            f"gridpath info shows what, as for {noted[1]}"
        )
    say(", ".join(parts))
