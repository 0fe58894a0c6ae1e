"""Solves Five Cells as an exact cover by the pentominoes that fit the clues.

A *placement* is one pentomino at one place. It has a literal, and so has each edge, which is true for a wall.
Cells are flat indices into the padded board. Cell i owns the edges 2i, on its right, and 2i + 1, below it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np

from reductions.puzzles.board.answers import WALL_BELOW, WALL_RIGHT
from reductions.support.errors import TooLargeError
from reductions.support.grid import STEPS, Array, around, polyominoes
from reductions.support.sat import Sat

MARGIN = 4  # cells of padding, so that no pentomino that starts on the board leaves the array
_ALL_SIDES = 0b1111
_STALLED = 0.99  # narrowing stops once a round keeps this share of the placements
_SPARE_PLACEMENTS = 1_000_000  # each takes about 500 bytes
_PLACEMENTS_PER_CELL = 15  # a compiled board has far fewer, and an empty one 63
_OUTSIDE = 9  # stands in for the clue of a hole or of the padding, and fits no cell of a block


@cache
def _shapes() -> tuple[Array, Array]:
    """The 63 pentominoes' cells, and whether each side of each cell is a wall."""
    shapes = polyominoes(5)
    walls = []
    for shape in shapes:
        walls.append([[beside not in shape for beside in around(cell)] for cell in shape])
    return np.array(shapes), np.array(walls)


def placements(clues: Array, inside: Array) -> tuple[Array, Array, int]:
    """Find every placement that fits the clues, within the cells of `inside`.

    Returns:
        The five cells of each placement; whether the north, east, south and west side of each of those is a wall;
        and the width of the padded board.

    Raises:
        TooLargeError: if there are too many.
    """
    padded = np.pad(np.where(inside, clues, _OUTSIDE), MARGIN, constant_values=_OUTSIDE)
    flat = padded.ravel()
    width = padded.shape[1]
    fits = [(flat < 0) | (flat == count) for count in range(4)]  # by the number of walls round a cell
    first = MARGIN * width
    last = flat.size - MARGIN * width - MARGIN
    most = _SPARE_PLACEMENTS + _PLACEMENTS_PER_CELL * clues.size
    room = most
    found = []
    for shape, walls in zip(*_shapes()):
        offsets = shape @ (width, 1)
        fitting = [fits[count][first + offset : last + offset] for offset, count in zip(offsets, walls.sum(axis=1))]
        starts = first + np.flatnonzero(np.logical_and.reduce(fitting))
        room -= len(starts)
        if room < 0:
            raise TooLargeError(
                f"the board has too few clues: its blocks fit in over {most:,} places, the solver's limit"
            )
        found.append(starts[:, None] + offsets)
    return np.concatenate(found), np.repeat(_shapes()[1], list(map(len, found)), axis=0), width


def solve(clues: Array, holes: Array, sat: Sat) -> Iterator[Array]:
    """Yield the walls of each solution, as `WALL_RIGHT` and `WALL_BELOW` bits on the cells."""
    inside = np.pad(~holes, MARGIN)
    if inside.sum() % 5:
        return
    cells, walls, width = placements(clues, ~holes)
    sides = np.array([1 - 2 * width, 0, 1, -2])  # from 2i to the edges north, east, south and west of cell i
    cells, walls, wall, opening = _narrow(sat, cells, walls, inside.size, sides)
    # An edge that no placement touches is fixed as a wall, so that it adds no models.
    edges = sat.cells(true=wall | (~opening & ~_edges_of(cells, sides, inside.size)), false=opening)

    # Some placement covers each cell. One that is the only choice for a cell is sure.
    choices = np.bincount(cells.ravel(), minlength=inside.size)
    placed = sat.cells((choices[cells] == 1).any(axis=1), np.zeros(len(cells), bool))
    sat.support(sat.cells(inside.ravel(), ~inside.ravel()), cells.ravel(), np.repeat(placed, 5))
    # A placement fixes its edges. Two that overlap disagree about some wall, so this also keeps them apart.
    around_block = edges[2 * cells[:, :, None] + sides]
    sat.add(-placed[:, None, None], np.where(walls, around_block, -around_block))

    clued = np.flatnonzero(np.pad(clues >= 0, MARGIN))
    around_clue = edges[2 * clued[:, None] + sides].ravel()
    sat.exactly(clues[clues >= 0].astype(int), np.repeat(np.arange(len(clued)), 4), around_clue)

    # The answer has only the walls that lie between two cells of the board.
    east_and_south = STEPS[1:3]
    between = np.stack([inside & np.roll(inside, (-dr, -dc), (0, 1)) for dr, dc in east_and_south], axis=2)
    for values in sat.models(edges):
        drawn = (values(edges).reshape(between.shape) & between)[MARGIN:-MARGIN, MARGIN:-MARGIN]
        yield (drawn[..., 0] * WALL_RIGHT) | (drawn[..., 1] * WALL_BELOW)


def _edges_of(cells: Array, sides: Array, size: int) -> Array:
    """For each edge, whether it is a side of one of the cells."""
    touched = np.zeros(2 * size, bool)
    touched[2 * cells[:, :, None] + sides] = True
    return touched


def _narrow(sat: Sat, cells: Array, walls: Array, size: int, sides: Array) -> tuple[Array, Array, Array, Array]:
    """Settle each edge on which all placements over a cell agree, drop the placements that disagree, and repeat.

    Returns the cells and the walls of the placements that are left, and the edges that are sure walls and openings.
    """
    wall, opening = np.zeros((2, 2 * size), bool)
    while True:
        sat.check_clock()
        bits = (walls @ (1 << np.arange(4))).astype(np.uint8).ravel()
        # For each cell, a bit for each side: whether it is a wall in some placement over the cell, and in all.
        sometimes = np.zeros(size, np.uint8)
        always = np.full(size, _ALL_SIDES, np.uint8)
        np.bitwise_or.at(sometimes, cells.ravel(), bits)
        np.bitwise_and.at(always, cells.ravel(), bits)
        covered = np.flatnonzero(np.bincount(cells.ravel()))
        for bit, side in enumerate(sides):
            wall[2 * covered[((always[covered] >> bit) & 1) == 1] + side] = True
            opening[2 * covered[((sometimes[covered] >> bit) & 1) == 0] + side] = True
        edges = 2 * cells[:, :, None] + sides
        alive = ~np.where(walls, opening[edges], wall[edges]).any(axis=(1, 2))
        cells, walls = cells[alive], walls[alive]
        if len(cells) >= _STALLED * len(alive):
            return cells, walls, wall, opening
