"""Pastes square tiles into a board, and their fillings into its solution. Each kind of tile adds the rest."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from gadgets.tiles import (
    BLANK,
    NO_CLUE,
    SIDES,
    Array,
    Picture,
    Tile,
    TileError,
    TileSet,
    characters,
    picture_of,
    port_state,
)

Planes = dict[str, Array]
"""Part of a board, as one integer for each cell under each of the names that the rules read."""
_STATES = 2 ** len(SIDES)


def paste(blocks: Sequence[Array] | Array, index: Array) -> Array:
    """The picture in which square (r, c) shows `blocks[index[r, c]]`."""
    stack = np.asarray(blocks)
    (height, width), pitch = index.shape, stack.shape[1]
    board = np.empty((height, pitch, width, pitch), stack.dtype)
    for row in range(pitch):
        board[:, row] = stack[:, row][index]
    return board.reshape(height * pitch, width * pitch)


def shaded(picture: Picture) -> Array:
    return np.array(characters(picture) == ord("#"), np.uint8)


def clue_numbers(picture: Picture) -> Array:
    """The numbers of a picture of digits and dots."""
    chars = characters(picture)
    return np.where(chars == ord("."), NO_CLUE, chars.astype(np.int8) - ord("0")).astype(np.int8)


class Stamper(ABC):
    """Assembles one tile set. A grid of relation codes says which tile stands on each square."""

    contract: ClassVar[str] = "symmetric"
    alphabet: str  # the characters of a picture
    filling_alphabet: str = ".#"
    symmetries: ClassVar[tuple[str, ...]] = ()
    overlap: ClassVar[int] = 0  # lines that a picture shares with the next tile
    origin: int = 0  # the row and column of the board at which the first tile starts

    def __init__(self, tiles: TileSet) -> None:
        self.set = tiles
        self.pitch = tiles.pitch
        self._marks: dict[str, tuple[Array, Array]] = {}
        if tiles.contract != self.contract:
            raise TileError(f"{tiles.puzzle} tiles have the contract {self.contract!r}")
        if extra := set(tiles.symmetries) - set(self.symmetries):
            raise TileError(f"{min(extra)!r} is not a symmetry of {tiles.puzzle} tiles")
        size = self.pitch + self.overlap
        for tile in tiles.listed:
            if (len(tile.picture), len(tile.picture[0])) != (size, size):
                raise TileError(f"tile {tile.label}: at pitch {self.pitch} a picture is {size} by {size}")
        for tile in (*tiles.listed, *tiles.pieces.values()):
            stray = set("".join(tile.picture)) - set(self.alphabet)
            stray |= {char for filling in tile.fillings for char in "".join(filling)} - set(self.filling_alphabet)
            if stray:
                raise TileError(f"tile {tile.label}: {min(stray)!r} has no meaning in a {tiles.puzzle} tile")
        if BLANK not in tiles.tiles:
            raise TileError("the set has no blank: a tile without ports")

    @property
    def clue_alphabet(self) -> str:
        """The characters among which a search with a pattern chooses."""
        return self.alphabet

    def numbers(self, key: str, count: int) -> list[tuple[int, ...]]:
        """A setting that holds groups of `count` numbers, such as `0,0 0,1`."""
        groups = [word.split(",") for word in self.set.settings.get(key, "").split()]
        if not groups or any(len(g) != count or not all(n.isdigit() and len(n) < 4 for n in g) for g in groups):
            raise TileError(f"the header needs {key!r}, with groups of {count} numbers joined by commas")
        return [tuple(map(int, group)) for group in groups]

    @abstractmethod
    def shape(self, height: int, width: int) -> tuple[int, int]:
        """The size in cells of a board of so many squares."""

    @abstractmethod
    def planes(self, codes: Array) -> Planes:
        """The whole board."""

    def shown(self, tile: Tile, row: int) -> Array:
        """What a solution shows of a filling, from the square's top left corner. It may overlap the next squares."""
        return shaded(tile.fillings[row])

    def filling(self, tile: Tile, cells: Array) -> Picture:
        """The filling that shows as these cells."""
        return picture_of(np.where(cells, ord("#"), ord(".")))

    def answer(self, tile: Tile, row: int) -> Array:
        """The part of a solution that lies on a tile's own square."""
        return self.shown(tile, row)[: self.pitch, : self.pitch]

    def corner(self, row: int, column: int) -> tuple[int, int]:
        """The top left cell of a square."""
        return self.origin + row * self.pitch, self.origin + column * self.pitch

    def window(self, row: int, column: int) -> tuple[slice, slice]:
        """The cells of the board on which a square's filling shows."""
        top, left = self.corner(row, column)
        size = self.pitch + self.overlap
        return slice(top, top + size), slice(left, left + size)

    def finish(self, pasted: Array) -> Array:
        """Complete the pasted fillings to a solution of the whole board."""
        return pasted

    def used(self, codes: Array) -> tuple[list[Tile], Array]:
        """The tiles that occur, and each square's index among them."""
        found, index = np.unique(codes, return_inverse=True)
        return [self.set.tiles[code] for code in found.tolist()], index.reshape(codes.shape)

    def solution(self, codes: Array, states: Array) -> Array:
        """The solution with these port states. Where a tile forbids its state, the result breaks a rule."""
        found, index = np.unique(codes.astype(np.int64) * _STATES + states, return_inverse=True)
        blocks = [self.painted(self.set.tiles[key // _STATES], key % _STATES) for key in found.tolist()]
        return self.finish(paste(blocks, index.reshape(codes.shape)))

    def painted(self, tile: Tile, state: int) -> Array:
        """The filling of the nearest row, with each port's own cells as the state has them."""
        distances = [(port_state(tile.ports, row) ^ state).bit_count() for row in tile.rows]
        block = self.answer(tile, distances.index(min(distances)))
        for side in tile.ports if min(distances) else ():
            if side not in self._marks:
                self._marks[side] = self.port_marks(side)
            mask, patterns = self._marks[side]
            block = np.where(mask, patterns[state >> SIDES.index(side) & 1], block)
        return block

    def port_marks(self, side: str) -> tuple[Array, Array]:
        """The cells of a square that show the port on one side in every tile, and the square for 0 and for 1."""
        answers: tuple[list[Array], list[Array]] = [], []
        for tile in self.set.tiles.values():
            for index, row in enumerate(tile.rows if side in tile.ports and tile.fillings else ()):
                answers[row[tile.ports.index(side)]].append(self.answer(tile, index))
        zeros, ones = (np.array(found or answers[0] + answers[1]) for found in answers)
        mask = (zeros == zeros[0]).all(axis=0) & (ones == ones[0]).all(axis=0) & (zeros[0] != ones[0])
        return mask, np.array([zeros[0], ones[0]])

    def read(self, cells: Array, tile: Tile, rows: Array, columns: Array) -> Array:
        """The port states that a solution shows on squares with this tile. Trust only their E and S ports."""
        answers = np.array([self.shown(tile, row) for row in range(len(tile.rows))])
        down, across = np.nonzero((answers != answers[0]).any(axis=0))
        top, left = self.origin + rows[:, None] * self.pitch, self.origin + columns[:, None] * self.pitch
        errors = (cells[top + down, left + across][:, None] != answers[:, down, across]).sum(axis=2)
        states: Array = np.array([port_state(tile.ports, row) for row in tile.rows])[errors.argmin(axis=1)]
        return states
