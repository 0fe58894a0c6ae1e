"""Proves a tile set from the rules of its puzzle."""

from __future__ import annotations

from dataclasses import replace

from gadgets.blocks import BlockStamper
from gadgets.tiles import Tile, TileSet
from reductions.constructions.tiling import Tiling
from reductions.proof.evidence import Fault, Proof
from reductions.proof.window.proving import checked_for, prove_by_window, proved_tables
from reductions.puzzles import entry_of, puzzle_type, tiling_of

_proved: list[Tiling] = []


def prove(tiles: TileSet) -> Proof:
    """Show that every board of these tiles has one solution for each choice of rows whose values match.

    >>> import gadgets
    >>> bool(prove(gadgets.load("kakuro4").only([])))
    True
    """
    if faults := _listing_faults(tiles):
        return Proof(tiles, "", faults=faults)
    if own_prover := entry_of(puzzle_type(tiles.puzzle)).prover:
        return own_prover()(tiles)
    tiling = tiling_of(tiles)
    if not isinstance(tiling.stamper, BlockStamper):
        return Proof(
            tiles, "", undecided="regions that run on from tile to tile have no bound, so no window holds them"
        )
    if any(_is_part_of(tiling, whole) for whole in _proved):
        return Proof(tiles, checked_for(tiling), tables=proved_tables(tiling))
    if proof := prove_by_window(tiling):
        _proved.append(tiling.with_tiles(proof.tiles))
    return proof


def proved_tile(tiles: TileSet, code: int) -> Tile | None:
    """One tile with its fillings, if the set is proved with it."""
    proof = prove(tiles)
    return proof.tiles.tiles[code] if proof else None


def _listing_faults(tiles: TileSet) -> list[Fault]:
    repeated = [tile for tile in tiles.listed if tiles.tiles[tile.code] is not tile]
    bare = [piece for piece in tiles.pieces.values() if tiles.listed and not piece.fillings]
    faults = [Fault("an earlier tile has the same ports and rows", tile) for tile in repeated]
    return faults + [Fault("a piece of the frame needs its filling beside it", piece) for piece in bare]


def _is_part_of(part: Tiling, whole: Tiling) -> bool:
    """Whether each board of one set is a board of the other, so that a proof of that covers it."""

    def seam(tiles: TileSet) -> TileSet:
        return replace(tiles, name="", symmetries=(), variants=(), listed=())

    return (
        part.kind is whole.kind
        and seam(part.tiles) == seam(whole.tiles)
        and set(part.tiles.variants) <= set(whole.tiles.variants)
        and part.tiles.tiles.items() <= whole.tiles.tiles.items()
    )
