"""Shrinks a plan: squeeze each axis in turn, and between squeezes reroute what stands in the way."""

from __future__ import annotations

from bisect import bisect_right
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
_PATIENCE_PER_SQUARE = 25  # steps, if that comes to more than _PATIENCE
_FURTHER_BANDS_FROM = (800, 4000, 16_000)  # relations; the number of bands doubles at each


class Compactor:
    """Shrinks plans of one network.

    It counts its `work` in steps, never in seconds, so the result does not depend on the machine. An `axis` is 0 for
    the height and 1 for the width.
    """

    def __init__(
        self, relations: Mapping[int, Relation], offers: Offers, rng: Random, crossing_price: float = 0.1
    ) -> None:
        self.relations = relations
        self.offers = offers
        self.rng = rng
        self.crossing_price = crossing_price  # in lengths of wire
        self.noise = np.random.default_rng(rng.getrandbits(32))
        self.work = 0

    def _bands(self, plan: Plan) -> int:
        return bands_for(len(self.relations) + plan.crossings)

    def _squeezer(self, plan: Plan, axis: int) -> Squeeze:
        """Prepare to squeeze along an axis, and count the steps that this is worth."""
        progress.report(f"compacting: {plan.shape[0]:,} by {plan.shape[1]:,} squares")
        self.work += 100 + plan.part.size // 8 + 2 * plan.shape[axis]
        return Squeeze(plan.transposed() if axis else plan, self.offers.four_way)

    def squeezed(self, plan: Plan, axis: int, rate: float = 1.0) -> Plan:
        """The plan shortened along an axis by at most the share `rate`. A negative rate loosens it."""
        squeeze = self._squeezer(plan, axis)
        wanted = int(plan.shape[axis] * (1 - rate))
        if rate < 0:
            wanted += 1
        result = squeeze.to(max(squeeze.least, wanted), phase=self.rng.random(), downwards=self.rng.random() < 0.5)
        return result.transposed() if axis else result

    def tight(self, plan: Plan) -> Plan:
        """The plan squeezed as far as it goes, the longer axis first."""
        for axis in sorted((0, 1), key=lambda axis: -plan.shape[axis]):
            plan = self.squeezed(plan, axis)
        return plan

    def evenly_tight(self, plan: Plan) -> Plan:
        """A very loose plan squeezed as far as it goes, a little at a time.

        If it were done all at once, the first axis would take the room that the second needs.
        """
        count = min(_GENTLE_SQUEEZES, _GENTLE_WORK // plan.part.size)
        for axis in (0, 1) * count:
            plan = self.squeezed(plan, axis, 1 - _AFTER_GENTLE ** (1 / count))
        return self.tight(plan)

    def frozen(self, plan: Plan) -> Array:
        """The squares that rerouting leaves alone."""
        return np.zeros(plan.shape, bool)

    def rerouted(self, plan: Plan, limit: int, everywhere: bool = False) -> Plan:
        """The plan after one pass of rip-up and reroute, which stops once `work` is over `limit`.

        Wire is dearer on the critical chains. The nearer a relation or splitter is to one, the likelier it is to be
        ripped up; with `everywhere`, all are.
        """
        tensions = np.stack([self._squeezer(plan, 0).tension(), self._squeezer(plan, 1).tension().T], axis=2)
        reach = _REACH if len(self.relations) > _FEW else _REACH_IF_FEW
        urgency = np.exp(np.minimum(tensions, 1) / reach)
        prices: Array = 1 + _URGENCY * urgency + _NOISE * self.noise.random(urgency.shape)
        movable = (plan.part >= 0) | ((plan.part == WIRE) & (plan.degrees() > 2))
        chosen = movable & (self.noise.random(plan.shape) < everywhere + urgency.max(axis=2))
        frozen = self.frozen(plan)
        places = self.noise.permutation(np.argwhere(chosen & ~frozen))
        whole = Band(
            plan=plan,
            prices=prices.round(3),
            places=places,
            frozen=frozen,
            relations=self.relations,
            offers=self.offers,
            crossing_price=self.crossing_price if plan.crossings else None,
            rng=self.rng,
            steps=limit - self.work,
        )
        count = self._bands(plan)
        plan, work = rerouted_in_bands(whole, count) if count > 1 else whole.rerouted()
        self.work += work
        return plan

    def rounds(self, plan: Plan, steps: int) -> Iterator[Plan]:
        """Reroute and squeeze in turn until the steps are spent, and yield each plan on the way."""
        limit = self.work + steps
        while self.work < limit:
            before = plan.shape
            plan = self.rerouted(plan, limit)
            yield plan
            for axis in self.rng.sample((0, 1), 2):
                plan = self.squeezed(plan, axis, _RATE)
                yield plan
            if plan.shape == before:
                plan = self._loosened(plan)

    def _loosened(self, plan: Plan) -> Plan:
        """Give a plan that is stuck some room."""
        if len(self.relations) <= _FEW:
            # In a tiny plan the relations touch, and none can move until there is wire between them.
            height, width = plan.shape
            return plan.stretched(2 * np.arange(height), 2 * np.arange(width))
        return self.squeezed(plan, self.rng.randrange(2), -_BREATH)

    def with_fewer_crossings(self, plan: Plan, steps: int) -> Plan:
        """Reroute a plan whose crossings are dear. It is not squeezed, so that wires have room to go round."""
        limit = self.work + steps
        fruitless = 0
        while self.work < limit and plan.crossings and fruitless < _MOST_FRUITLESS:
            before = plan.crossings
            plan = self.rerouted(plan, limit, everywhere=True)
            fruitless = 0 if plan.crossings < before else fruitless + 1
        return plan

    def best(self, plan: Plan, steps: int) -> Plan:
        """The best plan that `rounds` reaches.

        It stops early once rounds no longer shrink the plan, or nothing but relations is left.
        """
        shrunk_at = self.work
        for other in self.rounds(plan, steps):
            if other.part.size < plan.part.size:
                shrunk_at = self.work
            plan = min(plan, other, key=rank)
            patience = max(_PATIENCE, _PATIENCE_PER_SQUARE * plan.part.size)
            if plan.part.size <= len(self.relations) or self.work > shrunk_at + patience:
                break
        return plan


def steps_for(network: Network, plan: Plan) -> int:
    """The steps of compaction that one unit of effort buys.

    A crossing is a quarter of a relation's work, and many of them earn further steps.
    """
    relations = len(network.relations)
    steps = 16_000 * float(relations + plan.crossings // 4) ** 0.7
    has_many_crossings = relations < plan.crossings < _HOPELESS
    return round(min(steps, 1.6 * _MOST_STEPS if has_many_crossings else _MOST_STEPS))


def bands_for(relations: int) -> int:
    """In how many bands a plan is rerouted. That goes by the plan alone, so that all machines give one board.

    >>> [bands_for(relations) for relations in (799, 800, 4000, 16_000)]
    [1, 2, 4, 8]
    """
    return 1 << bisect_right(_FURTHER_BANDS_FROM, relations)


def rank(plan: Plan) -> tuple[float, int]:
    """The key by which plans are compared, where smaller is better: the cost of the shape, and then the wire."""
    return cost(*plan.shape), int(np.count_nonzero(plan.east) + np.count_nonzero(plan.south))
