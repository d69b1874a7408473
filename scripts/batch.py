#!/usr/bin/env python3
"""Solve every map in a folder and print a CSV row for each. Copy this script and adapt it."""

import argparse
import csv
import sys
from pathlib import Path

import gridpath


def as_text(text: str) -> str:
    """Stop a spreadsheet from running a name such as `=cmd()`."""
    text = text.encode(errors="backslashreplace").decode()
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--k", type=int, help="walls that may be broken (default: each file's)")
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")

    table, status = csv.writer(sys.stdout), 0
    table.writerow(["map", "k", "length", "walls", "error"])
    for path in sorted(arguments.folder.glob("*.txt")):
        try:
            result = gridpath.solve(gridpath.load(path), arguments.k)
            table.writerow([as_text(str(path)), result.k, result.length, result.walls, ""])
        except (gridpath.GridError, OSError) as error:
            table.writerow([as_text(str(path)), "", "", "", as_text(str(error))])
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
