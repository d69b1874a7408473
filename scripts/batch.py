#!/usr/bin/env python3
"""Solve every map in a folder and print a CSV row for each. Copy this script and adapt it."""

import argparse
import csv
import sys

import gridpath

COLUMNS = ["map", "k", "length", "walls", "error"]
MOST_BUDGETS = 100_000


def as_text(value: object) -> object:
    """Stop a spreadsheet from running a name such as `=cmd()`, or a terminal acting on one."""
    if not isinstance(value, str):
        return value
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in value)
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text


def budgets(text: str) -> list[int]:
    """Read a number, a list or a range, such as 3 or 0,1,5 or 0..10."""
    found: list[int] = []
    for part in text.split(","):
        first, dots, last = part.partition("..")
        span = range(int(first), int(last if dots else first) + 1)
        if not span or span[MOST_BUDGETS:]:
            raise ValueError(text)
        found += span
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument(
        "--k", type=budgets, help="walls to break, as 3 or 0,1,5 or 0..3 (default: each file's)"
    )
    arguments = parser.parse_args()
    try:
        rows = gridpath.batch(arguments.folder, arguments.k)
    except gridpath.GridError as error:
        parser.exit(2, f"{as_text(str(error))}\n")

    table, status = csv.writer(sys.stdout, lineterminator="\n"), 0
    table.writerow(COLUMNS)
    for row in rows:
        table.writerow([as_text(row[column]) for column in COLUMNS])
        if row["error"]:
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
