"""The `quadpass` command, which is also `python -m quadpass`."""

import os
import signal
import sys

from . import _native


def main() -> int:
    """Runs the command on the process's arguments, and returns its exit code."""
    # The command handles Ctrl-C itself, and would pass it on to Python's handler as well.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # As in any Rust program: a file that took the number of a closed stream would get its output.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    # With -P, no file in the current folder is taken for the package.
    return _native.command(["quadpass", *sys.argv[1:]], [sys.executable, "-P", "-m", "quadpass"])


if __name__ == "__main__":
    sys.exit(main())
