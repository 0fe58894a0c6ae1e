"""The entry point of `reduce` and `python -m reductions`. It handles signals, and leaves the rest to `cli`."""

from __future__ import annotations

import os
import signal
import sys

_SIGNALLED = 128  # as in a shell, the exit code after a signal is this plus the signal's number


class TerminatedError(BaseException):
    """Raised on SIGTERM, with the exit code. It is no `Exception`, so that no handler of failures catches it."""


def _terminate(number: int, _: object) -> None:
    """Exit by unwinding the stack, so that workers are stopped and unfinished files removed."""
    raise TerminatedError(_SIGNALLED + number)


def run() -> int:
    """Run the command in `sys.argv`, and return its exit code. A signal that the parent ignores stays ignored."""
    # A library that is being imported may turn a KeyboardInterrupt into any error, and there is nothing to tidy yet.
    heeds_ctrl_c = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if heeds_ctrl_c:
        signal.signal(signal.SIGINT, lambda number, _: os._exit(_SIGNALLED + number))
    from reductions.cli import main

    try:
        if heeds_ctrl_c:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
            signal.signal(signal.SIGTERM, _terminate)
        return main()
    except TerminatedError as error:
        return int(error.args[0])
    except KeyboardInterrupt:  # a second one, while the first was being reported
        return _SIGNALLED + signal.SIGINT
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.SIG_IGN)


if __name__ == "__main__":
    sys.exit(run())
