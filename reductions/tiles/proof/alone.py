"""Works out the fillings of tiles in a set that has no free ends yet, so that a first drawing can be proved.

Each tile is solved among blanks, with anything at all beyond its ports. This is a guess, which the proof then checks.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from gadgets.pictures import Picture
from gadgets.tiles import BLANK, SIDES, Tile
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.solve import cutouts
from reductions.support.errors import plural
from reductions.support.grid import Array, Cell
from reductions.tiles.proof.evidence import Fault, FaultError
from reductions.tiles.stamper import MIDDLE, Stamper

_NEEDS_ENDS = "its fillings can be worked out only with a free end for each port"
_MOST_FILLINGS = 200


def _cut_out(stamper: Stamper, tile: Tile) -> tuple[Puzzle, Cell]:
    """The tile among blanks, cut off at its ports; and its top left cell there."""
    codes = np.full((3, 3), BLANK)
    codes[MIDDLE] = tile.code
    whole = stamper.board(codes, stamper.tiles.variants[0])
    rows, columns = stamper.window(*MIDDLE)
    planes = {name: plane.copy() for name, plane in whole.planes.items()}
    for name, own in stamper.planes_of(tile).items() if stamper.tiles.overlap else ():
        planes[name][rows, columns] = own  # the blanks have overwritten the line that it shares
    beyond = int("regions" in planes)  # a line of empty single cells, or every region at a port's side might go on
    if beyond:
        for side in tile.ports:
            line = {"N": rows.start - 1, "S": rows.stop, "W": (..., columns.start - 1), "E": (..., columns.stop)}[side]
            for name, empty in stamper.kind.empty_planes(whole.extent).items():
                planes[name][line] = 0 if name.startswith("joined") else empty[line]
    top, left = ((span.start - beyond) * (side in tile.ports) for span, side in zip((rows, columns), "NW"))
    bottom, right = (span.stop + beyond if side in tile.ports else None for span, side in zip((rows, columns), "SE"))
    cut = {name: plane[top:bottom, left:right] for name, plane in planes.items()}
    board = stamper.kind(without=whole.without, **stamper.kind.layers_from(cut))
    return board, (rows.start - top, columns.start - left)


def _fillings(stamper: Stamper, tile: Tile) -> list[Picture]:
    board, (top, left) = _cut_out(stamper, tile)
    own = np.zeros(board.extent, bool)
    own[top : top + stamper.size, left : left + stamper.size] = True
    found = islice(cutouts.fillings(board, tile.ports, within=own), _MOST_FILLINGS)
    answers = ({name: np.pad(it, (1, 0)) for name, it in board.completed(filled.cells).items()} for filled in found)
    return list(dict.fromkeys(stamper.filling(tile, answer, (top + 1, left + 1)) for answer in answers))


def _rim(stamper: Stamper, filling: Picture, side: str) -> bytes:
    shown: Array = stamper.answer_in(filling)[: stamper.size, : stamper.size]
    return bytes({"N": shown[0], "E": shown[:, -1], "S": shown[-1], "W": shown[:, 0]}[side].tolist())


def _readings(stamper: Stamper, found: dict[Tile, list[Picture]]) -> Iterator[dict[str, list[bytes]]]:
    """Each way to say which line along a side stands for 0, and which for 1."""
    choices = []
    for side in SIDES:
        lines = sorted({_rim(stamper, it, side) for tile in found if side in tile.ports for it in found[tile]})
        lines += [b""] * (2 - len(lines))
        choices.append([lines, lines[::-1]])
    return (dict(zip(SIDES, chosen)) for chosen in product(*choices))


def with_fillings_found_alone(stamper: Stamper) -> Stamper:
    """Raises `FaultError` if some tile's fillings do not match its rows."""
    listed = stamper.tiles.listed
    if stamper.kind.margin:  # such a board cannot be cut open
        raise FaultError(Fault(_NEEDS_ENDS, next(it for it in listed if it.ports and not it.fillings)))
    found = {tile: list(tile.fillings) or _fillings(stamper, tile) for tile in listed}
    for tile in (it for it in listed if len(found[it]) != len(it.rows)):
        count = f"with anything beyond its ports, it has {plural(len(found[tile]), 'filling')}"
        doubt = f"; if a neighbour rules some out, {_NEEDS_ENDS}" * bool(tile.ports and found[tile][len(tile.rows) :])
        raise FaultError(
            Fault(f"{count} and should have {len(tile.rows)}{doubt}", tile, next(reversed(found[tile]), None))
        )
    misfits: list[list[Tile]] = []
    for reading in _readings(stamper, found):
        by_row = {
            tile: {tuple(reading[side].index(_rim(stamper, it, side)) for side in tile.ports): it for it in fillings}
            for tile, fillings in found.items()
        }
        misfits.append([tile for tile in listed if by_row[tile].keys() != set(tile.rows)])
        filled = [replace(it, fillings=tuple(by_row[it][row] for row in it.rows)) for it in listed if not misfits[-1]]
        if filled and all(tile.fillings in ((), new.fillings) for tile, new in zip(listed, filled)):
            return Stamper(stamper.kind, replace(stamper.tiles, listed=tuple(filled)))
    fewest = min(misfits, key=len)
    tile = fewest[0] if fewest else listed[-1]
    raise FaultError(Fault(f"the lines along its ports do not show its rows, so {_NEEDS_ENDS}", tile))
