"""`solve --problem`, and the list of judges that `solve` and `stress` both offer."""

import sys
from typing import Any

import click
from click.core import ParameterSource

from gridpath.cli import options, progress
from gridpath.cli.output import check_targets
from gridpath.cli.report import Report
from gridpath.judges import JUDGES

PROBLEMS = click.Choice(list(JUDGES))
_COMPATIBLE = "name", "problem", "solver", "path", "json", "show", "image"
_ANSWERS = {
    "length": "cells on the path, or -1",
    "steps": "moves, or -1",
    "walls": "the fewest walls",
    "found": "true or false",
}


def listing() -> str:
    """Return the table of problems that ends a command's help."""
    lines = ["\b", "Problems:"]
    for problem, judge in JUDGES.items():
        site, header = judge.title.split()[0], judge.header.replace("\n", ", ")
        given = f"{header.replace(' ', ', ')}, in JSON" if judge.method else f"{header}, the rows"
        lines.append(f"  {problem:6} {site}: {given}; print {_ANSWERS[judge.measure]}")
    return "\n".join(lines)


def solve(
    problem: str, name: str | None, solver: Any, report: Report, setup: options.Setup
) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if source is ParameterSource.COMMANDLINE and option.name not in _COMPATIBLE:
            raise click.UsageError(
                f"{option.opts[-1]} cannot go with --problem, whose judge sets the input, "
                "the rules and the answer."
            )
    from gridpath.formats.source import read_file
    from gridpath.grid import Grid
    from gridpath.judges import rules, text

    judge, name = JUDGES[problem], options.map_name(name)
    if targets := report.targets():
        check_targets(targets, name, None)
    if name == "-":
        case = text.read(judge, sys.stdin.buffer.read() if sys.stdin else b"", "stdin")
    else:
        case = text.read(judge, read_file(name), name)
    if report.needs_path:
        with progress.shown():
            best = rules.solve(judge, case, solver)
        report.write(rules.answer_of(judge, best), Grid(case.walls), best, setup)
    else:
        with progress.shown():
            answer = rules.answer(judge, case, solver)
        print(answer)
