"""The shipped tile sets."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

from gadgets.tilefile import parse
from gadgets.tiles import TileError, TileSet

SETS = {
    "nurikabe": ("nurikabe12", "nurikabe18", "nurikabe32_pools"),
    "kakuro": ("kakuro4", "kakuro3"),
    "norinori": ("norinori", "norinori8"),
    "lits": ("lits10",),
    "fivecells": ("fivecells",),
    "heyawake": ("compact", "paper"),
    "minesweeper": ("minesweeper",),
    "akari": ("akari", "akari6"),
}
"""The files in `tilesets`, by puzzle. The first is the one that stands for its puzzle."""

RETIRED = "the tile set lits is retired, as its proof was not sound; lits10 takes its place"


@cache
def load(name: str) -> TileSet:
    """A shipped tile set."""
    if name == "lits":
        raise TileError(RETIRED)
    if not any(name in names for names in SETS.values()):
        raise TileError(f"there is no tile set {name!r}")
    return parse(files("gadgets").joinpath("tilesets", f"{name}.txt").read_text(encoding="utf-8"))
