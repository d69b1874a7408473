"""The `gridpath` process: settings that suit a command, and that a library must not make."""

import gc
import os
import signal
import sys


def run() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # An exception could land in a finaliser or inside LLVM, and be printed or lost.
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or importing NumPy starts a thread a core
    gc.set_threshold(500_000)  # imports and the compiler make many objects and little garbage

    from gridpath.cli import main

    status = main(sys.argv[1:])
    gc.freeze()  # spares the collection at exit
    sys.exit(status)


if __name__ == "__main__":
    run()
