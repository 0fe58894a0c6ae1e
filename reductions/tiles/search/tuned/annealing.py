"""What the annealing searches share: a cost whose weights grow on the port states that stay wrong."""

from __future__ import annotations

from collections.abc import Sequence
from math import log1p
from random import Random

import numpy as np

from gadgets.tiles import Tile
from reductions.support.grid import Array


class Scale:
    """Weighs a count of fillings for each port state. The last count is of those with a port in neither state.

    A search that is stuck has a few states that it cannot mend without breaking others. Their weights rise until
    breaking the others is worth it.
    """

    def __init__(self, tile: Tile, stray: float, growth: float) -> None:
        self.wanted = [0] * (2 ** len(tile.ports) + 1)
        for row in tile.rows:
            self.wanted[state_of(row)] = 1
        self.weights, self.stray, self.growth = [1.0] * len(self.wanted), stray, growth

    def cost(self, counts: Sequence[int]) -> float:
        """Zero just when every count is as wanted. A missing filling costs 1, and stray ones less than that."""
        return sum(
            weight * (1 if count < wanted else self.stray * log1p(count - wanted))
            for count, wanted, weight in zip(counts, self.wanted, self.weights)
            if count != wanted
        )

    def costs(self, counts: Array) -> Array:
        """The same for each row of an array."""
        extra = counts - np.array(self.wanted, np.float32)
        costs: Array = np.where(extra < 0, 1, self.stray * np.log1p(np.maximum(extra, 0))) @ self.weights
        return costs

    def adapt(self, counts: Sequence[int]) -> None:
        raised = [w + self.growth * (count != wanted) for count, wanted, w in zip(counts, self.wanted, self.weights)]
        mean = sum(raised) / len(raised)
        self.weights = [0.02 + 0.98 * weight / mean for weight in raised]


def state_of(row: Sequence[int]) -> int:
    return sum(value << place for place, value in enumerate(row))


def draw(costs: Array, heat: float, rng: np.random.Generator) -> int:
    """An index, with a chance proportional to exp(-cost / heat). Rounding hides what differs between machines."""
    return int((costs.round(3) - heat * rng.gumbel(size=len(costs))).argmin())


def allowance(rng: Random, heat: float) -> float:
    """By how much the next step may raise the cost: the Metropolis rule, drawn in advance."""
    return heat * rng.expovariate(1)
