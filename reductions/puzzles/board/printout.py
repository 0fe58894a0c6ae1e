"""A board as it would be printed. Its planes fill a printout in, and `formats/pictures` draws it."""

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
    """How a symbol, or a mark, is drawn: a background, and on it a text or an icon.

    Args:
        fill: the colour of the background, as `#rrggbb`; or none.
        ink: the colour of the text or the icon.
        text: up to four words, which share the cell.
        icon: one of `ICONS`, or none.

    Raises:
        TypeError: if a colour is malformed, or the icon is unknown.
    """

    fill: str = ""
    ink: str = "#111111"
    text: str = ""
    icon: str = ""

    def __post_init__(self) -> None:
        colours = [self.fill, self.ink] if self.fill else [self.ink]
        for colour in colours:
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
"""Each look that has been asked for its number."""


class Printout(NamedTuple):
    """What each printed cell shows, the header of sums included. An array has `NOTHING` where it shows nothing."""

    fill: Array  # SHADED or BLOCK; or MARGIN, where there is no cell, but a vertex and the edges from it
    right: Array  # 1 for a thick line on that side; so too the next three
    below: Array
    left: Array
    top: Array
    clue: Array  # a given number
    corner: Array  # a room's number
    across: Array  # the two sums on a block
    down: Array
    digit: Array  # of the answer
    symbol: Array  # the `Look.number` of a given symbol
    mark: Array  # that of the answer's mark
    vertex: Array  # that of what stands on the cell's top left vertex

    @classmethod
    def empty(cls, height: int, width: int, largest: int) -> Printout:
        """A printout with room for numbers up to `largest`."""
        kind = np.int8 if max(largest, 2 * len(LOOKS)) < 128 else np.int32
        return cls(*np.full((len(cls._fields), height, width), NOTHING, kind))

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of cells, without the margin."""
        height, width = self.fill.shape
        margin_rows = int((self.fill[-1] == MARGIN).all())
        margin_columns = int((self.fill[:, -1] == MARGIN).all())
        return height - margin_rows, width - margin_columns

    def cropped(self, top: int, left: int, height: int, width: int) -> Printout:
        """A rectangle of the printout. It shares the arrays, so drawing on it draws on this one."""
        return Printout(*(layer[top : top + height, left : left + width] for layer in self))

    def wall_off(self, regions: Array) -> None:
        """Draw a thick line between any two neighbours with different numbers."""
        height, width = regions.shape
        self.right[:height, : width - 1][regions[:, 1:] != regions[:, :-1]] = 1
        self.below[: height - 1, :width][regions[1:] != regions[:-1]] = 1
