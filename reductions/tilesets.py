"""Finds the tile sets that may serve a puzzle: the shipped ones, or a user's own once it is proved."""

from __future__ import annotations

import os
import warnings

import gadgets
from gadgets import TileError, TileSet
from gadgets.library import RETIRED
from reductions import plugins
from reductions.board.puzzle import Puzzle
from reductions.errors import InputError, quoted, rules_text
from reductions.files import MIB, FilePath, is_file, read_text, source_name
from reductions.layout.offers import Offers
from reductions.puzzles import find_puzzle
from reductions.registry import design_of, stamper_of

SHIPPED = [name for names in gadgets.SETS.values() for name in names]


def find_tiles(name: FilePath) -> TileSet:
    """A shipped set by name, or the set in a file, as yet unproved."""
    if isinstance(name, str) and name.lower() in SHIPPED:
        return gadgets.load(name.lower())
    if not is_file(os.fspath(name)):
        unknown = f"{quoted(os.fspath(name), 200)} is neither a file nor one of the tile sets {', '.join(SHIPPED)}"
        raise InputError(RETIRED.get(os.fspath(name).lower(), unknown))
    with warnings.catch_warnings(action="ignore", category=UnicodeWarning):  # only its comments can go beyond ASCII
        text = read_text(name, 4 * MIB)
    try:
        tiles = gadgets.parse(text)
        stamper_of(tiles)
    except (TileError, InputError) as error:
        raise InputError(f"{source_name(name)}{', ' if str(error).startswith('line') else ': '}{error}") from None
    return tiles


def is_shipped(tiles: TileSet) -> bool:
    """The tests prove these, so a user does not have to wait for it."""
    return tiles.name in SHIPPED and tiles == gadgets.load(tiles.name)


def own_sets(kind: type[Puzzle]) -> list[TileSet]:
    """The sets that come with a puzzle. A plug-in's is as yet unproved."""
    if kind.tile_file:
        return [find_tiles(plugins.source_of(kind).parent / kind.tile_file)]
    return list(map(gadgets.load, gadgets.SETS.get(kind.name, ())))


def no_tiles_error(kind: type[Puzzle], without: frozenset[str] = frozenset()) -> InputError:
    from reductions.search.problem import is_beyond_the_search

    if not design_of(kind).needs_tiles:
        return InputError(f"{kind.title} has no tiles: its boards are built without any")
    which = f"no tiles that are exact {rules_text(without)}" if without else "no tiles"
    search = f", which `reduce gadgets discover {kind.name}` can search for"
    search *= not is_beyond_the_search(kind)
    return InputError(f"{kind.title} has {which}; --tiles takes a tile file{search}")


def tile_sets(kind: type[Puzzle], without: frozenset[str], wanted: FilePath | TileSet | None) -> list[TileSet]:
    """The sets to compile with: the one that is wanted, or all of the puzzle's own that fit the rules."""
    if wanted is not None:
        return [_usable(kind, without, wanted if isinstance(wanted, TileSet) else find_tiles(wanted))]
    sets = [_usable(kind, without, tiles) for tiles in own_sets(kind) if without in tiles.variants]
    if not sets and design_of(kind).needs_tiles:
        raise no_tiles_error(kind, without)
    return sets


def require_exact(tiles: TileSet, without: frozenset[str]) -> None:
    if without not in tiles.variants:
        raise InputError(f"the tile set {tiles.name} is exact only {' or '.join(map(rules_text, tiles.variants))}")


def _usable(kind: type[Puzzle], without: frozenset[str], tiles: TileSet) -> TileSet:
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
