"""The seven puzzles: boards, rules and solvers. Nothing here knows of tiles, plans or formulas."""

from __future__ import annotations

from reductions.errors import InputError, quoted
from reductions.puzzles.base import Puzzle
from reductions.puzzles.fivecells import FiveCells
from reductions.puzzles.heyawake import Heyawake
from reductions.puzzles.kakuro import Kakuro
from reductions.puzzles.lits import Lits
from reductions.puzzles.norinori import Norinori
from reductions.puzzles.nurikabe import Nurikabe
from reductions.puzzles.tilepaint import Tilepaint

_TYPES: list[type[Puzzle]] = [Nurikabe, Kakuro, Norinori, Lits, FiveCells, Heyawake, Tilepaint]
PUZZLES = {kind.name: kind for kind in _TYPES}


def puzzle_type(name: str, source: str = "", line: int = 0) -> type[Puzzle]:
    if kind := PUZZLES.get("".join(filter(str.isalnum, name.lower()))):
        return kind
    raise InputError(f"{quoted(name)} is not one of the puzzles {', '.join(PUZZLES)}", source, line)
