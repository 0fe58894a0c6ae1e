"""Turns "connected" into plain clauses with no new variable, so that a model counter can take it.

    a . b      Ask for a model that falls apart. Here a and b are true, and the cell c between them is false.
               The *cut* "not a, or not b, or c" holds of every connected model, and rules this one out.

Once no model falls apart, the clauses and their cuts have just the connected models. Most compiled boards need no cut.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.support.grid import Array, components
from reductions.support.sat import FALSE, TRUE, Sat
from reductions.support.sat.left_out import MustConnect


def cuts(sat: Sat, graph: MustConnect) -> Iterator[list[int]]:
    """All that the clauses in a solver need. The solver is of no use afterwards."""
    graph = _contracted(graph)
    _demand_a_part_apart(sat, graph)
    while values := sat.solve():
        found = list(_cuts_against(graph, values(graph.literals)))
        sat.extend(found)
        yield from found


def _contracted(graph: MustConnect) -> MustConnect:
    """With one node for each patch of equal literals, no false one, and each edge both ways.

    The largest sure patch comes first.
    """
    literals, edges = graph
    patch = components(len(literals), *edges[literals[edges[:, 0]] == literals[edges[:, 1]]].T)
    sure_cells = np.bincount(patch, literals == TRUE, len(literals))
    kept = np.unique(patch[literals != FALSE])
    kept = kept[np.argsort(-sure_cells[kept], kind="stable")]
    number = np.full(len(literals), -1)
    number[kept] = np.arange(len(kept))
    ends = number[patch[edges]]
    ends = ends[(ends >= 0).all(axis=1) & (ends[:, 0] != ends[:, 1])]
    return MustConnect(literals[kept], np.unique(np.concatenate([ends, ends[:, ::-1]]), axis=0))


def _demand_a_part_apart(sat: Sat, graph: MustConnect) -> None:
    """Some true nodes hold all their true neighbours, and another true node is not among them."""
    literals, (tails, heads) = graph.literals, graph.edges.T
    inside, outside = sat.new(2, len(literals))
    sat.add(-inside, literals)
    sat.add(-inside[tails], -literals[heads], inside[heads])
    sat.clause(inside)
    sat.add(-outside, literals)
    sat.add(-outside, -inside)
    sat.clause(outside[:1] if TRUE in literals[:1] else outside)  # by symmetry, a sure node may lie outside


def _cuts_against(graph: MustConnect, is_true: Array) -> Iterator[list[int]]:
    """A path from a piece to the first true node passes the piece's rim."""
    literals, edges = graph
    piece = components(len(literals), *edges[is_true[edges].all(axis=1)].T)
    anchor = int(is_true.argmax())
    leaving = edges[is_true[edges[:, 0]] & ~is_true[edges[:, 1]]]
    for number in np.setdiff1d(piece[is_true], piece[anchor]):
        rim = np.unique(literals[leaving[piece[leaving[:, 0]] == number, 1]]).tolist()
        own = np.unique(literals[piece == number]).tolist()
        for literal in [TRUE] if TRUE in own else own:
            yield [-literal, -int(literals[anchor]), *rim]
