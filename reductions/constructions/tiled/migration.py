"""Stamps the retired set `lits`, so that reductions saved with it still decode. `gadgets/migration.py` reads it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from gadgets.pictures import characters
from gadgets.tiles import TileSet
from reductions.puzzles.board.planes import Layers
from reductions.puzzles.board.puzzle import Puzzle
from reductions.support.grid import Array
from reductions.tiles.stamper import Stamper, paste

_LETTERS = 128  # region numbers set aside for each square


class FacesStamper(Stamper):
    """Stamps LITS tiles whose regions run on from tile to tile.

    In a picture, a letter is a region. Dots join across the seams into *faces*, each of which must link up one
    pendant, `*`.
    """

    unprovable = "regions that run on from tile to tile have no bound, so no window holds them"

    @staticmethod
    def stamps(tiles: TileSet) -> bool:
        """Whether a set is of this kind."""
        return (tiles.puzzle, tiles.planes) == ("lits", ("faces",))

    def __init__(self, kind: type[Puzzle], tiles: TileSet) -> None:
        super().__init__(kind, replace(tiles, planes=()))
        self.tiles = tiles

    def _letters(self, codes: Array) -> tuple[Array, Array]:
        """The letter of each cell, and the mask of the cells that go to the outer face.

        All faces on the border are one, which keeps only the pendant in the corner.
        """
        tiles, index = self.used(codes)
        letters = paste([characters(tile.picture) for tile in tiles], index)
        on_border = np.zeros(letters.shape, bool)
        on_border[-self.pitch :, : -self.pitch] = True  # the last row of squares, but for the corner
        on_border[: -self.pitch, -self.pitch :] = True  # and the last column
        return letters, on_border & np.isin(letters, list(b".*"))

    def layers(self, codes: Array) -> Layers:
        letters, in_outer_face = self._letters(codes)
        squares = np.kron(np.arange(codes.size).reshape(codes.shape), np.ones((self.pitch, self.pitch), int))
        regions = np.where(in_outer_face | (letters == ord(".")), 0, letters + _LETTERS * squares)
        return {"regions": np.pad(regions, 1)}

    def solution(self, codes: Array, states: Array) -> Array:
        cells = super().solution(codes, states)
        _, in_outer_face = self._letters(codes)
        cells[1:-1, 1:-1][in_outer_face] = 0
        return cells
