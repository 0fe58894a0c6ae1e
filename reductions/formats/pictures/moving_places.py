"""The signal of a board or of a gadget: the places that move, each with its owner."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from reductions.constructions.specimens import Specimen
from reductions.constructions.tracing import FIXED, OwnerNumbers, Segment, nearest_ports, shortest_tree, two_states
from reductions.formats.pictures.owners import Owner, Owners
from reductions.support.grid import Array


class Signal(NamedTuple):
    """The places of a board that move, whom each belongs to, and the wires that they make.

    The arrays have a number for each place, by plane, row and column.
    """

    owners: list[Owner]
    owner: Array  # an index among those, or FIXED
    states: Array  # two arrays: the two digits that a place on a wire can have, and 0 elsewhere
    paths: dict[Owner, list[Segment]]  # thin wires, as lines that join their places
    strips: dict[Owner, list[Segment]]  # wide ones, as boxes
    tags: Callable[[Owner], str] = attrgetter("tag")  # the SVG classes of an owner's shapes


def plain_signal(moving: Array) -> Signal:
    """The signal in which the places of a mask move, all with one owner and no wires."""
    return Signal([Owner(1)], np.where(moving, 0, FIXED), np.zeros((2, *moving.shape), np.uint8), {}, {})


def trace(owners: Owners) -> Signal:
    """The signal of a reduction's board. The construction traces it, and knows the owners only by number."""
    listed = list(dict.fromkeys([*owners.zones, *owners.variables]))
    number = {owner: index for index, owner in enumerate(listed)}
    variables = [number.get(owner, FIXED) for owner in owners.variables]
    relations = [number.get(owner, FIXED) for owner in owners.relations]
    reduction = owners.reduction
    numbering = OwnerNumbers(reduction.network, reduction.kind.answer, variables, relations, [*owners.zones.values()])
    found = reduction.construction.trace(numbering)
    paths = {listed[index]: lines for index, lines in found.paths.items()}
    strips = {listed[index]: boxes for index, boxes in found.strips.items()}
    return Signal(listed, found.owner, found.states, paths, strips, owners.tags)


def trace_specimen(specimen: Specimen) -> Signal:
    """The signal of one gadget. The ports count as the variables from 1 up, and the rest as the first clause."""
    truth_rows = np.array(list(specimen.painted), int)
    allowed = np.array([row in specimen.allowed for row in specimen.painted])
    places = np.argwhere(specimen.moving)
    points = specimen.puzzle.answer.centres(places)
    port_points = [points[specimen.shows(port)[specimen.moving]] for port in range(len(specimen.ports))]
    distances = [np.linalg.norm(points[:, None] - shown, axis=2).min(axis=1) for shown in port_points]
    ports = nearest_ports(specimen.stacked[:, specimen.moving], truth_rows, allowed, distances)
    owner = np.full(specimen.moving.shape, FIXED)
    owner[specimen.moving] = np.where(ports >= 0, ports, len(specimen.ports))
    owners = [*(Owner(port) for port in range(1, len(specimen.ports) + 1)), Owner(clause=0)]
    paths: dict[Owner, list[Segment]] = defaultdict(list)
    if specimen.is_tile:
        place_owners = owner[specimen.moving]
        for start, end in shortest_tree(points):
            first_owner = min(place_owners[start], place_owners[end])  # a port comes before the clause
            paths[owners[first_owner]].append((*points[start], *points[end]))
    return Signal(owners, owner, two_states(specimen.stacked, owner != len(specimen.ports)), paths, {})
