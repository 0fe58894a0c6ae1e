"""The white cells of a Kakuro tile, and its runs as tables of digit sets. This serves the tile search."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from gadgets.kakuro.seam_runs import Link
from gadgets.pictures import Picture, cells_with, drawn
from reductions.support.grid import Cell

Table = dict[int, int]
"""For the digits that a run holds so far, the digits that may come next. Digit d is the bit 1 << d."""


@cache
def digit_sets(length: int, total: int) -> tuple[int, ...]:
    """The sets of different digits that can fill a run, as masks.

    >>> [bin(digits) for digits in digit_sets(length=2, total=5)]
    ['0b10010', '0b1100']
    """
    return tuple(sum(1 << d for d in digits) for digits in combinations(range(1, 10), length) if sum(digits) == total)


@cache
def table_of(sets: tuple[int, ...]) -> Table:
    """The table of a run that must end up with one of these sets of digits."""
    table = {0: 0}
    for digits in sets:
        used = digits
        while True:  # through every subset
            table[used] = table.get(used, 0) | (digits & ~used)
            if not used:
                break
            used = (used - 1) & digits
    return table


class TileRun(NamedTuple):
    """A run as far as it lies in one tile. A *link* is a run that crosses the seam."""

    cells: list[int]  # as indices into the shape's white cells
    side: str = ""  # for the tile's part of a link
    link: Link | None = None


class TileShape:
    """The white cells of a tile and their runs, apart from any digits.

    Attributes:
        white: in reading order.
        runs: those across, and then those down.
        runs_of: for each white cell, the indices of its run across and its run down.
    """

    def __init__(self, picture: Picture, ports: str, links: Sequence[Link]) -> None:
        self.ports = ports
        self.pitch = len(picture)
        self.white = sorted(cells_with(picture, "123456789"))
        index = {cell: i for i, cell in enumerate(self.white)}
        self.runs: list[TileRun] = []
        self.runs_of: list[list[int]] = [[] for _ in self.white]
        for (dr, dc), near, far in ((0, 1), "W", "E"), ((1, 0), "N", "S"):
            for r, c in self.white:
                if (r - dr, c - dc) in index:
                    continue
                cells = [(r, c)]
                while (cells[-1][0] + dr, cells[-1][1] + dc) in index:
                    cells.append((cells[-1][0] + dr, cells[-1][1] + dc))
                line, start, end = (r, c, cells[-1][1]) if dc else (c, r, cells[-1][0])
                if start == 0:
                    side = near
                elif end == self.pitch - 1:
                    side = far
                else:
                    side = ""
                link = None
                if side and side in ports:
                    link = next((link for link in links if link.line == line), None)
                for cell in cells:
                    self.runs_of[index[cell]].append(len(self.runs))
                self.runs.append(TileRun([index[cell] for cell in cells], side if link else "", link))

    def picture(self, digits: Sequence[int]) -> Picture:
        written: dict[Cell, int] = dict(zip(self.white, digits))
        return drawn(self.pitch, self.pitch, lambda cell: str(written.get(cell, "#")))


@cache
def link_sets(link: Link, side: str) -> tuple[int, ...]:
    """What the tile's part of a link may hold. Beyond E and S lies anything; before N and W, a legal sum."""
    totals = range(link.total) if side in "ES" else (link.sum_for_0, link.sum_for_1)
    pairs = [
        (before, after)
        for total in totals
        for before in digit_sets(link.before, total)
        for after in digit_sets(link.after, link.total - total)
        if not before & after
    ]
    return tuple(sorted({after if side in "NW" else before for before, after in pairs}))
