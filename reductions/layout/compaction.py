"""Shrinks a plan: squeeze each axis in turn, and between squeezes reroute what stands in the way."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from random import Random

import numpy as np

from reductions.formula.network import Network, Relation
from reductions.layout.bands import Band, rerouted_in_bands
from reductions.layout.offers import Offers
from reductions.layout.plan import WIRE, Plan, cost
from reductions.layout.squeeze import Squeeze
from reductions.support import progress
from reductions.support.grid import Array

_NOISE = 0.3  # added to prices at random, so that ties fall differently each round
_BREATH = 0.02  # by which a plan that is stuck is loosened
_GENTLE_SQUEEZES = 8  # along each axis, fewer if they would pass over more squares than _GENTLE_WORK
_GENTLE_WORK = 3_000_000
_AFTER_GENTLE = 0.36  # the share of each side that they leave
_MOST_FRUITLESS = 4  # rounds in a row
_HOPELESS = 30_000  # crossings, among which further steps hardly show
_MOST_STEPS = 1_500_000
_PATIENCE = 500_000  # steps without a gain; a large plan gets more
_RATE = 0.2  # the most by which one round shortens an axis
_URGENCY = 0.5  # added to the price of a place on a critical chain, which is one that keeps the plan from shrinking
_REACH, _REACH_IF_FEW = 0.45, 1.5  # rows of slack over which that falls off by the factor e
_FEW = 20  # relations


class Compactor:
    """Work is counted in steps, never in seconds, so the result does not depend on the machine."""

    def __init__(
        self, relations: Mapping[int, Relation], offers: Offers, rng: Random, crossing_price: float = 0.1
    ) -> None:
        self.relations, self.offers, self.rng = relations, offers, rng
        self.crossing_price = crossing_price  # in lengths of wire
        self.noise = np.random.default_rng(rng.getrandbits(32))
        self.work = 0

    def _bands(self, plan: Plan) -> int:
        return bands_for(len(self.relations) + plan.crossings)

    def _squeezer(self, plan: Plan, axis: int) -> Squeeze:
        progress.report(f"compacting: {plan.shape[0]:,} by {plan.shape[1]:,} squares")
        self.work += 100 + plan.part.size // 8 + 2 * plan.shape[axis]
        return Squeeze(plan.transposed() if axis else plan, self.offers.four_way)

    def squeezed(self, plan: Plan, axis: int, rate: float = 1.0) -> Plan:
        """The plan shortened along an axis by at most the share `rate`. A negative rate loosens it."""
        squeeze, size = self._squeezer(plan, axis), plan.shape[axis]
        target = max(squeeze.least, int(size * (1 - rate)) + (rate < 0))
        result = squeeze.to(target, self.rng.random(), self.rng.random() < 0.5)
        return result.transposed() if axis else result

    def tight(self, plan: Plan) -> Plan:
        for axis in sorted((0, 1), key=lambda axis: -plan.shape[axis]):
            plan = self.squeezed(plan, axis)
        return plan

    def evenly_tight(self, plan: Plan) -> Plan:
        """For a very loose plan. All at once, the first axis would take the room that the second needs."""
        count = min(_GENTLE_SQUEEZES, _GENTLE_WORK // plan.part.size)
        for axis in (0, 1) * count:
            plan = self.squeezed(plan, axis, 1 - _AFTER_GENTLE ** (1 / count))
        return self.tight(plan)

    def frozen(self, plan: Plan) -> Array:
        """The squares that rerouting leaves alone."""
        return np.zeros(plan.shape, bool)

    def rerouted(self, plan: Plan, limit: int, everywhere: bool = False) -> Plan:
        tensions = np.stack([self._squeezer(plan, 0).tension(), self._squeezer(plan, 1).tension().T], axis=2)
        urgency = np.exp(np.minimum(tensions, 1) / (_REACH if len(self.relations) > _FEW else _REACH_IF_FEW))
        prices: Array = 1 + _URGENCY * urgency + _NOISE * self.noise.random(urgency.shape)
        movable = (plan.part >= 0) | (plan.part == WIRE) & ((plan.ports() != 0).sum(axis=0) > 2)
        chosen = movable & (self.noise.random(plan.shape) < everywhere + urgency.max(axis=2))
        frozen = self.frozen(plan)
        places = self.noise.permutation(np.argwhere(chosen & ~frozen))
        given = self.relations, self.offers, self.crossing_price if plan.crossings else None, self.rng
        whole = Band(plan, prices.round(3), places, frozen, *given, limit - self.work)
        count = self._bands(plan)
        plan, work = rerouted_in_bands(whole, count) if count > 1 else whole.rerouted()
        self.work += work
        return plan

    def rounds(self, plan: Plan, steps: int) -> Iterator[Plan]:
        """Each plan on the way, until the steps are spent."""
        limit = self.work + steps
        while self.work < limit:
            before = plan.shape
            yield (plan := self.rerouted(plan, limit))
            for axis in self.rng.sample((0, 1), 2):
                yield (plan := self.squeezed(plan, axis, _RATE))
            if plan.shape == before:
                plan = self._loosened(plan)

    def _loosened(self, plan: Plan) -> Plan:
        """In a tiny plan the relations touch, and none can move until there is wire between them."""
        if len(self.relations) <= _FEW:
            return plan.stretched(*(2 * np.arange(size) for size in plan.shape))
        return self.squeezed(plan, self.rng.randrange(2), -_BREATH)

    def with_fewer_crossings(self, plan: Plan, steps: int) -> Plan:
        """For a plan whose crossings are dear. It is not squeezed, so that wires have room to go round."""
        limit = self.work + steps
        fruitless = 0
        while self.work < limit and plan.crossings and fruitless < _MOST_FRUITLESS:
            before = plan.crossings
            plan = self.rerouted(plan, limit, everywhere=True)
            fruitless = 0 if plan.crossings < before else fruitless + 1
        return plan

    def best(self, plan: Plan, steps: int) -> Plan:
        """It stops early once rounds no longer shrink the plan, or nothing but relations is left."""
        shrunk_at = self.work
        for other in self.rounds(plan, steps):
            if other.part.size < plan.part.size:
                shrunk_at = self.work
            plan = min(plan, other, key=rank)
            if plan.part.size <= len(self.relations) or self.work > shrunk_at + max(_PATIENCE, 25 * plan.part.size):
                break
        return plan


def steps_for(network: Network, plan: Plan) -> int:
    """For one unit of effort. A crossing is a quarter of a relation's work, and many of them earn further steps."""
    relations = len(network.relations)
    steps = 16_000 * float(relations + plan.crossings // 4) ** 0.7
    return round(min(steps, _MOST_STEPS * (1.6 if relations < plan.crossings < _HOPELESS else 1)))


def bands_for(relations: int) -> int:
    """It goes by the plan and never by the machine, so that all machines give one board."""
    return 1 if relations < 800 else 2 if relations < 4000 else 4 if relations < 16_000 else 8


def rank(plan: Plan) -> tuple[float, int]:
    """Smaller is better; of two plans of one size, the one with less wire."""
    return cost(*plan.shape), int(np.count_nonzero(plan.east) + np.count_nonzero(plan.south))
