"""A compiler from SAT formulas to pencil puzzles whose solutions correspond one to one to the models.

>>> import reductions
>>> reduction = reductions.reduce(reductions.parse("(a | ~b) & (b | c)"), to="nurikabe")
>>> print(reductions.verify(reduction))
equal: 4 models, 4 solutions, matched one to one
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gadgets.tiles import Shown
from reductions.display import notebook_svg

if TYPE_CHECKING:
    from reductions.compiler import reduce
    from reductions.errors import InputError, InputWarning, ReductionsError, RejectedError, UndecidedError
    from reductions.formats.boards import read_board
    from reductions.formats.saved import load
    from reductions.formula.dimacs import read
    from reductions.formula.expression import parse
    from reductions.formula.model import Formula
    from reductions.formula.solving import models
    from reductions.output import write
    from reductions.proof.audit import audit
    from reductions.proof.verify import verify
    from reductions.puzzles.base import Puzzle, Solution, solutions
    from reductions.reduction import Reduction

__all__ = [
    "Formula", "InputError", "InputWarning", "Puzzle", "Reduction", "ReductionsError", "RejectedError", "Solution",
    "UndecidedError", "audit", "load", "models", "parse", "read", "read_board", "reduce", "solutions", "verify",
    "write",
]  # fmt: skip

Shown.painter = notebook_svg

# Names are imported on first use, so that a small job does not pay for the libraries of a large one.
_HOMES = {
    "compiler": "reduce",
    "errors": "InputError InputWarning ReductionsError RejectedError UndecidedError",
    "formats.boards": "read_board",
    "formats.saved": "load",
    "formula.dimacs": "read",
    "formula.expression": "parse",
    "formula.model": "Formula",
    "formula.solving": "models",
    "output": "write",
    "proof.audit": "audit",
    "proof.verify": "verify",
    "puzzles.base": "Puzzle Solution solutions",
    "reduction": "Reduction",
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
