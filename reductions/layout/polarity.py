"""Chooses the sign in which each variable runs through its wires, to need few NOT squares."""

from __future__ import annotations

from collections import Counter

from reductions.formula.network import Network
from reductions.layout.offers import Offers

_SURCHARGE = 3  # for a NOT on a dear side, where any other costs 1


def stored_literals(network: Network, offers: Offers) -> list[int]:
    """For each variable, the literal that its wires carry: the one that more relations would rather read."""
    votes: Counter[int] = Counter()
    for kind, literals, _ in network.relations.values():
        ports = offers.upright(kind, len(literals))[0]
        has_tiles_for_most_signs = len(offers.negations(kind, ports)) >= 2 ** (len(literals) - 1)
        if kind in ("or", "gate") or not has_tiles_for_most_signs:
            votes.update(literals)
    return [variable if votes[variable] >= votes[-variable] else -variable for variable in range(network.variables + 1)]


def port_literals(
    offers: Offers, kind: str, wanted: dict[int, int], stored: dict[int, int], dear: int
) -> tuple[int, dict[int, int]] | None:
    """Choose the tile for a relation whose NOTs cost least.

    Args:
        offers: the tiles to choose from.
        kind: the kind of tile.
        wanted: the relation's own literal on each side.
        stored: the literal that arrives at each side.
        dear: the mask of the sides on which a NOT costs more.

    Returns:
        The price of the NOTs and the literal to put on each port, or None if there is no tile on these sides.
    """
    mismatched = sum(side for side, literal in wanted.items() if literal != stored[side])
    ports = sum(wanted)
    prices = []
    for mask in offers.turnable(kind, ports) or offers.negations(kind, ports):
        nots = mask ^ mismatched
        prices.append((nots.bit_count() + _SURCHARGE * (nots & dear).bit_count(), mask))
    if not prices:
        return None
    price, mask = min(prices)
    return price, {side: -literal if side & mask else literal for side, literal in wanted.items()}
