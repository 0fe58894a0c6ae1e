"""Reads values that are given by name, as in `a=1, b=0` and `WA=red`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from reductions.support.errors import InputError, quoted

Given = Mapping[Any, Any] | str | None
"""Part of a problem's answer, such as {"WA": "red"} or "WA=red"."""
PAIR = re.compile(r"\s*([^=]+?)\s*=\s*(\w+)\s*[,;]?")


def pairs_in(text: str, source: str, wanted: str, line: int = 0) -> list[tuple[str, str]]:
    """The names and values in a text. Anything else is refused, with `wanted` as an example of a pair.

    >>> pairs_in("a=1, b = 0", "the model", "NAME=VALUE")
    [('a', '1'), ('b', '0')]
    """
    if rest := PAIR.sub("", text).strip():
        raise InputError(f"expected {wanted}, found {quoted(rest)}", source, line)
    return PAIR.findall(text)
