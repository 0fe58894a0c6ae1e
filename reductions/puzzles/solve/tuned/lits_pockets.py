"""Solves a LITS board's small pockets in advance, connectivity included, and pockets that look alike only once.

The *spine* is the largest connected part of the cells that every placement of their region shades. The rest of the
board falls into *pockets*. A shading is connected just when, in each pocket, every part reaches the spine.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from reductions.puzzles.solve.tuned.lits_placements import MARGIN, Placements, state_local_rules
from reductions.support.grid import Array, count_around, cut_off, label, windows
from reductions.support.sat import Sat, Values

_LEAST_SPINE = 0.2  # as a share of the board; a shorter one leaves too few pockets to repay the search
# A pocket that is over one of these limits is left to the main search.
_MOST_CELLS = 100
_MOST_PLACEMENTS = 1000
_MOST_FILLINGS = 32


class PocketTable(NamedTuple):
    """The fillings of some pockets that look alike, with the regions that touch them even at a corner."""

    cells: Array  # for each pocket, a row of flat indices
    fillings: Array  # for each filling, a row of flags


class _LitsPocket(NamedTuple):
    cells: Array  # flat indices
    placements: Array  # the indices of those in the regions that it lies in or touches


def solve_pockets(regions: Array, placements: Placements, sat: Sat) -> tuple[list[PocketTable], Array]:
    """List the fillings of the small pockets. `regions` is padded with -1. Of `sat`, only the clock is used.

    Returns:
        A table for each kind of pocket that was solved. And for each placement, whether its rules must still be
        stated, as its region lies in or touches a pocket that was not.
    """
    spine = _spine(placements)
    if spine.sum() < _LEAST_SPINE * np.count_nonzero(regions >= 0):
        return [], np.ones(len(placements.home), bool)
    at_spine = count_around(spine) > 0
    unsolved = (regions >= 0) & ~spine
    tables = []
    for alike in _alike(_small_pockets(unsolved, regions, placements), placements, at_spine):
        sat.check_clock()
        first = alike[0]
        own = placements.only(first.placements)
        fillings = list(islice(_fillings(first.cells, own, at_spine), _MOST_FILLINGS + 1))
        if len(fillings) <= _MOST_FILLINGS:
            cells = np.union1d(own.cells, first.cells)
            shifts = np.array([[pocket.cells[0] - first.cells[0]] for pocket in alike])
            flags = np.array([np.isin(cells, filling) for filling in fillings], bool).reshape(-1, len(cells))
            tables.append(PocketTable(cells + shifts, flags))
            unsolved.flat[first.cells + shifts] = False
    touched = _regions_around(np.flatnonzero(unsolved), regions)
    return tables, np.isin(placements.home, touched)


def _spine(placements: Placements) -> Array:
    """The mask of the spine, or an empty one if pockets cannot be used.

    Two cells of the spine that touch may belong to tetrominoes with the same letter. Only a pocket that shares a 2x2
    block with them checks that. So the board must have 2x2 blocks, and none of them may be surely shaded all over.
    """
    sure = placements.coverage()[1].reshape(placements.shape)
    is_one_line = min(placements.shape) - 2 * MARGIN < 2
    if is_one_line or np.all(windows(sure), axis=0).any():
        return np.zeros_like(sure)
    spine: Array = sure & ~cut_off(sure)
    return spine


def _regions_around(cells: Array, regions: Array) -> Array:
    """The regions that have one of some cells, or touch one, even at a corner."""
    steps = np.arange(-1, 2)
    three_by_three = (steps + regions.shape[1] * steps[:, None]).ravel()
    near = np.unique(regions.ravel()[cells[:, None] + three_by_three])
    return near[near >= 0]


def _small_pockets(outside_spine: Array, regions: Array, placements: Placements) -> Iterator[_LitsPocket]:
    """The pockets that are within the limits on cells and placements."""
    labels = label(outside_spine)[0].ravel()
    by_pocket = np.argsort(labels, kind="stable")
    first_placement = np.searchsorted(placements.home, np.arange(regions.max() + 2))
    # The first group has the cells of no pocket, and the last is empty.
    for cells in np.split(by_pocket, np.cumsum(np.bincount(labels)))[1:-1]:
        if len(cells) > _MOST_CELLS:
            continue
        near = _regions_around(cells, regions)
        starts = first_placement[near]
        counts = first_placement[near + 1] - starts
        ends = np.cumsum(counts)
        if ends[-1] <= _MOST_PLACEMENTS:
            # The regions' ranges of placements, one after another.
            indices = np.arange(ends[-1]) + np.repeat(starts - (ends - counts), counts)
            yield _LitsPocket(cells, indices)


def _alike(pockets: Iterator[_LitsPocket], placements: Placements, at_spine: Array) -> list[list[_LitsPocket]]:
    """The pockets, grouped by all that their fillings depend on."""
    starts_region = np.diff(placements.home, prepend=-1) > 0
    groups = defaultdict(list)
    for pocket in pockets:
        origin = pocket.cells[0]
        looks = (
            pocket.cells - origin,
            at_spine.ravel()[pocket.cells],
            placements.cells[pocket.placements] - origin,
            starts_region[pocket.placements],
        )
        groups[tuple(array.tobytes() for array in looks)].append(pocket)
    return list(groups.values())


def _fillings(pocket: Array, placements: Placements, at_spine: Array) -> Iterator[Array]:
    """The shaded cells of each way to place these tetrominoes in which all that is in the pocket reaches the spine."""
    rows, columns = np.unravel_index(np.append(placements.cells, pocket), placements.shape)
    row_range = np.arange(rows.min() - 1, rows.max() + 2)
    column_range = np.arange(columns.min() - 1, columns.max() + 2)
    box = row_range[:, None] * placements.shape[1] + column_range  # the flat indices of a small grid round it all
    inside = np.isin(box, pocket)
    anchored = at_spine.ravel()[box]
    cut_out = placements._replace(shape=box.shape, cells=np.searchsorted(box.ravel(), placements.cells))
    with Sat(light=True) as sat:
        shaded, _ = state_local_rules(cut_out, sat)
        shaded = shaded.reshape(box.shape)

        def refine(values: Values) -> bool:
            parts, count = label(values(shaded) & inside)
            floating = set(range(1, count + 1)) - set(parts[anchored].tolist())
            for number in floating:
                part = parts == number
                rim = (count_around(part) > 0) & ~part
                sat.add(-shaded[part], *shaded[rim].tolist())
            return bool(floating)

        for values in sat.models(shaded, refine):
            yield box[values(shaded)]
