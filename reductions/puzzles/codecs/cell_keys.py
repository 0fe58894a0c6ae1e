"""Two-way maps between a board's layers and its *keys*: the one number that pzprjs keeps for each cell.

A key is -1 for nothing, and -2 for `?`.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from reductions.puzzles.board.planes import Layers
from reductions.rules.views import NO_CLUE
from reductions.support.grid import Array


class Keys:
    """The simplest map, and the base of the others: the keys are the layer `clues`, as it is."""

    largest: int | None = None  # the largest clue, if there is a limit
    hole: int | None = None  # the key of a hole, if the board can have them
    surplus = 0  # how many more rows and columns the keys have than the board

    def of(self, layers: Mapping[str, Array]) -> Array:
        """The keys of a board."""
        return layers["clues"]

    def layers(self, keys: Array) -> Layers:
        """The inverse of `of`."""
        return {"clues": keys}


class VertexKeys(Keys):
    """Keys for clues that stand on vertices."""

    surplus = 1


class KeysAndHoles(Keys):
    """Keys for the layers `clues` and `blocks`, where a block has the key `hole`."""

    def __init__(self, hole: int, largest: int | None = None) -> None:
        self.hole = hole
        self.largest = largest

    def of(self, layers: Mapping[str, Array]) -> Array:
        return np.where(layers["blocks"], self.hole or 0, layers["clues"])

    def layers(self, keys: Array) -> Layers:
        return {"clues": np.where(keys == self.hole, NO_CLUE, keys), "blocks": keys == self.hole}


class SymbolKeys(Keys):
    """Keys for the layer `symbols`. The digits up to `largest` are their own keys, `no_number` is -2 and `empty` -1."""

    def __init__(self, largest: int, no_number: str, empty: str) -> None:
        self.largest = largest
        # A key is an index into this, and so the negative ones count from its end.
        self._symbols = np.array([*map(str, range(largest + 1)), no_number, empty])

    def of(self, layers: Mapping[str, Array]) -> Array:
        keys: Array = (layers["symbols"][..., None] == self._symbols).argmax(axis=2)
        return np.where(keys >= len(self._symbols) - 2, keys - len(self._symbols), keys)

    def layers(self, keys: Array) -> Layers:
        return {"symbols": self._symbols[keys]}


CLUES = Keys()
