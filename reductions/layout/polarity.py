"""Chooses the sign in which each variable runs through its wires, to need few NOT squares."""

from __future__ import annotations

from collections import Counter

from reductions.formula.network import Network
from reductions.layout.offers import Offers


def stored_literals(network: Network, offers: Offers) -> list[int]:
    """For each variable, the literal that its wires carry."""
    votes: Counter[int] = Counter()
    for kind, literals, _ in network.relations.values():
        ports = offers.upright(kind, len(literals))[0]
        if kind in ("or", "gate") or len(offers.negations(kind, ports)) < 2 ** (len(literals) - 1):
            votes.update(literals)
    return [variable if votes[variable] >= votes[-variable] else -variable for variable in range(network.variables + 1)]


def port_literals(
    offers: Offers, kind: str, wanted: dict[int, int], stored: dict[int, int], dear: int
) -> tuple[int, dict[int, int]] | None:
    """The literal to put on each side of a relation, and what its NOTs cost; one on a `dear` side costs more.

    `wanted` has the relation's own literal for each side, and `stored` the literal that arrives there.
    """
    mismatched = sum(side for side, literal in wanted.items() if literal != stored[side])
    prices = [
        ((mask ^ mismatched).bit_count() + 3 * ((mask ^ mismatched) & dear).bit_count(), mask)
        for mask in offers.turnable(kind, sum(wanted)) or offers.negations(kind, sum(wanted))
    ]
    if not prices:
        return None
    price, mask = min(prices)
    return price, {side: -literal if side & mask else literal for side, literal in wanted.items()}
