"""Orients a connected planar graph from top to bottom: an st-orientation that follows electrical potential.

Two *poles*, the source and the sink, are wired to opposite arcs of the outer face. The level lines of the potential
then cut the graph into rows of even length, where a depth-first order would give a drawing of quadratic area.

The poles are *scaffolding*, which is never drawn. So are the *stars*: extra nodes that make the graph biconnected.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import NamedTuple

import networkx as nx
import numpy as np

from reductions.support.grid import Array

Face = list[int]
"""The nodes on the closed walk round a face."""
_STAR = 0.1  # the conductance of a star's edges. Along a long graph they must carry next to nothing
_DENSE_UP_TO = 500  # nodes; a small graph is not worth importing scipy for


class Oriented(NamedTuple):
    """An acyclic planar graph with one source and one sink."""

    real: int  # nodes from this number up, and their edges, are scaffolding
    order: list[int]  # the nodes, from the source to the sink
    edges: list[tuple[int, int, int, int]]  # tail, head, left face, right face
    faces: int  # how many there are


def orient(
    faces: list[Face], outer: int, nodes: int, anchors: Callable[[int], bool], share: float, rng: Random
) -> Oriented:
    """Add scaffolding to an embedded graph, and direct its edges from the source to the sink.

    Args:
        faces: those of the embedding, with nodes numbered from 0.
        outer: the index of the face that goes outside.
        nodes: how many there are.
        anchors: whether scaffolding may be attached to a node.
        share: how much of its half of the outer face each pole takes. With 0, they stand at a long graph's two ends.
        rng: chooses where the poles stand, and breaks ties.
    """
    source, sink = nodes, nodes + 1
    counts = Counter(faces[outer])
    places = [i for i, node in enumerate(faces[outer]) if counts[node] == 1 and anchors(node)]
    top, bottom = _opposite_arcs(places, share, rng) if share else _far_apart(faces, faces[outer], places, rng)
    walks = [face for index, face in enumerate(faces) if index != outer]
    walks += _with_poles(faces[outer], source, top, bottom)
    count = nodes + 2
    simple = []
    for walk in walks:
        # A face that meets a node twice shows a cut node. A star in it makes the graph biconnected.
        if tips := _pendant_tips(walk, lambda node: node >= nodes or anchors(node)):
            simple += [[count, *_arc(walk, start, stop)] for start, stop in pairwise([*tips, tips[0]])]
            count += 1
        else:
            simple.append(walk)
    # A dart is an edge in one of its two directions, and lies on one face.
    face_of = {(face[i - 1], face[i]): index for index, face in enumerate(simple) for i in range(len(face))}
    pairs = np.array([dart for dart in face_of if dart[0] < dart[1] and dart != (source, sink)])
    star = _STAR if share else 1 / count**2
    order = _peel(_potentials(pairs, count, source, star, rng).tolist(), simple, face_of, source)
    rank = np.argsort(order).tolist()
    edges = [
        (tail, head, left, face_of[head, tail])
        for (tail, head), left in face_of.items()
        if rank[tail] < rank[head] and {tail, head} != {source, sink}
    ]
    return Oriented(nodes, order, edges, len(simple))


def _arc(walk: Face, start: int, stop: int) -> Face:
    """The part of a closed walk from one place to another, with both."""
    return walk[start : stop + 1] if start < stop else walk[start:] + walk[: stop + 1]


def _opposite_arcs(places: list[int], share: float, rng: Random) -> tuple[list[int], list[int]]:
    """The places to which the two poles are wired: the first `share` of each half, from a random start."""
    start = rng.randrange(len(places))
    places = places[start:] + places[:start]
    half = len(places) // 2
    top, bottom = (side[: max(1, round(share * len(side)))] for side in (places[:half], places[half:]))
    return top, bottom


def _far_apart(faces: list[Face], walk: Face, places: list[int], rng: Random) -> tuple[list[int], list[int]]:
    """Two places on a walk: the farthest from any, and the farthest from that."""
    graph: nx.Graph[int] = nx.Graph(edge for face in faces for edge in pairwise(face))
    ends = [rng.choice(places)]
    for _ in range(2):
        distances = nx.single_source_shortest_path_length(graph, walk[ends[-1]])
        ends.append(max(places, key=lambda place: distances[walk[place]]))
    return ends[1:2], ends[2:]


def _with_poles(walk: Face, source: int, top: list[int], bottom: list[int]) -> list[Face]:
    """The faces into which the poles, their spokes to these places, and the edge between them cut the outer face."""
    sink = source + 1
    faces = []
    for pole, spokes in (source, top), (sink, bottom):
        faces += [[pole, *_arc(walk, start, stop)] for start, stop in pairwise(spokes)]
    faces.append([source, *_arc(walk, top[-1], bottom[0]), sink])
    faces.append([sink, *_arc(walk, bottom[-1], top[0]), source])
    return faces


def _pendant_tips(walk: Face, anchors: Callable[[int], bool]) -> list[int]:
    """One place on each innermost loop of a walk."""
    if len(set(walk)) == len(walk):
        return []
    counts = Counter(walk)
    tips = []
    repeats = [i for i, node in enumerate(walk) if counts[node] > 1]
    for start, stop in pairwise([*repeats, repeats[0] + len(walk)]):
        if walk[start] == walk[stop % len(walk)]:
            loop = [i % len(walk) for i in range(start + 1, stop) if anchors(walk[i % len(walk)])]
            tips.append(loop[len(loop) // 2])
    return sorted(tips)


def _potentials(pairs: Array, count: int, source: int, star: float, rng: Random) -> Array:
    """The voltage at each node, by Kirchhoff's equations, with the source at 0 and the sink at 1.

    `pairs` has a row for each edge, and `star` scales the conductance of the stars' edges. Slightly uneven conductances
    break the ties that symmetry would cause.
    """
    conductance = np.random.default_rng(rng.getrandbits(32)).uniform(0.9, 1.1, len(pairs))
    conductance[pairs[:, 1] > source + 1] *= star
    tails, heads = pairs.T
    rows = np.concatenate([tails, heads, tails, heads, [source, source + 1]])
    columns = np.concatenate([heads, tails, tails, heads, [source, source + 1]])
    grounded = 1e6  # a pole is tied this hard to its voltage
    entries = np.concatenate([-conductance, -conductance, conductance, conductance, [grounded, grounded]])
    current = np.zeros(count)
    current[source + 1] = grounded
    if count <= _DENSE_UP_TO:
        laplacian = np.zeros((count, count))
        np.add.at(laplacian, (rows, columns), entries)
        voltage = np.linalg.solve(laplacian, current)
    else:
        from scipy.sparse import csc_array
        from scipy.sparse.linalg import spsolve

        voltage = spsolve(csc_array((entries, (rows, columns))), current)
    rounded: Array = voltage.round(8)  # the last bits differ between machines
    return rounded


def _peel(potential: list[float], faces: list[Face], face_of: dict[tuple[int, int], int], source: int) -> list[int]:
    """An st-numbering that follows the potential, and stays valid where the potential ties.

    A node may be taken when that leaves the rest connected: the faces that it shares with taken nodes must form
    one fan, which is so when they outnumber its taken neighbours by one.
    """
    around: list[list[tuple[int, int]]] = [[] for _ in potential]
    for (node, other), face in face_of.items():
        around[node].append((other, face))
    sink = source + 1
    fans = [0] * len(potential)  # for each node, its opened faces less its taken neighbours
    taken = {sink}
    opened = [False] * len(faces)  # whether a face has a taken node
    order: list[int] = []
    heap = [(0.0, source)]
    while heap:
        _, node = heapq.heappop(heap)
        if node in taken or (order and fans[node] != 1):
            continue
        taken.add(node)
        order.append(node)
        for other, face in around[node]:
            fans[other] -= 1
            heapq.heappush(heap, (potential[other], other))
            if not opened[face]:
                opened[face] = True
                for member in faces[face]:
                    fans[member] += 1
    assert len(order) == len(potential) - 1
    return [*order, sink]
