"""Long jobs say where they are. Nobody listens unless the command line or the caller asks to."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from reductions.support.errors import UndecidedError

Listener = Callable[[str], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class Urgent(str):
    """A status to show at once: a library is about to hold the interpreter, so no timer could show it later."""


def report(status: str) -> None:
    """Tell the listener, if there is one, what the job is doing. It may raise an error to stop the job."""
    if listener := _listener.get():
        listener(status)


def showing(status: str) -> AbstractContextManager[None]:
    """Report one status in the place of whatever a part of the job has to say."""
    report(status)
    outer = _listener.get()
    return listening((lambda _: outer(status)) if outer else None)


def within(seconds: float | None, what: str) -> AbstractContextManager[None]:
    """Stop a job with `UndecidedError` at its first report after so many seconds. The clock never steers it.

    `what` says what the job does, such as "compiling". None is no limit.
    """
    outer = _listener.get()
    start = time.monotonic()

    def listener(status: str) -> None:
        if seconds is not None and time.monotonic() - start > seconds:
            raise UndecidedError(f"undecided after {seconds:g} s, while {what}")
        if outer:
            outer(status)

    return listening(listener)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send the reports of a `with` block to this listener alone, or with None to nobody."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
