"""Proves a tile set from the rules of its puzzle."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

import gadgets
from gadgets.tiles import BLANK, Tile, TileSet
from reductions import progress
from reductions.proof.evidence import Fault, Proof, Table, rules_text
from reductions.proof.local import local_model
from reductions.proof.local.base import LocalModel
from reductions.proof.wiregrids import prove_wire_grid
from reductions.puzzles import PUZZLES
from reductions.puzzles.base import solutions

_CONTRACTS = {
    "symmetric": "in every state that its neighbours can present",
    "reading-order": "with legal N and W ports and anything beyond E and S",
}


def prove(tiles: TileSet) -> Proof:
    """Check every tile in every orientation, the seams between them, and the frame.

    >>> bool(prove(gadgets.load("kakuro4")))
    True
    """
    if not gadgets.has_square_tiles(tiles.puzzle):
        return prove_wire_grid(tiles)
    model = local_model(tiles)
    checked = f"each tile's truth table, {_CONTRACTS[tiles.contract]}; {model.checked}; the frame, on blank boards"
    proof, filled = Proof(tiles, checked, model.argued), {}
    proof.faults += [Fault(cause) for cause in model.frame_faults()]
    for tile in tiles.listed:
        if tiles.tiles[tile.code] is not tile:
            proof.faults.append(Fault("an earlier tile has the same ports and rows", tile))
    for index, tile in enumerate(tiles.tiles.values()):
        progress.report(f"proving {tiles.name}: tile {index + 1} of {len(tiles.tiles)}")
        tables, faults = prove_tile(model, tile)
        proof.tables += tables
        proof.faults += faults
        filled[tile.code] = tile if faults else with_fillings(tile, tables[0])
    if proof:
        proof.tiles = replace(tiles, listed=tuple(filled[tile.code] for tile in tiles.listed))
        proof.faults += _frame_faults(proof.tiles)
    return proof


def prove_tile(model: LocalModel, tile: Tile) -> tuple[list[Table], list[Fault]]:
    """A tile's table under each variant of the rules, and its faults."""
    if seams := [Fault(cause, tile) for cause in model.seam_faults(tile)]:
        return [], seams
    tables = [Table.of(tile, rules_text(without), model.fillings(tile, without)) for without in model.set.variants]
    faults = [fault for table in tables for fault in table.faults()]
    return tables, faults or list(_filling_faults(model, tile, tables))


def with_fillings(tile: Tile, table: Table) -> Tile:
    found = dict(table.fillings)
    return tile if tile.fillings else replace(tile, fillings=tuple(found[row] for row in tile.rows))


def _filling_faults(model: LocalModel, tile: Tile, tables: list[Table]) -> Iterator[Fault]:
    stored = with_fillings(tile, tables[0])
    for table in tables:
        found = with_fillings(replace(tile, fillings=()), table)
        for index, row in enumerate(tile.rows):
            if not np.array_equal(model.stamper.shown(stored, index), model.stamper.shown(found, index)):
                cause = f"the stored filling for row {''.join(map(str, row))} is not the one that the rules give"
                yield Fault(cause, tile, stored.fillings[index], row)
    for filling in tables[0].fillings:
        yield from (Fault(cause, tile, filling.picture, filling.row) for cause in model.invariant_faults(tile, filling))


def _frame_faults(tiles: TileSet) -> Iterator[Fault]:
    """Two by two blanks hold every way in which the frame's parts meet each other."""
    if bare := [piece for piece in tiles.pieces.values() if not piece.fillings]:
        yield Fault("a piece of the frame needs its filling beside it", bare[0])
        return
    stamper = gadgets.stamper_for(tiles)
    for side in 1, 2:
        codes = np.full((side, side), BLANK)
        wanted = stamper.solution(codes, np.zeros_like(codes))
        for without in tiles.variants:
            found = list(islice(solutions(PUZZLES[tiles.puzzle](without=without, **stamper.board(codes))), 2))
            if len(found) != 1 or not np.array_equal(found[0].cells, wanted):
                yield Fault(f"a board of {side} by {side} blanks does not have the stored filling as its one solution")
                return
