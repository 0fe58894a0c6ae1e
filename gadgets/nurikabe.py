"""Nurikabe tiles with clues 1 and 2, for Theorems 1 to 3 of Holzer, Klein and Kutrib. The tiles are new.

A 2 is a domino with a choice of direction, and a port is a 2 on the line that two tiles share.
"""

from __future__ import annotations

import numpy as np

from gadgets.stamping import Stamper, paste, shaded
from gadgets.tiles import NO_CLUE, Array, Picture, Tile, TileError, TileSet, characters

SETS = ("nurikabe12", "nurikabe18", "nurikabe32_pools")


def clues_of(picture: Picture) -> Array:
    chars = characters(picture)
    return np.where(chars == ord("."), NO_CLUE, chars.astype(np.int8) - ord("0")).astype(np.int8)


class NurikabeStamper(Stamper):
    alphabet = ".12"
    symmetries = ("transpose", "mirror")
    optional_rules = frozenset({"connected", "no-2x2"})
    overlap = 1
    origin = 1

    def __init__(self, tiles: TileSet) -> None:
        super().__init__(tiles)
        if tiles.settings.get("port") not in ("through", "along"):
            raise TileError("the header needs 'port through' or 'port along'")
        if self.pitch % 2 or self.pitch < 4:
            raise TileError("the pitch must be even and at least 4, to fit the frame")

    def shape(self, height: int, width: int) -> tuple[int, int]:
        return height * self.pitch + 3, width * self.pitch + 3

    def board(self, codes: Array) -> dict[str, Array]:
        tiles, index = self.used(codes)
        return {"clues": _framed(paste([clues_of(tile.picture)[:-1, :-1] for tile in tiles], index), NO_CLUE, 1)}

    def shown(self, tile: Tile, row: int) -> Array:
        return shaded(tile.fillings[row])  # an E or S port may lie wholly on the shared line

    def finish(self, pasted: Array) -> Array:
        return _framed(pasted, 1, 0)


def _framed(inside: Array, sea: int, island: int) -> Array:
    """Add the last shared line, which is all sea, and a ring with a 1 on every second cell."""
    board = np.pad(inside, (1, 2), constant_values=sea)
    board[[0, -1], ::2] = board[::2, [0, -1]] = island
    return board
