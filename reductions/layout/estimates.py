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
_PER_RELATION, _PER_BRANCH = 2.6, 1.8  # squares of a routed plan
_IF_BY_BLOCKS = 2.2  # times as many, for a set with no crossing tile
_IF_NOT_PLANAR = 2  # times the fewest squares that could be
_SQUARES_IF_ROUTED = 9  # for each relation of a planar formula that crossings would help


def least_squares(source: Source, offers: Offers) -> int:
    """A low estimate of a plan's squares, by which a tangled formula is refused before it is laid out.

    It is no proved bound, but every plan that we have measured exceeds it. For a planar formula it is 0.
    """
    if source.rotation is not None:
        return 0
    return int(_CROSSINGS_PER_CUT * source.least_cut**2 * _SQUARES_PER_CROSSING * parts_of_a_crossing(offers))


def hoped_squares(source: Source, offers: Offers) -> float:
    """About the fewest squares that a layout is likely to reach. Unlike `least_squares`, it refuses nothing."""
    network = _lowered(source, offers)
    squares = len(network.relations) + _branches(network)
    if source.rotation is not None:
        return squares
    return _IF_NOT_PLANAR * max(squares, least_squares(source, offers))


def may_fit(source: Source, offers: Offers, most_squares: int, other: Layout) -> bool:
    """Whether a tile set is worth a layout, judged by the `other` layout of the formula, with another set.

    It is taken to need as many squares for each relation and crossing as that one did.
    """
    crossings = other.plan.crossings + sum(step.rule == "cross" for step in other.network.steps)
    parts = len(_lowered(source, offers).relations)
    if source.rotation is None:
        parts += crossings * parts_of_a_crossing(offers)
    other_parts = len(other.network.relations) + other.plan.crossings
    margin = _MARGIN_IF_SMALL if other_parts <= _SMALL else _MARGIN
    return parts * other.plan.part.size <= margin * most_squares * other_parts


def likely_if_routed(network: Network, offers: Offers) -> float:
    """The squares that routing takes for a network whose relations can all lie near their neighbours."""
    ends = sum(len(relation.literals) == 1 for relation in network.relations.values())
    squares = _PER_RELATION * (len(network.relations) - ends) + ends + _PER_BRANCH * _branches(network)
    return squares if offers.crossing else squares * _IF_BY_BLOCKS


def crossings_may_pay(source: Source, offers: Offers, most_squares: int) -> bool:
    """Whether a planar formula has been so hard to draw that a set with a crossing might need less."""
    relations = len(source.narrow.relations)
    return source.may_cross and offers.crossing and relations > _SMALL and most_squares > _SQUARES_IF_ROUTED * relations


def parts_of_a_crossing(offers: Offers) -> int:
    """How many relations a crossing takes with these offers: 1 if there is a tile for it."""
    return len(crossing_network(offers).relations)


def _lowered(source: Source, offers: Offers) -> Network:
    """The network as it would be drawn, but for its crossings."""
    network = composed(source.narrow_for(offers), offers)
    lowering.close_ends(network, 2)
    return network


def _branches(network: Network) -> int:
    """How many splitters of three ports the wires need."""
    return sum(len(found) - 2 for found in network.occurrences() if found)
