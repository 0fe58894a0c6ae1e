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
    if listener := _listener.get():
        listener(status)


def showing(status: str) -> AbstractContextManager[None]:
    """Report one status in the place of whatever a part of the job has to say."""
    report(status)
    outer = _listener.get()
    return listening(outer and (lambda _: outer(status)))


def within(seconds: float | None, what: str) -> AbstractContextManager[None]:
    """Stop a job at its first report after so many seconds. The clock never steers it."""
    outer, start = _listener.get(), time.monotonic()

    def listener(status: str) -> None:
        if seconds is not None and time.monotonic() - start > seconds:
            raise UndecidedError(f"undecided after {seconds:g} s, while {what}")
        if outer:
            outer(status)

    return listening(listener)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
