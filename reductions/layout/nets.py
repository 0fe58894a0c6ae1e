"""Short trees through the nodes of a net, which is the list of the relations that one variable joins."""

from __future__ import annotations

import numpy as np

from reductions.support.grid import Array

_LARGEST_SPANNED = 48  # nodes of a net whose minimum spanning tree is worked out


def spanning_trees(nets: Array, places: Array) -> tuple[Array, Array]:
    """For nets of one size, each a row: the edges of a short tree, as their new ends and their old ends.

    A tree starts at the old end of its first edge, and each edge joins one more node to it.
    """
    return (_minimum_spanning_trees if nets.shape[1] <= _LARGEST_SPANNED else _zigzags)(nets, places)


def _minimum_spanning_trees(nets: Array, places: Array) -> tuple[Array, Array]:
    """Prim's algorithm, on all nets at once."""
    rows, columns = places[nets, 0], places[nets, 1]
    distances = np.abs(rows[:, :, None] - rows[:, None]) + np.abs(columns[:, :, None] - columns[:, None])
    each, far = np.arange(len(nets)), np.iinfo(distances.dtype).max
    gap = np.full(nets.shape, far)  # from each node to the tree
    nearest = np.zeros(nets.shape, int)
    joined = np.zeros(nets.shape, int)  # the nodes in the order in which they join
    for turn in range(1, nets.shape[1]):
        latest = joined[:, turn - 1]
        distances[each, :, latest] = gap[each, latest] = far
        from_latest = distances[each, latest]
        nearest = np.where(from_latest < gap, latest[:, None], nearest)
        gap = np.minimum(from_latest, gap)
        joined[:, turn] = gap.argmin(axis=1)
    each, new = each[:, None], joined[:, 1:]
    return nets[each, new], nets[each, nearest[each, new]]


def _zigzags(nets: Array, places: Array) -> tuple[Array, Array]:
    """For large nets: a path to and fro through strips of the lattice."""
    rows, columns = places[nets, 0], places[nets, 1]
    area = (np.ptp(rows, axis=1) + 1) * (np.ptp(columns, axis=1) + 1)
    strips = rows // np.ceil(np.sqrt(3 * area / nets.shape[1])).astype(int)[:, None]
    paths = np.take_along_axis(nets, np.lexsort((np.where(strips % 2, -columns, columns), strips)), axis=1)
    return paths[:, 1:], paths[:, :-1]
