"""First drawings of a formula, by each method that has a chance of giving the smallest plan.

| The formula is | The set | Drawn by |
|---|---|---|
| planar | any | visibility; and by routing too, if that is loose |
| not planar | has a crossing | routing |
| nearly planar | has none | visibility, after edge insertion has found a few crossings |
| far from planar | has none | routing, with a block for each crossing |

In the last case a relation that the set makes of several would gain crossings inside it. So there the relations are
first routed whole, only to find out what crosses what, and then drawn by visibility.
"""

from __future__ import annotations

from random import Random

from reductions.formula import lowering
from reductions.formula.network import Network
from reductions.layout import routed
from reductions.layout.blocks import crossing_block
from reductions.layout.compaction import Compactor, steps_for
from reductions.layout.crossings import with_few_crossings
from reductions.layout.estimates import likely_if_routed, parts_of_a_crossing
from reductions.layout.forecast import NoRoomError
from reductions.layout.offers import Offers
from reductions.layout.plan import Layout, Plan
from reductions.layout.planar import PlanarNetwork
from reductions.layout.source import Source, composed
from reductions.layout.uncrossing import cut_at_crossings, uncrossed

_FEW_RELATIONS = 40  # so few are clearer without a crossing, and hardly larger
_SQUARES_PER_CROSSING = 2  # or for each relation of one; fewer than any plan takes
_PRICE_PER_PART = 6  # of a crossing that is made of relations, in lengths of wire
_SHARE_FOR_CROSSINGS = 0.3  # of the steps, spent on making them fewer
_MOSTLY_COMPOSED = 1.3  # relations for each of the formula's


class Drawings:
    """Makes first drawings of one formula for one tile set, by the method that the table above gives.

    It raises `NoRoomError` where a drawing has no chance of coming down to `most_squares`.
    """

    def __init__(self, source: Source, offers: Offers, effort: float, most_squares: int, rng: Random) -> None:
        self.source = source
        self.offers = offers
        self.effort = effort
        self.most_squares = most_squares
        self.rng = rng
        narrow = source.narrow_for(offers)
        self.network = composed(narrow, offers)
        if len(self.network.relations) > most_squares:
            raise NoRoomError(len(self.network.relations))
        self._may_route = source.may_cross
        self._planar = self._planar_network(narrow)
        lowering.close_ends(self.network, 2)

    @property
    def relations(self) -> int:
        """How many relations a first drawing has, apart from those of crossing blocks."""
        network = self._planar.network if self._planar else self.network
        return len(network.relations)

    def first(self, share: float) -> Layout:
        """A first drawing, and another at each call. Routing takes this share of the effort."""
        if not self.network.relations:
            return Layout(self.network, Plan.blank(1, 1))
        if self._planar:
            try:
                return Layout(self._planar.network, self._planar.drawn(self.effort, self.most_squares, self.rng))
            except NoRoomError:
                if not self._may_route:
                    raise
        return self._routed(share, self.most_squares)

    def looseness(self, layout: Layout) -> float:
        """How many times larger a layout is than a routed one is likely to be, or 0 if routing is no alternative."""
        if not self._may_route or not self._planar or layout.network is not self._planar.network:
            return 0
        likely = likely_if_routed(self.network, self.offers)
        return layout.plan.part.size / likely if self.relations > _FEW_RELATIONS else 0

    def rival_to(self, layout: Layout, share: float) -> Layout | None:
        """A routed drawing, unless that has too many crossings to be the smaller."""
        try:
            return self._routed(share, min(layout.plan.part.size, self.most_squares))
        except NoRoomError:
            return None

    def _planar_network(self, narrow: Network) -> PlanarNetwork | None:
        """The network for a visibility drawing, planarised if need be. None if the formula is to be routed."""
        source, offers = self.source, self.offers
        if source.rotation is not None:
            is_as_embedded = len(self.network.steps) == len(source.tidy.steps)
            return PlanarNetwork(self.network.copy(), offers, source.rotation if is_as_embedded else None)
        if offers.crossing:
            return None
        crossed = with_few_crossings(narrow, self.effort, self.rng)
        if not crossed and len(self.network.relations) > _MOSTLY_COMPOSED * len(narrow.relations):
            # Route the relations whole, only to find out what crosses what.
            self._may_route = False
            crossed = narrow.copy()
            lowering.close_ends(crossed, 2)
            plan = self._with_dear_crossings(crossed, Offers.everything(), 1, self.most_squares)
            cut_at_crossings(crossed, plan)
            del plan  # it is large, and has served
        return PlanarNetwork(composed(crossed, offers), offers, None) if crossed else None

    def _routed(self, share: float, most_squares: int) -> Layout:
        """A drawing by placing and routing, with a block for each crossing if the set has no tile for one."""
        network = self.network.copy()
        offers = self.offers
        if offers.crossing:
            compactor = Compactor(network.relations, offers, self.rng)
            most_crossings = most_squares // _SQUARES_PER_CROSSING
            return Layout(network, routed.drawn(network, compactor, share * self.effort, most_crossings))
        plan = self._with_dear_crossings(network, offers.with_crossing(), share, most_squares)
        if plan.crossings:
            plan = uncrossed(network, plan, crossing_block(offers))
        return Layout(network, Compactor(network.relations, offers, self.rng).evenly_tight(plan))

    def _with_dear_crossings(self, network: Network, offers: Offers, share: float, most_squares: int) -> Plan:
        """A routed plan with as few crossings as can be found. `offers` have the crossing that the set lacks."""
        parts = parts_of_a_crossing(self.offers)
        effort = share * self.effort
        compactor = Compactor(network.relations, offers, self.rng, _PRICE_PER_PART * parts)
        most_crossings = most_squares // (_SQUARES_PER_CROSSING * parts)
        plan = routed.drawn(network, compactor, effort, most_crossings)
        steps = round(_SHARE_FOR_CROSSINGS * effort * steps_for(network, plan))
        return compactor.with_fewer_crossings(plan, steps)
