"""Turns "connected" into plain clauses with no new variable, so that a model counter can take it.

This is lazy constraint generation, run to the end. Ask a solver for a model whose true nodes fall apart:

    a c b      Here a and b are true, and the only node between them, c, is false.
               The *cut* "not a, or not b, or c" holds of every connected model, and rules this one out.

Add the cut, and ask again. Once no model falls apart, the clauses and their cuts have just the connected models.
Most compiled boards need no cut.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.support.grid import Array, components
from reductions.support.sat import FALSE, TRUE, Sat
from reductions.support.sat.left_out import MustConnect


def cuts(sat: Sat, graph: MustConnect) -> Iterator[list[int]]:
    """Yield cuts until the solver's clauses, together with them, allow only models in which the graph is connected.

    The solver is left unsatisfiable, and is of no use afterwards.
    """
    graph = _contracted(graph)
    _require_disconnected(sat, graph)
    while values := sat.solve():
        found = list(_cuts_against(graph, values(graph.literals)))
        sat.extend(found)
        yield from found


def _contracted(graph: MustConnect) -> MustConnect:
    """A smaller graph that is connected in just the same models.

    Each patch of neighbours with the same literal becomes one node, and the nodes that are always false are dropped.
    The largest patch that is always true comes first. Each edge is listed in both directions.
    """
    literals, edges = graph
    has_equal_ends = literals[edges[:, 0]] == literals[edges[:, 1]]
    patch = components(len(literals), *edges[has_equal_ends].T)  # named by its lowest node
    sure_size = np.bincount(patch, weights=literals == TRUE, minlength=len(literals))
    kept = np.unique(patch[literals != FALSE])
    kept = kept[np.argsort(-sure_size[kept], kind="stable")]

    new_number = np.full(len(literals), -1)
    new_number[kept] = np.arange(len(kept))
    ends = new_number[patch[edges]]
    joins_two_nodes = (ends >= 0).all(axis=1) & (ends[:, 0] != ends[:, 1])
    ends = ends[joins_two_nodes]
    return MustConnect(literals[kept], np.unique(np.concatenate([ends, ends[:, ::-1]]), axis=0))


def _require_disconnected(sat: Sat, graph: MustConnect) -> None:
    """Add clauses that keep just the models whose true nodes fall apart."""
    literals = graph.literals
    tails, heads = graph.edges.T
    inside, outside = sat.new(2, len(literals))

    # Some true nodes are inside, and with each of them all its true neighbours.
    sat.add(-inside, literals)
    sat.add(-inside[tails], -literals[heads], inside[heads])
    sat.clause(inside)

    # Another true node is outside. If the first node is always true, then by symmetry it can be that one.
    sat.add(-outside, literals)
    sat.add(-outside, -inside)
    first_is_sure = TRUE in literals[:1]
    sat.clause(outside[:1] if first_is_sure else outside)


def _cuts_against(graph: MustConnect, is_true: Array) -> Iterator[list[int]]:
    """The cuts that rule out one disconnected model.

    The anchor is its first true node. Any path from another piece to the anchor passes that piece's rim, the false
    nodes beside it. So if a node of the piece and the anchor are both true, a node of the rim must be.
    """
    literals, edges = graph
    piece = components(len(literals), *edges[is_true[edges].all(axis=1)].T)
    anchor = int(is_true.argmax())
    inner_ends, outer_ends = edges[is_true[edges[:, 0]] & ~is_true[edges[:, 1]]].T
    for number in np.setdiff1d(piece[is_true], piece[anchor]):
        rim_nodes = outer_ends[piece[inner_ends] == number]
        rim = np.unique(literals[rim_nodes]).tolist()
        members = np.unique(literals[piece == number]).tolist()
        if TRUE in members:  # its cut subsumes those of the others
            members = [TRUE]
        for literal in members:
            yield [-literal, -int(literals[anchor]), *rim]
