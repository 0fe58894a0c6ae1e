"""What a rule can read. A board offers planes, each with one integer for each cell, and an answer does too."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reductions.grid import Array
from reductions.rules.expressions import DOWN, EVERYWHERE, LEFT, RIGHT, UP, Groups, Mask, Node, Number, Step, node

NO_CLUE = -1
QUESTION_MARK = -2
_INNER_WALLS = {RIGHT: "wall_right", DOWN: "wall_below"}


class Reading(NamedTuple):
    """The detail of a `given` node. `of` must treat each cell alone, so that it can be applied to a list of values."""

    plane: str
    of: Callable[[Array], Array]

    def is_absent(self, planes: Container[str]) -> bool:
        """Few boards have inner walls, and no tile has. All others leave those planes out, and they are read as 0."""
        return self.plane in _INNER_WALLS.values() and self.plane not in planes

    def read(self, planes: Mapping[str, Array], shape: tuple[int, ...]) -> Array:
        return np.broadcast_to(False, shape) if self.is_absent(planes) else self.of(planes[self.plane])


@dataclass(frozen=True)
class _Among:
    values: tuple[int, ...]

    def __call__(self, plane: Array) -> Array:
        return np.isin(plane, self.values)


def _is_true(plane: Array) -> Array:
    return plane.astype(bool, copy=False)


def _is_number(plane: Array) -> Array:
    return plane >= 0


def _number(plane: Array) -> Array:
    return np.maximum(plane, 0)


def _is_digit(plane: Array) -> Array:
    return (plane >= ord("0")) & (plane <= ord("9"))


def _digit(plane: Array) -> Array:
    return np.where(_is_digit(plane), plane - ord("0"), 0)


def _given(plane: str, of: Callable[[Array], Array]) -> Node:
    return node("given", detail=Reading(plane, of))


class Clues(NamedTuple):
    """Numbers that stand on some of the cells."""

    given: Mask
    value: Number  # 0 where none is given

    def differ_from(self, count: Number) -> Mask:
        """The cells whose clue is not the count."""
        return self.given & (count != self.value)


REGIONS = Groups(Mask(_given("joined_right", _is_true)), Mask(_given("joined_below", _is_true)))


class Grid:
    """The board as a rule sees it. `board["#*"]` marks the cells that hold one of these symbols."""

    def __init__(self, layers: tuple[str, ...], symbols: str = "") -> None:
        self._layers = layers
        self._symbols = symbols

    def _require(self, layer: str) -> None:
        if layer not in self._layers:
            raise TypeError(f"this board has no {layer}; it consists of {' and '.join(self._layers)}")

    def _numbers(self, layer: str) -> Clues:
        self._require(layer)
        return Clues(Mask(_given(layer, _is_number)), Number(_given(layer, _number)))

    def __getitem__(self, symbols: str) -> Mask:
        self._require("symbols")
        for symbol in symbols:
            if symbol not in self._symbols:
                raise TypeError(f"{symbol!r} is not one of the puzzle's symbols, {' '.join(self._symbols)}")
        return Mask(_given("symbols", _Among(tuple(sorted(map(ord, symbols))))))

    @property
    def clues(self) -> Clues:
        """The numbers on the cells. Among symbols, these are the digits."""
        if "symbols" in self._layers:
            return Clues(Mask(_given("symbols", _is_digit)), Number(_given("symbols", _digit)))
        return self._numbers("clues")

    @property
    def question_marks(self) -> Mask:
        self._require("clues")
        return Mask(_given("clues", _Among((QUESTION_MARK,))))

    @property
    def total(self) -> Clues:
        """A number for the whole board, on each of its cells."""
        return Clues(EVERYWHERE, Number(_given("total", _number)))

    @property
    def whole(self) -> Groups:
        return Groups(EVERYWHERE, EVERYWHERE)

    @property
    def regions(self) -> Groups:
        self._require("regions")
        return REGIONS

    def joined(self, side: Step) -> Mask:
        """Whether a cell and its neighbour on a side are in one region, with no wall between them."""
        forwards = (abs(side[0]), abs(side[1]))
        wall = Mask(_given(_INNER_WALLS[forwards], _is_true))
        return self.regions.together(side) & ~(wall if side == forwards else wall.at(side))

    @property
    def blocks(self) -> Mask:
        self._require("blocks")
        return Mask(_given("blocks", _is_true))

    def runs(self) -> list[Run]:
        """The lines between blocks, across and then down, each with the sum that is written before it."""
        white = ~self.blocks
        runs = []
        for layer, cells, before in ("across", white.across(), LEFT), ("down", white.down(), UP):
            written = self._numbers(layer)
            first = white & ~white.at(before)
            runs.append(Run(cells, Clues(cells.any(first & written.given), cells.largest(written.value.where(first)))))
        return runs


class Run(NamedTuple):
    """The runs of one direction. Each cell knows the sum of its own run."""

    cells: Groups
    sum: Clues


@dataclass(frozen=True, eq=False)
class Walls:
    """An answer that is drawn on edges. The frame and the rims of holes count as walls."""

    right: Mask
    below: Mask

    def areas(self) -> Groups:
        return Groups(~self.right, ~self.below)

    def count(self) -> Number:
        """The walls round each cell."""
        above = ~(~self.below).at(UP)
        left = ~(~self.right).at(LEFT)
        return above + self.right + self.below + left

    def inside(self, areas: Groups) -> Mask:
        """The cells whose wall on the right, or below, has the same area on both sides."""
        return self.right & areas.together(RIGHT) | self.below & areas.together(DOWN)


def answer_plane(name: str) -> Node:
    return node("answer", detail=name)


def plane_as_number(name: str) -> Node:
    return _given(name, np.asarray)
