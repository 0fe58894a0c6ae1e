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
_PATHS_PER_LITERAL = 50  # how many paths are looked at, for each literal that the circuit would have
_CONFLICTS = 100  # the solver's budget for showing that one cycle needs no ban


class HamiltonianCycle(Problem):
    """Find a cycle through all vertices. The items are the edges, and each is in or out.

    Each vertex has two chosen edges, so these form cycles. If there are several, one has at most half the vertices.
    Such *subtours* are banned one by one while that takes fewer literals than a circuit for reachability.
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
        self.edge_to: list[dict[int, int]] = [{} for _ in self.vertices]  # [a][b] is the item of the edge a-b
        for item, (first, second) in enumerate(self.edges):
            self.edge_to[first][second] = self.edge_to[second][first] = item

    def counts(self, domains: Domains) -> Iterator[Cardinality]:
        for edges in self.edge_to:
            yield Cardinality(2, 2, [(item, IN) for item in edges.values()])
        yield from self._subtour_bans or ()

    @cached_property
    def _subtour_bans(self) -> list[Cardinality] | None:
        """The subtour elimination constraints. None if they are larger than the circuit, or too slow to find."""
        circuit_literals = 2 * len(self.vertices) * len(self.edges)
        most_paths = min(_PATHS_PER_LITERAL * circuit_literals, _MOST_PATHS)
        paths = list(islice(self._short_paths(), most_paths + 1))
        if len(paths) > most_paths and self.edges:
            return None
        # A cycle is found in both directions, and the last test keeps one.
        cycles = [path for path in paths if len(path) > 2 and path[0] in self.edge_to[path[-1]] and path[1] < path[-1]]
        bans = list(self._needed_bans(sorted(cycles, key=len)))
        return bans if sum(len(ban.choices) for ban in bans) <= circuit_literals else None

    def _needed_bans(self, cycles: list[list[int]]) -> Iterator[Cardinality]:
        """A ban for each cycle, unless a short search shows that the degrees and the earlier bans rule it out."""
        with Minicard() as solver:  # an edge's variable is its item plus 1
            for edges in self.edge_to:
                if len(edges) > 1:
                    solver.add_atmost([item + 1 for item in edges.values()], 2)
                    solver.add_atmost([-item - 1 for item in edges.values()], len(edges) - 2)
            for cycle in cycles:
                solver.conf_budget(_CONFLICTS)
                is_ruled_out = solver.solve_limited([item + 1 for item in self._edges_of(cycle)]) is False
                if not is_ruled_out:
                    ban = self._ban(cycle)
                    yield ban
                    solver.add_clause([item + 1 if value == IN else -item - 1 for item, value in ban.choices])

    def _short_paths(self) -> Iterator[list[int]]:
        """The simple paths that have up to half the vertices, and start at their lowest."""
        waiting = [[vertex] for vertex in range(len(self.vertices))]
        while waiting:
            path = waiting.pop()
            yield path
            if len(path) < len(self.vertices) // 2:
                waiting += [[*path, end] for end in self.edge_to[path[-1]] if end > path[0] and end not in path]

    def _edges_of(self, cycle: list[int]) -> list[int]:
        return [self.edge_to[first][second] for first, second in pairwise([*cycle, cycle[0]])]

    def _ban(self, cycle: list[int]) -> Cardinality:
        """The clause against a subtour: some edge leaves its vertices or, if that is shorter, one of its own is out."""
        leaving = [(item, IN) for vertex in cycle for other, item in self.edge_to[vertex].items() if other not in cycle]
        unused = [(item, OUT) for item in self._edges_of(cycle)]
        choices = min(leaving, unused, key=len)
        return Cardinality(1, len(choices), sorted(choices))

    def further_clauses(self, encoder: Encoder, wire_of: Callable[[Choice], Wire]) -> None:
        """Without bans, add the circuit for reachability: a breadth-first search along the chosen edges, unrolled.

        It must reach every vertex from the first, in half as many steps as there are vertices.
        """
        if self._subtour_bans is not None:
            return
        if len(self.vertices) * len(self.edges) > _MOST_GATES:
            cause = f"the circuit that checks this cycle would be over the size limit of {_MOST_GATES:,} gates"
            raise TooLargeError(cause)
        reached: list[Wire] = [ALWAYS, *[NEVER] * (len(self.vertices) - 1)]
        for _ in range(len(self.vertices) // 2):
            wires = []
            for vertex, edges in enumerate(self.edge_to):
                arrivals = [all_of(reached[other], wire_of((item, IN))) for other, item in edges.items()]
                wires.append(any_of(reached[vertex], *arrivals))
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
        """The objection to a chosen edge that lies on a closed subtour, if it does."""
        chosen = nx.Graph(self.edges[edge] for edge in answer if answer[edge] == IN)
        part = nx.node_connected_component(chosen, self.edges[item][0])
        if len(part) == len(self.vertices) or any(chosen.degree[vertex] != 2 for vertex in part):
            return None
        names = ", ".join(self.vertices[vertex] for vertex in sorted(part))
        return Objection(f"a cycle closes after only {names}", [self.edge_to[a][b] for a, b in chosen.edges(part)])

    def describe(self, answer: Answer) -> str:
        """The chosen edges, in their order round the cycle if they are a solution."""
        chosen = nx.Graph(self.edges[edge] for edge in sorted(answer) if answer[edge] == IN)
        edges = chosen.edges if self.objections(answer) else nx.find_cycle(chosen, 0)
        return ", ".join(f"{self.vertices[edge[0]]}-{self.vertices[edge[1]]}" for edge in edges) or "no edge"

    def index_of(self, item: str) -> int | None:
        """The index of an edge, which may be named from either end."""
        backwards = [f"{self.vertices[second]}-{self.vertices[first]}" for first, second in self.edges]
        return backwards.index(item) if item in backwards and item not in self.items else super().index_of(item)

    def look(self, choice: Choice) -> ChoiceLook | None:
        item, value = choice
        return ChoiceLook(self.edges[item]) if value == IN else None
