"""Planarisation by edge insertion: keep a large planar subgraph, then route each other edge across few variables.

A variable is a tree of wire, so an edge may join it anywhere, and may pass through it between any two of its
faces at the price of one crossing.
"""

from __future__ import annotations

from collections import Counter, deque
from itertools import combinations, pairwise
from random import Random

from networkx.utils import UnionFind

from reductions.formula.network import Network, Relation, Step
from reductions.layout.embedding import Edge, Rotation, embed, incidences, planar_additions
from reductions.support import progress

_Corner = tuple[int, int]  # a node, and the place in its rotation at which a new edge would go in
_FEW = 12  # crossings, which any network may take
_RELATIONS_PER_CROSSING = 20  # for a large network, which may take more
_TEST_BUDGET = 150_000  # edges to spend on planarity tests
_FEWEST_TESTS = 40
_FAIR_SAMPLE = 50  # inserted edges, after which their crossings foretell the total


def with_few_crossings(network: Network, effort: float, rng: Random) -> Network | None:
    """A planar copy of a network, with the fewest `cross` relations of some tries. None if it takes many."""
    most = max(_FEW, len(network.relations) // _RELATIONS_PER_CROSSING)
    best = None
    tries = 1 + int(effort * min(6, 300 / len(network.relations)))
    for _ in range(tries):
        tried = _Planarised(network, rng)
        if tried.insert_all(best.crossings - 1 if best else most):
            best = tried
        elif not best and len(tried.missing) > 2 * most:
            break
    return best.network if best else None


class _Planarised:
    """A copy of a network with `cross` relations in it, and an embedding in which their arms alternate."""

    def __init__(self, network: Network, rng: Random) -> None:
        self.network = network.copy()
        self.rotation, self.missing = _planar_subgraph(_local_first(network, rng))
        self.original: dict[int, int] = {}  # of each copy of a variable

    def insert_all(self, most: int) -> bool:
        """Insert the missing edges, unless that takes more than `most` crossings."""
        for done, (relation_node, variable) in enumerate(self.missing):
            progress.report(f"routing crossings: {done:,} of {len(self.missing):,} wires")
            self._insert(relation_node, variable)
            # Later wires cross more than earlier ones, so the rate so far is an underestimate.
            is_hopeless = done > _FAIR_SAMPLE and self.crossings / done * len(self.missing) > 1.5 * most
            if self.crossings > most or is_hopeless:
                return False
        return True

    @property
    def crossings(self) -> int:
        return len(self.original) // 2

    def _route(self, relation_node: int, variable: int) -> list[tuple[_Corner, _Corner]]:
        """Breadth-first search for a way from a relation to any copy of a variable, across the fewest variables.

        Returns the faces to pass, from the variable back to the relation, as the corners at which the search entered
        and left each.
        """
        rotation = self.rotation
        queue = deque((relation_node, place) for place in range(len(rotation[relation_node])))
        seen: set[_Corner] = set()
        reached: dict[int, tuple[_Corner, _Corner]] = {}
        while True:
            corner = entry = queue.popleft()
            while corner not in seen:
                seen.add(corner)
                node, place = corner
                if node > 0 and node not in reached:
                    reached[node] = entry, corner
                    if self.original.get(node, node) == variable:
                        route = [reached[node]]
                        while route[-1][0][0] != relation_node:
                            route.append(reached[route[-1][0][0]])
                        return route
                    queue.extend((node, other) for other in range(len(rotation[node])))
                onward = rotation[node][place]
                ring = rotation[onward]
                corner = onward, (ring.index(node) + 1) % len(ring)

    def _insert(self, relation_node: int, variable: int) -> None:
        """Draw one missing edge. It grows from the variable, and its `tip` is a new copy after each crossing."""
        rotation, network = self.rotation, self.network
        route = self._route(relation_node, variable)
        tip, tip_place = route[0][1]
        for ((crossed, far), _), (_, (_, near)) in pairwise(route):
            ring = rotation[crossed][near:] + rotation[crossed][:near]
            split = (far - near) % len(ring)
            kept, moved = ring[:split], ring[split:]
            copy, new_tip = network.fresh(2)
            cross = ~network.next_number
            added = Relation("cross", (crossed, tip, copy, new_tip))
            renames = tuple((~neighbour, crossed, copy) for neighbour in moved)
            network.apply(Step("cross", (copy, new_tip), (added,), renames=renames))
            self.original |= {copy: self.original.get(crossed, crossed), new_tip: variable}
            for neighbour in moved:
                rotation[neighbour][rotation[neighbour].index(crossed)] = copy
            rotation[tip].insert(tip_place, cross)
            rotation |= {crossed: [*kept, cross], copy: [*moved, cross], new_tip: [cross]}
            rotation[cross] = [crossed, tip, copy, new_tip]
            tip, tip_place = new_tip, 0
        rotation[tip].insert(tip_place, relation_node)
        rotation[relation_node].insert(route[-1][0][1], tip)
        if tip != variable:
            network.apply(Step("reattach", renames=((~relation_node, variable, tip),)))


def _local_first(network: Network, rng: Random) -> list[Edge]:
    """The edges, with those of relations whose variables also meet elsewhere in front: they rarely need to cross."""
    pairs = {
        number: list(combinations(sorted(map(abs, relation.literals)), 2))
        for number, relation in network.relations.items()
    }
    meetings = Counter(pair for own in pairs.values() for pair in own)
    rank = {}
    for number, own in pairs.items():
        share_met_elsewhere = sum(meetings[pair] > 1 for pair in own) / max(len(own), 1)
        rank[number] = rng.random() - 3 * share_met_elsewhere
    return sorted(incidences(network), key=lambda edge: rank[~edge[0]])


def _planar_subgraph(edges: list[Edge]) -> tuple[Rotation, list[Edge]]:
    """The embedding of a large planar subgraph, and the edges that it lacks.

    It is a spanning forest, plus as many of the other edges as a bounded number of tests can place.
    """
    forest: UnionFind[int] = UnionFind()
    kept: list[Edge] = []
    others: list[Edge] = []
    for tail, head in edges:
        if forest[tail] == forest[head]:
            others.append((tail, head))
        else:
            kept.append((tail, head))
        forest.union(tail, head)
    most_tests = max(_FEWEST_TESTS, _TEST_BUDGET // len(edges))
    added, missing = planar_additions(kept, others, most_tests, "finding a planar subgraph")
    rotation = embed(kept + added)
    assert rotation is not None
    return rotation, missing
