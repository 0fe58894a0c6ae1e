"""The signal of a board or of a gadget: the places that move, each with its owner."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from reductions.constructions.specimens import Specimen
from reductions.constructions.tracing import FIXED, Numbering, Segment, nearest_ports, shortest_tree, two_states
from reductions.formats.pictures.owners import Owner, Owners
from reductions.support.grid import Array


class Signal(NamedTuple):
    """The arrays have a number for each place: plane, row and column."""

    owners: list[Owner]
    owner: Array  # an index among those, or FIXED
    states: Array  # two arrays: the two digits that a place on a wire can have, and 0 elsewhere
    paths: dict[Owner, list[Segment]]  # thin wires, as lines that join their places
    strips: dict[Owner, list[Segment]]  # wide ones, as boxes
    tags: Callable[[Owner], str] = attrgetter("tag")


def plain_signal(moving: Array) -> Signal:
    """Some places, with no word of what they belong to."""
    return Signal([Owner(1)], np.where(moving, 0, FIXED), np.zeros((2, *moving.shape), np.uint8), {}, {})


def trace(owners: Owners) -> Signal:
    listed = list(dict.fromkeys([*owners.zones, *owners.variables]))
    number = {owner: index for index, owner in enumerate(listed)}
    variables, relations = ([number.get(it, FIXED) for it in kind] for kind in (owners.variables, owners.relations))
    reduction = owners.reduction
    numbering = Numbering(reduction.network, reduction.kind.answer, variables, relations, [*owners.zones.values()])
    found = reduction.construction.trace(numbering)
    paths, strips = ({listed[index]: lines for index, lines in it.items()} for it in (found.paths, found.strips))
    return Signal(listed, found.owner, found.states, paths, strips, owners.tags)


def trace_specimen(specimen: Specimen) -> Signal:
    """The ports stand for the variables from 1 up, and the rest is the first clause."""
    rows = np.array(list(specimen.painted), int)
    allowed = np.array([row in specimen.allowed for row in specimen.painted])
    places = np.argwhere(specimen.moving)
    points = specimen.puzzle.answer.centres(places)
    port_points = [points[specimen.shows(port)[specimen.moving]] for port in range(len(specimen.ports))]
    distances = [np.linalg.norm(points[:, None] - shown, axis=2).min(axis=1) for shown in port_points]
    ports = nearest_ports(specimen.stacked[:, specimen.moving], rows, allowed, distances)
    owner = np.full(specimen.moving.shape, FIXED)
    owner[specimen.moving] = np.where(ports >= 0, ports, len(specimen.ports))
    owners = [*(Owner(port) for port in range(1, len(specimen.ports) + 1)), Owner(clause=0)]
    paths: dict[Owner, list[Segment]] = defaultdict(list)
    for a, b in shortest_tree(points) if specimen.is_tile else ():
        paths[owners[owner[specimen.moving][[a, b]].min()]].append((*points[a], *points[b]))
    return Signal(owners, owner, two_states(specimen.stacked, owner != len(specimen.ports)), paths, {})
