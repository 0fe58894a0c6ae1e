"""Finds the cells that are fixed or equal within each pocket of a Norinori board, so that they need fewer variables.

A *pocket* is a connected patch of cells that are open, or shaded and still without a partner. No domino leaves it, so
it can be studied alone, by SAT sweeping. Pockets that look alike share the work.

Only the regions tie pockets together. So each pocket tells the later ones how many cells it can shade of a region that
they share.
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
"""The numbers of cells, from 0 to 2, that some pockets may shade in one region."""
_ANY_COUNT = frozenset(range(3))
_MOST_CELLS = 1000  # a larger pocket is left to the main search


class _PocketShape(NamedTuple):
    """All that a pocket's fillings depend on, but for what other pockets hold. It is packed, to be a key of a cache."""

    packed: bytes

    @classmethod
    def of(cls, rows: Array, columns: Array, black: Array, region: Array, lacking: Array) -> _PocketShape:
        """Pack five arrays with an entry for each cell.

        `black` marks the sure cells. `region` counts from 0 within the pocket. `lacking` is how many shaded cells that
        region needs from all pockets together.
        """
        return cls(np.array([rows - rows.min(), columns - columns.min(), black, region, lacking], np.int32).tobytes())

    def settled(self, elsewhere: tuple[Counts, ...]) -> tuple[Array, list[Counts]] | None:
        """Sweep the pocket, given the counts that the other pockets may give each of its regions.

        Returns:
            A literal for each cell, as `equal_literals` names them, and the counts that this pocket may give each
            region. None if it has no filling.
        """
        rows, columns, black, region, lacking = np.frombuffer(self.packed, np.int32).reshape(5, -1)
        totals = np.zeros(len(elsewhere), int)
        totals[region] = lacking
        may_be = np.array([[count in counts for counts in elsewhere] for count in range(3)])
        with Sat(light=True) as sat:
            shaded = np.full((rows.max() + 1, columns.max() + 1), FALSE)
            own = sat.cells(true=black > 0, false=np.zeros(len(black), bool))
            shaded[rows, columns] = own
            state_dominoes(sat, shaded)

            # For each region: that the other pockets shade at least one of its cells, and at least two.
            one = sat.cells(true=~may_be[0], false=~may_be[1] & ~may_be[2])
            two = sat.cells(true=~may_be[0] & ~may_be[1], false=~may_be[2])
            sat.add(one, -two)
            sat.add(-one[~may_be[1]], two[~may_be[1]])

            each_region = np.arange(len(totals))
            literals = np.concatenate([own, one, two])
            sat.exactly(totals, np.concatenate([region, each_region, each_region]), literals)
            names = equal_literals(sat, literals)
        if names is None:
            return None
        ones, twos = names[len(own) :].reshape(2, -1).tolist()
        return names[: len(own)], list(map(_own_counts, totals.tolist(), ones, twos))


def _own_counts(total: int, one: int, two: int) -> Counts:
    """What a pocket may give a region that lacks `total`, from the swept literals for one and two cells elsewhere."""
    may_be_none = one != TRUE
    may_be_one = one != two and one != FALSE and two != TRUE
    may_be_two = two != FALSE
    may_be_elsewhere = may_be_none, may_be_one, may_be_two
    return _ANY_COUNT.intersection(total - count for count, may in enumerate(may_be_elsewhere) if may)


class _NorinoriPocket(NamedTuple):
    cells: Array  # flat indices
    shape: _PocketShape
    regions: list[int]  # the board's number for each region of the shape


def state_dominoes(sat: Sat, shaded: Array) -> None:
    """State that each shaded cell has exactly one shaded neighbour."""
    beside = neighbours(shaded, FALSE)
    sat.add(-shaded, *beside)
    for first, second in combinations(beside, 2):
        sat.add(-shaded, -first, -second)


def _pockets(regions: Array, black: Array, in_pocket: Array) -> Iterator[_NorinoriPocket]:
    lacking = 2 - np.bincount(regions[black & ~in_pocket], minlength=regions.max() + 1)
    labels = label(in_pocket)[0].ravel()
    # The first group has the cells of no pocket, and the last is empty.
    for cells in np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)))[1:-1]:
        own = regions.flat[cells]
        local_number = {region: number for number, region in enumerate(dict.fromkeys(own.tolist()))}
        region_of = np.array([local_number[region] for region in own.tolist()])
        shape = _PocketShape.of(*np.divmod(cells, regions.shape[1]), black.flat[cells], region_of, lacking[own])
        yield _NorinoriPocket(cells, shape, list(local_number))


def shaded_literals(regions: Array, black: Array, in_pocket: Array, sat: Sat) -> Array:
    """A literal for each cell of the board, that it is shaded. `black` marks the cells that are sure to be.

    Cells that are equal or opposite in their pocket share a variable. Outside the pockets all are constants.
    """
    pockets = list(_pockets(regions, black, in_pocket))
    can_shade: dict[int, dict[int, Counts]] = defaultdict(dict)  # by region, and then by pocket
    for number, pocket in enumerate(pockets):
        for region in pocket.regions:
            can_shade[region][number] = _ANY_COUNT
    shaded = np.where(black, np.int32(TRUE), np.int32(FALSE))
    settled = cache(_PocketShape.settled)
    for number, (cells, shape, own_regions) in enumerate(pockets):
        sat.check_clock()
        elsewhere = tuple(_from_others(can_shade[region], number) for region in own_regions)
        found = settled(shape, elsewhere) if len(cells) <= _MOST_CELLS else None
        if found is None:
            shaded.flat[cells] = sat.cells(black.flat[cells], np.zeros(len(cells), bool))
            continue
        names, own_counts = found
        variables = np.append([0, TRUE], sat.new(abs(names).max() - 1))  # by name; 0 is no name, and 1 is TRUE
        shaded.flat[cells] = renamed(names, variables)
        for region, counts in zip(own_regions, own_counts):
            can_shade[region][number] = counts
    return shaded


def _from_others(by_pocket: dict[int, Counts], own: int) -> Counts:
    """The counts that all of a region's pockets but one may give it together."""
    others = [counts for pocket, counts in by_pocket.items() if pocket != own]
    return reduce(_added, others, frozenset([0]))


@cache
def _added(first: Counts, second: Counts) -> Counts:
    return _ANY_COUNT.intersection(map(sum, product(first, second)))
