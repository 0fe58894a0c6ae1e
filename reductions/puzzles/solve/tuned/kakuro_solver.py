"""Kakuro, by the sets of digits that each run can hold."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from reductions.puzzles.solve.tuned.joined_tables import JoinedTables, Rows
from reductions.support.grid import Array, runs
from reductions.support.sat import FALSE, Sat

# A set of digits is a mask of nine bits.
_MEMBERS = (np.arange(512)[:, None] >> np.arange(9) & 1).astype(bool)
_SIZE, _TOTAL = _MEMBERS.sum(axis=1), _MEMBERS @ np.arange(1, 10)
_LONGEST_TABLE = 4


def solve(blocks: Array, across: Array, down: Array, sat: Sat) -> Iterator[Array]:
    run, clues = runs(blocks, across, down)
    options, set_run, sets, members = _narrow(sat, run, clues)
    tabled = ((members >= 0).sum(axis=1) <= _LONGEST_TABLE) & sat.searches  # joined tables slow a counter down
    tables = JoinedTables(_run_tables(members[tabled], clues[tabled], options), sat.check_clock)
    stated = ~tabled[run].all(axis=0)
    stated[tables.outer_cells()] = True
    possible = _MEMBERS[options] & stated[:, None]
    holds = sat.cells(possible & (_SIZE[options] == 1)[:, None], ~possible)
    sat.exactly(stated.astype(int), np.nonzero(possible)[0], holds[possible])
    rows = tables.state(sat, holds)
    _state_runs(sat, holds, run, ~tabled, set_run[~tabled[set_run]], sets[~tabled[set_run]])
    for values in sat.models(np.append(rows, holds[~tabled[run].any(axis=0)])):
        digits = values(holds).argmax(axis=1)
        tables.fill_in(values, digits)
        answer = np.zeros(blocks.shape, np.uint8)
        answer[~blocks] = digits + 1
        yield answer


def _run_tables(members: Array, clues: Array, options: Array) -> Iterator[tuple[tuple[int, ...], Rows]]:
    for cells, masks, clue in zip(members.tolist(), options[members].tolist(), clues.tolist()):
        length = cells.index(-1) if -1 in cells else len(cells)
        yield tuple(cells[:length]), _writings(tuple(masks[:length]), clue)


@lru_cache(1 << 14)
def _writings(masks: tuple[int, ...], clue: int) -> Rows:
    """The ways to fill a run, with digits counted from 0."""
    rows = product(*(np.flatnonzero(_MEMBERS[mask]).tolist() for mask in masks))
    return tuple(row for row in rows if (clue <= 0 or sum(row) + len(row) == clue) and len(set(row)) == len(row))


def _state_runs(sat: Sat, holds: Array, run: Array, wanted: Array, set_run: Array, sets: Array) -> None:
    """Each wanted run takes one set of digits, and holds each digit of that set exactly once."""
    alone = np.bincount(set_run, minlength=len(wanted))[set_run] == 1
    chosen = sat.cells(alone, np.zeros_like(alone))
    sat.exactly(wanted.astype(int), set_run, chosen)
    which, member = np.nonzero(_MEMBERS[sets])
    slots, slot = np.unique(set_run[which] * 9 + member, return_inverse=True)
    present = sat.new(len(slots))
    sat.add(-chosen[which], present[slot])
    sat.support(present, slot, chosen[which])
    way, cell, digit = np.nonzero(wanted[run][:, :, None] & (holds != FALSE))
    places = np.concatenate([np.searchsorted(slots, run[way, cell] * 9 + digit), np.arange(len(slots))])
    sat.exactly(np.ones(len(slots), int), places, np.concatenate([holds[cell, digit], -present]))


def _narrow(sat: Sat, run: Array, clues: Array) -> tuple[Array, Array, Array, Array]:
    """Strike out digits and sets of digits against each other.

    Returns each cell's digits, the pairs of a run and a set as two arrays, and each run's cells.
    """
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
        usable = np.pad(options, (0, 1))[cells] & sets[:, None]
        taken = np.where(_SIZE[usable] == 1, usable, 0)  # within a set, a cell with one digit keeps it from the rest
        usable &= ~np.bitwise_or.reduce(taken, axis=1)[:, None] | taken
        alive = (np.bitwise_or.reduce(usable, axis=1) == sets) & ((usable > 0) | (cells < 0)).all(axis=1)
        set_run, sets, cells, usable = set_run[alive], sets[alive], cells[alive], usable[alive]
        allowed = np.zeros((2, len(options) + 1), int)
        np.bitwise_or.at(allowed, ((set_run > run[0].max(initial=0)).astype(int)[:, None], cells), usable)
        narrowed = allowed[0, :-1] & allowed[1, :-1]
        if np.array_equal(narrowed, options):
            return options, set_run, sets, members
        options = narrowed
