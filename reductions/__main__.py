"""`reduce`, and `python -m reductions`: the process round a command."""

from __future__ import annotations

import os
import signal
import sys


class TerminatedError(BaseException):
    """No `except` on the way may take it for a failure of its own."""


def _terminate(number: int, _: object) -> None:
    """An exit that unwinds, so that workers are stopped and unfinished files removed."""
    raise TerminatedError(128 + number)


def run() -> int:
    # A library that is being imported may turn a KeyboardInterrupt into any error, and there is nothing to tidy yet.
    if heeded := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    from reductions.cli import main

    try:
        if heeded:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
            signal.signal(signal.SIGTERM, _terminate)
        return main()
    except TerminatedError as error:
        return int(error.args[0])
    except KeyboardInterrupt:  # a second one, while the first was being reported
        return 128 + signal.SIGINT
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.SIG_IGN)


if __name__ == "__main__":
    sys.exit(run())
