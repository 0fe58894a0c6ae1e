"""Finds the cells that are fixed or equal within a pocket of a Norinori board. Alike pockets share the work.

A pocket is a connected patch of cells that are open, or shaded and still without a partner. No domino leaves it.
Each pocket tells the later ones how many cells it can shade of a region that they share.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from reductions.support.grid import Array, label, neighbours
from reductions.support.sat import FALSE, TRUE, Sat
from reductions.support.sat.simplifying import renamed
from reductions.support.sat.sweeping import equal_literals

Counts = frozenset[int]
"""How many cells of a region can be shaded."""
_ANY_COUNT = frozenset(range(3))
_MOST_CELLS = 1000


class _PocketShape(NamedTuple):
    """All that a pocket's fillings depend on, but for what other pockets hold. Its regions count from 0."""

    packed: bytes

    @classmethod
    def of(cls, rows: Array, columns: Array, black: Array, region: Array, lacking: Array) -> _PocketShape:
        return cls(np.array([rows - rows.min(), columns - columns.min(), black, region, lacking], np.int32).tobytes())

    def settled(self, elsewhere: tuple[Counts, ...]) -> tuple[Array, list[Counts]] | None:
        """A literal for each cell, as `equal_literals` names them, and the counts that it can give each region."""
        rows, columns, black, region, lacking = np.frombuffer(self.packed, np.int32).reshape(5, -1)
        totals = np.zeros(len(elsewhere), int)
        totals[region] = lacking
        may_be = np.array([[count in counts for counts in elsewhere] for count in range(3)])
        with Sat(light=True) as sat:
            shaded = np.full((rows.max() + 1, columns.max() + 1), FALSE)
            shaded[rows, columns] = own = sat.cells(black > 0, np.zeros(len(black), bool))
            state_dominoes(sat, shaded)
            one = sat.cells(~may_be[0], ~may_be[1] & ~may_be[2])  # or more, elsewhere
            two = sat.cells(~may_be[0] & ~may_be[1], ~may_be[2])
            sat.add(one, -two)
            sat.add(-one[~may_be[1]], two[~may_be[1]])
            sat.exactly(totals, np.r_[region, : len(totals), : len(totals)], np.r_[own, one, two])
            if (names := equal_literals(sat, np.r_[own, one, two])) is None:
                return None
        ones, twos = names[len(own) :].reshape(2, -1).tolist()
        return names[: len(own)], list(map(_own_counts, totals.tolist(), ones, twos))


def _own_counts(total: int, one: int, two: int) -> Counts:
    may_be_elsewhere = one != TRUE, one != two and one != FALSE and two != TRUE, two != FALSE
    return _ANY_COUNT.intersection(total - count for count, may in enumerate(may_be_elsewhere) if may)


class _NorinoriPocket(NamedTuple):
    cells: Array  # flat indices
    shape: _PocketShape
    regions: list[int]


def state_dominoes(sat: Sat, shaded: Array) -> None:
    beside = neighbours(shaded, FALSE)
    sat.add(-shaded, *beside)
    for first, second in combinations(beside, 2):
        sat.add(-shaded, -first, -second)


def _pockets(regions: Array, black: Array, in_pocket: Array) -> Iterator[_NorinoriPocket]:
    lacking = 2 - np.bincount(regions[black & ~in_pocket], minlength=regions.max() + 1)
    labels = label(in_pocket)[0].ravel()
    for cells in np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)))[1:-1]:
        own = regions.flat[cells]
        index = {region: index for index, region in enumerate(dict.fromkeys(own.tolist()))}
        region_of = np.array([index[region] for region in own.tolist()])
        shape = _PocketShape.of(*np.divmod(cells, regions.shape[1]), black.flat[cells], region_of, lacking[own])
        yield _NorinoriPocket(cells, shape, list(index))


def shaded_literals(regions: Array, black: Array, in_pocket: Array, sat: Sat) -> Array:
    """For the whole board. Cells that are equal or opposite in their pocket share a variable."""
    pockets = list(_pockets(regions, black, in_pocket))
    can_shade: dict[int, dict[int, Counts]] = defaultdict(dict)  # by region, and then by pocket
    for number, pocket in enumerate(pockets):
        for region in pocket.regions:
            can_shade[region][number] = _ANY_COUNT
    shaded = np.where(black, np.int32(TRUE), np.int32(FALSE))
    settled = cache(_PocketShape.settled)
    for number, (cells, shape, met) in enumerate(pockets):
        sat.check_clock()
        others = ([counts for other, counts in can_shade[region].items() if other != number] for region in met)
        elsewhere = tuple(reduce(_added, counts, frozenset([0])) for counts in others)
        if len(cells) > _MOST_CELLS or not (found := settled(shape, elsewhere)):
            shaded.flat[cells] = sat.cells(black.flat[cells], np.zeros(len(cells), bool))
            continue
        names, own_counts = found
        variables = np.append([0, TRUE], sat.new(abs(names).max() - 1))
        shaded.flat[cells] = renamed(names, variables)
        for region, counts in zip(met, own_counts):
            can_shade[region][number] = counts
    return shaded


@cache
def _added(first: Counts, second: Counts) -> Counts:
    return _ANY_COUNT.intersection(map(sum, product(first, second)))
