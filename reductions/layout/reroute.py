"""Rip-up and reroute: takes out one relation or one stretch of wire at a time, and lays it again where it costs least.

Headings and sides are numbers here, not masks: 0 to 3 for north, east, south and west. So `heading ^ 2` is the opposite
one. A *tap* is a square of a variable's wire at which a new branch may start.
"""

from __future__ import annotations

from collections.abc import Mapping
from heapq import heappop, heappush
from itertools import product
from random import Random
from typing import Final, NamedTuple

import numpy as np

from reductions.formula.network import Relation
from reductions.layout.offers import Offers, tile_kind
from reductions.layout.plan import CROSSING, WIRE, Plan
from reductions.support.grid import Array

_EMPTY, _OUTSIDE = -3, -4  # in `Router.squares`, where WIRE is only a square that has some
_FROZEN = 2**31 - 1  # like a relation that is never moved, so a wire meets it where it did before
_BEND, _NOT = 0.1, 0.5  # prices, in lengths of wire
_CHEAPEST_EDGE = 1
_LEAST_PER_OTHER_WIRE = 0.9  # of the price that a relation's wires may take, kept back from one for each of the others
_NEARBY = 24  # squares of a variable's tree that are tried as a start
_PLACES = 5  # squares that are tried for a relation


_Arrival = tuple[float, int, int, int, bool, int]
"""A route into a square: its price, last heading, previous square and first literal, whether it is direct, and its end.

A direct route has no square of its own, so it cannot hold a NOT. At a start the heading is -1. Millions of these are
made, and named tuples would take a fifth of the router's time.
"""
_PRICE: Final = 0
_LITERAL: Final = 3


class _Wavefront(NamedTuple):
    """What a search has reached: for each square, all the routes into it, and the cheapest."""

    arrivals: dict[int, list[_Arrival]]
    best: dict[int, _Arrival]


class Router:
    """Improves a plan one move at a time. `bands.Band` explains the arguments.

    For speed it holds the plan as flat lists, inside a border. Square i owns the edges 2i, to its east, and 2i + 1, to
    its south.

    Attributes:
        squares: what stands on each square, as in `Plan.part`, or else _EMPTY, _OUTSIDE or _FROZEN.
        edges: the literal on each edge, or 0.
        prices: what a wire pays for each edge.
        moves: for each heading, what to add to a square to get its neighbour.
        sides: for each side, what to add to twice a square to get its edge.
        undo: what the present move has overwritten, as the list, the index and the old value.
        work: the steps so far.
    """

    def __init__(
        self,
        plan: Plan,
        prices: Array,
        relations: Mapping[int, Relation],
        offers: Offers,
        crossing_price: float | None,
        frozen: Array,
    ) -> None:
        self.relations = relations
        self.offers = offers
        self.may_cross = crossing_price is not None
        self.crossing_price = crossing_price or 0
        self.most_branches = 4 if offers.four_way else 3
        self.shape = plan.shape[0] + 2, plan.shape[1] + 2
        width = self.shape[1]
        self.moves = (-width, 1, width, -1)
        self.sides = (1 - 2 * width, 0, 1, -2)
        self._ways = [(heading, self.moves[heading], self.sides[heading]) for heading in range(4)]
        # By the heading on which a route came, all ways but back.
        self._ways_on = {came: [way for way in self._ways if way[0] != (came ^ 2)] for came in range(-1, 4)}
        border = ((1, 1), (1, 1), (0, 0))
        self.edges: list[int] = np.pad(np.stack([plan.east, plan.south], axis=2), border).ravel().tolist()
        self.prices: list[float] = np.pad(prices, border).ravel().tolist()
        squares = np.where(plan.ports().any(axis=0), plan.part, _EMPTY)
        squares[frozen] = _FROZEN
        self.squares: list[int] = np.pad(squares, 1, constant_values=_OUTSIDE).ravel().tolist()
        self.undo: list[tuple[list[int], int, int]] = []
        self.work = 0

    def plan(self) -> Plan:
        """The plan as it stands now."""
        edges = np.array(self.edges, np.int32).reshape(*self.shape, 2)[1:-1, 1:-1]
        squares = np.array(self.squares, np.int32).reshape(self.shape)[1:-1, 1:-1]
        return Plan(edges[..., 0], edges[..., 1], np.where(squares == _EMPTY, WIRE, squares))

    def improve(self, row: int, column: int, rng: Random, heat: float) -> None:
        """Try to improve what stands on a square. A change may cost up to about `heat` more than it saves."""
        square = (row + 1) * self.shape[1] + column + 1
        sides = self._open_sides(square)
        self.undo.clear()
        if self.squares[square] >= 0:
            improved = self._move_relation(square, sides, heat * rng.expovariate(1))
        else:
            splitter = self.squares[square] == WIRE and len(sides) > 2
            improved = splitter and self._move_wire(square, rng.choice(sides), heat * rng.expovariate(1))
        if not improved:
            for items, index, value in reversed(self.undo):
                items[index] = value

    def _open_sides(self, square: int) -> list[int]:
        edges, own = self.edges, 2 * square
        return [side for side, offset in enumerate(self.sides) if edges[own + offset]]

    def _set(self, items: list[int], index: int, value: int) -> None:
        """Write to one of the lists so that it can be undone."""
        self.undo.append((items, index, items[index]))
        items[index] = value

    def _rip(self, square: int, heading: int) -> tuple[float, int, int, int]:
        """Remove wire up to the next splitter or relation. Returns its price, and that square, its side and literal."""
        price, literal = 0.0, self.edges[2 * square + self.sides[heading]]
        while True:
            edge = 2 * square + self.sides[heading]
            price += self.prices[edge] + _NOT * (self.edges[edge] != literal)
            literal = self.edges[edge]
            self._set(self.edges, edge, 0)
            square += self.moves[heading]
            if self.squares[square] == CROSSING:
                self._set(self.squares, square, WIRE)
                price += self.crossing_price
                continue
            onward = self._open_sides(square)
            if self.squares[square] >= 0 or len(onward) > 1:
                return price, square, heading ^ 2, literal
            self._set(self.squares, square, _EMPTY)
            price += _BEND * (onward[0] != heading)
            heading = onward[0]

    def _taps(self, square: int) -> dict[int, int]:
        """The taps of a variable's tree that are near one of its squares, with their literals, breadth first."""
        edges = self.edges
        squares = self.squares
        width = self.shape[1]
        taps = {}
        queue = [(square, -1)]
        for square, came in queue:
            own = 2 * square
            literals = edges[own + 1 - 2 * width], edges[own], edges[own + 1], edges[own - 2]
            branches = [*filter(None, literals)]
            if branches[0] == branches[1] and len(branches) < self.most_branches:  # it is no NOT, and not full
                taps[square] = branches[0]
            if len(queue) == _NEARBY:
                continue
            for side, move, _ in self._ways_on[came]:
                if literals[side] and len(queue) < _NEARBY:
                    other = square + move
                    while squares[other] == CROSSING:
                        other += move
                    if squares[other] == WIRE:
                        queue.append((other, side))
        self.work += len(queue)
        return taps

    def _explore(
        self, starts: dict[int, int], limit: float, only: int = -1, goals: Mapping[int, int] = {}
    ) -> _Wavefront:
        """Dijkstra's search through empty squares, up to the price `limit`.

        `starts` has the literal of each square to start from. With `only`, the one start may be left by that side
        alone. A route may end on one of the `goals`, though they are not empty.
        """
        squares = self.squares
        prices = self.prices
        may_cross = self.may_cross
        ways_on = self._ways_on if only < 0 else self._ways_on | {-1: [self._ways[only]]}
        arrivals: dict[int, list[_Arrival]] = {}
        best: dict[int, _Arrival] = {}
        heap = sorted((0.0, -1, square, literal, True, square) for square, literal in starts.items())
        while heap:
            arrival = heappop(heap)
            so_far, came, _, literal, _, square = arrival
            if square in best:
                continue
            best[square] = arrival
            for heading, move, offset in ways_on[came]:
                other = square + move
                price = so_far + prices[2 * square + offset]
                if squares[other] != _EMPTY and other not in goals:
                    if not may_cross or squares[other] != WIRE:
                        continue
                    other, price = self._across(other, heading, price, literal, goals)
                    if squares[other] != _EMPTY and other not in goals:
                        continue
                if came != heading and came >= 0:
                    price += _BEND
                if price > limit:
                    continue
                step = (price, heading, square, literal, came < 0, other)
                if other in arrivals:
                    arrivals[other].append(step)
                else:
                    arrivals[other] = [step]
                if other not in best and other not in goals and price + _CHEAPEST_EDGE <= limit:
                    heappush(heap, step)
        for square, steps in arrivals.items():  # those that are too far to go on from never enter the heap
            if square not in best and square not in goals:
                best[square] = min(steps)
        self.work += len(best)
        return _Wavefront(arrivals, best)

    def _across(self, square: int, heading: int, price: float, own: int, goals: Mapping[int, int]) -> tuple[int, float]:
        """Pass straight over other variables' wires. Returns the first square that is none, and the price so far."""
        edges = self.edges
        ahead = self.sides[heading]
        behind = self.sides[heading ^ 2]
        one_side = self.sides[heading ^ 1]
        other_side = self.sides[heading ^ 3]
        while self.squares[square] == WIRE and square not in goals:
            first = 2 * square
            crossed = edges[first + one_side]
            if crossed != edges[first + other_side] or crossed in (0, own, -own):
                break
            if edges[first + ahead] or edges[first + behind]:
                break
            price = price + self.crossing_price + self.prices[first + ahead]
            square += self.moves[heading]
        return square, price

    def _trace(self, search: _Wavefront, square: int, arrival: _Arrival) -> list[tuple[int, int]]:
        """A route backwards from its end, as (square, heading) for each step out of a square."""
        steps = []
        _, heading, previous, *_ = arrival
        while heading >= 0:
            while square != previous:
                square -= self.moves[heading]
                steps.append((square, heading))
            _, heading, previous, *_ = search.best[square]
        return steps

    def _lay(self, steps: list[tuple[int, int]], first: int, last: int) -> None:
        """Lay a traced route. If its two ends differ in sign, a NOT goes into a bend, or else as late as it can."""
        own = [i for i, (square, _) in enumerate(steps[:-1]) if self.squares[square] == _EMPTY]
        bends = [i for i in own if steps[i][1] != steps[i + 1][1]]
        places_for_a_not = bends or own
        switch = places_for_a_not[0] if places_for_a_not else 0
        for index, (square, heading) in enumerate(steps):
            self.edges[2 * square + self.sides[heading]] = last if index <= switch else first
            if index < len(steps) - 1:
                self.squares[square] = WIRE if self.squares[square] == _EMPTY else CROSSING

    def _move_wire(self, square: int, heading: int, allowance: float) -> bool:
        """Rip up the wire that leaves a splitter on a heading, and join the two parts of its tree again.

        Returns whether it did, at no more than `allowance` over the old price. If not, the caller must undo the rip.
        """
        price, end, _, _ = self._rip(square, heading)
        if self.squares[end] >= 0:
            return False
        goals = self._taps(end)
        search = self._explore(self._taps(square), price + allowance, goals=goals)
        options = []
        for goal, wanted in goals.items():
            for arrival in search.arrivals.get(goal, ()):
                route_price, _, _, literal, direct, _ = arrival
                if literal == wanted:
                    options.append((route_price, goal, arrival))
                elif not direct:
                    options.append((route_price + _NOT, goal, arrival))
        if not options or min(options)[_PRICE] > price + allowance:
            return False
        _, goal, arrival = min(options)
        self._lay(self._trace(search, goal, arrival), arrival[_LITERAL], goals[goal])
        return True

    def _move_relation(self, square: int, sides: list[int], allowance: float) -> bool:
        """Rip up a relation with its wires, and put it where searches from their far ends meet most cheaply.

        Returns whether it did, at no more than `allowance` over the old price. If not, the caller must undo the rip.
        """
        number = self.squares[square]
        relation = self.relations[number]
        ends = [self._rip(square, side) for side in sides]
        self._set(self.squares, square, _EMPTY)
        budget = sum(end[_PRICE] for end in ends) + allowance
        limit = budget - (len(ends) - 1) * _LEAST_PER_OTHER_WIRE
        signed = {abs(literal): literal for literal in relation.literals}
        wanted = [signed[abs(literal)] for *_, literal in ends]
        searches = []
        for _, end, side, literal in ends:
            if self.squares[end] >= 0:  # another relation, whose port must stay where it is
                searches.append(self._explore({end: literal}, limit, side))
            else:
                searches.append(self._explore(self._taps(end), limit))
        choice = None
        for bound, place in _meeting_places(searches):
            if bound > budget:
                break
            for arrivals in product(*(search.arrivals[place] for search in searches)):
                self.work += 1
                price = sum([arrival[_PRICE] for arrival in arrivals])
                if price > budget:
                    continue
                fit = self._fit(relation, wanted, arrivals)
                if not fit:
                    continue
                price_of_nots, port_literals = fit
                if price + price_of_nots > budget:
                    continue
                routes = [self._trace(search, place, arrival) for search, arrival in zip(searches, arrivals)]
                used = [place] + [passed for route in routes for passed, _ in route if self.squares[passed] < 0]
                if len(set(used)) == len(used):  # the searches did not see each other, so their routes may collide
                    budget = price + price_of_nots
                    choice = place, routes, arrivals, port_literals
        if choice is None:
            return False
        place, routes, arrivals, port_literals = choice
        self.squares[place] = number
        for route, arrival, literal in zip(routes, arrivals, port_literals):
            self._lay(route, arrival[_LITERAL], literal)
        return True

    def _fit(
        self, relation: Relation, wanted: list[int], arrivals: tuple[_Arrival, ...]
    ) -> tuple[float, list[int]] | None:
        """The price of the NOTs and the literal for each port, if there is a tile for a relation met this way."""
        ports = mismatched = cramped = 0  # masks of sides; a cramped one has no room for a NOT
        on_side = {}
        for literal, (_, heading, _, arriving, direct, _) in zip(wanted, arrivals):
            side = 1 << (heading ^ 2)
            if ports & side:
                return None
            ports |= side
            on_side[side] = literal
            if arriving != literal:
                mismatched |= side
            if direct:
                cramped |= side
        kind = tile_kind(relation, {side: abs(literal) for side, literal in on_side.items()})
        masks = [mask for mask in self.offers.negations(kind, ports) if not (mask ^ mismatched) & cramped]
        if not masks:
            return None
        nots, mask = min(((mask ^ mismatched).bit_count(), mask) for mask in masks)
        return _NOT * nots, [-literal if mask & side else literal for side, literal in on_side.items()]


def _meeting_places(searches: list[_Wavefront]) -> list[tuple[int, int]]:
    """The few squares that all searches reach most cheaply, each with the sum of the prices."""
    common = list(set(searches[0].arrivals).intersection(*(search.arrivals for search in searches[1:])))
    prices = [[search.best[place][_PRICE] for place in common] for search in searches]
    return sorted(zip(map(sum, zip(*prices)), common))[:_PLACES]
