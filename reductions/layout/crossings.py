"""Makes a network planar: keep a large planar subgraph, then route each other edge across few variables.

A variable is a tree of wire, so an edge may join it anywhere, and may pass through it between any two of its
faces at the price of one crossing.
"""

from __future__ import annotations

from collections import Counter, deque
from itertools import combinations, pairwise
from random import Random

from networkx.utils import UnionFind

from reductions.formula.network import Network, Relation, Step
from reductions.layout.embedding import Edge, Rotation, embed, incidences, is_planar
from reductions.support import progress

_Corner = tuple[int, int]  # a node, and the place in its rotation at which a new edge would go in
_FEW = 12  # crossings
_RELATIONS_PER_CROSSING = 20
_TEST_BUDGET = 150_000  # edges to spend on planarity tests


def with_few_crossings(network: Network, effort: float, rng: Random) -> Network | None:
    """A planar copy of a network, with the fewest `cross` relations of some tries. None if it takes many."""
    most = max(_FEW, len(network.relations) // _RELATIONS_PER_CROSSING)
    best = None
    for _ in range(1 + int(effort * min(6, 300 / len(network.relations)))):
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
        for done, (part, variable) in enumerate(self.missing):
            progress.report(f"routing crossings: {done:,} of {len(self.missing):,} wires")
            self._insert(part, variable)
            # Later wires cross more than earlier ones, so the rate so far is an underestimate.
            if self.crossings > most or (done > 50 and self.crossings / done * len(self.missing) > 1.5 * most):
                return False
        return True

    @property
    def crossings(self) -> int:
        return len(self.original) // 2

    def _route(self, part: int, variable: int) -> list[tuple[_Corner, _Corner]]:
        """The faces to pass, as the corners at which each is entered and left, from the variable back to the part."""
        rotation = self.rotation
        queue = deque((part, place) for place in range(len(rotation[part])))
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
                        while route[-1][0][0] != part:
                            route.append(reached[route[-1][0][0]])
                        return route
                    queue.extend((node, other) for other in range(len(rotation[node])))
                ring = rotation[rotation[node][place]]
                corner = rotation[node][place], (ring.index(node) + 1) % len(ring)

    def _insert(self, part: int, variable: int) -> None:
        rotation, network, route = self.rotation, self.network, self._route(part, variable)
        tip, tip_place = route[0][1]
        for ((crossed, far), _), (_, (_, near)) in pairwise(route):
            ring = rotation[crossed][near:] + rotation[crossed][:near]
            kept, moved = ring[: (far - near) % len(ring)], ring[(far - near) % len(ring) :]
            (copy, new_tip), cross = network.fresh(2), ~network.next_number
            added = Relation("cross", (crossed, tip, copy, new_tip))
            network.apply(Step("cross", (copy, new_tip), (added,), renames=tuple((~n, crossed, copy) for n in moved)))
            self.original |= {copy: self.original.get(crossed, crossed), new_tip: variable}
            for neighbour in moved:
                rotation[neighbour][rotation[neighbour].index(crossed)] = copy
            rotation[tip].insert(tip_place, cross)
            rotation |= {crossed: [*kept, cross], copy: [*moved, cross], new_tip: [cross]}
            rotation[cross] = [crossed, tip, copy, new_tip]
            tip, tip_place = new_tip, 0
        rotation[tip].insert(tip_place, part)
        rotation[part].insert(route[-1][0][1], tip)
        if tip != variable:
            network.apply(Step("reattach", renames=((~part, variable, tip),)))


def _local_first(network: Network, rng: Random) -> list[Edge]:
    """The edges, with those of relations whose variables also meet elsewhere in front: they rarely need to cross."""
    pairs = {n: list(combinations(sorted(map(abs, r.literals)), 2)) for n, r in network.relations.items()}
    meetings = Counter(pair for found in pairs.values() for pair in found)
    rank = {
        n: rng.random() - sum(meetings[p] > 1 for p in found) / max(len(found), 1) * 3 for n, found in pairs.items()
    }
    return sorted(incidences(network), key=lambda edge: rank[~edge[0]])


def _planar_subgraph(edges: list[Edge]) -> tuple[Rotation, list[Edge]]:
    """A spanning forest plus as many of the other edges as a bounded number of tests can place."""
    forest: UnionFind[int] = UnionFind()
    kept, others = list[Edge](), list[Edge]()
    for tail, head in edges:
        (others if forest[tail] == forest[head] else kept).append((tail, head))
        forest.union(tail, head)
    missing = []
    batches = [others]
    for _ in range(max(40, _TEST_BUDGET // len(edges))):
        if not batches:
            break
        progress.report("finding a planar subgraph")
        batch = batches.pop()
        if is_planar(kept + batch):
            kept += batch
        elif len(batch) == 1:
            missing += batch
        else:
            batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
    rotation = embed(kept)
    assert rotation is not None
    return rotation, missing + [edge for batch in reversed(batches) for edge in batch]
