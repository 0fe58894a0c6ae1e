"""Nurikabe: shade a sea so that the white cells form islands, each as large as its one clue says."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.base import NO_CLUE, QUESTION_MARK, Puzzle, rule
from reductions.puzzles.connectivity import cut_apart
from reductions.puzzles.grid import Array, count_around, cut_off, in_full_window, label, neighbours, windows
from reductions.puzzles.islands import Islands
from reductions.sat import FALSE, TRUE, Sat, Values


class Nurikabe(Puzzle):
    name, title = "nurikabe", "Nurikabe"
    layer_names = ("clues",)
    optional_rules = ("connected", "no-2x2")

    @rule("one-clue", "Every clue is white, and every island holds exactly one clue.")
    def _one_clue(self, sea: Array) -> Array:
        islands, count = label(~sea)
        clued = self.clues != NO_CLUE
        guilty: Array = np.where(sea, clued, (np.bincount(islands[clued], minlength=count + 1) != 1)[islands])
        return guilty

    @rule("island-size", "An island has as many cells as its clue says.")
    def _island_size(self, sea: Array) -> Array:
        islands, count = label(~sea)
        numbered, wrong = (self.clues >= 0) & ~sea, np.zeros(count + 1, bool)
        sizes = np.bincount(islands[~sea], minlength=count + 1)
        wrong[islands[numbered][sizes[islands[numbered]] != self.clues[numbered]]] = True
        guilty: Array = wrong[islands]
        return guilty

    @rule("connected", "The shaded cells are connected.")
    def _connected(self, sea: Array) -> Array:
        return cut_off(sea)

    @rule("no-2x2", "No 2x2 block is wholly shaded.")
    def _no_pools(self, sea: Array) -> Array:
        return in_full_window(sea)

    def search(self, sat: Sat) -> Iterator[Array]:
        clued = self.clues != NO_CLUE
        shore = ~clued & ((count_around(self.clues == 1) > 0) | (count_around(clued) > 1))
        sat.add(FALSE if (clued & (count_around(clued) > 0)).any() or (self.clues == 0).any() else TRUE)
        islands = Islands(sat, self.clues, clued, shore)
        white = islands.white
        if "no-2x2" not in self.without:
            sat.add(*windows(white))
        connected = "connected" not in self.without
        if connected and QUESTION_MARK not in self.clues and self.clues.size - self.clues[clued].sum() > 1:
            sat.add(white, *neighbours(-white, FALSE))  # the commonest cut: a sea cell on its own

        def refine(values: Values) -> bool:
            return islands.cut_strays(values) | (connected and cut_apart(sat, ~values(white), -white))

        for values in sat.models(white, refine):
            yield ~values(white)
