"""Kakuro: write digits from 1 to 9 so that each run adds up to its clue with no digit twice."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.base import Puzzle, rule
from reductions.puzzles.grid import Array, runs
from reductions.sat import FALSE, Sat

# A set of digits is a mask of nine bits.
_MEMBERS = (np.arange(512)[:, None] >> np.arange(9) & 1).astype(bool)
_SIZE, _TOTAL = _MEMBERS.sum(axis=1), _MEMBERS @ np.arange(1, 10)


class Kakuro(Puzzle):
    name, title = "kakuro", "Kakuro"
    layer_names = ("blocks", "across", "down")
    answer_kind = "digits"

    @rule("digits", "Every white cell holds a digit from 1 to 9.")
    def _digits(self, digits: Array) -> Array:
        return np.where(self.blocks, digits != 0, (digits < 1) | (digits > 9))

    @rule("distinct", "No digit occurs twice in a run.")
    def _distinct(self, digits: Array) -> Array:
        run, _ = runs(self.blocks, self.across, self.down)
        written = digits[~self.blocks]
        _, index, counts = np.unique(run.astype(np.int64) * 256 + written, return_inverse=True, return_counts=True)
        return self._spread((counts[index].reshape(run.shape) > 1).any(axis=0) & (written > 0))

    @rule("sum", "The digits of a run add up to its clue.")
    def _sum(self, digits: Array) -> Array:
        run, clues = runs(self.blocks, self.across, self.down)
        totals = np.bincount(run.ravel(), np.tile(digits[~self.blocks], 2), len(clues))
        return self._spread(((clues > 0) & (totals != clues))[run].any(axis=0))

    def _spread(self, on_white: Array) -> Array:
        cells = np.zeros(self.shape, on_white.dtype)
        cells[~self.blocks] = on_white
        return cells

    def search(self, sat: Sat) -> Iterator[Array]:
        run, clues = runs(self.blocks, self.across, self.down)
        options, set_run, sets = _narrow(sat, run, clues)
        possible = _MEMBERS[options]
        holds = sat.cells(possible & (_SIZE[options] == 1)[:, None], ~possible)
        cell, digit = np.nonzero(possible)
        sat.exactly(np.ones(len(options), int), cell, holds[possible])

        # Each run takes one set of digits, and holds each digit of that set exactly once.
        alone = np.bincount(set_run, minlength=len(clues))[set_run] == 1
        chosen = sat.cells(alone, np.zeros_like(alone))
        sat.exactly(np.ones(len(clues), int), set_run, chosen)
        which, member = np.nonzero(_MEMBERS[sets])
        slots, slot = np.unique(set_run[which] * 9 + member, return_inverse=True)
        present = sat.new(len(slots))
        sat.add(-chosen[which], present[slot])
        sat.support(present, slot, chosen[which])
        places = np.searchsorted(slots, (run[:, cell] * 9 + digit).ravel())
        literals = np.concatenate([np.tile(holds[possible], 2), -present])
        sat.exactly(np.ones(len(slots), int), np.concatenate([places, np.arange(len(slots))]), literals)
        for values in sat.models(holds[holds != FALSE]):
            yield self._spread((values(holds).argmax(axis=1) + 1).astype(np.uint8))


def _narrow(sat: Sat, run: Array, clues: Array) -> tuple[Array, Array, Array]:
    """Strike out digits and sets of digits against each other. Returns each cell's digits and the (run, set) pairs."""
    lengths = np.bincount(run.ravel(), minlength=len(clues))
    set_run, sets = np.zeros((2, 0), int)
    for length, clue in np.unique([lengths, clues], axis=1).T.tolist():
        fitting = np.flatnonzero((length == _SIZE) & ((clue == _TOTAL) | (clue <= 0)))
        alike = np.flatnonzero((lengths == length) & (clues == clue))
        set_run, sets = (
            np.append(set_run, np.repeat(alike, len(fitting))),
            np.append(sets, np.tile(fitting, len(alike))),
        )
    order = np.argsort(run.ravel(), kind="stable")
    members = np.full((len(clues), 9), -1)  # the cells of each run; a longer run has no set anyway
    rank = np.arange(run.size) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    members[run.ravel()[order], np.minimum(rank, 8)] = order % max(run.shape[1], 1)
    members = members[:, : lengths.max(initial=0)]

    options = np.full(run.shape[1], 511)
    while True:
        sat.check_clock()
        cells = members[set_run]
        usable = np.append(options, 0)[cells] & sets[:, None]
        taken = np.where(_SIZE[usable] == 1, usable, 0)  # within a set, a cell with one digit keeps it from the rest
        usable &= ~np.bitwise_or.reduce(taken, axis=1)[:, None] | taken
        alive = (np.bitwise_or.reduce(usable, axis=1) == sets) & ((usable > 0) | (cells < 0)).all(axis=1)
        set_run, sets, cells, usable = set_run[alive], sets[alive], cells[alive], usable[alive]
        allowed = np.zeros((2, len(options) + 1), int)
        np.bitwise_or.at(allowed, ((set_run > run[0].max(initial=0)).astype(int)[:, None], cells), usable)
        narrowed = allowed[0, :-1] & allowed[1, :-1]
        if np.array_equal(narrowed, options):
            return options, set_run, sets
        options = narrowed
