"""Labels round a board. They stand in its margins, and their leaders are marks, which run between the clues."""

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

_LEADER = 0.06  # the most that it is wide on the board
_TOP, _BOTTOM, _LEFT, _RIGHT = _SIDES = range(4)
_LINE_HEIGHT = 1.25  # all of these are shares of the type size
_SPACE = 0.35  # between two labels
_GAP = 1.4  # between the board and its labels


class Label(NamedTuple):
    tag: str
    lines: Sequence[str]
    anchors: Array  # points where lanes meet, as x and y, at any of which the leader may end; or none
    stroke: str = INK
    fill: str = PAPER
    is_round: bool = False
    scale: float = 1

    def extent(self, size: float) -> tuple[float, float]:
        size *= self.scale
        width = max(text_width(line, size) for line in self.lines) + 0.6 * size
        return width, size * (_LINE_HEIGHT * len(self.lines) + 0.35)


class _Seat(NamedTuple):
    along: float  # where the leader leaves the board
    label: Label
    anchor: tuple[float, float] | None


def with_labels(board: BoardPicture, labels: Sequence[Label], size: float, gap: float = _GAP) -> Drawing:
    """`size` is that of the type."""
    seats = _seats(board, labels, size)
    items: list[Item] = []
    leaders: list[Item] = []
    low = np.full(2, -board.margin, float)
    high = np.array([board.width, board.height]) - low
    for side in _LEFT, _RIGHT, _TOP, _BOTTOM:  # the rows come last, and clear the columns
        axis = int(side in (_LEFT, _RIGHT))  # along which the labels follow each other
        outwards = -1 if side in (_TOP, _LEFT) else 1
        border = (0 if outwards < 0 else (board.height, board.width)[axis]) + outwards * board.margin
        base = (low if outwards < 0 else high)[1 - axis] + outwards * gap * size
        row = sorted(seats[side], key=lambda seat: seat.along)
        extents = np.array([seat.label.extent(size) for seat in row]).reshape(-1, 2)
        centres = _spread([seat.along for seat in row], extents[:, axis] + _SPACE * size)
        for (along, label, anchor), extent, centre in zip(row, extents, centres):
            middle = _point(centre, base + outwards * extent[1 - axis] / 2, axis)
            reach = max(extent[axis] / 2 - size * 0.8, 0)
            route = [_point(np.clip(along, centre - reach, centre + reach), base, axis), _point(along, border, axis)]
            if anchor:
                leaders.append(Group(label.tag, [Group("leader", _leader([*route, anchor], label, size))]))
            items.append(Group(label.tag, [Group("label", list(_framed(label, middle, size)))]))
            low, high = np.minimum(low, middle - extent / 2), np.maximum(high, middle + extent / 2)
    whole = Drawing(board.width, board.height, [*board.marked(leaders).items(), Group("labels", items)])
    left, top = (-low).tolist()
    width, height = (high - low).tolist()
    return Drawing(width, height, [Placed(whole, [(left, top)])])


def _point(along: float, across: float, axis: int) -> tuple[float, float]:
    return (across, along) if axis else (along, across)


def _seats(board: BoardPicture, labels: Sequence[Label], size: float) -> list[list[_Seat]]:
    """Each label takes the shortest leader on a line that is still free, and shuns a side that is full."""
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
        cost = np.array([y, board.height - y, x, board.width - x], float)
        cost[_LEFT:] += 2 * width * (board.width > board.height)  # a wide picture would shrink on a screen
        overflow = np.maximum(needs - room, 0)[:, None]
        cost[:_LEFT] += overflow[:_LEFT] * 3
        cost[_LEFT:] += overflow[_LEFT:] * 8
        cost += np.take_along_axis(taken, along.astype(int), axis=1) * (board.width + board.height)
        cost += np.abs(along - along.mean(axis=1, keepdims=True)) / 100
        side, index = divmod(int(cost.argmin()), len(x))
        seats[side].append(_Seat(along[side, index], label, (x[index], y[index])))
        taken[[side, side ^ 1], int(along[side, index])] = True  # from opposite sides, two leaders would look like one
        room[side] -= needs[side]
    return seats


def _spread(wanted: Sequence[float], lengths: Array) -> Array:
    """Centres in this order, as near to those wanted as the lengths allow."""
    from scipy.optimize import isotonic_regression

    packed = np.cumsum(lengths) - lengths / 2
    centres: Array = packed + isotonic_regression(wanted - packed).x if len(lengths) else packed
    return centres


def _leader(route: Sequence[tuple[float, float]], label: Label, size: float) -> list[Item]:
    outside, inside = ((*start, *end) for start, end in pairwise(route))
    dot = Badge(*route[-1], 0.14, 0.14, 0.07, label.stroke, label.stroke, 0.04)
    return [
        Segments([outside], label.stroke, size / 14),
        Segments([inside], label.stroke, min(size / 14, _LEADER)),
        dot,
    ]


def _framed(label: Label, middle: tuple[float, float], size: float) -> Iterator[Item]:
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
