#!/usr/bin/env python3
"""Time gridpath beside two C++ programs and other libraries, and print Markdown tables.

Every answer is checked, and a wrong one ends the run with status 1. Needs g++ and a POSIX system.
The peers and the chart need the extra: pip install -e '.[bench]'
"""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from bench import chart, machine
from bench.lab import Lab
from bench.measure import BenchmarkError
from bench.suites import CHARTED, SUITES

SMALLEST_SIZE = 20


def parse(words: Sequence[str]) -> argparse.Namespace:
    listing = "".join(f"\n  {name:11} {suite.about}" for name, suite in SUITES.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"suites:{listing}\n\nexample:\n  scripts/benchmark.py length path --size 200",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help="default: all")
    add("--size", type=int, default=1000, help="the usual side; other shapes scale with it (1000)")
    add("--seed", type=int, default=1, help="for the maps and the ends (1)")
    add("--repeats", type=int, default=5, help="time at most this many runs a turn (5)")
    add("--cap-seconds", type=int, default=60, help="for one peer on one map (60)")
    add("--cap-mb", type=int, default=4096, help="a peer's address space (4096)")
    add("--chart", type=Path, metavar="FILE", help=f"draw {CHARTED} to a .svg or .png file")
    add("--build", type=Path, default=Path(__file__).parent.parent / "build/bench", metavar="DIR")
    options = parser.parse_args(words)

    for name in options.suites:
        if name not in SUITES:
            parser.error(f"there is no suite {name!r}; choose {', '.join(SUITES)}")
    least = {"size": SMALLEST_SIZE, "seed": 0, "repeats": 1, "cap_seconds": 1, "cap_mb": 1}
    for name, value in least.items():
        if getattr(options, name) < value:
            parser.error(f"--{name.replace('_', '-')} must be at least {value}")
    options.suites = options.suites or list(SUITES)
    if options.chart:  # checked now, and not after the long wait
        if options.chart.suffix not in (".svg", ".png") or not options.chart.parent.is_dir():
            parser.error("--chart must name a .svg or .png file in a folder that exists")
        if not find_spec("matplotlib"):
            parser.error("--chart needs matplotlib")
        options.suites.append(CHARTED)
    return options


def main(words: Sequence[str]) -> int:
    options = parse(words)
    lab = Lab(
        options.size,
        options.seed,
        options.repeats,
        options.cap_seconds,
        options.cap_mb,
        options.build.resolve(),
    )
    print(machine.describe())
    print(f"Seed {lab.seed}. Times are the best of up to {lab.repeats} runs a turn.", flush=True)
    for name in dict.fromkeys(options.suites):
        try:
            table = SUITES[name].run(lab)
        except BenchmarkError as error:
            print(f"benchmark: {name}: {error}", file=sys.stderr)
            return 1
        print(f"\n{table.markdown()}", flush=True)
        if options.chart and name == CHARTED:
            chart.draw(table, options.chart)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
