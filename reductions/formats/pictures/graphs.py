"""A formula's incidence graph: round variables, square clauses, and a dashed edge for a negated literal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import networkx as nx
import numpy as np

from reductions.formats.pictures.drawing import FAULT, Drawing, Group, Item, Segments, label, text_width
from reductions.formats.pictures.owners import Owner
from reductions.formula.model import IN_FULL, Formula
from reductions.layout.embedding import Edge, embed, faces
from reductions.support.errors import TooLargeError
from reductions.support.grid import Array

MOST_NODES = 250
_TYPE = 0.9
_HEIGHT = 1.8 * _TYPE  # of a name in its frame
_MOVES = 60_000  # times nodes


def _signs(formula: Formula) -> dict[Edge, set[bool]]:
    """For each variable and clause that reads it, as nodes: whether it is negated there, as the clause is written."""
    signs: dict[Edge, set[bool]] = {}
    for index in range(len(formula.clauses)):
        for _, literal in formula.clause_pieces(index, IN_FULL):
            if literal:
                signs.setdefault((abs(literal) - 1, formula.variables + index), set()).add(literal < 0)
    return signs


def has_plane_drawing(formula: Formula) -> bool:
    """Whether `draw_graph` needs no crossing. It then has none."""
    return bool(nx.check_planarity(nx.Graph(list(_signs(formula))))[0])


def draw_graph(formula: Formula, colour: bool = True, assignment: Sequence[int] | None = None) -> Drawing:
    owners = [Owner.of(formula, variable) for variable in range(1, formula.variables + 1)]
    owners += [Owner(clause=index) for index in range(len(formula.clauses))]
    if len(owners) > MOST_NODES:
        raise TooLargeError(
            f"a picture of a graph takes at most {MOST_NODES} variables and clauses, not {len(owners):,}"
        )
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
        aside = (ends[1] - ends[0])[::-1] * (1, -1) / np.linalg.norm(ends[1] - ends[0]) * 0.2 * (len(negated) - 1)
        ink = owners[variable].colour(colour)
        lines = [
            Segments([(ends + (aside if dashed else -aside)).ravel()], ink, 0.16, dashed) for dashed in sorted(negated)
        ]
        items.append(Group(f"{owners[variable].tag} {owners[clause].tag}", lines))
    for owner, name, (x, y) in zip(owners, names, places):
        stroke = FAULT if owner.clause in failing else owner.colour(colour)
        node = Group("label", label(x, y, name, _TYPE, stroke, not owner.variable))
        items.append(Group(f"name {owner.tag}" if owner.variable else owner.tag, [node]))
    right, bottom = places.max(axis=0, initial=1).tolist()
    return Drawing(right + widths.max(initial=0) / 2, bottom + _HEIGHT / 2, items)


def node_places(widths: Array, edges: list[Edge], height: float) -> Array:
    """The centres of nodes of these sizes, spread until no two touch."""
    places = _places(len(widths), edges)
    first, second = np.triu_indices(len(places), 1)
    gaps = np.abs(places[first] - places[second]) + 1e-3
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
        found = [places for places in found if not _flaws(places, edges)[0]]
        found = found or [_scaled(np.array([point for _, point in sorted(nx.planar_layout(graph).items())]))]
    return _relaxed(min(found, key=lambda places: sum(_flaws(places, edges))), edges)


def _scaled(places: Array) -> Array:
    scaled: Array = ((places - places.min(axis=0)) / np.ptp(places, axis=0).max()).round(3)
    return scaled


def _relaxed(places: Array, edges: list[Edge]) -> Array:
    """Moves one node at a time, where that gives more room and no more crossings."""
    rng = np.random.default_rng(0)
    flaws = _flaws(places, edges)
    for _ in range(_MOVES // max(len(places), 20)):
        if not flaws[1]:
            break
        trial = places.copy()
        node = rng.integers(len(places))
        trial[node] = (trial[node] + rng.normal(0, rng.choice([0.04, 0.2]), 2)).clip(0, 1).round(3)
        if (found := _flaws(trial, edges))[0] <= flaws[0] and sum(found) < sum(flaws):
            places, flaws = trial, found
    return _scaled(places)


def _candidates(graph: nx.Graph[int], edges: list[Edge]) -> Iterator[Array]:
    count = len(graph)
    if nx.is_connected(graph) and (rotation := embed(edges)):
        # Tutte's drawing: one face on a circle, and every other node at the mean of its neighbours.
        longest = max(faces(rotation), key=len)
        rim = list(dict.fromkeys(longest))
        angles = 2 * np.pi * (np.arange(len(rim)) + 0.5) / len(rim)
        laplacian, pinned = nx.laplacian_matrix(graph, weight=None).toarray().astype(float), np.zeros((count, 2))
        laplacian[rim], pinned[rim] = np.eye(count)[rim], np.stack([np.cos(angles), np.sin(angles)], axis=1)
        yield np.linalg.solve(laplacian, pinned)
    distances = {a: dict.fromkeys(graph, 4.0) | found for a, found in nx.all_pairs_shortest_path_length(graph)}
    for seed in range(max(2, 300 // max(count, 20))):
        start = dict(enumerate(np.random.default_rng(seed).random((count, 2))))
        yield np.array(list(nx.kamada_kawai_layout(graph, dist=distances, pos=start).values()))


def _flaws(places: Array, edges: list[Edge]) -> tuple[int, float]:
    """The crossings, and a measure of the nodes that lie too near another node or an edge."""
    points, near = places @ (1, 1j), 0.55 / len(places) ** 0.5
    ends = np.array(edges, int).reshape(-1, 2)
    starts, spans = points[ends[:, 0], None], (points[ends[:, 1]] - points[ends[:, 0]])[:, None] + 1e-9
    relative = (points - starts) / spans  # each node as seen from each edge, which runs from 0 to 1
    apart = relative.imag[:, ends[:, 0]] * relative.imag[:, ends[:, 1]] < -1e-6
    gaps = np.where(np.abs(relative.real - 0.5) < 0.499, np.abs(relative.imag * spans), near)
    grazing = np.maximum(1 - gaps / near * 2, 0).sum()
    crowding = np.maximum(1 - np.abs(points - points[:, None]) / near, 0).sum() - len(points)
    crossings = (apart & apart.T).sum() // 2 + (gaps < 1e-3).sum()  # a node on an edge is as bad
    return int(crossings), round(float(3 * grazing + 3 * crowding), 3)
