"""The icons that a symbol or a mark can have, each on one cell."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, partial

from reductions.formats.pictures.drawing import INK, PAPER, Badge, Drawing, Item, Polygon, Rects, Segments
from reductions.puzzles.board.printout import TRIANGLES


def _disc(x: float, y: float, radius: float, fill: str, stroke: str) -> Badge:
    return Badge(x, y, 2 * radius, 2 * radius, radius, fill, stroke, 0.05)


def _on_circle(radius: float, turns: float) -> tuple[float, float]:
    """A point at `radius` from the cell's centre, so many turns clockwise from the top."""
    return 0.5 + radius * math.sin(turns * math.tau), 0.5 - radius * math.cos(turns * math.tau)


def _bulb(ink: str) -> list[Item]:
    return [Badge(0.5, 0.74, 0.22, 0.2, 0.04, INK, INK, 0.05), _disc(0.5, 0.42, 0.27, ink, INK)]


def _dot(ink: str) -> list[Item]:
    return [_disc(0.5, 0.5, 0.28, ink, ink)]


def _flag(ink: str) -> list[Item]:
    pole = Segments([(0.3, 0.17, 0.3, 0.84)], INK, 0.06)  # on the left, or it would look like a 1
    return [Polygon([(0.3, 0.14), (0.3, 0.62), (0.84, 0.38)], ink), pole]


def _mine(ink: str) -> list[Item]:
    spikes = [(*_on_circle(0.31, eighths / 8), *_on_circle(-0.31, eighths / 8)) for eighths in range(4)]
    return [
        Segments(spikes, ink, 0.06),
        Segments([(0.495, 0.5, 0.505, 0.5)], ink, 0.43),
        Rects([(0.39, 0.39, 0.1, 0.1)], PAPER),
    ]


def _star(ink: str) -> list[Item]:
    return [Polygon([_on_circle(0.16 if tenths % 2 else 0.4, tenths / 10) for tenths in range(10)], ink)]


def _triangle(corner: int, ink: str) -> list[Item]:
    """The half of a cell that has one of its corners, counted clockwise from the top left."""
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    return [Polygon([corners[(corner + 1) % 4], corners[corner], corners[corner - 1]], ink)]


_SHAPES: dict[str, Callable[[str], list[Item]]] = {
    "bulb": _bulb,
    "dot": _dot,
    "flag": _flag,
    "mine": _mine,
    "star": _star,
}
_SHAPES |= {name: partial(_triangle, corner) for corner, name in enumerate(TRIANGLES)}


@cache
def icon(name: str, ink: str) -> Drawing:
    """The drawing of one of `printout.ICONS` in a colour. It is cached, so it must not be changed."""
    return Drawing(1, 1, _SHAPES[name](ink))
