"""Works out the fillings of tiles in a set that has no free ends yet, so that a first drawing can be proved.

Each tile is solved among blanks, with anything at all beyond its ports. This is a guess, which the proof then checks.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from gadgets.pictures import Picture
from gadgets.relations import TruthRow
from gadgets.tiles import BLANK, SIDES, Tile
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.solve import cutouts
from reductions.support.errors import plural
from reductions.support.grid import Array, Cell
from reductions.tiles.proof.evidence import MOST_FILLINGS, Fault, FaultError
from reductions.tiles.stamper import MIDDLE, Stamper

_NEEDS_ENDS = "its fillings can be worked out only with a free end for each port"
_Reading = dict[str, list[bytes]]
"""For each side, the line of cells along it that stands for 0, and the one for 1."""


def _cut_out(stamper: Stamper, tile: Tile) -> tuple[Puzzle, Cell]:
    """The board of a tile among blanks, cut off at its ports, and the tile's top left cell on that board."""
    codes = np.full((3, 3), BLANK)
    codes[MIDDLE] = tile.code
    whole = stamper.board(codes, stamper.tiles.variants[0])
    rows, columns = stamper.window(*MIDDLE)
    planes = {name: plane.copy() for name, plane in whole.planes.items()}
    if stamper.tiles.overlap:  # the blanks have overwritten the line that it shares
        for name, own in stamper.planes_of(tile).items():
            planes[name][rows, columns] = own

    beyond = 0  # how many lines are kept past a port
    if "regions" in planes:  # a line of empty single cells, or every region at a port's side might go on
        beyond = 1
        for side in tile.ports:
            line = {"N": rows.start - 1, "S": rows.stop, "W": (..., columns.start - 1), "E": (..., columns.stop)}[side]
            for name, empty in stamper.kind.empty_planes(whole.extent).items():
                planes[name][line] = 0 if name.startswith("joined") else empty[line]

    top = rows.start - beyond if "N" in tile.ports else 0
    left = columns.start - beyond if "W" in tile.ports else 0
    bottom = rows.stop + beyond if "S" in tile.ports else None
    right = columns.stop + beyond if "E" in tile.ports else None
    cut = {name: plane[top:bottom, left:right] for name, plane in planes.items()}
    board = stamper.kind(without=whole.without, **stamper.kind.layers_from(cut))
    return board, (rows.start - top, columns.start - left)


def _fillings(stamper: Stamper, tile: Tile) -> list[Picture]:
    """The different fillings that a tile has when anything may lie beyond its ports."""
    board, (top, left) = _cut_out(stamper, tile)
    own = np.zeros(board.extent, bool)
    own[top : top + stamper.size, left : left + stamper.size] = True
    pictures = []
    for filled in islice(cutouts.fillings(board, tile.ports, within=own), MOST_FILLINGS):
        # A picture is drawn from one cell before its corner, which the cut may have taken away.
        answer = {name: np.pad(plane, (1, 0)) for name, plane in board.completed(filled.cells).items()}
        pictures.append(stamper.filling(tile, answer, (top + 1, left + 1)))
    return list(dict.fromkeys(pictures))


def _rim(stamper: Stamper, filling: Picture, side: str) -> bytes:
    """A filling's line of cells along one side."""
    shown: Array = stamper.answer_in(filling)[: stamper.size, : stamper.size]
    return bytes({"N": shown[0], "E": shown[:, -1], "S": shown[-1], "W": shown[:, 0]}[side].tolist())


def _readings(stamper: Stamper, found: dict[Tile, list[Picture]]) -> Iterator[_Reading]:
    """Each way to say which line along a side stands for 0, and which for 1."""
    choices = []
    for side in SIDES:
        with_port = [filling for tile in found if side in tile.ports for filling in found[tile]]
        lines = sorted({_rim(stamper, filling, side) for filling in with_port})
        lines += [b""] * (2 - len(lines))  # for a value that no filling shows
        choices.append([lines, lines[::-1]])
    return (dict(zip(SIDES, chosen)) for chosen in product(*choices))


def _by_row(stamper: Stamper, tile: Tile, fillings: list[Picture], reading: _Reading) -> dict[TruthRow, Picture]:
    """Some fillings of a tile, by the truth row that each shows under a reading."""
    return {
        tuple(reading[side].index(_rim(stamper, filling, side)) for side in tile.ports): filling for filling in fillings
    }


def _require_one_for_each_row(tile: Tile, fillings: list[Picture]) -> None:
    if len(fillings) == len(tile.rows):
        return
    cause = f"with anything beyond its ports, it has {plural(len(fillings), 'filling')}"
    cause += f" and should have {len(tile.rows)}"
    if tile.ports and len(fillings) > len(tile.rows):
        cause += f"; if a neighbour rules some out, {_NEEDS_ENDS}"
    raise FaultError(Fault(cause, tile, fillings[-1] if fillings else None))


def with_fillings_found_alone(stamper: Stamper) -> Stamper:
    """The set with the fillings that it leaves out. Raises `FaultError` if a tile's do not match its truth rows."""
    listed = stamper.tiles.listed
    if stamper.kind.margin:  # such a board cannot be cut open
        raise FaultError(Fault(_NEEDS_ENDS, next(tile for tile in listed if tile.ports and not tile.fillings)))
    found = {tile: list(tile.fillings) or _fillings(stamper, tile) for tile in listed}
    for tile in listed:
        _require_one_for_each_row(tile, found[tile])

    misfits_by_reading: list[list[Tile]] = []
    for reading in _readings(stamper, found):
        by_row = {tile: _by_row(stamper, tile, fillings, reading) for tile, fillings in found.items()}
        misfits = [tile for tile in listed if by_row[tile].keys() != set(tile.rows)]
        misfits_by_reading.append(misfits)
        if misfits:
            continue
        filled = [replace(tile, fillings=tuple(by_row[tile][row] for row in tile.rows)) for tile in listed]
        keeps_stored = all(tile.fillings in ((), new.fillings) for tile, new in zip(listed, filled))
        if keeps_stored:
            return Stamper(stamper.kind, replace(stamper.tiles, listed=tuple(filled)))
    fewest = min(misfits_by_reading, key=len)
    tile = fewest[0] if fewest else listed[-1]
    raise FaultError(Fault(f"the lines along its ports do not show its rows, so {_NEEDS_ENDS}", tile))
