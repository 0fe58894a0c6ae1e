"""Solves Heyawake with one literal for each cell. The white cells are kept connected by lazy cuts."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.solve.connectivity import pieces
from reductions.support.grid import Array, count_around, neighbours
from reductions.support.sat import FALSE, Sat, Values
from reductions.support.sat.left_out import LeftOut


def solve(regions: Array, numbers: Array, without: frozenset[str], sat: Sat) -> Iterator[Array]:
    """Yield the shaded cells of each solution. `numbers` has each room's number, which is negative if it has none."""
    full = (numbers == np.bincount(regions.ravel()))[regions]  # the rooms that are shaded all over
    shaded = sat.cells(true=full, false=(numbers == 0)[regions] | (count_around(full) > 0))
    # No two shaded cells touch, and no white line crosses two borders.
    sat.add(-shaded[1:], -shaded[:-1])
    sat.add(-shaded[:, 1:], -shaded[:, :-1])
    for spans in _spans(regions):
        sat.add(*shaded.ravel()[spans].T)
    numbered = (numbers >= 0)[regions]
    sat.exactly(np.maximum(numbers, 0), regions[numbered], shaded[numbered])
    connected = "connected" not in without
    if connected and min(regions.shape) > 1:  # the commonest cut: a white cell walled in
        sat.add(*neighbours(-shaded, FALSE))

    def refine(values: Values) -> bool:
        # Shaded cells have white neighbours, so a shaded rim has white on both sides whatever else changes.
        # Its cut is thus just the rim, and need not name the part or the anchor.
        rims = [rim for _, rim, _ in pieces(~values(shaded), -shaded)]
        for rim in rims:
            sat.clause(rim)
        return bool(rims)

    for values in sat.models(shaded, refine if connected else None, LeftOut([-shaded])):
        yield values(shaded)


def _spans(regions: Array) -> Iterator[Array]:
    """The shortest lines that cross two borders, as rows of flat indices, one array for each length."""
    width = regions.shape[1]
    for rooms, along, across in (regions, 1, width), (regions.T, width, 1):
        # A span runs from the cell before one border to the cell after the next.
        line, place = np.nonzero(rooms[:, 1:] != rooms[:, :-1])
        same_line = line[1:] == line[:-1]
        starts = (line * across + place * along)[:-1][same_line]
        lengths = np.diff(place)[same_line] + 2
        for length in np.unique(lengths):
            yield starts[lengths == length, None] + along * np.arange(length)
