"""The two released methods that reach up: an object draws itself in Jupyter, and a reduction saves itself.

Pictures and file formats depend on those objects, so the objects cannot import them. The package's `__init__` fills
these hooks in.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reductions.files import FilePath


class Hooks:
    paint: Callable[[object], str | None]
    save: Callable[[Any, FilePath], None]


hooks = Hooks()


class Drawable:
    def _repr_svg_(self) -> str | None:
        return hooks.paint(self)
