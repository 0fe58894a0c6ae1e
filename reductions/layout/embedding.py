"""The incidence graph of a network and its planar embeddings.

A variable is the node with its own number, and relation n is the node ~n, which is negative.
"""

from __future__ import annotations

from collections.abc import Iterable

import networkx as nx

from reductions.formula.network import Network
from reductions.support import progress

Rotation = dict[int, list[int]]
"""An embedding: each node's neighbours in clockwise order."""
Edge = tuple[int, int]


def incidences(network: Network) -> list[Edge]:
    """The edges of the incidence graph, each from a relation's node to a variable's."""
    return [(~number, abs(literal)) for number, relation in network.relations.items() for literal in relation.literals]


def embed(edges: Iterable[Edge]) -> Rotation | None:
    """A planar embedding, or None if the graph is not planar.

    It is meant for incidence graphs, and so refuses any graph with more edges than a planar bipartite one can have.
    """
    graph: nx.Graph[int] = nx.Graph()
    graph.add_edges_from(edges)
    if len(graph) > 3 and graph.number_of_edges() > 2 * len(graph) - 4:  # Euler's bound for bipartite graphs
        return None
    _, embedding = nx.check_planarity(graph)
    if not isinstance(embedding, nx.PlanarEmbedding):
        return None
    return {node: list(embedding.neighbors_cw_order(node)) for node in graph}


def is_planar(edges: list[Edge]) -> bool:
    """Whether a graph is planar, for callers that ask many times.

    rustworkx answers that twenty times as fast as networkx, but gives no embedding.
    """
    import rustworkx

    nodes = dict.fromkeys(node for edge in edges for node in edge)
    numbers = {node: number for number, node in enumerate(nodes)}
    graph: rustworkx.PyGraph[None, None] = rustworkx.PyGraph()
    graph.extend_from_edge_list([(numbers[tail], numbers[head]) for tail, head in edges])
    return rustworkx.is_planar(graph)


def planar_additions(
    base: list[Edge], wanted: list[Edge], most_tests: int, status: str = ""
) -> tuple[list[Edge], list[Edge]]:
    """Split the `wanted` edges into some with which a planar graph stays planar, and the rest.

    They are tried in batches, early ones first, and a batch that fails is halved. What the tests do not reach is among
    the rest. A `status` is reported before each test.
    """
    added: list[Edge] = []
    refused: list[Edge] = []
    batches = [wanted]
    for _ in range(most_tests):
        if not batches:
            break
        if status:
            progress.report(status)
        batch = batches.pop()
        if is_planar(base + added + batch):
            added += batch
        elif len(batch) == 1:
            refused += batch
        else:
            half = len(batch) // 2
            batches += [batch[half:], batch[:half]]
    untried = [edge for batch in reversed(batches) for edge in batch]
    return added, refused + untried


def kuratowski_subgraph(edges: list[Edge]) -> list[Edge]:
    """A Kuratowski subgraph of a graph that is not planar.

    networkx drops one edge per planarity test. Dropping them in halving batches needs far fewer tests.
    """
    batch = len(edges)
    while batch > 1:
        batch = (batch + 1) // 2
        start = 0
        while start < len(edges):
            rest = edges[:start] + edges[start + batch :]
            if not is_planar(rest):
                edges = rest
            else:
                start += batch
    return edges


def components(rotation: Rotation) -> list[Rotation]:
    """The connected components in the order of their first nodes, each listed breadth first from that node."""
    # Directed, the graph keeps every node's neighbours in clockwise order. Plans depend on that order.
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(rotation)
    graph.add_edges_from((node, other) for node, ring in rotation.items() for other in ring)
    position = {node: index for index, node in enumerate(rotation)}.__getitem__
    starts = [min(nodes, key=position) for nodes in nx.weakly_connected_components(graph)]
    found = []
    for start in sorted(starts, key=position):
        reached = [node for _, node in nx.bfs_edges(graph, start)]
        found.append({node: rotation[node] for node in (start, *reached)})
    return found


def faces(rotation: Rotation) -> list[list[int]]:
    """The closed walk round each face of an embedding.

    networkx's `PlanarEmbedding` can walk faces too, but is several times slower at it.

    >>> faces({1: [2, 3], 2: [3, 1], 3: [1, 2]})
    [[3, 1, 2], [2, 1, 3]]
    """
    # For each edge into a node, the neighbour to which the walk goes on.
    turn = {(ring[i - 1], node): ring[i] for node, ring in rotation.items() for i in range(len(ring))}
    walks = []
    for tail, head in list(turn):
        walk = []
        while (tail, head) in turn:
            walk.append(tail)
            tail, head = head, turn.pop((tail, head))
        if walk:
            walks.append(walk)
    return walks
