"""Finds the tile sets that may serve a puzzle: the shipped ones, or a user's own once it is proved."""

from __future__ import annotations

import os

import gadgets
from gadgets import TileError, TileSet
from reductions.errors import InputError, quoted
from reductions.files import MIB, FilePath, is_file, read_text, source_name
from reductions.layout.offers import Offers
from reductions.proof.evidence import rules_text
from reductions.puzzles.base import Puzzle

SHIPPED = [name for names in gadgets.SETS.values() for name in names]


def find_tiles(name: FilePath) -> TileSet:
    """A shipped set by name, or the set in a file, as yet unproved."""
    if isinstance(name, str) and name.lower() in SHIPPED:
        return gadgets.load(name.lower())
    if not is_file(os.fspath(name)):
        raise InputError(
            f"{quoted(os.fspath(name), 200)} is neither a file nor one of the tile sets {', '.join(SHIPPED)}"
        )
    try:
        tiles = gadgets.parse(read_text(name, 4 * MIB))
        gadgets.stamper_for(tiles)
    except TileError as error:
        raise InputError(f"{source_name(name)}{', ' if str(error).startswith('line') else ': '}{error}") from None
    return tiles


def tile_sets(kind: type[Puzzle], without: frozenset[str], wanted: FilePath | TileSet | None) -> list[TileSet]:
    if wanted is None:
        return [tiles for tiles in map(gadgets.load, gadgets.SETS.get(kind.name, ())) if without in tiles.variants]
    tiles = wanted if isinstance(wanted, TileSet) else find_tiles(wanted)
    if tiles.puzzle != kind.name:
        raise InputError(f"the tile set {tiles.name} is for {tiles.puzzle}, not for {kind.name}")
    if without not in tiles.variants:
        raise InputError(f"the tile set {tiles.name} is exact only {' or '.join(map(rules_text, tiles.variants))}")
    if tiles.name in SHIPPED and tiles == gadgets.load(tiles.name):
        return [tiles]
    from reductions.proof.tiles import prove

    proof = prove(tiles)
    if not proof:
        raise InputError(f"the tile set {tiles.name} is faulty: {proof.faults[0]}")
    if lacking := Offers.of(proof.tiles.tiles).lacking():
        raise InputError(f"the tile set {tiles.name} lacks these tiles: {', '.join(lacking)}")
    return [proof.tiles]
