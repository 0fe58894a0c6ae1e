"""Solves Kakuro by the sets of digits that each run can hold.

A *run* is a line of open cells between blocks. First the cells' digits and the runs' sets are narrowed against each
other. Then each short run becomes a table of the ways to fill it, for `joined_tables`. Each long run chooses one of its
sets in the SAT solver. Open cells are numbered in reading order, and digits count from 0 until the answer is written.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from reductions.puzzles.solve.tuned.joined_tables import JoinedTables, Rows
from reductions.support.grid import Array, runs
from reductions.support.sat import FALSE, Sat

_DIGITS = 9
_ALL_DIGITS = 2**_DIGITS - 1
# A set of digits is a mask of nine bits, and is the index into these three arrays.
_MEMBERS = ((np.arange(2**_DIGITS)[:, None] >> np.arange(_DIGITS)) & 1).astype(bool)
_SIZE = _MEMBERS.sum(axis=1)
_TOTAL = _MEMBERS @ np.arange(1, _DIGITS + 1)
_LONGEST_TABLE = 4  # cells of a run


def solve(blocks: Array, across: Array, down: Array, sat: Sat) -> Iterator[Array]:
    """Yield the digits of each solution, with 0 on the blocks. `across` and `down` have the sums."""
    run, clues = runs(blocks, across, down)
    options, set_run, sets, members = _narrow(sat, run, clues)
    is_short = (members >= 0).sum(axis=1) <= _LONGEST_TABLE
    tabled = is_short & sat.searches  # joined tables slow a counter down
    tables = JoinedTables(_run_tables(members[tabled], clues[tabled], options), sat.check_clock)

    # Only the cells that no join has hidden need literals. `holds[cell, digit]` says that a cell holds a digit.
    stated = ~tabled[run].all(axis=0)
    stated[tables.outer_cells()] = True
    possible = _MEMBERS[options] & stated[:, None]
    holds = sat.cells(true=possible & (_SIZE[options] == 1)[:, None], false=~possible)
    sat.exactly(stated.astype(int), np.nonzero(possible)[0], holds[possible])
    rows = tables.state(sat, holds)
    untabled_sets = ~tabled[set_run]
    _state_runs(sat, holds, run, ~tabled, set_run[untabled_sets], sets[untabled_sets])

    in_no_table = ~tabled[run].any(axis=0)
    for values in sat.models(np.append(rows, holds[in_no_table])):
        digits = values(holds).argmax(axis=1)
        tables.fill_in(values, digits)
        answer = np.zeros(blocks.shape, np.uint8)
        answer[~blocks] = digits + 1
        yield answer


def _run_tables(members: Array, clues: Array, options: Array) -> Iterator[tuple[tuple[int, ...], Rows]]:
    """For each run, its cells and the ways to fill them."""
    for cells, masks, clue in zip(members.tolist(), options[members].tolist(), clues.tolist()):
        length = cells.index(-1) if -1 in cells else len(cells)
        yield tuple(cells[:length]), _ways_to_fill(tuple(masks[:length]), clue)


@lru_cache(1 << 14)
def _ways_to_fill(masks: tuple[int, ...], clue: int) -> Rows:
    """The rows of different digits that add up to a clue, if there is one. `masks` has each cell's set of digits."""
    rows = product(*(np.flatnonzero(_MEMBERS[mask]).tolist() for mask in masks))
    return tuple(row for row in rows if (clue <= 0 or sum(row) + len(row) == clue) and len(set(row)) == len(row))


def _state_runs(sat: Sat, holds: Array, run: Array, wanted: Array, set_run: Array, sets: Array) -> None:
    """Each wanted run takes one set of digits, and holds each digit of that set exactly once."""
    is_only_set = np.bincount(set_run, minlength=len(wanted))[set_run] == 1
    chosen = sat.cells(true=is_only_set, false=np.zeros_like(is_only_set))
    sat.exactly(wanted.astype(int), set_run, chosen)

    # A slot is a run and a digit. It is present just if the run's chosen set has the digit.
    which, member = np.nonzero(_MEMBERS[sets])
    slots, slot = np.unique(set_run[which] * _DIGITS + member, return_inverse=True)
    present = sat.new(len(slots))
    sat.add(-chosen[which], present[slot])
    sat.support(present, slot, chosen[which])

    # For each slot, either just one of the run's cells holds the digit, or the slot is absent.
    direction, cell, digit = np.nonzero(wanted[run][:, :, None] & (holds != FALSE))
    groups = np.concatenate([np.searchsorted(slots, run[direction, cell] * _DIGITS + digit), np.arange(len(slots))])
    sat.exactly(np.ones(len(slots), int), groups, np.concatenate([holds[cell, digit], -present]))


def _digit_sets(lengths: Array, clues: Array) -> tuple[Array, Array]:
    """Each pair of a run and a set of digits that fits its length and its clue, as two arrays."""
    set_run, sets = np.zeros((2, 0), int)
    for length, clue in np.unique([lengths, clues], axis=1).T.tolist():
        fitting = np.flatnonzero((length == _SIZE) & ((clue == _TOTAL) | (clue <= 0)))
        alike = np.flatnonzero((lengths == length) & (clues == clue))
        set_run = np.append(set_run, np.repeat(alike, len(fitting)))
        sets = np.append(sets, np.tile(fitting, len(alike)))
    return set_run, sets


def _cells_of_runs(run: Array, lengths: Array) -> Array:
    """A row for each run, with its cells and then -1. A run of more than nine is cut short: it has no set anyway."""
    order = np.argsort(run.ravel(), kind="stable")
    members = np.full((len(lengths), _DIGITS), -1)
    position_in_run = np.arange(run.size) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    members[run.ravel()[order], np.minimum(position_in_run, _DIGITS - 1)] = order % max(run.shape[1], 1)
    return members[:, : lengths.max(initial=0)]


def _narrow(sat: Sat, run: Array, clues: Array) -> tuple[Array, Array, Array, Array]:
    """Strike out the cells' digits and the runs' sets against each other, until nothing changes.

    Returns the digits left to each cell, the two arrays of `_digit_sets` with the pairs that are left, and
    `_cells_of_runs`.
    """
    lengths = np.bincount(run.ravel(), minlength=len(clues))
    set_run, sets = _digit_sets(lengths, clues)
    members = _cells_of_runs(run, lengths)
    last_run_across = run[0].max(initial=0)

    options = np.full(run.shape[1], _ALL_DIGITS)
    while True:
        sat.check_clock()
        # For each set, the digits of it that each cell of its run can take. The cell -1 finds the padding.
        cells = members[set_run]
        usable = np.pad(options, (0, 1))[cells] & sets[:, None]
        taken = np.where(_SIZE[usable] == 1, usable, 0)  # within a set, a cell with one digit keeps it from the rest
        usable &= ~np.bitwise_or.reduce(taken, axis=1)[:, None] | taken

        # A set stays if each of its digits has a cell, and each cell has a digit.
        alive = np.bitwise_or.reduce(usable, axis=1) == sets
        alive &= ((usable > 0) | (cells < 0)).all(axis=1)
        set_run, sets, cells, usable = set_run[alive], sets[alive], cells[alive], usable[alive]

        # A cell keeps the digits that it can take both across (0) and down (1).
        allowed = np.zeros((2, len(options) + 1), int)
        is_down = set_run > last_run_across
        np.bitwise_or.at(allowed, (is_down.astype(int)[:, None], cells), usable)
        narrowed = allowed[0, :-1] & allowed[1, :-1]
        if np.array_equal(narrowed, options):
            return options, set_run, sets, members
        options = narrowed
