"""LITS: shade one tetromino in each region, into one connected wall with no 2x2 block and no twins touching."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.base import Puzzle, rule
from reductions.puzzles.connectivity import cut_apart
from reductions.puzzles.grid import (
    Array,
    Shape,
    around,
    count_around,
    cut_off,
    in_full_window,
    neighbours,
    polyominoes,
    windows,
)
from reductions.sat import FALSE, Sat, Values

_MARGIN = 4  # cells of padding, so that no shape or rim leaves the array


def letter_of(shape: Shape) -> int:
    """1, 2, 3 or 4 for L, I, T or S, and 0 for the square."""
    inner = sorted(sum(other in shape for other in around(cell)) for cell in shape)
    rows, columns = ([cell[axis] for cell in shape] for axis in (0, 1))
    longest = max(*map(rows.count, rows), *map(columns.count, columns))
    return 0 if inner[0] == 2 else 3 if inner[-1] == 3 else {3: 1, 4: 2, 2: 4}[longest]


TETROMINOES = {shape: letter_of(shape) for shape in polyominoes(4) if letter_of(shape)}


class Lits(Puzzle):
    name, title = "lits", "LITS"
    layer_names = ("regions",)

    @rule("tetromino", "The shaded cells of each region form one L, I, T or S.")
    def _tetromino(self, shaded: Array) -> Array:
        guilty: Array = (self._letters(shaded) == 0)[self.regions]
        return guilty

    @rule("no-2x2", "No 2x2 block is wholly shaded.")
    def _no_pools(self, shaded: Array) -> Array:
        return in_full_window(shaded)

    @rule("no-twins", "Tetrominoes of the same shape do not share an edge.")
    def _no_twins(self, shaded: Array) -> Array:
        letters, guilty = self._letters(shaded)[self.regions] * shaded, np.zeros(self.shape, bool)
        for letter, region in zip(neighbours(letters), neighbours(self.regions)):
            guilty |= (letters > 0) & (letter == letters) & (region != self.regions)
        return guilty

    @rule("connected", "The shaded cells are connected.")
    def _connected(self, shaded: Array) -> Array:
        return cut_off(shaded)

    def _letters(self, shaded: Array) -> Array:
        letters = np.zeros(self.regions.max() + 1, np.uint8)
        four = np.bincount(self.regions[shaded], minlength=len(letters)) == 4
        cells, letter = self._placements(shaded & four[self.regions])
        letters[np.pad(self.regions, _MARGIN).ravel()[cells[:, 0]]] = letter
        return letters

    def _placements(self, usable: Array) -> tuple[Array, Array]:
        """Every tetromino on usable cells of one region: its flat indices in the padded board, and its letter."""
        padded = np.pad(np.where(usable, self.regions, -1), _MARGIN, constant_values=-1)
        regions, found = padded.ravel(), []
        everywhere = np.flatnonzero(regions >= 0)
        for shape in TETROMINOES:
            offsets, starts = np.array(shape) @ (padded.shape[1], 1), everywhere
            for offset in offsets[1:]:
                starts = starts[regions[starts + offset] == regions[starts]]
            found.append(starts[:, None] + offsets)
        return np.concatenate(found), np.repeat(list(TETROMINOES.values()), list(map(len, found)))

    def _candidates(self) -> tuple[Array, Array]:
        """The placements that could be connected to the rest.

        A region with just one neighbour, its host, can connect only through the host's tetromino. That must touch
        the guest, and a third region too if the board has one.
        """
        count = int(self.regions.max()) + 1
        lowest, highest = np.full(count, count), np.full(count, -1)
        for other in neighbours(self.regions, -1):
            border = (other != self.regions) & (other >= 0)
            np.minimum.at(lowest, self.regions[border], other[border])
            np.maximum.at(highest, self.regions[border], other[border])
        enclosed, guests = np.flatnonzero(lowest == highest), np.full(count, -2, np.int32)
        guests[lowest[enclosed]] = enclosed
        guest, beside = guests[self.regions], neighbours(self.regions, -1)
        by_guest = np.any([other == guest for other in beside], axis=0)
        by_third = np.any([(other != guest) & (other != self.regions) & (other >= 0) for other in beside], axis=0)
        musts, usable = (by_guest | (guest < 0), by_third | (guest < 0) | (count < 3)), np.ones(self.shape, bool)
        for must in musts:
            near = must & (guest >= 0)
            for _ in range(3):
                near |= count_around(near) > 0
            usable &= near | must
        cells, letter = self._placements(usable)
        touching = np.all([np.pad(must, _MARGIN).ravel()[cells].any(axis=1) for must in musts], axis=0)
        return cells[touching], letter[touching]

    def search(self, sat: Sat) -> Iterator[Array]:
        cells, letter = self._candidates()
        padded = np.pad(self.regions, _MARGIN, constant_values=-1)
        regions, count, width = padded.ravel(), int(self.regions.max()) + 1, padded.shape[1]
        home = regions[cells[:, 0]]
        choices = np.bincount(home, minlength=count)
        covers = np.bincount(cells.ravel(), minlength=regions.size)
        shaded = sat.cells((covers > 0) & (covers == choices[regions]), covers == 0)
        placed = sat.cells(choices[home] == 1, np.zeros(len(home), bool))
        sat.exactly(np.ones(count, int), home, placed)
        sat.add(-placed[:, None], shaded[cells])
        sat.support(shaded, cells.ravel(), np.repeat(placed, 4))
        board = shaded.reshape(padded.shape)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
        sat.add(*windows(-board))

        letter_counts = np.bincount(home * 4 + letter - 1, minlength=4 * count)
        is_letter = sat.cells((letter_counts > 0) & (letter_counts == np.repeat(choices, 4)), letter_counts == 0)
        sat.add(-placed, is_letter[home * 4 + letter - 1])
        is_letter = is_letter.reshape(count, 4)
        possible = np.flatnonzero(covers)
        for step in 1, width:
            here = possible[(covers[possible + step] > 0) & (regions[possible + step] != regions[possible])]
            touch = (-shaded[here, None], -shaded[here + step, None])
            sat.add(*touch, -is_letter[regions[here]], -is_letter[regions[here + step]])
        if count > 1:  # the commonest cut: a tetromino on its own
            rim = (cells[:, :, None] + (-width, 1, width, -1)).reshape(-1, 16)
            exits = np.where(regions[rim] != home[:, None], shaded[rim], FALSE)
            sat.support(placed, np.repeat(np.arange(len(home)), 16), exits.ravel())

        def refine(values: Values) -> bool:
            return cut_apart(sat, values(board), board)

        for values in sat.models(board, refine):
            yield values(board)
