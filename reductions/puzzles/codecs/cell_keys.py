"""Two-way maps between a board's layers and the one number that pzprjs keeps for each cell: -1 for none, -2 for `?`."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from reductions.puzzles.board.planes import Layers
from reductions.rules.views import NO_CLUE
from reductions.support.grid import Array


class Keys:
    """The plane `clues`, as it is."""

    largest: int | None = None
    hole: int | None = None
    surplus = 0  # of rows and columns over the board's

    def of(self, layers: Mapping[str, Array]) -> Array:
        return layers["clues"]

    def layers(self, keys: Array) -> Layers:
        return {"clues": keys}


class VertexKeys(Keys):
    surplus = 1


class KeysAndHoles(Keys):
    def __init__(self, hole: int, largest: int | None = None) -> None:
        self.hole = hole
        self.largest = largest

    def of(self, layers: Mapping[str, Array]) -> Array:
        return np.where(layers["blocks"], self.hole or 0, layers["clues"])

    def layers(self, keys: Array) -> Layers:
        return {"clues": np.where(keys == self.hole, NO_CLUE, keys), "blocks": keys == self.hole}


class SymbolKeys(Keys):
    """The digits up to `largest` stand for themselves."""

    def __init__(self, largest: int, no_number: str, empty: str) -> None:
        self.largest = largest
        self._symbols = np.array([*map(str, range(largest + 1)), no_number, empty])

    def of(self, layers: Mapping[str, Array]) -> Array:
        keys: Array = (layers["symbols"][..., None] == self._symbols).argmax(axis=2)
        return np.where(keys >= len(self._symbols) - 2, keys - len(self._symbols), keys)

    def layers(self, keys: Array) -> Layers:
        return {"symbols": self._symbols[keys]}


CLUES = Keys()
