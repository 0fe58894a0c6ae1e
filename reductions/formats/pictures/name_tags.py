"""Short names that stand on their gadgets, where nothing is printed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reductions.formats.pictures.board_picture import BoardPicture
from reductions.formats.pictures.drawing import (
    INK,
    PAPER,
    Badge,
    Drawing,
    Group,
    Item,
    Placed,
    Polygon,
    Rects,
    Segments,
    Texts,
    paler,
    text_width,
)
from reductions.formats.pictures.margins import Label
from reductions.formats.pictures.printed_board import is_dark
from reductions.support.grid import Array

_SCALES = (1, 0.85, 0.7, 0.55)  # of the type, in the order in which they are tried
_FINE = 4  # pixels along the side of a cell, in the raster on which room is looked for
_SLACK = 0.1  # of a pixel, by which a shape may reach into one and leave it free
_CAPITAL = 0.74  # the height of a capital letter, as a share of the type size
_GAP = 0.15  # round a tag, both sides together
_TEXT_WIDTH = 0.9  # of the most that a text may take


class Area(NamedTuple):
    """Cells of the printed board: a mask, and where its top left corner lies."""

    x: int
    y: int
    mask: Array


def _bounds(items: Iterable[Item]) -> Iterator[Array]:
    """The bounding boxes of some items: arrays with a row of left, top, right and bottom for each shape."""
    for item in items:
        match item:
            case Rects(boxes):
                yield np.reshape(boxes, (-1, 2, 2)).cumsum(axis=1).reshape(-1, 4)
            case Segments(segments, _, width):
                ends = np.reshape(segments, (-1, 2, 2))
                yield np.c_[ends.min(axis=1) - width / 2, ends.max(axis=1) + width / 2]
            case Texts(points, words, size):
                half = np.array([_TEXT_WIDTH * text_width(max(words, key=len), size), _CAPITAL * size]) / 2
                yield np.c_[np.subtract(points, half), np.add(points, half)]
            case Badge(x, y, width, height):
                yield np.array([[x - width / 2, y - height / 2, x + width / 2, y + height / 2]])
            case Polygon(corners):
                yield np.r_[np.min(corners, axis=0), np.max(corners, axis=0)][None]
            case Group(_, inner):
                yield from _bounds(inner)
            case Placed(drawing, points, scale):
                for boxes in _bounds(drawing.items):
                    yield (np.tile(np.reshape(points, (-1, 1, 2)), 2) + scale * boxes).reshape(-1, 4)


def _only(items: Iterable[Item], is_wanted: Callable[[Item], bool]) -> Iterator[Item]:
    """The shapes that are wanted, at any depth, still placed where they were."""
    for item in items:
        if isinstance(item, Placed):
            yield item._replace(drawing=Drawing(0, 0, list(_only(item.drawing.items, is_wanted))))
        elif isinstance(item, Group):
            yield from _only(item.items, is_wanted)
        elif is_wanted(item):
            yield item


def _is_dark_fill(item: Item) -> bool:
    return isinstance(item, Rects) and is_dark(item.fill)


def _is_a_line(item: Item) -> bool:
    """Whether an item is an opaque line, and not a band through which a name can be read."""
    return isinstance(item, Segments) and item.opacity == 1


def _covered(items: Iterable[Item], board: BoardPicture) -> Array:
    """For each pixel of the board, whether the bounding box of some shape reaches into it.

    This is a difference array in two dimensions: each box is noted at its corners, and prefix sums fill it in.
    """
    size = _FINE * np.array([board.width, board.height])
    differences = np.zeros(size[::-1] + 1, np.uint8)  # few shapes overlap, so the sums may wrap round
    for boxes in _bounds(items):
        left, top = np.floor(_FINE * boxes[:, :2] + _SLACK).clip(0, size).astype(int).T
        right, bottom = np.ceil(_FINE * boxes[:, 2:] - _SLACK).clip(0, size).astype(int).T
        np.add.at(differences, (np.r_[top, bottom], np.r_[left, right]), 1)
        np.subtract.at(differences, (np.r_[top, bottom], np.r_[right, left]), 1)
    differences.cumsum(axis=0, out=differences)
    differences.cumsum(axis=1, out=differences)
    covered: Array = differences[:-1, :-1] > 0
    return covered


def _all_within(mask: Array, height: int, width: int) -> Array:
    """Erosion: for each box of this size, by its top left corner, whether the mask is true throughout it."""
    strips = sliding_window_view(mask, height, axis=0).all(axis=-1)
    return np.asarray(sliding_window_view(strips, width, axis=1).all(axis=-1))


class NameTags:
    """Finds room for names on a board, one after another, and collects their shapes in `items`.

    The type is from `size` down to `least`. A tag has no frame, so the shade of the cells under it stays in view.
    """

    def __init__(self, board: BoardPicture, size: float, least: float) -> None:
        self.sizes = [size * scale for scale in _SCALES if size * scale >= min(least, size)]
        self.is_free = ~_covered([*board.printed, *_only(board.marks, _is_a_line)], board)
        self.is_dark = _covered(_only(board.ground, _is_dark_fill), board)
        self.items: list[Item] = []

    def place(self, label: Label, area: Area) -> bool:
        """Write a label of one line in an area, and say whether there was room.

        It gets the largest type that fits, as near to the top left as it can, wholly on light cells or wholly on dark.
        """
        own = area.mask.repeat(_FINE, axis=0).repeat(_FINE, axis=1)
        top, left = _FINE * area.y, _FINE * area.x
        window = np.s_[top : top + own.shape[0], left : left + own.shape[1]]
        free, dark = self.is_free[window], self.is_dark[window]
        (text,) = label.lines
        for size in (label.scale * size for size in self.sizes):
            width = math.ceil(_FINE * (_TEXT_WIDTH * text_width(text, size) + _GAP))
            height = math.ceil(_FINE * (_CAPITAL * size + _GAP))
            if height > own.shape[0] or width > own.shape[1]:
                continue
            on_light, on_dark = (_all_within(own & free & ground, height, width) for ground in (~dark, dark))
            corners = np.argwhere(on_light | on_dark)
            if len(corners):
                row, column = corners[corners.sum(axis=1).argmin()].tolist()
                free[row : row + height, column : column + width] = False
                middle = (left + column + width / 2) / _FINE, (top + row + height / 2) / _FINE
                on_black = PAPER if label.stroke == INK else paler(label.stroke, 0.5)
                name = Texts([middle], [text], size, on_black if on_dark[row, column] else label.stroke, bold=True)
                self.items.append(Group(label.tag, [Group("label tag", [name])]))
                return True
        return False
