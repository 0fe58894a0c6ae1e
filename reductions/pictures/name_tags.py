"""Short names that stand on their gadgets, where they hide the least."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reductions.grid import Array
from reductions.pictures.drawing import Group, Item
from reductions.pictures.margins import Label, framed

_SCALES = (1, 0.85, 0.7)
_FINE = 2  # places that are tried along the side of a cell
_LEAST_SHARE = 0.6  # of a tag that lies on its own gadget
_TAKEN = 1000  # beside this, hiding a cell of the signal is cheap


class Area(NamedTuple):
    """Cells of the printed board: a mask, and where its top left corner lies."""

    x: int
    y: int
    mask: Array


class _Place(NamedTuple):
    hidden: float
    scale: float
    top: int
    left: int
    height: int
    width: int


class NameTags:
    """`weights` says for each printed cell how bad it is to hide it."""

    def __init__(self, weights: Array, size: float) -> None:
        self.size = size
        self.weights = weights.astype(np.int16).repeat(_FINE, axis=0).repeat(_FINE, axis=1)
        self.items: list[Item] = []

    def _places(self, label: Label, area: Area) -> Iterator[_Place]:
        """The best for each size of type, from the largest."""
        for scale in _SCALES:
            width, height = (math.ceil(_FINE * it * scale - 0.25) for it in label.extent(self.size))
            top, left = max(_FINE * area.y - height, 0), max(_FINE * area.x - width, 0)
            own = area.mask.repeat(_FINE, axis=0).repeat(_FINE, axis=1)
            own = np.pad(own, [(_FINE * area.y - top, height), (_FINE * area.x - left, width)])
            weights = self.weights[top : top + own.shape[0], left : left + own.shape[1]]
            if weights.shape[0] < height or weights.shape[1] < width:
                continue
            hidden = _sums(weights, height, width)
            share = _sums(own[: weights.shape[0], : weights.shape[1]], height, width) / (height * width)
            cost = np.where(share >= _LEAST_SHARE, hidden + (1 - share) / 2, np.inf)
            row, column = divmod(int(cost.argmin()), cost.shape[1])
            if cost[row, column] < _TAKEN:
                yield _Place(hidden[row, column], scale, top + row, left + column, height, width)

    def place(self, label: Label, area: Area, may_hide: bool) -> bool:
        """Says whether there was room."""
        best = min(self._places(label, area), key=lambda it: it.hidden, default=None)
        if best is None or (best.hidden and not may_hide):
            return False
        self.weights[best.top : best.top + best.height, best.left : best.left + best.width] = _TAKEN
        middle = (best.left + best.width / 2) / _FINE, (best.top + best.height / 2) / _FINE
        self.items.append(Group(label.tag, [Group("label tag", list(framed(label, middle, self.size * best.scale)))]))
        return True


def _sums(values: Array, height: int, width: int) -> Array:
    """Over each box of that size."""
    strips = sliding_window_view(values, height, axis=0).sum(axis=-1)
    sums: Array = sliding_window_view(strips, width, axis=1).sum(axis=-1)
    return sums
