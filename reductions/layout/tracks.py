"""The layout for dense formulas: each variable runs along a track, which is reused once the variable is finished.

The area is about the number of relations times the pathwidth. It needs a crossing tile.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random

import numpy as np

from reductions.formula.network import Network, Relation
from reductions.layout.offers import EAST, NORTH, SOUTH, WEST, Offers, tile_kind
from reductions.layout.plan import CROSSING, WIRE, Plan
from reductions.layout.signs import port_literals

_TRACK_PITCH = 4  # the track, a NOT, a relation, a NOT
_SWAPS_PER_PAIR = 4
_MOST_SWAPS = 8000


def narrow_order(network: Network, rng: Random) -> list[int]:
    """The relations in an order that keeps few variables open: next comes the one that opens fewest, net."""
    occurrences = network.occurrences()
    left = [len(found) for found in occurrences]
    noise = {number: rng.random() for number in network.relations}

    def entry(number: int) -> tuple[float, int]:
        variables = [abs(literal) for literal in network.relations[number].literals]
        opened = sum(left[v] == len(occurrences[v]) for v in variables)
        apart = opened == len(variables)
        return 9 * apart + opened - sum(left[v] == 1 for v in variables) + noise[number], number

    heap, order = sorted(map(entry, network.relations)), dict[int, None]()
    while heap:
        _, number = heapq.heappop(heap)
        if number not in order:
            order[number] = None
            for variable in map(abs, network.relations[number].literals):
                left[variable] -= 1
                if left[variable] in (1, len(occurrences[variable]) - 1):
                    for other in occurrences[variable]:
                        heapq.heappush(heap, entry(other))
    return list(order)


class Tracks:
    def __init__(self, network: Network, stored: Sequence[int], offers: Offers, rng: Random) -> None:
        self.network, self.stored, self.offers = network, stored, offers
        self.order = narrow_order(network, rng)
        self.track: dict[int, int] = {}
        left, spare, count = [len(found) for found in network.occurrences()], list[int](), 0
        self.length = 0  # of all tracks together, in relations passed
        for number in self.order:
            variables = [abs(literal) for literal in network.relations[number].literals]
            for variable in variables:
                if variable not in self.track:
                    self.track[variable] = spare.pop() if spare else count
                    count = max(count, self.track[variable] + 1)
            self.length += count - len(spare)
            for variable in variables:
                left[variable] -= 1
                spare += [self.track[variable]] * (not left[variable])
        # A relation has a column for its tile, and one beside it. With four ports it has one on each side.
        widths = (3 if len(network.relations[number].literals) == 4 else 2 for number in self.order)
        *self.lefts, width = accumulate(widths, initial=0)
        self.shape = _TRACK_PITCH * count, width

    def untangle(self, rng: Random) -> int:
        """Swap tracks so that a relation's variables lie close together. Returns about how many crossings are left."""
        relations = self.network.relations.values()
        read = np.array([[self.track[abs(literal)] for literal in (it.literals * 4)[:4]] for it in relations]).T
        rows = np.arange(self.shape[0] // _TRACK_PITCH)
        spanned = np.ptp(read, axis=0).sum()
        for _ in range(min(_SWAPS_PER_PAIR * len(rows) * (len(rows) - 1), _MOST_SWAPS)):
            pair = rng.sample(range(len(rows)), 2)
            rows[pair] = rows[pair[::-1]]
            if (new := np.ptp(rows[read], axis=0).sum()) <= spanned:
                spanned = new
            else:
                rows[pair] = rows[pair[::-1]]
        self.track = {variable: int(rows[track]) for variable, track in self.track.items()}
        return int(spanned) - sum(len(it.literals) - 1 for it in relations)

    def _tiles_for(self, relation: Relation) -> Iterator[tuple[dict[int, int], dict[int, int], dict[int, int]]]:
        """By side: the relation's literal, the one that arrives, and the one on the tile's port."""
        for ports in self.offers.upright(relation.kind, len(relation.literals)):
            sides = [side for side in (EAST, WEST, NORTH, SOUTH) if ports & side]
            wanted = dict(zip(sides, sorted(relation.literals, key=lambda literal: self.track[abs(literal)])))
            arriving = {side: self.stored[abs(literal)] for side, literal in wanted.items()}
            kind = tile_kind(relation, {side: abs(literal) for side, literal in wanted.items()})
            if found := port_literals(self.offers, kind, wanted, arriving, NORTH | SOUTH):
                yield wanted, arriving, found[1]

    def draw(self) -> Plan:
        plan, taps = Plan.blank(*self.shape), dict[int, list[int]]()
        for left, number in zip(self.lefts, self.order):
            wanted, arriving, on_ports = next(self._tiles_for(self.network.relations[number]))
            row, column = _TRACK_PITCH * self.track[abs(wanted[NORTH])] + 2, left + (WEST in wanted)
            plan.part[row, column] = number
            for side, literal in on_ports.items():
                tap = column + (side == EAST) - (side == WEST)
                taps.setdefault(abs(literal), []).append(tap)
                plan.connect(arriving[side], _TRACK_PITCH * self.track[abs(literal)], tap, row, tap)
                plan.connect(literal, row, column, row + (side == SOUTH) - (side == NORTH), tap)
        for variable, columns in taps.items():
            plan.east[_TRACK_PITCH * self.track[variable], columns[0] : columns[-1]] = self.stored[variable]
        plan.part[(plan.part == WIRE) & plan.ports().all(axis=0)] = CROSSING
        return plan
