"""The `gridpath` process: settings that suit a command, and that a library must not make."""

import gc
import io
import os
import signal
import sys

_LONGEST_ARGUMENT = 1 << 17  # on Linux


def run() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # An exception could land in a finaliser or inside LLVM, and be printed or lost.
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or importing NumPy starts a thread a core
    gc.set_threshold(500_000)  # imports and the compiler make many objects and little garbage
    if sys.get_int_max_str_digits():
        sys.set_int_max_str_digits(_LONGEST_ARGUMENT)  # K may be any size
    _mend_streams()

    from gridpath.cli import main

    status = main(sys.argv[1:])
    gc.freeze()  # spares the collection at exit
    sys.exit(status)


def _mend_streams() -> None:
    """Stand in for closed streams, and escape what the locale cannot spell."""
    if sys.stdout is None:  # read-only, so that losing an answer is an error
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


if __name__ == "__main__":
    run()
