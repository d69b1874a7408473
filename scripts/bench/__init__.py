"""The parts of `scripts/benchmark.py`. `suites.SUITES` lists what it can run."""
