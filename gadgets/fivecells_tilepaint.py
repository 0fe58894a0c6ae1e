"""Five Cells tiles, which are new, and the Tilepaint row of a triple from section 3.2 of Iwamoto and Ide."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_letters

import numpy as np

from gadgets.stamping import Stamper, paste
from gadgets.tiles import NO_CLUE, Array, Picture, Tile, TileError, TileSet, characters

FIVECELLS_SETS = ("fivecells",)
WALL_RIGHT, WALL_BELOW = 1, 2


def wall_counts(picture: Picture) -> Array:
    chars = characters(picture)
    return np.where(chars == ord("."), NO_CLUE, chars.astype(np.int8) - ord("0")).astype(np.int8)


class FiveCellsStamper(Stamper):
    """A filling gives each block a letter. A port is 1 when the two middle edges of its side have no wall."""

    alphabet = ".01234"
    filling_alphabet = ascii_letters
    symmetries = ("rotate",)

    def __init__(self, tiles: TileSet) -> None:
        super().__init__(tiles)
        if self.pitch != 10:
            raise TileError("the Five Cells seam is made for pitch 10")

    def shape(self, height: int, width: int) -> tuple[int, int]:
        return height * self.pitch, width * self.pitch

    def board(self, codes: Array) -> dict[str, Array]:
        tiles, index = self.used(codes)
        clues = paste([wall_counts(tile.picture) for tile in tiles], index)
        return {"clues": clues, "blocks": np.zeros(clues.shape, bool)}

    def answer(self, tile: Tile, row: int) -> Array:
        blocks = np.pad(characters(tile.fillings[row]), (0, 1))
        right, below = blocks[:-1, :-1] != blocks[:-1, 1:], blocks[:-1, :-1] != blocks[1:, :-1]
        values, middle = dict(zip(tile.ports, tile.rows[row])), slice(self.pitch // 2 - 1, self.pitch // 2 + 1)
        right[middle, -1], below[-1, middle] = not values.get("E"), not values.get("S")
        walls: Array = (right * WALL_RIGHT | below * WALL_BELOW).astype(np.uint8)
        return walls

    def finish(self, pasted: Array) -> Array:
        pasted[:, -1] &= WALL_BELOW  # the frame is not part of an answer
        pasted[-1] &= WALL_RIGHT
        return pasted


def triple_row(size: int, triple: Sequence[int]) -> list[int]:
    """The lengths of a row's eight tiles. Its sum is 3: the three single cells, or else the last tile."""
    x, y, z = triple
    return [x + 3, 1, size - x + y + 3, 1, size - y + z + 3, 1, size - z + 4, 3]


def triple_column_sums(size: int, triples: int) -> list[int]:
    """Each element is covered once, and all but `size` of the triples are left out."""
    elements = [NO_CLUE] * 4 + [1] * size
    return elements * 3 + [NO_CLUE] * 4 + [max(triples - size, 0)] * 3
