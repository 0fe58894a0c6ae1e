"""Finds where the tetrominoes of a LITS board can lie, and states all rules but `connected` on those placements."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from reductions.support.grid import Array, Shape, around, count_around, neighbours, polyominoes, windows
from reductions.support.sat import Sat

MARGIN = 4  # cells of padding, so that no shape or rim leaves the array
_LETTERS = 4
_SQUARE, _L, _I, _T, _S = range(_LETTERS + 1)
_NO_GUEST = -2  # neither a region, nor the -1 that lies off the board
_TETROMINO_SPAN = 3  # the most steps between two cells of a tetromino


def letter_of(shape: Shape) -> int:
    """The letter of a tetromino: 1, 2, 3 or 4 for L, I, T or S, and 0 for the square."""
    neighbour_counts = [sum(other in shape for other in around(cell)) for cell in shape]
    if min(neighbour_counts) == 2:
        return _SQUARE
    if max(neighbour_counts) == 3:
        return _T
    rows, columns = zip(*shape)
    longest_line = max(*map(rows.count, rows), *map(columns.count, columns))
    return {2: _S, 3: _L, 4: _I}[longest_line]


TETROMINOES = {shape: letter_of(shape) for shape in polyominoes(4) if letter_of(shape) != _SQUARE}


class Placements(NamedTuple):
    """Tetrominoes on a padded grid, in the order of their regions."""

    shape: tuple[int, int]  # of the grid
    cells: Array  # four flat indices for each
    letter: Array  # as `letter_of` numbers them
    home: Array  # its region

    def only(self, kept: Array) -> Placements:
        """Some of the placements, chosen by a mask or by their indices."""
        return Placements(self.shape, self.cells[kept], self.letter[kept], self.home[kept])

    def coverage(self) -> tuple[Array, Array]:
        """For each cell, whether some placement covers it, and whether all the placements of its region do."""
        covers = np.bincount(self.cells.ravel(), minlength=self.shape[0] * self.shape[1])
        choices = np.zeros_like(covers)
        choices[self.cells] = np.bincount(self.home)[self.home, None]
        return covers > 0, (covers > 0) & (covers == choices)


def candidates(board: Array) -> Placements:
    """The placements on a board of regions, less some that could never be connected to the rest.

    A region with just one neighbour is a *guest* of that *host*, and can connect only through the host's tetromino.
    That must touch the guest, and a third region too if the board has one.
    """
    count = int(board.max()) + 1
    beside = neighbours(board, -1)
    guest = _guests(board, count)[board]
    by_guest = np.any([other == guest for other in beside], axis=0)
    by_third = np.any([(other != guest) & (other != board) & (other >= 0) for other in beside], axis=0)
    # A placement needs a cell in each of these two masks. Outside the hosts, any cell will do.
    targets = by_guest | (guest < 0), by_third | (guest < 0) | (count < 3)

    # A host may be large, so its cells that are too far from a target are dropped before any placement is listed.
    usable = np.ones(board.shape, bool)
    for target in targets:
        near = target & (guest >= 0)
        for _ in range(_TETROMINO_SPAN):
            near |= count_around(near) > 0
        usable &= near | target
    placements = _placements(np.pad(np.where(usable, board, -1), MARGIN, constant_values=-1))
    hits_target = [np.pad(target, MARGIN).ravel()[placements.cells].any(axis=1) for target in targets]
    return placements.only(np.all(hits_target, axis=0))


def _guests(board: Array, count: int) -> Array:
    """For each region, one of its guests, or `_NO_GUEST`."""
    # A region has just one neighbour if its lowest neighbour is also its highest.
    lowest = np.full(count, count)
    highest = np.full(count, -1)
    for other in neighbours(board, -1):
        border = (other != board) & (other >= 0)
        np.minimum.at(lowest, board[border], other[border])
        np.maximum.at(highest, board[border], other[border])
    enclosed = np.flatnonzero(lowest == highest)
    guests = np.full(count, _NO_GUEST, np.int32)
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
    """State all rules but `connected`, for the regions that have placements.

    Returns a literal for each cell of the flat grid, that it is shaded, and one for each placement, that it is used.
    """
    _, home, choices = np.unique(placements.home, return_inverse=True, return_counts=True)
    possible, sure = placements.coverage()
    shaded = sat.cells(sure, ~possible)
    placed = sat.cells(choices[home] == 1, np.zeros(len(home), bool))
    # Each region has one placement, and just its cells are shaded. No 2x2 block is.
    sat.exactly(np.ones(len(choices), int), home, placed)
    sat.add(-placed[:, None], shaded[placements.cells])
    sat.support(shaded, placements.cells.ravel(), np.repeat(placed, 4))
    sat.add(*windows(-shaded.reshape(placements.shape)))

    # Where shaded cells of two regions touch, the regions have different letters.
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
        not_both_shaded = -shaded[here, None], -shaded[here + step, None]
        sat.add(*not_both_shaded, -is_letter[regions[here]], -is_letter[regions[here + step]])
    return shaded, placed
