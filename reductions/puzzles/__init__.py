"""The one registry: each puzzle, and how a formula becomes one of its boards.

A puzzle's folder has its rules, look, codecs and story in `__init__.py`. Beside that may stand a tuned solver, a
tuned tile search, and a proof of its own. The rules and the solver know nothing of tiles, plans or formulas.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from gadgets.fivecells_tilepaint import FiveCellsStamper
from gadgets.kakuro import KakuroStamper
from gadgets.norinori_lits import RegionStamper, lits_stamper
from gadgets.nurikabe import NurikabeStamper
from gadgets.stamping import Stamper
from gadgets.symbols import SymbolStamper
from gadgets.tiles import TileError, TileSet
from reductions import plugins
from reductions.boards.puzzle import Puzzle
from reductions.boards.symbols import SymbolPuzzle
from reductions.constructions.tiling import Tiling
from reductions.errors import InputError, quoted, require_type
from reductions.files import FilePath
from reductions.puzzles.akari import Akari
from reductions.puzzles.fivecells import FiveCells
from reductions.puzzles.heyawake import Heyawake
from reductions.puzzles.kakuro import Kakuro
from reductions.puzzles.lits import Lits
from reductions.puzzles.minesweeper import Minesweeper
from reductions.puzzles.norinori import Norinori
from reductions.puzzles.nurikabe import Nurikabe
from reductions.puzzles.tilepaint import Tilepaint

if TYPE_CHECKING:
    from reductions.constructions.base import Builder
    from reductions.proof.evidence import Proof
    from reductions.search.goal import Method


class Entry(NamedTuple):
    """What a puzzle has beyond its rules. All but the stamper is imported when asked for, as few commands need it."""

    stamper: Callable[[TileSet], Stamper] | None = None  # for square tiles
    builder: Callable[[], Builder] | None = None  # a construction without them
    search: Callable[[], Method] | None = None  # in place of the search from the rules
    prover: Callable[[], Callable[[TileSet], Proof]] | None = None  # for sets that are not plain blocks


def _heyawake_builder() -> Builder:
    from reductions.constructions.heyawake import build_wire_grids

    return build_wire_grids


def _tilepaint_builder() -> Builder:
    from reductions.constructions.tilepaint import build_sums

    return build_sums


def _nurikabe_search() -> Method:
    from reductions.puzzles.nurikabe.search import METHOD

    return METHOD


def _kakuro_search() -> Method:
    from reductions.puzzles.kakuro.search import METHOD

    return METHOD


def _norinori_search() -> Method:
    from reductions.puzzles.norinori.search import METHOD

    return METHOD


def _fivecells_search() -> Method:
    from reductions.puzzles.fivecells.search import METHOD

    return METHOD


def _heyawake_prover() -> Callable[[TileSet], Proof]:
    from reductions.puzzles.heyawake.proof import prove_wire_grid

    return prove_wire_grid


def _plain_entry(kind: type[Puzzle]) -> Entry:
    """The stamper that fits a puzzle's layers."""
    if issubclass(kind, SymbolPuzzle) and kind.layer_names == SymbolPuzzle.layer_names:
        return Entry(partial(SymbolStamper, alphabet=kind.alphabet))
    stampers = {
        (("regions",), "shading"): RegionStamper,
        (Nurikabe.layer_names, Nurikabe.answer_kind): NurikabeStamper,
        (Kakuro.layer_names, Kakuro.answer_kind): KakuroStamper,
        (FiveCells.layer_names, FiveCells.answer_kind): FiveCellsStamper,
    }
    return Entry(stampers.get((kind.layer_names, kind.answer_kind)))


_ENTRIES: dict[type[Puzzle], Entry] = {
    Nurikabe: Entry(NurikabeStamper, search=_nurikabe_search),
    Kakuro: Entry(KakuroStamper, search=_kakuro_search),
    Norinori: Entry(RegionStamper, search=_norinori_search),
    Lits: Entry(lits_stamper),
    FiveCells: Entry(FiveCellsStamper, search=_fivecells_search),
    Heyawake: Entry(builder=_heyawake_builder, prover=_heyawake_prover),
    Tilepaint: Entry(builder=_tilepaint_builder),
    Minesweeper: _plain_entry(Minesweeper),
    Akari: _plain_entry(Akari),
}
PUZZLES = {kind.name: kind for kind in _ENTRIES}
"""The shipped puzzles by name, and then the plug-ins that have been loaded."""


def register(kind: type[Puzzle]) -> type[Puzzle]:
    """Make a puzzle known by its name and aliases. It returns the class, so that it can be a decorator."""
    if not (isinstance(kind, type) and issubclass(kind, Puzzle) and "name" in vars(kind)):
        raise InputError(f"expected a subclass of Puzzle with a `name` of its own, not {kind!r}")
    for name in kind.name, *kind.aliases:
        if (other := _named(name)) not in (None, kind):
            raise InputError(f"the name {name!r} is taken by {other.__module__}.{other.__qualname__}")
    PUZZLES[kind.name] = kind
    _ENTRIES.setdefault(kind, _plain_entry(kind))
    return kind


def load_plugin(path: FilePath) -> list[type[Puzzle]]:
    """Run a Python file, and register the puzzles that it defines."""
    return plugins.from_file(path, register)


def _named(name: str) -> type[Puzzle] | None:
    return next((kind for kind in PUZZLES.values() if name in (kind.name, *kind.aliases)), None)


def find_puzzle(name: str) -> type[Puzzle] | None:
    """Installed packages are asked only for a name that is not yet known."""
    plain = "".join(filter(str.isalnum, name.lower()))
    if not _named(plain):
        plugins.from_entry_points(register)
    return _named(plain)


def puzzle_type(name: str, source: str = "", line: int = 0) -> type[Puzzle]:
    require_type(name, str, "the puzzle's name")
    if kind := find_puzzle(name):
        return kind
    cause = f"{quoted(name)} is not one of the puzzles {', '.join(PUZZLES)}; --plugin FILE.py adds one"
    raise InputError(cause, source, line)


def entry_of(kind: type[Puzzle]) -> Entry:
    return _ENTRIES[kind]


def tiling_of(tiles: TileSet) -> Tiling:
    """Raises `TileError` if the set does not fit its puzzle."""
    kind = puzzle_type(tiles.puzzle)
    stamper = entry_of(kind).stamper
    if stamper is None:
        raise TileError(f"{kind.title} boards are not made of square tiles")
    if extra := frozenset.union(*tiles.variants) - set(kind.optional_rules):
        raise TileError(f"{kind.name} cannot be played without {min(extra)!r}")
    return Tiling(kind, stamper, tiles)
