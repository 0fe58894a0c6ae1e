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
from reductions.errors import InputError, printable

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
            self.status.update(printable(text).replace("[", "\\["))  # a name is no markup
        elif time.monotonic() - self.since > _QUIET_SECONDS:
            from rich.console import Console

            self.status = Console(stderr=True).status("")
            self.status.start()
            self.update(text)

    def clear(self) -> None:
        if self.status:
            self.status.stop()
        self.status, self.since = None, time.monotonic()


_spinner = _Spinner()


@contextmanager
def showing_progress() -> Iterator[None]:
    _spinner.clear()
    try:
        with progress.listening(_spinner.update if sys.stderr and sys.stderr.isatty() else lambda _: None):
            yield
    finally:
        _spinner.clear()


def complain(level: str, message: str) -> None:
    prefix = click.style(f"{level}: ", fg=_COLOURS[level], bold=True) if level else ""
    note(message, prefix)


def note(message: str, prefix: str = "") -> None:
    _spinner.clear()
    click.echo(prefix + printable(message), err=True, color=False if os.environ.get("NO_COLOR") else None)


def say(text: str) -> None:
    emit([printable(text).encode(errors="replace") + b"\n"])


def emit(chunks: Iterable[bytes]) -> None:
    _spinner.clear()
    if sys.stdout is None:
        if any(chunks):
            raise InputError("cannot write the output: standard output is closed")
        return
    try:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
