"""What the tile search knows of the Five Cells seam. A port may give its 3 away, and may take the facing 3."""

from __future__ import annotations

import numpy as np

from gadgets.tiles import SIDES
from reductions.puzzles.solve.tuned.fivecells_solver import MARGIN, placements
from reductions.support.grid import Array, Cell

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
