"""Results go to standard output. Everything else goes to standard error, and progress only to a terminal."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from reductions import progress

if TYPE_CHECKING:
    from rich.status import Status

_QUIET_SECONDS = 1
_COLOURS = {"error": "red", "warning": "yellow"}


class _Spinner:
    """Appears once work has taken a second, and makes way for any other output."""

    def __init__(self) -> None:
        self.status: Status | None = None
        self.since = time.monotonic()

    def update(self, text: str) -> None:
        if self.status:
            self.status.update(text)
        elif time.monotonic() - self.since > _QUIET_SECONDS:
            from rich.console import Console

            self.status = Console(stderr=True).status(text)
            self.status.start()

    def clear(self) -> None:
        if self.status:
            self.status.stop()
        self.status, self.since = None, time.monotonic()


_spinner = _Spinner()


@contextmanager
def showing_progress() -> Iterator[None]:
    _spinner.clear()
    try:
        with progress.listening(_spinner.update if sys.stderr.isatty() else lambda _: None):
            yield
    finally:
        _spinner.clear()


def complain(level: str, message: str) -> None:
    prefix = click.style(f"{level}: ", fg=_COLOURS[level], bold=True) if level else ""
    note(prefix + message)


def note(message: str) -> None:
    _spinner.clear()
    click.echo(message, err=True, color=False if os.environ.get("NO_COLOR") else None)


def say(text: str) -> None:
    emit([text.encode(errors="replace") + b"\n"])


def emit(chunks: Iterable[bytes]) -> None:
    _spinner.clear()
    try:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
