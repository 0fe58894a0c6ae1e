"""The hook by which a tile draws itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar


class Shown:
    """Draws itself in Jupyter, once a package that can draw has supplied a painter."""

    painter: ClassVar[Callable[[object], str | None] | None] = None

    def _repr_svg_(self) -> str | None:
        return Shown.painter(self) if Shown.painter else None
