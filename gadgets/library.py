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
"""The names of the shipped sets, by puzzle. The first stands for its puzzle. Each is a file in a package here."""

PAPERS = {"nurikabe-paper": "nurikabe", "kakuro-paper": "kakuro"}
"""The papers whose own gadgets are rebuilt, and their puzzles. Each package has them in `paper.toml`."""

RETIRED = {"lits": "the tile set lits is retired, as its proof was not sound; lits10 takes its place"}
"""What is said to whoever asks for a set that is no longer shipped."""


@cache
def load(name: str) -> TileSet:
    """Load a shipped tile set.

    Args:
        name: one of those in `SETS`.

    Returns:
        The set, which is the same object each time.

    Raises:
        TileError: if no set of that name is shipped.
    """
    if not any(name in names for names in SETS.values()):
        raise TileError(RETIRED.get(name, f"there is no tile set {name!r}"))
    candidates = [folder / f"{name}.txt" for folder in files("gadgets").iterdir()]
    (file,) = [candidate for candidate in candidates if candidate.is_file()]
    return read(file.read_text(encoding="utf-8"))


def gadget(tile_set: str, label: str) -> Callable[[], Tile]:
    """A function that gives one tile, so that naming it does not load its set."""
    return lambda: load(tile_set)[label]
