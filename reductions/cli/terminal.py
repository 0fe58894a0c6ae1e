"""Printing. Results go to standard output, everything else to standard error, and progress only to a terminal."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from reductions.support import progress
from reductions.support.errors import InputError, printable

if TYPE_CHECKING:
    from rich.status import Status

_QUIET_SECONDS = 1
_COLOURS = {"error": "red", "warning": "yellow"}


class _Spinner:
    """The line of progress. It appears after a second, even in a long step, and makes way for any other output."""

    def __init__(self) -> None:
        self._text = ""
        self._status: Status | None = None
        self._timer: threading.Timer | None = None
        self._since = time.monotonic()

    def update(self, text: str) -> None:
        self._text = printable(text).replace("[", "\\[")  # a name is no markup
        if isinstance(text, progress.Urgent):
            self.clear()
            self._show()
        elif self._status:
            self._status.update(self._text)
        elif not self._timer:
            self._timer = threading.Timer(self._since + _QUIET_SECONDS - time.monotonic(), self._show)
            self._timer.start()

    def _show(self) -> None:
        from rich.console import Console

        status = Console(stderr=True).status(self._text)
        status.start()
        status.update(spinner="dots")  # which draws it now
        self._status = status

    def clear(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if self._status:
            self._status.stop()
        self._status = self._timer = None
        self._since = time.monotonic()


_spinner = _Spinner()


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show the progress that the block reports, if standard error is a terminal."""
    _spinner.clear()
    is_terminal = sys.stderr and sys.stderr.isatty()
    try:
        with progress.listening(_spinner.update if is_terminal else lambda _: None):
            yield
    finally:
        _spinner.clear()


def complain(level: str, message: str) -> None:
    """Print a message on standard error, after its `level` in colour: "error", "warning", or empty for none."""
    prefix = click.style(f"{level}: ", fg=_COLOURS[level], bold=True) if level else ""
    note(message, prefix)


def note(message: str, prefix: str = "") -> None:
    """Print a remark on standard error."""
    _spinner.clear()
    click.echo(prefix + printable(message), err=True, color=False if os.environ.get("NO_COLOR") else None)


def say(text: str) -> None:
    """Print a result on standard output, with a line end."""
    emit([printable(text).encode(errors="replace") + b"\n"])


def emit(chunks: Iterable[bytes]) -> None:
    """Write bytes to standard output as they are."""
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
