"""Values by name, as in `a=1, b=0` and `WA=red`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from reductions.support.errors import InputError, quoted

Given = Mapping[Any, Any] | str | None
"""Part of a problem's answer, such as {"WA": "red"} or "WA=red"."""
PAIR = re.compile(r"\s*([^=]+?)\s*=\s*(\w+)\s*[,;]?")


def pairs_in(text: str, source: str, wanted: str, line: int = 0) -> list[tuple[str, str]]:
    """`wanted` shows a pair, for the message if there is anything else."""
    if rest := PAIR.sub("", text).strip():
        raise InputError(f"expected {wanted}, found {quoted(rest)}", source, line)
    return PAIR.findall(text)
