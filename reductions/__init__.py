"""A compiler from SAT formulas to pencil puzzles whose solutions correspond one to one to the models.

>>> import reductions
>>> reduction = reductions.reduce(reductions.parse("(a | ~b) & (b | c)"), to="kakuro")
>>> print(reductions.verify(reduction))
equal: 4 models, 4 solutions, matched one to one
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import lazy_loader

from gadgets.showing import Shown
from reductions.hooks import hooks

if TYPE_CHECKING:
    from reductions.files import FilePath

# The names of __init__.pyi are imported on first use, so that a small job does not pay for a large one's libraries.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _paint(thing: object) -> str | None:
    from reductions.pictures import notebook_svg

    return notebook_svg(thing)


def _save(reduction: Any, path: FilePath) -> None:
    from reductions.formats.saved import save

    save(reduction, path)


hooks.paint = Shown.painter = _paint
hooks.save = _save
