"""Reroutes a plan in bands, each on a core of its own. A band leaves the wires at its rim where they are."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

import numpy as np

from reductions.formula.network import Relation
from reductions.layout.offers import Offers
from reductions.layout.plan import Plan
from reductions.layout.reroute import Router
from reductions.support import parallel
from reductions.support.grid import Array

_JITTER = 0.06  # of a band's places; the cuts shift at random, so that a rim does not always fall on the same squares
_HEAT = 0.1  # the mean loss that a rerouting may accept, in lengths of wire


class Band(NamedTuple):
    """A task of rerouting: a plan or a part of one, with all that a worker process needs for it."""

    plan: Plan
    prices: Array  # of a wire through each square's east side, and through its south side
    places: Array  # the row and column of each square to improve, in order
    frozen: Array  # the squares to leave alone, such as those of another band
    relations: Mapping[int, Relation]
    offers: Offers
    crossing_price: float | None  # None if wires may not cross
    rng: Random
    steps: int

    def rerouted(self) -> tuple[Plan, int]:
        """The new plan, and the steps that it took."""
        router = Router(self.plan, self.prices, self.relations, self.offers, self.crossing_price, self.frozen)
        for row, column in self.places.tolist():
            router.improve(row, column, self.rng, _HEAT)
            if router.work > self.steps:
                break
        plan = router.plan()
        plan.part[self.frozen] = self.plan.part[self.frozen]
        return plan, router.work

    def part(self, own: Array, steps: int) -> tuple[tuple[slice, slice], Band]:
        """The band of the squares in the mask `own`, with a frozen rim. It comes after the box in which it lies."""
        rows, columns = (slice(max(lines.min() - 1, 0), lines.max() + 2) for lines in np.nonzero(own))
        plan = self.plan.view(rows, columns)
        return (rows, columns), self._replace(
            plan=plan,
            prices=self.prices[rows, columns],
            places=self.places[own[*self.places.T]] - (rows.start, columns.start),
            frozen=~own[rows, columns],
            relations={number: self.relations[number] for number in plan.part[plan.part >= 0].tolist()},
            rng=Random(self.rng.getrandbits(32)),
            steps=steps,
        )


def rerouted_in_bands(whole: Band, count: int) -> tuple[Plan, int]:
    """Reroute a plan in up to `count` bands at once. Returns the new plan, and the steps that all bands took.

    The bands run across or down by chance, and have about equally many places.
    """
    axis = whole.rng.randrange(2)
    shares = (np.arange(1, count) + whole.rng.uniform(-_JITTER, _JITTER)) / count
    cuts = np.quantile(whole.places[:, axis], shares) if len(whole.places) else shares
    band_of = np.searchsorted(cuts, np.indices(whole.plan.shape)[axis])
    parts = [whole.part(band_of == number, whole.steps // count) for number in np.unique(band_of)]
    height, width = whole.plan.shape
    status = f"compacting: {height:,} by {width:,} squares"
    results = parallel.spread(Band.rerouted, [band for _, band in parts], status)
    merged = Plan.blank(height, width)
    for (box, band), (plan, _) in zip(parts, results):
        for grid, new in (merged.east, plan.east), (merged.south, plan.south), (merged.part, plan.part):
            np.copyto(grid[box], new, where=~band.frozen)
    return merged, sum(steps for _, steps in results)
