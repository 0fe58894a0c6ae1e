"""Traces the signal on a board, for pictures: finds the places that change with the values, and the owner of each.

A *place* is a cell of one plane of the answer. An *owner* is what a picture shows it as part of, such as a variable.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from gadgets.tiles import SIDES
from reductions.constructions.specimens import Zone
from reductions.formula.network import Network
from reductions.puzzles.board.answers import Answer
from reductions.support.grid import Array
from reductions.tiles.stamper import places_showing

FIXED = -1  # in place of an owner, for a place that never changes
_SAMPLES = 40  # two variables agree on all of them once in a million million times
Segment = tuple[float, float, float, float]


class OwnerNumbers(NamedTuple):
    """Says which owner, by number, each variable and each relation of a network belongs to."""

    network: Network
    answer: Answer  # the puzzle's kind of answer
    variables: list[int]  # the owner of each; variable 0 has the one that stands for nobody
    relations: list[int]  # the owner of each
    zones: list[list[Zone]]  # of each owner


class Trace(NamedTuple):
    """Where each owner's signal runs on a board. The arrays have a number for each place: plane, row and column."""

    owner: Array  # the number of the place's owner, or FIXED
    states: Array  # two arrays: the two digits that a place on a wire can have, and 0 elsewhere
    paths: dict[int, list[Segment]]  # thin wires, as lines that join their places
    strips: dict[int, list[Segment]]  # wide ones, as boxes


def shortest_tree(points: Array) -> list[tuple[int, int]]:
    """The Euclidean minimum spanning tree of some points, as pairs of their indices."""
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    lengths = np.linalg.norm(points[:, None] - points, axis=2).round(3).tolist()
    graph.add_weighted_edges_from((a, b, lengths[a][b]) for a, b in combinations(range(len(points)), 2))
    return list(nx.minimum_spanning_tree(graph).edges)


def nearest_ports(answers: Array, rows: Array, allowed: Array, distances: Iterable[Array]) -> Array:
    """For each place of a gadget, the index of the port whose value it shows, or -1 if there is none.

    A place that follows several ports, as on a wire, goes with the nearest.

    Args:
        answers: the gadget's answer for each row, along the first axis.
        rows: the values of the ports in each row.
        allowed: whether the gadget allows each row. The others count only for a port that cannot change without them.
        distances: for each port, how far each place is from it.
    """
    ports = np.full(answers.shape[1:], -1)
    nearest = np.full(ports.shape, np.inf)
    for port, (values, distance) in enumerate(zip(rows.T, distances)):
        can_change = len(set(values[allowed].tolist())) > 1
        counted = allowed if can_change else slice(None)
        closer = places_showing(answers[counted], values[counted]) & (distance < nearest)
        ports[closer] = port
        nearest[closer] = distance[closer]
    return ports


def two_states(answers: Array, on_a_wire: Array) -> Array:
    """The lowest and the highest digit that each place on a wire has among some answers, and 0 for other places."""
    return np.where(on_a_wire, [answers.min(axis=0), answers.max(axis=0)], 0)


def _telling_rows(width: int) -> Iterator[tuple[int, ...]]:
    """Truth rows that make all of a gadget move. For a small relation, that is all of them.

    A wide one is a sum, and gets enough to change each binary digit of its count.
    """
    if width <= len(SIDES):
        return product((0, 1), repeat=width)
    past_powers = [min(2**power + 1, width) for power in range(width.bit_length())]
    counts = {0, 1, width, *past_powers}
    return ((1,) * count + (0,) * (width - count) for count in sorted(counts))


def _samples(network: Network, rng: np.random.Generator) -> Iterator[Array]:
    """Values for the network: at random, and then until each relation has had each of its telling rows."""
    drawn = rng.integers(0, 2, (_SAMPLES, network.variables + 1))
    yield from drawn
    missing = []
    for _, literals, _ in network.relations.values():
        variables = np.abs(literals)
        rows = np.array(list(_telling_rows(len(literals)))) ^ np.less(literals, 0)
        missing += [(variables, row) for row in rows if not (drawn[:, variables] == row).all(axis=1).any()]
    while missing:  # each further sample takes as many of the missing rows as share no variable
        values = np.full(network.variables + 1, -1)  # -1 for not yet set
        waiting, missing = missing, []
        for variables, row in waiting:
            if (values[variables] < 0).all():
                values[variables] = row
            else:
                missing.append((variables, row))
        yield values.clip(0)


def trace_by_sampling(fill: Callable[[Sequence[int]], Array], numbering: OwnerNumbers) -> Trace:
    """Trace any construction, by random simulation: fill the board in many times, and compare signatures.

    Each sample has a random key. The signature of a place, or of a variable, is the XOR of the keys of the samples in
    which it differs from the first. A place with a variable's signature goes with it. Any other that moves goes with
    the zone that it lies in.
    """
    rng = np.random.default_rng(0)
    start, *samples = _samples(numbering.network, rng)
    first = numbering.answer.stacked(fill(start.tolist()))
    of_places = np.zeros(first.shape, np.uint64)  # the signatures
    of_variables = np.zeros(len(start), np.uint64)
    for values, key in zip(samples, rng.integers(2**64, size=len(samples), dtype=np.uint64)):
        of_places[numbering.answer.stacked(fill(values.tolist())) != first] ^= key
        of_variables[values != start] ^= key
    owner = np.full(of_places.shape, FIXED, np.int32)
    strips: dict[int, list[Segment]] = defaultdict(list)
    for number, zones in enumerate(numbering.zones):
        for zone in zones:
            owner[:, *zone.cells] = number
            if zone.variable:
                strips[number].append((zone.left, zone.top, zone.width, zone.height))
    owner[(of_places != 0) & (owner == FIXED)] = numbering.variables[0]
    owner[of_places == 0] = FIXED
    for variable, number in enumerate(numbering.variables[1:], 1):
        owner[of_places == of_variables[variable]] = number
    return Trace(owner, np.zeros((2, *owner.shape), np.uint8), {}, strips)
