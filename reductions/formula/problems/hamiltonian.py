"""Hamiltonian cycle: a set of edges that is one cycle through all vertices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, pairwise

import networkx as nx
from pysat.solvers import Minicard

from reductions.formula.problems.problem import (
    IN,
    MEMBERSHIP,
    OUT,
    Answer,
    Cardinality,
    Choice,
    ChoiceLook,
    Domains,
    Instance,
    Objection,
    Problem,
)
from reductions.formula.tseitin import ALWAYS, NEVER, Encoder, Wire, all_of, any_of
from reductions.support.errors import TooLargeError

_MOST_PATHS = 200_000
_MOST_GATES = 200_000
_CONFLICTS = 100


class HamiltonianCycle(Problem):
    """Each vertex has two chosen edges, so these form cycles. If there are several, one has at most half the vertices.

    Such short cycles are forbidden one by one while that takes fewer literals than a circuit for reachability.
    So the formula's size is polynomial in any case.
    """

    name = "hamiltonian-cycle"
    noun = "Hamiltonian cycle"
    values = MEMBERSHIP
    question = "Is there a cycle that visits every vertex once?"
    encoding = (
        "An edge's variable is 1 if the cycle uses it. Each vertex has two such edges, and no short cycle may close."
    )

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance)
        self.items = [f"{self.vertices[first]}-{self.vertices[second]}" for first, second in self.edges]
        self.edge_to: list[dict[int, int]] = [{} for _ in self.vertices]
        for item, (first, second) in enumerate(self.edges):
            self.edge_to[first][second] = self.edge_to[second][first] = item

    def counts(self, domains: Domains) -> Iterator[Cardinality]:
        for edges in self.edge_to:
            yield Cardinality(2, 2, [(item, IN) for item in edges.values()])
        yield from self._subtour_bans or ()

    @cached_property
    def _subtour_bans(self) -> list[Cardinality] | None:
        """None if they would be larger than the circuit, or take too long to find."""
        circuit_literals = 2 * len(self.vertices) * len(self.edges)
        most_paths = min(50 * circuit_literals, _MOST_PATHS)
        paths = list(islice(self._short_paths(), most_paths + 1))
        if len(paths) > most_paths and self.edges:
            return None
        cycles = [path for path in paths if len(path) > 2 and path[0] in self.edge_to[path[-1]] and path[1] < path[-1]]
        bans = list(self._needed_bans(sorted(cycles, key=len)))
        return bans if sum(len(it.choices) for it in bans) <= circuit_literals else None

    def _needed_bans(self, cycles: list[list[int]]) -> Iterator[Cardinality]:
        """A cycle needs none if a short search shows that the degrees and the earlier bans rule it out."""
        with Minicard() as solver:
            for edges in (it.values() for it in self.edge_to if len(it) > 1):
                solver.add_atmost([item + 1 for item in edges], 2)
                solver.add_atmost([-item - 1 for item in edges], len(edges) - 2)
            for cycle in cycles:
                solver.conf_budget(_CONFLICTS)
                if solver.solve_limited([item + 1 for item in self._edges_of(cycle)]) is not False:
                    yield (ban := self._ban(cycle))
                    solver.add_clause([item + 1 if value == IN else -item - 1 for item, value in ban.choices])

    def _short_paths(self) -> Iterator[list[int]]:
        """Those with up to half the vertices, of which the first is the lowest."""
        waiting = [[vertex] for vertex in range(len(self.vertices))]
        while waiting:
            yield (path := waiting.pop())
            if len(path) < len(self.vertices) // 2:
                waiting += [[*path, it] for it in self.edge_to[path[-1]] if it > path[0] and it not in path]

    def _edges_of(self, cycle: list[int]) -> list[int]:
        return [self.edge_to[first][second] for first, second in pairwise([*cycle, cycle[0]])]

    def _ban(self, cycle: list[int]) -> Cardinality:
        """Some edge leaves the cycle's vertices, or, if that is shorter, some edge of the cycle is out."""
        leaving = [(item, IN) for vertex in cycle for other, item in self.edge_to[vertex].items() if other not in cycle]
        unused = [(item, OUT) for item in self._edges_of(cycle)]
        choices = min(leaving, unused, key=len)
        return Cardinality(1, len(choices), sorted(choices))

    def further_clauses(self, encoder: Encoder, wire_of: Callable[[Choice], Wire]) -> None:
        """Along the chosen edges, every vertex is at most half a round away from the first."""
        if self._subtour_bans is not None:
            return
        if len(self.vertices) * len(self.edges) > _MOST_GATES:
            raise TooLargeError(
                f"the circuit that checks this cycle would be over the size limit of {_MOST_GATES:,} gates"
            )
        reached: list[Wire] = [ALWAYS, *[NEVER] * (len(self.vertices) - 1)]
        for _ in range(len(self.vertices) // 2):
            steps = [[all_of(reached[it], wire_of((item, IN))) for it, item in edges.items()] for edges in self.edge_to]
            wires = [any_of(before, *ways) for before, ways in zip(reached, steps)]
            reached = [wire if wire in (ALWAYS, NEVER) else encoder.literal(wire) for wire in wires]
        encoder.wording.clauses[len(encoder.clauses)] = ((f"every vertex is reached from {self.vertices[0]}", 0),)
        encoder.require(all_of(*reached))

    def objection(self, answer: Answer, item: int) -> Objection | None:
        for vertex in self.edges[item]:
            edges = self.edge_to[vertex].values()
            used = [edge for edge in edges if answer.get(edge) == IN]
            if len(used) > 2:
                return Objection(f"{self.vertices[vertex]} has more than two chosen edges", used)
            if sum(answer.get(edge) != OUT for edge in edges) < 2:
                return Objection(f"{self.vertices[vertex]} has fewer than two chosen edges")
        return self._short_cycle(answer, item) if answer[item] == IN else None

    def objections(self, answer: Answer) -> list[Objection]:
        lone = [Objection(f"{name} has no edge") for name, edges in zip(self.vertices, self.edge_to) if not edges]
        return lone + super().objections(answer)

    def _short_cycle(self, answer: Answer, item: int) -> Objection | None:
        chosen = nx.Graph(self.edges[edge] for edge in answer if answer[edge] == IN)
        part = nx.node_connected_component(chosen, self.edges[item][0])
        if len(part) == len(self.vertices) or any(chosen.degree[vertex] != 2 for vertex in part):
            return None
        names = ", ".join(self.vertices[vertex] for vertex in sorted(part))
        return Objection(f"a cycle closes after only {names}", [self.edge_to[a][b] for a, b in chosen.edges(part)])

    def describe(self, answer: Answer) -> str:
        """A cycle's edges follow each other round it."""
        chosen = nx.Graph(self.edges[edge] for edge in sorted(answer) if answer[edge] == IN)
        edges = chosen.edges if self.objections(answer) else nx.find_cycle(chosen, 0)
        return ", ".join(f"{self.vertices[edge[0]]}-{self.vertices[edge[1]]}" for edge in edges) or "no edge"

    def index_of(self, item: str) -> int | None:
        backwards = [f"{self.vertices[second]}-{self.vertices[first]}" for first, second in self.edges]
        return backwards.index(item) if item in backwards and item not in self.items else super().index_of(item)

    def look(self, choice: Choice) -> ChoiceLook | None:
        return ChoiceLook(self.edges[choice[0]]) if choice[1] == IN else None
