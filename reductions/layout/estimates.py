"""What a formula's plan will take with a tile set, as far as that can be said without laying it out."""

from __future__ import annotations

from reductions.formula import lowering
from reductions.formula.network import Network
from reductions.layout.blocks import crossing_network
from reductions.layout.offers import Offers
from reductions.layout.plan import Layout
from reductions.layout.source import Source, composed

_CROSSINGS_PER_CUT = 2  # times the square of the least cut; docs/benchmarks.md has the margin
_SQUARES_PER_CROSSING = 3  # or for each relation of one, with the wires between
_SMALL = 100  # relations and crossings
_MARGIN_IF_SMALL, _MARGIN = 1.5, 0.85  # a small layout is quick, and its size hard to guess
_PER_RELATION, _PER_BRANCH, _IF_BY_BLOCKS = 2.6, 1.8, 2.2
_IF_NOT_PLANAR = 2
_SQUARES_IF_ROUTED = 9  # for each relation of a planar formula that crossings would help


def least_squares(source: Source, offers: Offers) -> int:
    """An estimate that every plan we have measured exceeds."""
    if source.rotation is not None:
        return 0
    return int(_CROSSINGS_PER_CUT * source.least_cut**2 * _SQUARES_PER_CROSSING * parts_of_a_crossing(offers))


def hoped_squares(source: Source, offers: Offers) -> float:
    """About the fewest that a layout is likely to reach. Unlike `least_squares`, it refuses nothing."""
    network = composed(source.narrow_for(offers), offers)
    lowering.close_ends(network, 2)
    squares = len(network.relations) + sum(len(found) - 2 for found in network.occurrences() if found)
    return squares if source.rotation is not None else _IF_NOT_PLANAR * max(squares, least_squares(source, offers))


def may_fit(source: Source, offers: Offers, most_squares: int, other: Layout) -> bool:
    """Whether a layout is worth trying, if it takes as many squares for each part as that with another set."""
    crossings = other.plan.crossings + sum(step.rule == "cross" for step in other.network.steps)
    network = composed(source.narrow_for(offers), offers)
    lowering.close_ends(network, 2)
    parts = len(network.relations) + crossings * parts_of_a_crossing(offers) * (source.rotation is None)
    other_parts = len(other.network.relations) + other.plan.crossings
    margin = _MARGIN_IF_SMALL if other_parts <= _SMALL else _MARGIN
    return parts * other.plan.part.size <= margin * most_squares * other_parts


def likely_if_routed(network: Network, offers: Offers) -> float:
    """The squares that routing takes for a network whose relations can all lie near their neighbours."""
    branches = sum(len(found) - 2 for found in network.occurrences() if found)
    ends = sum(len(relation.literals) == 1 for relation in network.relations.values())
    squares = _PER_RELATION * (len(network.relations) - ends) + ends + _PER_BRANCH * branches
    return squares if offers.crossing else squares * _IF_BY_BLOCKS


def crossings_may_pay(source: Source, offers: Offers, most_squares: int) -> bool:
    """Whether a planar formula has been so hard to draw that a set with a crossing might need less."""
    relations = len(source.narrow.relations)
    return source.may_cross and offers.crossing and relations > _SMALL and most_squares > _SQUARES_IF_ROUTED * relations


def parts_of_a_crossing(offers: Offers) -> int:
    return len(crossing_network(offers).relations)
