"""Norinori and LITS tiles, for Theorems 1 and 2 of Biro and Schmidt. The tiles are new.

In a picture, the cells with one letter form a region.
"""

from __future__ import annotations

from string import ascii_letters

import numpy as np

from gadgets.stamping import Stamper, paste, shaded
from gadgets.tiles import SIDES, Array, Picture, Tile, TileError, TileSet, characters

NORINORI_SETS = ("norinori", "norinori8")
LITS_SETS = ("lits",)
_LETTERS = 128  # region numbers set aside for each square


def _numbered(tiles: list[Tile], index: Array, pitch: int) -> Array:
    """Pasted pictures in which each square's letters have numbers of their own."""
    regions = paste([characters(tile.picture).astype(np.int32) for tile in tiles], index)
    height, width = index.shape
    squares = np.arange(index.size, dtype=np.int32).reshape(height, 1, width, 1)
    regions.reshape(height, pitch, width, pitch)[...] += squares * _LETTERS
    return regions


class NorinoriStamper(Stamper):
    """A port is a region that spans the seam, with both its shaded cells on one side."""

    contract = "reading-order"
    alphabet = ascii_letters

    def __init__(self, tiles: TileSet) -> None:
        super().__init__(tiles)
        (row, column), last = self.numbers("port", 2)[0], self.pitch - 1
        self.port_cells = {"N": (0, column), "E": (row, last), "S": (last, column), "W": (row, 0)}
        self.wall = [(r, c) for r, c in self.numbers("wall", 2)]
        if max(row, column, *map(max, self.wall)) > last:
            raise TileError("the port and wall cells must lie within a tile")
        if set(tiles.pieces) != {"right", "bottom", "corner"}:
            raise TileError("the frame needs the pieces right, bottom and corner")
        self.margin = depth, breadth = characters(tiles.pieces["corner"].picture).shape
        for name, shape in ("right", (self.pitch, breadth)), ("bottom", (depth, self.pitch)):
            if characters(tiles.pieces[name].picture).shape != shape or max(shape) > self.pitch:
                raise TileError(f"piece {name} must be {shape[0]} by {shape[1]}, and no larger than a tile")

    def shape(self, height: int, width: int) -> tuple[int, int]:
        return height * self.pitch + self.margin[0], width * self.pitch + self.margin[1]

    def board(self, codes: Array) -> dict[str, Array]:
        tiles, index = self.used(codes)
        regions = _numbered(tiles, index, self.pitch)
        merged = np.arange(codes.size * _LETTERS, dtype=np.int32)
        for side, (up, left) in ("N", (1, 0)), ("W", (0, 1)):
            rows, columns = np.nonzero(codes >> 16 + SIDES.index(side) & 1)
            r, c = rows * self.pitch + self.port_cells[side][0], columns * self.pitch + self.port_cells[side][1]
            merged[regions[r, c]] = regions[r - up, c - left]
        frame = {name: characters(piece.picture).astype(np.int32) for name, piece in self.set.pieces.items()}
        return {"regions": self._framed(merged[regions], frame, len(merged), _LETTERS)}

    def finish(self, pasted: Array) -> Array:
        return self._framed(pasted, {name: shaded(piece.fillings[0]) for name, piece in self.set.pieces.items()})

    def _framed(self, inside: Array, frame: dict[str, Array], start: int = 0, stride: int = 0) -> Array:
        height, width = (size // self.pitch for size in inside.shape)
        pieces = [frame["right"]] * height + [frame["bottom"]] * width + [frame["corner"]]
        pieces = [piece + start + number * stride for number, piece in enumerate(pieces)]
        return np.block([[inside, np.vstack(pieces[:height])], [np.hstack(pieces[height:])]])


class LitsStamper(Stamper):
    """The regions E and S are ports. Dots join into faces, each of which must link up one pendant, `*`."""

    alphabet = ascii_letters + ".*"
    origin = 1

    def shape(self, height: int, width: int) -> tuple[int, int]:
        return height * self.pitch + 2, width * self.pitch + 2

    def board(self, codes: Array) -> dict[str, Array]:
        tiles, index = self.used(codes)
        regions = _numbered(tiles, index, self.pitch)
        regions[regions % _LETTERS == ord(".")] = 0
        for strip in self._border_strips(regions):
            strip[strip % _LETTERS == ord("*")] = 0
        # Each patch of one number is a region, so the zeros fall apart into the faces.
        return {"regions": np.pad(regions, 1)}

    def answer(self, tile: Tile, row: int) -> Array:
        """The pendant and its face's tetromino are marked with a 2, for `finish` to find."""
        marked: Array = shaded(tile.fillings[row]) << np.isin(characters(tile.picture), list(b".*"))
        return marked

    def finish(self, pasted: Array) -> Array:
        for strip in self._border_strips(pasted):
            strip[strip == 2] = 0
        return np.pad(pasted > 0, 1)

    def _border_strips(self, cells: Array) -> tuple[Array, Array]:
        """All faces on the border are one region, so of the last row and column only the corner keeps its pendant."""
        return cells[-self.pitch :, : -self.pitch], cells[: -self.pitch, -self.pitch :]


def regions_of(picture: Picture) -> dict[str, set[tuple[int, int]]]:
    regions: dict[str, set[tuple[int, int]]] = {}
    for r, row in enumerate(picture):
        for c, letter in enumerate(row):
            regions.setdefault(letter, set()).add((r, c))
    return regions
