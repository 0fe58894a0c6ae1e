"""Independent set and vertex cover: a set of exactly k vertices, with at most or at least one end of each edge."""

from __future__ import annotations

from collections.abc import Iterator
from operator import countOf
from typing import ClassVar

import networkx as nx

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
from reductions.support.errors import InputError

_MOST_FOR_BEST_MATCHING = 300  # vertices


class VertexSet(Problem):
    """What the two problems share. A vertex cover is just what an independent set leaves out."""

    k_means = "the size of the set"
    values = MEMBERSHIP
    never_both: ClassVar[int]  # the value that the two ends of an edge cannot share
    demand: ClassVar[str]  # the end of the question
    complaint: ClassVar[str]  # about an edge, with a {} for each end

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance)
        if self.k < 0:
            raise InputError(f"the size of a set cannot be {self.k}")
        self.items = self.vertices
        self.question = f"Is there a set of exactly {self.k} of the vertices that {self.demand}?"

    def counts(self, domains: Domains) -> Iterator[Cardinality]:
        """One constraint for each edge, and then the set's size.

        An independent set, or what a cover leaves out, has at most one vertex of a clique. So only cliques are counted.
        """
        rare = self.never_both
        for edge in self.edges:
            yield Cardinality(0, 1, [(vertex, rare) for vertex in edge])
        independent_size = self.k if rare == IN else len(self.vertices) - self.k
        wanted = independent_size - domains.count({rare})  # among the vertices that are still open
        cliques = self._clique_partition([vertex for vertex, domain in enumerate(domains) if len(domain) > 1])
        groups = [[(vertex, rare) for vertex in clique] for clique in cliques]
        if wanted == len(groups):
            yield from (Cardinality(1, 1, group) for group in groups)
        elif wanted > len(groups):
            yield Cardinality(wanted, wanted, [])  # which cannot be kept
        else:
            choices = [choice for group in groups for choice in group]
            yield Cardinality(wanted, wanted, choices, groups if wanted > 1 else [])

    def _clique_partition(self, vertices: list[int]) -> list[list[int]]:
        """Divide vertices into few cliques: greedily those of three or more, then a matching, then single vertices.

        They are returned in depth-first order, so that neighbours tend to be next to each other.
        """
        graph: nx.Graph[int] = nx.empty_graph(vertices)
        graph.add_edges_from(edge for edge in self.edges if all(map(graph.has_node, edge)))
        order = {vertex: place for place, vertex in enumerate(nx.dfs_preorder_nodes(graph))}
        cliques = []
        for vertex in filter(graph.has_node, sorted(vertices, key=graph.degree)):
            clique = [vertex]
            common = set(graph[vertex])  # the neighbours of the whole clique
            while common:
                clique.append(max(sorted(common), key=lambda other: len(common & self.neighbours[other])))
                common &= self.neighbours[clique[-1]]
            if len(clique) > 2:
                cliques.append(clique)
                graph.remove_nodes_from(clique)
        is_small = len(graph) <= _MOST_FOR_BEST_MATCHING
        matching = nx.max_weight_matching(graph) if is_small else nx.maximal_matching(graph)
        graph.remove_nodes_from([vertex for edge in matching for vertex in edge])
        cliques += [*map(sorted, matching), *([vertex] for vertex in graph)]
        return sorted(cliques, key=lambda clique: min(map(order.__getitem__, clique)))

    def objection(self, answer: Answer, item: int) -> Objection | None:
        for other in self.neighbours[item]:
            if answer[item] == answer.get(other) == self.never_both:
                first, second = (self.items[vertex] for vertex in sorted((item, other)))
                return Objection(self.complaint.format(first, second), (item, other))
        if countOf(answer.values(), IN) > self.k:
            return Objection(f"the set's size is more than {self.k}")
        if countOf(answer.values(), OUT) > len(self.items) - self.k:
            return Objection(f"the set's size is less than {self.k}")
        return None

    def describe(self, answer: Answer) -> str:
        return f"{{{', '.join(self.chosen(answer))}}}"

    def look(self, choice: Choice) -> ChoiceLook | None:
        vertex, value = choice
        return ChoiceLook(vertex) if value == IN else None


class IndependentSet(VertexSet):
    """Choose exactly k vertices, of which no two are neighbours."""

    name = "independent-set"
    noun = "independent set"
    never_both = IN
    demand = "holds no two neighbours"
    complaint = "{} and {} are neighbours, and both are in the set"
    encoding = "A vertex's variable is 1 if it is in the set. The clauses keep out an end of each edge, and count."


class VertexCover(VertexSet):
    """Choose exactly k vertices, among which every edge has an end."""

    name = "vertex-cover"
    noun = "vertex cover"
    never_both = OUT
    demand = "holds an end of every edge"
    complaint = "the edge between {} and {} is not covered"
    encoding = "A vertex's variable is 1 if it is in the cover. The clauses ask for an end of each edge, and count."
