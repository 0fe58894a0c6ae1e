"""Global routing: chooses the channels through which each variable runs between relations that lie on a lattice.

    +--o--+--o--+      R  a relation, at an odd row and an odd column
    o  R  o  R  o      o  a *mouth*, at which the port of a relation opens into a channel
    +--o--+--o--+      +  a junction of two channels

A channel takes any number of wires, so no route is ever blocked. A route pays for the wires that it crosses, and a
little for those that run beside it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from heapq import heappop, heappush
from itertools import pairwise, permutations

import numpy as np

from reductions.formula.network import Relation
from reductions.layout.nets import spanning_trees
from reductions.layout.offers import EAST, GATES, NORTH, SIDE_BITS, SOUTH, WEST, Offers
from reductions.support import progress
from reductions.support.grid import Array

_BESIDE, _BEND = 0.1, 0.4  # prices, in steps along a channel
_SMOOTHING = 0.05  # the weight of the latest path in the usual price of a step
_MOST_TAPS_TRIED = 200  # nodes of a tree among which the nearest is sought
# Passes; and the share of the usual price that the search expects for each step that is left.
_THOROUGH, _QUICK = (2, 0.45), (1, 1.0)
_MOST_FOR_THOROUGH = 6000  # steps of the lattice, in all trees


@dataclass
class Route:
    """A variable's tree. A node is its row times the width of the grid, plus its column."""

    nodes: dict[int, int] = field(default_factory=dict)  # an ordered set; the values mean nothing
    edges: list[tuple[int, int]] = field(default_factory=list)


@cache
def _free_sides(offers: Offers, kind: str, taken: tuple[int, ...], place: int) -> list[int]:
    """The sides for one literal of a relation that leave it a tile. `taken` has each literal's side so far, or 0."""
    free = set()
    for way in permutations(SIDE_BITS, len(taken)):
        keeps_taken = all(side in (0, own) for side, own in zip(taken, way))
        if keeps_taken and offers.negations(GATES[way[-1]] if kind == "gate" else kind, sum(way)):
            free.add(way[place])
    return sorted(free)


class GlobalRouter:
    """Routes all variables as it is made, given the place of each relation on the lattice.

    If there are few wires, a second pass rips each variable up in turn, and routes it again among all the others.

    Attributes:
        routes: the tree of each variable.
        sides: the side of each literal of each relation.
        centres: the node of each relation.
        steps: for each side, what to add to a node to get its neighbour.
    """

    def __init__(self, relations: Sequence[Relation], places: Array, offers: Offers, crossing_price: float) -> None:
        self.relations = relations
        self.offers = offers
        self.crossing_price = crossing_price
        self.height, self.width = (2 * places.max(axis=0) + 3).tolist()
        self.centres: list[int] = ((2 * places + 1) @ (self.width, 1)).tolist()
        self.steps = {NORTH: -self.width, EAST: 1, SOUTH: self.width, WEST: -1}
        self.sides = [[0] * len(relation.literals) for relation in relations]
        self._place_of = [
            {abs(literal): place for place, literal in enumerate(relation.literals)} for relation in relations
        ]
        self._level = [0] * (self.height * self.width)  # the ends of level edges at each node
        self._upright = [0] * (self.height * self.width)
        self._usual_price = 1.0  # of a step so far, which guides the search
        self.routes: dict[int, Route] = {}
        trees, length = _trees(relations, places)
        passes, self._greed = _THOROUGH if length <= _MOST_FOR_THOROUGH else _QUICK
        for done, (variable, tree) in enumerate(trees * passes):
            if done % 100 == 0:
                progress.report(f"routing: {done % len(trees):,} of {len(trees):,} variables")
            if variable in self.routes:
                self._count(self.routes[variable].edges, -1)
            self.routes[variable] = self._route(variable, tree)
            self._count(self.routes[variable].edges, 1)

    @property
    def crossings(self) -> float:
        """An estimate of how often the routes cross. Wires that turn at a node count half."""
        return float(np.dot(self._level, self._upright)) / 4

    def _count(self, edges: Sequence[tuple[int, int]], change: int) -> None:
        """Add a route's edges to the load of their nodes, or with a `change` of -1 take them off."""
        for first, second in edges:
            ends = self._level if abs(first - second) == 1 else self._upright
            ends[first] += change
            ends[second] += change

    def _mouths(self, index: int, variable: int) -> dict[int, int]:
        """The mouths through which a variable can reach a relation, each with its side. It gives up the one it had."""
        sides = self.sides[index]
        place = self._place_of[index][variable]
        sides[place] = 0
        free = _free_sides(self.offers, self.relations[index].kind, tuple(sides), place)
        return {self.centres[index] + self.steps[side]: side for side in free}

    def _route(self, variable: int, tree: Sequence[tuple[int, int]]) -> Route:
        """Join a variable's relations one at a time to its route so far, and note the side that each gets."""
        route = Route()
        for new, old in tree:
            starts = self._mouths(new, variable)
            goals = route.nodes or self._mouths(old, variable)
            aim = self._nearest(goals, self.centres[new]) if len(goals) < _MOST_TAPS_TRIED else self.centres[old]
            path = self._path(starts, goals, aim)
            if not route.nodes:
                self.sides[old][self._place_of[old][variable]] = goals[path[0]]
            self.sides[new][self._place_of[new][variable]] = starts[path[-1]]
            route.nodes |= dict.fromkeys(path, 0)
            route.edges += pairwise(path)
        return route

    def _nearest(self, nodes: Mapping[int, int], to: int) -> int:
        width = self.width
        row, column = divmod(to, width)
        return min(nodes, key=lambda node: abs(node // width - row) + abs(node % width - column))

    def _path(self, starts: Mapping[int, int], goals: Mapping[int, int], aim: int) -> list[int]:
        """A cheap path from any start to any goal, by A* search towards `aim`. It is listed from its goal back.

        The estimate of what is left may be too high, so the path need not be the cheapest.
        """
        height, width, level, upright = self.height, self.width, self._level, self._upright
        aim_row, aim_column = divmod(aim, width)
        guess = self._greed * self._usual_price
        crossing = self.crossing_price / 2  # a wire is counted on both its edges
        came_from: dict[int, int] = {}
        heap = []
        for start in starts:
            left = abs(start // width - aim_row) + abs(start % width - aim_column)
            heap.append((guess * left, 0.0, start, start))
        heap.sort()
        while True:
            _, price, node, previous = heappop(heap)
            if node in came_from:
                continue
            came_from[node] = previous
            if node in goals:
                break
            row, column = divmod(node, width)
            onward = []
            if row % 2 == 0:
                if column > 0:
                    onward.append((-1, level, upright))
                if column < width - 1:
                    onward.append((1, level, upright))
            if column % 2 == 0:
                if row > 0:
                    onward.append((-width, upright, level))
                if row < height - 1:
                    onward.append((width, upright, level))
            for step, beside, across in onward:
                if (other := node + step) not in came_from:
                    more = price + 1 + _BESIDE * beside[other] + crossing * across[other]
                    if previous not in (node, node - step):
                        more += _BEND
                    left = 0 if other in goals else abs(other // width - aim_row) + abs(other % width - aim_column)
                    heappush(heap, (more + guess * left, more, other, node))
        path = [node]
        while came_from[path[-1]] != path[-1]:
            path.append(came_from[path[-1]])
        if len(path) > 2:
            self._usual_price += _SMOOTHING * (price / (len(path) - 1) - self._usual_price)
        return path


def _trees(relations: Sequence[Relation], places: Array) -> tuple[list[tuple[int, list[tuple[int, int]]]], float]:
    """Each variable with its spanning tree, those with short edges first; and the length of all trees.

    A tree pairs each relation to join with one that is joined already.
    """
    nets: dict[int, list[int]] = {}
    for index, relation in enumerate(relations):
        for literal in relation.literals:
            nets.setdefault(abs(literal), []).append(index)
    by_size: dict[int, list[int]] = {}
    for variable, net in nets.items():
        by_size.setdefault(len(net), []).append(variable)
    trees: list[tuple[float, int, list[tuple[int, int]]]] = []
    for variables in by_size.values():
        new, old = spanning_trees(np.array([nets[variable] for variable in variables]), places)
        lengths = np.abs(places[new] - places[old]).sum(axis=2).mean(axis=1)
        trees += zip(lengths.tolist(), variables, np.stack([new, old], axis=2).tolist())
    length = sum(mean * len(tree) for mean, _, tree in trees)
    return [(variable, tree) for _, variable, tree in sorted(trees)], length
