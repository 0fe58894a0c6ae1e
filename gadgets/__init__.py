"""The gadget library: checked tile sets for the seven puzzles, and the code that stamps them into boards."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

from gadgets import fivecells_tilepaint, heyawake, kakuro, norinori_lits, nurikabe
from gadgets.stamping import Stamper
from gadgets.tilefile import dump, parse
from gadgets.tiles import Tile, TileError, TileSet

__all__ = ["SETS", "Tile", "TileError", "TileSet", "dump", "load", "parse"]

_SQUARE_TILES: dict[str, tuple[type[Stamper], tuple[str, ...]]] = {
    "nurikabe": (nurikabe.NurikabeStamper, nurikabe.SETS),
    "kakuro": (kakuro.KakuroStamper, kakuro.SETS),
    "norinori": (norinori_lits.NorinoriStamper, norinori_lits.NORINORI_SETS),
    "lits": (norinori_lits.LitsStamper, norinori_lits.LITS_SETS),
    "fivecells": (fivecells_tilepaint.FiveCellsStamper, fivecells_tilepaint.FIVECELLS_SETS),
}
SETS = {puzzle: names for puzzle, (_, names) in _SQUARE_TILES.items()} | {"heyawake": heyawake.SETS}
"""The names of the shipped tile sets, by puzzle. Tilepaint needs none."""


@cache
def load(name: str) -> TileSet:
    """A shipped tile set."""
    if not any(name in names for names in SETS.values()):
        raise TileError(f"there is no tile set {name!r}")
    return parse(files(__name__).joinpath("sets", f"{name}.txt").read_text(encoding="utf-8"))


def has_square_tiles(puzzle: str) -> bool:
    return puzzle in _SQUARE_TILES


def stamper_for(tiles: TileSet) -> Stamper:
    if tiles.puzzle not in _SQUARE_TILES:
        raise TileError(f"a set of square tiles is for one of {', '.join(_SQUARE_TILES)}, not for {tiles.puzzle}")
    return _SQUARE_TILES[tiles.puzzle][0](tiles)
