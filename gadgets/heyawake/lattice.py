"""Where things lie in the paper's lattice. Inside a border two cells thick, this square repeats:

    aaabbbb     a  a fixed room
    aaabbbb     b  the upright wire's room above the crossing
    aaabbbb     c  the level wire's room left of the crossing
    cccdddd     d  the crossing
    cccdddd
    cccdddd     The last row and column of squares are cut off before their crossings.
    cccdddd

A wire's room holds a chevron of three black cells. The way that it points is the room's state.
Rows and columns count wires here, and `start_of` turns them into cells.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gadgets.pictures import Array

BORDER = 2
WIRE_ROOM = 3  # the length of a wire's room, from one crossing to the next
CROSSING = 4
PITCH = WIRE_ROOM + CROSSING
FAR_CORNER = CROSSING - 1  # a crossing's last row or column

STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
ROOMS_PER_SQUARE = 4
# The far line of the room on one side of a crossing, from the crossing's first cell, by the step to that side.
_FAR_LINES = {
    -1: range(-WIRE_ROOM, -WIRE_ROOM + 1),
    0: range(CROSSING),
    1: range(PITCH - 1, PITCH),
}


def start_of(wire: int) -> int:
    """The board's first row of a level wire, or its first column of an upright one."""
    return BORDER + WIRE_ROOM + PITCH * wire


def far_end(row: int, column: int, side: str) -> tuple[slice, slice]:
    """In the wire's room on one side of a crossing, the line of cells that is farthest from it."""
    down, right = STEPS[side]
    return _far_line(row, down), _far_line(column, right)


def _far_line(wire: int, step: int) -> slice:
    """`far_end` along one axis."""
    start = start_of(wire)
    line = _FAR_LINES[step]
    return slice(start + line.start, start + line.stop)


class Lattice(NamedTuple):
    """So many level wires across so many upright ones."""

    rows: int
    columns: int

    @property
    def shape(self) -> tuple[int, int]:
        """The board's size in cells. The border stands where one more crossing would start."""
        return start_of(self.rows) + BORDER, start_of(self.columns) + BORDER

    def rooms(self) -> Array:
        """The room of each cell inside the border: a, b, c and d of each square, in reading order."""
        height, width = self.shape
        square_row, row_inside = np.divmod(np.arange(height - 2 * BORDER), PITCH)
        square_column, column_inside = np.divmod(np.arange(width - 2 * BORDER), PITCH)
        rooms_above = ROOMS_PER_SQUARE * (self.columns + 1) * square_row
        rooms_before = ROOMS_PER_SQUARE * square_column
        a_or_c = np.where(row_inside < WIRE_ROOM, 0, 2)
        next_to_it = np.where(column_inside < WIRE_ROOM, 0, 1)
        rooms: Array = np.add.outer(rooms_above + a_or_c, rooms_before + next_to_it)
        return rooms

    def paste(self, squares: Array) -> Array:
        """The board that shows `squares[r, c]` on each square, with a white border."""
        whole = squares.swapaxes(1, 2).reshape(PITCH * (self.rows + 1), PITCH * (self.columns + 1))
        return np.pad(whole[:-CROSSING, :-CROSSING], BORDER)

    def wire_end(self, row: int, column: int, side: str) -> tuple[int, int]:
        """The black cell in the border at which a wire through a crossing ends on one side."""
        if side == "N":
            return BORDER - 1, start_of(column) + FAR_CORNER
        if side == "E":
            return start_of(row), start_of(self.columns)
        if side == "S":
            return start_of(self.rows), start_of(column)
        return start_of(row) + FAR_CORNER, BORDER - 1

    def border_cell(self, row: int, column: int, side: str) -> tuple[int, int] | None:
        """The same cell, but only if no other crossing comes before it."""
        down, right = STEPS[side]
        if 0 <= row + down < self.rows and 0 <= column + right < self.columns:
            return None
        return self.wire_end(row, column, side)

    def shade_wire_ends(self, cells: Array) -> None:
        """Shade the border's cell at both ends of every wire."""
        for side in "NS":
            row, first = self.wire_end(0, 0, side)
            cells[row, first : start_of(self.columns) : PITCH] = 1
        for side in "EW":
            first, column = self.wire_end(0, 0, side)
            cells[first : start_of(self.rows) : PITCH, column] = 1
