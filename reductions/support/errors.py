"""What can go wrong. Each message is complete as it stands, and `status` is the command line's exit code."""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Sequence
from decimal import Decimal

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class ReductionsError(Exception):
    """The base of every error that this package raises on purpose."""

    status = 2


class InputError(ReductionsError, ValueError):
    """Bad input, with its place where it has one. `advice` goes on with the option that would help."""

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
    place = [source, f"line {line}" if line else "", f"column {column}" if column else ""]
    return ": ".join(filter(None, [", ".join(filter(None, place)), cause]))


def warn(cause: str, source: str = "", line: int = 0) -> None:
    warnings.warn(located(cause, source, line), InputWarning, stacklevel=2)


def refuse_unless(lenient: bool, cause: str, reading: str, source: str = "", line: int = 0) -> None:
    """For input that would give another count than it means. `reading` says what a lenient reader makes of it."""
    if not lenient:
        raise InputError(cause, source, line, advice=f". With --lenient, {reading}")
    warn(f"{cause}; {reading}", source, line)


def too_many_cells(size: str, max_cells: int) -> TooLargeError:
    return TooLargeError(f"the board would have {size}, over the size limit of {max_cells:,}; --max-cells raises it")


def require_type(value: object, kind: type, what: str, hint: str = "") -> None:
    if not isinstance(value, kind):
        name = {"Integral": "whole number", "Real": "number", "str": "string"}.get(kind.__name__, kind.__name__)
        cause = f"{what} must be a {name}, not {'None' if value is None else f'a {type(value).__name__}'}"
        raise WrongTypeError(f"{cause}; {hint}" if hint else cause)


def printable(text: str) -> str:
    """With each control character spelt out, but for line ends. A terminal would obey them."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def plural(count: int, noun: str) -> str:
    """By way of Decimal, since Python refuses to print an int of more than 4,300 digits, and a count may be one."""
    return f"{Decimal(int(count)):,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """
    >>> listed(["a", "b", "c"])
    'a, b and c'
    """
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(text: str, most: int = 30) -> str:
    """A piece of the user's input, cut short and made safe for a terminal."""
    return repr(text if len(text) <= most else text[:most] + "...")


def rules_text(without: frozenset[str]) -> str:
    return f"without {' and '.join(sorted(without))}" if without else "with all rules"


def install_command(extra: str) -> str:
    """It names the Python that runs, since the one on the path may have other packages."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'{python} -m pip install ".[{extra}]"'
