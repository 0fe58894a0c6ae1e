"""Looks up which design builds each puzzle, and what else is made for one puzzle alone.

This is the only module outside a design's folder that imports from it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from gadgets.norinori_lits import sparse
from gadgets.tiles import Tile, TileSet
from reductions.constructions.base import Design
from reductions.constructions.choice import GridsOrTiles
from reductions.constructions.heyawake.design import WireGrids
from reductions.constructions.tiled.design import SquareTiles
from reductions.constructions.tilepaint.design import RowsAndColumns
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.fivecells import FiveCells
from reductions.puzzles.heyawake import Heyawake
from reductions.puzzles.kakuro import Kakuro
from reductions.puzzles.lits import Lits
from reductions.puzzles.norinori import Norinori
from reductions.puzzles.nurikabe import Nurikabe
from reductions.puzzles.tilepaint import Tilepaint
from reductions.support.grid import Array
from reductions.tiles.proof.evidence import Proof
from reductions.tiles.stamper import Stamper

if TYPE_CHECKING:
    from reductions.tiles.search.goal import SearchMethod

_DESIGNS: dict[type[Puzzle], Callable[[type[Puzzle]], Design]] = {
    Heyawake: lambda kind: GridsOrTiles(WireGrids(kind), SquareTiles(kind)),
    Tilepaint: RowsAndColumns,
}
SPARSE: dict[type[Puzzle], Callable[[int, int], Array]] = {Norinori: sparse.norinori, Lits: sparse.lits}
"""For the puzzles that have boards with very few regions: what makes those regions, given the board's sides."""


def design_of(kind: type[Puzzle] | TileSet) -> Design:
    """Look up how a puzzle's boards are built.

    Args:
        kind: a puzzle's class, or a tile set.

    Returns:
        The puzzle's design, or the one that the set belongs to. Unless a puzzle has its own, that is square tiles.

    Raises:
        InputError: if a set is for a puzzle that is not known.
    """
    if isinstance(kind, TileSet):
        return design_of(puzzle_type(kind.puzzle)).for_set(kind)
    return _DESIGNS.get(kind, SquareTiles)(kind)


def stamper_of(tiles: TileSet) -> Stamper:
    """The stamper for a set of square tiles. Raises `TileError` if it is no such set, or does not fit its puzzle."""
    return design_of(tiles).stamper(tiles)


def prove(tiles: TileSet) -> Proof:
    """Show that every board of these tiles has one solution for each choice of truth rows whose values match.

    Args:
        tiles: the set. Square tiles may lack their fillings.

    Returns:
        A `Proof`, which is true if the set is proved, and otherwise says why not.

    Raises:
        InputError: if the set is for a puzzle that is not known.
        TileError: if it does not fit its puzzle.

    >>> import gadgets
    >>> bool(prove(gadgets.load("kakuro4").only([])))
    True
    """
    return design_of(tiles).prove(tiles)


def proved_tile(tiles: TileSet, code: int) -> Tile | None:
    """Prove a set, and return its tile with this code, fillings and all. None if the set is not proved."""
    proof = prove(tiles)
    return proof.tiles.tiles[code] if proof else None


def tuned_search(kind: type[Puzzle]) -> SearchMethod | None:
    """The search for tiles that is written for just this puzzle, if there is one."""
    from reductions.tiles.search.tuned import (  # few jobs need them
        fivecells_search,
        kakuro_search,
        norinori_search,
        nurikabe_search,
    )

    methods = {
        Nurikabe: nurikabe_search.METHOD,
        Kakuro: kakuro_search.METHOD,
        Norinori: norinori_search.METHOD,
        FiveCells: fivecells_search.METHOD,
    }
    return methods.get(kind)
