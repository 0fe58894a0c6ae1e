"""Finds the tile sets that may serve a puzzle: the shipped ones, or a user's own once it is proved."""

from __future__ import annotations

import os
import warnings

import gadgets
from gadgets import TileError, TileSet
from gadgets.library import PAPERS, RETIRED
from reductions.constructions.registry import design_of, prove, stamper_of
from reductions.layout.offers import Offers
from reductions.puzzles import plugins
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.catalogue import PUZZLES, find_puzzle, puzzle_type
from reductions.support.errors import InputError, quoted, rules_text
from reductions.support.files import MIB, FilePath, is_file, read_text, require_path, source_name

SHIPPED = [name for names in gadgets.SETS.values() for name in names]


def find_tiles(name: FilePath) -> TileSet:
    """Load a shipped set by name, or read the set in a file, as yet unproved. Raises `InputError` if neither works."""
    if isinstance(name, str) and name.lower() in SHIPPED:
        return gadgets.load(name.lower())
    require_path(name)
    if not is_file(os.fspath(name)):
        unknown = f"{quoted(os.fspath(name), 200)} is neither a file nor one of the tile sets {', '.join(SHIPPED)}"
        raise InputError(RETIRED.get(os.fspath(name).lower(), unknown))
    with warnings.catch_warnings(action="ignore", category=UnicodeWarning):  # only its comments can go beyond ASCII
        text = read_text(name, 4 * MIB)
    try:
        tiles = gadgets.parse(text)
        stamper_of(tiles)  # refuses a set that does not fit its puzzle
    except (TileError, InputError) as error:
        separator = ", " if str(error).startswith("line") else ": "
        raise InputError(f"{source_name(name)}{separator}{error}") from None
    return tiles


def is_shipped(tiles: TileSet) -> bool:
    """Whether a set is one of the library's, unchanged. The tests prove those, so a user need not wait for it."""
    return tiles.name in SHIPPED and tiles == gadgets.load(tiles.name)


def own_sets(kind: type[Puzzle]) -> list[TileSet]:
    """The sets that come with a puzzle. A plug-in's is as yet unproved."""
    if kind.tile_file:
        return [find_tiles(plugins.source_of(kind).parent / kind.tile_file)]
    return list(map(gadgets.load, gadgets.SETS.get(kind.name, ())))


def no_tiles_error(kind: type[Puzzle], without: frozenset[str] = frozenset()) -> InputError:
    """The error for a puzzle that has no tiles for these rules, with advice on how to get some."""
    from reductions.tiles.search.search_space import is_beyond_the_search

    if not design_of(kind).needs_tiles:
        return InputError(f"{kind.title} has no tiles: its boards are built without any")
    which = f"no tiles that are exact {rules_text(without)}" if without else "no tiles"
    search = "" if is_beyond_the_search(kind) else f", which `reduce gadgets discover {kind.name}` can search for"
    return InputError(f"{kind.title} has {which}; --tiles takes a tile file{search}")


def tile_sets(kind: type[Puzzle], without: frozenset[str], wanted: FilePath | TileSet | None) -> list[TileSet]:
    """Choose the sets to compile with. Any that is not shipped is proved first.

    Args:
        kind: the puzzle.
        without: the dropped rules.
        wanted: a set, its name or its file. With None, all of the puzzle's own that fit the rules are taken.

    Returns:
        The sets, with all their fillings. There are none only for a puzzle that is built without tiles.

    Raises:
        InputError: if there is no set, or if one is for another puzzle or other rules, is faulty, or lacks tiles.
    """
    if wanted is not None:
        return [_usable(kind, without, wanted if isinstance(wanted, TileSet) else find_tiles(wanted))]
    sets = [_usable(kind, without, tiles) for tiles in own_sets(kind) if without in tiles.variants]
    if not sets and design_of(kind).needs_tiles:
        raise no_tiles_error(kind, without)
    return sets


def require_exact(tiles: TileSet, without: frozenset[str]) -> None:
    """Raise `InputError` unless a set claims to be one to one when just these rules are dropped."""
    if without not in tiles.variants:
        raise InputError(f"the tile set {tiles.name} is exact only {' or '.join(map(rules_text, tiles.variants))}")


def _usable(kind: type[Puzzle], without: frozenset[str], tiles: TileSet) -> TileSet:
    """Check that a set can be compiled with, and return it with all its fillings."""
    if find_puzzle(tiles.puzzle) is not kind:
        raise InputError(f"the tile set {tiles.name} is for {tiles.puzzle}, not for {kind.name}")
    require_exact(tiles, without)
    if is_shipped(tiles):
        return tiles
    proof = design_of(kind).for_set(tiles).prove_once(tiles)
    if not proof:
        raise InputError(proof.complaint)
    if lacking := Offers.of(proof.tiles.tiles).lacking():
        raise InputError(f"the tile set {tiles.name} lacks these tiles: {', '.join(lacking)}")
    return proof.tiles


def sets_called(name: FilePath | TileSet | None) -> list[TileSet]:
    """The sets that a user's word stands for: a puzzle's, or one by its name or file. None stands for all shipped."""
    if name is None:
        return list(map(gadgets.load, SHIPPED))
    if not isinstance(name, str):
        return [name if isinstance(name, TileSet) else find_tiles(name)]
    if name.lower() in PAPERS:
        raise InputError(f"{name} has single gadgets and no tile set; it goes with list, show, table, why and slide")
    is_other_set = name.lower() in SHIPPED or is_file(name)
    if name.lower() in PUZZLES or (not is_other_set and find_puzzle(name)):
        return own_sets(puzzle_type(name))
    return [find_tiles(name)]


def one_set(name: str) -> TileSet:
    """The first of the sets that a user's word stands for. Raises `InputError` if there is none."""
    if not (found := sets_called(name)):
        raise no_tiles_error(puzzle_type(name))
    return found[0]


def with_fillings(tiles: TileSet, must_hold: bool = False) -> TileSet:
    """A set with the fillings that its file leaves out, as far as the proof can work them out.

    With `must_hold`, the set is proved in any case, and `InputError` is raised if that fails.
    """
    if not must_hold and all(tile.fillings for tile in tiles.listed):
        return tiles
    proof = prove(tiles)
    if must_hold and not proof:
        raise InputError(proof.complaint)
    return proof.tiles
