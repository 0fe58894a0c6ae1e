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
    """How a `given` node reads the board: which plane, and what function of it. This is the node's detail."""

    plane: str
    of: Callable[[Array], Array]  # it must treat each cell alone, so that it can be applied to a list of values

    def is_absent(self, planes: Container[str]) -> bool:
        """Whether this is a plane of inner walls that the board leaves out, and that is read as 0.

        Few boards have inner walls, and no tile has.
        """
        return self.plane in _INNER_WALLS.values() and self.plane not in planes

    def read(self, planes: Mapping[str, Array], shape: tuple[int, ...]) -> Array:
        """The node's value on each cell."""
        return np.broadcast_to(False, shape) if self.is_absent(planes) else self.of(planes[self.plane])


@dataclass(frozen=True)
class _Among:
    """A test for some values. Unlike closures, equal tests compare equal, and so give the same node."""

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
    """A plane read as clues. A negative value is no number."""
    return Clues(Mask(_given(plane, _is_number)), Number(_given(plane, _number)))


def flags(plane: str) -> Mask:
    """The cells on which a plane is not 0."""
    return Mask(_given(plane, _is_true))


def among(plane: str, values: Iterable[int]) -> Mask:
    """The cells on which a plane has one of these values."""
    return Mask(_given(plane, _Among(tuple(sorted(values)))))


@dataclass(frozen=True)
class Alphabet:
    """A plane of symbols. `plane["#*"]` marks where one of these stands."""

    plane: str
    symbols: str

    def __getitem__(self, symbols: str) -> Mask:
        if unknown := set(symbols) - set(self.symbols):
            raise TypeError(f"{min(unknown)!r} is not one of the puzzle's symbols, {' '.join(self.symbols)}")
        return among(self.plane, map(ord, symbols))

    @property
    def digits(self) -> Clues:
        """The symbols `0` to `9`, read as clues."""
        return Clues(Mask(_given(self.plane, _is_digit)), Number(_given(self.plane, _digit)))


REGIONS = Groups(flags("joined_right"), flags("joined_below"))


class Grid:
    """The board as a rule sees it. Each of its planes is an attribute, and `board["#*"]` looks among its `symbols`.

    The attributes below are the usual ones. To read one that the puzzle lacks raises `AttributeError`, and to look for
    a symbol that is not in its alphabet raises `TypeError`.
    """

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
        """All cells as one group."""
        return Groups(EVERYWHERE, EVERYWHERE)

    def joined(self, side: Offset) -> Mask:
        """Whether a cell and its neighbour on a side are in one region, with no wall between them."""
        forwards = (abs(side[0]), abs(side[1]))
        wall = flags(_INNER_WALLS[forwards])
        if side != forwards:  # the wall on the left, or above, is stored with that neighbour
            wall = wall.at(side)
        return self.regions.together(side) & ~wall

    def runs(self) -> list[Run]:
        """The lines between blocks, across and then down, each with the sum that is written before it."""
        white = ~self.blocks
        runs = []
        for written, cells, before in (self.across, white.across(), LEFT), (self.down, white.down(), UP):
            first = white & ~white.at(before)
            has_sum = cells.any(first & written.given)
            wanted = cells.largest(written.value.where(first))
            runs.append(Run(cells, Clues(has_sum, wanted)))
        return runs


class Run(NamedTuple):
    """The runs of one direction. Each cell knows the sum of its own run."""

    cells: Groups
    sum: Clues


@dataclass(frozen=True, eq=False)
class Walls:
    """An answer of walls on edges, as a rule sees it. The frame and the rims of holes count as walls.

    Attributes:
        right: the cells that have a wall on their right.
        below: the cells that have a wall below.
    """

    right: Mask
    below: Mask

    def areas(self) -> Groups:
        """The parts into which the walls divide the board."""
        return Groups(~self.right, ~self.below)

    def count(self) -> Number:
        """The walls round each cell."""
        above = ~(~self.below).at(UP)  # negated twice, so that the frame is a wall
        left = ~(~self.right).at(LEFT)
        return above + self.right + self.below + left

    def inside(self, areas: Groups) -> Mask:
        """The cells whose wall on the right, or below, has the same area on both sides."""
        return (self.right & areas.together(RIGHT)) | (self.below & areas.together(DOWN))


@dataclass(frozen=True, eq=False)
class Lines:
    """An answer of lines on any edges, those of the border too, as a rule sees it."""

    _left: Mask
    _top: Mask

    def side(self, side: Offset) -> Mask:
        """For each cell, whether it has a line on this side."""
        down, right = side[0], side[1]
        lines = self._left if right else self._top
        return hop(lines, (max(down, 0), max(right, 0)), CELL)

    def arm(self, side: Offset) -> Mask:
        """For each vertex, whether a line leaves it in this direction."""
        down, right = side[0], side[1]
        lines = self._top if right else self._left
        return hop(lines, (min(down, 0), min(right, 0)), VERTEX)

    def count(self) -> Number:
        """The lines round each cell."""
        return self.side(UP) + self.side(RIGHT) + self.side(DOWN) + self.side(LEFT)

    def degree(self) -> Number:
        """The lines that meet at each vertex."""
        return self.arm(UP) + self.arm(RIGHT) + self.arm(DOWN) + self.arm(LEFT)

    def not_one_loop(self) -> Mask:
        """The cells at which the lines fail to be a single loop. This must be the last step of a rule.

        Those are the cells at a fork, at a dead end, or at lines apart from the longest; all cells if there is no line.
        """
        forks = (self.degree() != 0) & (self.degree() != 2)
        return Mask(node("loop", forks.node, self._left.node, self._top.node))


def answer_plane(name: str) -> Node:
    """The leaf that reads one array of the answer."""
    return node("answer", detail=name)


def plane_as_number(name: str) -> Node:
    """The leaf that reads a given plane just as it is."""
    return _given(name, np.asarray)
