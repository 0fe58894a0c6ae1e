"""What given planes and answers share: values on some sites, and a picture in characters that shows them.

A picture has a word for each cell. A *doubled* one has a word for each vertex and each edge too:

    +---+        1 2        a wall or a line is | or -, and a dot is nothing
    |1.2|        . .
    +-+.|
    |.|.|
    +-+-+
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from reductions.rules.expressions import CELL
from reductions.rules.sites import Site
from reductions.support.errors import InputError, quoted
from reductions.support.grid import Array

Planes = dict[str, Array]
"""Part of a board as the rules read it: arrays of integers, by name."""

EMPTY = "."
LINE_SIGNS = {EMPTY: 0, "|": 1, "-": 1}


class Domain:
    sites: Mapping[str, Site]  # of each of the arrays that the rules read
    signs: Mapping[str, int]
    other_words: ClassVar[int | None] = None  # their value, if they are allowed

    @property
    def on_edges(self) -> bool:
        return all(sum(site) % 2 for site in self.sites.values())

    @property
    def on_cells(self) -> bool:
        return set(self.sites.values()) == {CELL}

    def value(self, word: str) -> int | None:
        return self.signs.get(word, self.other_words)

    def word(self, value: int) -> str:
        return next((sign for sign, meaning in self.signs.items() if meaning == value), str(value))

    def read(self, words: Array, doubled: bool) -> Planes:
        """The arrays that a picture shows."""
        planes = {}
        for name, site in self.sites.items():
            found, index = np.unique(shown := _at(site, words, doubled), return_inverse=True)
            values = list(map(self.value, found.tolist()))
            if None in values:
                raise InputError(f"{quoted(found.tolist()[values.index(None)])} has no meaning there")
            table = np.array(values)
            planes[name] = table.astype(np.int8 if table.max() < 128 else np.int32)[index].reshape(shown.shape)
        return planes

    def write(self, planes: Mapping[str, Array], words: Array, doubled: bool) -> None:
        """Put some arrays into a picture, which keeps what it has where they are empty."""
        for name, site in self.sites.items():
            shown = _at(site, words, doubled)
            for place, value in np.ndenumerate(planes[name][: shown.shape[0], : shown.shape[1]]):
                if (word := self.word(int(value))) != EMPTY:
                    shown[place] = "-" if word == "|" and site[1] % 2 else word
        if self.on_edges:
            is_wall = np.isin(words, ["|", "-"])
            joints = np.array(list(".-|+"))[joint_kinds(is_wall[1::2, ::2], is_wall[::2, 1::2])]
            words[::2, ::2] = np.where(words[::2, ::2] == EMPTY, joints, words[::2, ::2])


def joint_kinds(upright: Array, level: Array) -> Array:
    """For each vertex: 0 if no wall meets it, 1 if only level walls do, 2 if only upright ones, and 3 if both.

    The two masks have the edges of the frame too, so `upright` has a column more than the board, and `level` a row.
    """
    beside = np.pad(level, ((0, 0), (1, 1)))
    above_or_below = np.pad(upright, ((1, 1), (0, 0)))
    has_level = beside[:, 1:] | beside[:, :-1]
    has_upright = above_or_below[1:] | above_or_below[:-1]
    kinds: Array = has_level + np.uint8(2) * has_upright
    return kinds


def _at(site: Site, words: Array, doubled: bool) -> Array:
    return words[site[0] :: 2, site[1] :: 2] if doubled else words
