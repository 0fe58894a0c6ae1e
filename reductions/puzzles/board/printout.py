"""A board as it would be printed. Its planes fill a printout in, and `pictures` draws it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reductions.support.grid import Array

NOTHING = -1
SHADED, BLOCK, MARGIN = 1, 2, 3
TRIANGLES = ("triangle-nw", "triangle-ne", "triangle-se", "triangle-sw")
ICONS = ("bulb", "dot", "flag", "mine", "star", *TRIANGLES)


@dataclass(frozen=True, order=True)
class Look:
    """How a symbol, or a mark, is drawn: a background, and on it a text or an icon. Colours are like `#rrggbb`."""

    fill: str = ""
    ink: str = "#111111"
    text: str = ""
    icon: str = ""

    def __post_init__(self) -> None:
        for colour in self.fill or self.ink, self.ink:
            if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
                raise TypeError(f"a colour is like '#0072b2', unlike {colour!r}")
        if self.icon and self.icon not in ICONS:
            raise TypeError(f"{self.icon!r} is not one of the icons {', '.join(ICONS)}")

    @property
    def number(self) -> int:
        """What stands for this look on a printout: its index in `LOOKS`."""
        if self not in LOOKS:
            LOOKS.append(self)
        return LOOKS.index(self)


LOOKS: list[Look] = []


class Printout(NamedTuple):
    """What each printed cell shows, the header of sums included."""

    fill: Array  # SHADED or BLOCK; or MARGIN, where there is no cell, but a vertex and the edges from it
    right: Array  # 1 for a thick line
    below: Array
    left: Array
    top: Array
    clue: Array
    corner: Array  # a room's number
    across: Array
    down: Array
    digit: Array
    symbol: Array  # a look's number
    mark: Array
    vertex: Array

    @classmethod
    def empty(cls, height: int, width: int, largest: int) -> Printout:
        """A printout with room for numbers up to `largest`."""
        kind = np.int8 if max(largest, 2 * len(LOOKS)) < 128 else np.int32
        return cls(*np.full((len(cls._fields), height, width), NOTHING, kind))

    @property
    def shape(self) -> tuple[int, int]:
        """In cells."""
        height, width = self.fill.shape
        return height - int((self.fill[-1] == MARGIN).all()), width - int((self.fill[:, -1] == MARGIN).all())

    def cropped(self, top: int, left: int, height: int, width: int) -> Printout:
        return Printout(*(layer[top : top + height, left : left + width] for layer in self))

    def wall_off(self, regions: Array) -> None:
        """Draw a thick line between any two neighbours with different numbers."""
        height, width = regions.shape
        self.right[:height, : width - 1][regions[:, 1:] != regions[:, :-1]] = 1
        self.below[: height - 1, :width][regions[1:] != regions[:-1]] = 1
