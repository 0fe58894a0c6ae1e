"""Norinori and LITS tiles, for Theorems 1 and 2 of Biro and Schmidt. The tiles are new.

In a picture, the cells with one letter form a region.
"""

from __future__ import annotations

from string import ascii_letters

import numpy as np

from gadgets.blocks import BlockStamper
from gadgets.stamping import Planes, Stamper, paste, shaded
from gadgets.tiles import Array, Picture, Tile, TileError, TileSet, characters

_LETTERS = 128  # region numbers set aside for each square
_LOOSE = 2  # in a pasted LITS answer: a shaded cell of a pendant or of its face


def _joins(picture: Picture) -> Planes:
    """Which cells have the letter of the cell to their right, and of the one below."""
    letters = np.pad(characters(picture), (0, 1))
    return {
        "joined_right": letters[:-1, :-1] == letters[:-1, 1:],
        "joined_below": letters[:-1, :-1] == letters[1:, :-1],
    }


class RegionStamper(BlockStamper):
    """A port is a region that spans the seam at one edge. Pieces close the board on the right and below.

    A corner that is a tile wider takes the place of the last bottom piece too.
    """

    contract = "reading-order"
    alphabet = ascii_letters

    def __init__(self, tiles: TileSet) -> None:
        super().__init__(tiles)
        row, column = self.numbers("port", 2)[0]
        last = self.pitch - 1
        if max(row, column) > last:
            raise TileError("the port cells must lie within a tile")
        self.port_cells = {"N": (0, column), "E": (row, last), "S": (last, column), "W": (row, 0)}
        if set(tiles.pieces) != {"right", "bottom", "corner"}:
            raise TileError("the frame needs the pieces right, bottom and corner")
        depth = len(tiles.pieces["bottom"].picture)
        breadth = len(tiles.pieces["right"].picture[0])
        self._wide_corner = len(tiles.pieces["corner"].picture[0]) > self.pitch
        corner = depth, breadth + self.pitch if self._wide_corner else breadth
        for name, shape in ("right", (self.pitch, breadth)), ("bottom", (depth, self.pitch)), ("corner", corner):
            if characters(tiles.pieces[name].picture).shape != shape or max(depth, breadth) > self.pitch:
                raise TileError(f"piece {name} must be {shape[0]} by {shape[1]}, in a frame no thicker than a tile")

    def block(self, tile: Tile) -> Planes:
        planes = _joins(tile.picture)
        planes["joined_right"][self.port_cells["E"]] = "E" in tile.ports
        planes["joined_below"][self.port_cells["S"]] = "S" in tile.ports
        return planes

    def frame(self) -> Planes:
        pieces = {name: _joins(piece.picture) for name, piece in self.set.pieces.items()}
        return {plane: self._round_blank({name: pieces[name][plane] for name in pieces}) for plane in pieces["corner"]}

    def frame_answer(self) -> Array:
        return self._round_blank({name: shaded(piece.fillings[0]) for name, piece in self.set.pieces.items()})

    def early_bottom(self) -> tuple[Planes, Array] | None:
        bottom = self.set.pieces["bottom"]
        if not self._wide_corner:
            return None
        return _joins(bottom.picture), shaded(bottom.fillings[0] if bottom.fillings else bottom.picture)

    def _round_blank(self, pieces: dict[str, Array]) -> Array:
        blank = np.zeros((self.pitch, self.pitch), pieces["corner"].dtype)
        below = [pieces["corner"]] if self._wide_corner else [pieces["bottom"], pieces["corner"]]
        return np.block([[blank, pieces["right"]], below])


class LitsStamper(Stamper):
    """For saved reductions with the retired set `lits`, which nothing proves.

    The regions E and S are ports. Dots join into faces, each of which must link up one pendant, `*`.
    """

    alphabet = ascii_letters + ".*"
    origin = 1

    def shape(self, height: int, width: int) -> tuple[int, int]:
        return height * self.pitch + 2, width * self.pitch + 2

    def planes(self, codes: Array) -> Planes:
        tiles, index = self.used(codes)
        regions = paste([characters(tile.picture).astype(np.int32) for tile in tiles], index)
        height, width = index.shape
        squares = np.arange(index.size, dtype=np.int32).reshape(height, 1, width, 1)
        regions.reshape(height, self.pitch, width, self.pitch)[...] += squares * _LETTERS
        regions[regions % _LETTERS == ord(".")] = 0
        for strip in self._border_strips(regions):
            strip[strip % _LETTERS == ord("*")] = 0
        # Each patch of one number is a region, so the zeros fall apart into the faces.
        return {"regions": np.pad(regions, 1)}

    def answer(self, tile: Tile, row: int) -> Array:
        """The pendant and its face's tetromino are told apart, for `finish` to find."""
        cells = shaded(tile.fillings[row])
        return np.where(np.isin(characters(tile.picture), list(b".*")), cells * _LOOSE, cells)

    def finish(self, pasted: Array) -> Array:
        for strip in self._border_strips(pasted):
            strip[strip == _LOOSE] = 0
        return np.pad(pasted > 0, 1)

    def _border_strips(self, cells: Array) -> tuple[Array, Array]:
        """All faces on the border are one region, so of the last row and column only the corner keeps its pendant."""
        return cells[-self.pitch :, : -self.pitch], cells[: -self.pitch, -self.pitch :]


def lits_stamper(tiles: TileSet) -> Stamper:
    return LitsStamper(tiles) if tiles.contract == LitsStamper.contract else RegionStamper(tiles)
