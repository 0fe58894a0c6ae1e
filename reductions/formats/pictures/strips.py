"""Culling: drops what lies outside a level strip of a drawing, so that a large PNG can be made strip by strip."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from reductions.formats.pictures.drawing import Drawing, Group, Item, Placed, Texts

_OVERHANG = 1  # by which a line or a letter may stick out of what holds it


def near_strip(drawing: Drawing, top: float, bottom: float) -> Drawing:
    """A drawing that looks the same between two heights. Texts and repeated drawings far from there are left out."""
    return replace(drawing, items=list(_between(drawing.items, top, bottom)))


def _between(items: Iterable[Item], top: float, bottom: float) -> Iterator[Item]:
    for item in items:
        match item:
            case Group():
                yield item._replace(items=list(_between(item.items, top, bottom)))
            case Placed(drawing, points, scale) if np.size(points) == 2:  # one copy
                y = np.ravel(points)[1]
                inner = _between(drawing.items, (top - y) / scale, (bottom - y) / scale)
                yield item._replace(drawing=replace(drawing, items=list(inner)))
            case Placed(drawing, points, scale):
                points = np.reshape(points, (-1, 2))
                tops = points[:, 1] - _OVERHANG * scale
                bottoms = points[:, 1] + (drawing.height + _OVERHANG) * scale
                is_near = (bottoms > top) & (tops < bottom)
                if is_near.any():
                    yield item._replace(points=points[is_near])
            case Texts(points, words, size):
                points = np.reshape(points, (-1, 2))
                is_near = (points[:, 1] + size > top) & (points[:, 1] - size < bottom)
                if is_near.any():
                    yield item._replace(points=points[is_near], words=list(compress(words, is_near)))
            case _:
                yield item
