#!/usr/bin/env python3
"""Time gridpath beside tuned C++ and other libraries, and print Markdown tables.

Every answer is checked, and a wrong one ends the run with status 1. Needs g++ and a POSIX system.
The peers and the chart need the extra: pip install -e '.[bench]'
"""

import argparse
import sys
import textwrap
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from bench import chart, machine, real_maps
from bench.lab import Lab
from bench.measure import BenchmarkError
from bench.suites import CHARTED, COLUMNS, ON_REQUEST, SUITES

SMALLEST_SIZE = 20
NAMED = SUITES | COLUMNS
EPILOG = """suites:
{}

The real maps are not part of gridpath. Their folder holds Moving AI maps (NAME.map.gz) and a
queries.tsv with the columns map, start, goal and octile_cost. A position is ROW,COLUMN.

examples:
  scripts/benchmark.py --maps maps --chart docs/speed.svg
  scripts/benchmark.py length path --size 200"""


def listing() -> str:
    lines = []
    for name, suite in SUITES.items():
        lines.append(f"  {name:11} {suite.about}")
        if columns := [column for column, part in COLUMNS.items() if part.about == name]:
            text, indent = f"or one column: {' '.join(columns)}", " " * 14
            lines += textwrap.wrap(
                text, 90, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
            )
    return "\n".join(lines)


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=EPILOG.format(listing()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"default: all but {', '.join(ON_REQUEST)}")
    add("--maps", type=Path, metavar="FOLDER", help="without it, the real suites are left out")
    add("--size", type=int, default=1000, help="the usual side; other shapes scale with it (1000)")
    add("--seed", type=int, default=1, help="for the maps and the ends (1)")
    add("--repeats", type=int, default=5, help="the most runs in a row on a generated map (5)")
    add(
        "--chart",
        type=Path,
        metavar="FILE",
        help=f"draw the suite {CHARTED} to a .svg or .png file",
    )
    add("--build", type=Path, default=Path(__file__).parent.parent / "build/bench", metavar="DIR")
    options = parser.parse_args(words)

    for name in options.suites:
        if name not in NAMED:
            parser.error(f"there is no suite {name!r}; choose {', '.join(SUITES)}")
        if NAMED[name].needs_maps and not options.maps:
            parser.error(f"the suite {name} needs --maps FOLDER")
    least = {"size": SMALLEST_SIZE, "seed": 0, "repeats": 1}
    for name, value in least.items():
        if getattr(options, name) < value:
            parser.error(f"--{name} must be at least {value}")
    able = [name for name, suite in SUITES.items() if options.maps or not suite.needs_maps]
    options.suites = options.suites or [name for name in able if name not in ON_REQUEST]
    if options.chart:  # checked now, and not after the long wait
        if options.chart.suffix not in (".svg", ".png") or not options.chart.parent.is_dir():
            parser.error("--chart must name a .svg or .png file in a folder that exists")
        if not options.maps:
            parser.error("--chart draws the real maps, so it needs --maps FOLDER")
        if not find_spec("matplotlib"):
            parser.error("--chart needs matplotlib")
        options.suites.append(CHARTED)
    return options


def main(words: Sequence[str]) -> int:
    options = parse(words)
    try:
        maps = real_maps.read(options.maps) if options.maps else []
    except BenchmarkError as error:
        print(f"benchmark: {error}", file=sys.stderr)
        return 2
    lab = Lab(options.size, options.seed, options.repeats, options.build.resolve(), maps)
    print(f"{machine.describe()}\nSeed {lab.seed}. Each time is the best of its runs.", flush=True)
    for name in dict.fromkeys(options.suites):
        try:
            table = NAMED[name].run(lab)
        except BenchmarkError as error:
            print(f"benchmark: {name}: {error}", file=sys.stderr)
            return 1
        print(f"\n{table.markdown()}", flush=True)
        if options.chart and name == CHARTED:
            chart.draw(table, maps, options.chart)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
