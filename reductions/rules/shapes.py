"""Areas that the answer itself marks out, on literals.

A polyomino is sealed if no edge round it is joined. A cell's area is the smallest sealed polyomino that holds it.
If there is none up to some size, the area is larger, and little else is known of it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

import numpy as np

from reductions.rules.expressions import DOWN, RIGHT, Offset
from reductions.rules.gates import Unary, every, largest
from reductions.rules.groups import Combine, Division
from reductions.support.grid import Array, Cell, Shape, polyominoes
from reductions.support.sat import FALSE

LARGEST_AREA = 5  # there are 91 polyominoes of up to five cells, and each cell more makes it three times as many


class Areas(Division):
    """Groups that the answer marks out, stated by trying every small polyomino in every place.

    A polyomino is placed by its first cell. That may lie outside the scene by up to `margin` cells.

    Attributes:
        sealed: for each polyomino, whether it is sealed in each placement.
        larger_than: entry k says for each cell that its area has more than k + 1 cells.
    """

    def __init__(self, right: Unary, below: Unary, unknown_cells: Array, largest_area: int) -> None:
        super().__init__(right, below, unknown_cells)
        self.largest_area = largest_area
        self.margin = largest_area - 1
        self.height, self.width = unknown_cells.shape[-2:]
        walls = {step: ~self._padded(self.joined(step), 1) for step in (RIGHT, DOWN)}
        self.sealed = {
            shape: every([self._placed(walls[step], cell) for cell, step in _rim(shape)])
            for size in range(1, largest_area + 1)
            for shape in polyominoes(size)
        }
        self.larger_than = [~self._covered(size) for size in range(1, largest_area + 1)]
        for index in range(1, largest_area):
            self.larger_than[index] &= self.larger_than[index - 1]

    def _padded(self, number: Unary, most: int) -> Unary:
        """A number with room for every placement and its rim.

        Beyond a board lies nothing, and beyond a window anything up to `most`.
        """
        room = 2 * self.margin + 1

        def pad(array: Array, fill: int) -> Array:
            other_axes = [(0, 0)] * (array.ndim - 2)
            return np.pad(array, [*other_axes, (room, room), (room, room)], constant_values=fill)

        is_window = bool(self.unknown_cells.any())
        beyond = pad(np.zeros_like(self.unknown_cells), is_window)
        return number.changed(lambda literals: pad(literals, FALSE)) | self.circuit.unknown(beyond, most)

    def _placed(self, padded: Unary, cell: Cell) -> Unary:
        """For each placement, what lies on one cell of the polyomino."""
        top, left = (self.margin + 1 + offset for offset in cell)
        return padded[top : top + self.height + self.margin, left : left + self.width + 2 * self.margin]

    def _under(self, placements: Unary, cell: Cell) -> Unary:
        """For each cell of the scene, the placement that puts this cell of the polyomino on it."""
        top, left = (self.margin - offset for offset in cell)
        return placements[top : top + self.height, left : left + self.width]

    def _covered(self, size: int) -> Unary:
        """The cells that lie in a sealed polyomino of this size."""
        return largest(self._under(self.sealed[shape], cell) for shape in polyominoes(size) for cell in shape)

    def _if_large(self, most: int = 1) -> Unary:
        """Any number up to `most` where the area is larger than the polyominoes, and 0 elsewhere."""
        return self.circuit.unknown(np.ones_like(self.unknown_cells), most) & self.larger_than[-1]

    def size(self, ones: Unary, cap: int) -> Unary:
        levels = np.broadcast_arrays(ones.literals, *(mask.literals for mask in self.larger_than))
        size = Unary(self.circuit, np.concatenate(levels, axis=1))
        return size if cap <= len(size) else size | self._if_large(cap)

    def gathered(self, number: Unary, combine: Combine, cap: int) -> Unary:
        """The number combined over each cell's area, which is the least result of any sealed polyomino over it."""
        padded = self._padded(number, cap)
        at_least = (number | self._if_large(cap)).levels(cap)
        # A minimum is an AND, level by level. `~(~x & mask)` is x on the mask, and no limit elsewhere.
        limits = [~(~at_least & self.larger_than[-1])]
        for shape, sealed in self.sealed.items():
            inside = reduce(combine, (self._placed(padded, cell) for cell in shape)).levels(cap)
            limit = ~(~inside & sealed)
            limits += [self._under(limit, cell) for cell in shape]
        return every(limits)

    def together(self, step: Offset) -> Unary:
        parted = largest(
            self._under(sealed, cell)
            for shape, sealed in self.sealed.items()
            for cell in shape
            if (cell[0] + step[0], cell[1] + step[1]) not in shape
        )
        small_or_unknown = ~self.larger_than[-1] | self._if_large()
        return self.joined(step) | (~parted & small_or_unknown)


def _rim(shape: Shape) -> Iterator[tuple[Cell, Offset]]:
    """The edges round a polyomino, each as the cell on its left or above it, and the step across."""
    for row, column in shape:
        for down, right in RIGHT, DOWN:
            if (row + down, column + right) not in shape:
                yield (row, column), (down, right)
            if (row - down, column - right) not in shape:
                yield (row - down, column - right), (down, right)
