"""Graph colouring: no edge joins two vertices of one colour."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from reductions.formula.problems.problem import (
    Answer,
    Cardinality,
    Choice,
    ChoiceLook,
    Domains,
    Instance,
    Objection,
    Problem,
)
from reductions.support.errors import InputError, plural

PAINTS = {
    "red": "#d7191c", "green": "#009e73", "blue": "#0072b2", "yellow": "#e6b800", "purple": "#6a3d9a",
    "orange": "#f28500", "pink": "#cc79a7", "brown": "#8c510a", "cyan": "#56b4e9", "olive": "#808000",
}  # fmt: skip
_UNNAMED = "#808080"  # the paint of all further colours
_MOST_COLOURS = 30


class Colouring(Problem):
    """Colour a graph with k colours. The items are the vertices, and the values the colours."""

    name = "colouring"
    noun = "colouring"
    k_means = "the number of colours"
    default_k = 3
    encoding = "A variable such as a:red says that a vertex has a colour. Neighbours must not share one."

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance)
        if not 1 <= self.k <= _MOST_COLOURS:
            raise InputError(f"the number of colours must be from 1 to {_MOST_COLOURS}, not {self.k}")
        self.items = self.vertices
        self.values = [*PAINTS, *(f"colour{number + 1}" for number in range(len(PAINTS), self.k))][: self.k]
        self.question = f"Can the vertices get {plural(self.k, 'colour')} so that no two neighbours share one?"

    def counts(self, domains: Domains) -> Iterator[Cardinality]:
        """Constraints on cliques. A clique of size k has each colour exactly once, and a smaller one at most once."""
        for clique in self._clique_cover():
            least = 1 if len(clique) >= self.k else 0
            for colour in range(self.k):
                yield Cardinality(least, 1, [(vertex, colour) for vertex in clique])

    def _clique_cover(self) -> Iterator[list[int]]:
        """A greedy edge clique cover: every edge lies in some clique. None grows past k vertices."""
        covered: set[frozenset[int]] = set()
        worth_adding = 1 if self.k <= 3 else 2  # edges not yet covered; as measured on boards
        for edge in self.edges:
            if frozenset(edge) in covered:
                continue
            clique = list(edge)
            for vertex in sorted(self.neighbours[edge[0]] & self.neighbours[edge[1]]):
                new_edges = sum(frozenset((vertex, member)) not in covered for member in clique)
                if len(clique) < self.k and self.neighbours[vertex].issuperset(clique) and new_edges >= worth_adding:
                    clique.append(vertex)
            covered.update(map(frozenset, combinations(clique, 2)))
            yield clique

    def objection(self, answer: Answer, item: int) -> Objection | None:
        for other in self.neighbours[item]:
            if answer.get(other) == answer[item]:
                first, second = (self.vertices[vertex] for vertex in sorted((item, other)))
                return Objection(f"{first} and {second} are both {self.values[answer[item]]}", (item, other))
        return None

    def describe(self, answer: Answer) -> str:
        return ", ".join(f"{name}={self.values[answer[item]]}" for item, name in enumerate(self.items))

    def look(self, choice: Choice) -> ChoiceLook:
        vertex, colour = choice
        return ChoiceLook(vertex, self.values[colour], PAINTS.get(self.values[colour], _UNNAMED))
