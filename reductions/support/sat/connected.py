"""Connectivity as plain clauses, for a solver that cannot be handed cuts between its candidates."""

from __future__ import annotations

import numpy as np

from reductions.support.grid import Array, label
from reductions.support.sat.constants import FALSE, TRUE
from reductions.support.sat.left_out import MustConnect
from reductions.support.sat.solver import Sat


def state_connected(sat: Sat, cells: Array) -> None:
    """Demand that the true cells of a grid of literals are connected, by a spanning tree with binary depths.

    Each true cell but the first has a true neighbour of lesser depth, so all have a path to the first. Each patch of
    cells that are surely true is one node with one depth, and the largest is the first. The new variables are not
    determined by the cells, so models must be counted by projection.
    """
    patches, count = label(cells == TRUE)
    is_open = np.abs(cells) != TRUE
    nodes = np.where(is_open, count + np.cumsum(is_open).reshape(cells.shape), patches) - 1
    literals = np.concatenate([np.full(count, TRUE), cells[is_open]])
    if len(literals) < 2:
        return
    children, parents = _neighbours(nodes)

    root = np.bincount(patches.ravel())[1:].argmax() if count else 0
    needs_parent = np.arange(len(literals)) != root
    if count:  # beside a first node that is sure, a node is joined
        needs_parent[children[parents == root]] = False
    bits = int(needs_parent.sum()).bit_length()
    depths = np.where(needs_parent, sat.new(bits, len(literals)), FALSE)
    children, parents = children[needs_parent[children]], parents[needs_parent[children]]
    arrows = _less(sat, depths[:, parents], depths[:, children])  # true if the child hangs on this parent
    sat.add(-arrows, literals[parents])

    heads = sat.new(len(literals))  # true if the node must hang on some parent
    after_another = np.full(len(literals), TRUE) if count else _any_before(sat, literals)
    sat.add(-np.where(needs_parent, literals, FALSE), -after_another, heads)
    sat.support(np.where(needs_parent, heads, FALSE), children, arrows)


def _neighbours(nodes: Array) -> tuple[Array, Array]:
    """Both ways round, each pair of different nodes that touch. -1 is no node."""
    pairs = nodes.ravel()[MustConnect.of_cells(nodes).edges]
    pairs = np.concatenate([pairs, pairs[:, ::-1]])
    pairs = np.unique(pairs[(pairs.min(axis=1) >= 0) & (pairs[:, 0] != pairs[:, 1])], axis=0)
    return pairs[:, 0], pairs[:, 1]


def _less(sat: Sat, small: Array, large: Array) -> Array:
    """Literals that imply `small < large`, for binary numbers with their lowest bits first."""
    below = np.full(small.shape[1], FALSE)
    for low, high in zip(small, large):
        so_far = sat.new(len(below))
        sat.add(-so_far, -low, high)
        sat.add(-so_far, -low, below)
        sat.add(-so_far, high, below)
        below = so_far
    return below


def _any_before(sat: Sat, literals: Array) -> Array:
    """For each of some literals, a new one that is true if any earlier one is. It may be true otherwise too."""
    seen = sat.new(len(literals))
    sat.add(-literals[:-1], seen[1:])
    sat.add(-seen[:-1], seen[1:])
    return seen
