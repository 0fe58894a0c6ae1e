"""What a rule can read. A board offers planes, each with one integer for each cell, and an answer does too."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from reductions.rules.expressions import (
    CELL,
    DOWN,
    EVERYWHERE,
    LEFT,
    RIGHT,
    UP,
    VERTEX,
    Groups,
    Mask,
    Node,
    Number,
    Offset,
    hop,
    node,
)
from reductions.support.grid import Array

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


def numbers(plane: str) -> Clues:
    return Clues(Mask(_given(plane, _is_number)), Number(_given(plane, _number)))


def flags(plane: str) -> Mask:
    return Mask(_given(plane, _is_true))


def among(plane: str, values: Iterable[int]) -> Mask:
    return Mask(_given(plane, _Among(tuple(sorted(values)))))


@dataclass(frozen=True)
class Alphabet:
    """A plane of symbols. `plane["#*"]` marks where one of these stands."""

    plane: str
    symbols: str

    def __getitem__(self, symbols: str) -> Mask:
        for symbol in set(symbols) - set(self.symbols):
            raise TypeError(f"{symbol!r} is not one of the puzzle's symbols, {' '.join(self.symbols)}")
        return among(self.plane, map(ord, symbols))

    @property
    def digits(self) -> Clues:
        return Clues(Mask(_given(self.plane, _is_digit)), Number(_given(self.plane, _digit)))


REGIONS = Groups(flags("joined_right"), flags("joined_below"))


class Grid:
    """The board as a rule sees it. Each of its planes is an attribute, and `board["#*"]` looks among its `symbols`."""

    clues: Clues
    total: Clues
    question_marks: Mask
    blocks: Mask
    regions: Groups
    symbols: Alphabet

    def __init__(self, views: Mapping[str, object]) -> None:
        vars(self).update(views)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this board has no {name}; it has {', '.join(vars(self))}")

    def __getitem__(self, symbols: str) -> Mask:
        return self.symbols[symbols]

    @property
    def whole(self) -> Groups:
        return Groups(EVERYWHERE, EVERYWHERE)

    def joined(self, side: Offset) -> Mask:
        """Whether a cell and its neighbour on a side are in one region, with no wall between them."""
        forwards = (abs(side[0]), abs(side[1]))
        wall = flags(_INNER_WALLS[forwards])
        return self.regions.together(side) & ~(wall if side == forwards else wall.at(side))

    def runs(self) -> list[Run]:
        """The lines between blocks, across and then down, each with the sum that is written before it."""
        white = ~self.blocks
        runs = []
        for written, cells, before in (self.across, white.across(), LEFT), (self.down, white.down(), UP):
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


@dataclass(frozen=True, eq=False)
class Lines:
    """An answer that is drawn on any edges, those of the border too."""

    _left: Mask
    _top: Mask

    def side(self, side: Offset) -> Mask:
        """For each cell, whether it has a line on this side."""
        return hop(self._left if side[1] else self._top, (max(side[0], 0), max(side[1], 0)), CELL)

    def arm(self, side: Offset) -> Mask:
        """For each vertex, whether a line leaves it in this direction."""
        return hop(self._top if side[1] else self._left, (min(side[0], 0), min(side[1], 0)), VERTEX)

    def count(self) -> Number:
        """The lines round each cell."""
        return self.side(UP) + self.side(RIGHT) + self.side(DOWN) + self.side(LEFT)

    def degree(self) -> Number:
        """The lines that meet at each vertex."""
        return self.arm(UP) + self.arm(RIGHT) + self.arm(DOWN) + self.arm(LEFT)

    def not_one_loop(self) -> Mask:
        """The cells at a fork, at a dead end, or at lines apart from the longest; all cells if there is no line."""
        forks = (self.degree() != 0) & (self.degree() != 2)
        return Mask(node("loop", forks.node, self._left.node, self._top.node))


def answer_plane(name: str) -> Node:
    return node("answer", detail=name)


def plane_as_number(name: str) -> Node:
    return _given(name, np.asarray)
