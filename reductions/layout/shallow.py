"""An embedding in which the large parts of a graph lie side by side, and not one inside the other.

A *block* is a part that no single node cuts in two. Blocks meet at *cut nodes*. networkx may put each block inside a
face of the one before, and a drawing of n nested blocks takes an area of n². So each block gets an extra node, its
*apex*, joined to the cut nodes beyond which much of the graph lies. They then share a face, and the other blocks are
hung there.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import networkx as nx

from reductions.layout.embedding import Edge, Rotation, embed, planar_additions

_HEAVY = 8  # edges beyond a cut node; fewer fit into any face
_MOST_TESTS = 12  # of planarity, for one block


def embed_shallowly(edges: Sequence[Edge]) -> Rotation | None:
    """An embedding whose large blocks lie side by side, or None if the graph is not planar."""
    rotation = embed(edges)
    if rotation is None:
        return None
    blocks: list[list[Edge]] = list(map(list, nx.biconnected_component_edges(nx.Graph(edges))))
    first_apex = max(rotation, default=0) + 1
    spokes: list[Edge] = []
    for index, cuts in _heavy_cuts(blocks).items():
        if len(blocks[index]) > 1 and len(cuts) > 1:
            wanted = [(first_apex + index, node) for node in cuts]
            added, _ = planar_additions(blocks[index], wanted, _MOST_TESTS)
            spokes += added
    if not spokes:
        return rotation
    with_apices = embed([*edges, *spokes])
    assert with_apices is not None, "each block is planar with its spokes"
    # At each node, keep every block's edges together, and open each block where its apex was.
    block_of = {dart: index for index, block in enumerate(blocks) for edge in block for dart in (edge, edge[::-1])}
    block_of |= {(node, apex): apex - first_apex for apex, node in spokes}
    for node in rotation:
        rings = defaultdict(list)
        for other in with_apices[node]:
            rings[block_of[node, other]].append(other)
        rotation[node] = [other for index, ring in rings.items() for other in _opened(ring, first_apex + index)]
    return rotation


def _opened(ring: list[int], apex: int) -> list[int]:
    """A node's neighbours in one block, from the apex's face round to it again."""
    gap = ring.index(apex) if apex in ring else len(ring)
    return ring[gap + 1 :] + ring[:gap]


def _heavy_cuts(blocks: Sequence[Sequence[Edge]]) -> dict[int, list[int]]:
    """For each block, its cut nodes with many edges beyond them, the heaviest first."""
    blocks_at: defaultdict[int, dict[int, None]] = defaultdict(dict)
    for index, block in enumerate(blocks):
        for edge in block:
            for node in edge:
                blocks_at[node][index] = None
    tree: nx.Graph[tuple[str, int]] = nx.Graph()  # the block-cut tree
    for node, own in blocks_at.items():
        if len(own) > 1:
            tree.add_edges_from((("cut", node), ("block", index)) for index in own)
    weight = {(kind, index): len(blocks[index]) if kind == "block" else 0 for kind, index in tree}
    beyond: defaultdict[int, dict[int, int]] = defaultdict(dict)  # the number of edges, by block and cut node
    for part in nx.connected_components(tree):
        root = min(part)
        total = sum(map(weight.__getitem__, part))
        for parent, child in reversed(list(nx.bfs_edges(tree, root))):
            weight[parent] += weight[child]
            kind, number = child
            _, parent_number = parent
            if kind == "cut":
                beyond[parent_number][number] = weight[child]
            else:
                beyond[number][parent_number] = total - weight[child]
    return {
        index: [node for node in sorted(cuts, key=cuts.__getitem__, reverse=True) if cuts[node] >= _HEAVY]
        for index, cuts in beyond.items()
    }
