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
_JOINT_SIGNS = ".-|+"  # in the order of `joint_kinds`


class Domain:
    """The base of given planes and of answers: where their values lie, and the words for them in a picture."""

    sites: Mapping[str, Site]  # by the name of each array that the rules read, where its values lie
    signs: Mapping[str, int]  # the value that each word stands for
    other_words: ClassVar[int | None] = None  # the value of any other word; None refuses them

    @property
    def on_edges(self) -> bool:
        return all(sum(site) % 2 for site in self.sites.values())

    @property
    def on_cells(self) -> bool:
        return set(self.sites.values()) == {CELL}

    def value(self, word: str) -> int | None:
        """The value that a word stands for, or None if it has no meaning here."""
        return self.signs.get(word, self.other_words)

    def word(self, value: int) -> str:
        """The first sign for a value, or else its digits."""
        return next((sign for sign, meaning in self.signs.items() if meaning == value), str(value))

    def read(self, words: Array, doubled: bool) -> Planes:
        """The arrays that a picture shows."""
        planes = {}
        for name, site in self.sites.items():
            shown = _at(site, words, doubled)
            found, index = np.unique(shown, return_inverse=True)
            values = list(map(self.value, found.tolist()))
            if None in values:
                meaningless = found.tolist()[values.index(None)]
                raise InputError(f"{quoted(meaningless)} has no meaning there")
            table = np.array(values)
            table = table.astype(np.int8 if table.max() < 128 else np.int32)
            planes[name] = table[index].reshape(shown.shape)
        return planes

    def write(self, planes: Mapping[str, Array], words: Array, doubled: bool) -> None:
        """Put some arrays into a picture, which keeps what it has where they are empty."""
        for name, site in self.sites.items():
            shown = _at(site, words, doubled)
            is_level = site[1] % 2 == 1
            for place, value in np.ndenumerate(planes[name][: shown.shape[0], : shown.shape[1]]):
                if (word := self.word(int(value))) != EMPTY:
                    shown[place] = "-" if word == "|" and is_level else word
        if self.on_edges:
            is_wall = np.isin(words, ["|", "-"])
            kinds = joint_kinds(upright=is_wall[1::2, ::2], level=is_wall[::2, 1::2])
            joints = np.array(list(_JOINT_SIGNS))[kinds]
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
    """The words of a picture that lie on a site, as a view that can be written to."""
    return words[site[0] :: 2, site[1] :: 2] if doubled else words
