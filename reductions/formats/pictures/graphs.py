"""A formula's incidence graph: round variables, square clauses, and a dashed edge for a negated literal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from reductions.formats.pictures.drawing import FAULT, Drawing, Group, Item, Segments, label, text_width
from reductions.formats.pictures.owners import Owner
from reductions.formula.model import IN_FULL, Formula
from reductions.layout.embedding import Edge, embed, faces
from reductions.support.errors import TooLargeError
from reductions.support.grid import Array

MOST_NODES = 250
_TYPE = 0.9  # the type size
_HEIGHT = 1.8 * _TYPE  # of a name in its frame
_MOVES = 60_000  # the budget of the local search: moves times nodes
_APART = 4.0  # the distance, in edges, that is assumed between nodes with no path between them


class _Clutter(NamedTuple):
    """What makes a drawing of a graph hard to read."""

    crossings: int
    crowding: float  # a measure of the nodes that lie too near another node or an edge

    @property
    def total(self) -> float:
        return self.crossings + self.crowding


def _signs(formula: Formula) -> dict[Edge, set[bool]]:
    """The edges of the incidence graph, each with whether its literals are negated as the clause is written.

    The variables are the nodes from 0 up, and the clauses follow.
    """
    signs: dict[Edge, set[bool]] = {}
    for index in range(len(formula.clauses)):
        for _, literal in formula.clause_pieces(index, IN_FULL):
            if literal:
                signs.setdefault((abs(literal) - 1, formula.variables + index), set()).add(literal < 0)
    return signs


def has_plane_drawing(formula: Formula) -> bool:
    """Whether a formula's incidence graph is planar. `draw_graph` then draws it without a crossing."""
    return bool(nx.check_planarity(nx.Graph(list(_signs(formula))))[0])


def draw_graph(formula: Formula, colour: bool = True, assignment: Sequence[int] | None = None) -> Drawing:
    """A formula's incidence graph. With an assignment, it shows the values and the clauses that fail.

    Raises:
        TooLargeError: if it has more than `MOST_NODES` nodes.
    """
    owners = [Owner.of(formula, variable) for variable in range(1, formula.variables + 1)]
    owners += [Owner(clause=index) for index in range(len(formula.clauses))]
    if len(owners) > MOST_NODES:
        cause = f"a picture of a graph takes at most {MOST_NODES} variables and clauses, not {len(owners):,}"
        raise TooLargeError(cause)
    signs = _signs(formula)
    names = [owner.name(formula) for owner in owners]
    for index, literal in enumerate(assignment or ()):
        names[index] += f" = {int(literal > 0)}"
    failing = [] if assignment is None else formula.broken(assignment)
    widths = np.array([max(text_width(name, _TYPE) + _TYPE, _HEIGHT) for name in names])
    places = node_places(widths, list(signs), _HEIGHT) + np.array([widths.max(initial=0), _HEIGHT]) / 2

    items: list[Item] = []
    for (variable, clause), negated in signs.items():
        ends = places[[variable, clause]]
        span = ends[1] - ends[0]
        normal = span[::-1] * (1, -1) / np.linalg.norm(span)
        aside = normal * 0.2 * (len(negated) - 1)  # a variable that is read with both signs has two lines side by side
        ink = owners[variable].colour(colour)
        lines = []
        for dashed in sorted(negated):
            moved = ends + aside if dashed else ends - aside
            lines.append(Segments([moved.ravel()], ink, 0.16, dashed))
        items.append(Group(f"{owners[variable].tag} {owners[clause].tag}", lines))
    for owner, name, (x, y) in zip(owners, names, places):
        stroke = FAULT if owner.clause in failing else owner.colour(colour)
        node = Group("label", label(x, y, name, _TYPE, stroke, is_clause=not owner.variable))
        items.append(Group(f"name {owner.tag}" if owner.variable else owner.tag, [node]))
    right, bottom = places.max(axis=0, initial=1).tolist()
    return Drawing(right + widths.max(initial=0) / 2, bottom + _HEIGHT / 2, items)


def node_places(widths: Array, edges: list[Edge], height: float) -> Array:
    """The centres of nodes of these sizes, spread until no two touch."""
    places = _places(len(widths), edges)
    first, second = np.triu_indices(len(places), 1)
    gaps = np.abs(places[first] - places[second]) + 1e-3
    # The scale at which each pair comes clear, side by side or one above the other.
    needed = np.minimum((widths[first] + widths[second]) / 2 / gaps[:, 0], height / gaps[:, 1])
    roomy = (3.2 + widths.max(initial=0) / 2) * len(places) ** 0.5
    spread: Array = places * max(roomy, 1.1 * needed.max(initial=0))
    return spread


def _places(count: int, edges: list[Edge]) -> Array:
    """Points in the unit square: the clearest of several drawings, and one without a crossing if there is any."""
    if count < 2:
        return np.zeros((count, 2))
    graph: nx.Graph[int] = nx.empty_graph(count)
    graph.add_edges_from(edges)
    found = list(map(_scaled, _candidates(graph, edges)))
    if nx.is_planar(graph):
        found = [places for places in found if not _clutter(places, edges).crossings]
        if not found:
            point_of = nx.planar_layout(graph)
            found = [_scaled(np.array([point_of[node] for node in range(count)]))]
    clearest = min(found, key=lambda places: _clutter(places, edges).total)
    return _relaxed(clearest, edges)


def _scaled(places: Array) -> Array:
    """Some points, moved and scaled to fit the unit square, and rounded."""
    scaled: Array = ((places - places.min(axis=0)) / np.ptp(places, axis=0).max()).round(3)
    return scaled


def _relaxed(places: Array, edges: list[Edge]) -> Array:
    """Hill climbing: move one node at random, and keep the move if it gives less clutter and no more crossings."""
    rng = np.random.default_rng(0)
    clutter = _clutter(places, edges)
    for _ in range(_MOVES // max(len(places), 20)):
        if not clutter.crowding:
            break
        trial = places.copy()
        node = rng.integers(len(places))
        step = rng.normal(0, rng.choice([0.04, 0.2]), 2)
        trial[node] = (trial[node] + step).clip(0, 1).round(3)
        found = _clutter(trial, edges)
        if found.crossings <= clutter.crossings and found.total < clutter.total:
            places, clutter = trial, found
    return _scaled(places)


def _candidates(graph: nx.Graph[int], edges: list[Edge]) -> Iterator[Array]:
    """Drawings to choose from: Tutte's, if the graph is connected and planar, and Kamada-Kawai from random starts."""
    count = len(graph)
    if nx.is_connected(graph) and (rotation := embed(edges)):
        longest = max(faces(rotation), key=len)
        yield _tutte_embedding(graph, rim=list(dict.fromkeys(longest)))
    lengths = nx.all_pairs_shortest_path_length(graph)
    distances = {node: dict.fromkeys(graph, _APART) | reached for node, reached in lengths}
    start_count = max(2, 300 // max(count, 20))
    for seed in range(start_count):
        start = dict(enumerate(np.random.default_rng(seed).random((count, 2))))
        yield np.array(list(nx.kamada_kawai_layout(graph, dist=distances, pos=start).values()))


def _tutte_embedding(graph: nx.Graph[int], rim: list[int]) -> Array:
    """Pin the nodes of one face on a circle, and put every other node at the mean of its neighbours.

    See Tutte, "How to draw a graph", 1963.
    """
    count = len(graph)
    angles = 2 * np.pi * (np.arange(len(rim)) + 0.5) / len(rim)
    laplacian = nx.laplacian_matrix(graph, weight=None).toarray().astype(float)
    laplacian[rim] = np.eye(count)[rim]
    pinned = np.zeros((count, 2))
    pinned[rim] = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.linalg.solve(laplacian, pinned)


def _clutter(places: Array, edges: list[Edge]) -> _Clutter:
    """Measure a drawing. Points are complex numbers here, so that one division moves, turns and scales them."""
    points = places @ (1, 1j)
    near = 0.55 / len(places) ** 0.5
    first, second = np.array(edges, int).reshape(-1, 2).T
    starts = points[first, None]
    spans = (points[second] - points[first])[:, None] + 1e-9
    relative = (points - starts) / spans  # each node as seen from each edge, which runs from 0 to 1
    # Two edges cross if each has the other's ends on opposite sides.
    separates = relative.imag[:, first] * relative.imag[:, second] < -1e-6
    is_beside = np.abs(relative.real - 0.5) < 0.499
    gaps = np.where(is_beside, np.abs(relative.imag * spans), near)  # from each edge to each node
    near_edges = np.maximum(1 - gaps / near * 2, 0).sum()
    near_nodes = np.maximum(1 - np.abs(points - points[:, None]) / near, 0).sum() - len(points)
    crossings = (separates & separates.T).sum() // 2 + (gaps < 1e-3).sum()  # a node on an edge is as bad
    return _Clutter(int(crossings), round(float(3 * near_edges + 3 * near_nodes), 3))
