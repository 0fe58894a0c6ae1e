"""Where the tetrominoes of a board can lie, and the rules but `connected` as clauses on those places."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from reductions.support.grid import Array, Shape, around, count_around, neighbours, polyominoes, windows
from reductions.support.sat import Sat

MARGIN = 4  # cells of padding, so that no shape or rim leaves the array
_LETTERS = 4


def letter_of(shape: Shape) -> int:
    """1, 2, 3 or 4 for L, I, T or S, and 0 for the square."""
    inner = sorted(sum(other in shape for other in around(cell)) for cell in shape)
    rows, columns = ([cell[axis] for cell in shape] for axis in (0, 1))
    longest = max(*map(rows.count, rows), *map(columns.count, columns))
    return 0 if inner[0] == 2 else 3 if inner[-1] == 3 else {3: 1, 4: 2, 2: 4}[longest]


TETROMINOES = {shape: letter_of(shape) for shape in polyominoes(4) if letter_of(shape)}


class Placements(NamedTuple):
    """Tetrominoes on a padded grid, in the order of their regions."""

    shape: tuple[int, int]
    cells: Array  # four flat indices for each
    letter: Array
    home: Array  # its region

    def only(self, kept: Array) -> Placements:
        return Placements(self.shape, self.cells[kept], self.letter[kept], self.home[kept])

    def coverage(self) -> tuple[Array, Array]:
        """For each cell, whether some placement covers it, and whether all of its region do."""
        covers = np.bincount(self.cells.ravel(), minlength=self.shape[0] * self.shape[1])
        choices = np.zeros_like(covers)
        choices[self.cells] = np.bincount(self.home)[self.home, None]
        return covers > 0, (covers > 0) & (covers == choices)


def candidates(board: Array) -> Placements:
    """The placements that could be connected to the rest.

    A region with just one neighbour, its host, can connect only through the host's tetromino. That must touch
    the guest, and a third region too if the board has one.
    """
    count = int(board.max()) + 1
    beside = neighbours(board, -1)
    guest = _guests(board, count)[board]
    by_guest = np.any([other == guest for other in beside], axis=0)
    by_third = np.any([(other != guest) & (other != board) & (other >= 0) for other in beside], axis=0)
    musts = by_guest | (guest < 0), by_third | (guest < 0) | (count < 3)
    usable = np.ones(board.shape, bool)
    for must in musts:
        near = must & (guest >= 0)
        for _ in range(3):
            near |= count_around(near) > 0
        usable &= near | must
    placements = _placements(np.pad(np.where(usable, board, -1), MARGIN, constant_values=-1))
    return placements.only(np.all([np.pad(must, MARGIN).ravel()[placements.cells].any(axis=1) for must in musts], 0))


def _guests(board: Array, count: int) -> Array:
    """For each region, one that has no other neighbour, or -2."""
    lowest = np.full(count, count)
    highest = np.full(count, -1)
    for other in neighbours(board, -1):
        border = (other != board) & (other >= 0)
        np.minimum.at(lowest, board[border], other[border])
        np.maximum.at(highest, board[border], other[border])
    enclosed = np.flatnonzero(lowest == highest)
    guests = np.full(count, -2, np.int32)
    guests[lowest[enclosed]] = enclosed
    return guests


def _placements(padded: Array) -> Placements:
    """Every tetromino that lies within one region."""
    height, width = padded.shape
    regions = padded.ravel()
    everywhere = np.flatnonzero(regions >= 0)
    found = []
    for shape in TETROMINOES:
        offsets = np.array(shape) @ (width, 1)
        starts = everywhere
        for offset in offsets[1:]:
            starts = starts[regions[starts + offset] == regions[starts]]
        found.append(starts[:, None] + offsets)
    cells = np.concatenate(found)
    letter = np.repeat(list(TETROMINOES.values()), list(map(len, found)))
    home = regions[cells[:, 0]]
    return Placements((height, width), cells, letter, home).only(np.argsort(home, kind="stable"))


def state_local_rules(placements: Placements, sat: Sat) -> tuple[Array, Array]:
    """For the regions that have placements. Returns a literal for each cell of the grid, and for each placement."""
    _, home, choices = np.unique(placements.home, return_inverse=True, return_counts=True)
    possible, sure = placements.coverage()
    shaded = sat.cells(sure, ~possible)
    placed = sat.cells(choices[home] == 1, np.zeros(len(home), bool))
    sat.exactly(np.ones(len(choices), int), home, placed)
    sat.add(-placed[:, None], shaded[placements.cells])
    sat.support(shaded, placements.cells.ravel(), np.repeat(placed, 4))
    sat.add(*windows(-shaded.reshape(placements.shape)))

    home_and_letter = home * _LETTERS + placements.letter - 1
    letter_counts = np.bincount(home_and_letter, minlength=_LETTERS * len(choices))
    is_letter = sat.cells(letter_counts == np.repeat(choices, _LETTERS), letter_counts == 0)
    sat.add(-placed, is_letter[home_and_letter])
    is_letter = is_letter.reshape(-1, _LETTERS)
    regions = np.full(len(shaded), -1)
    regions[placements.cells] = home[:, None]
    covered = np.flatnonzero(possible)
    for step in 1, placements.shape[1]:
        here = covered[possible[covered + step] & (regions[covered + step] != regions[covered])]
        apart = -shaded[here, None], -shaded[here + step, None]
        sat.add(*apart, -is_letter[regions[here]], -is_letter[regions[here + step]])
    return shaded, placed
