"""What the tile search knows of the Five Cells seam. A port may give its 3 away, and may take the facing 3."""

from __future__ import annotations

import numpy as np

from gadgets.tiles import SIDES
from reductions.puzzles.solve.tuned.fivecells_solver import MARGIN, placements
from reductions.support.grid import Array, Cell

SEAM = {False: "3.1.33.1.3", True: "3.1.3..1.3"}
"""The clues that seal a closed side and a port side, clockwise."""
Block = tuple[Cell, ...]
_GIVEN, _TAKEN = (0, 4), (-1, 5)  # a north port's own 3, and the one that faces it


def on_side(side: str, row: int, column: int) -> Cell:
    """Where a cell of the north side lies once that is turned to another side."""
    for _ in range(SIDES.index(side)):
        row, column = column, len(SEAM[True]) - 1 - row
    return row, column


def blocks_on(clues: Array, inside: Array, shift: int) -> list[Block]:
    """The blocks that fit the clues and lie on the `inside` cells, moved `shift` cells up and to the left."""
    cells, _, width = placements(clues, inside)
    rows, columns = (axis - MARGIN - shift for axis in np.divmod(cells, width))
    return [tuple(zip(r, c)) for r, c in zip(rows.tolist(), columns.tolist())]


def port_blocks(clues: Array, ports: str) -> tuple[list[Block], list[Cell], list[Cell]]:
    """A tile's possible blocks, the 3s that it may give away as blocks of one cell, and the 3s that it may take."""
    inside = np.pad(np.ones(clues.shape, bool), 1)
    gives = [on_side(side, *_GIVEN) for side in ports]
    takes = [on_side(side, *_TAKEN) for side in ports]
    for row, column in takes:
        inside[row + 1, column + 1] = True
    blocks = blocks_on(np.pad(clues, 1, constant_values=3), inside, shift=1)
    return blocks + [(cell,) for cell in gives], gives, takes
