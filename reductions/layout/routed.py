"""The first drawing wherever wires may cross: place the relations, and then route the variables between them."""

from __future__ import annotations

import numpy as np

from reductions.formula.network import Network
from reductions.layout import channel_routing
from reductions.layout.compaction import Compactor
from reductions.layout.forecast import NoRoomError
from reductions.layout.global_routing import GlobalRouter
from reductions.layout.placement import place
from reductions.layout.plan import Plan
from reductions.layout.polarity import stored_literals

_MOST_SWEEPS = 1800
_FEWEST_SWEEPS = 30
_SWEEPS_PER_RELATION = 6
_LEAST_CROSSING_PRICE = 0.5  # in steps along a channel; the wires that cross at a junction make it larger
_MOVES = 1_600_000  # relations times sweeps


def drawn(network: Network, compactor: Compactor, effort: float, most_crossings: int) -> Plan:
    """Place, route and squeeze a network. The compactor's offers must have a crossing.

    Raises `NoRoomError` if the routes are estimated to cross more than `most_crossings` times.
    """
    offers = compactor.offers
    numbers = list(network.relations)
    index_of = {number: index for index, number in enumerate(numbers)}
    nets = [[index_of[number] for number in found] for found in network.occurrences()]
    sweeps = min(_MOST_SWEEPS, _SWEEPS_PER_RELATION * len(numbers), _MOVES // len(numbers))
    rng = np.random.default_rng(compactor.rng.getrandbits(32))
    places = place(len(numbers), nets, max(round(effort * sweeps), _FEWEST_SWEEPS), rng)
    crossing_price = max(compactor.crossing_price, _LEAST_CROSSING_PRICE)
    router = GlobalRouter(list(network.relations.values()), places, offers, crossing_price)
    if router.crossings > most_crossings:
        raise NoRoomError(0)
    return compactor.evenly_tight(channel_routing.drawn(router, numbers, stored_literals(network, offers), offers))
