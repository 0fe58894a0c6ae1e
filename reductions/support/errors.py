"""The package's errors, and helpers for wording them.

Each message is complete as it stands, and `status` is the command line's exit code.
"""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Sequence
from decimal import Decimal

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class ReductionsError(Exception):
    """The base of every error that this package raises on purpose.

    Attributes:
        status: the command line's exit code for it.
    """

    status = 2


class InputError(ReductionsError, ValueError):
    """The input is bad. The message starts with the place of the fault, where it has one.

    Args:
        cause: what is wrong.
        source: the name of the file or other input.
        line: counted from 1, or 0 if there is none. It is kept as an attribute.
        column: likewise.
        advice: the end of the message, with its own punctuation, which names an option that would help. The attribute
            `without_advice` has the message without it, for a user who has no command line.
    """

    def __init__(self, cause: str, source: str = "", line: int = 0, column: int = 0, advice: str = "") -> None:
        self.without_advice = located(cause, source, line, column)
        super().__init__(self.without_advice + advice)
        self.line, self.column = line, column


class TooLargeError(InputError):
    """The input or the board is over a stated limit."""


class WrongTypeError(InputError, TypeError):
    """A function of the API was given the wrong kind of thing."""


class NotPlanarError(InputError):
    """A planar formula was required."""


class RejectedError(ReductionsError, ValueError):
    """The answer is no: an assignment is not a model, or a filled board is not a solution."""

    status = 1


class UndecidedError(ReductionsError, TimeoutError):
    """The time or the steps ran out before there was an answer."""

    status = 3


class InputWarning(UserWarning):
    """The input was read, but something in it looks unintended."""


def located(cause: str, source: str = "", line: int = 0, column: int = 0) -> str:
    """A message with its place in front, as far as that is known.

    >>> located("a 0 is missing", "f.cnf", 3)
    'f.cnf, line 3: a 0 is missing'
    """
    parts = [source, f"line {line}" if line else "", f"column {column}" if column else ""]
    place = ", ".join(filter(None, parts))
    return ": ".join(filter(None, [place, cause]))


def warn(cause: str, source: str = "", line: int = 0) -> None:
    """Issue an `InputWarning`, with its place."""
    warnings.warn(located(cause, source, line), InputWarning, stacklevel=2)


def refuse_unless(lenient: bool, cause: str, reading: str, source: str = "", line: int = 0) -> None:
    """Raise `InputError` for input that would give another count than it means, or if `lenient` only warn.

    `reading` says what a lenient reader makes of it.
    """
    if not lenient:
        raise InputError(cause, source, line, advice=f". With --lenient, {reading}")
    warn(f"{cause}; {reading}", source, line)


def too_many_cells(size: str, max_cells: int) -> TooLargeError:
    """The error for a board over the size limit. `size` is in words, such as "more than 500 cells"."""
    return TooLargeError(f"the board would have {size}, over the size limit of {max_cells:,}; --max-cells raises it")


def require_type(value: object, kind: type, what: str, hint: str = "") -> None:
    """Raise `WrongTypeError` unless a value is a `kind`. `what` names the value, and a `hint` ends the message."""
    if not isinstance(value, kind):
        name = {"Integral": "whole number", "Real": "number", "str": "string"}.get(kind.__name__, kind.__name__)
        given = "None" if value is None else f"a {type(value).__name__}"
        cause = f"{what} must be a {name}, not {given}"
        raise WrongTypeError(f"{cause}; {hint}" if hint else cause)


def printable(text: str) -> str:
    """A text made safe for a terminal: each control character but the line feed is spelt out."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def plural(count: int, noun: str) -> str:
    """A count with its noun.

    >>> plural(1, "model"), plural(1200, "model")
    ('1 model', '1,200 models')
    """
    # By way of Decimal, since Python refuses to print an int of more than 4,300 digits, and a count may be one.
    return f"{Decimal(int(count)):,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """Words as a list in prose, with `last` before the last one.

    >>> listed(["a", "b", "c"])
    'a, b and c'
    """
    all_but_last = ", ".join(words[:-1])
    return f" {last} ".join(filter(None, [all_but_last, *words[-1:]]))


def quoted(text: str, most: int = 30) -> str:
    """A piece of the user's input, cut short and made safe for a terminal."""
    return repr(text if len(text) <= most else text[:most] + "...")


def rules_text(without: frozenset[str]) -> str:
    """A variant of a puzzle's rules in words, given the names of those that are left out."""
    return f"without {' and '.join(sorted(without))}" if without else "with all rules"


def install_command(extra: str) -> str:
    """The shell command that installs one of the package's extras.

    It names the Python that runs, since the one on the path may have other packages.
    """
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'{python} -m pip install ".[{extra}]"'
