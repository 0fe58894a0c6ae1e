"""Channel routing: turns global routes into a plan. Each straight stretch of a route gets a track in its channel.

A relation has 3 by 3 squares, so that each of its ports has room for a NOT. Where the ports of two relations open into
one mouth, the wire from the south or east port steps aside within those squares.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from reductions.layout.global_routing import GlobalRouter, Route
from reductions.layout.offers import EAST, NORTH, SIDE_BITS, SOUTH, WEST, Offers, tile_kind
from reductions.layout.plan import CROSSING, Plan
from reductions.layout.polarity import port_literals
from reductions.support.grid import Array, around

_ROOM = 3  # squares along each side of a relation's room
_LEVEL, _UPRIGHT = 0, 1  # the axis across which a channel's tracks lie side by side
_TOLERATED = 0.25  # crossings that a stretch may gain to fill a track up, for each stretch beside it


@dataclass(slots=True)
class _Stretch:
    """A straight part of a route. It runs from the node `first` to the node `last`, counted along its channel."""

    variable: int
    axis: int
    channel: int
    first: int
    last: int
    turns: list[tuple[int, bool]] = field(default_factory=list)  # where a wire leaves it, and if to the later side
    line: int = 0  # its track, and later its row or column in the plan
    ends: list[int] = field(default_factory=list)  # the columns or rows at which wires meet it


def drawn(router: GlobalRouter, numbers: Sequence[int], stored: Sequence[int], offers: Offers) -> Plan:
    """The plan for a router's routes. It is very loose.

    Args:
        router: the relations and their routes.
        numbers: those of the router's relations in their network.
        stored: the literal that each variable's wires carry.
        offers: they must have a crossing.
    """
    width = router.width
    at_node: defaultdict[tuple[int, int], list[_Stretch]] = defaultdict(list)  # by variable and node
    stretches = []
    for variable, route in router.routes.items():
        for stretch, nodes in _stretches(variable, route, width, offers.four_way):
            stretches.append(stretch)
            for node in nodes:
                at_node[variable, node].append(stretch)

    # Note where wires leave each stretch, which decides the order of the tracks.
    corners = [pair for meeting in at_node.values() for pair in _corners(meeting)]
    for level, upright in corners:
        for one, other in (level, upright), (upright, level):
            if other.first < one.channel:
                one.turns.append((other.channel, False))
            if other.last > one.channel:
                one.turns.append((other.channel, True))
    ports = []  # each as its relation's index, its side, and the stretch that it meets
    for index, relation in enumerate(router.relations):
        for side, literal in zip(router.sides[index], relation.literals):
            stretch = at_node[abs(literal), router.centres[index] + router.steps[side]][0]
            stretch.turns.append((divmod(router.centres[index], width)[1 - stretch.axis], side in (NORTH, WEST)))
            ports.append((index, side, stretch))

    tops = _lines(stretches, _LEVEL, router.height)
    lefts = _lines(stretches, _UPRIGHT, width)
    plan = Plan.blank(tops[-1], lefts[-1])
    squares = [(tops[centre // width] + 1, lefts[centre % width] + 1) for centre in router.centres]
    users = Counter(router.centres[index] + router.steps[side] for index, side, _ in ports)
    for index, side, stretch in ports:
        is_shared = users[router.centres[index] + router.steps[side]] > 1
        _draw_stub(plan, squares[index], side, stretch, stored[stretch.variable], is_shared and side in (SOUTH, EAST))
    for level, upright in corners:
        level.ends.append(upright.line)
        upright.ends.append(level.line)
    for stretch in stretches:
        edges = plan.east if stretch.axis == _LEVEL else plan.south.T
        edges[stretch.line, min(stretch.ends) : max(stretch.ends)] = stored[stretch.variable]
    plan.part[plan.ports().all(axis=0) & (plan.east != plan.south)] = CROSSING

    for number, relation, sides, (row, column) in zip(numbers, router.relations, router.sides, squares):
        wanted = dict(zip(sides, relation.literals))
        kind = tile_kind(relation, {side: abs(literal) for side, literal in wanted.items()})
        arriving = {side: stored[abs(literal)] for side, literal in wanted.items()}
        found = port_literals(offers, kind, wanted, arriving, dear=0)
        assert found, "the router takes only sides for which there is a tile"
        _, on_ports = found
        plan.part[row, column] = number
        for side, literal in on_ports.items():
            if side in (EAST, WEST):
                plan.east[row, column if side == EAST else column - 1] = literal
            else:
                plan.south[row if side == SOUTH else row - 1, column] = literal
    return plan


def _stretches(variable: int, route: Route, width: int, four_way: bool) -> Iterator[tuple[_Stretch, range]]:
    """A route's straight parts, with their nodes. Without a four-way splitter, none runs through another."""
    # The nodes from which an edge goes east, and those from which one goes south.
    level = {min(edge) for edge in route.edges if abs(edge[0] - edge[1]) == 1}
    upright = {min(edge) for edge in route.edges if abs(edge[0] - edge[1]) == width}
    cuts = set() if four_way else {node for node in upright if node - width in upright and {node - 1, node} <= level}
    for axis, step, onward in (_LEVEL, 1, level), (_UPRIGHT, width, upright):
        breaks = cuts if axis == _UPRIGHT else set()
        for start in sorted(node for node in onward if node - step not in onward or node in breaks):
            stop = start + step
            while stop in onward and stop not in breaks:
                stop += step
            first, last = divmod(start, width), divmod(stop, width)
            yield _Stretch(variable, axis, first[axis], first[1 - axis], last[1 - axis]), range(start, stop + 1, step)
    if not route.edges:  # two ports face each other
        (mouth,) = route.nodes
        place = divmod(mouth, width)
        axis = place[0] % 2
        yield _Stretch(variable, axis, place[axis], place[1 - axis], place[1 - axis]), range(mouth, mouth + 1)


def _corners(meeting: Sequence[_Stretch]) -> list[tuple[_Stretch, _Stretch]]:
    """The pairs of a level and an upright stretch among those that meet at a node, where the level one is first."""
    return [(meeting[0], upright) for upright in meeting[1:]]


def _lines(stretches: Sequence[_Stretch], axis: int, count: int) -> list[int]:
    """Give each stretch along one axis its line. Returns the first line of each channel and room, and then the size."""
    by_channel: defaultdict[int, list[_Stretch]] = defaultdict(list)
    for stretch in stretches:
        if stretch.axis == axis:
            by_channel[stretch.channel].append(stretch)
    starts = [0]
    for channel in range(count):
        tracks = _tracks(by_channel[channel]) if by_channel[channel] else []
        for stretch, track in zip(by_channel[channel], tracks):
            stretch.line = starts[-1] + track
        starts.append(starts[-1] + (_ROOM if channel % 2 else max(tracks, default=-1) + 1))
    return starts


def _tracks(stretches: Sequence[_Stretch]) -> list[int]:
    """The track of each stretch in one channel, chosen for few crossings.

    It fills one track after another, with the stretches that cross least if they lie before all that are left.
    """
    first, last = np.array([(stretch.first, stretch.last) for stretch in stretches]).T
    overlap = (first[:, None] <= last) & (first <= last[:, None])
    np.fill_diagonal(overlap, False)
    crossings = _crossings_if_before(stretches, first, last)
    regret = np.maximum(crossings - crossings.T, 0)  # what it adds if the row's stretch goes first, and not second
    tracks = np.zeros(len(stretches), int)
    left = np.arange(len(stretches))
    regrets = regret.sum(axis=1)  # both count only the stretches that are left
    beside = overlap.sum(axis=1)
    for track in range(len(stretches)):
        losses = regrets[left] - _TOLERATED * 2 * beside[left]
        order = np.argsort(regrets[left], kind="stable")
        candidates = left[order[losses[order] <= max(losses.min(), 0)]]
        is_blocked = np.zeros(len(stretches), bool)
        taken = []
        for index in candidates.tolist():
            if not is_blocked[index]:
                taken.append(index)
                is_blocked |= overlap[index]
        tracks[taken] = track
        regrets -= regret[:, taken].sum(axis=1)
        beside -= overlap[:, taken].sum(axis=1)
        left = np.setdiff1d(left, taken, assume_unique=True)
        if not len(left):
            break
    return [*tracks.tolist()]


def _crossings_if_before(stretches: Sequence[_Stretch], first: Array, last: Array) -> Array:
    """Twice the crossings of two stretches, if that of the row lies before that of the column. A tie counts once."""
    turns = np.zeros((2, len(stretches), last.max() + 2), int)
    for index, stretch in enumerate(stretches):
        for node, to_later_side in stretch.turns:
            turns[int(to_later_side), index, node + 1] += 1
    so_far = turns.cumsum(axis=2)
    within = so_far[..., last + 1] + so_far[..., last] - so_far[..., first + 1] - so_far[..., first]
    crossings: Array = within[1] + within[0].T
    return crossings


def _draw_stub(plan: Plan, square: tuple[int, int], side: int, to: _Stretch, literal: int, steps_aside: bool) -> None:
    """Lay wire from the square next to a relation's port to the stretch in the channel."""
    row, column = around(square)[SIDE_BITS.index(side)]
    if steps_aside:
        aside = (row, column + 1) if side == SOUTH else (row - 1, column)
        plan.connect(literal, row, column, *aside)
        row, column = aside
    if to.axis == _LEVEL:
        plan.connect(literal, row, column, to.line, column)
        to.ends.append(column)
    else:
        plan.connect(literal, row, column, row, to.line)
        to.ends.append(row)
