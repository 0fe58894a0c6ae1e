"""Norinori: shade dominoes so that every region holds two shaded cells."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from reductions.puzzles.base import Puzzle, rule
from reductions.puzzles.grid import Array, count_around, neighbours
from reductions.sat import FALSE, Sat


class Norinori(Puzzle):
    name, title = "norinori", "Norinori"
    layer_names = ("regions",)

    @rule("two-per-region", "Every region has exactly two shaded cells.")
    def _two_per_region(self, shaded: Array) -> Array:
        guilty: Array = self._in_region(shaded) != 2
        return guilty

    @rule("dominoes", "Every shaded cell has exactly one shaded neighbour.")
    def _dominoes(self, shaded: Array) -> Array:
        guilty: Array = shaded & (count_around(shaded) != 1)
        return guilty

    def _in_region(self, mask: Array) -> Array:
        """For each cell, how many cells of its region are in the mask."""
        return np.bincount(self.regions[mask], minlength=self.regions.max() + 1).astype(np.int32)[self.regions]

    def search(self, sat: Sat) -> Iterator[Array]:
        shaded = sat.cells(*self._settle(sat))
        sat.exactly(np.full(self.regions.max() + 1, 2), self.regions.ravel(), shaded.ravel())
        state_dominoes(sat, shaded)
        for values in sat.models(shaded):
            yield values(shaded)

    def _settle(self, sat: Sat) -> tuple[Array, Array]:
        """The cells that simple counting shows to be shaded, and unshaded."""
        black, white, unsettled = np.zeros(self.shape, bool), np.zeros(self.shape, bool), self.regions.size
        while True:
            sat.check_clock()
            partners, room = count_around(black), count_around(~white)
            full = (self._in_region(black) >= 2) | (count_around(black & (partners > 0)) > 0)
            white |= ~black & (full | (partners > 1) | (room == 0))
            lonely = black & (count_around(~white) == 1)
            black |= ~white & ((self._in_region(~white) <= 2) | (count_around(lonely) > 0))
            before, unsettled = unsettled, int((~(black | white)).sum())
            if unsettled >= 0.99 * before:  # the SAT solver follows long chains faster than whole-board passes do
                return black, white


def state_dominoes(sat: Sat, shaded: Array) -> None:
    beside = neighbours(shaded, FALSE)
    sat.add(-shaded, *beside)
    for first, second in combinations(beside, 2):
        sat.add(-shaded, -first, -second)
