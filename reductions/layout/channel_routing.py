"""Turns routes through channels into a plan: each straight stretch of a route gets a track of its own in its channel.

A relation has 3 by 3 squares, so that each of its ports has room for a NOT. Where the ports of two relations open into
one mouth, the wire from the south or east port steps aside within those squares.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from reductions.layout.global_routing import GlobalRouter, Route
from reductions.layout.offers import EAST, NORTH, SOUTH, WEST, Offers, tile_kind
from reductions.layout.plan import CROSSING, Plan
from reductions.layout.polarity import port_literals
from reductions.support.grid import Array

_ROOM = 3
_LEVEL, _UPRIGHT = 0, 1  # the axis across which a channel's tracks lie side by side
_TOLERATED = 0.25  # crossings that a stretch may gain to fill a track up, for each stretch beside it


@dataclass(slots=True)
class _Stretch:
    """It runs from the node `first` to the node `last`, counted along its channel."""

    variable: int
    axis: int
    channel: int
    first: int
    last: int
    turns: list[tuple[int, bool]] = field(default_factory=list)  # where a wire leaves it, and if to the later side
    line: int = 0  # its track, and later its row or column in the plan
    ends: list[int] = field(default_factory=list)  # the columns or rows at which wires meet it


def drawn(router: GlobalRouter, numbers: Sequence[int], stored: Sequence[int], offers: Offers) -> Plan:
    """`numbers` are those of the router's relations in their network, and `stored` has each variable's literal."""
    width = router.width
    at_node: defaultdict[tuple[int, int], list[_Stretch]] = defaultdict(list)  # by variable and node
    stretches = []
    for variable, route in router.routes.items():
        for stretch, nodes in _stretches(variable, route, width, offers.four_way):
            stretches.append(stretch)
            for node in nodes:
                at_node[variable, node].append(stretch)
    corners = [pair for some in at_node.values() for pair in _corners(some)]
    for level, upright in corners:
        for one, other in (level, upright), (upright, level):
            one.turns += [(other.channel, False)] * (other.first < one.channel)
            one.turns += [(other.channel, True)] * (other.last > one.channel)
    ports = [
        (index, side, at_node[abs(literal), router.centres[index] + router.steps[side]][0])
        for index, relation in enumerate(router.relations)
        for side, literal in zip(router.sides[index], relation.literals)
    ]
    for index, side, stretch in ports:
        stretch.turns.append((divmod(router.centres[index], width)[1 - stretch.axis], side in (NORTH, WEST)))

    starts = [_lines(stretches, axis, count) for axis, count in enumerate((router.height, width))]
    plan = Plan.blank(starts[_LEVEL][-1], starts[_UPRIGHT][-1])
    squares = [(starts[_LEVEL][it // width] + 1, starts[_UPRIGHT][it % width] + 1) for it in router.centres]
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
        found = port_literals(offers, kind, wanted, {side: stored[abs(it)] for side, it in wanted.items()}, 0)
        assert found, "the router takes only sides for which there is a tile"
        plan.part[row, column] = number
        for side, literal in found[1].items():
            (plan.east if side in (EAST, WEST) else plan.south)[row - (side == NORTH), column - (side == WEST)] = (
                literal
            )
    return plan


def _stretches(variable: int, route: Route, width: int, four_way: bool) -> Iterator[tuple[_Stretch, range]]:
    """A route's straight parts, with their nodes. Without a four-way splitter, none runs through another."""
    onward = [{min(edge) for edge in route.edges if abs(edge[0] - edge[1]) == step} for step in (1, width)]
    level, upright = onward
    cuts = set() if four_way else {it for it in upright if it - width in upright and {it - 1, it} <= level}
    for axis, step in (_LEVEL, 1), (_UPRIGHT, width):
        breaks = cuts if axis == _UPRIGHT else set()
        for start in sorted(it for it in onward[axis] if it - step not in onward[axis] or it in breaks):
            stop = start + step
            while stop in onward[axis] and stop not in breaks:
                stop += step
            first, last = divmod(start, width), divmod(stop, width)
            yield _Stretch(variable, axis, first[axis], first[1 - axis], last[1 - axis]), range(start, stop + 1, step)
    if not route.edges:  # two ports face each other
        (mouth,) = route.nodes
        place = divmod(mouth, width)
        axis = place[0] % 2
        yield _Stretch(variable, axis, place[axis], place[1 - axis], place[1 - axis]), range(mouth, mouth + 1)


def _corners(meeting: Sequence[_Stretch]) -> list[tuple[_Stretch, _Stretch]]:
    """The level stretch comes first."""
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
    """Fills one track after another, with the stretches that cross least if they lie before all that are left."""
    first, last = np.array([(it.first, it.last) for it in stretches]).T
    overlap = (first[:, None] <= last) & (first <= last[:, None])
    np.fill_diagonal(overlap, False)
    crossings = _crossings_if_before(stretches, first, last)
    regret = np.maximum(crossings - crossings.T, 0)
    tracks = np.zeros(len(stretches), int)
    left = np.arange(len(stretches))
    regrets, beside = regret.sum(axis=1), overlap.sum(axis=1)
    for track in range(len(stretches)):
        losses = regrets[left] - _TOLERATED * 2 * beside[left]
        order = np.argsort(regrets[left], kind="stable")
        is_blocked = np.zeros(len(stretches), bool)
        taken = []
        for index in left[order[losses[order] <= max(losses.min(), 0)]].tolist():
            if not is_blocked[index]:
                taken.append(index)
                is_blocked |= overlap[index]
        tracks[taken] = track
        regrets, beside = regrets - regret[:, taken].sum(axis=1), beside - overlap[:, taken].sum(axis=1)
        if not len(left := np.setdiff1d(left, taken, assume_unique=True)):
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
    """From the square next to a relation's port, to the stretch in the channel."""
    row, column = square
    row, column = row + (side == SOUTH) - (side == NORTH), column + (side == EAST) - (side == WEST)
    if steps_aside:
        aside = (row, column + 1) if side == SOUTH else (row - 1, column)
        plan.connect(literal, row, column, *aside)
        row, column = aside
    plan.connect(literal, row, column, *((to.line, column) if to.axis == _LEVEL else (row, to.line)))
    to.ends.append(column if to.axis == _LEVEL else row)
