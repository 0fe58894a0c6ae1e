"""A Five Cells tile, each of whose ports may give its 3 away and take the facing 3, independently."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from string import ascii_letters

import numpy as np

from gadgets.fivecells_tilepaint import wall_counts
from gadgets.tiles import NO_CLUE, SIDES, Array, Tile, characters, picture_of
from reductions.proof.local.base import Filling, LocalModel, drawn
from reductions.puzzles.fivecells import MARGIN, placements
from reductions.puzzles.grid import Cell
from reductions.sat import Sat

SEAM = {False: "3.1.33.1.3", True: "3.1.3..1.3"}
"""The clues that seal a closed side and a port side, clockwise."""
Block = tuple[Cell, ...]


def on_side(side: str, row: int, column: int) -> Cell:
    """Where a cell of the north side lies once that is turned to another side."""
    for _ in range(SIDES.index(side)):
        row, column = column, len(SEAM[True]) - 1 - row
    return row, column


def blocks_on(clues: Array, inside: Array, shift: int) -> list[Block]:
    cells, _, width = placements(clues, inside)
    rows, columns = (axis - MARGIN - shift for axis in np.divmod(cells, width))
    return [tuple(zip(r, c)) for r, c in zip(rows.tolist(), columns.tolist())]


def port_blocks(clues: Array, ports: str) -> tuple[list[Block], list[Cell], list[Cell]]:
    """A tile's possible blocks, the 3s that it may give away as blocks of one cell, and the 3s that it may take."""
    inside = np.pad(np.ones(clues.shape, bool), 1)
    gives, takes = ([on_side(side, *cell) for side in ports] for cell in ((0, 4), (-1, 5)))
    for r, c in takes:
        inside[r + 1, c + 1] = True
    return blocks_on(np.pad(clues, 1, constant_values=3), inside, 1) + [(cell,) for cell in gives], gives, takes


def _covers(blocks: list[Block], required: set[Cell], one_of: list[int] | None = None) -> Iterator[list[Block]]:
    """The sets of disjoint blocks that cover the required cells."""
    cells = {cell: i for i, cell in enumerate(sorted(required.union(*blocks)))}
    with Sat() as sat:
        used, spare = sat.new(len(blocks)), [i for cell, i in cells.items() if cell not in required]
        groups = np.array([cells[cell] for block in blocks for cell in block] + spare, int)
        literals = np.append(np.repeat(used, [len(block) for block in blocks]), sat.new(len(spare)))
        sat.exactly(np.ones(len(cells), int), groups, literals)
        if one_of is not None:
            sat.clause(used[one_of])
        for values in sat.models(used):
            yield [block for block, taken in zip(blocks, values(used)) if taken]


class FiveCellsModel(LocalModel):
    checked = "every side has the seam's clues; from those alone, no block crosses a seam but by a port's single 3"
    argued = "The rules are an exact cover with no global condition, so it splits at the seams."

    def seam_faults(self, tile: Tile) -> Iterator[str]:
        for turns, side in enumerate(SIDES):
            (text, *_), wanted = picture_of(np.rot90(characters(tile.picture), turns)), SEAM[side in tile.ports]
            if any(clue not in (".", char) for clue, char in zip(wanted, text)):
                yield f"its side {side} reads {text} clockwise, where the seam needs {wanted}"

    def frame_faults(self) -> Iterator[str]:
        for is_port, pattern in SEAM.items():
            clues = np.pad(wall_counts((pattern[::-1], pattern)), 4, constant_values=NO_CLUE)
            seam = {(r, c) for r in (0, 1) for c in range(len(pattern))}
            blocks = [block for block in blocks_on(clues, np.ones(clues.shape, bool), 4) if seam.intersection(block)]
            for c in range(len(pattern)):
                across = [i for i, block in enumerate(blocks) if {(0, c), (1, c)} <= set(block)]
                if not (is_port and c in (4, 5)) and next(_covers(blocks, seam, across), None):
                    yield f"a block can cross the seam at position {c}"

    def fillings(self, tile: Tile, without: frozenset[str]) -> Iterator[Filling]:
        blocks, gives, takes = port_blocks(wall_counts(tile.picture), tile.ports)
        for cover in _covers(blocks, set(product(range(self.pitch), range(self.pitch)))):
            letter = {cell: ascii_letters[i] for i, block in enumerate(sorted(cover)) for cell in block}
            given, taken = tuple(int((cell,) in cover) for cell in gives), tuple(int(cell in letter) for cell in takes)
            yield Filling(given if given == taken else None, drawn(self.pitch, self.pitch, letter.__getitem__))
