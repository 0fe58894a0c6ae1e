"""Kakuro tiles with short runs, for Theorem 1 of Ruepp and Holzer. The tiles are new.

A picture shows one filling, whose digits give the sums. A port is two runs that cross the seam.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gadgets.stamping import Stamper, paste
from gadgets.tiles import NO_CLUE, SIDES, Array, Picture, Tile, TileError, TileSet, characters

SETS = ("kakuro4", "kakuro3")


class Link(NamedTuple):
    """A run across a seam. `before` and `after` count its cells in the west (north) and east (south) tile."""

    line: int
    total: int
    before: int
    after: int
    sum_for_0: int  # of the cells before the seam
    sum_for_1: int


def digits_of(picture: Picture) -> Array:
    chars = characters(picture)
    return np.where(chars == ord("#"), 0, chars - ord("0")).astype(np.uint8)


class KakuroStamper(Stamper):
    contract = "reading-order"
    alphabet = filling_alphabet = "#123456789"
    symmetries = ("transpose",)

    def __init__(self, tiles: TileSet) -> None:
        super().__init__(tiles)
        self.links = [Link(*numbers) for numbers in self.numbers("links", 6)]
        self.longest = self.numbers("longest", 1)[0][0]
        for link in self.links:
            inside = link.line < self.pitch and max(link.before, link.after) < self.pitch
            if not inside or min(link.before, link.after) != 1 or link.total > 45:
                raise TileError("a link must lie within the tiles, with a single cell on one side of the seam")

    def shape(self, height: int, width: int) -> tuple[int, int]:
        return height * self.pitch, width * self.pitch

    def board(self, codes: Array) -> dict[str, Array]:
        tiles, index = self.used(codes)
        digits = np.pad(paste([digits_of(tile.picture) for tile in tiles], index), (1, 0))  # the header
        across = self._sums(digits, codes >> 16 + SIDES.index("E") & 1)
        down = self._sums(digits.T, codes.T >> 16 + SIDES.index("S") & 1).T
        return {"blocks": digits[1:, 1:] == 0, "across": across, "down": down}

    def _sums(self, digits: Array, linked: Array) -> Array:
        """The sum of each run to the right, on the black cell before it."""
        sums, running = np.zeros(digits.shape, np.int8), digits[:, 1:] > 0
        for offset in range(1, min(self.longest, digits.shape[1] - 1) + 1):
            running = running[:, : digits.shape[1] - offset] & (digits[:, offset:] > 0)
            sums[:, :-offset] += (digits[:, offset:] * running).view(np.int8)
        sums[(digits > 0) | (sums == 0)] = NO_CLUE
        rows, columns = np.nonzero(linked)
        for link in self.links:  # the two pictures at a seam may show different values, so their digits do not count
            sums[1 + rows * self.pitch + link.line, (columns + 1) * self.pitch - link.before] = link.total
        return sums

    def answer(self, tile: Tile, row: int) -> Array:
        return digits_of(tile.fillings[row])
