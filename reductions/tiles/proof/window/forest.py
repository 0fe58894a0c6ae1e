"""Spanning trees for regions, so that a window can count in them whichever tiles it chooses.

A square's part of a region is a tree. Where that is entered from the north or the west, its root is the entry, and
hangs on the earlier square. So no choice of tiles can close a cycle.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from reductions.rules.expressions import SIDES, Offset
from reductions.support.grid import Array, Cell
from reductions.tiles.proof.evidence import Fault, FaultError
from reductions.tiles.proof.window.square_options import Option


class SpanningTrees(NamedTuple):
    """A spanning tree for each part of a region that lies in one square."""

    parents: dict[Offset, Array]  # for each side, the cells whose parent lies there, within the square
    spills: Array  # the cells whose region may touch itself across a wall, here or by way of another square


def trees_of(option: Option, options: Sequence[Option]) -> SpanningTrees:
    """The trees of one option, which fit whichever of `options` stand round it.

    Raises `FaultError` if a region can be entered at two places, as that could close a cycle.
    """
    graph = _joined_cells(option)
    entries = _entries(option, options)
    exits = _exits(option)
    shape = option.on_board.shape
    trees = SpanningTrees({side: np.zeros(shape, bool) for side in SIDES}, np.zeros(shape, bool))
    for region in nx.connected_components(graph):
        ways_in = [cell for cell in entries if cell in region]
        if len(ways_in) > 1:
            raise FaultError(Fault("one region holds both the ports N and W, which cannot be proved", option.tile))
        root = ways_in[0] if ways_in else min(region)
        for parent, child in nx.bfs_edges(graph, root):
            to_parent = parent[0] - child[0], parent[1] - child[1]
            trees.parents[to_parent][child] = True
        crosses_seam = bool(ways_in) or not exits.isdisjoint(region)
        trees.spills[*zip(*region)] = crosses_seam or _has_inner_wall(graph, region)
    return trees


def _joined_cells(option: Option) -> nx.Graph[Cell]:
    """The graph of a square's cells, in which neighbours are joined if no wall parts them."""
    right = option.planes["joined_right"]
    below = option.planes["joined_below"]
    graph: nx.Graph[Cell] = nx.Graph()
    graph.add_nodes_from((r, c) for r, c in np.argwhere(option.on_board).tolist())
    graph.add_edges_from(((r, c), (r, c + 1)) for r, c in np.argwhere(right[:, :-1]).tolist())
    graph.add_edges_from(((r, c), (r + 1, c)) for r, c in np.argwhere(below[:-1]).tolist())
    graph.remove_nodes_from([cell for cell in graph if not option.on_board[cell]])  # a frame may lack its outer wall
    return graph


def _exits(option: Option) -> set[Cell]:
    """The cells whose region runs on into the square to the east, or to the south."""
    last = len(option.on_board) - 1
    east = {(row, last) for row in np.flatnonzero(option.planes["joined_right"][:, -1]).tolist()}
    south = {(last, column) for column in np.flatnonzero(option.planes["joined_below"][-1]).tolist()}
    return east | south


def _has_inner_wall(graph: nx.Graph[Cell], region: set[Cell]) -> bool:
    """Whether a wall parts two cells of one region. A board drops such a wall, as a tile's picture does not."""
    pairs = (((r, c), other) for r, c in region for other in ((r, c + 1), (r + 1, c)) if other in region)
    return not all(graph.has_edge(*pair) for pair in pairs)


def _may_lie_west(other: Option, option: Option) -> bool:
    in_same_row = other.place[0] == option.place[0]
    may_come_next = other.next_place in (None, option.place[1])
    ports_meet = ("E" in other.ports) == ("W" in option.ports)
    return in_same_row and may_come_next and ports_meet


def _may_lie_north(other: Option, option: Option) -> bool:
    return ("S" in other.ports) == ("N" in option.ports)


def _entries(option: Option, options: Sequence[Option]) -> list[Cell]:
    """A cell for each edge across which an earlier square may join its region to one of this square."""
    west = [other.planes["joined_right"][:, -1] for other in options if _may_lie_west(other, option)]
    north = [other.planes["joined_below"][-1] for other in options if _may_lie_north(other, option)]
    rows = np.flatnonzero(np.any(west, axis=0)).tolist()
    columns = np.flatnonzero(np.any(north, axis=0)).tolist()
    return [(row, 0) for row in rows] + [(0, column) for column in columns]
