"""The shipped tile sets."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib.resources import files

from gadgets.pictures import TileError
from gadgets.tilefile import read
from gadgets.tiles import Tile, TileSet

SETS = {
    "nurikabe": ("nurikabe12", "nurikabe18", "nurikabe32_pools"),
    "kakuro": ("kakuro4", "kakuro3"),
    "norinori": ("norinori", "norinori8"),
    "lits": ("lits10",),
    "fivecells": ("fivecells",),
    "heyawake": ("compact", "paper", "numbered", "heyawake13"),
    "minesweeper": ("minesweeper", "minesweeper6"),
    "akari": ("akari", "akari6"),
    "slitherlink": ("slitherlink",),
    "shakashaka": ("shakashaka",),
    "creek": ("creek",),
    "mosaic": ("mosaic",),
    "tapa": ("tapa",),
}
"""By puzzle. The first is the one that stands for its puzzle. Each is a file in the package of its paper."""

PAPERS = {"nurikabe-paper": "nurikabe", "kakuro-paper": "kakuro"}
"""The papers whose own gadgets are rebuilt, and their puzzles. Each package has them in `paper.toml`."""

RETIRED = {"lits": "the tile set lits is retired, as its proof was not sound; lits10 takes its place"}


@cache
def load(name: str) -> TileSet:
    """A shipped tile set."""
    if not any(name in names for names in SETS.values()):
        raise TileError(RETIRED.get(name, f"there is no tile set {name!r}"))
    (file,) = (file for folder in files("gadgets").iterdir() if (file := folder / f"{name}.txt").is_file())
    return read(file.read_text(encoding="utf-8"))


def gadget(tile_set: str, label: str) -> Callable[[], Tile]:
    """A function that gives one tile, so that naming it does not load its set."""
    return lambda: load(tile_set)[label]
