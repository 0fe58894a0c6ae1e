"""Heyawake: shade lone cells so that rooms meet their numbers and no white line runs through three rooms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from reductions.errors import InputError
from reductions.puzzles.base import NO_CLUE, Puzzle, rule
from reductions.puzzles.connectivity import pieces
from reductions.puzzles.grid import Array, count_around, cut_off, first_cells, neighbours
from reductions.sat import FALSE, Sat, Values


class Heyawake(Puzzle):
    name, title = "heyawake", "Heyawake"
    layer_names = ("regions", "clues")
    optional_rules = ("connected",)

    def __init__(self, *, without: Iterable[str] = (), **layers: ArrayLike) -> None:
        """A room's number may stand in any of its cells; it is moved to the first."""
        super().__init__(without=without, **layers)
        given = self.clues != NO_CLUE
        self.numbers = np.full(self.regions.max() + 1, NO_CLUE, np.int32)
        self.numbers[self.regions[given]] = self.clues[given]
        if (clash := self.numbers[self.regions[given]] != self.clues[given]).any():
            row, column = np.argwhere(given)[clash.argmax()]
            raise InputError(f"the room of cell ({row}, {column}) has two different numbers")
        self.clues = np.full(self.shape, NO_CLUE, np.int32)
        self.clues.flat[first_cells(self.regions)] = self.numbers

    @rule("no-adjacent", "Shaded cells do not share an edge.")
    def _no_adjacent(self, shaded: Array) -> Array:
        guilty: Array = shaded & (count_around(shaded) > 0)
        return guilty

    @rule("connected", "The white cells are connected.")
    def _connected(self, shaded: Array) -> Array:
        return cut_off(~shaded)

    @rule("room-count", "A numbered room has that many shaded cells.")
    def _room_count(self, shaded: Array) -> Array:
        counts = np.bincount(self.regions[shaded], minlength=len(self.numbers))
        guilty: Array = ((self.numbers >= 0) & (counts != self.numbers))[self.regions]
        return guilty

    @rule("one-border", "A straight line of white cells crosses at most one room border.")
    def _one_border(self, shaded: Array) -> Array:
        guilty = np.zeros(shaded.size, bool)
        for spans in self._spans():
            guilty[spans[~shaded.ravel()[spans].any(axis=1)]] = True
        return guilty.reshape(self.shape)

    def _spans(self) -> Iterator[Array]:
        """The shortest lines that cross two borders, as rows of flat indices, one array for each length."""
        width = self.shape[1]
        for rooms, along, across in (self.regions, 1, width), (self.regions.T, width, 1):
            line, place = np.nonzero(rooms[:, 1:] != rooms[:, :-1])
            same_line = line[1:] == line[:-1]
            starts, lengths = (line * across + place * along)[:-1][same_line], np.diff(place)[same_line] + 2
            for length in np.unique(lengths):
                yield starts[lengths == length, None] + along * np.arange(length)

    def search(self, sat: Sat) -> Iterator[Array]:
        full = (self.numbers == np.bincount(self.regions.ravel()))[self.regions]
        shaded = sat.cells(full, (self.numbers == 0)[self.regions] | (count_around(full) > 0))
        sat.add(-shaded[1:], -shaded[:-1])
        sat.add(-shaded[:, 1:], -shaded[:, :-1])
        for spans in self._spans():
            sat.add(*shaded.ravel()[spans].T)
        numbered = (self.numbers >= 0)[self.regions]
        sat.exactly(np.maximum(self.numbers, 0), self.regions[numbered], shaded[numbered])
        connected = "connected" not in self.without
        if connected and min(self.shape) > 1:  # the commonest cut: a white cell walled in
            sat.add(*neighbours(-shaded, FALSE))

        def refine(values: Values) -> bool:
            # Shaded cells have white neighbours, so a shaded rim has white on both sides whatever else changes.
            fences = [rim for _, rim, _ in pieces(~values(shaded), -shaded)]
            for fence in fences:
                sat.clause(fence)
            return bool(fences)

        for values in sat.models(shaded, refine if connected else None):
            yield values(shaded)
