"""The runs that cross the seam, and the sums of a tile that is given by one of its fillings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gadgets.pictures import Array, Picture, TileError, picture_of, side_by_side, words_of
from gadgets.tiles import TileSet


class Link(NamedTuple):
    """A run across a seam. `before` and `after` count its cells in the west (north) and east (south) tile."""

    line: int  # its row or column in a tile
    total: int
    before: int
    after: int
    sum_for_0: int  # of the cells before the seam
    sum_for_1: int


def links_of(tiles: TileSet) -> list[Link]:
    """The links of each port, from the set's header. Raises `TileError` if they are missing or do not fit."""
    links = [Link(*numbers) for numbers in tiles.numbers("links", len(Link._fields))]
    for link in links:
        if max(link.line, link.before, link.after) >= tiles.pitch or min(link.before, link.after) != 1:
            raise TileError("a link must lie within the tiles, with a single cell on one side of the seam")
    return links


def with_sums(digits: Picture, ports: str, links: Sequence[Link]) -> Picture:
    """The picture of the tile that has this filling: its blocks, its sums across, and its sums down."""
    words = words_of(digits)
    across = _sums(digits, "W" in ports, "E" in ports, links)
    down = _sums(picture_of(words.T), "N" in ports, "S" in ports, links).T
    return side_by_side(map(picture_of, [np.where(words == "#", "#", "."), across, down]))


def _sums(lines: Picture, linked_before: bool, linked_after: bool, links: Sequence[Link]) -> Array:
    """The sum of each run along the lines, on its first cell. A link's sum stands in the earlier tile."""
    sums = np.full((len(lines), len(lines)), ".", "U4")
    for index, line in enumerate(lines):
        for run in re.finditer("[1-9]+", line):
            sums[index, run.start()] = sum(map(int, run[0]))
    for link in links:
        if linked_before:
            sums[link.line, 0] = "."
        if linked_after:
            sums[link.line, -link.before] = link.total
    return sums
