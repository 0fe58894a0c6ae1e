"""What the local searches share: a cost whose weights grow on the port states that stay wrong.

A *port state* is a truth row as a number. The searches keep one temperature, their `heat`, and never cool.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import log1p
from random import Random

import numpy as np

from gadgets.tiles import Tile
from reductions.support.grid import Array

_KEPT_SHARE = 0.98  # of a weight, each time that it adapts
_LEAST_WEIGHT = 0.02


class AdaptiveCost:
    """Says how far a tile is from the wanted one, by its count of fillings in each port state.

    The last count is of the fillings with a port in neither state. A search that is stuck has a few states that it
    cannot mend without breaking others. Their weights rise, by `growth` at a time, until breaking the others is worth
    it. This is dynamic weighting, as in local search for SAT.
    """

    def __init__(self, tile: Tile, stray_cost: float, growth: float) -> None:
        self.wanted = [0] * (2 ** len(tile.ports) + 1)
        for row in tile.rows:
            self.wanted[state_of(row)] = 1
        self.weights = [1.0] * len(self.wanted)
        self.stray_cost = stray_cost
        self.growth = growth

    def cost(self, counts: Sequence[int]) -> float:
        """The cost of some counts, which is zero just when all are as wanted.

        Before the weights, a missing filling costs 1, and strays cost by the logarithm of their number.
        """
        return sum(
            weight * (1 if count < wanted else self.stray_cost * log1p(count - wanted))
            for count, wanted, weight in zip(counts, self.wanted, self.weights)
            if count != wanted
        )

    def costs(self, counts: Array) -> Array:
        """The `cost` of each row of an array of counts."""
        extra = counts - np.array(self.wanted, np.float32)
        costs: Array = np.where(extra < 0, 1, self.stray_cost * np.log1p(np.maximum(extra, 0))) @ self.weights
        return costs

    def adapt(self, counts: Sequence[int]) -> None:
        """Raise the weights of the states whose counts are wrong, and scale all back to a mean of 1."""
        raised = [
            weight if count == wanted else weight + self.growth
            for count, wanted, weight in zip(counts, self.wanted, self.weights)
        ]
        mean = sum(raised) / len(raised)
        self.weights = [_LEAST_WEIGHT + _KEPT_SHARE * weight / mean for weight in raised]


def state_of(row: Sequence[int]) -> int:
    """The port state of a truth row, in which the first port is the lowest bit.

    >>> state_of((1, 1, 0))
    3
    """
    return sum(value << place for place, value in enumerate(row))


def draw(costs: Array, heat: float, rng: np.random.Generator) -> int:
    """Draw an index with a chance proportional to exp(-cost / heat), by the Gumbel-max trick.

    Rounding hides what differs between machines.
    """
    return int((costs.round(3) - heat * rng.gumbel(size=len(costs))).argmin())


def allowance(rng: Random, heat: float) -> float:
    """By how much the next step may raise the cost: the Metropolis rule, drawn in advance."""
    return heat * rng.expovariate(1)
