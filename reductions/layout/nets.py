"""Short trees through the nodes of a net, which is the list of the relations that one variable joins."""

from __future__ import annotations

import numpy as np

from reductions.support.grid import Array

_LARGEST_SPANNED = 48  # nodes of a net whose minimum spanning tree is worked out


def spanning_trees(nets: Array, places: Array) -> tuple[Array, Array]:
    """A short tree through each of some nets of one size.

    Args:
        nets: the nodes of a net in each row.
        places: the row and the column of each node.

    Returns:
        The new ends and the old ends of the edges, with a row for each net. A tree starts at the old end of its first
        edge, and each edge joins one more node to it.

    >>> new, old = spanning_trees(np.array([[0, 1, 2]]), places=np.array([[0, 0], [0, 5], [0, 2]]))
    >>> new.tolist(), old.tolist()
    ([[2, 1]], [[0, 2]])
    """
    if nets.shape[1] <= _LARGEST_SPANNED:
        return _minimum_spanning_trees(nets, places)
    return _zigzags(nets, places)


def _minimum_spanning_trees(nets: Array, places: Array) -> tuple[Array, Array]:
    """Prim's algorithm, on all nets at once."""
    rows, columns = places[nets, 0], places[nets, 1]
    distances = np.abs(rows[:, :, None] - rows[:, None]) + np.abs(columns[:, :, None] - columns[:, None])
    each = np.arange(len(nets))
    far = np.iinfo(distances.dtype).max
    gap = np.full(nets.shape, far)  # from each node to the tree
    nearest = np.zeros(nets.shape, int)  # the node of the tree that is that far away
    joined = np.zeros(nets.shape, int)  # the nodes in the order in which they join
    for turn in range(1, nets.shape[1]):
        latest = joined[:, turn - 1]
        distances[each, :, latest] = gap[each, latest] = far
        from_latest = distances[each, latest]
        nearest = np.where(from_latest < gap, latest[:, None], nearest)
        gap = np.minimum(from_latest, gap)
        joined[:, turn] = gap.argmin(axis=1)
    each = each[:, None]
    new = joined[:, 1:]
    return nets[each, new], nets[each, nearest[each, new]]


def _zigzags(nets: Array, places: Array) -> tuple[Array, Array]:
    """For large nets: a path to and fro through strips of the lattice."""
    rows, columns = places[nets, 0], places[nets, 1]
    area = (np.ptp(rows, axis=1) + 1) * (np.ptp(columns, axis=1) + 1)
    strip_height = np.ceil(np.sqrt(3 * area / nets.shape[1])).astype(int)
    strips = rows // strip_height[:, None]
    order = np.lexsort((np.where(strips % 2, -columns, columns), strips))
    paths = np.take_along_axis(nets, order, axis=1)
    return paths[:, 1:], paths[:, :-1]
