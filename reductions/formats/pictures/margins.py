"""Boundary labelling: labels stand in the margins of a board, and a line, the *leader*, joins each to what it names.

The leaders are marks, which run between the clues.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reductions.formats.pictures.board_picture import BoardPicture
from reductions.formats.pictures.drawing import (
    INK,
    PAPER,
    Badge,
    Drawing,
    Group,
    Item,
    Placed,
    Segments,
    Texts,
    text_width,
)
from reductions.support.grid import Array

_LEADER = 0.06  # the most that a leader is wide on the board
_TOP, _BOTTOM, _LEFT, _RIGHT = _SIDES = range(4)
_OPPOSITE = {_TOP: _BOTTOM, _BOTTOM: _TOP, _LEFT: _RIGHT, _RIGHT: _LEFT}
# These three are shares of the type size.
_LINE_HEIGHT = 1.25
_SPACE = 0.35  # between two labels
_GAP = 1.4  # between the board and its labels


class Label(NamedTuple):
    """Some lines of text in a frame, and the points that they may point at."""

    tag: str  # of its group
    lines: Sequence[str]
    anchors: Array  # points where lanes meet, as x and y, at any of which the leader may end; or none
    stroke: str = INK
    fill: str = PAPER
    is_round: bool = False
    scale: float = 1  # of its type, against that of the other labels

    def extent(self, size: float) -> tuple[float, float]:
        """The width and height of its frame, where the labels' type has this size."""
        size *= self.scale
        width = max(text_width(line, size) for line in self.lines) + 0.6 * size
        return width, size * (_LINE_HEIGHT * len(self.lines) + 0.35)


class _Seat(NamedTuple):
    """A label's place on one side of the board, and the end of its leader if it has one."""

    along: float  # where the leader leaves the board
    label: Label
    anchor: tuple[float, float] | None


def with_labels(board: BoardPicture, labels: Sequence[Label], size: float, gap: float = _GAP) -> Drawing:
    """A board with labels round it, none of which overlap. `size` is that of the type, and `gap` a share of it."""
    seats = _seats(board, labels, size)
    items: list[Item] = []
    leaders: list[Item] = []
    # The top left and bottom right corners of all that is drawn so far.
    low = np.full(2, -board.margin, float)
    high = np.array([board.width, board.height]) - low
    for side in _LEFT, _RIGHT, _TOP, _BOTTOM:  # the rows come last, and clear the columns
        axis = int(side in (_LEFT, _RIGHT))  # along which the labels follow each other
        is_low = side in (_TOP, _LEFT)
        outwards = -1 if is_low else 1
        depth = board.width if axis else board.height
        border = -board.margin if is_low else depth + board.margin
        drawn_to = low if is_low else high
        base = drawn_to[1 - axis] + outwards * gap * size  # the line on which the labels stand
        row = sorted(seats[side], key=lambda seat: seat.along)
        extents = np.array([seat.label.extent(size) for seat in row]).reshape(-1, 2)
        centres = _spread([seat.along for seat in row], extents[:, axis] + _SPACE * size)
        for (along, label, anchor), extent, centre in zip(row, extents, centres):
            middle = _point(centre, base + outwards * extent[1 - axis] / 2, axis)
            if anchor:
                reach = max(extent[axis] / 2 - size * 0.8, 0)  # how far from the label's middle its leader may start
                start = _point(np.clip(along, centre - reach, centre + reach), base, axis)
                route = [start, _point(along, border, axis), anchor]
                leaders.append(Group(label.tag, [Group("leader", _leader(route, label, size))]))
            items.append(Group(label.tag, [Group("label", list(_framed(label, middle, size)))]))
            low = np.minimum(low, middle - extent / 2)
            high = np.maximum(high, middle + extent / 2)
    whole = Drawing(board.width, board.height, [*board.marked(leaders).items(), Group("labels", items)])
    left, top = (-low).tolist()
    width, height = (high - low).tolist()
    return Drawing(width, height, [Placed(whole, [(left, top)])])


def _point(along: float, across: float, axis: int) -> tuple[float, float]:
    """The x and y of a point that is given along a side and across it. `axis` is 1 for an upright side."""
    return (across, along) if axis else (along, across)


def _seats(board: BoardPicture, labels: Sequence[Label], size: float) -> list[list[_Seat]]:
    """The labels of each side, chosen greedily.

    Each label takes the shortest leader on a line that is still free, and shuns a side that is full.
    """
    seats: list[list[_Seat]] = [[] for _ in _SIDES]
    room = np.array([board.width, board.width, board.height, board.height], float)
    taken = np.zeros((len(_SIDES), int(max(board.width, board.height)) + 2), bool)
    for label in labels:
        width, height = label.extent(size)
        needs = np.array([width, width, height, height]) + _SPACE * size
        if not len(label.anchors):
            seats[_BOTTOM].append(_Seat(board.width, label, None))
            continue
        x, y = label.anchors.T
        along = np.array([x, x, y, y])
        cost = np.array([y, board.height - y, x, board.width - x], float)  # by side and anchor: the leader's length
        if board.width > board.height:
            cost[_LEFT:] += 2 * width  # a wider picture would shrink on a screen
        overflow = np.maximum(needs - room, 0)[:, None]
        cost[:_LEFT] += overflow[:_LEFT] * 3
        cost[_LEFT:] += overflow[_LEFT:] * 8
        is_taken = np.take_along_axis(taken, along.astype(int), axis=1)
        cost += is_taken * (board.width + board.height)
        cost += np.abs(along - along.mean(axis=1, keepdims=True)) / 100  # of equals, the anchor nearest the middle
        side, index = divmod(int(cost.argmin()), len(x))
        seats[side].append(_Seat(along[side, index], label, (x[index], y[index])))
        # From opposite sides, two leaders on one line would look like one.
        taken[[side, _OPPOSITE[side]], int(along[side, index])] = True
        room[side] -= needs[side]
    return seats


def _spread(wanted: Sequence[float], lengths: Array) -> Array:
    """Centres for intervals of these lengths, in this order and not overlapping, as near as can be to those wanted.

    Take the centres of the intervals packed end to end. They do not overlap as long as their shifts from there never
    decrease, so the least-squares answer is an isotonic regression.
    """
    from scipy.optimize import isotonic_regression

    packed = np.cumsum(lengths) - lengths / 2
    centres: Array = packed + isotonic_regression(wanted - packed).x if len(lengths) else packed
    return centres


def _leader(route: Sequence[tuple[float, float]], label: Label, size: float) -> list[Item]:
    """A leader along three points: at its label, on the board's border, and the anchor, which gets a dot."""
    outside, inside = ((*start, *end) for start, end in pairwise(route))
    dot = Badge(*route[-1], 0.14, 0.14, 0.07, label.stroke, label.stroke, 0.04)
    return [
        Segments([outside], label.stroke, size / 14),
        Segments([inside], label.stroke, min(size / 14, _LEADER)),
        dot,
    ]


def _framed(label: Label, middle: tuple[float, float], size: float) -> Iterator[Item]:
    """The frame and the text of a label."""
    x, y = middle
    width, height = label.extent(size)
    size *= label.scale
    yield Badge(x, y, width, height, size * (0.75 if label.is_round else 0.15), label.fill, label.stroke, size / 7)
    offsets = (np.arange(len(label.lines)) - (len(label.lines) - 1) / 2) * _LINE_HEIGHT * size
    for line, offset in zip(label.lines, offsets):
        # A sign that the font lacks stands alone, or the PNG converter would change the font of the whole line.
        pieces = re.split("( [∨∧⊕] )", line)
        widths = np.array([text_width(piece, size) for piece in pieces])
        centres = x - widths.sum() / 2 + widths.cumsum() - widths / 2
        yield Texts([(centre, y + offset) for centre in centres], list(map(str.strip, pieces)), size, bold=True)
