"""Run a program, and end its stderr with its milliseconds and peak bytes.

A child's `ru_maxrss` starts from its parent's peak. So the parent is this bare interpreter, of
under 10 MB, and not the benchmark with all its maps.
"""

import os
import sys
import time

if __name__ == "__main__":
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
    ms = (time.perf_counter() - began) * 1e3
    if status:
        sys.exit(f"status {os.waitstatus_to_exitcode(status)}")
    print(f"\n{ms} {usage.ru_maxrss * (1 if sys.platform == 'darwin' else 1024)}", file=sys.stderr)
