"""Solves Norinori. What simple counting settles is filled in first, and on a large board so is what pockets settle."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.solve.tuned.norinori_pockets import shaded_literals, state_dominoes
from reductions.support.grid import Array, count_around
from reductions.support.sat import Sat

_POCKETS_FROM = 5000  # open cells; with fewer, the SAT solver is quicker by itself
_STALLED = 0.99  # counting stops once a pass leaves this share of the unsettled cells


def solve(regions: Array, sat: Sat) -> Iterator[Array]:
    """Yield the shaded cells of each solution."""
    sat.decides_early_variables_first = True  # the cells, before the counters of large regions
    black, white = _settled(regions, sat)
    paired = black & (count_around(black) > 0)
    in_pocket = ~white & ~paired & (count_around(paired) == 0)
    if in_pocket.sum() >= _POCKETS_FROM and not (black & white).any():
        shaded = shaded_literals(regions, black, in_pocket, sat)
    else:
        shaded = sat.cells(black, white)
    sat.exactly(np.full(regions.max() + 1, 2), regions.ravel(), shaded.ravel())
    state_dominoes(sat, shaded)
    for values in sat.models(shaded):
        yield values(shaded)


def _in_region(regions: Array, mask: Array) -> Array:
    """For each cell, how many cells of its region are in the mask."""
    return np.bincount(regions[mask], minlength=regions.max() + 1).astype(np.int32)[regions]


def _settled(regions: Array, sat: Sat) -> tuple[Array, Array]:
    """The cells that simple counting shows to be shaded, and unshaded."""
    black = np.zeros(regions.shape, bool)
    white = np.zeros(regions.shape, bool)
    unsettled = regions.size
    while True:
        sat.check_clock()
        partners = count_around(black)
        # A cell is white if its region has its two, or if it would spoil a domino or find no partner.
        full = (_in_region(regions, black) >= 2) | (count_around(black & (partners > 0)) > 0)
        white |= ~black & (full | (partners > 1) | (count_around(~white) == 0))
        # A cell is black if its region has no others left, or if it is a black cell's only possible partner.
        has_one_choice = black & (count_around(~white) == 1)
        black |= ~white & ((_in_region(regions, ~white) <= 2) | (count_around(has_one_choice) > 0))
        before = unsettled
        unsettled = int((~(black | white)).sum())
        if unsettled >= _STALLED * before:  # the SAT solver follows long chains faster than whole-board passes do
            return black, white
