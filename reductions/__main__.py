"""`reduce`, and `python -m reductions`: the process round a command."""

from __future__ import annotations

import os
import signal
import sys


def run() -> int:
    # A library that is being imported may turn a KeyboardInterrupt into any error, and there is nothing to tidy yet.
    if heeded := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    from reductions.cli import main

    try:
        if heeded:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        return main()
    except KeyboardInterrupt:  # a second one, while the first was being reported
        return 128 + signal.SIGINT
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


if __name__ == "__main__":
    sys.exit(run())
